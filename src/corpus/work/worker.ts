// The other end of `Threads`: what a view's worker file is made of.
import { workerData } from 'piscina';
import { openArchive } from '../../archive/open.ts';
import { readContent } from '../content.ts';
import type { ContentSource } from '../corpus.ts';
import { type Outcome, runBatch, type Step } from './runner.ts';

export interface WorkerData<Job> {
  archive: string;
  job: Job;
}

/** The function that a worker file exports. */
export async function serveStep<Job, Item, Value>(
  stepFor: (source: ContentSource, job: Job) => Step<Item, Value> | Promise<Step<Item, Value>>,
): Promise<(items: (Item | null)[]) => Promise<Outcome<Value>[]>> {
  const { archive, job }: WorkerData<Job> = workerData;
  const files = await openArchive(archive);
  const step = await stepFor({ archive, content: (page) => readContent(files, page) }, job);
  return (items) => runBatch(step, items);
}
