// An archive does not say what led to a URL, so that is worked out from the pages that came before it.
import { RecentMap } from '../../base/recent-map.ts';
import type { Kind } from '../../store/reader.ts';
import { type Link, toLink } from '../../url/parse.ts';
import { redirectTarget } from '../policy/redirects.ts';
import type { FetchedPage } from '../record/page.ts';

/** An imported page. Its version has no id until it is recorded. */
export interface Ancestor {
  id: number | null;
  /** Null for a page to which nothing led. */
  root: Pick<Ancestor, 'id'> | null;
}

export interface Mention {
  from: Ancestor;
  depth: number;
  isAsset: boolean;
}

/** Between this many and twice as many links are remembered. A page whose link is forgotten counts as a seed. */
const RECENT_LINKS = 100_000;
const ASSET_TYPE = /^(?:image|font|audio|video)\/|\/css$|script$|woff|wasm$/;

export function kindOf(link: Link, mediaType: string | null, mention?: Mention): Kind {
  if (link.key === '/robots.txt') return 'resource';
  return (mention?.isAsset ?? ASSET_TYPE.test(mediaType ?? '')) ? 'asset' : 'page';
}

export class Lineage {
  private readonly mentions = new RecentMap<string, Mention>(RECENT_LINKS);

  of({ origin, key }: Link): Mention | undefined {
    return this.mentions.get(origin + key);
  }

  note({ entry, exchange, facts }: FetchedPage, from: Ancestor): void {
    const target = redirectTarget(entry.url, exchange);
    if (entry.kind === 'resource') return;
    if (target !== null) this.mention([toLink(target)], { from, depth: entry.depth, isAsset: entry.kind === 'asset' });
    if (exchange.status >= 300) return;
    this.mention(facts.links, { from, depth: entry.depth + 1, isAsset: false });
    this.mention(facts.assets, { from, depth: entry.depth + 1, isAsset: true });
  }

  private mention(links: Link[], mention: Mention): void {
    for (const link of links) {
      if ((this.of(link)?.depth ?? Number.POSITIVE_INFINITY) > mention.depth) this.mentions.set(link.origin + link.key, mention);
    }
  }
}
