// The one pool of every view. It takes items through a step in their order: on this thread, and on as many more as the work repays.
import os from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { peek } from '../peek.ts';
import { type Outcome, runBatch, type Step } from './runner.ts';
import { Threads } from './threads.ts';

export interface Work<Item, Value> {
  /** Makes the step for this thread. */
  start(): Promise<Step<Item, Value>>;
  /** The file in dist/ that makes the same step on another thread, and the plain data that it is given. */
  worker: { file: string; data: unknown };
  /** About the bytes of HTML that take as long to turn into Markdown; 0 for an item that needs no work. */
  weightOf(item: Item): number;
  /** The main thread has other work, such as a crawl, so one other thread does it all. */
  aside?: boolean;
}

export type Result<Item, Value> = Outcome<Value> & { item: Item };

interface Batch<Item> {
  length: number;
  items: Item[];
  weights: number[];
  weight: number;
}

interface Started<Item, Value> {
  batch: Batch<Item>;
  outcomes: Promise<Outcome<Value>[]>;
  isDone: boolean;
}

const BATCH_WEIGHT = 1_000_000;
const BATCH_LENGTH = 500;
/** Each thread compiles the code for itself, which takes over a second of CPU. So there is one for each few seconds of work, done or in sight. */
const WORTH_A_THREAD = 120e6;
const MOST_THREADS = 32;
/** An item this heavy might use up the heap, which only another thread can do without ending the process. */
const RISKY_WEIGHT = 8e6;
/** For each thread, how far the work may run ahead of a slow batch. */
const LEAD_WEIGHT = 8e6;
/** What any item counts for while it is held, which bounds how many are. */
const HELD_WEIGHT = 6000;

async function* inBatches<Item>(
  source: AsyncIterable<Item[]> | Iterable<Item[]>,
  weightOf: (item: Item) => number,
): AsyncGenerator<Batch<Item>> {
  let batch: Batch<Item> = { length: 0, items: [], weights: [], weight: 0 };
  for await (const items of source) {
    for (const item of items) {
      const weight = weightOf(item);
      batch.length = batch.items.push(item);
      batch.weights.push(weight);
      batch.weight += weight;
      if (batch.weight < BATCH_WEIGHT && batch.length < BATCH_LENGTH) continue;
      yield batch;
      batch = { length: 0, items: [], weights: [], weight: 0 };
    }
  }
  if (batch.length > 0) yield batch;
}

const loadOf = ({ length, weight }: Batch<unknown>): number => Math.max(weight, length * HELD_WEIGHT);

export async function* inParallel<Item, Value>(
  source: AsyncIterable<Item[]> | Iterable<Item[]>,
  work: Work<Item, Value>,
): AsyncGenerator<Result<Item, Value>[]> {
  const spareCores = work.aside ? 0 : Math.min(MOST_THREADS, os.availableParallelism()) - 1;
  const { start, all } = await peek(inBatches(source, work.weightOf), spareCores > 0 ? WORTH_A_THREAD : 0, loadOf);
  const inSight = start.reduce((sum, { weight }) => sum + weight, 0);
  let begun = 0;
  const threads = new Threads<Item, Value>(work.worker);
  const underWay: Started<Item, Value>[] = [];
  let step: Step<Item, Value> | undefined;

  async function begin(batch: Batch<Item>): Promise<void> {
    const items = batch.items.map((item, i) => (batch.weights[i] > 0 ? item : null));
    if (batch.weight === 0) {
      underWay.push({ batch, outcomes: Promise.resolve(items.map(() => ({}))), isDone: true });
    } else if (work.aside || threads.haveRoom() || batch.weight >= RISKY_WEIGHT) {
      const started: Started<Item, Value> = { batch, outcomes: threads.run(items), isDone: false };
      const noteDone = (): void => {
        started.isDone = true;
      };
      started.outcomes.then(noteDone, noteDone);
      underWay.push(started);
    } else {
      step ??= await work.start();
      underWay.push({ batch, outcomes: Promise.resolve(await runBatch(step, items)), isDone: true });
    }
  }

  async function takeOldest(): Promise<Result<Item, Value>[]> {
    const [{ batch, outcomes }] = underWay.splice(0, 1);
    return (await outcomes).map(({ value, failure }, i) => ({ item: batch.items[i], value, failure }));
  }

  const isFarAhead = (): boolean =>
    underWay.length > threads.allowed && underWay.reduce((sum, { batch }) => sum + loadOf(batch), 0) >= (threads.allowed + 1) * LEAD_WEIGHT;

  try {
    for await (const batch of all) {
      threads.allowed = Math.min(spareCores, Math.floor(Math.max(inSight, begun) / WORTH_A_THREAD));
      begun += batch.weight;
      await begin(batch);
      // Until the event loop turns, no thread's answer and no Ctrl-C is heard, and libsql frees nothing that a query used.
      await setImmediate();
      while (underWay[0]?.isDone || isFarAhead()) yield await takeOldest();
    }
    while (underWay.length > 0) yield await takeOldest();
  } finally {
    // A batch that failed because the threads were stopped would start them again.
    await Promise.allSettled(underWay.map(({ outcomes }) => outcomes));
    await threads.close();
    await step?.close?.();
  }
}
