const LONGEST_BACKOFF = 60_000;
/** Answers quicker than this never count as slow. */
const SLOW = 500;

/** 1 s after the first failure, then twice as long each time. */
export function backoffAfter(failures: number): number {
  return Math.min(LONGEST_BACKOFF, 1000 * 2 ** (failures - 1));
}

/** Watches how a host answers, and says how long to leave it alone beyond the usual delay. */
export class Strain {
  /** Server errors and lost requests in a row, each on its first try: a few broken pages say nothing about their host. */
  errors = 0;
  private refusals = 0;
  private lastRefusalAt = 0;
  private usual = Number.POSITIVE_INFINITY;
  private recent = 0;

  /** A server that takes four times as long as it used to gets twice its answering time off. */
  afterAnswer(elapsed: number): number {
    this.errors = 0;
    this.refusals = 0;
    this.recent = this.recent === 0 ? elapsed : 0.6 * this.recent + 0.4 * elapsed;
    // The usual time creeps up, so that a lasting change becomes the norm.
    this.usual = Math.min(this.usual * 1.02 + 0.1, this.recent);
    return this.recent > SLOW && elapsed > SLOW && this.recent > 4 * this.usual ? Math.min(LONGEST_BACKOFF, 2 * this.recent) : 0;
  }

  /** For a 429. Requests that were in flight together count once. */
  afterRefusal(startedAt: number, now: number): number {
    if (startedAt >= this.lastRefusalAt) this.refusals++;
    this.lastRefusalAt = now;
    return backoffAfter(Math.max(1, this.refusals));
  }

  afterError(firstTry: boolean): number {
    if (!firstTry) return 0;
    this.errors++;
    return this.errors < 2 ? 0 : Math.min(4000, 125 * 2 ** (this.errors - 2));
  }
}
