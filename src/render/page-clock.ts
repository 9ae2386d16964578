import { FetchError } from '../net/errors.ts';
import type { FetchResponse } from './fetching.ts';

/** The time that a page has used. It stands still while requests are out, and then counts only their time on the wire. */
export class PageClock {
  waiting = 0;
  private counted = 0;
  /** All time before this moment has been counted or let off. */
  private since = performance.now();

  used(): number {
    return this.counted + (this.waiting === 0 ? performance.now() - this.since : 0);
  }

  async waitFor(request: Promise<FetchResponse>): Promise<FetchResponse> {
    if (this.waiting++ === 0) this.count(Number.POSITIVE_INFINITY);
    let onWire = 0;
    try {
      const response = await request;
      onWire = response.elapsed;
      return response;
    } catch (error) {
      if (error instanceof FetchError && error.reason === 'timeout') onWire = Number.POSITIVE_INFINITY;
      throw error;
    } finally {
      this.count(onWire);
      this.waiting--;
    }
  }

  /** Requests that overlap are counted once. */
  private count(atMost: number): void {
    const now = performance.now();
    this.counted += Math.min(atMost, now - this.since);
    this.since = now;
  }
}
