// What the dashboard is sent. The page and the server are released together, so these may change at any time.
import type { RunState } from '../api/run-state.ts';
import type { Settings } from '../crawl/options/table.ts';
import type { Status, StoredPage } from '../store/reader.ts';
import type { Choices } from './control/shapes.ts';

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

/** What the dashboard is told, whether there is a crawl yet or not. */
export interface Setup {
  name: string;
  /** The flags that lead a command to this crawl. */
  where: string;
  allowsPrivate: boolean;
  /** The server is that of `crawl --port`. */
  endsWithCrawl: boolean;
  settings: Choices & Pick<Settings, 'connections' | 'continuous' | 'timeout'>;
}

export interface Overview extends Setup {
  now: number;
  /** The page makes the state `unknown` while the server does not answer. */
  run: Omit<RunState, 'state'> & { state: RunState['state'] | 'unknown' };
  /** The page sets this once the server has ended, having said so. */
  isLast?: boolean;
  status: Status;
  /** Assets, sitemaps and outside links, which `status` does not count. */
  othersQueued: number;
  /** Pages a second, of late. */
  rate: number;
  /** Milliseconds until the queue is empty or the page limit is reached. */
  timeLeft: number | null;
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
