// When worker threads are worth starting, and how they are started.
import { availableParallelism } from 'node:os';
import type { Piscina } from 'piscina';
import { builtFile } from './built.ts';

/** A thread costs some 0.6 s of CPU to start and to compile its code again, so it takes five times that much work, done or in sight. */
const WORK_FOR_THREADS = 3000;
/** Until this much has been done, the code is cold, and tells little of what an item costs. */
const WARM_UP = 500;

/** The threads that a job may use by default, the main one among them. */
export const THREADS: number = Math.min(8, availableParallelism());

/** The main thread has `spent` this many milliseconds on `done` items, and at least `waiting` more are to come. */
export function areThreadsWorthIt({ spent, done, waiting }: { spent: number; done: number; waiting: number }): boolean {
  return spent > WARM_UP && spent * (1 + waiting / done) > WORK_FOR_THREADS;
}

type ThreadOptions = Pick<
  NonNullable<ConstructorParameters<typeof Piscina>[0]>,
  'workerData' | 'atomics' | 'resourceLimits' | 'niceIncrement'
>;

/** `worker` names a `*.worker.ts` file, as it is built. A thread that dies fails the tasks that it holds, and is replaced. */
export async function startThreads<Task, Result>(
  worker: string,
  { threads, tasksEach = 1, ...options }: { threads: number; tasksEach?: number } & ThreadOptions,
): Promise<Piscina<Task, Result>> {
  const { Piscina } = await import('piscina');
  const size = { minThreads: threads, maxThreads: threads, concurrentTasksPerWorker: tasksEach };
  const pool = new Piscina<Task, Result>({ filename: builtFile(worker), ...size, ...options, recordTiming: false });
  pool.on('error', () => {});
  return pool;
}
