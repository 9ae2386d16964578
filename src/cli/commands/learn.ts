import type { Command } from 'commander';
import { addCommand, collect } from '../common.ts';
import type { LearnFlags } from '../learn/pages.ts';

export function registerLearn(program: Command): void {
  addCommand(program, 'learn [file|url...]', 'write a schema from example values, or by comparing pages', [
    'learn --examples examples.jsonl --out products.json',
    'learn saved/*.html --out products.json',
    "learn --dir shop --only '*/item/*' --out products.json",
  ])
    .requiredOption('--out <schema>', 'the file to write')
    .option('--examples <file>', 'JSON Lines of {"source": FILE or URL, "values": {"field": "text"}}')
    .option('--only <pattern>', "sample only the crawl's pages that match; repeatable", collect)
    .option('--delay <time>', 'the pause between requests to a host (default: 2s)')
    .option('--dns <ip[:port]>', 'ask only this resolver; repeatable', collect)
    .action(async (sources: string[], flags: LearnFlags) => {
      const { learn } = await import('../learn/run.ts');
      await learn(sources, flags);
    });
}
