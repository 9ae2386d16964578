import type { RobotsRules } from '../../scan/robots.ts';
import type { Discovery, Entry } from '../../store/batch.ts';
import { resolveUrl, toLink } from '../../url/parse.ts';
import type { Settings } from '../options/table.ts';
import { Priority } from './priority.ts';

/** The protocol's own limit. */
const SITEMAP_SIZE = 50 * 2 ** 20;

/** What a sitemap lists has no depth, so under `--max-depth`, as under `--no-follow-links`, only those that the user gave are read. */
export function readsSitemaps({ sitemaps, maxDepth, followLinks }: Settings): boolean {
  return sitemaps && maxDepth === null && followLinks;
}

/** The sitemaps that robots.txt names, or else, with `guess`, the usual place for one. */
export function sitemapsOf(origin: string, { sitemaps }: RobotsRules, guess: boolean): Discovery[] {
  return (sitemaps.length === 0 && guess ? ['/sitemap.xml'] : sitemaps).flatMap((text) => {
    const url = resolveUrl(text, `${origin}/robots.txt`);
    return url === null ? [] : [{ link: toLink(url), kind: 'sitemap', depth: 0, lane: Priority.high, via: null, root: null }];
  });
}

/** Where a response is cut. A seed may turn out to be a sitemap, and only its name can tell before it is fetched. */
export function maxSizeOf({ kind, key, notes }: Entry, settings: Settings): number {
  const maybeSitemap = kind === 'sitemap' || (notes.seed !== undefined && /sitemap|\.xml(\.gz)?$/i.test(key));
  return maybeSitemap ? SITEMAP_SIZE : settings.maxSize;
}
