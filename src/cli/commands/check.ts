import type { Command } from 'commander';
import { plural } from '../../base/units.ts';
import { addCommand, type CommonFlags, withCorpus } from '../common.ts';
import { printable, printJson, printLine, tell } from '../output.ts';

export function registerCheck(program: Command): void {
  addCommand(program, 'check', 'verify the store against the archive, and name what is damaged', ['check --dir docs']).action(
    (flags: CommonFlags) =>
      withCorpus(flags, async (crawl) => {
        const damages = (await import('../../api/check.ts')).checkCrawl(crawl);
        let problems = 0;
        let next = await damages.next();
        for (; !next.done; next = await damages.next()) {
          problems++;
          await (flags.json ? printJson(next.value) : printLine(printable(`${next.value.where}: ${next.value.problem}`)));
        }
        const verdict = problems === 0 ? 'all is whole' : `${plural(problems, 'problem')}. Restore what is named from a backup`;
        tell(`Checked ${plural(next.value, 'version')} against the archive: ${verdict}.`);
        if (problems > 0) process.exitCode = 1;
      }),
  );
}
