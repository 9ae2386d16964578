import { systemClock, withDeadline } from '../base/clock.ts';

export const LATE: unique symbol = Symbol('late');

class Late extends Error {}

/** Waits for work that may never end, such as a call into a hung browser. */
export async function within<Result>(milliseconds: number, work: Promise<Result>): Promise<Result | typeof LATE> {
  try {
    return await withDeadline(
      systemClock,
      milliseconds,
      () => work,
      () => new Late(),
    );
  } catch (error) {
    if (error instanceof Late) return LATE;
    throw error;
  }
}
