// A Markdown export that keeps up with a running crawl. Each round is an ordinary export, but for the drafts that it keeps for the next.
// So the last round has little left to parse, and leaves the files that a single export at the end would.
import { setTimeout } from 'node:timers/promises';
import type { Corpus } from '../corpus/corpus.ts';
import { Drafts } from './folder/drafts.ts';
import { type Exported, type ExportOptions, exportCrawl } from './index.ts';
import type { Messages } from './run.ts';

const SHORTEST_PAUSE = 2000;
/** A pause is this many times as long as the round before it, and at least this share of the crawl so far. */
const PAUSE_FOR_WORK = 8;
const PAUSE_FOR_AGE = 0.02;
/** A crawl that keeps its thread busier than this is short of CPU, and is left alone. */
const MOST_LOAD = 0.5;

export class RollingExport {
  private readonly ended = new AbortController();
  private readonly result: Promise<Exported | null>;
  private messages: Messages | undefined;
  private exportedUpTo = 'c0.0';

  constructor(
    private readonly corpus: Corpus,
    private readonly options: ExportOptions,
  ) {
    this.result = this.follow();
    // `finish` reports it.
    this.result.catch(() => {});
  }

  /** Makes the last round. */
  finish(messages: Messages): Promise<Exported | null> {
    this.messages = messages;
    this.ended.abort();
    return this.result;
  }

  /** Leaves the folder as the rounds so far made it. */
  async stop(): Promise<void> {
    this.ended.abort();
    await this.result.catch(() => {});
  }

  private async follow(): Promise<Exported | null> {
    const began = performance.now();
    if (!(await this.waitForTurn(SHORTEST_PAUSE))) return this.lastRound();
    return Drafts.lend({ reused: true }, async (drafts) => {
      for (let isDue = true; isDue; ) {
        const roundBegan = performance.now();
        await this.round(drafts);
        const now = performance.now();
        isDue = await this.waitForTurn(Math.max(SHORTEST_PAUSE, PAUSE_FOR_WORK * (now - roundBegan), PAUSE_FOR_AGE * (now - began)));
      }
      return this.lastRound(drafts);
    });
  }

  /** False once the crawl has ended. */
  private async waitForTurn(pause: number): Promise<boolean> {
    const { signal } = this.ended;
    for (let wait = pause; ; wait = SHORTEST_PAUSE) {
      const before = performance.eventLoopUtilization();
      await setTimeout(wait, undefined, { signal }).catch(() => {});
      if (signal.aborted) return false;
      const isIdle = performance.eventLoopUtilization(before).utilization < MOST_LOAD;
      // While the database is away there is nothing new.
      if (isIdle && (await this.corpus.store.cursor().catch(() => this.exportedUpTo)) !== this.exportedUpTo) return true;
    }
  }

  private async round(drafts: Drafts): Promise<void> {
    try {
      const { cursor } = await exportCrawl(this.corpus, this.options, { warn: () => {} }, { drafts, background: this.ended.signal });
      this.exportedUpTo = cursor;
    } catch {
      // The last round meets any fault that lasts, and reports it once.
    }
  }

  private async lastRound(drafts?: Drafts): Promise<Exported | null> {
    return this.messages ? exportCrawl(this.corpus, this.options, this.messages, { drafts }) : null;
  }
}
