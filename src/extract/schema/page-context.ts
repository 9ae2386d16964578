// What a schema's values are read against: the page's language and its address.
import { baseUrl, childElements, type Document, findElement, linkHref } from '../dom.ts';
import { isWebUrl, resolverFor } from '../values/page.ts';
import { JsonNode } from './json.ts';

export interface PageContext {
  language: string | null;
  /** What relative links are resolved against. */
  base(): string;
  resolve(link: string): string;
}

function addressOf(document: Document, url: string): string {
  if (isWebUrl(url)) return url;
  const shared = findElement(document, ({ name, attribs }) => name === 'meta' && attribs.property === 'og:url');
  return [linkHref(document, 'canonical') ?? '', shared?.attribs.content ?? ''].find(isWebUrl) ?? '';
}

export function pageContext(document: Document | JsonNode, url: string): PageContext {
  if (document instanceof JsonNode) {
    const base = (): string => (isWebUrl(url) ? url : '');
    return { language: null, base, resolve: resolverFor(base) };
  }
  const attributes = childElements(document)[0]?.attribs;
  let known: string | undefined;
  const base = (): string => {
    known ??= baseUrl(document, addressOf(document, url));
    return known;
  };
  return { language: attributes?.lang || attributes?.['xml:lang'] || null, base, resolve: resolverFor(base) };
}
