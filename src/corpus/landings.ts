// Where seeds have led. That is what shows two rows of a list to be one site.
import type { StoreReader, UrlStatus } from '../store/reader.ts';
import { toLink } from '../url/parse.ts';
import { siteOf } from '../url/scope.ts';
import { parseSeed } from './seed-list.ts';

const MOST_HOPS = 12;

export interface Landing {
  /** The same for seeds that differ only in the scheme or in `www.`, and for those that redirect to one page. */
  site: string;
  /** What has become of the last URL on the way. */
  status: UrlStatus | null;
}

function nextUrl(status: UrlStatus | null): string | null {
  if (status?.reason === 'https') return status.url.replace(/^https:/, 'http:');
  return status?.page?.redirect ?? null;
}

/** By seed, as typed. It costs one query for each hop, so give it a batch. */
export async function landingsOf(store: StoreReader, seeds: Iterable<string>): Promise<Map<string, Landing>> {
  const landings = new Map<string, Landing>();
  let underWay = [...new Set(seeds)].map((seed) => ({ seed, url: parseSeed(seed).url }));
  for (let hops = 0; hops < MOST_HOPS && underWay.length > 0; hops++) {
    const statuses = await store.lookup(underWay.map(({ url }) => url));
    underWay = underWay.flatMap(({ seed, url }, at) => {
      const { origin, key } = toLink(url);
      landings.set(seed, { site: siteOf(origin) + key, status: statuses[at] });
      const next = nextUrl(statuses[at]);
      return next === null ? [] : [{ seed, url: next }];
    });
  }
  return landings;
}
