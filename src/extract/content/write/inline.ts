// Runs of styled text as Markdown.
import { EMPHASIS, type Run, Style } from '../read/format.ts';
import { codeSpan, escapeText, safeTex } from './escapes.ts';
import type { Links } from './links.ts';

/** By the bits of bold, italic and struck. */
const OPENERS = ['', '**', '*', '***', '~~', '~~**', '~~*', '~~***'];
const CLOSERS = ['', '**', '*', '***', '~~', '**~~', '*~~', '***~~'];
const WORD_CHARACTER = /[^\s\p{P}\p{S}]/u;
const LEADING_SIGNS = /^[\s\p{P}\p{S}]*/u;

const isPlain = (run: Run): boolean => (run.style & ~EMPHASIS) === 0;

/** Markers must touch the text, so white space at its ends goes outside them. */
function wrap(text: string, mark: (inner: string) => string): string {
  const inner = text.trim();
  if (inner.length === text.length) return mark(inner);
  if (inner === '') return text;
  const start = text.length - text.trimStart().length;
  return text.slice(0, start) + mark(inner) + text.slice(start + inner.length);
}

function writeRun({ text, style, source }: Run, links: Links): string {
  if ((style & ~EMPHASIS) === 0) return escapeText(text);
  if (style & Style.code) return wrap(text, codeSpan);
  if (style & Style.formula) return `$${safeTex(text)}$`;
  if (style & Style.displayFormula) return `$$${safeTex(text)}$$`;
  if (style & Style.footnote) return `[^${text}]`;
  const url = links.toPicture(source ?? '');
  return url ? `![${escapeText(text)}](${url})` : '';
}

/** Gathers written pieces, and keeps each from changing what the one before it means. */
class Pieces {
  text = '';
  last = '';

  add(piece: string): void {
    if (piece === '') return;
    const [before, first] = [this.last, piece[0]];
    // "!" would make a picture of the link after it, "(" a link of the footnote before it, and two code spans that touch are one broken one.
    if (first === '[' && before.endsWith('!')) this.text = `${this.text.slice(0, -1)}\\!`;
    else if (first === '(' && before.endsWith(']')) this.text += '\\';
    else if (first === '`' && before.endsWith('`')) this.text += ' ';
    this.text += piece;
    this.last = piece;
  }
}

function lengthOfTrailingSigns(text: string): number {
  let at = text.length;
  while (at > 0 && !WORD_CHARACTER.test(text[at - 1])) at--;
  return text.length - at;
}

/**
 * CommonMark sees no marker between punctuation and a letter, which is where Chinese and Japanese have no space. There the
 * punctuation goes outside the markers. Where it is that of code or of a formula, the emphasis is given up.
 */
function emphasise(text: string, runs: Run[], touchesBefore: boolean, touchesAfter: boolean): string {
  const [first, last] = [runs[0], runs[runs.length - 1]];
  const canGiveWay = (run: Run): boolean => isPlain(run) && WORD_CHARACTER.test(run.text);
  // Around punctuation alone, markers could make a rule or a fence.
  if (!WORD_CHARACTER.test(text) || (touchesBefore && !canGiveWay(first)) || (touchesAfter && !canGiveWay(last))) return text;
  const start = touchesBefore ? (LEADING_SIGNS.exec(text)?.[0].length ?? 0) : 0;
  const end = text.length - (touchesAfter ? lengthOfTrailingSigns(text) : 0);
  const emphasis = first.style & EMPHASIS;
  // Next to a letter, a tilde and an asterisk would hold each other back.
  const style = (touchesBefore || touchesAfter) && emphasis & Style.struck ? Style.struck : emphasis;
  return text.slice(0, start) + wrap(text.slice(start, end), (inner) => OPENERS[style] + inner + CLOSERS[style]) + text.slice(end);
}

function touch(left: Run | undefined, right: Run | undefined, outer: Run | undefined): boolean {
  if (left === undefined || right === undefined || outer === undefined || !isPlain(outer)) return false;
  const [before, after] = [left.text.slice(-1), right.text.slice(0, 1)];
  return before.trim() !== '' && after.trim() !== '' && WORD_CHARACTER.test(outer === left ? before : after);
}

function writeStyled(runs: Run[], from: number, to: number, links: Links): string {
  if (to - from === 1 && !(runs[from].style & EMPHASIS)) return writeRun(runs[from], links);
  const pieces = new Pieces();
  for (let start = from, end = from + 1; start < to; start = end++) {
    const emphasis = runs[start].style & EMPHASIS;
    if (emphasis === 0) {
      pieces.add(writeRun(runs[start], links));
      continue;
    }
    while (end < to && (runs[end].style & EMPHASIS) === emphasis) end++;
    const group = runs.slice(start, end);
    const inner = new Pieces();
    for (const run of group) inner.add(writeRun(run, links));
    const [before, after] = [start > from ? runs[start - 1] : undefined, end < to ? runs[end] : undefined];
    pieces.add(emphasise(inner.text, group, touch(before, group[0], before), touch(group.at(-1), after, after)));
  }
  return pieces.text;
}

export function writeInline(runs: Run[], links: Links): string {
  if (runs.length === 1 && runs[0].href === undefined) return writeStyled(runs, 0, 1, links);
  const pieces = new Pieces();
  let unlinked = 0;
  for (let start = 0, end = 1; start < runs.length; start = end++) {
    const { href } = runs[start];
    while (end < runs.length && runs[end].href === href) end++;
    const url = href === undefined ? null : links.toPage(href);
    if (url === null) continue;
    if (unlinked < start) pieces.add(writeStyled(runs, unlinked, start, links));
    pieces.add(wrap(writeStyled(runs, start, end, links), (inner) => inner && `[${inner[0] === '^' ? '\\' : ''}${inner}](${url})`));
    unlinked = end;
  }
  if (unlinked < runs.length) pieces.add(writeStyled(runs, unlinked, runs.length, links));
  return pieces.text;
}
