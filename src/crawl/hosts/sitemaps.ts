import { Priority } from '../../frontier/front-queues.ts';
import type { Discovery } from '../../store/batch.ts';
import { resolveUrl, toLink } from '../../url/parse.ts';
import type { RobotsLesson } from './site.ts';

/** The sitemaps that robots.txt names, or else, with `guess`, the usual place for one. */
export function sitemapsOf(origin: string, { rules }: RobotsLesson, guess: boolean): Discovery[] {
  return (rules.sitemaps.length === 0 && guess ? ['/sitemap.xml'] : rules.sitemaps).flatMap((text) => {
    const url = resolveUrl(text, `${origin}/robots.txt`);
    return url === null ? [] : [{ link: toLink(url), kind: 'sitemap', depth: 0, lane: Priority.high, via: null, root: null }];
  });
}
