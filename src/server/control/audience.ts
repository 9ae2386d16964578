// Whether the dashboard of `crawl --port` is open anywhere. A tab keeps a request waiting, since a hidden one may not poll.
import { setTimeout as sleep } from 'node:timers/promises';

/** Under the time after which proxies give a request up. */
const LONGEST_HOLD = 25_000;
/** A tab that is reloaded is back within this. */
const GRACE = 3000;
const TIME_TO_ANSWER = 500;

export class Audience {
  private waiting = 0;
  private lastLeftAt = Number.NEGATIVE_INFINITY;
  private readonly closing = new AbortController();

  get isPresent(): boolean {
    return this.waiting > 0 || performance.now() - this.lastLeftAt < GRACE;
  }

  /** Waits until the tab has `gone`, or should ask again. True if the server is closing. */
  async hold(gone: AbortSignal): Promise<boolean> {
    this.waiting++;
    await sleep(LONGEST_HOLD, null, { signal: AbortSignal.any([gone, this.closing.signal]) }).catch(() => {});
    this.waiting--;
    this.lastLeftAt = performance.now();
    return this.closing.signal.aborted;
  }

  /** Ends the waits, and gives their answers a moment to leave. */
  async dismiss(): Promise<void> {
    const wasWaiting = this.waiting > 0;
    this.closing.abort();
    if (wasWaiting) await sleep(TIME_TO_ANSWER);
  }
}
