import type { Command } from 'commander';
import { addCommand, type CommonFlags, withCorpus } from '../common.ts';
import { printLine, printRecord, printRows } from '../output.ts';

const inWords = (counts: Record<string, number>): string | null =>
  Object.entries(counts)
    .map(([name, count]) => `${name}: ${count}`)
    .join(', ') || null;

export function registerStatus(program: Command): void {
  addCommand(program, 'status', 'say whether the crawl runs, and count what it has fetched and what waits', [
    'status',
    'status --dir docs --json',
  ]).action((flags: CommonFlags) =>
    withCorpus(flags, async (crawl) => {
      const status = await (await import('../../api/run-state.ts')).statusOf(crawl);
      if (flags.json) return printRecord(status, flags);
      const { nodes = [], statuses, skippedBy, failedBy, state, stateDetail, ...counts } = status;
      const tallies = { statuses: inWords(statuses), skippedBy: inWords(skippedBy), failedBy: inWords(failedBy) };
      await printRecord({ state: stateDetail ? `${state}: ${stateDetail}` : state, ...counts, ...tallies }, flags);
      if (nodes.length > 0) await printLine('');
      await printRows(nodes, flags);
    }),
  );
}
