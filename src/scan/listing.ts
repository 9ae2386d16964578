// Sitemaps, sitemap indexes and feeds, known by their content since servers label them anyhow.
import { isUtf8 } from 'node:buffer';
import zlib from 'node:zlib';
import { resolveUrl } from '../url/parse.ts';
import { MAX_URL_LENGTH } from './links.ts';
import { attributeOf, unescapeXml, xmlTokens } from './xml.ts';

export interface ListingEntry {
  url: string;
  /** True for a child of a sitemap index. */
  sitemap: boolean;
  lastModified?: number;
  /** From 0 to 1. */
  priority?: number;
  /** In milliseconds. */
  changeEvery?: number;
}

export interface Listing {
  format: 'sitemap' | 'feed';
  entries: ListingEntry[];
  /** The number of entries, usable or not. */
  listed: number;
  truncated: boolean;
}

/** The sitemap protocol's limit, unpacked. */
export const LISTING_SIZE_LIMIT = 50 * 1024 * 1024;
/** Twenty times what the protocol allows. */
const MOST_ENTRIES = 1_000_000;
/** Relative entries under a long URL could otherwise ask for gigabytes, and no commit would hold them. */
const MOST_URL_TEXT = 64_000_000;
const MOST_LAYERS = 8;
const LONGEST_FIELD = 16_384;
const SNIFFED_BYTES = 8192;
/** Deflate makes no more than this many bytes of one. */
const GREATEST_RATIO = 1032;

const HOUR = 3_600_000;
const PERIODS = new Map(Object.entries({ always: 1, hourly: 1, daily: 24, weekly: 168, monthly: 720, yearly: 8760, never: 8760 }));

const FORMATS = new Map<string, Listing['format']>([
  ['urlset', 'sitemap'],
  ['sitemapindex', 'sitemap'],
  ['rss', 'feed'],
  ['rdf', 'feed'],
  ['feed', 'feed'],
]);
const ENTRY_TAGS = { sitemap: ['url', 'sitemap'], feed: ['item', 'entry'] };
const DATE_TAGS = ['lastmod', 'updated', 'atom:updated', 'modified', 'pubdate', 'dc:date', 'published'];
const FIELD_TAGS = new Set(['loc', 'link', 'guid', 'priority', 'changefreq', ...DATE_TAGS]);
/** What a server's warnings, printed ahead of the document, are dressed in. */
const JUNK_TAGS = new Set(['br', 'b', 'i', 'p', 'pre', 'font', 'div', 'span', 'table', 'tr', 'th', 'td', 'script', 'style', 'strong']);
const HTML_START = /^\s*(<\?xml[^>]*>\s*)?<(!doctype )?html/i;
const ABSOLUTE_URL = /^https?:\/\/[^\s,;"<>/]+(\/[^\t"<>]*)?$/i;

const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

function gunzip(packed: Buffer): Buffer {
  return zlib.gunzipSync(packed, { finishFlush: zlib.constants.Z_SYNC_FLUSH, maxOutputLength: LISTING_SIZE_LIMIT + GREATEST_RATIO * 1024 });
}

/** As much of a damaged or oversized file as can be had, found by bisection since zlib gives all or nothing. */
function gunzipStart(packed: Buffer): Buffer {
  let best: Buffer = Buffer.alloc(0);
  for (let good = 0, bad = packed.length, tries = 0; tries < 8 && best.length < LISTING_SIZE_LIMIT; tries++) {
    // Most often only the checksum at the end is wrong.
    const length = tries === 0 ? Math.max(0, bad - 8) : (good + bad) >>> 1;
    try {
      best = gunzip(packed.subarray(0, length));
      if (tries === 0) break;
      good = length;
    } catch {
      bad = length;
    }
  }
  return best;
}

/** Takes off every layer of gzip, keeping at most `limit` bytes of each. */
function unpacked(body: Buffer, limit: number): { bytes: Buffer; truncated: boolean } {
  let bytes = body;
  let truncated = false;
  for (let layer = 0; ; layer++) {
    truncated ||= bytes.length > limit;
    bytes = bytes.subarray(0, limit);
    if (!isGzip(bytes) || layer === MOST_LAYERS) return { bytes, truncated };
    try {
      bytes = gunzip(bytes);
    } catch {
      bytes = gunzipStart(bytes);
      truncated = true;
    }
  }
}

function utf16Of(bytes: Buffer): string | undefined {
  if ((bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] > 0 && bytes[1] === 0)) return 'utf-16le';
  if ((bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && bytes[1] > 0)) return 'utf-16be';
  return undefined;
}

