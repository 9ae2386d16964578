// The library. Whatever is exported here is kept working in every later release.
import { crawlPages, type Seeds } from './api/crawl.ts';
import type { CrawlOptions } from './api/options.ts';
import type { Page } from './api/page.ts';
import { checkNodeVersion } from './base/node-version.ts';

export { type Crawl, open } from './api/open.ts';
export type { CrawlOptions, OpenOptions, Plugin } from './api/options.ts';
export type { Page } from './api/page.ts';
export { DraglineError, UsageError } from './base/errors.ts';
export type { ContentChoice } from './extract/content/choice.ts';

checkNodeVersion();

/**
 * Crawls from `seeds`, or with `[]` resumes the crawl in `options.dir`, and gives each page once it is safely stored.
 * A slow consumer slows the crawl, and `break` stops it cleanly.
 */
export function crawl(seeds: Seeds, options: CrawlOptions = {}): AsyncGenerator<Page, void> {
  return crawlPages(seeds, options, async (place, port) => (await import('./server/index.ts')).serve(place, { port, endsWithCrawl: true }));
}
