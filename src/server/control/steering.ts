// What changes the frontier, or reads much of it. It runs on a thread of its own.
import { savedSettings } from '../../api/why.ts';
import { UsageError } from '../../base/errors.ts';
import type { OpenCrawl } from '../../corpus/open.ts';
import type { Seed } from '../../corpus/seed-list.ts';
import type { Saved } from '../../crawl/options/settings.ts';
import { Rules } from '../../crawl/policy/rules.ts';
import { loadRemovals, removePattern, undoRemoval } from '../../crawl/setup/removing.ts';
import { addSeeds } from '../../crawl/setup/seeding.ts';
import type { UrlStatus } from '../../store/reader.ts';
import type { Store } from '../../store/store.ts';
import { withScheme } from '../../url/pattern.ts';
import type { Slice } from '../shapes.ts';
import { summariesOf } from './host-summary.ts';
import { previewRemoval } from './removal-preview.ts';
import { hostnameOfSeed, refusePrivate, sentSeeds, typedSeeds } from './seeds.ts';
import type { Addition, HostSummary, RemovalPreview, RulesInForce } from './shapes.ts';

const HOSTS_AT_ONCE = 100;

/** Null for a URL that adding puts into the queue. */
function fateOf(found: UrlStatus | null): keyof Addition['known'] | null {
  if (found?.kind !== 'page') return null;
  if (found.state !== 'skipped') return found.state;
  return found.reason === 'robots' ? 'robots' : null;
}

export class Steering {
  private readonly store: Store;

  constructor({ store }: OpenCrawl) {
    this.store = store;
  }

  async addSent(urls: string[], allowPrivate: boolean): Promise<number> {
    await addSeeds(this.store, await savedSettings(this.store), sentSeeds(urls), await this.mayName(allowPrivate));
    return urls.length;
  }

  async addTyped(text: string, allowPrivate: boolean): Promise<Addition> {
    const { store } = this;
    const seeds = typedSeeds(text);
    const settings = await savedSettings(store);
    const named = await this.mayName(allowPrivate);
    if (!named && !settings.allowPrivate) {
      const remedy = allowPrivate ? 'This crawl uses secrets, so such a host must be given to "dragline add".' : undefined;
      await refusePrivate(await this.unnamed(seeds), settings.dns, remedy);
    }
    const found = await store.lookup(seeds.map(({ url }) => url));
    const fates = found.map(fateOf);
    const count = (fate: keyof Addition['known'] | null): number => fates.filter((one) => one === fate).length;
    const known = { fetched: count('fetched'), queued: count('queued'), failed: count('failed'), robots: count('robots') };
    const wereRemoved = found.filter((one) => one?.state === 'skipped' && one.reason === 'removed').length;

    const { result: overridden, restored } = await this.countingRestored(() => addSeeds(store, settings, seeds, named));
    return { added: count(null) - wereRemoved, known, overridden, restored };
  }

  preview(pattern: string): Promise<RemovalPreview> {
    return previewRemoval(this.store, pattern);
  }

  async remove(pattern: string): Promise<{ pattern: string; removed: number }> {
    return { pattern: withScheme(pattern), removed: await removePattern(this.store, pattern) };
  }

  async undoRemoval(pattern: string): Promise<{ restored: number }> {
    const { inForce } = await loadRemovals(this.store);
    if (!inForce.some((removal) => removal.pattern === pattern)) throw new UsageError(`No removal of ${pattern} is in force.`);
    const { restored } = await this.countingRestored(() => undoRemoval(this.store, pattern));
    return { restored };
  }

  async rules(): Promise<RulesInForce> {
    const { include, exclude } = await savedSettings(this.store);
    return { removals: (await loadRemovals(this.store)).inForce, include, exclude };
  }

  async pause(origin: string, paused: boolean): Promise<{ paused: boolean }> {
    if (!(await this.store.pauseHost(origin, paused))) throw new UsageError(`The crawl has no host ${origin}.`);
    return { paused };
  }

  async hosts(query: { after?: string; contains?: string; waiting: boolean }): Promise<Slice<HostSummary>> {
    const hosts = await this.store.hosts({ ...query, limit: HOSTS_AT_ONCE });
    return { rows: await summariesOf(this.store, hosts), next: hosts[HOSTS_AT_ONCE - 1]?.origin ?? null };
  }

  /** A named host may be private. It also gets the crawl's headers and logins, so a crawl that has such gains none this way. */
  private async mayName(allowPrivate: boolean): Promise<boolean> {
    const { needs = [] } = (await this.store.recall<Saved>('settings')) ?? {};
    return allowPrivate && needs.every((need) => need === 'plugin');
  }

  private async unnamed(seeds: Seed[]): Promise<Seed[]> {
    const rules = await Rules.load(this.store, await savedSettings(this.store));
    return seeds.filter((seed) => !rules.isNamed(hostnameOfSeed(seed)));
  }

  /** By the counters, since a running crawl may queue some of the pages before `work` comes to them. */
  private async countingRestored<Result>(work: () => Promise<Result>): Promise<{ result: Result; restored: number }> {
    const removed = async (): Promise<number> => (await this.store.status()).skippedBy.removed ?? 0;
    const before = await removed();
    const result = await work();
    return { result, restored: Math.max(0, before - (await removed())) };
  }
}
