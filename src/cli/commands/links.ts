import type { Command } from 'commander';
import { addCommand, type CommonFlags } from '../common.ts';
import { printRows, warn } from '../output.ts';
import { graphFromCrawl, graphFromFile } from './graph.ts';

export function registerLinks(program: Command): void {
  addCommand(program, 'links <url>', 'list what a page links to, or what links to it', ['links https://example.org/about --in'])
    .option('--in', 'list the pages that link to it')
    .action(async (typed: string, flags: CommonFlags & { in?: boolean }) => {
      const graph = (await graphFromFile(flags)) ?? (await graphFromCrawl(flags));
      if (graph.nodeOf(typed) === null) warn(`${typed} is not in the graph: it is no page of it, and no page links to it.`);
      const rows = graph.links(typed, { incoming: flags.in }).map((url) => ({ url }));
      await printRows(rows, flags);
    });
}
