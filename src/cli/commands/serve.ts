import { once } from 'node:events';
import type { Command } from 'commander';
import { addCommand, type CommonFlags, placeOf } from '../common.ts';
import { interruption } from '../interruption.ts';
import { printJson, tell } from '../output.ts';

interface ServeFlags extends CommonFlags {
  port: string;
  host?: string;
  token?: string;
  allowPrivate?: boolean;
}

export function registerServe(program: Command): void {
  addCommand(program, 'serve', 'serve the dashboard, which starts, watches and steers a crawl, and the HTTP API', [
    'serve',
    'serve --dir docs --port 8000',
  ])
    .option('--port <n>', 'the port, or 0 for any free one', '7373')
    .option('--host <address>', 'listen here, not on loopback; needs a token')
    .option('--token <secret>', 'what every request must carry (default: DRAGLINE_TOKEN)')
    .option('--allow-private', 'let the dashboard and the API start from private addresses')
    .action(async (flags: ServeFlags) => {
      const { serve } = await import('../../server/index.ts');
      const { port, host, token, allowPrivate } = flags;
      const server = await serve(placeOf(flags), { port, host, token, allowPrivate });
      const interrupted = once(interruption(), 'abort');
      if (flags.json) await printJson({ url: server.url });
      else tell(`Dashboard: ${server.url}\nPress Ctrl-C to stop.`);
      await interrupted;
      if (server.isCrawling()) tell('Stopping the crawl that the dashboard started.');
      await server.close();
      process.exitCode = 130;
    });
}
