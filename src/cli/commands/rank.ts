import type { Command } from 'commander';
import { parseCount } from '../../base/units.ts';
import type { LinkGraph } from '../../graph/ranked-graph.ts';
import { addCommand, type CommonFlags } from '../common.ts';
import { printRows } from '../output.ts';
import { graphFromFile, withIndexes } from './graph.ts';

const ROWS_ON_A_SCREEN = 20;

async function rankedGraph(flags: CommonFlags): Promise<LinkGraph> {
  const imported = await graphFromFile(flags);
  if (imported) return (await import('../../graph/imported-graph.ts')).rankImportedGraph(flags.dir, imported);
  return withIndexes(flags, (await import('../../graph/crawl-graph.ts')).openGraph);
}

export function registerRank(program: Command): void {
  addCommand(program, 'rank', 'list pages by PageRank, best first', ['rank --limit 100'])
    .option('--limit <n>', `how many (default: ${ROWS_ON_A_SCREEN} in a table on a terminal, otherwise all)`)
    .action(async (flags: CommonFlags & { limit?: string }) => {
      const usual = process.stdout.isTTY && !flags.json ? ROWS_ON_A_SCREEN : Number.POSITIVE_INFINITY;
      const limit = flags.limit === undefined ? usual : parseCount(flags.limit, '--limit', 1);
      await printRows((await rankedGraph(flags)).top(limit), flags);
    });
}
