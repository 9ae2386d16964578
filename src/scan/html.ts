import { Base, withoutFragment } from '../url/base.ts';
import type { Link } from '../url/parse.ts';
import { withoutRoute } from '../url/route.ts';
import * as protocol from './assembly/protocol.ts';
import { assetUrlsIn, COMPOSITE_ASSETS } from './asset-urls.ts';
import { decodeAs, detectEncoding, readsAsUtf8 } from './charset.ts';
import { addresses, refreshTarget } from './directives.ts';
import { HrefResolver, LinkTable } from './links.ts';
import { twinOfModule } from './modules.ts';
import { RouteResolver } from './routes.ts';
import { Scanner } from './scanner.ts';

const MAX_TITLE_BYTES = 4096;
const MAX_LINK_TEXT = 200;
/** A page is scanned up to here, whatever the size limit. */
const MAX_PAGE_BYTES = 1 << 28;
const USUAL_ROOM = 1 << 22;
/** After this many usual pages, a scanner that grew for a huge one is let go. */
const PATIENCE = 100;

const table = new LinkTable();
let shared: Scanner | undefined;
let usualPages = 0;
/** That of the page scanned last. */
let resolver: HrefResolver | undefined;

function scannerFor(length: number): Scanner {
  usualPages = length > USUAL_ROOM ? 0 : usualPages + 1;
  if (usualPages === PATIENCE && shared !== undefined && shared.room > USUAL_ROOM) shared = undefined;
  shared ??= new Scanner((href) => table.numberOf(resolver?.resolve(href) ?? null));
  // Hrefs that a page had no budget left for are remembered as no URLs, which would be wrong on the next page.
  if (table.full || shared.hrefsAreFull() || resolver?.exhausted) {
    table.clear();
    shared.forgetHrefs();
  }
  return shared;
}

/** An empty href, or only a fragment, leads nowhere unless a `<base>` points elsewhere. */
export function staysOnPage(href: string): boolean {
  return href === '' || href[0] === '#';
}

/** A scanned page. All pages share one scanner, so each must be read before the next is made. */
export class HtmlPage {
  readonly scanner: Scanner;
  readonly resolver: HrefResolver;
  /** Without its route. */
  readonly url: string;

  constructor(
    url: string,
    private readonly body: Buffer,
    contentType: string | undefined,
    options: number,
  ) {
    this.url = withoutRoute(url);
    const encoding = detectEncoding(body, contentType);
    const bytes = body.length > MAX_PAGE_BYTES ? body.subarray(0, MAX_PAGE_BYTES) : body;
    let utf8 = readsAsUtf8(bytes, encoding) ? bytes : Buffer.from(decodeAs(bytes, encoding));
    if (utf8[0] === 0xef && utf8[1] === 0xbb && utf8[2] === 0xbf) utf8 = utf8.subarray(3);
    this.scanner = scannerFor(utf8.length);
    this.scanner.scan(utf8, options);
    const base = this.urlIn(protocol.BASE, new Base(this.url, encoding));
    this.resolver = resolver = new HrefResolver(new Base(base ?? this.url, encoding));
  }

  title(): string | null {
    const text = this.scanner.text(protocol.TITLE, 'text', MAX_TITLE_BYTES);
    return text?.replace(/[\t\n\f\r][\t\n\f\r ]*| [\t\n\f\r ]+/g, ' ').trim() || null;
  }

  canonical(): string | null {
    return this.urlIn(protocol.CANONICAL, this.resolver.base);
  }

  /** NOFOLLOW and NOINDEX, from the meta tags that are meant for this agent. */
  forbidden(agent: string): number {
    let forbidden = 0;
    for (const { value, flags } of this.scanner.references(protocol.ROBOTS)) if (addresses(value, agent)) forbidden |= flags;
    return forbidden;
  }

  /** `headerRefresh` is the URL that the Refresh header leads to. With `routes`, the views after `#/` are links too. */
  links(headerRefresh: string | null, routes = false): Link[] {
    const links = this.resolveAll(protocol.LINK);
    for (const { value } of this.scanner.references(protocol.REFRESH)) this.add(links, refreshTarget(value));
    this.add(links, headerRefresh);
    if (routes) this.addRoutes(links);
    return links;
  }

  routeResolver(): RouteResolver {
    return new RouteResolver(this.resolver, this.body);
  }

  private addRoutes(links: Link[]): void {
    const routes = this.routeResolver();
    for (const { kind, value } of this.scanner.references(protocol.LINK | protocol.REFRESH)) {
      table.addTo(links, table.numberOf(routes.resolve(kind === protocol.LINK ? value : (refreshTarget(value) ?? ''))));
    }
  }

  nofollowLinks(): Set<string> | null {
    if (this.scanner.count(protocol.NOFOLLOW_LINKS) === 0) return null;
    return new Set(this.resolveAll(protocol.LINK, protocol.NOFOLLOW).map(({ url }) => url));
  }

  /** By URL. The page must have been scanned with `WANT_ANCHOR_TEXT`. */
  linkTexts(): Map<string, string[]> {
    const texts = new Map<string, string[]>();
    const resolver = new HrefResolver(this.resolver.base);
    for (const { value, anchorText } of this.scanner.references(protocol.LINK)) {
      const url = anchorText === '' || staysOnPage(value) ? null : resolver.resolve(withoutFragment(value));
      if (url === null) continue;
      if (!texts.has(url)) texts.set(url, []);
      texts.get(url)?.push(anchorText.slice(0, MAX_LINK_TEXT));
    }
    return texts;
  }

  assets(): Link[] {
    const assets = this.resolveAll(protocol.ASSET);
    for (const reference of this.scanner.references(COMPOSITE_ASSETS)) {
      for (const url of assetUrlsIn(reference)) if (!staysOnPage(url)) this.add(assets, url);
    }
    for (const { url } of assets) this.add(assets, twinOfModule(url));
    return assets;
  }

  private resolveAll(kind: number, flags = 0): Link[] {
    const { base } = this.resolver;
    const list = table.startList();
    const count = this.scanner.resolve(kind, flags, table.settingsOf(base), kind === protocol.LINK && base.url !== this.url);
    for (let i = 0; i < count; i++) table.addTo(list, this.scanner.linkNumber(i));
    return list;
  }

  private add(list: Link[], href: string | null): void {
    if (href !== null && list.length < protocol.MAX_REFERENCES) table.addTo(list, table.numberOf(this.resolver.resolve(href)));
  }

  private urlIn(field: number, base: Base): string | null {
    const href = this.scanner.text(field, 'attribute', MAX_PAGE_BYTES);
    return href === null ? null : new HrefResolver(base).resolve(href);
  }
}
