// What values are read against: a page's address and its language.
import { type FlatDocument, perDocument } from '../flat/document.ts';
import { baseUrl, linkHref, metaTagsOf } from '../flat/head.ts';

export function languageOf(document: FlatDocument): string | null {
  return document.attribute(0, 'lang') || document.attribute(0, 'xml:lang') || null;
}

const statedUrls = perDocument((document) => [linkHref(document, 'canonical') ?? '', metaTagsOf(document).get('og:url') ?? '']);

export const isWebUrl = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);

/** The addresses of a page: where it was fetched, then where it says that it lives. A saved file has only the latter. */
export function addressesOf(document: FlatDocument, url: string): string[] {
  return [url, ...statedUrls(document)].filter(isWebUrl);
}

/** Makes links absolute. A link stays as written when nothing says where the page lives. */
export function resolverFor(findBase: () => string): (link: string) => string {
  let base: string | undefined;
  return (link) => {
    base ??= findBase();
    return URL.parse(link, base || undefined)?.href ?? link.trim();
  };
}

export function linkResolver(document: FlatDocument, url: string): (link: string) => string {
  return resolverFor(() => baseUrl(document, addressesOf(document, url)[0] ?? ''));
}
