// What the dashboard is sent. The page and the server are released together, so these may change at any time.
import type { RunState } from '../api/run-state.ts';
import type { Topic } from '../audit/verdict.ts';
import type { Settings } from '../crawl/options/table.ts';
import type { State, Status, StoredPage } from '../store/reader.ts';
import type { Choices } from './control/shapes.ts';

/** What comes from an index. */
export interface Indexed {
  /** When the index was made, if the crawl has moved on and the next is not ready. */
  staleSince?: number;
}

/** A part of a list. `next` asks for the part that follows, and is null after the last. */
export interface Slice<Row> extends Indexed {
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
  | 'id'
  | 'url'
  | 'tag'
  | 'status'
  | 'error'
  | 'detail'
  | 'title'
  | 'contentType'
  | 'bytes'
  | 'fetchedAt'
  | 'redirect'
  | 'duplicateOf'
  | 'change'
>;

export interface PageContent {
  markdown: string;
  /** True when the Markdown was too long to send whole. */
  cut: boolean;
  /** For each id in the page, the slug of the heading above it. */
  sections: [id: string, slug: string][];
  fields: Record<string, unknown>;
}

/** Both are null where there is no value. Of a long value, only the part that differs is here. */
export interface ValueChange {
  field: string;
  old: string | null;
  new: string | null;
}

export interface DiffLine {
  /** A `gap` stands for lines that are left out. */
  change: 'same' | 'removed' | 'added' | 'gap';
  pieces: { text: string; isMarked?: boolean }[];
}

/** A version against the one before. */
export interface Difference {
  /** When each was fetched. `from` is null for the first version. */
  from: number | null;
  to: number;
  values: ValueChange[];
  lines: DiffLine[];
  /** True when there were too many lines to send. */
  cut: boolean;
}

export interface ChangedPage extends Pick<StoredPage, 'url' | 'title' | 'change'> {
  at: number;
  values: ValueChange[];
}

export type Linked = Pick<StoredPage, 'url' | 'title' | 'status' | 'error'>;

export interface Neighbour {
  url: string;
  title: string | null;
  broken: boolean;
  /** How many pages link to it. */
  inLinks: number;
}

export interface Neighbourhood extends Indexed {
  incoming: Some<Neighbour>;
  outgoing: Some<Neighbour>;
}

export type FindingKind = 'broken' | 'unverified' | 'pages' | 'redirects' | 'duplicates' | 'orphans';

/** One line of the report: a URL, and the pages that link to it, its hops or its copies. */
export interface Finding {
  kind: FindingKind;
  topic: Topic;
  url: string;
  status: number | null;
  error: string | null;
  detail: string | null;
  related: Some<string>;
}

/** A finding at one of its places. `href` and `text` are those of a link, as it is written on `page`. */
export interface FindingPlace {
  type: string;
  problem: string | null;
  url: string;
  detail: string | null;
  page?: string;
  href?: string;
  text?: string;
}

export interface Audit {
  topics: { topic: Topic; kind: FindingKind; title: string; advice: string; isError: boolean; count: number }[];
  /** How much of the site the report covers. */
  coverage: string;
}

export interface Refused {
  url: string;
  reason: string | null;
  detail: string | null;
}

export interface Fate extends Refused {
  state: State | 'unknown';
}

/** The URLs of one host that were skipped for the same sign of a trap. `url` is one of them. */
export interface Trap extends Refused {
  count: number;
}
