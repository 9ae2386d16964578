// The views that need an index of the whole crawl: search, the link graph and the report.
import type { Report } from '../../audit/findings.ts';
import { buildReport } from '../../audit/report.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { currentGraph } from '../../graph/crawl-graph.ts';
import type { Graph } from '../../graph/graph.ts';
import { openSearch, type SearchIndex, type SearchOptions, type SearchResult } from '../../search/index.ts';
import type { Finding, FindingKind, Neighbour, Neighbourhood, Slice, Some } from '../shapes.ts';
import { Kept } from './kept.ts';

const FINDINGS_AT_ONCE = 100;
const RELATED_SHOWN = 3;
const NEIGHBOURS_SHOWN = 14;
/** A home page may have a million neighbours. Those shown are picked from this many. */
const NEIGHBOURS_WEIGHED = 300;

function findingsOf(report: Report): Record<FindingKind, Finding[]> {
  const { broken, malformed, fragments, unverified, unchecked, pageFaults, redirectChains, duplicates, sitemapOnly } = report;
  const finding = (url: string, related: string[], error: string | null = null, status: number | null = null): Finding => ({
    url,
    status,
    error,
    related: { first: related.slice(0, RELATED_SHOWN), total: related.length },
  });
  const worstFirst = (findings: Finding[]): Finding[] => findings.sort((a, b) => b.related.total - a.related.total);
  return {
    broken: worstFirst([
      ...broken.map(({ url, linkedFrom, error, status }) => finding(url, linkedFrom, error, status)),
      ...malformed.map(({ url, linkedFrom }) => finding(url, linkedFrom, 'malformed')),
      ...fragments.map(({ url, linkedFrom }) => finding(url, linkedFrom, 'fragment')),
    ]),
    unverified: worstFirst([
      ...unverified.map(({ url, linkedFrom, error, status }) => finding(url, linkedFrom, error, status)),
      ...unchecked.map(({ url, linkedFrom, reason }) => finding(url, linkedFrom, reason)),
    ]),
    pages: pageFaults.map(({ url, problem, detail }) => finding(url, detail === null ? [] : [detail], problem)),
    redirects: worstFirst(redirectChains.map(({ url, hops, loop }) => finding(url, hops, loop ? 'loop' : null))),
    duplicates: worstFirst(duplicates.map(({ url, copies }) => finding(url, copies))),
    orphans: sitemapOnly.map((url) => finding(url, [])),
  };
}

export class Indexes {
  private readonly graph: Kept<Graph>;
  private readonly words: Kept<SearchIndex>;
  private readonly report: Kept<Record<FindingKind, Finding[]>>;

  constructor(private readonly corpus: Corpus) {
    const cursor = (): Promise<string> => corpus.store.cursor();
    this.graph = new Kept(cursor, () => currentGraph(corpus));
    this.report = new Kept(cursor, async () => findingsOf(await buildReport(corpus)));
    this.words = new Kept(cursor, async (index) => {
      await index?.update();
      return index ?? openSearch(corpus);
    });
  }

  async search(query: string, options: SearchOptions, age: 'current' | 'recent'): Promise<SearchResult[]> {
    return (await this.words[age]()).search(query, options);
  }

  async links(query: { url: string; incoming: boolean; offset: number; limit: number }): Promise<{ url: string }[]> {
    const graph = await this.graph.current();
    const node = graph.nodeOf(query.url);
    const nodes = node === null ? [] : graph.neighbours(node, query.incoming).slice(query.offset, query.offset + query.limit);
    return Array.from(nodes, (neighbour) => ({ url: graph.nameOf(neighbour) }));
  }

  async neighbours(url: string): Promise<Neighbourhood> {
    const graph = await this.graph.recent();
    const node = graph.nodeOf(url);
    const side = (incoming: boolean): Promise<Some<Neighbour>> =>
      this.pick(graph, incoming, node === null ? new Int32Array() : graph.neighbours(node, incoming).filter((other) => other !== node));
    return { incoming: await side(true), outgoing: await side(false) };
  }

  async findings(kind: FindingKind, offset: number): Promise<Slice<Finding>> {
    const all = (await this.report.recent())[kind];
    const end = offset + FINDINGS_AT_ONCE;
    return { rows: all.slice(offset, end), next: end < all.length ? String(end) : null, total: all.length };
  }

  /** The best known pages that link here, or the least known that are linked to, since the best known of those are the menu. */
  private async pick(graph: Graph, incoming: boolean, nodes: Int32Array): Promise<Some<Neighbour>> {
    const weigh = (node: number): { url: string; inLinks: number } => ({
      url: graph.nameOf(node),
      inLinks: graph.neighbours(node, true).length,
    });
    const best = Array.from(nodes.subarray(0, NEIGHBOURS_WEIGHED), weigh)
      .sort((a, b) => (incoming ? b.inLinks - a.inLinks : a.inLinks - b.inLinks))
      .slice(0, NEIGHBOURS_SHOWN);
    const known = await this.corpus.store.lookup(best.map(({ url }) => url));
    const first = best.map((neighbour, i) => {
      const page = known[i]?.page;
      return { ...neighbour, title: page?.title ?? null, broken: page ? page.status === null || page.status >= 400 : false };
    });
    return { first, total: nodes.length };
  }
}
