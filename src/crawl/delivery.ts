import { Signal, systemClock } from '../base/clock.ts';
import type { Writer } from '../store/batch.ts';
import { patiently } from '../store/patience.ts';
import type { StoredPage } from '../store/reader.ts';
import type { Store } from '../store/store.ts';
import type { Consumer, Loop } from './loop.ts';

/**
 * Hands committed pages to a consumer, one at a time, by reading them back from the store. A page counts as delivered when
 * the next is asked for, and that is stored at once, so after a crash the pages that were not come again.
 */
export class Delivery implements Consumer {
  delivered = 0;
  private last = 0;
  private source: { writer: Writer; loop: Loop } | undefined;
  private state: 'open' | 'draining' | 'closed' = 'open';
  private readonly news = new Signal();
  private follows: Promise<unknown>[] = [];

  constructor(
    private readonly store: Store,
    private readonly patience: number,
  ) {}

  attach(writer: Writer, loop: Loop): void {
    if (this.source?.writer.id !== writer.id) this.delivered = writer.delivered;
    this.source = { writer, loop };
    this.committed(writer.lastVisit);
  }

  committed(lastVisit: number): void {
    this.last = lastVisit;
    this.news.raise();
  }

  /** No more will be committed. With `drain`, what has been is still handed out. */
  end(drain: boolean): void {
    if (this.state !== 'closed') this.state = drain ? 'draining' : 'closed';
    this.news.raise();
  }

  /** The page in hand does not count as delivered until this write, which queues a URL for it, has been made. */
  await(follow: Promise<unknown>): void {
    follow.catch(() => {});
    this.follows.push(follow);
  }

  async *pages(): AsyncGenerator<StoredPage> {
    const patient = <Result>(work: () => Promise<Result>): Promise<Result> => patiently(systemClock, work, () => this.patience);
    try {
      while (this.state === 'open' || (this.state === 'draining' && this.delivered < this.last)) {
        const { source, last } = this;
        if (!source || this.delivered >= last) {
          await this.news.wait();
          continue;
        }
        const next = await patient(() => this.store.pagesBetween(this.delivered, last).next());
        const pages: StoredPage[] = next.done ? [] : next.value;
        if (pages.length === 0) await patient(() => this.mark(source, last));
        for (const page of pages) {
          if (this.source !== source || (this.state as string) === 'closed') break;
          yield page;
          const followed = this.follows.length > 0;
          await Promise.all(this.follows.splice(0));
          await patient(() => this.mark(source, page.id, followed));
          // A follow may have given data to a page that has already been read.
          if (followed) break;
        }
      }
    } finally {
      await Promise.allSettled(this.follows);
    }
  }

  private async mark({ writer, loop }: { writer: Writer; loop: Loop }, visit: number, followed = false): Promise<void> {
    await this.store.markDelivered(writer, visit);
    if (this.source?.writer.id === writer.id) this.delivered = visit;
    loop.delivered(followed);
  }
}
