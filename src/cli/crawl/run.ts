import { type CrawlOptions, withConfig } from '../../api/options.ts';
import { Session } from '../../api/session.ts';
import { plural } from '../../base/units.ts';
import type { Place } from '../../corpus/corpus.ts';
import type { Ending } from '../../crawl/loop.ts';
import type { Server } from '../../server/index.ts';
import { tuneEngine } from '../engine.ts';
import { printJson, tell } from '../output.ts';
import { progressDisplay } from '../work-progress.ts';
import { Progress } from './progress.ts';
import { describeScope } from './scope.ts';
import { summarize } from './summary.ts';

export const INTERRUPTED = 130;

let wasSignalled = false;

/** The first signal lets requests in flight finish. The second leaves at once, which loses nothing either. */
function stopOnSignals(session: Session, progress: Progress): () => void {
  const stop = (): void => {
    if (wasSignalled) process.exit(INTERRUPTED);
    wasSignalled = true;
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

interface Job {
  options: CrawlOptions & Place;
  json: boolean;
  began: number;
  progress: Progress;
}

async function crawlAndSummarize(session: Session, { options, json, began, progress }: Job, server: Server | undefined): Promise<void> {
  const before = await session.crawl.store.status();
  tell(await describeScope(session, before));
  if (server) tell(`Dashboard: ${server.url}`);

  const ending = await crawlToEnd(session, progress);
  if (ending !== 'waiting') progress.explainPace(session.run, Date.now() - began);
  const { lines, code, status } = await summarize(session, { ending, before, elapsed: Date.now() - began, place: options });
  const printsRows = options.out === undefined && process.stdout.isTTY;
  if (!printsRows) session.crawl.progress = progressDisplay();
  const exported = ending === 'stopped' || code === 1 ? null : await session.export((line) => lines.splice(-1, 0, line));
  const unit = options.schema ? 'record' : 'page';
  if (exported) lines.splice(-1, 0, `Exported ${plural(exported.count, unit)}${options.out ? ` to ${options.out}` : ''}.`);
  tell(lines.join('\n'));
  if (json && (!exported || options.out)) await printJson({ ...status, ending });
  process.exitCode = ending === 'stopped' ? INTERRUPTED : code;
}

export async function runCrawl(urls: string[], flags: CrawlOptions, json: boolean): Promise<void> {
  const began = Date.now();
  tuneEngine();
  const { dir = './crawl', ...given } = await withConfig(flags);
  const options = { ...given, dir };
  const progress = new Progress(options);
  const session = await Session.open(urls, options, { consumes: false, warn: (message) => progress.warn(message) });
  let server: Server | undefined;
  try {
    try {
      if (options.port !== undefined) {
        const { serve } = await import('../../server/index.ts');
        server = await serve(options, { port: options.port, endsWithCrawl: true });
        session.run.isAttended = process.stderr.isTTY ? () => true : server.isWatched;
      }
      await crawlAndSummarize(session, { options, json, began, progress }, server);
    } finally {
      await session.close();
    }
    if (server && !wasSignalled) await (await import('./linger.ts')).linger(server);
  } finally {
    await server?.close();
  }
}
