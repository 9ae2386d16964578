// Whatever the page's text holds, it stays text: the only markup in the Markdown is what the writer puts there.

const MAY_NEED_ESCAPE = /[\\`*[\]~_<&]/;
/** An underscore within a word means nothing to Markdown, and neither does `<` before a space. */
const NEEDS_ESCAPE = /[\\`*[\]~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?!=? )|&(?=#?\w{1,32};)/gu;
const BLOCK_STARTS = new Uint8Array(128);
for (const char of ' #>=|:+-0123456789') BLOCK_STARTS[char.charCodeAt(0)] = 1;

export const mayStartBlock = (line: string): boolean => line.charCodeAt(0) < 128 && BLOCK_STARTS[line.charCodeAt(0)] === 1;

export function escapeText(text: string): string {
  return MAY_NEED_ESCAPE.test(text) ? text.replace(NEEDS_ESCAPE, '\\$&') : text;
}

/** Keeps the start of a line from being read as a heading, a list, a quote, a rule, a table's divider or a definition. */
export function escapeLineStart(line: string): string {
  if (line.startsWith('[^')) return line.replace(/^(\[\^\w+\]):/, '$1\\:');
  if (!mayStartBlock(line)) return line;
  return line.replace(/^(?=[#>=|]|[-+](?:[\s|:-]|$)|:-)/, '\\').replace(/^(\d{1,9})([.)])(?=\s|$)/, '$1\\$2');
}

/** A run of backticks that `code` does not hold. */
function fenceFor(code: string, least: number): string {
  const longest = code.includes('`') ? (code.match(/`+/g) ?? []).reduce((most, ticks) => Math.max(most, ticks.length), 0) : 0;
  return '`'.repeat(Math.max(least, longest + 1));
}

export function fenced(code: string, language: string): string {
  const fence = fenceFor(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

export function codeSpan(code: string): string {
  if (!code.includes('`') && !code.includes('|')) return `\`${code}\``;
  // In a table, readers of Markdown disagree on where a cell with this pair ends.
  if (code.includes('\\|')) return escapeText(code);
  const [fence, padding] = [fenceFor(code, 1), code.startsWith('`') || code.endsWith('`') ? ' ' : ''];
  return fence + padding + code + padding + fence;
}

/**
 * TeX is not escaped. But a reader that knows no formulas takes it for Markdown, so what could make a tag, a link or a code span
 * is spelled in another way that means the same to TeX.
 */
export function safeTex(tex: string): string {
  return tex
    .replace(/<(?=[a-zA-Z/!?]|\S*@)/g, '< ')
    .replace(/\](?=[([:])/g, '] ')
    .replaceAll('`', '\\lq ');
}
