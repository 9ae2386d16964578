// Watches the crawl from the server's main thread. That may be the crawl's own, so it reads only counters and a few hosts.
import { setTimeout as sleep } from 'node:timers/promises';
import { placeFlags } from '../api/place-flags.ts';
import { hasProcess, type RunState, runStateOf } from '../api/run-state.ts';
import { TimeLeft } from '../api/time-left.ts';
import { savedSettings } from '../api/why.ts';
import { shellWord } from '../base/shell.ts';
import { settingsFrom } from '../crawl/options/settings.ts';
import type { Settings } from '../crawl/options/table.ts';
import { busyHosts } from '../store/hosts.ts';
import { readCounters } from '../store/status.ts';
import type { Store } from '../store/store.ts';
import type { Launcher } from './control/launcher.ts';
import { History, sampleOf } from './history.ts';
import type { ServedCrawl } from './served-crawl.ts';
import type { Overview, Setup } from './shapes.ts';

const OTHER_KINDS = ['asset', 'sitemap', 'check', 'resource'];

export class Monitor {
  readonly history: History = new History();
  private timeLeft = new TimeLeft();

  constructor(
    private readonly crawl: ServedCrawl,
    private readonly launcher: Launcher,
    private readonly mode: Pick<Setup, 'allowsPrivate' | 'endsWithCrawl'>,
  ) {}

  async watch(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      // While the database is away the charts stand still, and each request says why.
      await this.look().catch(() => {});
      await sleep(1000, null, { signal }).catch(() => {});
    }
  }

  /** Until a crawl has seeds, there is only the setup. */
  async overview(): Promise<Overview | Setup> {
    const store = await this.crawl.storeIfAny();
    if (!store) return this.setup(settingsFrom({}));
    const [run, status, settings] = [await this.runState(store), await store.status(), await savedSettings(store)];
    if (status.hosts === 0) return this.setup(settings);
    const counters = await readCounters(store.database);
    const othersQueued = OTHER_KINDS.reduce((sum, kind) => sum + (counters.get(`${kind} queued`) ?? 0), 0);
    const isMoving = run.state === 'running' || run.state === 'waiting';
    const rate = isMoving ? this.history.rate(settings.delay) : 0;
    const allowed = (settings.maxPages ?? Number.POSITIVE_INFINITY) - (counters.get('asked') ?? 0);
    const timeLeft = isMoving && !settings.continuous ? this.timeLeft.estimate({ rate, queued: status.queued, allowed }) : null;
    return { ...this.setup(settings), now: Date.now(), run, status, othersQueued, rate, timeLeft };
  }

  private setup({ scope, delay, connections, maxPages, continuous, render, assets, checkLinks, timeout }: Settings): Setup {
    const { name, place } = this.crawl;
    const where = placeFlags(place) + (place.archive ? ` --archive ${shellWord(place.archive)}` : '');
    return {
      name,
      where,
      ...this.mode,
      settings: { scope, delay, connections, maxPages, continuous, render, assets, checkLinks, timeout },
    };
  }

  /** A process of ours counts from its start, before it has taken a lock or a lease. */
  private async runState(store: Store): Promise<RunState> {
    const run = await runStateOf({ dir: this.crawl.place.dir, store });
    return this.launcher.isRunning && !hasProcess(run) ? { state: 'running', stateDetail: null } : run;
  }

  private async look(): Promise<void> {
    const store = await this.crawl.storeIfAny();
    if (!store) return;
    this.history.add(sampleOf(await store.status(), Date.now()));
    if (!hasProcess(await this.runState(store))) this.timeLeft = new TimeLeft();
    else this.timeLeft.observe(await busyHosts(store.database), await savedSettings(store), Date.now());
  }
}
