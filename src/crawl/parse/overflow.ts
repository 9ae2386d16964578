import { performance } from 'node:perf_hooks';

/** The main thread is kept busy for this share of the time, and no more. */
const FULL_LOAD = 0.9;
const MEASURE_EVERY = 200;
/** Handing all pages over takes off about a third of the load, so this corrects most of an error in one step. */
const GAIN = 3;

/** Picks the pages that the main thread has no time for. Handing over any more would cost CPU, and gain no speed. */
export class Overflow {
  private share = 0;
  private owed = 0;
  private since = performance.now();
  private mark = performance.eventLoopUtilization();

  includesNext(now: number): boolean {
    if (now - this.since > MEASURE_EVERY) {
      const load = performance.eventLoopUtilization(this.mark).utilization || 0;
      this.share = Math.min(1, Math.max(0, this.share + GAIN * (load - FULL_LOAD)));
      this.since = now;
      this.mark = performance.eventLoopUtilization();
    }
    this.owed += this.share;
    if (this.owed < 1) return false;
    this.owed--;
    return true;
  }
}
