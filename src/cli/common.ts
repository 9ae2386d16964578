// What every command shares: the options that say where a crawl is kept, and how to open it.
import { type Command, Option } from 'commander';
import type { Place } from '../corpus/corpus.ts';
import type { OpenCrawl } from '../corpus/open.ts';
import { CHOICE } from '../export/kinds.ts';
import { warn } from './output.ts';
import { progressDisplay } from './work-progress.ts';

export interface CommonFlags extends Place {
  json?: boolean;
}

/** Adds a command that takes `--dir`, `--db`, `--name`, `--archive` and `--json`. */
export function addCommand(parent: Command, usage: string, summary: string, examples: string[] = []): Command {
  const command = parent.command(usage).description(summary).optionsGroup('Where the crawl is kept:');
  command
    .option('--dir <dir>', "the crawl's folder", './crawl')
    .addOption(new Option('--db <url>', 'keep the state in PostgreSQL: postgres://…').env('DRAGLINE_DB'))
    .option('--name <name>', 'with --db, the PostgreSQL schema (default: dragline)')
    .option('--archive <dir|s3://…>', 'keep the WARC files here')
    .optionsGroup('Options:')
    .option('--json', 'print one JSON object a line');
  if (examples.length > 0) command.addHelpText('after', `\nExamples:\n${examples.map((line) => `  dragline ${line}`).join('\n')}`);
  return command;
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] | false | undefined): string[] {
  return [...(earlier || []), value];
}

/** Adds `--content` and `--omit`, to a command that makes text or Markdown. */
export function addChoice(command: Command): Command {
  return command.option('--content <css>', CHOICE.content.help).option('--omit <css>', CHOICE.omit.help);
}

export function placeOf({ dir, db, name, archive }: CommonFlags): Place {
  return { dir, db: db || undefined, name, archive };
}

export async function withCorpus<Result>(flags: CommonFlags, use: (corpus: OpenCrawl) => Promise<Result>): Promise<Result> {
  const { openCorpus } = await import('../corpus/open.ts');
  const corpus = await openCorpus(placeOf(flags), warn);
  corpus.progress = progressDisplay();
  try {
    return await use(corpus);
  } finally {
    await corpus.close();
  }
}
