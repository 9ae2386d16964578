// All that the report needs of one response. The references come from the crawl's own scanner, so they are the ones that it followed.
import type { Content, ContentSource } from '../../corpus/corpus.ts';
import { storable } from '../../corpus/indexes/database.ts';
import { contentStep } from '../../corpus/work/pages.ts';
import type { Step } from '../../corpus/work/runner.ts';
import { parseBody } from '../../extract/flat/parse.ts';
import { keyOf } from '../../graph/graph.ts';
import * as protocol from '../../scan/assembly/protocol.ts';
import { assetUrlsIn, COMPOSITE_ASSETS } from '../../scan/asset-urls.ts';
import { decodeText } from '../../scan/charset.ts';
import { findCssUrls } from '../../scan/css.ts';
import { forbiddenByHeader, refreshTarget } from '../../scan/directives.ts';
import { HtmlPage, staysOnPage } from '../../scan/html.ts';
import { HrefResolver } from '../../scan/links.ts';
import { parseListing } from '../../scan/listing.ts';
import { findScriptUrls, isScript } from '../../scan/modules.ts';
import { headerRefresh, htmlDialect } from '../../scan/response.ts';
import type { Reference as Scanned } from '../../scan/scanner.ts';
import type { StoredPage } from '../../store/reader.ts';
import { Base, withoutFragment } from '../../url/base.ts';
import type { Role } from '../findings.ts';
import { fragmentOf, isMalformed, leadsNowhere } from './hrefs.ts';
import { altTextsOf, idsOf, type Outline, outlineOf } from './outline.ts';

const LONGEST_TEXT = 120;
const LONGEST_HREF = 2000;
const LINKS = protocol.LINK | protocol.REFRESH;
const ASSETS = protocol.ASSET | COMPOSITE_ASSETS;

export interface Reference {
  role: Role;
  href: string;
  text: string;
  /** Null for a malformed link. */
  target: { key: string; url: string } | null;
}

export interface Traits {
  /** Of an HTML page that is whole and does not send its reader on. */
  outline?: Outline;
  isHtml?: boolean;
  nofollow?: boolean;
  noindex?: boolean;
  /** Its canonical URL is another's. */
  isAlias?: boolean;
  isSitemap?: boolean;
}

export interface PageFacts extends Traits {
  references: Reference[];
  /** What a fragment may name, if that is known. */
  ids?: string[];
}

/** The references of one document, without repeats. */
class References {
  readonly all: Reference[] = [];
  private readonly seen = new Set<string>();

  constructor(private readonly resolver: HrefResolver) {}

  add(role: Role, href: string, text = '', url = this.resolver.resolve(withoutFragment(href))): void {
    if (url === null && !isMalformed(href, this.resolver.base.url)) return;
    const name = `${role} ${href}\n${text}`;
    if (this.seen.has(name)) return;
    this.seen.add(name);
    const target = url === null ? null : { key: keyOf(url), url };
    this.all.push({ role, href: storable(href.slice(0, LONGEST_HREF)), text: storable(text.slice(0, LONGEST_TEXT)), target });
  }
}

function hrefsOf(scanned: Scanned): string[] {
  if (scanned.kind === protocol.LINK) return [scanned.value];
  return scanned.kind === protocol.REFRESH ? [refreshTarget(scanned.value) ?? []].flat() : assetUrlsIn(scanned);
}

function factsOfHtml({ url, truncated, rendered }: StoredPage, { headers, body }: Content, dialect: number, agent: string): PageFacts {
  const document = parseBody(body, headers['content-type'], dialect === protocol.IS_XML);
  const page = new HtmlPage(url, body, headers['content-type'], dialect | protocol.WANT_ASSETS | protocol.WANT_ANCHOR_TEXT);
  const { resolver } = page;
  const ids = truncated ? null : idsOf(document);
  const altTexts = altTextsOf(document);
  const canonical = page.canonical();
  const references = new References(resolver);
  const refresh = headerRefresh({ url, headers, body });
  const routes = rendered && page.routeResolver();
  let sendsOn = refresh !== null;
  let canonicalToFind = canonical;

  for (const scanned of page.scanner.references(LINKS | ASSETS)) {
    for (const href of hrefsOf(scanned)) {
      const view = scanned.kind === protocol.LINK ? routes?.resolve(href) : null;
      if (view) {
        if (view !== url) references.add('link', href, scanned.anchorText, view);
      } else if (scanned.kind & ASSETS) {
        if (!staysOnPage(href)) references.add('asset', href, altTexts.get(href));
      } else if (staysOnPage(href) && resolver.base.url === page.url) {
        // A manual has thousands of these, and only those that lead nowhere need keeping.
        if (ids && leadsNowhere(fragmentOf(href), ids)) references.add('link', href, scanned.anchorText, url);
      } else if (canonicalToFind !== null && scanned.anchorText === '' && resolver.resolve(href) === canonicalToFind) {
        references.add('canonical', href);
        canonicalToFind = null;
      } else {
        sendsOn ||= scanned.kind === protocol.REFRESH && resolver.resolve(href) !== url;
        references.add('link', href, scanned.anchorText);
      }
    }
  }
  if (refresh !== null) references.add('link', refresh);

  const forbidden = forbiddenByHeader(headers['x-robots-tag'], agent) | page.forbidden(agent);
  const isJudged = !sendsOn && !truncated;
  return {
    references: references.all,
    ids: isJudged && ids ? [...ids] : undefined,
    outline: isJudged ? outlineOf(document, (href) => resolver.resolve(href)) : undefined,
    isHtml: true,
    nofollow: (forbidden & protocol.NOFOLLOW) !== 0,
    noindex: (forbidden & protocol.NOINDEX) !== 0,
    isAlias: canonical !== null && keyOf(canonical) !== keyOf(url),
  };
}

function factsOf(page: StoredPage, content: Content, agent: string): PageFacts {
  const { headers, body } = content;
  const dialect = page.listed === null ? htmlDialect(body, page.contentType) : null;
  if (dialect !== null) return factsOfHtml(page, content, dialect, agent);
  const references = new References(new HrefResolver(new Base(page.url, 'utf-8')));
  const listing = page.listed === null ? null : parseListing(body, page.url);
  for (const { url } of listing?.entries ?? []) references.add('listing', url, '', url);
  if (!listing && (page.contentType === 'text/css' || isScript(page.contentType))) {
    const findUrls = isScript(page.contentType) ? findScriptUrls : findCssUrls;
    for (const { url } of findUrls(decodeText(body, headers['content-type']))) if (!staysOnPage(url)) references.add('asset', url);
  }
  return { references: references.all, isSitemap: listing?.format === 'sitemap' };
}

/** `agent` is the crawl's user agent, for robots tags that name one crawler. */
export function factsStep(source: ContentSource, agent: string): Step<StoredPage, PageFacts> {
  return contentStep(source, (page, content) => factsOf(page, content, agent));
}
