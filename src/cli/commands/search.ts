import type { Command } from 'commander';
import { parseCount } from '../../base/units.ts';
import type { SearchResult } from '../../search/index.ts';
import { addCommand, type CommonFlags } from '../common.ts';
import { paint, printable, printLine, printRows, tell } from '../output.ts';
import { withIndexes } from './graph.ts';

function highlighted({ snippet, highlights }: SearchResult): string {
  const edges = [0, ...highlights.flat(), snippet.length];
  const pieces = edges.slice(1).map((end, i) => printable(snippet.slice(edges[i], end)));
  return pieces.map((piece, i) => (i % 2 === 1 ? paint('yellow', piece) : piece)).join('');
}

async function printForPeople(results: SearchResult[]): Promise<void> {
  for (const result of results) {
    await printLine(paint('bold', printable(result.title ?? result.url)));
    await printLine(`${paint('cyan', printable(result.url))}\n${highlighted(result)}\n`);
  }
}

export function registerSearch(program: Command): void {
  addCommand(program, 'search <query...>', 'find pages by their words', ['search connection pool', `search '"exact phrase"' --limit 3`])
    .option('--limit <n>', 'how many results', '10')
    // A query may begin with a dash, as when one looks for a flag in a manual.
    .allowUnknownOption()
    .action(async (words: string[], flags: CommonFlags & { limit: string }) => {
      const { DEEPEST_RESULT, openSearch } = await import('../../search/index.ts');
      const limit = parseCount(flags.limit, '--limit', 1, DEEPEST_RESULT);
      const query = words.join(' ');
      const results = await withIndexes(flags, async (corpus) => {
        const index = await openSearch(corpus);
        return index.search(query, { limit }).finally(() => index.close());
      });
      if (results.length === 0) tell(`No page matches ${query}`);
      if (process.stdout.isTTY && !flags.json) return printForPeople(results);
      const rows = results.map(({ url, title, snippet, score }) => ({ url, title, snippet, score }));
      await printRows(rows, flags);
    });
}
