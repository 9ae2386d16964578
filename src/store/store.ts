import { resolveUrl, toLink } from '../url/parse.ts';
import { BandIndex } from './bands.ts';
import type { Changes, Commit, Discovery, Entry, Metadata, Receipt, Rule, Writer } from './batch.ts';
import { queueInBulk } from './bulk.ts';
import { applyChanges, commitBatch } from './commit.ts';
import type { Database } from './database.ts';
import { OUTSIDER } from './ledger.ts';
import { readMeta, writeMeta } from './meta.ts';
import { browsePages, formatCursor, latestPosition, pagesById, pagesToDeliver, readPages } from './pages.ts';
import { readNodes } from './postgres/roster.ts';
import { dueEntries, dueHosts, dueReplays, metadataOf, type Outlook, outlook } from './queue.ts';
import type { HostStatus, PageQuery, Status, StoreControl, StoredPage, StoreReader, UrlStatus } from './reader.ts';
import { type Rework, rework, saveImportance } from './rework.ts';
import type { HostRow, VisitRow } from './rows.ts';
import { appendRules, rulesAfter } from './rules.ts';
import { type Chunk, chunksById, chunksOf, type SeedList, seedLists, typedSeeds } from './seed-lists.ts';
import { type Payment, payFromSeeds } from './seed-pages.ts';
import { lastRequestTo, lookUp, readHosts, readSkipped, readStatus, readUrls, readVersions } from './status.ts';
import { claimPages, claimWriter, type Grant } from './writers.ts';

type Query<Method extends 'browse' | 'skipped' | 'urls' | 'hosts'> = Parameters<StoreReader[Method]>[0];

/** A crawl's state, in SQLite or in PostgreSQL. Every call is asynchronous, and works on a batch. */
export class Store implements StoreReader, StoreControl {
  private readonly bands = new BandIndex();

  constructor(
    readonly database: Database,
    readonly crawlId: string,
  ) {}

  // Writing

  /** For a crawl on one machine. The nodes of a cluster get their writers from the roster. */
  claimOnlyWriter(now: number): Promise<Writer> {
    return this.database.transaction((sql) => claimWriter(sql, 0, now));
  }

  commit(batch: Commit, now: number): Promise<Receipt> {
    return this.database.transaction((sql) => commitBatch(sql, this.bands, batch, now));
  }

  /** The same, for outcomes whose URLs get their rows only now. */
  commitWithRows(discoveries: Discovery[], batch: Commit, now: number): Promise<Receipt> {
    return this.database.transaction(async (sql) => {
      await applyChanges(sql, this.bands, { discoveries }, batch.writer.id, now);
      return commitBatch(sql, this.bands, batch, now);
    });
  }

  /** Changes that refer to nothing in the archive, such as new seeds. They may be made while a crawl runs. */
  apply(changes: Changes, now: number): Promise<Receipt> {
    return this.database.transaction((sql) => applyChanges(sql, this.bands, changes, OUTSIDER, now));
  }

  queueInBulk(discoveries: Iterable<Discovery>, now: number): Promise<void> {
    return queueInBulk(this.database, this.bands, discoveries, now);
  }

  /** Gives their revision in the log of rules. */
  addRules(rules: Rule[]): Promise<number> {
    return this.database.transaction((sql) => appendRules(sql, rules));
  }

  rework(work: Rework, now: number): Promise<number> {
    return rework(this.database, work, now);
  }

  /** Makes every host with queued URLs due. At `--max-pages` they were settled as if they had none. */
  wakeHosts(): Promise<void> {
    return this.database.run('UPDATE hosts SET due = not_before WHERE queued > 0 AND (due IS NULL OR due > not_before)');
  }

  forgetRobots(): Promise<void> {
    return this.database.run("DELETE FROM lessons WHERE topic = 'robots'");
  }

  claimPages(writer: Writer, limit: number, wanted: number): Promise<Grant> {
    return this.database.transaction((sql) => claimPages(sql, writer, limit, wanted));
  }

  payFromSeeds(entries: Entry[], limit: number): Promise<Payment> {
    return this.database.transaction((sql) => payFromSeeds(sql, entries, limit));
  }

  markDelivered(writer: Writer, visit: number): Promise<void> {
    return this.database.run('UPDATE writers SET delivered = $1 WHERE id = $2 AND delivered < $1', visit, writer.id);
  }

  /** The same for the only writer, if it is still in that epoch. A power cut may have taken the store back to before `visit`. */
  recoverDelivered(epoch: number, visit: number): Promise<void> {
    return this.database.run(
      'UPDATE writers SET delivered = min(last_visit, $1) WHERE id = 0 AND epoch = $2 AND delivered < $1',
      visit,
      epoch,
    );
  }

