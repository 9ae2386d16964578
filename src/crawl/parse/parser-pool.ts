import { performance } from 'node:perf_hooks';
import type { Piscina } from 'piscina';
import { type Clock, systemClock, withDeadline } from '../../base/clock.ts';
import { areThreadsWorthIt, startThreads } from '../../base/threads.ts';
import { LARGEST_BODY_IN_MEMORY } from '../../net/body-file.ts';
import type { Exchange } from '../../net/client.ts';
import type { Entry } from '../../store/batch.ts';
import type { Settings } from '../options/table.ts';
import { Abandoned } from '../policy/failures.ts';
import { maxSizeOf } from '../policy/sitemaps.ts';
import { Overflow } from './overflow.ts';
import { type ParseJob, type ParseResult, parse } from './parse.ts';
import { mayBeLarge, parseLarge } from './parse-large.ts';
import { movable, type Parcel, standalone, Unwrapper } from './transfer.ts';

/** Below this size, as sent, handing a page over costs the main thread as much as parsing it. */
const SMALLEST_FOR_THREAD = 12_000;
/** Where parsing is less of the main thread's work than this, threads add more CPU time than they take off the clock. */
const LEAST_SHARE = 0.5;
/** Enough to keep a thread working while the main one commits, or parses a round of responses. */
const JOBS_PER_THREAD = 48;
const LONGEST_PARSE = 60_000;

class ParsingTimeout extends Error {}

/** Parses responses on this thread, and on others as well once there is more work than it can do. */
export class ParserPool {
  /** The size of the responses that other threads have in hand, or that wait for their turn. */
  pendingBytes = 0;
  private pendingJobs = 0;
  private spent = 0;
  private done = 0;
  private usesThreads = false;
  private pool: Piscina<unknown, Parcel> | undefined;
  private starting: Promise<void> | undefined;
  private lastLarge: Promise<unknown> = Promise.resolve();
  private readonly workers: number;
  private readonly loadAtStart = performance.eventLoopUtilization();
  private readonly unwrapper = new Unwrapper();
  private readonly overflow = new Overflow();

  constructor(
    private readonly settings: Settings,
    private readonly clock: Clock = systemClock,
  ) {
    // A page that is handed over is gone from this thread, and the browser needs it here.
    this.workers = settings.render === 'never' ? settings.threads - 1 : 0;
  }

  /** At least this many pages are waiting. */
  expect(waiting: number): void {
    if (this.usesThreads || this.workers === 0) return;
    const share = this.spent / performance.eventLoopUtilization(this.loadAtStart).active;
    this.usesThreads = share >= LEAST_SHARE && areThreadsWorthIt({ spent: this.spent, done: this.done, waiting });
  }

  /** The exchange's bytes may move to another thread. */
  parse(entry: Entry, exchange: Exchange): ParseResult | Promise<ParseResult> {
    const { assets, userAgent: agent, compress } = this.settings;
    const maxSize = maxSizeOf(entry, this.settings);
    const linkTexts = this.settings.lookFor.length > 0;
    const routes = this.settings.render !== 'never';
    const job = { exchange, maxSize, assets, linkTexts, routes, agent, compress: compress === 'gzip', chain: entry.notes.chain ?? [] };
    if (mayBeLarge(job)) return this.parseInTurn(job);
    const began = performance.now();
    if (this.usesThreads && exchange.wire.length >= SMALLEST_FOR_THREAD && this.overflow.includesNext(began)) {
      this.starting ??= this.start();
      if (this.pool && this.pendingJobs < JOBS_PER_THREAD * this.workers) return this.handOver(this.pool, job);
    }
    const parsed = parse(job);
    this.spent += performance.now() - began;
    this.done++;
    return parsed;
  }

  /** One at a time, since each may be a document that is read into memory. */
  private async parseInTurn(job: ParseJob): Promise<ParseResult> {
    const parsed = this.lastLarge.then(() => parseLarge(job));
    this.lastLarge = parsed.catch(() => {});
    // What waits in a file counts too, or a fast network would fill the disk with it.
    const size = job.exchange.file ? LARGEST_BODY_IN_MEMORY : job.exchange.wire.length;
    this.pendingBytes += size;
    try {
      return await parsed;
    } finally {
      this.pendingBytes -= size;
    }
  }

  private async start(): Promise<void> {
    this.pool = await startThreads('parse.worker.js', { threads: this.workers, tasksEach: JOBS_PER_THREAD });
  }

  private async handOver(pool: Piscina<unknown, Parcel>, job: ParseJob): Promise<ParseResult> {
    const { exchange } = job;
    const size = exchange.wire.length;
    const wire = standalone(exchange.wire);
    const body = exchange.body === exchange.wire ? wire : standalone(exchange.body);
    const run = (): Promise<Parcel> =>
      pool.run({ ...job, exchange: { ...exchange, wire, body } }, { transferList: movable([wire, body]) as never });
    this.pendingJobs++;
    this.pendingBytes += size;
    try {
      return this.unwrapper.unwrap(
        await withDeadline(this.clock, LONGEST_PARSE, run, () => new ParsingTimeout('parsing the page took too long')),
      );
    } catch (error) {
      // Its bytes went down with threads that another page had hung, so it is fetched again.
      if (pool !== this.pool) throw new Abandoned();
      if (error instanceof ParsingTimeout) this.discardThreads(pool);
      throw error;
    } finally {
      this.pendingJobs--;
      this.pendingBytes -= size;
    }
  }

  /** A thread that hangs would go on taking jobs, and fail each. New threads start when they are next needed. */
  private discardThreads(pool: Piscina<unknown, Parcel>): void {
    this.pool = undefined;
    this.starting = undefined;
    void pool.destroy();
  }

  async close(): Promise<void> {
    await this.starting;
    await this.lastLarge;
    await this.pool?.destroy();
  }
}
