// What the dashboard sends and is sent, to steer a crawl.
import type { Settings } from '../../crawl/options/table.ts';
import type { Removal } from '../../crawl/policy/removals.ts';
import type { HostStatus } from '../../store/reader.ts';
import type { Some } from '../shapes.ts';

/** The options that the dashboard may set. None names a file, a program or a way into another network. */
export type Choices = Pick<Settings, 'scope' | 'maxPages' | 'delay' | 'render' | 'assets' | 'checkLinks'>;

/** Some URLs of a host, with the commonest reason among them. */
export interface Mishap {
  count: number;
  reason: string;
  detail: string | null;
}

/** `queued` and `fetched` count pages, as the totals do. */
export interface HostSummary extends HostStatus {
  /** Assets, sitemaps and outside links. Null for a host that is too large to sort out, whose pages then include them. */
  others: { queued: number; fetched: number } | null;
  retrying: Mishap | null;
  failed: Mishap | null;
  skipped: Mishap | null;
}

export interface Addition {
  added: number;
  /** Those that the crawl had already, by what became of them. */
  known: { fetched: number; queued: number; failed: number; robots: number };
  /** The patterns of the removals that were overridden, and how many pages came back. */
  overridden: string[];
  restored: number;
}

export interface RemovalPreview {
  /** As it would be stored. */
  pattern: string;
  waiting: Some<string>;
  /** Only a part of the queue was searched. */
  isPartial: boolean;
  /** A pattern that matches, where this one does not. */
  suggestion: string | null;
}

export interface RulesInForce {
  removals: Removal[];
  include: string[];
  exclude: string[];
}