  remember(name: string, value: unknown): Promise<void> {
    return writeMeta(this.database, name, value);
  }

  saveCursor(name: string, cursor: string): Promise<void> {
    return this.remember(`cursor ${name}`, cursor);
  }

  async pauseHost(origin: string, paused: boolean): Promise<boolean> {
    if ((await this.database.all('SELECT 1 FROM hosts WHERE origin = $1', origin)).length === 0) return false;
    await this.apply({ hosts: new Map([[origin, { paused: paused ? 1 : 0 }]]), rules: [{ pause: origin, paused }] }, Date.now());
    return true;
  }

  saveImportance(ranked: { url: string; importance: number }[]): Promise<void> {
    const links = ranked.flatMap(({ url, importance }) => (resolveUrl(url) === null ? [] : [{ link: toLink(url), importance }]));
    return saveImportance(this.database, links);
  }

  // Reading for the loop

  recall<Value>(name: string): Promise<Value | null> {
    return readMeta(this.database, name);
  }

  rulesAfter(revision: number): AsyncGenerator<{ revision: number; rules: Rule[] }> {
    return rulesAfter(this.database, revision);
  }

  dueHosts(until: number, after: HostRow | null, limit: number, partitions: number[] | null): Promise<HostRow[]> {
    return dueHosts(this.database, until, after, limit, partitions);
  }

  dueEntries(hosts: Pick<HostRow, 'id' | 'origin'>[], fromLane: number, limit: number, now: number): Promise<Entry[]> {
    return dueEntries(this.database, hosts, fromLane, limit, now);
  }

  dueReplays(limit: number, partitions: number[] | null): Promise<Entry[]> {
    return dueReplays(this.database, limit, partitions);
  }

  outlook(): Promise<Outlook> {
    return outlook(this.database);
  }

  metadataOf(subjects: string[]): Promise<Metadata[]> {
    return metadataOf(this.database, subjects);
  }

  versionsByBand(bands: number[]): Promise<Map<number, VisitRow>> {
    return this.bands.versionsOf(this.database, bands);
  }

  pagesToDeliver(after: number, last: number): AsyncGenerator<StoredPage[]> {
    return pagesToDeliver(this.database, after, last);
  }

  // Reading for views

  async status(): Promise<Status> {
    const status = await readStatus(this.database);
    return this.database.dialect === 'postgres' ? { ...status, nodes: await readNodes(this.database) } : status;
  }

  async cursor(): Promise<string> {
    return formatCursor(await latestPosition(this.database));
  }

  pages(query?: PageQuery): AsyncGenerator<StoredPage[]> {
    return readPages(this.database, query);
  }

  browse(query: Query<'browse'>): Promise<StoredPage[]> {
    return browsePages(this.database, query);
  }

  lookup(urls: string[]): Promise<(UrlStatus | null)[]> {
    return lookUp(this.database, urls);
  }

  lastRequestTo(url: string): Promise<UrlStatus | null> {
    return lastRequestTo(this.database, url);
  }

  versions(url: string, limit?: number): Promise<StoredPage[]> {
    return readVersions(this.database, url, limit);
  }

  pagesById(ids: number[]): Promise<Map<number | null, StoredPage>> {
    return pagesById(this.database, ids);
  }

  savedCursor(name: string): Promise<string | null> {
    return this.recall(`cursor ${name}`);
  }

  skipped(query: Query<'skipped'>): Promise<UrlStatus[]> {
    return readSkipped(this.database, query);
  }

  urls(query: Query<'urls'>): ReturnType<StoreReader['urls']> {
    return readUrls(this.database, query);
  }

  hosts(query: Query<'hosts'>): Promise<HostStatus[]> {
    return readHosts(this.database, query);
  }

  files(): Promise<{ name: string; length: number }[]> {
    return this.database.all('SELECT name, length FROM files ORDER BY name');
  }

  seedLists(): Promise<SeedList[]> {
    return seedLists(this.database);
  }

  seedChunks(list: SeedList): AsyncGenerator<Chunk[]> {
    return chunksOf(this.database, list);
  }

  seedChunksById(ids: number[]): Promise<Chunk[]> {
    return chunksById(this.database, ids);
  }

  typedSeeds(): AsyncGenerator<string[]> {
    return typedSeeds(this.database);
  }

  settings(): Promise<Record<string, unknown> | null> {
    return this.recall('settings');
  }

  close(): Promise<void> {
    return this.database.close();
  }
}
