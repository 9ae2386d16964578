import { exclusively } from '../corpus/indexes/folder.ts';
import { loadPacked, savePacked } from '../corpus/indexes/packed-file.ts';
import type { Graph, GraphStats } from './graph.ts';
import { bestNodes, pageRank } from './page-rank.ts';

export interface RankedUrl {
  url: string;
  rank: number;
}

export interface LinkGraph {
  readonly stats: GraphStats;
  /** The distinct URLs that a URL links to, or that link to it, sorted. A redirect stands for its target. */
  links(url: string, options?: { incoming?: boolean }): string[];
  /** The URLs with the highest PageRank, best first. */
  top(limit: number): RankedUrl[];
  /** A URL's PageRank, or null if it is not in the graph. */
  rank(url: string): number | null;
}

interface SavedRanks {
  version: number;
  stamp: string;
  ranks: Float64Array;
}

function withRanks(graph: Graph, ranks: Float64Array): LinkGraph {
  return {
    stats: graph.stats,
    links: (url, options) => graph.links(url, options),
    top: (limit) => bestNodes(ranks, limit).map((node) => ({ url: graph.nameOf(node), rank: ranks[node] })),
    rank(url) {
      const node = graph.nodeOf(url);
      return node === null ? null : ranks[node];
    },
  };
}

/** Ranks the graph, unless `file` has its ranks already. `publish` runs before new ranks are saved, so a kill cannot skip it. */
export async function rankGraph(graph: Graph, file: string, publish?: (ranked: LinkGraph) => Promise<void>): Promise<LinkGraph> {
  const { version, stamp, backward } = graph.packed;
  return exclusively(file, async () => {
    const saved = await loadPacked<SavedRanks>(file);
    if (saved?.version === version && saved.stamp === stamp) return withRanks(graph, saved.ranks);
    const ranks = await pageRank(backward);
    const ranked = withRanks(graph, ranks);
    await publish?.(ranked);
    await savePacked(file, { version, stamp, ranks } satisfies SavedRanks);
    return ranked;
  });
}
