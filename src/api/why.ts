import { parseSeed } from '../corpus/seed-list.ts';
import type { StoredRobots } from '../crawl/frontier/frontier.ts';
import { type Saved, settingsFrom } from '../crawl/options/settings.ts';
import type { Settings } from '../crawl/options/table.ts';
import type { Refusal } from '../crawl/policy/reasons.ts';
import { Rules } from '../crawl/policy/rules.ts';
import { Robots } from '../scan/robots.ts';
import type { State } from '../store/reader.ts';
import type { Store } from '../store/store.ts';
import { toLink } from '../url/parse.ts';
import { tagIn } from '../url/request-tag.ts';
import { routeIn } from '../url/route.ts';

const LONGEST_CHAIN = 1000;

export interface Why {
  url: string;
  state: State | 'unknown';
  /** One word, with the rule or the error in `detail`. */
  reason: string | null;
  detail: string | null;
  via: string | null;
  depth: number | null;
  /** The HTTP status, if there was a response. */
  status: number | null;
  /** For a sitemap or a feed, the number of its entries. */
  listed: number | null;
  /** The links that led here: a seed first, this URL last. */
  chain: string[];
}

export async function savedSettings(store: Store): Promise<Settings> {
  return settingsFrom((await store.recall<Saved>('settings')) ?? {});
}

async function judge(store: Store, url: string): Promise<Refusal | null> {
  const settings = await savedSettings(store);
  const link = toLink(url);
  const refusal = (await Rules.load(store, settings)).refusal(link, 'page', 0);
  if (refusal || settings.ignoreRobots) return refusal;
  const robots = (await store.metadataOf([link.origin])).find(({ topic }) => topic === 'robots');
  const verdict = robots && new Robots((JSON.parse(robots.value) as StoredRobots).rules).check(url);
  return verdict?.allowed === false ? { reason: 'robots', detail: verdict.rule ?? 'robots.txt' } : null;
}

/** What became of a URL, and why. One that was never stored is judged by the saved rules. */
export async function explain(store: Store, typed: string): Promise<Why> {
  const { url, httpFallback } = parseSeed(typed);
  const spellings = httpFallback ? [url, url.replace('https:', 'http:')] : [url];
  const tag = tagIn(typed);
  const found = await store.lookup(spellings.map((spelling) => spelling + (tag || routeIn(typed))));
  const known = found.find((one) => one && one.reason !== 'https') ?? found[0] ?? (tag ? null : await store.lastRequestTo(url));
  if (!known) {
    const { reason = null, detail = null } = (await judge(store, url)) ?? {};
    return { url, state: reason ? 'skipped' : 'unknown', reason, detail, via: null, depth: null, status: null, listed: null, chain: [] };
  }
  const chain = new Set([known.url]);
  for (
    let { via } = known;
    via !== null && !chain.has(via) && chain.size < LONGEST_CHAIN;
    via = (await store.lookup([via]))[0]?.via ?? null
  ) {
    chain.add(via);
  }
  const { state, reason, detail, via, depth, page } = known;
  return {
    url: known.url + tag,
    state,
    reason,
    detail,
    via,
    depth,
    status: page?.status ?? null,
    listed: page?.listed ?? null,
    chain: [...chain].reverse(),
  };
}
