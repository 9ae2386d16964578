import { Base } from '../url/base.ts';
import { type Link, toLink } from '../url/parse.ts';
import { NOFOLLOW, NOINDEX, PASSWORD_FIELDS, SCRIPTS, WANT_ANCHOR_TEXT, WANT_ASSETS } from './assembly/protocol.ts';
import { decodeText } from './charset.ts';
import { findCssUrls } from './css.ts';
import { type Decompressed, decompressBody } from './decompress.ts';
import { forbiddenByHeader } from './directives.ts';
import { HtmlPage, staysOnPage } from './html.ts';
import { HrefResolver } from './links.ts';
import { LISTING_SIZE_LIMIT, type ListingEntry, looksLikeListing, parseListing } from './listing.ts';
import { sniffMediaType } from './media-type.ts';
import { findScriptUrls, isScript } from './modules.ts';
import { findPreloadedStyles } from './preload-lists.ts';
import { headerRefresh, htmlDialect, type Response } from './response.ts';
import type { TextPrint } from './scanner.ts';

export type { TextPrint };

/** The body is without chunk framing, but still in its Content-Encoding. */
export interface ScanRequest extends Response {
  maxSize: number;
  assets: boolean;
  linkTexts?: boolean;
  /** Pages are rendered, so each view after `#/` or `#!` is a page. */
  routes?: boolean;
  /** The user agent, for rules that name one crawler. */
  agent: string;
}

/** All that the crawl learns from a response. It survives structured cloning. */
export interface Facts {
  mediaType: string | null;
  format: 'html' | 'css' | 'sitemap' | 'feed' | 'other';
  truncated: boolean;
  title: string | null;
  canonical: string | null;
  noindex: boolean;
  /** `links` is filled all the same. */
  nofollow: boolean;
  /** Without repeats. */
  links: Link[];
  /** The URLs of those with `rel=nofollow`, if any. */
  nofollowLinks: Set<string> | null;
  /** By URL, what the links say. Only if asked for. */
  linkTexts?: Map<string, string[]>;
  /** Without repeats; empty unless asked for. */
  assets: Link[];
  /** Of a sitemap or feed: its usable entries, and how many it has in all. */
  entries: ListingEntry[];
  listed: number | null;
  scripts: number;
  passwordField: boolean;
  text: TextPrint | null;
}

export function scanDocument(request: ScanRequest): Facts {
  const { url, headers, agent } = request;
  const contentType: string | undefined = headers['content-type'];
  const decompressed = decompress(request, request.maxSize);
  const { body } = decompressed;
  const facts = noFacts(sniffMediaType(body, contentType), decompressed.truncated);
  const refresh = headerRefresh(request);
  let forbidden = forbiddenByHeader(headers['x-robots-tag'], agent);

  const isListing = looksLikeListing(body, facts.mediaType) && readListing(request, decompressed, facts);
  const dialect = isListing ? null : htmlDialect(body, facts.mediaType);
  if (dialect !== null) {
    const page = new HtmlPage(url, body, contentType, dialect | (request.assets ? WANT_ASSETS : 0));
    readPage(page, facts);
    facts.links = page.links(refresh, request.routes);
    if (request.assets) facts.assets = page.assets();
    facts.nofollowLinks = page.nofollowLinks();
    forbidden |= page.forbidden(agent);
    // A scan keeps either the text or its fingerprint.
    if (request.linkTexts) facts.linkTexts = new HtmlPage(url, body, contentType, dialect | WANT_ANCHOR_TEXT).linkTexts();
  } else {
    if (refresh !== null) facts.links.push(toLink(refresh));
    if (!isListing && facts.mediaType === 'text/css') facts.format = 'css';
    if (!isListing && request.assets) facts.assets = assetsOfFile(url, body, contentType, facts.mediaType);
  }
  facts.noindex = (forbidden & NOINDEX) !== 0;
  facts.nofollow = (forbidden & NOFOLLOW) !== 0;
  return facts;
}

function decompress({ body, headers }: Response, maxSize: number): Decompressed {
  return decompressBody(body, headers['content-encoding'], maxSize, headers['content-type']);
}

function noFacts(mediaType: string | null, truncated: boolean): Facts {
  return {
    mediaType,
    format: 'other',
    truncated,
    title: null,
    canonical: null,
    noindex: false,
    nofollow: false,
    links: [],
    nofollowLinks: null,
    assets: [],
    entries: [],
    listed: null,
    scripts: 0,
    passwordField: false,
    text: null,
  };
}

function readPage(page: HtmlPage, facts: Facts): void {
  facts.format = 'html';
  facts.title = page.title();
  facts.canonical = page.canonical();
  facts.scripts = page.scanner.count(SCRIPTS);
  facts.passwordField = page.scanner.count(PASSWORD_FIELDS) > 0;
  facts.text = page.scanner.textPrint();
}

/** False if the body turns out to be no sitemap or feed. */
function readListing(request: ScanRequest, decompressed: Decompressed, facts: Facts): boolean {
  const { body, truncated } = decompressed.truncated ? decompress(request, LISTING_SIZE_LIMIT) : decompressed;
  const listing = parseListing(body, request.url);
  if (listing === null) return false;
  Object.assign(facts, { format: listing.format, entries: listing.entries, listed: listing.listed });
  facts.truncated = truncated || listing.truncated;
  return true;
}

/** What a style sheet or a script loads. */
function assetsOfFile(url: string, body: Buffer, contentType: string | undefined, mediaType: string | null): Link[] {
  if (mediaType !== 'text/css' && !isScript(mediaType)) return [];
  const resolver = new HrefResolver(new Base(url, 'utf-8'));
  const text = decodeText(body, contentType);
  const named = (mediaType === 'text/css' ? findCssUrls : findScriptUrls)(text).map((span) => span.url);
  const preloaded = isScript(mediaType) ? findPreloadedStyles(text, named) : [];
  const urls = new Set([...named, ...preloaded].map((href) => (staysOnPage(href) ? null : resolver.resolve(href))));
  return [...urls].filter((found) => found !== null).map(toLink);
}
