import type { Command } from 'commander';
import { addCommand, type CommonFlags, placeOf, withCorpus } from '../common.ts';
import { printJson, tell } from '../output.ts';

interface ServeFlags extends CommonFlags {
  port: string;
  host?: string;
  token?: string;
}

function interruption(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}

export function registerServe(program: Command): void {
  addCommand(program, 'serve', 'serve the dashboard and the HTTP API, for a crawl that is running or not', [
    'serve',
    'serve --dir docs --port 8000',
  ])
    .option('--port <n>', 'the port, or 0 for any free one', '7373')
    .option('--host <address>', 'listen here, not on loopback; needs a token')
    .option('--token <secret>', 'what every request must carry (default: DRAGLINE_TOKEN)')
    .action((flags: ServeFlags) =>
      withCorpus(flags, async (crawl) => {
        const { serve } = await import('../../server/index.ts');
        const server = await serve(crawl, { port: flags.port, host: flags.host, token: flags.token, place: placeOf(flags) });
        const interrupted = interruption();
        if (flags.json) await printJson({ url: server.url });
        else tell(`Dashboard: ${server.url}\nPress Ctrl-C to stop.`);
        await interrupted;
        await server.close();
        process.exitCode = 130;
      }),
    );
}
