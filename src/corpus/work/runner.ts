// Takes a batch of items through one step, on the main thread or on a worker. An item that fails, or never ends, fails alone.
import vm from 'node:vm';
import { DamagedRecord } from '../../archive/reader.ts';
import { codeOf, messageOf } from '../../base/errors.ts';
import { formatDuration } from '../../base/units.ts';

export interface Step<Item, Value> {
  /** Does the waiting, and gives the rest of the work. That is synchronous, so that a deadline can stop it, and may be run again. */
  prepare(item: Item): Promise<() => Value>;
  close?(): void | Promise<void>;
}

export interface Failure {
  message: string;
  /** What is at fault: the item itself, its record in the archive, the disk that is written to, or anything else, such as a bucket out of reach. */
  blame: 'item' | 'record' | 'disk' | 'other';
}

/** It has neither for an item that needed no work. */
export interface Outcome<Value> {
  value?: Value;
  failure?: Failure;
}

/** The milliseconds of work that one item may take. */
const DEADLINE = 30_000;

const DISK_CODES = ['ENOSPC', 'EDQUOT', 'EROFS', 'EACCES'];
const CALL = new vm.Script('work()');
const NO_WORK = (): Outcome<never> => ({});
let context: vm.Context | undefined;

function cpuMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Only a script's timeout can interrupt code that never yields, such as a regular expression that backtracks. */
function endsWithin(timeout: number, work: () => void): boolean {
  context ??= vm.createContext();
  context.work = work;
  try {
    CALL.runInContext(context, { timeout: Math.ceil(timeout) });
    return true;
  } catch (error) {
    if (codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    throw error;
  } finally {
    context.work = undefined;
  }
}

function attempt<Value>(work: () => Value): Outcome<Value> {
  try {
    return { value: work() };
  } catch (error) {
    return { failure: { message: messageOf(error), blame: DISK_CODES.includes(codeOf(error) ?? '') ? 'disk' : 'item' } };
  }
}

/**
 * One timeout covers them all, since each starts a thread. A timeout goes by the clock, which also runs while the process is suspended
 * or waits for a core. So the task that it interrupts fails only if it has had its CPU time, and otherwise starts again.
 */
function runWithDeadline<Value>(tasks: (() => Outcome<Value>)[], deadline: number): Outcome<Value>[] {
  const outcomes: Outcome<Value>[] = [];
  let [cpuAtStart, taskBegan] = [0, 0];
  const runRest = (): void => {
    cpuAtStart = cpuMilliseconds();
    while (outcomes.length < tasks.length) {
      taskBegan = performance.now();
      outcomes.push(tasks[outcomes.length]());
      // A task holds its page, which may have been unpacked to many times its weight.
      tasks[outcomes.length - 1] = NO_WORK;
    }
  };
  for (let patience = 1.1; !endsWithin(patience * deadline, runRest) && outcomes.length < tasks.length; ) {
    // Each is a bound: the CPU time includes that of other threads and of earlier tasks.
    const worked = Math.min(cpuMilliseconds() - cpuAtStart, performance.now() - taskBegan);
    if (worked >= deadline) outcomes.push({ failure: { message: `It took over ${formatDuration(deadline)}.`, blame: 'item' } });
    patience = worked >= deadline ? 1.1 : patience * 1.5;
  }
  return outcomes;
}

/** The items are prepared all at once, which hides the distance to a bucket. Null stands for one that needs no work. */
export async function runBatch<Item, Value>(
  step: Step<Item, Value>,
  items: (Item | null)[],
  deadline = DEADLINE,
): Promise<Outcome<Value>[]> {
  async function taskFor(item: Item | null): Promise<() => Outcome<Value>> {
    if (item === null) return NO_WORK;
    try {
      const work = await step.prepare(item);
      return () => attempt(work);
    } catch (error) {
      return () => ({ failure: { message: messageOf(error), blame: error instanceof DamagedRecord ? 'record' : 'other' } });
    }
  }
  return runWithDeadline(await Promise.all(items.map(taskFor)), deadline);
}
