import { damageOf } from '../archive/verify.ts';
import { systemClock } from '../base/clock.ts';
import { readContent } from '../corpus/content.ts';
import type { OpenCrawl } from '../corpus/open.ts';
import { mostBusySockets, openFileLimit } from '../net/open-files.ts';
import type { Renderer } from '../render/renderer.ts';
import { LeaseLost } from '../store/database.ts';
import { patiently } from '../store/patience.ts';
import { placesOf, type VisitRow } from '../store/rows.ts';
import type { Delivery } from './delivery.ts';
import { DownloadFolder } from './fetch/download-folder.ts';
import { type Network, openNetwork } from './fetch/network.ts';
import { type Activity, type Ending, Loop } from './loop.ts';
import { archivedOptions, type Given, type Saved, settingsFrom } from './options/settings.ts';
import type { Settings } from './options/table.ts';
import { ParserPool } from './parse/parser-pool.ts';
import type { Surroundings } from './parts.ts';
import { isLoggedIn } from './policy/logout.ts';
import type { LoopPlugin } from './policy/plugins.ts';
import { Rules } from './policy/rules.ts';
import { acquireLease } from './setup/acquire-lease.ts';
import type { Configuration } from './setup/configure.ts';

const TABS = 4;
const TIME_TO_FINISH = 2000;
const LONGEST_TIME_TO_FINISH = 86_400_000;
/** Under a tenth of a second, so that with the commit's own time a kill costs about that much work. */
const COMMIT_SHARE = 0.8;

export interface RunParts {
  crawl: OpenCrawl;
  configuration: Configuration;
  given: Given;
  plugins: LoopPlugin[];
  delivery: Delivery | undefined;
  notify(topic: string, message: string): void;
}

function withinFileLimit(settings: Settings, notify: RunParts['notify']): Settings {
  const concurrency = mostBusySockets();
  if (settings.concurrency <= concurrency) return settings;
  notify('files', `The limit of ${openFileLimit()} open files allows only ${concurrency} requests at once. "ulimit -n" raises it.`);
  return { ...settings, concurrency };
}

/** One run of a crawl: the network, the threads and the browser, and a loop that starts afresh if the node loses its lease. */
export class Run {
  settings: Settings;
  rules: Rules | undefined;
  /** Whether someone is at hand who may lift a pause. */
  isAttended = (): boolean => false;
  private loop: Loop | undefined;
  private network: Network | undefined;
  private stopping: Ending | undefined;
  private past: Activity = { requests: 0, responses: 0, inFlight: 0, outOfScope: 0, waitsForSharedAddress: 0, lastFailure: null };

  constructor(private readonly parts: RunParts) {
    this.settings = parts.configuration.settings;
  }

  get activity(): Activity {
    const { past } = this;
    if (!this.loop) return past;
    const now = this.loop.activity;
    return {
      requests: past.requests + now.requests,
      responses: past.responses + now.responses,
      inFlight: now.inFlight,
      outOfScope: past.outOfScope + now.outOfScope,
      waitsForSharedAddress: past.waitsForSharedAddress + now.waitsForSharedAddress,
      lastFailure: now.lastFailure ?? past.lastFailure,
    };
  }

  /** The requests in flight get their timeout. A download that would take longer is left for the next run to continue. */
  stop(ending: Ending): void {
    if (!this.stopping)
      setTimeout(() => this.network?.close(), Math.min(this.settings.timeout, LONGEST_TIME_TO_FINISH) + TIME_TO_FINISH).unref();
    this.stopping ??= ending;
    this.loop?.stop(ending);
  }

  /** Like `stop`, but the requests in flight get only a moment. What is then cut off stays queued. */
  stopSoon(ending: Ending): void {
    this.stop(ending);
    setTimeout(() => this.network?.close(), TIME_TO_FINISH).unref();
  }

