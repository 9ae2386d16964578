import { MAX_URL_LENGTH } from '../../scan/links.ts';
import type { Entry } from '../../store/batch.ts';
import type { QueuedRequest } from '../../store/rows.ts';
import { type Link, resolveUrl, toLink } from '../../url/parse.ts';
import { routeIn } from '../../url/route.ts';
import { redirected } from './requests.ts';

const REDIRECTS = new Set([300, 301, 302, 303, 307, 308]);
const LONGEST_CHAIN = 10;

export interface Hop {
  link: Link;
  /** The URLs that have redirected so far. */
  chain: string[];
  /** The link is one of them. */
  returns: boolean;
  request?: QueuedRequest;
}

/** A browser takes a route along, so the target has that of `url`. */
export function redirectTarget(url: string, { status, headers }: { status: number; headers: Record<string, string> }): string | null {
  const target = REDIRECTS.has(status) && headers.location !== undefined ? resolveUrl(headers.location, url) : null;
  return target && target + routeIn(url);
}

/** The next hop of a redirect. A chain may return once to a URL that it has passed, as a cookie gate does. */
export function nextHop(entry: Entry, target: string, status: number): Hop | { error: string } {
  const chain = [...(entry.notes.chain ?? []), entry.url];
  if (chain.length > LONGEST_CHAIN) return { error: `more than ${LONGEST_CHAIN} redirects in a row` };
  if (target.length > MAX_URL_LENGTH) return { error: `it redirects to a URL of more than ${MAX_URL_LENGTH} characters` };
  const link = toLink(target);
  const passed = chain.map(toLink).map(({ origin, key }) => origin + key);
  const returns = passed.includes(link.origin + link.key);
  if (returns && new Set(passed).size < passed.length) return { error: 'the redirects go in a circle' };
  const { request } = entry.notes;
  if (!request) return { link, chain, returns };
  const next = redirected(entry, request, status, link);
  return 'error' in next ? next : { ...next, chain, returns };
}
