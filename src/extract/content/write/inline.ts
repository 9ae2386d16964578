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

const isTrimmed = (text: string): boolean => text.charCodeAt(0) > 0x20 && text.charCodeAt(text.length - 1) > 0x20;

function writeRun({ text, style, hasSigns, source }: Run, links: Links): string {
  if ((style & ~EMPHASIS) === 0) return hasSigns ? escapeText(text) : text;
  if (style & Style.code) return hasSigns || !isTrimmed(text) ? wrap(text, codeSpan) : `\`${text}\``;
  if (style & Style.formula) return `$${safeTex(text)}$`;
  if (style & Style.displayFormula) return `$$${safeTex(text)}$$`;
  if (style & Style.footnote) return `[^${text}]`;
  const url = source === undefined ? '' : links.toPicture(source);
  return url !== null ? `![${escapeText(text)}](${url})` : '';
}

/** Gathers written pieces, and keeps each from changing what the one before it means. */
class Pieces {
  text = '';
  private ending = '';

  /** Looking into a string that was just joined copies it, so the caller tells the last character where it can. */
  add(piece: string, ending?: string): void {
    if (piece.length === 0) return;
    // "!" would make a picture of the link after it, "(" a link of the footnote before it, and two code spans that touch are one broken one.
    if (this.ending === '!' && piece[0] === '[') this.text = `${this.text.slice(0, -1)}\\!`;
    else if (this.ending === ']' && piece[0] === '(') this.text += '\\';
    else if (this.ending === '`' && piece[0] === '`') this.text += ' ';
    this.text += piece;
    this.ending = ending ?? piece[piece.length - 1];
  }

  addRun(run: Run, links: Links): void {
    const isCode = (run.style & Style.code) !== 0;
    const isKnown = !run.hasSigns && (!isCode || isTrimmed(run.text));
    this.add(writeRun(run, links), isKnown ? (isCode ? '`' : '') : undefined);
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

function addStyled(pieces: Pieces, runs: Run[], from: number, to: number, links: Links): void {
  for (let start = from, end = from + 1; start < to; start = end++) {
    const emphasis = runs[start].style & EMPHASIS;
    if (emphasis === 0) {
      pieces.addRun(runs[start], links);
      continue;
    }
    while (end < to && (runs[end].style & EMPHASIS) === emphasis) end++;
    const group = runs.slice(start, end);
    const inner = new Pieces();
    for (const run of group) inner.addRun(run, links);
    const before = start > from ? runs[start - 1] : undefined;
    const after = end < to ? runs[end] : undefined;
    pieces.add(emphasise(inner.text, group, touch(before, group[0], before), touch(group.at(-1), after, after)));
  }
}

function addLink(pieces: Pieces, runs: Run[], from: number, to: number, url: string, links: Links): void {
  const first = runs[from];
  if (to === from + 1 && (first.style & ~Style.code) === 0 && isTrimmed(first.text) && first.text[0] !== '^') {
    pieces.add(`[${writeRun(first, links)}](${url})`, ')');
    return;
  }
  const label = new Pieces();
  addStyled(label, runs, from, to, links);
  pieces.add(wrap(label.text, (inner) => inner && `[${inner[0] === '^' ? '\\' : ''}${inner}](${url})`));
}

export function writeInline(runs: Run[], links: Links): string {
  if (runs.length === 1 && runs[0].href === undefined && !(runs[0].style & EMPHASIS)) return writeRun(runs[0], links);
  const pieces = new Pieces();
  let unlinked = 0;
  for (let start = 0, end = 1; start < runs.length; start = end++) {
    const { href } = runs[start];
    if (href === undefined) continue;
    while (end < runs.length && runs[end].href === href) end++;
    const url = links.toPage(href);
    if (url === null) continue;
    addStyled(pieces, runs, unlinked, start, links);
    addLink(pieces, runs, start, end, url, links);
    unlinked = end;
  }
  addStyled(pieces, runs, unlinked, runs.length, links);
  return pieces.text;
}
