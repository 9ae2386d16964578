import type { Command } from 'commander';
import { UsageError } from '../../base/errors.ts';
import { addCommand, type CommonFlags, placeOf } from '../common.ts';
import { interruption } from '../interruption.ts';
import { tell, warn } from '../output.ts';

export function registerMcp(program: Command): void {
  addCommand(program, 'mcp', 'let an agent search and read the crawl, as an MCP server', ['mcp --dir /home/me/manual', 'mcp --allow-crawl'])
    .option('--allow-crawl', 'let the agent add URLs and crawl them')
    .option('--allow-private', 'let it do so at private addresses too')
    .action(async (flags: CommonFlags & { allowCrawl?: boolean; allowPrivate?: boolean }) => {
      const { allowCrawl, allowPrivate } = flags;
      if (allowPrivate && !allowCrawl) throw new UsageError('--allow-private needs --allow-crawl.');
      const { serveMcp } = await import('../../server/mcp/index.ts');
      if (process.stdin.isTTY) tell('This is for an MCP client to start. It speaks JSON-RPC on standard input and output; Ctrl-C ends it.');
      const signal = interruption();
      await serveMcp(placeOf(flags), { allowCrawl, allowPrivate, warn }, signal);
      // An index that is half built is not waited for. It survives being stopped at any point.
      process.exit(signal.aborted ? 130 : 0);
    });
}
