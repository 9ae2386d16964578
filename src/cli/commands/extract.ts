import type { Command } from 'commander';
import { FORMULA_GUARD } from '../../export/kinds.ts';
import { addChoice, addCommand, collect } from '../common.ts';
import { FIELD_NAMES } from '../extract/fields.ts';
import type { ExtractFlags } from '../extract/run.ts';

export function registerExtract(program: Command): void {
  const command = addCommand(program, 'extract <file|url...>', 'read content or records from single pages, with no crawl', [
    'extract https://example.org/news/1 --fields title,markdown,meta',
    'extract https://example.org/app --render --format markdown',
    'extract saved/*.html.gz --schema products.json --format csv',
    'extract site.warc.gz --fields status,title,product',
  ])
    .option('--fields <a,b>', `any of ${FIELD_NAMES}, or parts such as product.price (default: title,text)`)
    .option('--schema <file>', "print the schema's records, one a line")
    .option('--format <format>', 'jsonl (default), csv, xlsx, or markdown for the Markdown alone')
    .option('--no-formula-guard', FORMULA_GUARD.help);
  addChoice(command)
    .option('--render', 'run each URL in Chromium first')
    .option('--delay <time>', 'the pause between requests to a host (default: 2s)')
    .option('--dns <ip[:port]>', 'ask only this resolver; repeatable', collect)
    .action(async (sources: string[], flags: ExtractFlags) => (await import('../extract/run.ts')).runExtract(sources, flags));
}
