import { UsageError } from '../base/errors.ts';
import { temporaryFolder } from '../base/temporary.ts';
import type { Place } from '../corpus/corpus.ts';
import { type CrawlOptions, withConfig } from './options.ts';
import type { Page } from './page.ts';
import { Session } from './session.ts';

export type Seeds = string | URL | Iterable<string | URL>;

/** Starts the dashboard. It is handed in, since the server is built on this layer. */
export type Serve = (place: Place, port: number | string) => Promise<{ isWatched(): boolean; close(): Promise<void> }>;

export function warn(message: string): void {
  process.emitWarning(message, 'DraglineWarning');
}

export function urlsOf(seeds: Seeds): string[] {
  const list = typeof seeds === 'string' || seeds instanceof URL ? [seeds] : seeds;
  if (typeof list?.[Symbol.iterator] !== 'function') throw new UsageError('Seeds are a URL or a list of URLs. To resume a crawl, give [].');
  return Array.from(list, String);
}

/** Runs `use` on a folder that is removed afterwards, or when the process exits. */
export async function* inTemporaryFolder<Item>(use: (dir: string) => AsyncGenerator<Item, void>): AsyncGenerator<Item, void> {
  const folder = temporaryFolder();
  try {
    yield* use(folder.path);
  } finally {
    folder.remove();
  }
}

export async function* crawlPages(seeds: Seeds, given: CrawlOptions, serve: Serve): AsyncGenerator<Page, void> {
  const options = await withConfig(given);
  const { signal, port } = options;
  const urls = urlsOf(seeds);
  if (signal && typeof signal.addEventListener !== 'function') throw new UsageError('"signal" takes an AbortSignal.');
  if (urls.length === 0 && (options.seeds ?? options.dir ?? options.db) === undefined) {
    throw new UsageError('Give a URL to crawl, or the "dir" of a crawl to resume.');
  }
  async function* inFolder(dir: string): AsyncGenerator<Page, void> {
    const session = await Session.open(urls, { ...options, dir }, { consumes: true, warn });
    const stop = (): void => session.stop();
    let server: Awaited<ReturnType<Serve>> | undefined;
    try {
      signal?.addEventListener('abort', stop);
      if (signal?.aborted) return;
      if (port !== undefined) server = await serve({ ...options, dir }, port);
      if (server) session.run.isAttended = server.isWatched;
      const ending = yield* session.pages();
      if (ending === 'waiting') {
        const cause = session.run.activity.lastFailure ?? 'nothing is due within maxWait';
        warn(`The crawl ended with hosts left waiting (${cause}). Run it again, with the same dir, to go on.`);
      }
      if (ending !== 'stopped') await session.export();
    } finally {
      signal?.removeEventListener('abort', stop);
      // The server goes last, so that its last word to an open dashboard is that the crawl has ended.
      await session.close().finally(() => server?.close());
    }
  }
  yield* options.dir === undefined ? inTemporaryFolder(inFolder) : inFolder(options.dir);
}
