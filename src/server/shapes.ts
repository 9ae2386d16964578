// What the dashboard is sent. The page and the server are released together, so these may change at any time.
import type { Status, StoredPage } from '../store/reader.ts';

/** A part of a list. `next` asks for the part that follows, and is null after the last. */
export interface Slice<Row> {
  rows: Row[];
  next: string | null;
  total?: number;
}

/** The first few of something, and how many there are in all. */
export interface Some<Item> {
  first: Item[];
  total: number;
}

/** Running totals at one moment. */
export interface Sample {
  at: number;
  /** Null for a moment that was not watched. */
  queued: number | null;
  /** Pages answered with 2xx, 3xx, 4xx and 5xx, and pages with no answer. */
  outcomes: number[];
}

export interface Pace {
  /** Pages a second, of late. */
  rate: number;
  /** Milliseconds until the queue is empty or the page limit is reached, at that rate. */
  timeLeft: number | null;
}

export interface Overview extends Pace {
  name: string;
  now: number;
  status: Status;
  settings: { scope: string; delay: number; connections: number; maxPages: number | null; continuous: boolean };
}

export type PageRow = Pick<
  StoredPage,
  'id' | 'url' | 'status' | 'error' | 'detail' | 'title' | 'contentType' | 'bytes' | 'fetchedAt' | 'redirect' | 'duplicateOf' | 'change'
>;

export interface PageContent {
  markdown: string;
  /** True when the Markdown was too long to send whole. */
  cut: boolean;
  fields: Record<string, unknown>;
}

export interface Neighbour {
  url: string;
  title: string | null;
  broken: boolean;
  /** How many pages link to it. */
  inLinks: number;
}

export interface Neighbourhood {
  incoming: Some<Neighbour>;
  outgoing: Some<Neighbour>;
}

export type FindingKind = 'broken' | 'unverified' | 'pages' | 'redirects' | 'duplicates' | 'orphans';

/** One line of the report: a URL, and the pages that link to it, its hops, its copies, or what is amiss on it. */
export interface Finding {
  url: string;
  status: number | null;
  error: string | null;
  related: Some<string>;
}

export interface Refused {
  url: string;
  reason: string | null;
  detail: string | null;
}

/** The URLs of one host that were skipped for the same sign of a trap. `url` is one of them. */
export interface Trap extends Refused {
  count: number;
}
