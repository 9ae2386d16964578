import { RecentMap } from '../../base/recent-map.ts';
import { isPrivateAddress } from '../../net/guard.ts';
import { MASK } from '../../net/head.ts';
import type { ParsedResponse } from '../../net/message.ts';
import { decompressBody } from '../../scan/decompress.ts';
import type { Facts } from '../../scan/document.ts';
import { parseContentType } from '../../scan/media-type.ts';
import { parseRobots } from '../../scan/robots.ts';
import type { Discovery, Entry, Rule } from '../../store/batch.ts';
import type { Kind } from '../../store/reader.ts';
import { hostnameOf } from '../../store/rows.ts';
import { type Link, toLink } from '../../url/parse.ts';
import { rootOf } from '../../url/scope.ts';
import { kindOf as importedKindOf } from '../import/lineage.ts';
import { unsendable } from '../import/request.ts';
import type { Settings } from '../options/table.ts';
import { Priority } from '../policy/priority.ts';
import { redirectTarget } from '../policy/redirects.ts';
import { type Rules, trustedName } from '../policy/rules.ts';
import { sitemapsOf } from '../policy/sitemaps.ts';
import { SeenFilter } from '../record/seen-filter.ts';
import { type ArchivedFetch, isImported } from './captures.ts';
import { linkOf, queuedRequestOf } from './queued-request.ts';

/** What earlier records have said of a URL. */
const Mention = { link: 0, asset: 1, sitemap: 2, robotsHop: 3 };
const RECENT_SEEDS = 10_000;
const LARGEST_ROBOTS = 1_000_000;

/** The crawler's own requests are GETs that ask for HTML and name no referrer, unless the user's headers, which are masked, say otherwise. */
function isFromBrowser(request = 'GET '): boolean {
  const headerOf = (name: string): string => new RegExp(`^${name}: (.*)`, 'im').exec(request)?.[1] ?? MASK;
  return (
    !request.startsWith('GET ') ||
    headerOf('referer') !== MASK ||
    !(headerOf('accept') === MASK || headerOf('accept').startsWith('text/html'))
  );
}

/** Works out why a URL was fetched that no stored link leads to. The archive does not say which URLs were seeds. */
export class Orphans {
  /** The origins whose sitemaps came before their seeds, and so before what they list was in the scope. */
  readonly earlySitemaps = new Set<string>();
  private readonly mentions = new SeenFilter();
  /** By origin. A host's sitemaps belong to its seed. */
  private readonly seeds = new RecentMap<string, string>(RECENT_SEEDS);

  constructor(
    private readonly settings: Settings,
    private readonly rules: Rules,
    /** The crawl's options are lost, so it may have followed links that the defaults do not. */
    private readonly guessesOptions: boolean,
  ) {}

  notePage({ origin, notes }: Entry, { links, assets }: Facts): void {
    if (notes.seed !== undefined) this.seeds.set(origin, notes.seed);
    if (!this.guessesOptions) return;
    for (const link of links) this.mentions.add(link.origin, link.key, Mention.link);
    for (const link of assets) this.mentions.add(link.origin, link.key, Mention.asset);
  }

  /** True for robots.txt, which is read on the way, and for what a page asked for in the browser. */
  isSideRequest(fetch: ArchivedFetch, response: ParsedResponse): boolean {
    if (queuedRequestOf(fetch) || isImported(fetch)) return false;
    const { url, request } = fetch;
    const link = toLink(url);
    if (link.key !== '/robots.txt' && !this.mentions.has(link.origin, link.key, Mention.robotsHop)) return isFromBrowser(request);
    const target = redirectTarget(url, response);
    const { body } = decompressBody(response.body, response.headers['content-encoding'], LARGEST_ROBOTS, response.headers['content-type']);
    const sitemaps = response.status === 200 ? sitemapsOf(link.origin, parseRobots(body, this.settings.userAgent), false) : [];
    for (const { link: map } of sitemaps) this.mentions.add(map.origin, map.key, Mention.sitemap);
    if (target !== null) this.mentions.add(toLink(target).origin, toLink(target).key, Mention.robotsHop);
    return true;
  }

  /** The URL's row, and if it must have been a seed, the rule that says so. */
  adopt(fetch: ArchivedFetch, { headers }: ParsedResponse): { discovery: Discovery; rule?: Rule } {
    const { url, response } = fetch;
    const link = linkOf(fetch);
    const kind = this.kindOf(link);
    const discovery: Discovery = { link, kind, depth: 0, lane: Priority.usual, via: null, root: null };
    const request = queuedRequestOf(fetch);
    if (isImported(fetch)) {
      const notes = { chosen: true, request: request && unsendable(request.method) };
      return { discovery: { ...discovery, kind: importedKindOf(link, parseContentType(headers['content-type']).mediaType), notes } };
    }
    if (request) return { discovery: { ...discovery, kind: 'page', notes: { chosen: true, request } } };
    if (kind === 'sitemap' && !this.seeds.get(link.origin)) this.earlySitemaps.add(link.origin);
    if (kind === 'sitemap') return { discovery: { ...discovery, notes: { seed: this.seeds.get(link.origin) } } };
    if (kind !== 'page' || this.mentions.has(link.origin, link.key, Mention.link)) return { discovery };
    if (this.settings.scope !== 'any' && this.rules.inScope(link)) return { discovery };
    // Only a host that was reached at a private address is known to have been named, and no other is given that trust.
    const address = response.headers['warc-ip-address'];
    const named = address && isPrivateAddress(address) && !this.settings.allowPrivate ? trustedName(hostnameOf(link.origin)) : undefined;
    const rule = { root: rootOf(url), named };
    this.rules.absorb(rule);
    return { discovery: { ...discovery, notes: { seed: url, chosen: true } }, rule };
  }

  private kindOf({ origin, key }: Link): Kind {
    if (key === '/sitemap.xml' || this.mentions.has(origin, key, Mention.sitemap)) return 'sitemap';
    return this.mentions.has(origin, key, Mention.asset) && !this.mentions.has(origin, key, Mention.link) ? 'asset' : 'page';
  }
}
