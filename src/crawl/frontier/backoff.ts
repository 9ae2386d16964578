import type { Exchange } from '../../net/client.ts';
import { retryAfter } from '../../net/retry-after.ts';

const LONGEST_BACKOFF = 60_000;
const LONGEST_RETRY_AFTER = 30 * 86_400_000;
/** A download this large is slow without its server being so. */
const LARGE_BODY = 1_000_000;
/** Answers quicker than this never count as slow. */
const SLOW = 500;

/** 1 s after the first failure, then twice as long each time. */
export function backoffAfter(failures: number): number {
  return Math.min(LONGEST_BACKOFF, 1000 * 2 ** (failures - 1));
}

/** Watches how a host answers, and says how long to leave it alone beyond the usual delay. */
export class Backoff {
  /** Server errors and lost requests in a row, each on its first try: a few broken pages say nothing about their host. */
  errors = 0;
  private rateLimits = 0;
  private lastRateLimitAt = 0;
  private usual = Number.POSITIVE_INFINITY;
  private recent = 0;

  afterResponse({ status, headers, elapsed, wire, file }: Exchange, firstTry: boolean, now: number): { pause: number; why: string } {
    // Some servers put the header on every page, where it asks for nothing.
    const asked = status < 300 ? null : retryAfter(headers, now);
    if (asked !== null) return { pause: Math.min(asked, LONGEST_RETRY_AFTER), why: 'Retry-After' };
    if (status === 429) return { pause: this.afterRateLimit(now - elapsed, now), why: 'status 429' };
    if (status >= 500) return { pause: this.afterError(firstTry), why: 'errors' };
    return { pause: this.afterSuccess((file ?? wire).length < LARGE_BODY ? elapsed : 0), why: 'a slow server' };
  }

  /** A server that takes four times as long as it used to gets twice its answering time off. */
  private afterSuccess(elapsed: number): number {
    this.errors = 0;
    this.rateLimits = 0;
    this.recent = this.recent === 0 ? elapsed : 0.6 * this.recent + 0.4 * elapsed;
    // The usual time creeps up, so that a lasting change becomes the norm.
    this.usual = Math.min(this.usual * 1.02 + 0.1, this.recent);
    return this.recent > SLOW && elapsed > SLOW && this.recent > 4 * this.usual ? Math.min(LONGEST_BACKOFF, 2 * this.recent) : 0;
  }

  /** Requests that were in flight together count once. */
  private afterRateLimit(startedAt: number, now: number): number {
    if (startedAt >= this.lastRateLimitAt) this.rateLimits++;
    this.lastRateLimitAt = now;
    return backoffAfter(Math.max(1, this.rateLimits));
  }

  afterError(firstTry: boolean): number {
    if (!firstTry) return 0;
    this.errors++;
    return this.errors < 2 ? 0 : Math.min(4000, 125 * 2 ** (this.errors - 2));
  }
}
