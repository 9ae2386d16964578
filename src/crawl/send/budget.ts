import type { Entry } from '../../store/batch.ts';
import { CHORE_LANE } from '../../store/rows.ts';
import type { Context } from '../context.ts';

const LARGEST_BLOCK = 1000;

/** Keeps `--max-pages` exact. A page is paid for before its first request, from a block that the store has granted. */
export class Budget {
  /** Every page of the limit has been asked for and committed, by all nodes together. */
  exhausted = false;
  private allowance: number;
  private left = Number.POSITIVE_INFINITY;
  /** Paid for, and not yet committed. */
  private readonly paid = new Set<Entry>();

  constructor(private readonly context: Context) {
    this.allowance = context.settings.maxPages === null ? Number.POSITIVE_INFINITY : 0;
  }

  /** The lowest lane that may still be fetched. */
  get firstLane(): number {
    return this.exhausted ? CHORE_LANE : 1;
  }

  get hasRoom(): boolean {
    return this.allowance > 0;
  }

  pay(entry: Entry): boolean {
    if (entry.kind !== 'page' || entry.asked || this.context.settings.maxPages === null) return true;
    if (this.allowance <= 0) return false;
    this.allowance--;
    this.paid.add(entry);
    return true;
  }

  committed(entry: Entry): void {
    this.paid.delete(entry);
  }

  /** Tops the block up, or gives it back if the node is `idle`. */
  async renew(idle: boolean): Promise<void> {
    const { settings, store, tenure } = this.context;
    if (settings.maxPages === null || this.exhausted) return;
    const shared = tenure.partitions() !== null;
    if (idle && shared) this.allowance = 0;
    const share = Math.min(LARGEST_BLOCK, Math.ceil(Math.min(this.left, settings.maxPages) / (8 * tenure.nodes)));
    const block = !shared ? settings.maxPages : idle ? 0 : Math.max(share, this.allowance);
    const { asked, granted, left } = await store.claimPages(tenure.writer, settings.maxPages, this.paid.size + block);
    this.allowance = granted - asked - this.paid.size;
    this.left = left;
    this.exhausted = left <= 0;
  }
}
