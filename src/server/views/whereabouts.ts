// "Why was it not fetched?", for whatever people type there: a URL, a path, or a word of one.
import { parse as parseHost } from 'tldts';
import { explain, type Why } from '../../api/why.ts';
import type { Store } from '../../store/store.ts';
import type { Fate } from '../shapes.ts';
import { urlFilter } from './url-filter.ts';

const MOST_FATES = 12;
const HOSTS_WEIGHED = 1000;
/** A path is tried on this many hosts, the largest first. */
const HOSTS_TRIED = 3;
const URLS_SIFTED = 20_000;

const fateOf = ({ url, state, reason, detail }: Pick<Why, keyof Fate>): Fate => ({ url, state, reason, detail });

/** `admin` and `index.html` are paths. `example.org/a`, `localhost:8000` and any host of the crawl are not. */
async function urlsMeantBy(store: Store, typed: string): Promise<string[]> {
  if (/^https?:\/\//i.test(typed)) return [typed];
  const [first] = typed.split(/[/?]/);
  const named = first === '' ? null : URL.parse(`http://${first}`);
  const known = named ? await store.hosts({ contains: `//${named.host}`, limit: HOSTS_TRIED }) : [];
  const origins = known.map(({ origin }) => new URL(origin)).filter(({ host, hostname }) => [host, hostname].includes(named?.host ?? ''));
  if (origins.length > 0) return origins.map(({ origin }) => origin + typed.slice(first.length));

  const { isIcann, isIp, domain } = parseHost(first);
  const isHost = named !== null && (isIp || named.port !== '' || (isIcann && domain !== null));
  const hosts = (await store.hosts({ limit: HOSTS_WEIGHED })).sort((a, b) => b.fetched - a.fetched);
  const largest = hosts.slice(0, HOSTS_TRIED).filter(({ fetched }, i) => i === 0 || fetched * 10 > hosts[0].fetched);
  const asPaths = largest.map(({ origin }) => `${origin}/${typed.replace(/^\/+/, '')}`);
  // `setup.py` may be either.
  return isHost ? [typed, ...(typed === first && !isIp && !named.port ? asPaths : [])] : asPaths;
}

/** What became of the URLs that the text may mean, and of those that were found, hold it and were not fetched. */
export async function whereabouts(store: Store, typed: string): Promise<Fate[]> {
  const meant = await Promise.all((await urlsMeantBy(store, typed)).map((url) => explain(store, url)));
  const { stored, matches } = urlFilter(typed);
  const found = await store.urls({ states: ['skipped', 'failed', 'queued'], contains: stored, limit: matches ? URLS_SIFTED : MOST_FATES });
  const holding = found.urls.filter(({ url }) => matches?.(url) ?? true);
  // A guess that the crawl never came across is last.
  const [guesses, known] = [meant.filter(({ depth }) => depth === null), meant.filter(({ depth }) => depth !== null)];
  const fates = new Map([...known, ...holding, ...guesses].map((one) => [one.url, fateOf(one)]));
  return [...fates.values()].filter((fate, i) => i < MOST_FATES || guesses.some(({ url }) => url === fate.url));
}
