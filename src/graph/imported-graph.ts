// A graph from a file is kept beside the crawl's own, and the commands prefer it until it is forgotten.
import fs from 'node:fs';
import { DraglineError } from '../base/errors.ts';
import { exclusively, indexFile, withScratch } from '../corpus/indexes/folder.ts';
import { loadPacked, savePacked } from '../corpus/indexes/packed-file.ts';
import { GRAPH_VERSION, Graph, type PackedGraph } from './graph.ts';
import { type LinkGraph, rankGraph } from './ranked-graph.ts';

const graphFile = (dir: string): string => indexFile(dir, 'arcs.graph');
const ranksFile = (dir: string): string => indexFile(dir, 'arcs.ranks');

export async function importGraph(dir: string, arcFile: string): Promise<Graph> {
  const { graphFromArcFile } = await import('./arc-file.ts');
  const file = graphFile(dir);
  return exclusively(file, async () => {
    const packed = await withScratch(file, (scratch) => graphFromArcFile(arcFile, scratch));
    await savePacked(file, packed);
    return new Graph(packed);
  });
}

export async function importedGraph(dir: string): Promise<Graph | null> {
  if (!fs.existsSync(graphFile(dir))) return null;
  const packed = await loadPacked<PackedGraph>(graphFile(dir));
  if (packed?.version === GRAPH_VERSION) return new Graph(packed);
  throw new DraglineError(`The graph in ${dir} is damaged, or from another version. Run "dragline graph --arcs FILE" again.`);
}

export function rankImportedGraph(dir: string, graph: Graph): Promise<LinkGraph> {
  return rankGraph(graph, ranksFile(dir));
}

export function forgetImportedGraph(dir: string): void {
  for (const file of [graphFile(dir), ranksFile(dir)]) fs.rmSync(file, { force: true });
}
