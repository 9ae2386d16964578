// One line as Markdown. Whatever the page's text holds, it stays text: the only markup in the result is written here.
import { type Element, squeeze } from '../dom.ts';
import type { Run, Style } from './layout.ts';
import type { Links } from './markdown-links.ts';

const EMPHASES = [
  ['struck', '~~'],
  ['bold', '**'],
  ['italic', '*'],
] as const;

/** An underscore within a word means nothing to Markdown, so `snake_case` is left as it is. */
function escapeText(text: string): string {
  return text
    .replace(/[\\`*[\]~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
    .replace(/&(?=#?\w{1,32};)/g, '&amp;')
    .replaceAll('<', '&lt;');
}

/** Keeps the start of a line from being read as a heading, a list, a quote, a rule or a table's divider. */
function escapeLineStart(line: string): string {
  return line.replace(/^(?=[#>=|]|[-+](?:[\s|:-]|$)|:-)/, '\\').replace(/^(\d{1,9})([.)])(?=\s|$)/, '$1\\$2');
}

/** A run of backticks that `code` does not hold. */
function fenceFor(code: string, least: number): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, ticks) => Math.max(most, ticks.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

export function fenced(code: string, language: string): string {
  const fence = fenceFor(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

function codeSpan(code: string): string {
  // In a table, readers of Markdown disagree on where a cell with this pair ends.
  if (code.includes('\\|')) return escapeText(code);
  const [fence, padding] = [fenceFor(code, 1), code.startsWith('`') || code.endsWith('`') ? ' ' : ''];
  return fence + padding + code + padding + fence;
}

/** Lazy loaders keep the real address in a data attribute, and a placeholder in `src`. */
function picture({ attribs }: Element, links: Links): string {
  if (Number.parseInt(attribs.width, 10) <= 1 || Number.parseInt(attribs.height, 10) <= 1) return '';
  const firstOfSet = (attribs.srcset ?? attribs['data-srcset'])?.trim().split(/,?\s/, 1)[0];
  const sources = [attribs['data-src'], attribs['data-lazy-src'], attribs['data-original'], attribs.src, firstOfSet];
  const url = sources.map((source) => source && links.toPicture(source)).find(Boolean);
  return url ? `![${escapeText(squeeze((attribs.alt ?? '').replace(/\p{Cc}/gu, ' ')))}](${url})` : '';
}

/** Splits the runs where `key` of their style changes, and joins what `write` makes of each group. */
function writeGroups<Key extends keyof Style>(runs: Run[], key: Key, write: (group: Run[], value: Style[Key]) => string): string {
  const pieces: string[] = [];
  for (let start = 0, end = 1; start < runs.length; start = end++) {
    const value = runs[start].style[key];
    while (end < runs.length && runs[end].style[key] === value) end++;
    const piece = write(runs.slice(start, end), value);
    const last = pieces.at(-1);
    // "!" would turn the link after it into a picture, and two code spans that touch would read as one broken one.
    if (piece.startsWith('[') && last?.endsWith('!')) pieces[pieces.length - 1] = `${last.slice(0, -1)}\\!`;
    if (piece.startsWith('`') && last?.endsWith('`')) pieces.push(' ');
    if (piece !== '') pieces.push(piece);
  }
  return pieces.join('');
}

/** Markers must touch the text, so white space at its ends goes outside them. */
function wrap(text: string, mark: (inner: string) => string): string {
  const inner = text.trim();
  if (inner === '') return text;
  const start = text.length - text.trimStart().length;
  return text.slice(0, start) + mark(inner) + text.slice(start + inner.length);
}

function writePlain(runs: Run[], links: Links): string {
  let [written, text, shown] = ['', '', ''];
  for (const run of runs) {
    text += run.text;
    const image = run.image && picture(run.image, links);
    // A lazy picture is followed by its twin in `noscript`.
    if (image && (image !== shown || text.trim() !== '')) [written, text, shown] = [written + escapeText(text) + image, '', image];
  }
  return written + escapeText(text);
}

function writeCode(runs: Run[]): string {
  const lines = runs.reduce((text, run) => text + run.text, '').split('\n');
  return lines.map((line) => wrap(line, codeSpan)).join('\n');
}

function writeStyled(runs: Run[], links: Links, level = 0): string {
  if (level === EMPHASES.length) return writeGroups(runs, 'code', (group, code) => (code ? writeCode(group) : writePlain(group, links)));
  const [key, marker] = EMPHASES[level];
  return writeGroups(runs, key, (group, emphasised) => {
    const text = writeStyled(group, links, level + 1);
    // Around punctuation alone, or around a tilde, markers could make a rule or a fence.
    return emphasised && /[\p{L}\p{N}]/u.test(text) ? wrap(text, (inner) => marker + inner + marker) : text;
  });
}

function writeLinked(runs: Run[], links: Links): string {
  return writeGroups(runs, 'href', (group, href) => {
    const text = writeStyled(group, links);
    const url = href === undefined ? null : links.toPage(href);
    return url ? wrap(text, (inner) => `[${inner}](${url})`) : text;
  });
}

/** For a heading or a cell, which cannot hold a line break. */
export function markdownOnOneLine(runs: Run[], links: Links): string {
  const unbroken = runs.map((run) => (run.text === '\n' ? { ...run, text: ' ' } : run));
  return writeLinked(unbroken, links).trim();
}

export function markdownParagraph(runs: Run[], links: Links): string {
  const lines = writeLinked(runs, links).split('\n');
  return lines
    .map((line) => escapeLineStart(line.trim()))
    .filter(Boolean)
    .join('  \n');
}
