// The views that need an index of the whole crawl: search, the link graph, the report and the changes.

import { hasProcess, runStateOf } from '../../api/run-state.ts';
import { type ReportFormat, renderReport } from '../../audit/formats/render.ts';
import { buildReport } from '../../audit/report.ts';
import { plural } from '../../base/units.ts';
import type { OpenCrawl } from '../../corpus/open.ts';
import { writeOutput } from '../../export/output.ts';
import { currentGraph } from '../../graph/crawl-graph.ts';
import type { Graph } from '../../graph/graph.ts';
import { openSearch, type SearchIndex, type SearchOptions, type SearchResult } from '../../search/index.ts';
import { DEEPEST_RESULT } from '../../search/ranking.ts';
import type { Made } from '../downloads/shapes.ts';
import type { Audit, ChangedPage, Finding, FindingPlace, Indexed, Linked, Neighbour, Neighbourhood, Slice, Some } from '../shapes.ts';
import { aspectsOf, type ChangedPages, findChangedPages } from './changed-pages.ts';
import { type FindingQuery, Findings, findingOf } from './findings.ts';
import { Kept, type Source } from './kept.ts';
import { type Slicing, sliceOf } from './slices.ts';
import { urlFilter } from './url-filter.ts';

const RESULTS_AT_ONCE = { screen: 25, download: 100 };
const NEIGHBOURS_SHOWN = 14;
/** A home page may have a million neighbours. Those shown are picked from this many. */
const NEIGHBOURS_WEIGHED = 300;

type ChangeQuery = Slicing & { aspect?: string; urlContains?: string };

function neighboursOf(graph: Graph, url: string, incoming: boolean): Int32Array {
  const node = graph.nodeOf(url);
  return node === null ? new Int32Array() : graph.neighbours(node, incoming).filter((other) => other !== node);
}

/** With an aspect, a page shows only that. */
function changedAs(pages: ChangedPages, { aspect, urlContains }: ChangeQuery): ChangedPage[] {
  const { stored, matches = null } = urlFilter(urlContains);
  const hasUrl = matches ?? ((url: string): boolean => url.toLowerCase().includes(stored.toLowerCase()));
  const narrowed = (page: ChangedPage): ChangedPage =>
    aspect && page.change === 'changed' ? { ...page, values: page.values.filter(({ field }) => field === aspect) } : page;
  return [...pages.values()].filter((page) => (!aspect || aspectsOf(page).includes(aspect)) && hasUrl(page.url)).map(narrowed);
}

export class Indexes {
  private readonly graph: Kept<Graph>;
  private readonly words: Kept<SearchIndex>;
  private readonly report: Kept<Findings>;
  private readonly changedPages: Kept<ChangedPages>;

  constructor(private readonly corpus: OpenCrawl) {
    const source: Source = { mark: () => corpus.store.cursor(), isRunning: async () => hasProcess(await runStateOf(corpus)) };
    this.graph = new Kept(source, () => currentGraph(corpus));
    this.report = new Kept(source, async () => new Findings(await buildReport(corpus)));
    this.changedPages = new Kept(source, (known) => findChangedPages(corpus, known));
    this.words = new Kept(source, async (index) => {
      await index?.update();
      return index ?? openSearch(corpus);
    });
  }

  async search(query: string, options: SearchOptions): Promise<SearchResult[]> {
    return (await this.words.current()).search(query, options);
  }

  async matches({ q, ...slicing }: Slicing & { q: string }): Promise<Slice<SearchResult>> {
    const { value: index, staleSince } = await this.words.browse(slicing);
    const limit = RESULTS_AT_ONCE[slicing.whole ? 'download' : 'screen'];
    const rows = await index.search(q, { limit, offset: slicing.after });
    const end = slicing.after + rows.length;
    return { rows, next: rows.length < limit || end >= DEEPEST_RESULT ? null : String(end), staleSince };
  }

