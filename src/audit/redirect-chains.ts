import { keyOf } from '../graph/graph.ts';
import { byUrl, type RedirectChain } from './findings.ts';
import { Mark, type Site } from './site.ts';
import type { Survey } from './survey.ts';

function followChain(start: number, url: string, redirects: Survey['redirects']): RedirectChain {
  const hops: string[] = [];
  const passed = new Set<number>();
  let id = start;
  for (let hop = redirects.get(id); hop && !passed.has(id); hop = redirects.get(id)) {
    passed.add(id);
    hops.push(String(hop.page.redirect));
    id = hop.to;
  }
  return { url, hops, loop: passed.has(id) };
}

/** Leaves out single redirects, and chains that are the tail of another. */
export function redirectChainsOf(site: Site): RedirectChain[] {
  const { redirects } = site.survey;
  const chains = [...redirects]
    .filter(([id, { page }]) => site.is(id, Mark.reached) && page.kind !== 'sitemap')
    .map(([id, { page }]) => followChain(id, page.url, redirects));
  const covered = new Set<string>();
  const whole: RedirectChain[] = [];
  for (const chain of chains.sort((a, b) => b.hops.length - a.hops.length || byUrl(a, b))) {
    if (covered.has(keyOf(chain.url)) || (chain.hops.length < 2 && !chain.loop)) continue;
    whole.push(chain);
    for (const hop of chain.hops) covered.add(keyOf(hop));
  }
  return whole;
}
