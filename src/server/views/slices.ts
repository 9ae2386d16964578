import type { Slice } from '../shapes.ts';

export interface Slicing {
  after: number;
  /** A download is reading the whole list. */
  whole: boolean;
  /** The reader would rather wait than see an index that is behind. */
  fresh: boolean;
}

export const rowsAtOnce = (whole: boolean): number => (whole ? 2000 : 100);

/** The next part of a list that is all in memory. */
export function sliceOf<Row>(
  all: { length: number; slice(start: number, end: number): Iterable<Row> },
  { after, whole }: Slicing,
): Slice<Row> {
  const end = after + rowsAtOnce(whole);
  return { rows: [...all.slice(after, end)], next: end < all.length ? String(end) : null, total: all.length };
}
