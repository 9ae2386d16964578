import type { ArchiveWriter } from '../../archive/writer.ts';
import type { Clock } from '../../base/clock.ts';
import type { Lease } from '../../cluster/lease.ts';
import type { Commit, Entry, Receipt } from '../../store/batch.ts';
import type { VisitRow } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import type { Batch, TakenBatch } from './batch.ts';
import { DuplicateIndex } from './duplicate-index.ts';
import type { FetchedPage } from './page.ts';
import { confirmedVersion, type Recorder } from './recorder.ts';

/** For an archive in a bucket, where each read is a request. */
const READS_AT_ONCE = 16;

interface Needs {
  clock: Clock;
  store: Store;
  archive: ArchiveWriter;
  lease: Lease;
  recorder: Recorder;
  isIntact(version: VisitRow): Promise<boolean>;
}

export interface Committed extends Receipt {
  /** The entries whose outcomes are now in the store. */
  finished: Entry[];
}

/**
 * A commit: append to the archive, sync it, then record the outcomes, the new URLs and the archive's length in one transaction.
 * Whatever stops it part of the way, the store still describes a prefix of the archive. If the database is away,
 * calling `commit` again goes on from the step that failed.
 */
export class Committer {
  /** The id of the last version that has been committed. */
  lastVisit: number;
  /** How many pages the commit that is under way holds. */
  pages = 0;
  private number: number;
  private taken: TakenBatch | null = null;
  private archived: Commit | null = null;

  constructor(private readonly needs: Needs) {
    this.number = needs.lease.writer.batch;
    this.lastVisit = needs.lease.writer.lastVisit;
  }

  get isUnfinished(): boolean {
    return this.taken !== null || this.archived !== null;
  }

  async commit(batch: Batch): Promise<Committed> {
    const { store, clock } = this.needs;
    this.archived ??= await this.archive(batch);
    const commit = this.archived;
    const receipt = await store.commit(commit, clock.now());
    this.archived = null;
    this.number = commit.number;
    this.lastVisit = commit.lastVisit;
    this.pages = 0;
    return { ...receipt, finished: (commit.outcomes ?? []).map(({ entry }) => entry) };
  }

  /** A page that has not changed is not stored again, which is right only if what is stored can still be read. */
  private async markDamaged(pages: FetchedPage[]): Promise<void> {
    const unchanged = pages.filter(confirmedVersion);
    const mark = async (page: FetchedPage): Promise<void> => {
      page.confirmsDamaged = !(await this.needs.isIntact(page.entry.previous as VisitRow));
    };
    for (let at = 0; at < unchanged.length; at += READS_AT_ONCE) await Promise.all(unchanged.slice(at, at + READS_AT_ONCE).map(mark));
  }

  private async archive(batch: Batch): Promise<Commit> {
    const { store, archive, lease, recorder } = this.needs;
    this.taken ??= batch.take();
    const { taken } = this;
    this.pages = taken.pages.length;
    const duplicates = new DuplicateIndex(await store.versionsByBand(taken.pages.flatMap(({ bands }) => bands)));
    await this.markDamaged(taken.pages);
    // Another node may have the lease by now, and may have sealed our files.
    lease.check();
    this.taken = null;
    const changes = recorder.record(taken, duplicates);
    const files = await archive.sync();
    for (const { exchange } of taken.pages) exchange.file?.release();
    return { ...changes, writer: lease.writer, number: this.number + 1, lastVisit: recorder.lastVisit, files };
  }
}
