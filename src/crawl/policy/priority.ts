import type { ListingEntry } from '../../scan/listing.ts';
import { CHORE_LANE, REVISIT_LANE } from '../../store/rows.ts';

export const Priority = { last: 1, doubtful: 2, aside: 3, low: 4, usual: 5, high: 6, seed: 8, sought: 8, first: 9 } as const;

const DEEP = 10;
const RECENTLY = 2 * 86_400_000;

/** Assets and retries rank a little above new pages, and revisits with them. */
export function priorityOf(lane: number): number {
  return lane === CHORE_LANE ? Priority.high : lane === REVISIT_LANE ? Priority.usual : lane;
}

export function priorityAtDepth(depth: number): number {
  if (depth <= 1) return Priority.high;
  return depth >= DEEP ? Priority.low : Priority.usual;
}

/** For an entry of a sitemap or a feed. */
export function priorityOfListed({ priority = 0.5, lastModified }: ListingEntry, now: number): number {
  if (priority <= 0.2) return Priority.low;
  const recent = lastModified !== undefined && now - lastModified < RECENTLY;
  return priority >= 0.8 || recent ? Priority.high : Priority.usual;
}
