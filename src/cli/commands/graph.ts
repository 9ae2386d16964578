import type { Command } from 'commander';
import type { Corpus } from '../../corpus/corpus.ts';
import type { Graph } from '../../graph/graph.ts';
import { addCommand, type CommonFlags, withCorpus } from '../common.ts';
import { tuneForViews } from '../engine.ts';
import { printRecord, tell } from '../output.ts';

const PATIENCE_MILLISECONDS = 2000;

/** Opens the crawl for a command that needs an index, and tells a person why, if that takes long. */
export function withIndexes<Result>(flags: CommonFlags, use: (corpus: Corpus) => Promise<Result>): Promise<Result> {
  tuneForViews();
  const explain = (): void => tell('Bringing the index up to date. It is safe to stop: the next run goes on from there.');
  const timer = process.stderr.isTTY ? setTimeout(explain, PATIENCE_MILLISECONDS) : undefined;
  return withCorpus(flags, use).finally(() => clearTimeout(timer));
}

/** The graph that `graph --arcs` left in the folder, if any. */
export async function graphFromFile({ dir, json }: CommonFlags): Promise<Graph | null> {
  const { importedGraph } = await import('../../graph/imported-graph.ts');
  const graph = await importedGraph(dir);
  if (graph && !json) tell('This is the graph from --arcs. "dragline graph" replaces it with that of a crawl.');
  return graph;
}

export async function graphFromCrawl(flags: CommonFlags): Promise<Graph> {
  const { currentGraph } = await import('../../graph/crawl-graph.ts');
  return withIndexes(flags, currentGraph);
}

export function registerGraph(program: Command): void {
  addCommand(program, 'graph', 'build the link graph, and print its size', ['graph', 'graph --arcs links.tsv.gz --dir graph'])
    .option('--arcs <file>', 'build it from lines of "from TAB to", not from a crawl; - is standard input')
    .action(async (flags: CommonFlags & { arcs?: string }) => {
      const { forgetImportedGraph, importGraph } = await import('../../graph/imported-graph.ts');
      const graph = flags.arcs === undefined ? await graphFromCrawl(flags) : await importGraph(flags.dir, flags.arcs);
      if (flags.arcs === undefined) forgetImportedGraph(flags.dir);
      await printRecord(graph.stats, flags);
    });
}
