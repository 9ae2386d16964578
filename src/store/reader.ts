// What views and front ends may ask of a store. All times are milliseconds since 1970.
import type { RecordPlace } from '../archive/place.ts';
import type { Chunk, SeedList } from './seed-lists.ts';
import type { UrlQuery } from './share.ts';

/** Why a URL is fetched. A `check` is a link outside the scope; a `resource` was asked for by a page in the browser. */
export type Kind = 'page' | 'asset' | 'sitemap' | 'check' | 'resource';
export type State = 'queued' | 'fetched' | 'failed' | 'skipped';
export type Change = 'new' | 'changed' | 'gone';

/** One version of one URL: a response, or a failure for good. */
export interface StoredPage {
  /** Names this version. A newer version of the URL has another id. */
  id: number;
  /** The id of the version that this one replaced. */
  previous: number | null;
  /** A newer version has taken its place. */
  replaced: boolean;
  /** Of the status, the title and the text. Versions that share it may still differ in their links or their data. */
  contentHash: number | null;
  url: string;
  /** For the answer to a request that is more than a GET. Pages may then share a URL, and `identityOf` tells them apart. */
  tag?: string;
  kind: Kind;
  status: number | null;
  /** The media type in lower case, without parameters, sniffed where the header is missing. */
  contentType: string | null;
  title: string | null;
  depth: number;
  via: string | null;
  /** The seed, as it was typed, that led here. */
  seed: string | null;
  /** The id of that seed's version. */
  root?: number | null;
  fetchedAt: number;
  bytes: number | null;
  digest: string | null;
  redirect: string | null;
  canonical: string | null;
  duplicateOf: string | null;
  truncated: boolean;
  /** The cause in one word, such as `timeout`, with more in `detail`. */
  error: string | null;
  detail: string | null;
  change: Change;
  noindex: boolean;
  /** True when a sitemap or a feed led here, not a link. */
  fromSitemap: boolean;
  /** A person or a program queued it, or a URL that redirects to it. */
  chosen?: boolean;
  /** For a sitemap or a feed, the number of its entries. */
  listed: number | null;
  /** Whatever was given to `page.follow()`. */
  data: unknown;
  /** The `response` or `revisit` record. The `request` record follows it. */
  record: RecordPlace | null;
  /** For a `revisit` record, the `response` record that holds the body. */
  original: RecordPlace | null;
  /** The `conversion` record with the page as the browser rendered it. */
  rendered: RecordPlace | null;
}

export interface PageQuery extends UrlQuery {
  /** Only versions stored after this cursor. */
  since?: string;
  /** Only versions stored up to this cursor. */
  until?: string;
  /** Only versions fetched at this time or later. */
  fetchedSince?: number;
  /** Pages and assets by default. */
  kinds?: Kind[];
  /** Also versions that have been replaced. */
  allVersions?: boolean;
  /** Also the replaced versions of URLs that have been stored again after `until`. One of them was the newest at that cursor. */
  replacedLater?: boolean;
}

export interface Counts {
  fetched: number;
  queued: number;
  failed: number;
  skipped: number;
  bytes: number;
  hosts: number;
}

export interface NodeStatus {
  name: string;
  alive: boolean;
  partitions: number;
  fetched: number;
}

export interface Status extends Counts {
  assets: number;
  duplicates: number;
  /** Pages by HTTP status. */
  statuses: Record<string, number>;
  /** Pages by the one-word reason. */
  skippedBy: Record<string, number>;
  failedBy: Record<string, number>;
  /** Only in a cluster. */
  nodes?: NodeStatus[];
}

export interface UrlStatus {
  url: string;
  kind: Kind;
  state: State;
  reason: string | null;
  detail: string | null;
  depth: number;
  via: string | null;
  /** When it is next to be fetched. */
  due: number | null;
  page: StoredPage | null;
}

export interface HostStatus {
  origin: string;
  address: string | null;
  queued: number;
  fetched: number;
  /** When its first URL is due, or null when none waits. */
  due: number | null;
  /** Nothing is sent before this time, for the reason in `waitingFor`. */
  notBefore: number;
  waitingFor: string | null;
  crawlDelay: number | null;
  paused: boolean;
}

export interface StoreReader {
  /** Differs for each crawl, so that an index can tell whether it belongs to this one. */
  readonly crawlId: string;
  status(): Promise<Status>;
  /** Marks all that has been committed so far. It is short, opaque text, and equal while nothing is added. */
  cursor(): Promise<string>;
  /** The newest version of each URL, oldest first, in batches. No snapshot is held between them. */
  pages(query?: PageQuery): AsyncGenerator<StoredPage[]>;
  /** Up to `limit` newest versions with an id below `before`, the latest first, for browsing. */
  browse(query: {
    before?: number;
    limit: number;
    urlContains?: string;
    status?: number;
    only?: 'errors' | 'duplicates';
  }): Promise<StoredPage[]>;
  /** What is known of each URL, in any of its spellings and with any tag, in the order asked. */
  lookup(urls: string[]): Promise<(UrlStatus | null)[]>;
  /** The newest tagged request to a URL, for one that was never simply fetched. */
  lastRequestTo(url: string): Promise<UrlStatus | null>;
  /** The versions of a URL, or else of the last request to it, the newest first: all, or up to `limit`. */
  versions(url: string, limit?: number): Promise<StoredPage[]>;
  /** The versions with these ids, replaced or not. */
  pagesById(ids: number[]): Promise<Map<number | null, StoredPage>>;
  /** Up to `limit` skipped URLs, for one reason or for any. */
  skipped(query: { reason?: string; limit: number }): Promise<UrlStatus[]>;
  /** Up to `limit` URLs of pages in these states, by host and path, without their versions. `next` is the `after` of the rest. */
  urls(query: {
    states: State[];
    reason?: string;
    contains?: string;
    after?: string;
    limit: number;
  }): Promise<{ urls: UrlStatus[]; next: string | null }>;
  /** Up to `limit` hosts whose origin sorts after `after`. */
  hosts(query: { after?: string; limit: number; contains?: string; waiting?: boolean }): Promise<HostStatus[]>;
  /** The archive's files with their committed lengths. Bytes past a length are not part of the crawl. */
  files(): Promise<{ name: string; length: number }[]>;
  /** The files that were given to `--seeds`, and their rows. `Inputs` in src/corpus reads them for the views. */
  seedLists(): Promise<SeedList[]>;
  seedChunks(list: SeedList): AsyncGenerator<Chunk[]>;
  seedChunksById(ids: number[]): Promise<Chunk[]>;
  /** Every seed as it was typed, with repeats. */
  typedSeeds(): AsyncGenerator<string[]>;
  /** The saved options, under their library names, with durations in milliseconds. */
  settings(): Promise<Record<string, unknown> | null>;
}

/** What may be changed from outside the loop, while a crawl runs or not. */
export interface StoreControl {
  /** Holds a host's requests back, or lets them go again. False when there is no such host. */
  pauseHost(origin: string, paused: boolean): Promise<boolean>;
  /** A cursor that is kept in the crawl under a name, such as that of an export's end. */
  savedCursor(name: string): Promise<string | null>;
  saveCursor(name: string, cursor: string): Promise<void>;
  /** Importance from 0 to 1 by URL, which the frontier turns into priority. The top 100,000 are enough. */
  saveImportance(ranked: { url: string; importance: number }[]): Promise<void>;
}
