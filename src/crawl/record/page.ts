import type { Exchange } from '../../net/client.ts';
import type { Facts } from '../../scan/document.ts';
import type { Entry } from '../../store/batch.ts';
import { tagIn } from '../../url/request-tag.ts';
import type { Rendering } from '../fetch/browser.ts';
import type { ContentMemory, ContentNews } from '../fingerprint/memory.ts';
import type { Download } from '../frontier/task.ts';
import type { ParseResult } from '../parse/parse.ts';
import { bandsFor, signatureOf } from './duplicate-index.ts';
import { readsAsBefore } from './versions.ts';

const GONE = Buffer.alloc(0);

/** A response that waits for its commit, with all that has been worked out from it. */
export interface FetchedPage {
  entry: Entry;
  /** Its bytes are gone: they are in the records of `parsed`. */
  exchange: Exchange;
  parsed: ParseResult;
  rendering: Rendering | null;
  /** Of the rendered page, if there is one. Its `text` has been read and let go. */
  facts: Facts;
  /** A hash of the exact text, or null if there is none. */
  textDigest: number | null;
  /** Null for what is not a page of text. */
  news: ContentNews | null;
  /** The keys under which its duplicates are found. */
  bands: number[];
  /** It is the same as its stored version, whose records have turned out to be damaged. */
  confirmsDamaged?: boolean;
}

/**
 * Runs as soon as a page has been parsed, while its shingles are still in the processor's cache. They and the body are
 * then let go: what waits for a commit outlives the young generation, and costs a full collection to free.
 */
export function fingerprint(
  memory: ContentMemory,
  { entry, exchange }: Download,
  parsed: ParseResult,
  rendering: Rendering | null,
): FetchedPage {
  const facts = rendering && 'facts' in rendering ? rendering.facts : parsed.facts;
  const { text, title } = facts;
  // The answer to a POST cannot stand for another page, since no link leads to it, and it says nothing of its URL's family.
  const isTagged = entry.notes.request !== undefined && tagIn(entry.key) !== '';
  const isContent = !isTagged && exchange.status === 200 && !exchange.truncated && !parsed.blockPage && entry.kind !== 'check';
  const hasText = isContent && entry.kind === 'page' && text !== null;
  const news = hasText ? memory.read(entry.origin, { text, title, revisit: entry.previous !== null }) : null;
  const page: FetchedPage = { entry, exchange, parsed, rendering, facts, textDigest: text?.words ? text.digest : null, news, bands: [] };
  // The stored signature leaves out the site's template, which a run that only revisits has not learnt.
  if (news && entry.previous?.signature && readsAsBefore(page)) news.signature = signatureOf(entry.previous);
  if (isContent && parsed.bytes > 0) page.bands = bandsFor(parsed.digest, news?.signature ?? null);
  facts.text = null;
  exchange.wire = GONE;
  exchange.body = GONE;
  return page;
}
