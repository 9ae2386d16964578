import type { Command } from 'commander';
import type { Damage } from '../../api/check.ts';
import { plural } from '../../base/units.ts';
import { addCommand, type CommonFlags, placeOf, withCorpus } from '../common.ts';
import { printable, printJson, printLine, tell, warn } from '../output.ts';

/** Prints each finding as it comes. */
async function printAll<Result>(
  findings: AsyncGenerator<Damage & { remedy?: string }, Result>,
  flags: CommonFlags,
): Promise<{ count: number; result: Result }> {
  for (let count = 0; ; count++) {
    const next = await findings.next();
    if (next.done) return { count, result: next.value };
    const { where, problem, remedy } = next.value;
    const line = remedy ? `${where}: ${problem.replace(/\.$/, '')}. ${remedy}` : `${where}: ${problem}`;
    await (flags.json ? printJson(next.value) : printLine(printable(line)));
  }
}

function check(flags: CommonFlags): Promise<void> {
  return withCorpus(flags, async (crawl) => {
    const { count, result } = await printAll((await import('../../api/check.ts')).checkCrawl(crawl), flags);
    const verdict =
      count === 0 ? 'all is whole' : `${plural(count, 'problem')}. Restore what is named from a backup, or run "check --repair"`;
    tell(`Checked ${plural(result, 'version')} against the archive: ${verdict}.`);
    if (count > 0) process.exitCode = 1;
  });
}

async function repair(flags: CommonFlags): Promise<void> {
  const { count, result } = await printAll((await import('../../api/repair.ts')).repairCrawl(placeOf(flags)), flags);
  const { queued, rebuilt } = result;
  if (rebuilt) {
    if (!rebuilt.withOptions) warn("The archive does not hold the crawl's options. Repeat them when you go on, or the defaults apply.");
    tell(
      `Rebuilt the store: ${plural(rebuilt.pages, 'page')} fetched, and ${queued} queued. To go on, run the crawl again with its seeds.`,
    );
  } else if (count === 0) {
    tell('There is nothing to repair.');
  } else {
    tell(`Repaired ${plural(count, 'problem')}.${queued > 0 ? ` "dragline crawl" fetches ${plural(queued, 'URL')} again.` : ''}`);
  }
}

export function registerCheck(program: Command): void {
  addCommand(program, 'check', 'verify the store against the archive, and name what is damaged', ['check --dir docs', 'check --repair'])
    .option('--repair', 'queue again what is damaged; with no usable store, build one from the archive')
    .action((flags: CommonFlags & { repair?: boolean }) => (flags.repair ? repair(flags) : check(flags)));
}
