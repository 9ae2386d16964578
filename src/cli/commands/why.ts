import type { Command } from 'commander';
import { addCommand, type CommonFlags, withCorpus } from '../common.ts';
import { printable, printLine, printRecord } from '../output.ts';

export function registerWhy(program: Command): void {
  addCommand(program, 'why <url>', 'say why a URL was fetched or not, and which links led to it', [
    'why https://example.org/docs/old.html',
  ]).action((url: string, flags: CommonFlags) =>
    withCorpus(flags, async ({ store }) => {
      const why = await (await import('../../api/why.ts')).explain(store, url);
      if (flags.json) return printRecord(why, flags);
      const { chain, ...facts } = why;
      await printRecord(facts, flags);
      for (const [hop, link] of chain.length > 1 ? chain.entries() : []) await printLine(`${hop === 0 ? '\n  ' : '→ '}${printable(link)}`);
    }),
  );
}
