// What a page's head says: its title, its meta tags, and the address that its links are read against.
import { decodeEntities } from '../../scan/entities.ts';
import { type FlatDocument, perDocument } from './document.ts';
import { Tag } from './names.ts';

/** One space for each run of white space, and none at the ends. */
export function squeeze(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export const titleOf: (document: FlatDocument) => string | null = perDocument((document) => {
  const title = document.tag.indexOf(Tag.title);
  return (title >= 0 && squeeze(decodeEntities(document.sourceOf(title), 'text'))) || null;
});

/** The content of the first meta tag of each name, property, itemprop or http-equiv that has any, by that name in lower case. */
export const metaTagsOf: (document: FlatDocument) => ReadonlyMap<string, string> = perDocument((document) => {
  const tags = new Map<string, string>();
  for (const meta of document.all(Tag.meta)) {
    const content = document.attribute(meta, 'content');
    if (!content?.trim()) continue;
    for (const attribute of ['name', 'property', 'itemprop', 'http-equiv']) {
      const name = document.attribute(meta, attribute)?.toLowerCase();
      if (name && !tags.has(name)) tags.set(name, squeeze(content));
    }
  }
  return tags;
});

/** The `href` of the first `link` with this relation. */
export function linkHref(document: FlatDocument, relation: string): string | undefined {
  const link = document.all(Tag.link).find((element) => document.attribute(element, 'rel')?.toLowerCase() === relation);
  return link === undefined ? undefined : document.attribute(link, 'href');
}

function webUrl(href: string | undefined, base: string): string | null {
  const url = href === undefined ? null : URL.parse(href, base || undefined);
  return url && /^https?:$/.test(url.protocol) ? url.href : null;
}

/** What relative links are resolved against: the page's `<base>`, or else its URL. A saved file goes by its canonical URL. */
export function baseUrl(document: FlatDocument, url: string): string {
  const address = webUrl(url, '') ?? webUrl(linkHref(document, 'canonical'), '') ?? url;
  const hrefs = document.all(Tag.base).flatMap((base) => document.attribute(base, 'href') ?? []);
  return webUrl(hrefs[0], address) ?? address;
}
