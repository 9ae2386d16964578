// The other end of `Threads`: what a view's worker file is made of.
import { workerData } from 'piscina';
import { openArchive } from '../../archive/open.ts';
import { readContent } from '../content.ts';
import type { ContentSource } from '../corpus.ts';
import { type Outcome, runBatch, type Step } from './runner.ts';

type StepMaker<Job, Item, Value> = (source: ContentSource, job: Job) => Step<Item, Value> | Promise<Step<Item, Value>>;

async function start<Job, Item, Value>(stepFor: StepMaker<Job, Item, Value>): Promise<Step<Item, Value>> {
  const { archive, job }: { archive: string; job: Job } = workerData;
  const files = await openArchive(archive);
  return stepFor({ archive, content: (page) => readContent(files, page) }, job);
}

/** The function that a worker file exports. The step is made with the first batch, since a fault while loading would leave that unanswered. */
export function serveStep<Job, Item, Value>(stepFor: StepMaker<Job, Item, Value>): (items: (Item | null)[]) => Promise<Outcome<Value>[]> {
  let step: Promise<Step<Item, Value>> | undefined;
  return async (items) => {
    step ??= start(stepFor);
    return runBatch(await step, items);
  };
}
