import { type Command, Option } from 'commander';
import { plural } from '../../base/units.ts';
import { flagOf } from '../../crawl/options/table.ts';
import type { ExportOptions } from '../../export/index.ts';
import { EXPORTS, type ExportKind, type ExportOption, type ExportSpec, FILTERS } from '../../export/kinds.ts';
import { addCommand, type CommonFlags, collect, withCorpus } from '../common.ts';
import { tuneForViews } from '../engine.ts';
import { tell, warn } from '../output.ts';

type ExportFlags = CommonFlags & Omit<ExportOptions, 'what'>;

async function run(what: ExportKind, flags: ExportFlags): Promise<void> {
  // Leaving by `exit` lets the export remove its temporary files.
  process.once('SIGINT', () => process.exit(130));
  const { exportCrawl } = await import('../../export/index.ts');
  tuneForViews();
  const isSaved = flags.out && flags.out !== '-';
  const { count, cursor } = await withCorpus(flags, (corpus) => {
    // Rows that run down the terminal are their own sign of progress, and a live line would break into them.
    if (!isSaved && process.stdout.isTTY) corpus.progress = undefined;
    return exportCrawl(corpus, { ...flags, what }, { warn, tell });
  });
  const place = isSaved ? ` to ${flags.out}` : '';
  tell(`Exported ${plural(count, EXPORTS[what].noun)}${place}. To get only what comes after, pass this cursor: --since ${cursor}`);
}

const groupOf = (name: string): string => (Object.hasOwn(FILTERS, name) ? 'Which pages:' : 'What to write:');

function optionOf(name: string, { takes, help, repeatable, required, negated }: ExportOption): Option {
  const flag = negated ? flagOf(name).replace('--', '--no-') : flagOf(name);
  const option = new Option(takes ? `${flag} <${takes}>` : flag, help).makeOptionMandatory(required === true).helpGroup(groupOf(name));
  return repeatable ? option.argParser(collect) : option;
}

export function registerExport(program: Command): void {
  const parent = program.command('export').description('write the crawl out as a table, Markdown, a mirror or a web archive');
  for (const [what, { summary, examples, options }] of Object.entries<ExportSpec>(EXPORTS)) {
    const command = addCommand(
      parent,
      what,
      summary,
      examples.map((flags) => `export ${what} ${flags}`),
    );
    for (const [name, option] of Object.entries(options)) command.addOption(optionOf(name, option));
    command.action((flags: ExportFlags) => run(what as ExportKind, flags));
  }
}
