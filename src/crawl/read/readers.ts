import { performance } from 'node:perf_hooks';
import type { Piscina } from 'piscina';
import { builtFile } from '../../base/built.ts';
import { Excess } from './excess.ts';
import { type Reading, type ReadingJob, readResponse } from './reading.ts';
import { movable, standalone, Unwrapper } from './transfer.ts';

/** A thread costs some 0.6 s of CPU to start and to compile its code again, so it takes five times that much reading, done or in sight. */
const WORK_FOR_THREADS = 3000;
/** Until this much has been read, the code is cold, and tells little of what a page costs. */
const WARM_UP = 500;
/** Below this size, as sent, handing a page over costs the main thread as much as reading it. */
const SMALLEST_FOR_THREAD = 12_000;
/** Enough to keep a thread working while the main one commits, or reads a round of responses. */
const JOBS_PER_THREAD = 48;
const LONGEST_READING = 60_000;

/** Reads responses on this thread, and on others as well once there is more work than it can do. */
export class Readers {
  private spent = 0;
  private pages = 0;
  private worthThreads = false;
  private pool: Piscina | undefined;
  private starting: Promise<void> | undefined;
  private handedOver = 0;
  private readonly unwrapper = new Unwrapper();
  private readonly excess = new Excess();

  /** `threads` counts this one. */
  constructor(private readonly threads: number) {}

  /** At least this many pages are waiting. */
  expect(pages: number): void {
    this.worthThreads ||= this.spent > WARM_UP && this.spent * (1 + pages / this.pages) > WORK_FOR_THREADS;
  }

  /** Unless `keepBody`, the exchange's bytes may move to another thread, and are then gone from this one. */
  read(job: ReadingJob, keepBody: boolean): Reading | Promise<Reading> {
    if (this.threads === 1) return readResponse(job);
    const began = performance.now();
    if (this.worthThreads && !keepBody && job.exchange.wire.length >= SMALLEST_FOR_THREAD && this.excess.includesNext(began)) {
      this.starting ??= this.start();
      if (this.pool && this.handedOver < JOBS_PER_THREAD * (this.threads - 1)) return this.handOver(this.pool, job);
    }
    const reading = readResponse(job);
    this.spent += performance.now() - began;
    this.pages++;
    return reading;
  }

  private async start(): Promise<void> {
    const { Piscina } = await import('piscina');
    this.pool = new Piscina({
      filename: builtFile('reading.worker.js'),
      minThreads: this.threads - 1,
      maxThreads: this.threads - 1,
      concurrentTasksPerWorker: JOBS_PER_THREAD,
      recordTiming: false,
    });
    // A thread that dies fails the pages that it holds, and is replaced.
    this.pool.on('error', () => {});
  }

  private async handOver(pool: Piscina, job: ReadingJob): Promise<Reading> {
    const { exchange } = job;
    const wire = standalone(exchange.wire);
    const body = exchange.body === exchange.wire ? wire : standalone(exchange.body);
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error('reading the page took too long')), LONGEST_READING);
    });
    this.handedOver++;
    try {
      const task = pool.run({ ...job, exchange: { ...exchange, wire, body } }, { transferList: movable([wire, body]) as never });
      return this.unwrapper.unwrap(await Promise.race([task, late]));
    } finally {
      this.handedOver--;
      clearTimeout(timer);
    }
  }

  async close(): Promise<void> {
    await this.starting;
    await this.pool?.destroy();
  }
}
