// What a response or a failure is, as a version of its URL.
import { hashText, mix } from '../../base/hash.ts';
import type { Entry, Refusal } from '../../store/batch.ts';
import type { Change } from '../../store/reader.ts';
import { Replaced, type VisitRow } from '../../store/rows.ts';
import type { Appraised } from './appraisal.ts';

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
    essence: refusal && hashText(refusal.reason),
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

/** What a reader of the page would call a change: its text, its title and where it leads, but not its markup. */
function essenceOf(page: VisitRow, { facts, textDigest }: Appraised): number {
  const outline = hashText(
    `${page.status} ${page.error} ${page.redirect} ${page.title} ${page.noindex} ${page.canonical} ${page.truncated}`,
  );
  if (page.status === null || page.status >= 300) return outline;
  if (textDigest === null) return hashText(page.digest ?? '', outline) * 2 ** 16 + (hashText(page.digest ?? '') & 0xffff);
  const low = mix(outline ^ mix(facts.links.length) ^ (textDigest % 2 ** 32));
  return Math.floor(textDigest / 2 ** 32) * 2 ** 32 + low;
}

export function fetchedVersion(result: Appraised, redirect: string | null, refusal: Refusal | null): VisitRow {
  const { entry, exchange, reading, facts } = result;
  const page = failedVersion(entry, refusal, Math.round(exchange.startedAt));
  page.status = exchange.status;
  page.contentType = storable(reading.facts.mediaType);
  page.title = storable(facts.title);
  page.bytes = reading.bytes;
  page.digest = reading.digest;
  page.redirect = redirect;
  page.canonical = facts.canonical;
  page.truncated = exchange.truncated || reading.facts.truncated ? 1 : 0;
  page.noindex = facts.noindex ? 1 : 0;
  page.listed = facts.listed;
  page.etag = storable(exchange.headers.etag);
  page.lastModified = storable(exchange.headers['last-modified']);
  page.essence = essenceOf(page, result);
  return page;
}

export function changeFrom(previous: VisitRow | null, page: VisitRow): Change {
  const had = previous !== null && previous.error === null && (previous.status ?? 400) < 400;
  if (!had) return 'new';
  return page.status === 404 || page.status === 410 ? 'gone' : 'changed';
}