function decoded(bytes: Buffer): string {
  const declared = isUtf8(bytes) ? undefined : /<\?xml[^>]*encoding=["']((?!utf)[\w-]+)/i.exec(bytes.toString('latin1', 0, 1024))?.[1];
  try {
    return new TextDecoder(utf16Of(bytes) ?? declared).decode(bytes);
  } catch {
    return bytes.toString();
  }
}

/** How to read a document that begins so. `prefix` is the namespace prefix of its own tags. */
function dialectOf(start: string): { format: Listing['format']; prefix: string } | 'text' | null {
  if (HTML_START.test(start)) return null;
  for (const token of xmlTokens(start)) {
    if (token.type !== 'open' || JUNK_TAGS.has(token.name)) continue;
    const prefix = token.name.slice(0, token.name.indexOf(':') + 1);
    const root = token.name.slice(prefix.length);
    const format = FORMATS.get(root);
    if (root === 'rdf') return /purl\.org\/rss|netscape\.com\/rdf/.test(token.attributes) ? { format: 'feed', prefix: '' } : null;
    return format ? { format, prefix } : null;
  }
  const lines = linesOf(start).slice(0, 20);
  return 2 * lines.filter((line) => ABSOLUTE_URL.test(line)).length > lines.length ? 'text' : null;
}

function linesOf(text: string): string[] {
  const lines: string[] = [];
  for (const [line] of text.matchAll(/\S[^\r\n]*/g)) {
    if (line[0] !== '#' && lines.push(line.trimEnd()) > MOST_ENTRIES) break;
  }
  return lines;
}

export function looksLikeListing(body: Buffer, mediaType: string | null): boolean {
  if (HTML_START.test(body.toString('latin1', 0, 128)) || /^(image|audio|video|font)\//.test(mediaType ?? '')) return false;
  const start = decoded(unpacked(body, SNIFFED_BYTES).bytes);
  // Such files may quote a feed, or be full of URLs, without being a listing.
  if (/csv|json|script|css|markdown|mpegurl/.test(mediaType ?? '') && !/^\s*</.test(start)) return false;
  return dialectOf(start) !== null;
}

type Fields = Map<string, string>;

/** Each entry's fields. An entry ends at its end tag or where the next begins, and the first value of a field counts. */
function* xmlEntries(xml: string, format: Listing['format'], prefix: string): Generator<Fields> {
  const ownName = (name: string): string => (name.startsWith(prefix) ? name.slice(prefix.length) : name);
  let entry: Fields | undefined;
  let field: string | undefined;
  let value = '';
  let quoted = false;
  for (const token of xmlTokens(xml)) {
    if (token.type === 'text') {
      if (field && value.length <= LONGEST_FIELD)
        value += token.literal ? token.text : unescapeXml(token.text.trim().slice(0, LONGEST_FIELD + 1));
      continue;
    }
    if (field && value.trim() && value.length <= LONGEST_FIELD && !entry?.has(field)) entry?.set(field, value.trim());
    [field, value] = [undefined, ''];
    const name = ownName(token.name);
    const opens = token.type === 'open' && !token.empty;
    // An index's child may be written <sitemap><url>, which is still one entry.
    const misnamed = name === 'url' && entry?.get('tag') === 'sitemap';
    if (ENTRY_TAGS[format].includes(name) && !misnamed) {
      if (entry) yield entry;
      entry = opens ? new Map([['tag', name]]) : undefined;
      quoted = false;
      if (token.type === 'open' && format === 'feed') entry?.set('about', attributeOf(token.attributes, 'rdf:about') ?? '');
    } else if (name === 'source') {
      // In Atom it describes another feed, with links and dates of its own.
      quoted = opens;
    } else if (entry && token.type === 'open' && !quoted) {
      const href = name === 'link' ? attributeOf(token.attributes, 'href') : undefined;
      if (href === undefined && opens) field = misnamed ? 'loc' : FIELD_TAGS.has(name) ? name : undefined;
      else if (href && !entry.has('link') && (attributeOf(token.attributes, 'rel') ?? 'alternate') === 'alternate') entry.set('link', href);
    }
  }
  if (entry) yield entry;
}

function entryOf(fields: Fields, format: Listing['format'], base: string): ListingEntry | null {
  const identifier = [fields.get('guid'), fields.get('about')].find((id) => id && ABSOLUTE_URL.test(id));
  const written = format === 'sitemap' ? fields.get('loc') : (fields.get('link') ?? identifier);
  const url = written && resolveUrl(written, base);
  if (!url) return null;
  const entry: ListingEntry = { url, sitemap: fields.get('tag') === 'sitemap' };
  const date = DATE_TAGS.map((name) => fields.get(name)).find(Boolean) ?? '';
  // Without a zone, a time would be read as this machine's.
  const lastModified = Date.parse(date.replace(/^(\d{4}-\d\d-\d\d)[T ]([\d:.]+)$/, '$1T$2Z'));
  if (Number.isFinite(lastModified)) entry.lastModified = lastModified;
  const priority = Number.parseFloat(fields.get('priority')?.replace(',', '.') ?? '');
  if (priority >= 0 && priority <= 1) entry.priority = priority;
  const hours = PERIODS.get(fields.get('changefreq')?.toLowerCase() ?? '');
  if (hours) entry.changeEvery = hours * HOUR;
  return entry;
}

function* textEntries(text: string, truncated: boolean): Generator<Fields> {
  for (const line of linesOf(text).slice(0, truncated ? -1 : undefined)) {
    yield new Map(line.length <= LONGEST_FIELD && ABSOLUTE_URL.test(line) ? [['loc', line]] : []);
  }
}

/** Null when `body` is no sitemap or feed. Whatever can be read of a broken one is kept. */
export function parseListing(body: Buffer, url: string): Listing | null {
  const { bytes, truncated } = unpacked(body, LISTING_SIZE_LIMIT);
  const text = decoded(bytes);
  const dialect = dialectOf(text.slice(0, SNIFFED_BYTES));
  if (!dialect) return null;
  const listing: Listing = { format: dialect === 'text' ? 'sitemap' : dialect.format, entries: [], listed: 0, truncated };
  let urlText = 0;
  for (const fields of dialect === 'text' ? textEntries(text, truncated) : xmlEntries(text, dialect.format, dialect.prefix)) {
    if (listing.listed === MOST_ENTRIES || urlText > MOST_URL_TEXT) return { ...listing, truncated: true };
    listing.listed++;
    const entry = entryOf(fields, listing.format, url);
    urlText += entry?.url.length ?? 0;
    if (entry && entry.url.length <= MAX_URL_LENGTH) listing.entries.push(entry);
  }
  return listing;
}
