import fs from 'node:fs';
import path from 'node:path';
import type { Place } from '../corpus/corpus.ts';
import { NoCrawl, noCrawlAt, openStore } from '../store/open.ts';
import type { Store } from '../store/store.ts';

/** The crawl behind the server, which may not be there yet. */
export class ServedCrawl {
  private opened: Promise<Store | null> | undefined;

  constructor(readonly place: Place) {}

  get name(): string {
    const { db, name = 'dragline', dir } = this.place;
    return db ? name : path.basename(path.resolve(dir));
  }

  /** Null until a crawl has been started here, from the dashboard or not. */
  async storeIfAny(): Promise<Store | null> {
    this.opened ??= this.open();
    let store: Store | null = null;
    try {
      store = await this.opened;
      return store;
    } finally {
      if (!store) this.opened = undefined;
    }
  }

  async store(): Promise<Store> {
    return (await this.storeIfAny()) ?? Promise.reject(noCrawlAt(this.place));
  }

  async close(): Promise<void> {
    await (await this.opened?.catch(() => null))?.close();
  }

  private async open(): Promise<Store | null> {
    const { dir, db } = this.place;
    try {
      return await openStore(this.place);
    } catch (error) {
      // An archive that has lost its store needs a repair, and no new crawl on top of it.
      const isVacant = error instanceof NoCrawl && (db || !fs.existsSync(path.join(dir, 'archive')));
      if (isVacant) return null;
      throw error;
    }
  }
}
