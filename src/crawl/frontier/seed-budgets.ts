import { RecentMap } from '../../base/recent-map.ts';
import type { Entry } from '../../store/batch.ts';
import type { Store } from '../../store/store.ts';
import type { Refusal } from '../policy/reasons.ts';
import type { Host } from './host.ts';

const SPENT_SEEDS_KEPT = 50_000;
const ENTRIES_AT_ONCE = 5000;

/** A seed's own page is counted from the start, and a redirect's target takes the place of the redirect. */
function isUnpaid({ kind, asked, notes }: Entry): boolean {
  return kind === 'page' && !asked && notes.paidBy === undefined && notes.seed === undefined && !notes.chain;
}

const payerOf = ({ root, origin }: Entry): number | string => root ?? origin;

/** Keeps `--max-pages-per-seed`. A seed's pages may be on the hosts of several nodes, so the store pays for each, a few at a time. */
export class SeedBudgets {
  /** The hosts whose next page is not paid for. */
  private readonly waiting = new Set<Host>();
  private readonly spent = new RecentMap<number | string, true>(SPENT_SEEDS_KEPT);

  constructor(
    private readonly limit: number | null,
    private readonly store: Store,
  ) {}

  get isAwaited(): boolean {
    return this.waiting.size > 0;
  }

  /** If the page is not paid for, its host waits for `pay`. */
  admits(host: Host, entry: Entry): boolean {
    if (this.limit === null || !isUnpaid(entry)) return true;
    this.waiting.add(host);
    return false;
  }

  refusalOf(entry: Entry): Refusal | null {
    const isOver = this.limit !== null && isUnpaid(entry) && this.spent.get(payerOf(entry));
    return isOver ? { reason: 'budget', detail: `--max-pages-per-seed ${this.limit}` } : null;
  }

  /** Pays for the best of what the waiting hosts have queued. Returns the hosts that may go on. */
  async pay(): Promise<Host[]> {
    if (this.limit === null) return [];
    const served: Host[] = [];
    const entries: Entry[] = [];
    for (const host of this.waiting) {
      // Pages that are not yet committed may link to better ones than any that is queued.
      if (host.queue.uncommitted > 0 || host.queue.renewIfOutranked()) continue;
      served.push(host);
      if (entries.push(...host.queue.entries.filter(isUnpaid).reverse()) >= ENTRIES_AT_ONCE) break;
    }
    if (entries.length > 0) {
      const { paid, refused } = await this.store.payFromSeeds(entries, this.limit);
      for (const [entry, seed] of paid) entry.notes.paidBy = seed;
      for (const entry of refused) this.spent.set(payerOf(entry), true);
    }
    for (const host of served) this.waiting.delete(host);
    return served;
  }
}
