// The rows of the three main tables. Flags are 0 or 1, and times are milliseconds since 1970.
import type { RecordPlace } from '../archive/place.ts';
import type { Capture } from '../archive/records.ts';
import { hashText } from '../base/hash.ts';
import type { Change, Kind, State } from './reader.ts';
import { Table } from './table.ts';

export type Flag = 0 | 1;

/** Addresses hash to partitions, and nodes hold partitions. With this many, eight nodes can share within a few percent. */
export const PARTITIONS = 1024;

/** `owner` is an address, or the name of a host that has none yet. */
export function partitionOf(owner: string): number {
  return hashText(owner) % PARTITIONS;
}

export function hostnameOf(origin: string): string {
  const start = origin.indexOf('//') + 2;
  const colon = origin.lastIndexOf(':');
  const hasPort = colon > start && !origin.endsWith(']');
  return origin.slice(start, hasPort ? colon : origin.length);
}

/** Lanes 1 to 9 are the priorities of pages not yet asked for. The lanes above them go on after `--max-pages` is reached. */
export const CHORE_LANE = 10;
export const REVISIT_LANE = 11;

/** A version's id is its writer's number times this, plus a count. */
export const VISITS_PER_WRITER = 2 ** 38;

export interface HostRow {
  id: number;
  origin: string;
  address: string | null;
  part: number;
  /** No later than the first of its URLs can be sent. Null only if none is due, ever. */
  due: number | null;
  notBefore: number;
  waitingFor: string | null;
  paused: Flag;
  crawlDelay: number | null;
  queued: number;
  fetched: number;
}

export const HOSTS = new Table<HostRow>(
  'hosts',
  {
    id: 'bigint',
    origin: 'text',
    address: 'text',
    part: 'int',
    due: 'bigint',
    notBefore: 'bigint',
    waitingFor: 'text',
    paused: 'int',
    crawlDelay: 'bigint',
    queued: 'bigint',
    fetched: 'bigint',
  },
  ['id'],
  { fixed: ['origin'] },
);

/** A request from `page.follow()` that is more than its URL. */
export interface QueuedRequest {
  method: string;
  headers: Record<string, string>;
  /** One character for each byte. */
  body?: string;
  /** The parts that are credentials, and the id under which the process that queued the request holds them. */
  withheld?: { id: string; headers: string[]; body: boolean };
}

/** What only some URLs have, kept as JSON so that the table stays narrow. */
export interface Notes {
  /** The rule or the error behind `reason`. */
  detail?: string;
  /** From `page.follow()`. */
  data?: unknown;
  request?: QueuedRequest;
  /** The URLs that redirected here, in order. */
  chain?: string[];
  /** The seed as typed, on a seed and on the URLs that it redirects to. */
  seed?: string;
  /** The seed had no scheme, so `http` is tried if `https` cannot connect. */
  httpFallback?: boolean;
  /** Queued by a person or a program, so neither the scope nor `--include` applies. */
  chosen?: boolean;
  /** Listed by a sitemap or a feed that was given as a seed, so the scope does not apply. */
  listedBySeed?: boolean;
  /** A page of another domain asked for it in the browser, so it is sent without cookies or the user's headers. */
  anonymous?: boolean;
  /** The seed that has given it a place under `--max-pages-per-seed`. */
  paidBy?: string;
  /** It seems to be a side page of the one that links to it, of this kind; and that link says `rel=nofollow`. */
  sideKind?: string;
  nofollow?: boolean;
  fromSitemap?: boolean;
  /** Its content is a sitemap. */
  listing?: boolean;
  lastModified?: number;
  changeEvery?: number;
  importance?: number;
  history?: number[];
}

export interface UrlRow {
  host: number;
  /** The dedupe key of the path and query, with the request's tag if it has one. */
  key: string;
  /** The path and query as first met, where that differs from the key. */
  path: string | null;
  kind: Kind;
  state: State;
  reason: string | null;
  lane: number;
  /** When to fetch it. The rows that have this are the frontier. */
  due: number | null;
  depth: number;
  /** The version that linked here, and that of the seed behind it. */
  via: number | null;
  root: number | null;
  /** Failed requests since the last good one. */
  tries: number;
  /** A request for it has been sent, so it counts toward `--max-pages`. */
  asked: Flag;
  /** Its newest version. */
  visit: number | null;
  /** Its archived links are to be followed again, since its depth fell or the rules widened. */
  replay: Flag;
  notes: string | null;
}

