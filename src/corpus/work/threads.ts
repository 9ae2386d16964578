import type { Piscina } from 'piscina';
import { codeOf, messageOf } from '../../base/errors.ts';
import { startThreads } from '../../base/threads.ts';
import type { Outcome } from './runner.ts';

const HEAP_MB = 2048;
/** A thread holds this many batches, so that it has work while the main thread is busy with its own. */
const BATCHES_IN_HAND = 4;

/** The pool's worker threads. None is started before it is given a batch. */
export class Threads<Item, Value> {
  private pool: Promise<Piscina<(Item | null)[], Outcome<Value>[]>> | undefined;
  private running = 0;

  /** With a `count` of 0 there is never room, though one thread still runs what it is given. */
  constructor(
    private readonly worker: { file: string; data: unknown },
    private readonly count: number,
  ) {}

  haveRoom(): boolean {
    return this.running < this.count * BATCHES_IN_HAND;
  }

  /** Never rejects, unless threads cannot be started at all. */
  async run(items: (Item | null)[]): Promise<Outcome<Value>[]> {
    this.running++;
    try {
      this.pool ??= this.start();
      return await (await this.pool).run(items);
    } catch {
      return await this.runApart(items);
    } finally {
      this.running--;
    }
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }

  /** A thread that dies takes all its batches with it. Each is run again an item at a time, on a thread of its own, to find the cause. */
  private async runApart(items: (Item | null)[]): Promise<Outcome<Value>[]> {
    const alone = await this.start(1);
    const outcomes: Outcome<Value>[] = [];
    for (const item of items) outcomes.push(await alone.run([item]).then(([outcome]) => outcome, deathOf));
    await alone.destroy();
    return outcomes;
  }

  private start(threads = Math.max(1, this.count)): Promise<Piscina<(Item | null)[], Outcome<Value>[]>> {
    return startThreads(this.worker.file, {
      threads,
      tasksEach: BATCHES_IN_HAND,
      workerData: this.worker.data,
      // A thread that waits on an atomic never turns its event loop, and libsql then frees nothing.
      atomics: 'disabled',
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
  }
}

function deathOf(error: unknown): Outcome<never> {
  const message = codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? `It needs over ${HEAP_MB} MiB of memory.` : messageOf(error);
  return { failure: { message, blame: 'item' } };
}
