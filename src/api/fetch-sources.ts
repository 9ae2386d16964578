import { DraglineError } from '../base/errors.ts';
import type { OpenCrawl } from '../corpus/open.ts';
import type { LoopOptions } from '../crawl/options/options.ts';
import { inTemporaryFolder } from './crawl.ts';
import { Session } from './session.ts';
import { explain } from './why.ts';

export type Fetched =
  | { source: string; url: string; status: number; headers: Record<string, string>; body: Buffer }
  | { source: string; error: Error; status: number | null };

const MOST_HOPS = 12;

async function landing(crawl: OpenCrawl, source: string): Promise<Fetched> {
  let { url } = await explain(crawl.store, source);
  for (let hops = 0; ; hops++) {
    const [known] = await crawl.store.lookup([url]);
    const page = known?.state === 'fetched' ? known.page : null;
    if (page?.redirect && hops < MOST_HOPS) {
      url = page.redirect;
      continue;
    }
    const content = page && Number(page.status) < 300 ? await crawl.content(page) : null;
    if (content) return { source, url, status: content.status, headers: content.headers, body: content.body };
    const cause = page
      ? `status ${page.status}`
      : [known?.reason ?? 'its host asks for a long wait', known?.detail].filter(Boolean).join(': ');
    return { source, error: new DraglineError(`${url} was not fetched (${cause}).`), status: known?.page?.status ?? null };
  }
}

/** Fetches single pages, in a crawl that follows no links, so that politeness and robots.txt hold for them too. */
export function fetchSources(urls: string[], options: LoopOptions = {}): AsyncGenerator<Fetched, void> {
  return inTemporaryFolder(async function* (dir) {
    const session = await Session.open(
      urls,
      { ...options, dir, maxDepth: 0, maxWait: '30s', compress: 'none' },
      { consumes: false, warn: () => {} },
    );
    try {
      await session.pages().next();
      for (const source of urls) yield await landing(session.crawl, source);
    } finally {
      await session.close();
    }
  });
}