export const URLS = new Table<UrlRow>(
  'urls',
  {
    host: 'bigint',
    key: 'text',
    path: 'text',
    kind: 'text',
    state: 'text',
    reason: 'text',
    lane: 'int',
    due: 'bigint',
    depth: 'int',
    via: 'bigint',
    root: 'bigint',
    tries: 'int',
    asked: 'int',
    visit: 'bigint',
    replay: 'int',
    notes: 'text',
  },
  ['host', 'key'],
);

export function notesOf(row: { notes: string | null }): Notes {
  return row.notes === null ? {} : JSON.parse(row.notes);
}

export function packNotes(notes: Notes | undefined): string | null {
  const text = notes && JSON.stringify(notes);
  return text && text !== '{}' ? text : null;
}

export const Replaced = { no: 0, byLike: 1, byUnlike: 2 } as const;

export interface VisitRow {
  id: number;
  previous: number | null;
  /** `byUnlike` is for a successor that differs by more than a date or a counter. */
  replaced: (typeof Replaced)[keyof typeof Replaced];
  host: number;
  key: string;
  url: string;
  change: Change;
  fetchedAt: number;
  status: number | null;
  contentType: string | null;
  title: string | null;
  bytes: number | null;
  digest: string | null;
  /** A hash of the status, the title, the text and the number of links. Where it stays the same, the views judge what has changed. */
  contentHash: number | null;
  /** The MinHash, in base 64. */
  signature: string | null;
  redirect: string | null;
  canonical: string | null;
  copyOf: number | null;
  truncated: Flag;
  noindex: Flag;
  error: string | null;
  detail: string | null;
  listed: number | null;
  seed: string | null;
  etag: string | null;
  lastModified: string | null;
  /** Places in the archive, as `packPlace` writes them. */
  record: string | null;
  original: string | null;
  rendered: string | null;
}

export const VISITS = new Table<VisitRow>(
  'visits',
  {
    id: 'bigint',
    previous: 'bigint',
    replaced: 'int',
    host: 'bigint',
    key: 'text',
    url: 'text',
    change: 'text',
    fetchedAt: 'bigint',
    status: 'int',
    contentType: 'text',
    title: 'text',
    bytes: 'bigint',
    digest: 'text',
    contentHash: 'bigint',
    signature: 'text',
    redirect: 'text',
    canonical: 'text',
    copyOf: 'bigint',
    truncated: 'int',
    noindex: 'int',
    error: 'text',
    detail: 'text',
    listed: 'bigint',
    seed: 'text',
    etag: 'text',
    lastModified: 'text',
    record: 'text',
    original: 'text',
    rendered: 'text',
  },
  ['id'],
  { storedAs: { contentHash: 'essence' } },
);

/** `date` is the record's own. The version's may be older, where the same bytes were stored again. */
export function packPlace({ file, offset, length }: RecordPlace, date?: number): string {
  return `${file} ${offset} ${length}${date === undefined ? '' : ` ${Math.trunc(date)}`}`;
}

/** What a version's `original` holds: the place of `holder`'s record, its date if that is known, and its URL. */
export function packOriginal(holder: VisitRow): string {
  const [file, offset, length, date = '-'] = String(holder.record).split(' ');
  return [file, offset, length, date, holder.url].join(' ');
}

/** The record that holds a version's body. Places that release 0.1 stored have neither a date nor a URL. */
export function bodyCaptureOf({ url, record, original }: VisitRow): Capture {
  const [, , , date, originalUrl = null] = (original ?? record ?? '').split(' ');
  return { url: original ? originalUrl : url, date: /^\d+$/.test(date) ? Number(date) : null };
}

export function placesOf({ record, original, rendered }: VisitRow): Record<'record' | 'original' | 'rendered', RecordPlace | null> {
  return { record: unpackPlace(record), original: unpackPlace(original), rendered: unpackPlace(rendered) };
}

export function unpackPlace(text: string | null): RecordPlace | null {
  if (text === null) return null;
  const [file, offset, length] = text.split(' ');
  return { file, offset: Number(offset), length: Number(length) };
}
