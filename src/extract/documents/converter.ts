// Converts documents one at a time, on a thread that is stopped when one takes too much time or memory.
import type { Piscina } from 'piscina';
import { codeOf } from '../../base/errors.ts';
import { startThreads } from '../../base/threads.ts';
import { LARGEST_CONVERTED } from '../../scan/kinds.ts';
import { type Conversion, type ConversionTask, MOST_MEMORY_MB, MOST_SECONDS, unread } from './conversion.ts';

export interface Limits {
  seconds: number;
  memoryMb: number;
}

const WATCH_EVERY = 50;
/** The thread keeps what its largest document took, so it is ended after this many milliseconds without work. */
const IDLE_LIFE = 10_000;

function cpuMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Aborts, with the fault as its reason. A thread's own limit covers only its heap, and a small file may inflate to gigabytes outside that,
 * so the growth of the process is watched too. Time in which the process is suspended or waits for a core hardly counts.
 */
function watch({ seconds, memoryMb }: Limits): { signal: AbortSignal; stop(): void } {
  const controller = new AbortController();
  const mostMemory = process.memoryUsage.rss() + memoryMb * 2 ** 20;
  let [clock, cpu, worked] = [performance.now(), cpuMilliseconds(), 0];
  const timer = setInterval(() => {
    const [clockNow, cpuNow] = [performance.now(), cpuMilliseconds()];
    worked += Math.max(WATCH_EVERY / 10, Math.min(clockNow - clock, cpuNow - cpu));
    [clock, cpu] = [clockNow, cpuNow];
    if (worked > seconds * 1000) controller.abort('slow');
    else if (process.memoryUsage.rss() > mostMemory) controller.abort('memory');
  }, WATCH_EVERY);
  return { signal: controller.signal, stop: () => clearInterval(timer) };
}

export class Converter {
  private thread: Promise<Piscina<ConversionTask, Conversion>> | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly limits: Limits = { seconds: MOST_SECONDS, memoryMb: MOST_MEMORY_MB }) {}

  /** Whatever is wrong with the document is in the result's `fault`. */
  convert(task: ConversionTask): Promise<Conversion> {
    if (task.body.length > LARGEST_CONVERTED) return Promise.resolve(unread('large'));
    const conversion = this.queue.then(async () => {
      const first = await this.attempt(task);
      // The growth may have been that of other threads.
      return first.fault === 'memory' ? this.attempt(task) : first;
    });
    this.queue = conversion.catch(() => {});
    return conversion;
  }

  private async attempt(task: ConversionTask): Promise<Conversion> {
    clearTimeout(this.idle);
    this.thread ??= startThreads('convert.worker.js', {
      threads: 1,
      atomics: 'disabled',
      resourceLimits: { maxOldGenerationSizeMb: this.limits.memoryMb },
    });
    const thread = await this.thread;
    // A copy of its own can be handed over, where a view would take along all the buffer that it lies in.
    const body = new Uint8Array(task.body);
    const { signal, stop } = watch(this.limits);
    try {
      return await thread.run({ ...task, body }, { signal, transferList: [body.buffer] });
    } catch (error) {
      await this.endThread();
      if (signal.aborted) return unread(signal.reason);
      if (codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY') return unread('memory');
      throw error;
    } finally {
      stop();
      this.idle = setTimeout(() => this.endThread(), IDLE_LIFE).unref();
    }
  }

  private async endThread(): Promise<void> {
    const { thread } = this;
    this.thread = undefined;
    await (await thread)?.destroy();
  }
}

/** The one that this thread's views share. */
export const converter: Converter = new Converter();
