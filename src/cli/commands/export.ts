import type { Command } from 'commander';
import { plural } from '../../base/units.ts';
import { ALL_FIELDS, DEFAULT_FIELDS } from '../../export/fields.ts';
import type { ExportOptions } from '../../export/index.ts';
import { addChoice, addCommand, type CommonFlags, collect, withCorpus } from '../common.ts';
import { tuneCompiler } from '../engine.ts';
import { tell, warn } from '../output.ts';

type ExportFlags = CommonFlags & Omit<ExportOptions, 'what'>;

const NOUNS = { pages: 'page', records: 'record', links: 'link', changes: 'change', markdown: 'page', mirror: 'file', wacz: 'response' };

async function run(what: ExportOptions['what'], flags: ExportFlags): Promise<void> {
  // Leaving by `exit` lets the export remove its temporary files.
  process.once('SIGINT', () => process.exit(130));
  const { exportCrawl } = await import('../../export/index.ts');
  tuneCompiler();
  const isSaved = flags.out && flags.out !== '-';
  const { count, cursor } = await withCorpus(flags, (corpus) => {
    // Rows that run down the terminal are their own sign of progress, and a live line would break into them.
    if (!isSaved && process.stdout.isTTY) corpus.progress = undefined;
    return exportCrawl(corpus, { ...flags, what }, { warn, tell });
  });
  const place = isSaved ? ` to ${flags.out}` : '';
  tell(`Exported ${plural(count, NOUNS[what])}${place}. To get only what comes after, pass this cursor: --since ${cursor}`);
}

export function registerExport(program: Command): void {
  const parent = program.command('export').description('write the crawl out as a table, Markdown, a mirror or a web archive');
  const add = (what: ExportOptions['what'], summary: string, examples: string[]): Command =>
    addCommand(
      parent,
      what,
      summary,
      examples.map((flags) => `export ${what} ${flags}`),
    )
      .option('--only <pattern>', 'only URLs that match; repeatable', collect)
      .option('--unique', 'leave out duplicates')
      .option('--since <when>', 'only what has changed since a time, a duration such as 6h, a cursor, or the "last" such export')
      .action((flags: ExportFlags) => run(what, flags));
  const addTable: typeof add = (...described) =>
    add(...described)
      .option('--format <format>', "jsonl, csv or parquet (default: by --out's extension, or jsonl)")
      .option('--out <file>', 'write here, not to standard output');

  addChoice(addTable('pages', 'one row for each URL', ['> pages.jsonl', '--fields url,title,text --unique --out pages.parquet'])).option(
    '--fields <a,b>',
    `by default ${DEFAULT_FIELDS.join(', ')}; also ${ALL_FIELDS.slice(DEFAULT_FIELDS.length).join(', ')}`,
    collect,
  );
  addTable('records', 'the fields that a schema picks from each page', ['--schema shop.json --out products.csv']).requiredOption(
    '--schema <file>',
    'a schema, written by hand or by "dragline learn"',
  );
  addTable('links', 'one row for each link: from, to, text, nofollow', ["--only '/blog/' --format csv"]);
  const changes = addTable('changes', 'one row for each value that has changed: url, change, field, old, new, at', [
    '--fields product.price,product.availability --since last',
    '--schema list.json --key sku --since 7d --out changes.csv',
  ]);
  addChoice(changes)
    .option('--fields <a,b>', "the fields to compare, or parts of them such as product.price (default: a page's content and data)", collect)
    .option('--schema <file>', "compare this schema's records")
    .option('--key <field>', 'pair the records of list pages by this field');
  const markdown = add('markdown', "a folder with each page's main content as Markdown", [
    '--out docs',
    '--out docs --content main --omit .ad',
  ]);
  addChoice(markdown).requiredOption('--out <dir>', 'the folder');
  add('mirror', 'a copy of the site to browse offline', ['--out site']).requiredOption('--out <dir>', 'the folder');
  add('wacz', 'a web archive package, for replay', ['--out site.wacz']).requiredOption('--out <file>', 'the file');
}
