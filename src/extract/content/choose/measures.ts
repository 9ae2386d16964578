// Small measurements of lines and boxes.
import type { FlatDocument } from '../../flat/document.ts';
import type { Box, Line } from './layout.ts';

/** Text this long is a sentence or more, and not a label. */
export const PROSE_LENGTH = 40;

export const ratio = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);
export const linkShare = (part: Box | Line): number => (part.length > 0 ? part.linkLength / part.length : 0);
export const holds = (outer: Box, inner: Box): boolean => outer.start <= inner.start && outer.end >= inner.end;
export const holdsLine = (box: Box, line: Line): boolean => line.index >= box.start && line.index < box.end;
export const textOfLine = ({ text }: FlatDocument, line: Line): string => text.slice(line.textStart, line.textEnd);

export function proseIn(line: Line): number {
  const plain = line.length - line.linkLength;
  return plain >= PROSE_LENGTH ? plain : plain / 10;
}

/** Sums a measure of lines over any range of them, in constant time. */
export class Sums {
  private readonly before: number[] = [0.0];

  constructor(lines: Line[], measure: (line: Line) => number) {
    let sum = 0;
    for (const line of lines) {
      sum += measure(line);
      this.before.push(sum);
    }
  }

  get total(): number {
    return this.before[this.before.length - 1];
  }

  between(start: number, end: number): number {
    const last = this.before.length - 1;
    return this.before[Math.max(0, Math.min(last, end))] - this.before[Math.max(0, Math.min(last, start))];
  }

  in(box: Box): number {
    return this.before[box.end] - this.before[box.start];
  }
}

/** The innermost box that passes `test`, starting with `box` itself. */
export function closest(box: Box | null, test: (box: Box) => boolean): Box | null {
  let outer = box;
  while (outer && !test(outer)) outer = outer.parent;
  return outer;
}

/** The innermost box that holds the line and another. */
export function groupOf(line: Line): Box {
  let { box } = line;
  while (box.parent && box.end - box.start < 2) box = box.parent;
  return box;
}

/** The next box out that holds more lines. */
export function widen(inner: Box): Box {
  for (let box = inner.parent; box; box = box.parent) if (box.end - box.start > inner.end - inner.start) return box;
  return inner;
}
