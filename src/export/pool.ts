// Runs a job over pages in their order: on every core when there is enough work to repay starting threads.
import os from 'node:os';
import { builtFile } from '../base/built.ts';
import { DraglineError, messageOf } from '../base/errors.ts';
import { peek } from '../corpus/peek.ts';
import type { StoredPage } from '../store/reader.ts';
import { Failures } from './failures.ts';
import { type Job, needsTemplates } from './jobs.ts';
import type { ExportRun } from './run.ts';
import { JobRunner, type JobSetup, type Outcome } from './runner.ts';
import { unhurried } from './selection.ts';

export type Result = Outcome & { page: StoredPage };

interface Workforce {
  /** How many batches to keep under way. */
  appetite: number;
  work(pages: StoredPage[]): Promise<Outcome[]>;
  close(): void | Promise<void>;
}

/** Work is measured in bytes of content, with this much more for each page. */
const PAGE_WEIGHT = 8000;
const BATCH_WEIGHT = 500_000;
/** A thread takes about a second to load and warm up. This is some two seconds of parsing. */
const WORTH_THREADS = 16e6;
const MOST_THREADS = 32;
const THREAD_MEMORY_MB = 2048;
const PAGE_DEADLINE = 30_000;

const weightOf = (page: StoredPage): number => PAGE_WEIGHT + (page.bytes ?? 0);

/** Such jobs build no tree, and are done by the time that their results could be sent between threads. */
function isLight(job: Job): boolean {
  return job.what === 'links' || (job.what === 'pages' && job.fields.every((field) => ['headers', 'html', 'links'].includes(field)));
}

async function* inBatches(source: AsyncIterable<StoredPage[]>): AsyncGenerator<StoredPage[]> {
  let batch: StoredPage[] = [];
  let weight = 0;
  for await (const pages of source) {
    for (const page of pages) {
      batch.push(page);
      weight += weightOf(page);
      if (weight < BATCH_WEIGHT) continue;
      yield batch;
      [batch, weight] = [[], 0];
    }
  }
  if (batch.length > 0) yield batch;
}

async function startThreads(setup: JobSetup, threads: number): Promise<Workforce> {
  const { Piscina } = await import('piscina');
  const pool = new Piscina<StoredPage[], Outcome[]>({
    filename: builtFile('export.worker.js'),
    workerData: setup,
    minThreads: threads,
    maxThreads: threads,
    resourceLimits: { maxOldGenerationSizeMb: THREAD_MEMORY_MB },
  });
  // A thread that dies fails its batch, which is where it is dealt with.
  pool.on('error', () => {});
  async function work(pages: StoredPage[]): Promise<Outcome[]> {
    try {
      return await pool.run(pages);
    } catch (error) {
      if (pages.length === 1) return [{ rows: null, error: messageOf(error) }];
      // One at a time, to find the page that did it.
      const outcomes: Outcome[] = [];
      for (const page of pages) outcomes.push(...(await work([page])));
      return outcomes;
    }
  }
  return { appetite: 3 * threads, work, close: () => pool.destroy() };
}

async function startHere(setup: JobSetup, { corpus }: ExportRun): Promise<Workforce> {
  const runner = await JobRunner.start(setup, (page) => corpus.content(page));
  return { appetite: 1, work: (pages) => runner.work(pages), close: () => runner.close() };
}

export async function* workOn(run: ExportRun, pages: AsyncIterable<StoredPage[]>, job: Job): AsyncGenerator<Result[]> {
  const { start, ended, all } = await peek(inBatches(pages), WORTH_THREADS, (batch) =>
    batch.reduce((sum, page) => sum + weightOf(page), 0),
  );
  if (start.length === 0) return;
  const samples = needsTemplates(job) ? await (await import('../extract/templates.ts')).chooseSamples(run.corpus.store) : undefined;
  const setup = { job, archive: run.corpus.archive, samples, deadline: PAGE_DEADLINE };
  const threads = ended || isLight(job) ? 1 : Math.min(MOST_THREADS, os.availableParallelism());
  const workforce = await (threads > 1 ? startThreads(setup, threads) : startHere(setup, run));
  const failures = new Failures(run.warn);
  const underWay: { batch: StoredPage[]; outcomes: Promise<Outcome[]> }[] = [];

  async function oldest(): Promise<Result[]> {
    const [{ batch, outcomes }] = underWay.splice(0, 1);
    return (await outcomes).map((outcome, i) => {
      if (outcome.fatal) throw new DraglineError(`The export cannot go on: ${outcome.error}. Put that right and export again.`);
      if (outcome.rows || outcome.error) failures.note(batch[i], outcome.error);
      return { ...outcome, page: batch[i] };
    });
  }

  try {
    for await (const batch of unhurried(all)) {
      underWay.push({ batch, outcomes: workforce.work(batch) });
      if (underWay.length >= workforce.appetite) yield await oldest();
    }
    while (underWay.length > 0) yield await oldest();
    failures.finish();
  } finally {
    // A batch that failed because the threads were stopped would start them again.
    await Promise.all(underWay.map(({ outcomes }) => outcomes));
    await workforce.close();
  }
}
