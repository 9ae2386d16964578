import type { Clock } from '../../base/clock.ts';
import { RecentMap } from '../../base/recent-map.ts';
import type { ArchivedRecords } from '../../corpus/content.ts';
import type { Content } from '../../corpus/corpus.ts';
import { FetchError } from '../../net/errors.ts';
import type { UrlStatus } from '../../store/reader.ts';
import { CHORE_LANE } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { toLink } from '../../url/parse.ts';
import type { Settings } from '../options/table.ts';
import { Abandoned } from '../policy/failures.ts';
import type { LoopHandle, SideRequest } from './task.ts';

const POLL_EVERY = 200;
/** How long another node's response is used, before it is asked for again. */
const RESPONSE_LIFE = 3_600_000;

interface Waiting {
  url: string;
  /** Patience is counted in polls, so that the time for which the database is away does not use it up. */
  pollsLeft: number;
  resolve(status: UrlStatus | null): void;
  reject(error: unknown): void;
}

interface Needs {
  settings: Settings;
  clock: Clock;
  store: Store;
  loop: LoopHandle;
  readBack(records: ArchivedRecords): Promise<Content | null>;
}

/** A side request to another node's address goes into that node's queue, and its response comes from the archive. */
export class RemoteRequests {
  private readonly orders = new RecentMap<string, { until: number; placed: Promise<void> }>(10_000);
  private readonly waiting = new Set<Waiting>();
  private pollAt = 0;

  constructor(private readonly needs: Needs) {}

  get wakeAt(): number {
    return this.waiting.size > 0 ? this.pollAt : Number.POSITIVE_INFINITY;
  }

  async send({ url, method = 'GET', anonymous }: SideRequest): Promise<Content & { isCut: boolean }> {
    if (method !== 'GET') throw new FetchError('protocol', `a ${method} request cannot be passed to the node that owns ${url}`);
    await this.orderOnce(url, anonymous);
    const status = await this.outcomeOf(url);
    const content = status?.page && (await this.needs.readBack(status.page));
    if (!content) throw new FetchError('protocol', `${url} was not fetched: ${status?.detail ?? status?.reason}`);
    return { ...content, isCut: Boolean(status.page?.truncated) };
  }

  /** Asks the store which of the URLs have been fetched by now. */
  async pollIfDue(now: number): Promise<void> {
    if (now < this.wakeAt) return;
    const asked = [...this.waiting];
    const statuses = await this.needs.store.lookup(asked.map(({ url }) => url));
    this.pollAt = now + POLL_EVERY;
    for (const [i, waiting] of asked.entries()) {
      const queued = statuses[i]?.state === 'queued';
      if (queued && --waiting.pollsLeft > 0) continue;
      this.waiting.delete(waiting);
      if (queued) waiting.reject(new FetchError('timeout', `the node that owns ${waiting.url} did not fetch it in time`));
      else waiting.resolve(statuses[i]);
    }
  }

  abandonAll(): void {
    for (const { reject } of this.waiting) reject(new Abandoned());
    this.waiting.clear();
  }

  private async orderOnce(url: string, anonymous: boolean | undefined): Promise<void> {
    const now = this.needs.clock.now();
    let order = this.orders.get(url);
    if (!order || order.until < now) {
      order = { until: now + RESPONSE_LIFE, placed: this.order(url, anonymous) };
      this.orders.set(url, order);
    }
    try {
      await order.placed;
    } catch (error) {
      order.until = 0;
      throw error;
    }
  }

  private async order(url: string, anonymous: boolean | undefined): Promise<void> {
    const { store, clock } = this.needs;
    const [stored] = await store.lookup([url]);
    const again = stored?.kind === 'resource' && stored.state !== 'queued';
    const found = { link: toLink(url), kind: 'resource', depth: 0, lane: CHORE_LANE, via: null, root: null } as const;
    await store.apply({ discoveries: [{ ...found, again, notes: { chosen: true, anonymous } }] }, clock.now());
  }

  private async outcomeOf(url: string): Promise<UrlStatus | null> {
    const { settings, store, loop } = this.needs;
    const [status] = await store.lookup([url]);
    if (status?.state !== 'queued') return status;
    if (loop.isStopping()) throw new Abandoned();
    const pollsLeft = Math.min(settings.maxWait, 4 * settings.timeout) / POLL_EVERY;
    return new Promise((resolve, reject) => {
      this.waiting.add({ url, pollsLeft, resolve, reject });
      loop.wake();
    });
  }
}
