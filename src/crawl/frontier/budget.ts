import type { Lease } from '../../cluster/lease.ts';
import type { Entry } from '../../store/batch.ts';
import { CHORE_LANE } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';

const LARGEST_BLOCK = 1000;

/** Keeps `--max-pages` exact. A page is paid for before its first request, from a block that the store has granted. */
export class Budget {
  /** Every page of the limit has been asked for and committed, by all nodes together. */
  exhausted = false;
  /** A page could not be paid for since the last renewal. */
  isAwaited = false;
  private allowance = 0;
  private left = Number.POSITIVE_INFINITY;
  /** Paid for, and not yet committed. */
  private readonly paid = new Set<Entry>();

  constructor(
    private readonly maxPages: number | null,
    private readonly store: Store,
    private readonly lease: Lease,
  ) {}

  /** The lowest lane that may still be fetched. */
  get firstLane(): number {
    return this.exhausted ? CHORE_LANE : 1;
  }

  pay(entry: Entry): boolean {
    if (this.maxPages === null || entry.kind !== 'page' || entry.asked) return true;
    if (this.allowance <= 0) {
      this.isAwaited = true;
      return false;
    }
    this.allowance--;
    this.paid.add(entry);
    return true;
  }

  committed(entry: Entry): void {
    this.paid.delete(entry);
  }

  /** Tops the block up, or gives it back if the node is `idle`. Tells what that means for the hosts that wait. */
  async renew(idle: boolean): Promise<'room' | 'exhausted' | 'no change'> {
    const { maxPages, store, lease } = this;
    this.isAwaited = false;
    if (maxPages === null || this.exhausted) return 'no change';
    const shared = lease.partitions() !== null;
    if (idle && shared) this.allowance = 0;
    const share = Math.min(LARGEST_BLOCK, Math.ceil(Math.min(this.left, maxPages) / (8 * lease.nodes)));
    const sharedBlock = idle ? 0 : Math.max(share, this.allowance);
    const { asked, granted, left } = await store.claimPages(lease.writer, maxPages, this.paid.size + (shared ? sharedBlock : maxPages));
    this.allowance = granted - asked - this.paid.size;
    this.left = left;
    this.exhausted = left <= 0;
    if (this.exhausted) return 'exhausted';
    return this.allowance > 0 ? 'room' : 'no change';
  }
}
