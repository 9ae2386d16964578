// The tool `crawl`. Its URL is treated as one from the HTTP API, and it can change none of the crawl's saved options.
import { setTimeout as sleep } from 'node:timers/promises';
import { hasProcess, runStateOf } from '../../api/run-state.ts';
import { savedSettings } from '../../api/why.ts';
import type { OpenCrawl } from '../../corpus/open.ts';
import type { Seed } from '../../corpus/seed-list.ts';
import { Rules } from '../../crawl/policy/rules.ts';
import { Launcher } from '../control/launcher.ts';
import { hostnameOfSeed, refusePrivate, sentSeeds } from '../control/seeds.ts';
import { Steering } from '../control/steering.ts';
import { PATIENCE } from './answers.ts';
import type { Desk } from './desk.ts';

const ALLOW_IT = 'Only a server that was started as "dragline mcp --allow-crawl --allow-private" crawls there.';
const LOOK_EVERY = 200;

export class Crawler {
  private readonly launcher = new Launcher();
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly desk: Desk,
    private readonly allowPrivate: boolean,
  ) {}

  /** Resolves when the crawl has ended, or has run for as long as a client waits. */
  async crawl({ url, seconds }: { url: string; seconds: number }): Promise<void> {
    // Two calls at once must not both start a process.
    const started = this.turn.then(() => this.start(url, seconds));
    this.turn = started.catch(() => {});
    await started;
    for (const end = performance.now() + PATIENCE; this.launcher.isRunning && performance.now() < end; ) await sleep(LOOK_EVERY);
  }

  close(): Promise<void> {
    return this.launcher.close();
  }

  private async start(url: string, seconds: number): Promise<void> {
    const [seed] = sentSeeds([url]);
    const { allowPrivate, desk, launcher } = this;
    const crawl = (await desk.ifAny())?.crawl;
    if (!allowPrivate) await this.checkAddress(seed, crawl);
    if (crawl) await new Steering(crawl).addSent([url], allowPrivate);
    if (launcher.isRunning || (crawl && hasProcess(await runStateOf(crawl)))) return;
    await launcher.start({ urls: crawl ? [] : [url], options: { ...desk.place, maxTime: seconds }, namesSeeds: allowPrivate });
  }

  /** This is only to tell the agent at once. The crawl guards each address as it dials it. */
  private async checkAddress(seed: Seed, crawl: OpenCrawl | undefined): Promise<void> {
    if (!crawl) return refusePrivate([seed], [], ALLOW_IT);
    const settings = await savedSettings(crawl.store);
    const isTrusted = settings.allowPrivate || (await Rules.load(crawl.store, settings)).isNamed(hostnameOfSeed(seed));
    if (!isTrusted) await refusePrivate([seed], settings.dns, ALLOW_IT);
  }
}
