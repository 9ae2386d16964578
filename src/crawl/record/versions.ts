// What a response or a failure is, as a version of its URL.
import { hashText, mix } from '../../base/hash.ts';
import type { Entry } from '../../store/batch.ts';
import { Replaced, type VisitRow } from '../../store/rows.ts';
import { changedMuch } from '../fingerprint/likeness.ts';
import type { Refusal } from '../policy/reasons.ts';
import { signatureOf } from './duplicate-index.ts';
import type { FetchedPage } from './page.ts';

const LONGEST_TEXT = 2000;

/** PostgreSQL takes neither NUL nor half a surrogate pair, and both stores must hold the same. */
export function storable(text: string | null | undefined): string | null {
  if (text === null || text === undefined) return null;
  return text.slice(0, LONGEST_TEXT).replace(/\0|\p{Surrogate}/gu, '\ufffd');
}

export function failedVersion(entry: Entry, refusal: Refusal | null, now: number): VisitRow {
  return {
    id: 0,
    previous: entry.previous?.id ?? null,
    replaced: Replaced.no,
    host: 0,
    key: entry.key,
    url: entry.url,
    change: 'new',
    fetchedAt: now,
    status: null,
    contentType: null,
    title: null,
    bytes: null,
    digest: null,
    contentHash: refusal && hashText(refusal.reason),
    signature: null,
    redirect: null,
    canonical: null,
    copyOf: null,
    truncated: 0,
    noindex: 0,
    error: refusal?.reason ?? null,
    detail: storable(refusal?.detail),
    listed: null,
    seed: storable(entry.notes.seed),
    etag: null,
    lastModified: null,
    record: null,
    original: null,
    rendered: null,
  };
}

/** What the loop can see of a page at no cost. Stored crawls are compared by it, so it must not change. */
function contentHashOf(page: VisitRow, { facts, textDigest }: FetchedPage): number {
  const outline = hashText(
    `${page.status} ${page.error} ${page.redirect} ${page.title} ${page.noindex} ${page.canonical} ${page.truncated}`,
  );
  if (page.status === null || page.status >= 300) return outline;
  if (textDigest === null) return hashText(page.digest ?? '', outline) * 2 ** 16 + (hashText(page.digest ?? '') & 0xffff);
  const low = mix(outline ^ mix(facts.links.length) ^ (textDigest % 2 ** 32));
  return Math.floor(textDigest / 2 ** 32) * 2 ** 32 + low;
}

export function fetchedVersion(result: FetchedPage, redirect: string | null, refusal: Refusal | null): VisitRow {
  const { entry, exchange, parsed, facts, rendering } = result;
  const signature = result.news?.signature ?? null;
  const page = failedVersion(entry, refusal, Math.round(exchange.startedAt));
  page.status = exchange.status;
  page.contentType = storable(parsed.facts.mediaType);
  page.title = storable(facts.title);
  page.bytes = parsed.bytes;
  page.digest = parsed.digest;
  page.signature = signature && Buffer.from(signature.buffer, signature.byteOffset, signature.length).toString('base64');
  page.redirect = redirect;
  page.canonical = facts.canonical;
  page.truncated = exchange.truncated || parsed.facts.truncated ? 1 : 0;
  page.noindex = facts.noindex ? 1 : 0;
  page.listed = facts.listed;
  if (rendering && 'record' in rendering) page.detail ??= storable(rendering.shortfall);
  page.etag = storable(exchange.headers.etag);
  page.lastModified = storable(exchange.headers['last-modified']);
  page.contentHash = contentHashOf(page, result);
  return page;
}

/** More has changed than a date or a counter. */
export function differsMuch(previous: VisitRow, page: VisitRow): boolean {
  if (previous.contentHash === page.contentHash) return false;
  const [before, after] = [signatureOf(previous), signatureOf(page)];
  return previous.status !== page.status || (!before && !after) || changedMuch(before, after);
}

/** Whether the page has the status, the title and the text of its stored version. */
export function readsAsBefore(page: FetchedPage): boolean {
  return page.entry.previous?.contentHash === fetchedVersion(page, null, null).contentHash;
}
