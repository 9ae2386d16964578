import { systemClock } from '../base/clock.ts';
import { readContent } from '../corpus/content.ts';
import type { OpenCrawl } from '../corpus/open.ts';
import type { Renderer } from '../render/renderer.ts';
import { LeaseLost } from '../store/database.ts';
import { patiently } from '../store/patience.ts';
import type { Delivery } from './delivery.ts';
import { type Ending, Loop } from './loop.ts';
import { type Network, openNetwork } from './network.ts';
import { type Given, type Saved, settingsFrom } from './options/settings.ts';
import type { Settings } from './options/table.ts';
import type { LoopPlugin } from './plugins.ts';
import { Readers } from './read/readers.ts';
import { Rules } from './rules.ts';
import type { Configuration } from './setup/configure.ts';
import { takeSeat } from './setup/seat.ts';

const TABS = 4;
const TIME_TO_FINISH = 2000;
/** Under a tenth of a second, so that with the commit's own time a kill costs about that much work. */
const COMMIT_SHARE = 0.8;

/** What a run has done so far, beyond what the store counts. */
export interface Activity {
  requests: number;
  answers: number;
  inFlight: number;
  outOfScope: number;
  waitsForSharedAddress: number;
  lastFailure: string | null;
}

export interface RunParts {
  crawl: OpenCrawl;
  configuration: Configuration;
  given: Given;
  plugins: LoopPlugin[];
  delivery: Delivery | undefined;
  notify(topic: string, message: string): void;
}

/** One run of a crawl: the network, the threads and the browser, and a loop that starts afresh if the node loses its lease. */
export class Run {
  settings: Settings;
  rules: Rules | undefined;
  private loop: Loop | undefined;
  private network: Network | undefined;
  private stopping: Ending | undefined;
  private past: Activity = { requests: 0, answers: 0, inFlight: 0, outOfScope: 0, waitsForSharedAddress: 0, lastFailure: null };

  constructor(private readonly parts: RunParts) {
    this.settings = parts.configuration.settings;
  }

  get activity(): Activity {
    const { past } = this;
    if (!this.loop) return past;
    const { sender, troubles, links, sites } = this.loop.parts;
    return {
      requests: past.requests + sender.requests,
      answers: past.answers + troubles.answers,
      inFlight: sender.inFlight,
      outOfScope: past.outOfScope + links.outOfScope,
      waitsForSharedAddress: past.waitsForSharedAddress + sites.politeness.waitsForSharedAddress,
      lastFailure: troubles.lastFailure ?? past.lastFailure,
    };
  }

  stop(ending: Ending): void {
    this.stopping ??= ending;
    this.loop?.stop(ending);
  }

  /** Like `stop`, but the requests in flight get only a moment. What is then cut off stays queued. */
  stopSoon(ending: Ending): void {
    this.stop(ending);
    setTimeout(() => this.network?.close(), TIME_TO_FINISH).unref();
  }

  async go(): Promise<Ending> {
    const { crawl, given, notify } = this.parts;
    const { maxTime, maxWait } = this.settings;
    const cancel = maxTime === null ? undefined : systemClock.at(Date.now() + maxTime, () => this.stopSoon('time'));
    const patience = (): number => (this.stopping ? 0 : this.settings.continuous ? Number.POSITIVE_INFINITY : maxWait);
    try {
      for (;;) {
        const ending = await patiently(
          systemClock,
          () => this.serveOneLease(),
          () => (this.loop ? 0 : patience()),
        ).catch((error) => {
          if (!(error instanceof LeaseLost)) throw error;
          notify('lease', 'This node lost its lease, and joins again. What it had not committed is fetched once more.');
          return 'outdated';
        });
        if (ending === 'done' || ending === 'limit') await crawl.store.remember('refresh', null);
        if (ending !== 'outdated') return ending as Ending;
        if (this.stopping) return this.stopping;
        [this.past, this.loop] = [this.activity, undefined];
        this.settings = settingsFrom((await patiently(systemClock, () => crawl.store.recall<Saved>('settings'), patience)) ?? {}, given);
      }
    } finally {
      cancel?.();
    }
  }

  private async serveOneLease(): Promise<Ending> {
    const { crawl, configuration } = this.parts;
    const { settings } = this;
    const rules = await Rules.load(crawl.store, settings);
    const secrets = settings.header.some(([name]) => /cookie|auth|token|key/i.test(name));
    rules.loggedIn = settings.login !== null || settings.cookies !== null || secrets || configuration.accounts.length > 0;
    this.rules = rules;
    const network = await openNetwork(settings, configuration.accounts);
    this.network = network;
    const readers = new Readers(settings.threads);
    let renderer: Renderer | null = null;
    try {
      if (settings.render !== 'never') {
        const { Renderer } = await import('../render/renderer.ts');
        Renderer.locate();
        renderer = new Renderer({ userAgent: settings.userAgent, timeout: settings.timeout, maxSize: settings.maxSize, tabs: TABS });
      }
      if (settings.login !== null) await (await import('./setup/log-in.ts')).logInFirst(settings.login, network, rules, settings);
      return await this.runLoop({ rules, network, readers, renderer });
    } finally {
      network.close();
      await Promise.all([readers.close(), renderer?.close()]);
    }
  }

  private async runLoop(tools: { rules: Rules; network: Network; readers: Readers; renderer: Renderer | null }): Promise<Ending> {
    const { crawl, plugins, delivery, notify } = this.parts;
    const { settings } = this;
    const { store, files } = crawl;
    const { tenure, firstFile, leave } = await takeSeat(crawl, settings, settings.login ? Date.now() : 0, (note) => notify(note, note));
    const archive = files.writer({ prefix: tenure.prefix, compress: settings.compress === 'gzip', firstNumber: firstFile });
    const commitEvery = { ms: files.commitEvery.ms * COMMIT_SHARE, bytes: files.commitEvery.bytes };
    const outside = { clock: systemClock, random: Math.random, notify, readBack: readContent.bind(null, files) };
    this.loop = new Loop({ settings, store, archive, commitEvery, tenure, plugins, ...tools, ...outside }, delivery);
    delivery?.attach(tenure.writer, this.loop);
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
