// Commits imported pages as the loop commits fetched ones: the archive first, and then the store, in one transaction.
import type { ArchiveWriter } from '../../archive/writer.ts';
import { systemClock } from '../../base/clock.ts';
import type { Lease } from '../../cluster/lease.ts';
import type { OpenCrawl } from '../../corpus/open.ts';
import type { Discovery } from '../../store/batch.ts';
import type { Settings } from '../options/table.ts';
import { WarcArchiver } from '../record/archiver.ts';
import { DuplicateIndex } from '../record/duplicate-index.ts';
import type { FetchedPage } from '../record/page.ts';
import { Recorder } from '../record/recorder.ts';
import type { Ancestor, Mention } from './lineage.ts';

export interface ImportedPage {
  page: FetchedPage;
  self: Ancestor;
  /** Its URL needs a row, or one of another kind. */
  isNew: boolean;
  mention: Mention | undefined;
}

export interface Destination {
  crawl: OpenCrawl;
  settings: Settings;
  lease: Lease;
  writer: ArchiveWriter;
}

const PAGES_PER_COMMIT = 1000;

function rowFor({ page: { entry }, mention }: ImportedPage): Discovery {
  const { url, origin, key, kind, depth, lane, notes } = entry;
  const from = mention?.from;
  return { link: { url, origin, key }, kind, depth, lane, via: from?.id ?? null, root: (from?.root ?? from)?.id ?? null, notes };
}

/** The pages that wait for the next commit. */
export class Round {
  private waiting: ImportedPage[] = [];
  /** Their identities and their digests. */
  private readonly names = new Set<string>();
  private bytes = 0;
  private commits: number;
  private readonly recorder: Recorder;

  constructor(private readonly to: Destination) {
    const { settings, lease, writer } = to;
    const archiver = new WarcArchiver(writer, settings.compress === 'gzip');
    this.recorder = new Recorder({ settings, clock: systemClock, archiver, links: null, traps: null }, lease.writer.lastVisit);
    this.commits = lease.writer.batch;
  }

  async add(imported: ImportedPage): Promise<void> {
    const { entry, parsed } = imported.page;
    const { commitEvery } = this.to.crawl.files;
    this.waiting.push(imported);
    this.names.add(entry.origin + entry.key).add(parsed.digest);
    this.bytes += parsed.bytes;
    if (this.waiting.length >= Math.max(PAGES_PER_COMMIT, commitEvery.ms) || this.bytes >= commitEvery.bytes) await this.commit();
  }

  /** Makes sure that the store knows of the page with this identity, or with this digest. */
  async settle(name: string | null): Promise<void> {
    if (name !== null && this.names.has(name)) await this.commit();
  }

  async commit(): Promise<void> {
    const { crawl, lease, writer } = this.to;
    const { waiting, recorder } = this;
    if (waiting.length === 0) return;
    [this.waiting, this.bytes] = [[], 0];
    this.names.clear();
    const pages = waiting.map(({ page }) => page);
    const duplicates = new DuplicateIndex(await crawl.store.versionsByBand(pages.flatMap(({ bands }) => bands)));
    lease.check();
    const changes = recorder.recordPages(pages, duplicates);
    for (const [i, { self }] of waiting.entries()) self.id = changes.outcomes?.[i].visit?.id ?? null;
    const files = await writer.sync();
    for (const { exchange } of pages) exchange.file?.release();
    const commit = { ...changes, writer: lease.writer, number: ++this.commits, lastVisit: recorder.lastVisit, files };
    await crawl.store.commitWithRows(waiting.filter(({ isNew }) => isNew).map(rowFor), commit, systemClock.now());
  }
}
