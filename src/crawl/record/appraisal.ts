import type { ContentMemory, Reading as News } from '../../frontier/content/memory.ts';
import type { Facts } from '../../scan/document.ts';
import { bandsFor } from './copies.ts';
import type { Fetched } from './outbox.ts';

const GONE = Buffer.alloc(0);

/** A fetched page, with what its content is like. */
export interface Appraised extends Fetched {
  /** Of the rendered page, if there is one. Its `text` has been read and let go. */
  facts: Facts;
  /** A hash of the exact text, or null if there is none. */
  textDigest: number | null;
  /** Null for what is not a page of text. */
  news: News | null;
  bands: number[];
}

/**
 * Runs as soon as a page has been scanned, while its shingles are still in the processor's cache. They and the body are
 * then let go: what waits for a commit outlives the young generation, and costs a full collection to free.
 */
export function appraise(memory: ContentMemory, { site, entry, exchange, reading, rendering }: Fetched): Appraised {
  const facts = rendering && 'facts' in rendering ? rendering.facts : reading.facts;
  const whole = exchange.status === 200 && !reading.wall && !exchange.truncated && entry.kind !== 'check';
  const { text, title } = facts;
  const news = whole && entry.kind === 'page' && text ? memory.read(entry.origin, { text, title, revisit: entry.previous !== null }) : null;
  const bands = whole && reading.bytes > 0 ? bandsFor(reading.digest, news?.signature ?? null) : [];
  facts.text = null;
  exchange.wire = exchange.body = GONE;
  return { site, entry, exchange, reading, rendering, facts, textDigest: text?.words ? text.digest : null, news, bands };
}
