// What a site's owner wants to know of a crawl. Only the faults are held in memory, not the pages.
import type { Corpus } from '../corpus/corpus.ts';
import type { StoredPage } from '../store/reader.ts';
import { currentGraph } from './crawl-graph.ts';
import { type Graph, keyOf } from './graph.ts';
import { hasContent } from './link-recorder.ts';

export interface BrokenLink {
  url: string;
  status: number | null;
  /** The cause in one word, where there is no status to blame. */
  error: string | null;
  /** True for a link outside the scope, which `--check-links` tried. */
  external: boolean;
  /** The pages that link to it, directly or through redirects; failing those, the page or sitemap that led to it. */
  linkedFrom: string[];
}

export interface RedirectChain {
  url: string;
  /** Each URL that follows, to the last. In a loop, the last is one that came before. */
  hops: string[];
  loop: boolean;
}

export interface DuplicateGroup {
  url: string;
  copies: string[];
}

export interface Report {
  /** URLs that are still to be fetched. Unless this is 0, the report covers only a part of the site. */
  queued: number;
  broken: BrokenLink[];
  /** Chains of two redirects or more. */
  redirectChains: RedirectChain[];
  /** Pages that a sitemap or a feed lists and that no other page links to. */
  sitemapOnly: string[];
  duplicates: DuplicateGroup[];
}

const byUrl = (a: { url: string }, b: { url: string }): number => (a.url < b.url ? -1 : 1);

export async function buildReport(corpus: Corpus): Promise<Report> {
  const { queued } = await corpus.store.status();
  const until = await corpus.store.cursor();
  const graph = await currentGraph(corpus);
  const broken = new Map<string, BrokenLink>();
  const redirects = new Map<string, StoredPage>();
  const originals = new Map<string, string>();
  const sitemapOnly: string[] = [];
  for await (const pages of corpus.store.pages({ until, kinds: ['page', 'asset', 'check'] })) {
    for (const page of pages) {
      if (page.redirect) redirects.set(keyOf(page.url), page);
      else if (page.status === null || page.status >= 400) broken.set(page.url, brokenLink(page, graph));
      if (!hasContent(page)) continue;
      if (page.duplicateOf) originals.set(page.url, page.duplicateOf);
      if (page.fromSitemap && !isLinked(page.url, graph)) sitemapOnly.push(page.url);
    }
  }

  const chains = [...redirects.values()].map((page) => ({ page, ...followChain(page, redirects) }));
  for (const { page, loop } of chains) {
    if (!loop && !page.error) continue;
    const link = { ...brokenLink(page, graph), error: page.error ?? 'loop' };
    if (page.error || page.via === null || isLinked(page.url, graph)) broken.set(page.url, link);
  }
  return {
    queued,
    broken: [...broken.values()].sort(byUrl),
    redirectChains: wholeChains(chains.map(({ url, hops, loop }) => ({ url, hops, loop })).sort(byUrl)),
    sitemapOnly: sitemapOnly.sort(),
    duplicates: groupDuplicates(originals),
  };
}

function isLinked(url: string, graph: Graph): boolean {
  const node = graph.nodeOf(url);
  return node !== null && graph.neighbours(node, true).some((source) => source !== node);
}

function brokenLink({ url, status, error, kind, via }: StoredPage, graph: Graph): BrokenLink {
  const holders = graph.links(url, { incoming: true });
  return { url, status, error, external: kind === 'check', linkedFrom: holders.length === 0 && via ? [via] : holders };
}

function followChain(first: StoredPage, redirects: Map<string, StoredPage>): RedirectChain {
  const hops: string[] = [];
  const visited = new Set<StoredPage>();
  let page: StoredPage | undefined = first;
  for (; page?.redirect && !visited.has(page); page = redirects.get(keyOf(page.redirect))) {
    visited.add(page);
    hops.push(page.redirect);
  }
  return { url: first.url, hops, loop: page !== undefined };
}

/** Leaves out single redirects, and chains that are the tail of another. */
function wholeChains(chains: RedirectChain[]): RedirectChain[] {
  const covered = new Set<string>();
  const whole: RedirectChain[] = [];
  for (const chain of chains.toSorted((a, b) => b.hops.length - a.hops.length)) {
    if (covered.has(keyOf(chain.url)) || (chain.hops.length < 2 && !chain.loop)) continue;
    whole.push(chain);
    for (const hop of chain.hops) covered.add(keyOf(hop));
  }
  return whole;
}

/** `originals` maps each duplicate to the page that it repeats, which may be a duplicate too. */
function groupDuplicates(originals: Map<string, string>): DuplicateGroup[] {
  const groups = new Map<string, DuplicateGroup>();
  for (const copy of [...originals.keys()].sort()) {
    const visited = new Set<string>();
    let url = copy;
    for (let next = originals.get(url); next && !visited.has(url) && !groups.has(url); next = originals.get(url)) {
      visited.add(url);
      url = next;
    }
    const group = groups.get(url) ?? { url, copies: [] };
    groups.set(url, group);
    if (copy !== url) group.copies.push(copy);
  }
  return [...groups.values()].sort(byUrl);
}
