import { Signal, systemClock } from '../base/clock.ts';
import type { Writer } from '../store/batch.ts';
import type { Bookmark } from '../store/bookmark.ts';
import { patiently } from '../store/patience.ts';
import type { StoredPage } from '../store/reader.ts';
import type { Store } from '../store/store.ts';
import type { Consumer, Loop } from './loop.ts';

/** One loop's pages. A node that loses its lease starts another. */
interface Source {
  writer: Writer;
  loop: Pick<Loop, 'delivered'>;
}

/**
 * Hands committed pages to a consumer, one at a time, by reading them back from the store. A page counts as delivered when
 * the next is asked for, and that is stored at once, so after a crash the pages that were not come again.
 */
export class Delivery implements Consumer {
  delivered = 0;
  private last = 0;
  private source: Source | undefined;
  private state: 'open' | 'draining' | 'closed' = 'open';
  private readonly news = new Signal();
  private follows: Promise<unknown>[] = [];

  constructor(
    private readonly store: Store,
    private readonly patience: number,
    private readonly bookmark?: Bookmark,
  ) {}

  attach(writer: Writer, loop: Source['loop']): void {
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
    try {
      while (this.state === 'open' || (this.state === 'draining' && this.delivered < this.last)) {
        const { source, last } = this;
        if (!source || this.delivered >= last) {
          await this.news.wait();
          continue;
        }
        const next = await this.patiently(() => this.store.pagesToDeliver(this.delivered, last).next());
        if (next.done) await this.mark(source, last, false);
        for (const page of next.done ? [] : next.value) {
          if (!this.takesFrom(source)) break;
          yield page;
          const followed = this.follows.length > 0;
          if (followed) await Promise.all(this.follows.splice(0));
          await this.mark(source, page.id, followed);
          // A follow may have given data to a page that has already been read.
          if (followed) break;
        }
        await this.catchUpWithBookmark();
      }
    } finally {
      await Promise.allSettled(this.follows);
      await this.catchUpWithBookmark();
      this.bookmark?.remove();
    }
  }

  private takesFrom(source: Source): boolean {
    return this.source === source && this.state !== 'closed';
  }

  private async mark({ writer, loop }: Source, visit: number, followed: boolean): Promise<void> {
    if (this.bookmark) this.bookmark.set(writer, visit);
    else await this.patiently(() => this.store.markDelivered(writer, visit));
    if (this.source?.writer.id === writer.id) this.delivered = visit;
    loop.delivered(followed);
  }

  private async catchUpWithBookmark(): Promise<void> {
    if (this.bookmark && this.source) await this.store.markDelivered(this.source.writer, this.delivered);
  }

  private patiently<Result>(work: () => Promise<Result>): Promise<Result> {
    return patiently(systemClock, work, () => this.patience);
  }
}
