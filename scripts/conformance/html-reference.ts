// What the scanner should find, worked out the slow way from parse5's tree. The tests and the fuzzer compare the two.
import { type DefaultTreeAdapterTypes, html, parse } from 'parse5';
import { refreshTarget } from '../../src/scan/directives.ts';
import { type Facts, scanDocument } from '../../src/scan/document.ts';
import { resolveUrl } from '../../src/url/parse.ts';

type Element = DefaultTreeAdapterTypes.Element;

export interface Findings {
  links: string[];
  title: string | null;
}

export const PAGE_URL = 'http://a.test/dir/page?query';

export function scanHtml(page: string | Buffer, assets = false): Facts {
  const headers = { 'content-type': 'text/html; charset=utf-8' };
  return scanDocument({ url: PAGE_URL, headers, body: Buffer.from(page), maxSize: 2e7, assets, agent: 'dragline' });
}

export function byScanner(page: string): Findings {
  const { links, title } = scanHtml(page);
  return { links: links.map((link) => link.url).sort(), title };
}

export function byParse5(page: string): Findings {
  const elements = elementsOf(parse(page, { scriptingEnabled: false }));
  const named = (name: string): Element[] => elements.filter((element) => element.tagName === name && isHtml(element));
  const baseHref = named('base').flatMap((element) => attribute(element, 'href') ?? [])[0];
  const base = resolveUrl(baseHref ?? '', PAGE_URL) ?? PAGE_URL;
  const hrefs = elements.flatMap((element) => hrefOf(element, base !== PAGE_URL) ?? []);
  const title = named('title')[0]?.childNodes.map((node) => ('value' in node ? node.value : ''));
  return {
    links: [...new Set(hrefs.flatMap((href) => resolveUrl(href, base) ?? []))].sort(),
    title:
      title
        ?.join('')
        .replace(/[\t\n\f\r ]+/g, ' ')
        .trim() || null,
  };
}

function elementsOf(parent: DefaultTreeAdapterTypes.ParentNode, found: Element[] = []): Element[] {
  for (const node of parent.childNodes) {
    if (!('tagName' in node)) continue;
    found.push(node);
    elementsOf(node, found);
  }
  return found;
}

function isHtml(element: Element): boolean {
  return element.namespaceURI === html.NS.HTML;
}

function attribute(element: Element, name: string, prefix?: string): string | undefined {
  return element.attrs.find((found) => found.name === name && (found.prefix || undefined) === prefix)?.value;
}

function hrefOf(element: Element, hasBase: boolean): string | null | undefined {
  if (isHtml(element) && element.tagName === 'meta') {
    return attribute(element, 'http-equiv')?.toLowerCase() === 'refresh' ? refreshTarget(attribute(element, 'content')) : null;
  }
  const href = isHtml(element) ? htmlHref(element) : svgHref(element);
  return hasBase || /^[^#]/.test(href ?? '') ? href : null;
}

function htmlHref(element: Element): string | undefined {
  if (element.tagName === 'iframe' || element.tagName === 'frame') return attribute(element, 'src') || undefined;
  const rel = attribute(element, 'rel')?.toLowerCase().split(/\s+/) ?? [];
  const toPage =
    rel.some((word) => /^(alternate|canonical|next|prev|previous)$/.test(word)) && !rel.some((word) => /stylesheet|icon/.test(word));
  return /^(a|area)$/.test(element.tagName) || (element.tagName === 'link' && toPage) ? attribute(element, 'href') : undefined;
}

function svgHref(element: Element): string | undefined {
  if (element.tagName !== 'a' || element.namespaceURI !== html.NS.SVG) return undefined;
  return attribute(element, 'href') ?? attribute(element, 'href', 'xlink');
}
