import type { Command } from 'commander';
import { addCommand, type CommonFlags, withCorpus } from '../common.ts';
import { printLine, printRecord, printRows } from '../output.ts';

const inWords = (counts: Record<string, number>): string | null =>
  Object.entries(counts)
    .map(([name, count]) => `${name}: ${count}`)
    .join(', ') || null;

export function registerStatus(program: Command): void {
  addCommand(program, 'status', 'count what has been fetched, and what waits', ['status', 'status --dir docs --json']).action(
    (flags: CommonFlags) =>
      withCorpus(flags, async ({ store }) => {
        const status = await store.status();
        if (flags.json) return printRecord(status, flags);
        const { nodes = [], statuses, skippedBy, failedBy, ...counts } = status;
        await printRecord({ ...counts, statuses: inWords(statuses), skippedBy: inWords(skippedBy), failedBy: inWords(failedBy) }, flags);
        if (nodes.length > 0) await printLine('');
        await printRows(nodes, flags);
      }),
  );
}
