import { type CrawlOptions, withConfig } from '../../api/options.ts';
import { Session } from '../../api/session.ts';
import { plural } from '../../base/units.ts';
import type { Ending } from '../../crawl/loop.ts';
import { tuneEngine } from '../engine.ts';
import { printJson, tell } from '../output.ts';
import { progressDisplay } from '../work-progress.ts';
import { Progress } from './progress.ts';
import { describeScope } from './scope.ts';
import { summarize } from './summary.ts';

export const INTERRUPTED = 130;

/** The first signal lets requests in flight finish. The second leaves at once, which loses nothing either. */
function stopOnSignals(session: Session, progress: Progress): () => void {
  let asked = false;
  const stop = (): void => {
    if (asked) process.exit(INTERRUPTED);
    asked = true;
    progress.say('Stopping: the requests in flight may finish. Press Ctrl-C again to leave at once.');
    session.stop({ patient: true });
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  return () => process.off('SIGINT', stop).off('SIGTERM', stop);
}

export async function crawlToEnd(session: Session, progress: Progress): Promise<Ending> {
  const release = stopOnSignals(session, progress);
  await progress.start(session);
  try {
    const pages = session.pages();
    for (;;) {
      const next = await pages.next();
      if (next.done) return next.value;
    }
  } finally {
    progress.stop();
    release();
  }
}

export async function runCrawl(urls: string[], flags: CrawlOptions, json: boolean): Promise<void> {
  const began = Date.now();
  tuneEngine();
  const progress = new Progress();
  const { dir = './crawl', ...options } = await withConfig(flags);
  const session = await Session.open(urls, { ...options, dir }, { consumes: false, warn: (message) => progress.warn(message) });
  let server: { url: string; close(): Promise<void> } | undefined;
  try {
    const before = await session.crawl.store.status();
    if (options.port !== undefined)
      server = await (await import('../../server/index.ts')).serve(session.crawl, { port: options.port, place: { ...options, dir } });
    tell(await describeScope(session, before));
    if (server) tell(`Dashboard: ${server.url}`);

    const ending = await crawlToEnd(session, progress);
    if (ending !== 'waiting') progress.explainPace(session.run, Date.now() - began);
    const { lines, code, status } = await summarize(session, { ending, before, elapsed: Date.now() - began, place: { ...options, dir } });
    const printsRows = options.out === undefined && process.stdout.isTTY;
    if (!printsRows) session.crawl.progress = progressDisplay();
    const exported = ending === 'stopped' || code === 1 ? null : await session.export((line) => lines.splice(-1, 0, line));
    if (exported)
      lines.splice(
        -1,
        0,
        `Exported ${plural(exported.count, options.schema ? 'record' : 'page')}${options.out ? ` to ${options.out}` : ''}.`,
      );
    tell(lines.join('\n'));
    if (json && (!exported || options.out)) await printJson({ ...status, ending });
    process.exitCode = ending === 'stopped' ? INTERRUPTED : code;
  } finally {
    await server?.close();
    await session.close();
  }
}
