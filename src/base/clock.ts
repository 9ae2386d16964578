/** The time, as the loop sees it. A simulation gives its own. */
export interface Clock {
  now(): number;
  /** Calls back at `time` or soon after. Returns the function that cancels it. */
  at(time: number, callback: () => void): () => void;
}

const LONGEST_TIMER = 2 ** 31 - 1;

/** The greatest lead that the time of day has had over the monotonic clock. */
let origin = Date.now() - performance.now();

/** The time of day, except that it runs on when the machine's clock is set back, so that no wait grows by that much. */
function steadyNow(): number {
  const wall = Date.now();
  const elapsed = performance.now();
  origin = Math.max(origin, wall - elapsed);
  return Math.max(wall, Math.floor(origin + elapsed));
}

export const systemClock: Clock = {
  now: steadyNow,
  at(time, callback) {
    const wait = time - steadyNow();
    if (wait <= 0) {
      const immediate = setImmediate(callback);
      return () => clearImmediate(immediate);
    }
    const timer = setTimeout(callback, Math.min(wait, LONGEST_TIMER));
    return () => clearTimeout(timer);
  },
};

/** One timer that rings at the earliest of the times asked for. */
export class Alarm {
  private time = Number.POSITIVE_INFINITY;
  private stop: (() => void) | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly ring: () => void,
  ) {}

  by(time: number): void {
    if (time >= this.time) return;
    this.cancel();
    this.time = time;
    this.stop = this.clock.at(time, () => {
      this.time = Number.POSITIVE_INFINITY;
      this.ring();
    });
  }

  cancel(): void {
    this.stop?.();
    this.time = Number.POSITIVE_INFINITY;
  }

  /** It never rings again. */
  close(): void {
    this.stop?.();
    this.time = Number.NEGATIVE_INFINITY;
  }
}

/** Lets one task sleep until another has news. News that comes while it is awake is not lost. */
export class Signal {
  private raised = false;
  private wake: (() => void) | undefined;

  raise(): void {
    this.raised = true;
    this.wake?.();
  }

  async wait(): Promise<void> {
    if (!this.raised) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    this.raised = false;
    this.wake = undefined;
  }
}

let round: Promise<void> | undefined;

/** Resolves once the event loop has read all the sockets that are ready. Those who wait for it go on together, step by step. */
export function endOfRound(): Promise<void> {
  round ??= new Promise((resolve) =>
    setImmediate(() => {
      round = undefined;
      resolve();
    }),
  );
  return round;
}

/** Rejects with `late()` if `work` has not ended in time. The work itself is not stopped. `excusedUntil` may then name a later time. */
export function withDeadline<Result>(
  clock: Clock,
  wait: number,
  work: () => Result | Promise<Result>,
  late: () => Error,
  excusedUntil = (): number => 0,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const expire = (): void => {
      const time = excusedUntil();
      if (time > clock.now()) cancel = clock.at(time, expire);
      else reject(late());
    };
    let cancel = clock.at(clock.now() + wait, expire);
    new Promise<Result>((begin) => begin(work())).then(resolve, reject).finally(() => cancel());
  });
}

export function sleep(clock: Clock, milliseconds: number): Promise<void> {
  return new Promise((resolve) => clock.at(clock.now() + milliseconds, resolve));
}
