// What a redirect's `Location` says beyond the URL that the store keeps: its fragment, or why it leads nowhere.
import { messageOf } from '../base/errors.ts';
import type { Corpus } from '../corpus/corpus.ts';
import type { StoredPage } from '../store/reader.ts';
import { fragmentOf, isMalformed } from './read/hrefs.ts';
import { Mark, type Site } from './site.ts';

/** By the number of the URL that redirects. */
export interface Locations {
  fragments: Map<number, string>;
  /** What is wrong, in words. */
  deadEnds: Map<number, string>;
}

const LONGEST_LOCATION = 200;

/** Null for one that hands over to another program, as `mailto:` does. */
function faultOf({ status, url }: StoredPage, location: string | undefined): string | null {
  if (location === undefined) return `it answers ${status} with no Location`;
  return isMalformed(location, url) ? `it redirects to ${location.slice(0, LONGEST_LOCATION)}` : null;
}

export async function readLocations(corpus: Corpus, site: Site): Promise<Locations> {
  const locations: Locations = { fragments: new Map(), deadEnds: new Map() };
  async function headersOf(id: number, page: StoredPage): Promise<Record<string, string> | undefined> {
    if (!site.is(id, Mark.reached) || page.kind === 'sitemap') return undefined;
    try {
      return (await corpus.content(page))?.headers;
    } catch (error) {
      corpus.warn(`The redirect of ${page.url} is not checked: ${messageOf(error)}`);
      return undefined;
    }
  }
  for (const [id, page] of site.survey.unfollowed) {
    const headers = await headersOf(id, page);
    const fault = headers && faultOf(page, headers.location);
    if (fault) locations.deadEnds.set(id, fault);
  }
  for (const [id, { page }] of site.survey.redirects) {
    const location = page.kind === 'asset' ? undefined : (await headersOf(id, page))?.location;
    if (location?.includes('#')) locations.fragments.set(id, fragmentOf(location));
  }
  return locations;
}
