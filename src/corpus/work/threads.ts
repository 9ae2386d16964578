import type { Piscina } from 'piscina';
import { codeOf, messageOf } from '../../base/errors.ts';
import { startThreads } from '../../base/threads.ts';
import type { Outcome } from './runner.ts';

const HEAP_MB = 2048;
/** A thread holds this many batches, so that it has work while the main thread is busy with its own. */
const BATCHES_IN_HAND = 4;

type Worker<Item, Value> = Piscina<(Item | null)[], Outcome<Value>[]>;

interface Thread<Item, Value> {
  worker: Promise<Worker<Item, Value>>;
  batches: number;
}

function deathOf(error: unknown): Outcome<never> {
  if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') return { failure: { message: messageOf(error), blame: 'other' } };
  return { failure: { message: `It needs over ${HEAP_MB} MiB of memory.`, blame: 'item' } };
}

/** The pool's worker threads. Each is started when it is first given a batch. */
export class Threads<Item, Value> {
  /** How many there may be. At 0 there is never room, though one thread still runs what it is given. */
  allowed = 0;
  private readonly threads: Thread<Item, Value>[] = [];

  constructor(private readonly source: { file: string; data: unknown }) {}

  haveRoom(): boolean {
    return this.threads.reduce((sum, { batches }) => sum + batches, 0) < this.allowed * BATCHES_IN_HAND;
  }

  async run(items: (Item | null)[]): Promise<Outcome<Value>[]> {
    if (this.threads.length < Math.max(1, this.allowed)) this.threads.push({ worker: this.start(), batches: 0 });
    const thread = this.threads.reduce((idlest, other) => (other.batches < idlest.batches ? other : idlest));
    thread.batches++;
    try {
      return await (await thread.worker).run(items);
    } catch {
      return await this.runApart(items);
    } finally {
      thread.batches--;
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map(async ({ worker }) => (await worker).destroy()));
  }

  /** A thread that dies takes all its batches with it. Each is run again an item at a time, on a thread of its own, to find the cause. */
  private async runApart(items: (Item | null)[]): Promise<Outcome<Value>[]> {
    const alone = await this.start();
    const outcomes: Outcome<Value>[] = [];
    for (const item of items) outcomes.push(await alone.run([item]).then(([outcome]) => outcome, deathOf));
    await alone.destroy();
    return outcomes;
  }

  private start(): Promise<Worker<Item, Value>> {
    return startThreads(this.source.file, {
      threads: 1,
      tasksEach: BATCHES_IN_HAND,
      workerData: this.source.data,
      // A thread that waits on an atomic never turns its event loop, and libsql then frees nothing.
      atomics: 'disabled',
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
  }
}