  async go(): Promise<Ending> {
    const { crawl, given } = this.parts;
    const { maxTime, maxWait } = this.settings;
    const cancel = maxTime === null ? undefined : systemClock.at(systemClock.now() + maxTime, () => this.stopSoon('time'));
    const patience = (): number => (this.stopping ? 0 : this.settings.continuous ? Number.POSITIVE_INFINITY : maxWait);
    try {
      for (;;) {
        const ending = await this.serveUntilLeaseEnds(patience);
        if (ending === 'done' || ending === 'limit') await crawl.store.remember('refresh', null);
        if (ending !== 'outdated') return ending;
        if (this.stopping) return this.stopping;
        this.past = this.activity;
        this.loop = undefined;
        this.settings = settingsFrom((await patiently(systemClock, () => crawl.store.recall<Saved>('settings'), patience)) ?? {}, given);
      }
    } finally {
      cancel?.();
    }
  }

  private async serveUntilLeaseEnds(patience: () => number): Promise<Ending> {
    // A loop waits for the database by itself, so an error that gets past one is final.
    const patienceAtStart = (): number => (this.loop ? 0 : patience());
    try {
      return await patiently(systemClock, () => this.serveOneLease(), patienceAtStart);
    } catch (error) {
      if (!(error instanceof LeaseLost)) throw error;
      this.parts.notify('lease', 'This node lost its lease, and joins again. What it had not committed is fetched once more.');
      return 'outdated';
    }
  }

  private async serveOneLease(): Promise<Ending> {
    const { crawl, configuration } = this.parts;
    const { settings } = this;
    const rules = await Rules.load(crawl.store, settings, configuration.rules);
    configuration.rules = undefined;
    rules.loggedIn = isLoggedIn(settings, configuration.accounts);
    this.rules = rules;
    const network = await openNetwork(settings, configuration.accounts);
    this.network = network;
    const parser = new ParserPool(settings);
    const downloads = new DownloadFolder(crawl);
    let renderer: Renderer | null = null;
    try {
      if (settings.render !== 'never') {
        const { Renderer } = await import('../render/renderer.ts');
        Renderer.locate();
        const hooks = this.parts.plugins.flatMap((plugin) => plugin.render?.bind(plugin) ?? []);
        renderer = new Renderer({ ...settings, hooks, tabs: TABS });
      } else if (this.parts.plugins.some(({ render }) => render)) {
        this.parts.notify('plugin render', "A plugin's render() is not called, since no page is rendered. Add --render auto or always.");
      }
      if (settings.login !== null) {
        const { openSession } = await import('./login/sender.ts');
        await openSession(settings.login, { settings, clock: systemClock, network, rules });
      }
      return await this.runLoop({ rules, network, downloads, parser, renderer });
    } finally {
      network.close();
      await Promise.all([parser.close(), renderer?.close()]);
      downloads.close();
    }
  }

  private async runLoop(tools: Pick<Surroundings, 'rules' | 'network' | 'downloads' | 'parser' | 'renderer'>): Promise<Ending> {
    const { crawl, plugins, delivery, notify } = this.parts;
    const settings = withinFileLimit(this.settings, notify);
    const { store, files } = crawl;
    const options = JSON.stringify(archivedOptions((await store.recall<Saved>('settings')) ?? {}));
    const { lease, firstFile, leave } = await acquireLease(crawl, settings, settings.login ? systemClock.now() : 0, (note) =>
      notify(note, note),
    );
    const archive = files.writer({ options, prefix: lease.prefix, compress: settings.compress === 'gzip', firstNumber: firstFile });
    const commitEvery = { ms: files.commitEvery.ms * COMMIT_SHARE, bytes: files.commitEvery.bytes };
    const outside = {
      clock: systemClock,
      random: Math.random,
      notify,
      readBack: readContent.bind(null, files),
      isAttended: () => this.isAttended(),
    };
    const isIntact = async (version: VisitRow): Promise<boolean> => (await damageOf(files, { ...version, ...placesOf(version) })) === null;
    this.loop = new Loop({ settings, store, archive, isIntact, commitEvery, lease, plugins, ...tools, ...outside }, delivery);
    delivery?.attach(lease.writer, this.loop);
    if (this.stopping) this.loop.stop(this.stopping);
    let ending: Ending | undefined;
    try {
      ending = await this.loop.run();
      return ending;
    } finally {
      // After a failure, requests may still be in flight, and must end before their addresses pass to another node.
      tools.network.close();
      await archive.close();
      await leave(ending !== undefined).catch((error) => (ending === undefined ? undefined : Promise.reject(error)));
    }
  }
}
