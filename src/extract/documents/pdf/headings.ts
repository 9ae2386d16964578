// Which lines of a PDF are headings: those that its bookmarks name, and those in larger type.
import { type BodyType, cellsOf, commonest, haveOneSize, isContentsEntry, type Line, lengthOf, textOf, UNSPACED } from './lines.ts';

export interface Bookmark {
  title: string;
  /** From 0. */
  depth: number;
  page: number;
}

export interface Heading {
  lines: Line[];
  level: number;
}

const LARGER = 1.15;
const MOST_LINES = 3;
const LONGEST = 200;
const LEAST_FOR_COVER = 8;
/** What a page has before a bookmark's title, once it is reduced to letters and digits: "21" or, in large type, "appendixb". */
const NUMBER = /^[a-z]?\d{0,8}$/;
const LABEL = /^\p{L}{0,10}\d{0,8}\p{L}?$/u;
const CHAPTER_LABEL = /^(?:(?:\p{L}+ )?(?:\d+|[A-Z]|[IVX]+)|第 ?\S+ ?[章部])$/u;
const NUMBERED = /^\d+((?:\.\d+)*)\.? \p{Lu}[^.]{2,80}$/u;

const reduced = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

function joinedText(lines: Line[]): string {
  const gapBefore = (i: number): string =>
    i === 0 || (UNSPACED.test(lines[i].text[0]) && UNSPACED.test(lines[i - 1].text.slice(-1))) ? '' : ' ';
  return lines.map(({ text }, i) => gapBefore(i) + text).join('');
}

/** The line at `first`, and those that continue it in the same type. */
function runFrom(lines: Line[], first: number): Line[] {
  const run = [lines[first]];
  for (let next = lines[first + 1]; next && run.length <= MOST_LINES; next = lines[first + run.length]) {
    const last = run[run.length - 1];
    if (next.size !== last.size || next.y <= last.y || next.y - last.y > 1.6 * last.size) break;
    run.push(next);
  }
  return run;
}

/** The text in the largest type on a first page, if that stands out. */
export function largestText(lines: Line[]): string | null {
  const worded = lines.filter(({ text }) => /\p{L}{2}/u.test(text));
  const largest = worded.reduce((most, { size }) => Math.max(most, size), 0);
  const usual = commonest(worded, ({ size }) => size, lengthOf) ?? 0;
  if (largest < 14 && largest < LARGER * usual) return null;
  const first = worded.findIndex(({ size }) => size === largest);
  const run = first < 0 ? [] : runFrom(worded, first);
  return run.length > MOST_LINES ? null : joinedText(run).slice(0, LONGEST) || null;
}

export class Headings {
  /** By first line. */
  private readonly found = new Map<Line, Heading>();
  private readonly taken = new Set<Line>();
  private readonly reducedTexts = new Map<Line, string>();
  hasTitle = false;

  constructor(
    pages: Line[][],
    private readonly body: BodyType,
    title: string | null,
    bookmarks: Bookmark[],
  ) {
    if (title !== null) this.hasTitle = this.markNamed(pages[0], title, 1);
    for (const { title, depth, page } of bookmarks) this.markNamed(pages[page - 1] ?? [], title, depth + 2);
    const isOutlined = this.found.size > 1;
    const unnamed = pages.flatMap((lines) => this.largeRuns(lines)).filter((run) => !this.isOnCover(run, pages));
    const levels = this.levelsBySize(unnamed);
    for (const lines of unnamed) this.mark(lines, levels.get(lines[0].size) ?? 2);
    for (const lines of pages) {
      if (!isOutlined) this.markNumbered(lines);
      this.joinLabels(lines);
    }
  }

  startingAt(line: Line): Heading | undefined {
    return this.found.get(line);
  }

  private mark(lines: Line[], level: number): void {
    this.found.set(lines[0], { lines, level: Math.min(6, level) });
    for (const line of lines) this.taken.add(line);
  }

  private isLarge({ size }: Line): boolean {
    return size >= LARGER * this.body.size;
  }

  private reducedText(line: Line): string {
    const text = this.reducedTexts.get(line) ?? reduced(line.text);
    this.reducedTexts.set(line, text);
    return text;
  }

