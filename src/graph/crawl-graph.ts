import type { Corpus } from '../corpus/corpus.ts';
import { exclusively, indexFile, withScratch } from '../corpus/indexes/folder.ts';
import { loadPacked, savePacked } from '../corpus/indexes/packed-file.ts';
import { graphFromLinks } from './from-links.ts';
import { GRAPH_VERSION, Graph, type PackedGraph } from './graph.ts';
import { LinkTable } from './link-table.ts';
import { type LinkGraph, rankGraph } from './ranked-graph.ts';

const IMPORTANT_PAGES = 100_000;

/** What each open corpus was last given, so that a server pays one query for a graph that is up to date. */
const latest = new WeakMap<Corpus, { cursor: string; graph: Graph }>();
const ranked = new WeakMap<Graph, LinkGraph>();

/** The crawl's graph as it is now, without ranks. */
export async function currentGraph(corpus: Corpus): Promise<Graph> {
  const cursor = await corpus.store.cursor();
  const known = latest.get(corpus);
  if (known?.cursor === cursor) return known.graph;
  const table = await LinkTable.open(corpus);
  try {
    await table.update();
    const graph = known?.graph.packed.stamp === table.stamp ? known.graph : new Graph(await loadOrBuild(corpus, table));
    latest.set(corpus, { cursor, graph });
    return graph;
  } finally {
    table.close();
  }
}

function loadOrBuild(corpus: Corpus, table: LinkTable): Promise<PackedGraph> {
  const file = indexFile(corpus.dir, 'links.graph');
  return exclusively(table.database.file, async () => {
    const saved = await loadPacked<PackedGraph>(file);
    if (saved?.version === GRAPH_VERSION && saved.stamp === table.stamp) return saved;
    const built = await withScratch(file, (scratch) => graphFromLinks(table, scratch));
    await savePacked(file, built);
    return built;
  });
}

/** 0 for a page that is worth no more than the least, and 1 for the best. Ranks follow a power law, so the scale is logarithmic. */
export function importanceOf(graph: LinkGraph): { url: string; importance: number }[] {
  const top = graph.top(IMPORTANT_PAGES);
  if (top.length === 0) return [];
  const least = top[top.length - 1].rank;
  const range = Math.log(top[0].rank / least);
  return top.map(({ url, rank }) => ({ url, importance: range > 0 ? Math.log(rank / least) / range : 0 }));
}

/** The crawl's graph as it is now, ranked. New ranks are handed to the store, for the frontier. */
export async function openGraph(corpus: Corpus): Promise<LinkGraph> {
  const graph = await currentGraph(corpus);
  const publish = (fresh: LinkGraph): Promise<void> => corpus.store.saveImportance(importanceOf(fresh));
  const result = ranked.get(graph) ?? (await rankGraph(graph, indexFile(corpus.dir, 'links.ranks'), publish));
  ranked.set(graph, result);
  return result;
}
