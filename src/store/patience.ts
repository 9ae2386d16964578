import { type Clock, sleep } from '../base/clock.ts';
import { StoreUnavailable } from './database.ts';

const RECONNECT_EVERY = 300;

/** Repeats `work` while the database is away, for as long as `patience`, which is told of each failure, gives milliseconds. */
export async function patiently<Result>(
  clock: Clock,
  work: () => Promise<Result>,
  patience: (error: StoreUnavailable) => number,
): Promise<Result> {
  for (let since: number | undefined; ; ) {
    try {
      return await work();
    } catch (error) {
      since ??= clock.now();
      if (!(error instanceof StoreUnavailable) || clock.now() - since > patience(error)) throw error;
      await sleep(clock, RECONNECT_EVERY);
    }
  }
}
