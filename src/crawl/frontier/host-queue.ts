import type { Exchange } from '../../net/client.ts';
import type { Entry } from '../../store/batch.ts';
import { Abandoned } from '../policy/failures.ts';
import { priorityOf } from '../policy/priority.ts';
import { bestFirst, drawByPriority } from './front-queues.ts';
import type { SideRequest } from './task.ts';

const SHORTEST_HEAD = 4;
const LONGEST_HEAD = 512;
/** A head that is used up within this time grows, and one that lasts much longer shrinks. */
const HEAD_LASTS = 2000;

export interface WaitingSideRequest {
  request: SideRequest;
  resolve(exchange: Exchange): void;
  reject(error: unknown): void;
}

/**
 * What one host has to send: its side requests, and then the head of its queue. The rest of the queue waits in the store,
 * and so does the head: nothing is written when it is read.
 * Invariant: an entry is in `head` or `taken`, never both, and leaves `taken` only when its outcome is committed.
 */
export class HostQueue {
  private sideRequests: WaitingSideRequest[] = [];
  /** The next entry is the last. */
  private head: Entry[] = [];
  private readonly taken = new Set<string>();
  /** The store may have due entries that are in neither. */
  private more = false;
  /** Some of those rank well above the head's. */
  private overtaken = false;
  /** The best priority that the store has gained since the head was read. */
  private bestGained = 0;
  /** The head's length follows the pace at which it is used, in powers of two. */
  private wantedLength = SHORTEST_HEAD;
  private filledAt = 0;

  /** `changed` is called after every change, which is what keeps the frontier's heaps and sets right. */
  constructor(private readonly changed: () => void) {}

  get entries(): readonly Entry[] {
    return this.head;
  }

  get hasEntries(): boolean {
    return this.head.length > 0;
  }

  get hasSideRequests(): boolean {
    return this.sideRequests.length > 0;
  }

  get hasMoreInStore(): boolean {
    return this.more;
  }

  /** Entries that have been taken, and whose outcomes are not yet committed. */
  get uncommitted(): number {
    return this.taken.size;
  }

  /** Asks for a new head if the store has gained anything better than the worst of this one, and tells whether it has. */
  renewIfOutranked(): boolean {
    if (!this.more || !this.hasEntries || this.bestGained <= priorityOf(this.head[0].lane)) return false;
    this.overtaken = true;
    this.changed();
    return true;
  }

  get needsRefill(): boolean {
    return this.more && (this.overtaken || this.head.length <= this.wantedLength / 4);
  }

  /** The store has due entries, the best of the new ones in `lane`. */
  announce(lane: number): void {
    this.more = true;
    this.bestGained = Math.max(this.bestGained, priorityOf(lane));
    if (this.hasEntries && priorityOf(lane) > priorityOf(this.head[0].lane) + 1) this.overtaken = true;
    this.changed();
  }

  /** How many entries of each lane to read for `refill`. `share` is this host's part of the memory for heads. */
  planRefill(now: number, share: number): number {
    const lasted = now - this.filledAt;
    if (lasted < HEAD_LASTS) this.resize(this.wantedLength * 4, share);
    if (lasted > 8 * HEAD_LASTS) this.resize(this.wantedLength / 2, share);
    if (this.taken.size === 0) return this.wantedLength;
    // Entries that are taken are still due in the store, and come first there. Few distinct limits make few queries.
    const passedOver = Math.max(this.taken.size, Math.min(this.wantedLength, LONGEST_HEAD / 8));
    return this.wantedLength + 2 ** Math.ceil(Math.log2(passedOver));
  }

  private resize(length: number, share: number): void {
    this.wantedLength = Math.max(SHORTEST_HEAD, Math.min(length, 2 ** Math.floor(Math.log2(share)), LONGEST_HEAD));
  }

  /** Replaces the head. `due` holds up to `limit` entries from each lane, those that are taken among them. Without `random`, the best go first. */
  refill(due: Entry[], limit: number, now: number, random: (() => number) | null): void {
    const free = due.filter(({ key }) => !this.taken.has(key));
    this.head = (random ? drawByPriority(free, this.wantedLength, random) : bestFirst(free, this.wantedLength)).reverse();
    this.more = free.length > this.head.length || due.length >= limit;
    this.overtaken = false;
    this.bestGained = 0;
    this.filledAt = now;
    this.changed();
  }

  peek(): Entry | undefined {
    return this.head.at(-1);
  }

  takeNext(): void {
    const entry = this.head.pop();
    if (entry) this.taken.add(entry.key);
    this.changed();
  }

  takeWhere(wanted: (entry: Entry) => boolean): void {
    const kept: Entry[] = [];
    for (const entry of this.head) {
      if (wanted(entry)) this.taken.add(entry.key);
      else kept.push(entry);
    }
    this.head = kept;
    this.changed();
  }

  committed({ key }: Entry): void {
    this.taken.delete(key);
  }

  /** Leaves the head to the store. With `readAgain`, a new one is fetched. */
  clear({ readAgain = false } = {}): void {
    this.head = [];
    this.more = readAgain;
    this.changed();
  }

  addSideRequest(waiting: WaitingSideRequest): void {
    this.sideRequests.push(waiting);
    this.changed();
  }

  takeSideRequest(): WaitingSideRequest {
    const [first] = this.sideRequests.splice(0, 1);
    this.changed();
    return first;
  }

  abandonSideRequests(): void {
    for (const { reject } of this.sideRequests.splice(0)) reject(new Abandoned());
    this.changed();
  }
}
