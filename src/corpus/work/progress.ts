import { type Position, parseCursor, writerOf } from '../../store/pages.ts';
import type { PageQuery, StoredPage } from '../../store/reader.ts';
import { VISITS_PER_WRITER } from '../../store/rows.ts';

export interface Progress {
  /** Such as "Exporting". */
  activity: string;
  pages: number;
  /** From 0 to 1. It is 1 once, when the activity ends. */
  share: number;
}

/** The versions between two cursors. */
export type Range = PageQuery & { until: string };

export type ProgressListener = (progress: Progress) => void;

/** How far a page lies between two cursors. Versions are numbered in the order in which they are read, so nothing need be counted. */
export function shareOfRange({ since = 'c0.0', until }: Range): (page: StoredPage) => number {
  const [from, to] = [parseCursor(since), parseCursor(until)];
  /** For each writer, what to add to an id to get the number of versions up to it. */
  const shifts: Position = new Map();
  let total = 0;
  for (const [writer, last] of to) {
    const first = from.get(writer) ?? writer * VISITS_PER_WRITER;
    shifts.set(writer, total - first);
    total += Math.max(0, last - first);
  }
  return ({ id }) => Math.min(total, id + (shifts.get(writerOf(id)) ?? 0)) / (total + 1);
}

/** Passes the batches on, and tells the listener how far they have come. */
export async function* reported<Item>(
  batches: AsyncIterable<Item[]>,
  activity: string,
  shareOf: (last: Item, pages: number) => number,
  listener: ProgressListener = () => {},
): AsyncGenerator<Item[]> {
  let pages = 0;
  listener({ activity, pages, share: 0 });
  try {
    for await (const batch of batches) {
      yield batch;
      pages += batch.length;
      if (batch.length > 0) listener({ activity, pages, share: shareOf(batch[batch.length - 1], pages) });
    }
  } finally {
    listener({ activity, pages, share: 1 });
  }
}
