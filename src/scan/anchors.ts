import { withoutFragment } from '../url/base.ts';
import { hasRoute } from '../url/route.ts';
import { LINK, NOFOLLOW, REFRESH, WANT_ANCHOR_TEXT } from './assembly/protocol.ts';
import { forbiddenByHeader, refreshTarget } from './directives.ts';
import { HtmlPage, staysOnPage } from './html.ts';
import { sniffMediaType } from './media-type.ts';
import { headerRefresh, htmlDialect, type Response } from './response.ts';

export interface Anchor {
  to: string;
  text: string;
  /** The link says so, or its page does to all crawlers. */
  nofollow: boolean;
}

/** The links that `scanDocument` finds, in the page's order, with their repeats and their text. The body is already unpacked. */
export function scanAnchors(response: Response & { routes?: boolean }): Anchor[] {
  const { url, headers, body, routes = hasRoute(url) } = response;
  const dialect = htmlDialect(body, sniffMediaType(body, headers['content-type']));
  const page = dialect === null ? null : new HtmlPage(url, body, headers['content-type'], dialect | WANT_ANCHOR_TEXT);
  const forbidden = forbiddenByHeader(headers['x-robots-tag'], '') | (page?.forbidden('') ?? 0);

  const anchors: Anchor[] = [];
  const add = (to: string | null, text: string, flags: number): void => {
    if (to !== null) anchors.push({ to, text, nofollow: ((flags | forbidden) & NOFOLLOW) !== 0 });
  };
  if (page !== null) {
    const { resolver } = page;
    const views = routes ? page.routeResolver() : null;
    for (const { kind, value, anchorText, flags } of page.scanner.references(LINK | REFRESH)) {
      const href = kind === LINK ? value : refreshTarget(value);
      if (href === null) continue;
      const view = views?.resolve(href) ?? null;
      const staysHere = view === null ? kind === LINK && staysOnPage(href) && resolver.base.url === page.url : view === url;
      if (!staysHere) add(view ?? resolver.resolve(withoutFragment(href)), anchorText, flags);
    }
  }
  add(headerRefresh(response), '', 0);
  return anchors;
}
