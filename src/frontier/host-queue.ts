import type { Entry } from '../store/batch.ts';
import { hostnameOf, partitionOf } from '../store/rows.ts';
import { drawByPriority, priorityOf } from './front-queues.ts';
import type { BackQueue } from './politeness.ts';

const SHORTEST_HEAD = 4;
export const LONGEST_HEAD = 512;

/**
 * The head of one host's queue. The rest waits in the store, and so does the head: nothing is written when it is read.
 * Invariant: an entry is in `head` or `out`, never both, and leaves `out` only when its outcome is committed.
 */
export class HostQueue implements BackQueue {
  readonly hostname: string;
  /** 0 until the store has given the host's row. */
  id = 0;
  part: number;
  address: string;
  crawlDelay = 0;
  readyAt = 0;
  slot = -1;

  /** The next entry is the last. */
  head: Entry[] = [];
  /** The keys of entries that have been taken. */
  readonly out = new Set<string>();
  /** The store may have due entries that are in neither. */
  more = false;
  /** The head's length follows the pace at which it is used, in powers of two. */
  length = SHORTEST_HEAD;
  private overtaken = false;

  constructor(readonly origin: string) {
    this.hostname = hostnameOf(origin);
    this.address = this.hostname;
    this.part = partitionOf(this.hostname);
  }

  get needsRefill(): boolean {
    return this.more && (this.overtaken || this.head.length <= this.length / 4);
  }

  /** The store has due entries, the best of the new ones in `lane`. */
  announce(lane: number): void {
    this.more = true;
    if (this.head.length > 0 && priorityOf(lane) > priorityOf(this.head[0].lane) + 1) this.overtaken = true;
  }

  /** `longest` is this host's share of the memory for heads. */
  resize(pace: 'fast' | 'slow', longest: number): void {
    const wanted = pace === 'fast' ? this.length * 4 : this.length / 2;
    this.length = Math.max(SHORTEST_HEAD, Math.min(wanted, 2 ** Math.floor(Math.log2(longest)), LONGEST_HEAD));
  }

  /** Replaces the head. `due` holds up to `limit` entries from each lane, those that are out among them. */
  refill(due: Entry[], limit: number, random: () => number): void {
    const free = due.filter(({ key }) => !this.out.has(key));
    this.head = drawByPriority(free, this.length, random).reverse();
    this.more = free.length > this.head.length || due.length >= limit;
    this.overtaken = false;
  }

  take(): Entry | undefined {
    const entry = this.head.pop();
    if (entry) this.out.add(entry.key);
    return entry;
  }

  /** Takes the entries for which `wanted` is true. */
  takeWhere(wanted: (entry: Entry) => boolean): void {
    this.head = this.head.filter((entry) => {
      if (!wanted(entry)) return true;
      this.out.add(entry.key);
      return false;
    });
  }

  /** Leaves everything to the store. */
  empty(): void {
    this.head = [];
    this.more = false;
  }
}
