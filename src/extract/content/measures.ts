// Small measurements of lines and boxes.
import { type Box, closest, type Line } from './layout.ts';

/** Text this long is a sentence or more, and not a label. */
export const PROSE_LENGTH = 40;

export const ratio = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);
export const linkShare = (part: Box | Line): number => ratio(part.linkLength, part.length);
export const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
export const isMain = ({ element, length }: Box): boolean => length > 0 && (element.name === 'main' || element.attribs.role === 'main');

export function proseIn(line: Line): number {
  const plain = line.length - line.linkLength;
  return plain >= PROSE_LENGTH ? plain : plain / 10;
}

/** Returns a function that sums any range of the values in constant time. */
export function rangeSums(values: ArrayLike<number>): (start: number, end: number) => number {
  const before = new Float64Array(values.length + 1);
  for (let i = 0; i < values.length; i++) before[i + 1] = before[i] + values[i];
  const clamp = (index: number): number => Math.max(0, Math.min(values.length, index));
  return (start, end) => before[clamp(end)] - before[clamp(start)];
}

/** The innermost box that holds the line and another. */
export const groupOf = (line: Line): Box => closest(line.box, (box) => box.end - box.start > 1 || !box.parent) ?? line.box;

/** The next box out that holds more lines. */
export const widen = (inner: Box): Box => closest(inner, (box) => box.end - box.start > inner.end - inner.start) ?? inner;
