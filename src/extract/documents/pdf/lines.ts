// A PDF holds pieces of text and their places. Here they become lines, in the order in which the file draws them,
// which is nearly always the order of reading. Lengths are in points, and y grows down the page.
import type { getDocumentProxy } from 'unpdf';

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type TextContent = Awaited<ReturnType<Awaited<ReturnType<Pdf['getPage']>>['getTextContent']>>;
type TextItem = Extract<TextContent['items'][number], { str: string }>;

export interface Span {
  text: string;
  x: number;
  right: number;
  y: number;
  size: number;
  font: string;
  isFixedWidth: boolean;
  isRightToLeft: boolean;
  followsSpace: boolean;
}

export interface Line {
  /** From 1. */
  page: number;
  spans: Span[];
  text: string;
  x: number;
  right: number;
  /** These three are those of most of its characters. */
  y: number;
  size: number;
  font: string;
}

/** In ems: the narrowest gaps between two words, and between two cells of a table. */
const WORD_GAP = 0.2;
const CELL_GAP = 0.9;

/** These scripts have no spaces between words. */
export const UNSPACED: RegExp = /[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]/;
/** A line of a table of contents or an index. */
export const LEADER: RegExp = /(?:[.·] ?){5,}/;

/** The value whose items weigh most. */
export function commonest<Item, Value>(items: Item[], valueIn: (item: Item) => Value, weightOf: (item: Item) => number): Value | undefined {
  const weights = new Map<Value, number>();
  for (const item of items) weights.set(valueIn(item), (weights.get(valueIn(item)) ?? 0) + weightOf(item));
  return [...weights].sort(([, a], [, b]) => b - a)[0]?.[0];
}

export const lengthOf = ({ text }: { text: string }): number => text.length;
export const textOf = (spans: Span[]): string =>
  spans.map(({ text, followsSpace }, i) => (followsSpace && i > 0 ? ` ${text}` : text)).join('');
export const haveOneSize = (a: { size: number }, b: { size: number }): boolean => Math.abs(a.size - b.size) <= 0.06 * a.size;

const gapBetween = (a: Span, b: Span): number => Math.max(b.x - a.right, a.x - b.right);

/** Fonts for formulas and for Chinese also claim a fixed width, but not that of code. */
const isTypewriter = (ems: number): boolean => ems > 0.42 && ems < 0.68;

/** Text that is turned is measured along its own direction. */
function spanOf({ str, transform, width, height, fontName, dir }: TextItem, styles: TextContent['styles'], followsSpace: boolean): Span {
  const [a, b, c, d, left, bottom] = transform as number[];
  const angle = dir === 'ttb' ? -Math.PI / 2 : Math.atan2(b, a);
  const x = left * Math.cos(angle) + bottom * Math.sin(angle);
  const size = Math.round(Math.hypot(c, d) * 10) / 10 || 1;
  return {
    text: str,
    x,
    right: x + (dir === 'ttb' ? height : width),
    y: left * Math.sin(angle) - bottom * Math.cos(angle),
    size,
    font: fontName,
    isFixedWidth: styles[fontName]?.fontFamily === 'monospace' && isTypewriter(width / str.length / size),
    isRightToLeft: dir === 'rtl',
    followsSpace,
  };
}

function lineOf(spans: Span[], page: number): Line {
  const isRightToLeft = commonest(spans, (span) => span.isRightToLeft, lengthOf);
  // A label at the right margin may be drawn before its line.
  const jumpsBack = spans.some((span, i) => i > 0 && spans[i - 1].x - span.right > CELL_GAP * span.size);
  if (isRightToLeft) spans.sort((a, b) => b.x - a.x);
  else if (jumpsBack) spans.sort((a, b) => a.x - b.x);
  for (let i = 1; i < spans.length; i++) {
    const isApart = gapBetween(spans[i - 1], spans[i]) > WORD_GAP * spans[i].size;
    spans[i].followsSpace = isApart || (spans[i].followsSpace && !isRightToLeft);
  }
  const size = commonest(spans, (span) => span.size, lengthOf) ?? 0;
  return {
    page,
    spans,
    text: textOf(spans),
    x: spans.reduce((least, { x }) => Math.min(least, x), Infinity),
    right: spans.reduce((most, { right }) => Math.max(most, right), -Infinity),
    y: commonest(spans, (span) => span.y, lengthOf) ?? 0,
    size,
    font: commonest(spans, (span) => span.font, lengthOf) ?? '',
  };
}

/** Bold type is sometimes faked by drawing the same text twice. */
const isOverprint = (last: Span, span: Span): boolean => last.text === span.text && Math.abs(last.x - span.x) < 0.1 * span.size;

export function linesOf({ items, styles }: TextContent, page: number): Line[] {
  const rows: Span[][] = [];
  /** The largest span of the last row, which has its baseline. */
  let main: Span | undefined;
  let followsSpace = false;
  for (const item of items) {
    if (!('str' in item) || item.str === '') continue;
    if (item.str.trim() === '') {
      followsSpace = true;
      continue;
    }
    const span = spanOf(item, styles, followsSpace);
    followsSpace = false;
    const row = rows[rows.length - 1];
    if (main && Math.abs(span.y - main.y) < 0.55 * Math.max(span.size, main.size)) {
      if (!isOverprint(row[row.length - 1], span)) row.push(span);
      if (span.size > main.size) main = span;
    } else {
      rows.push([span]);
      main = span;
    }
  }
  return rows.map((spans) => lineOf(spans, page));
}

/** A line's spans, parted at its wide gaps. */
export function cellsOf({ spans, size }: Line): Span[][] {
  const cells: Span[][] = [];
  for (const [i, span] of spans.entries()) {
    if (i === 0 || gapBetween(spans[i - 1], span) > CELL_GAP * size) cells.push([]);
    cells[cells.length - 1].push(span);
  }
  return cells;
}

export function isContentsEntry(line: Line): boolean {
  if (LEADER.test(line.text)) return true;
  const cells = /\d$/.test(line.text) ? cellsOf(line) : [];
  return cells.length > 1 && /^\d+$/.test(textOf(cells[cells.length - 1]));
}

/** The type in which most of a document is set. */
export interface BodyType {
  size: number;
  font: string;
  /** From one baseline to the next, in ems. */
  leading: number;
}

export function bodyTypeOf(lines: Line[]): BodyType {
  const size = commonest(lines, (line) => line.size, lengthOf) ?? 0;
  // The step after a long line is most likely one within a paragraph.
  const steps = lines.slice(1).flatMap((line, i) => {
    const step = Math.round((20 * (line.y - lines[i].y)) / size) / 20;
    return line.size === size && lines[i].size === size && step >= 1 && step < 2.6 ? [{ step, text: lines[i].text }] : [];
  });
  const withinSentences = steps.filter(({ text }) => text.length > 30 && !/[.:!?。]$/.test(text));
  return {
    size,
    font: commonest(lines, (line) => line.font, lengthOf) ?? '',
    leading: commonest(withinSentences, ({ step }) => step, lengthOf) ?? 1.25,
  };
}