  /** The lines from `first` on that say `wanted`, or none. */
  private linesSaying(lines: Line[], first: number, wanted: string): Line[] {
    const run = runFrom(lines, first);
    const prefix = this.isLarge(run[0]) ? LABEL : NUMBER;
    let text = '';
    for (const [i, line] of run.entries()) {
      if (this.taken.has(line)) break;
      text += this.reducedText(line);
      if (text.endsWith(wanted) && prefix.test(text.slice(0, -wanted.length))) return run.slice(0, i + 1);
    }
    // A reference manual sets a summary beside the name.
    const beginsWithIt = text.startsWith(wanted) && reduced(textOf(cellsOf(run[0])[0])) === wanted;
    return beginsWithIt && !isContentsEntry(run[0]) ? [run[0]] : [];
  }

  /** Of several lines that say it, the one that stands out most is the heading. */
  private markNamed(lines: Line[], title: string, level: number): boolean {
    const wanted = reduced(title);
    const weightOf = ([line]: Line[]): number =>
      line.size + Number(line.font !== this.body.font) / 2 + Number(cellsOf(line).length > 1) / 2;
    const runs = wanted === '' ? [] : lines.map((_, i) => this.linesSaying(lines, i, wanted)).filter(({ length }) => length > 0);
    const [best] = runs.sort((a, b) => weightOf(b) - weightOf(a));
    if (best) this.mark(best, level);
    return best !== undefined;
  }

  private largeRuns(lines: Line[]): Line[][] {
    const runs: Line[][] = [];
    for (let at = 0; at < lines.length; at++) {
      if (!this.isLarge(lines[at]) || this.taken.has(lines[at])) continue;
      const run = runFrom(lines, at);
      const text = joinedText(run);
      const isProse = run.length > MOST_LINES || text.length > LONGEST;
      const isOther = run.some((line) => this.taken.has(line) || isContentsEntry(line) || cellsOf(line).length > 2);
      if (!isProse && !isOther && /\p{L}/u.test(text)) runs.push(run);
      at += run.length - 1;
      // A paragraph in large type may go on past what was looked at.
      while (isProse && lines[at + 1] && haveOneSize(lines[at], lines[at + 1])) at++;
    }
    return runs;
  }

  /** A book's first page names its authors and its date in large type, with no text under them. */
  private isOnCover(run: Line[], pages: Line[][]): boolean {
    if (run[0].page > 1 || pages.length < LEAST_FOR_COVER || NUMBERED.test(run[0].text)) return false;
    const next = pages[0][pages[0].indexOf(run[0]) + run.length];
    return next === undefined || this.isLarge(next) || next.text.length < 40;
  }

  /** A size has the level that bookmarks give it, or else lies one below the next larger size that is in regular use. */
  private levelsBySize(unnamed: Line[][]): Map<number, number> {
    const named = [...this.found.values()].filter(({ level }) => level > 1);
    const sizes = [...named.map(({ lines }) => lines), ...unnamed].map(([{ size }]) => size);
    const levels = new Map<number, number>();
    let above = 1;
    for (const size of [...new Set(sizes)].sort((a, b) => b - a)) {
      const alike = named.filter(({ lines }) => lines[0].size === size);
      const level =
        commonest(
          alike,
          ({ level }) => level,
          () => 1,
        ) ?? above + 1;
      levels.set(size, level);
      const isRegular = unnamed.some(([line]) => line.size === size && line.page > 1) || sizes.length < 10;
      if (alike.length > 0 || isRegular) above = level;
    }
    return levels;
  }

  /** Such as "2.1 Scope", in bold type of the usual size, with room above it. */
  private markNumbered(lines: Line[]): void {
    for (const [i, line] of lines.entries()) {
      const numbered = NUMBERED.exec(line.text);
      if (!numbered || this.taken.has(line) || isContentsEntry(line)) continue;
      const standsApart = i === 0 || line.y - lines[i - 1].y > 1.3 * this.body.leading * line.size;
      const standsOut =
        line.size >= this.body.size && line.spans.every(({ font, isFixedWidth }) => font !== this.body.font && !isFixedWidth);
      if (standsApart && standsOut) this.mark([line], 1 + numbered[1].split('.').length);
    }
  }

  /** "Chapter 2" stands on a line of its own above the chapter's title. */
  private joinLabels(lines: Line[]): void {
    for (const [i, line] of [...lines.entries()].reverse()) {
      const [label, title] = [this.found.get(line), this.found.get(lines[i + 1])];
      if (!label || !title || label.level === 1 || title.lines[0].size < line.size) continue;
      if (!CHAPTER_LABEL.test(line.text) && !(/^\p{Lu}+$/u.test(line.text) && label.level > title.level)) continue;
      this.found.delete(lines[i + 1]);
      this.mark([line, ...title.lines], Math.min(label.level, title.level));
    }
  }
}
