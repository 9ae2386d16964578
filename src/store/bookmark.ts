// A consumer's place is stored after every page. A transaction for that costs 6% of a whole crawl, and one small write to
// a file next to nothing. Both outlast SIGKILL, and neither is synced. So a crawl in a folder keeps its place in a file,
// and the store's own mark follows now and then.
import fs from 'node:fs';
import path from 'node:path';
import type { Writer } from './batch.ts';
import type { Store } from './store.ts';

/** The writer's epoch, which ties the file to one run on one store, and the id of the last version delivered. */
const LENGTH = 16;

const fileIn = (dir: string): string => path.join(dir, 'delivered');

export class Bookmark {
  private readonly bytes = Buffer.alloc(LENGTH);
  private descriptor: number | undefined;

  constructor(private readonly dir: string) {}

  /** Takes into the store what a run that was killed had left in the file. It must come before the writer is claimed again. */
  static async recover(dir: string, store: Store): Promise<void> {
    if (!fs.existsSync(fileIn(dir))) return;
    const bytes = fs.readFileSync(fileIn(dir));
    if (bytes.length === LENGTH) await store.recoverDelivered(bytes.readDoubleLE(0), bytes.readDoubleLE(8));
    fs.rmSync(fileIn(dir));
  }

  set({ epoch }: Writer, visit: number): void {
    this.descriptor ??= fs.openSync(fileIn(this.dir), 'w');
    this.bytes.writeDoubleLE(epoch, 0);
    this.bytes.writeDoubleLE(visit, 8);
    fs.writeSync(this.descriptor, this.bytes, 0, LENGTH, 0);
  }

  /** For when the store's mark has caught up. */
  remove(): void {
    if (this.descriptor === undefined) return;
    fs.closeSync(this.descriptor);
    this.descriptor = undefined;
    fs.rmSync(fileIn(this.dir), { force: true });
  }
}