  async links(query: { url: string; incoming: boolean; offset: number; limit: number }): Promise<{ url: string }[]> {
    const graph = await this.graph.current();
    const node = graph.nodeOf(query.url);
    const nodes = node === null ? [] : graph.neighbours(node, query.incoming).slice(query.offset, query.offset + query.limit);
    return Array.from(nodes, (neighbour) => ({ url: graph.nameOf(neighbour) }));
  }

  async linked({ url, incoming, ...slicing }: Slicing & { url: string; incoming: boolean }): Promise<Slice<Linked>> {
    const { value: graph, staleSince } = await this.graph.browse(slicing);
    const { rows, ...rest } = sliceOf(neighboursOf(graph, url, incoming), slicing);
    return { rows: await this.describe(rows.map((node) => graph.nameOf(node))), ...rest, staleSince };
  }

  async neighbours(url: string, fresh: boolean): Promise<Neighbourhood> {
    const { value: graph, staleSince } = await this.graph.browse({ fresh });
    const side = (incoming: boolean): Promise<Some<Neighbour>> => this.pick(graph, incoming, neighboursOf(graph, url, incoming));
    return { incoming: await side(true), outgoing: await side(false), staleSince };
  }

  async audit(fresh: boolean): Promise<Audit & Indexed> {
    const { value: findings, staleSince } = await this.report.browse({ fresh });
    return { ...findings.audit(), staleSince };
  }

  async findings(query: FindingQuery & Slicing): Promise<Slice<Finding>> {
    const { value: findings, staleSince } = await this.report.browse(query);
    const { rows, ...rest } = sliceOf(findings.matching(query), query);
    return { rows: rows.map(findingOf), ...rest, staleSince };
  }

  async places(query: FindingQuery & Slicing): Promise<Slice<FindingPlace>> {
    const { value: findings, staleSince } = await this.report.browse(query);
    return { ...sliceOf(findings.places(query), query), staleSince };
  }

  async faults(query: Slicing & { url: string }): Promise<Slice<Finding>> {
    const { value: findings, staleSince } = await this.report.browse(query);
    const { rows, ...rest } = sliceOf(findings.about(query.url), query);
    return { rows: rows.map(findingOf), ...rest, staleSince };
  }

  async writeReport(format: ReportFormat, file: string): Promise<Made> {
    const findings = await this.report.current();
    const summary = findings.summary();
    await writeOutput(await renderReport(format, summary, findings.report), file);
    return { contents: `The findings on ${plural(findings.report.pages, 'page')}`, warnings: [summary.shortfall ?? []].flat() };
  }

  /** How many pages have changed in each way, the commonest first. */
  async aspects(fresh: boolean): Promise<[aspect: string, pages: number][]> {
    const counts = new Map<string, number>();
    for (const page of (await this.changedPages.browse({ fresh })).value.values()) {
      for (const aspect of aspectsOf(page)) counts.set(aspect, (counts.get(aspect) ?? 0) + 1);
    }
    return [...counts].sort(([, a], [, b]) => b - a);
  }

  async changed(query: ChangeQuery): Promise<Slice<ChangedPage>> {
    const { value: pages, staleSince } = await this.changedPages.browse(query);
    return { ...sliceOf(changedAs(pages, query), query), staleSince };
  }

  /** The same with a row for each value, for a table. */
  async changes(query: ChangeQuery): Promise<Slice<object>> {
    const pages = changedAs((await this.changedPages.browse(query)).value, query);
    const rows = pages.flatMap(({ values, ...page }) => (values.length > 0 ? values.map((value) => ({ ...page, ...value })) : [page]));
    return sliceOf(rows, query);
  }

  private async describe(urls: string[]): Promise<Linked[]> {
    const known = await this.corpus.store.lookup(urls);
    return urls.map((url, i) => {
      const { title = null, status = null, error = null } = known[i]?.page ?? {};
      return { url, title, status, error };
    });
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
    const known = await this.describe(best.map(({ url }) => url));
    const first = known.map(({ title, status, error }, i) => ({
      ...best[i],
      title,
      broken: status === null ? error !== null : status >= 400,
    }));
    return { first, total: nodes.length };
  }
}
