import { Piscina } from 'piscina';
import { messageOf, UsageError } from '../../base/errors.ts';
import type { Place } from '../../corpus/corpus.ts';
import { type OpenCrawl, openCorpus } from '../../corpus/open.ts';
import { NoCrawl } from '../../store/open.ts';
import type { Department, Job, Outcome } from './threads.ts';

const { place, department }: { place: Place; department: Department } = Piscina.workerData;

const DEPARTMENTS = {
  records: async () => (await import('./records.ts')).Records,
  indexes: async () => (await import('./indexes.ts')).Indexes,
  steering: async () => (await import('../control/steering.ts')).Steering,
  lessons: async () => (await import('./teach/lessons.ts')).Lessons,
  exporter: async () => (await import('../downloads/exporter.ts')).Exporter,
};

let opened: Promise<{ crawl: OpenCrawl; target: object }> | undefined;

async function open(): Promise<{ crawl: OpenCrawl; target: object }> {
  try {
    const Target = await DEPARTMENTS[department]();
    const crawl = await openCorpus(place);
    return { crawl, target: new Target(crawl) };
  } catch (error) {
    // The database may be back for the next request.
    opened = undefined;
    throw error instanceof NoCrawl ? error : new Error(messageOf(error));
  }
}

/** An error loses its class on the way to another thread, so it travels as a value. */
export default async function work(job: Job): Promise<Outcome> {
  try {
    if (job === 'close') return { value: await (await opened)?.crawl.close() };
    opened ??= open();
    const { target } = await opened;
    return { value: await Reflect.apply(Reflect.get(target, job.method), target, job.args) };
  } catch (error) {
    return { fault: messageOf(error), usage: error instanceof UsageError };
  }
}
