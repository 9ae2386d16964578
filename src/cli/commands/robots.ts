import type { Command } from 'commander';
import { VERSION } from '../../base/built.ts';
import { addCommand, type CommonFlags, collect } from '../common.ts';
import { printRows } from '../output.ts';

const EXAMPLES = ['robots https://example.org/private/a', 'robots https://example.org/a --file robots.txt --agent Googlebot'];

export function registerRobots(program: Command): void {
  addCommand(program, 'robots <url...>', 'say whether robots.txt allows each URL', EXAMPLES)
    .option('--file <file>', "read this file instead of each host's own")
    .option('--agent <name>', 'the crawler to ask for', `dragline/${VERSION}`)
    .option('--dns <ip[:port]>', 'ask only this name server; repeatable', collect)
    .action(async (urls: string[], flags: CommonFlags & { file?: string; agent: string; dns?: string[] }) => {
      const { askRobots } = await import('../../api/robots.ts');
      await printRows(await askRobots(urls, flags), flags);
    });
}
