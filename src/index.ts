// The library. Whatever is exported here is kept working in every later release.
import { crawlPages, type Seeds } from './api/crawl.ts';
import type { CrawlOptions } from './api/options.ts';
import type { Page } from './api/page.ts';
import { checkNodeVersion } from './base/node-version.ts';

export { type Crawl, open } from './api/open.ts';
export type { CrawlOptions, OpenOptions, Plugin } from './api/options.ts';
export type { FollowOptions, FormValues, Match, Page } from './api/page.ts';
export { DraglineError, UsageError } from './base/errors.ts';
export type { Exported } from './export/index.ts';
export type { Business } from './extract/business/index.ts';
export type { ContentChoice } from './extract/content/choice.ts';
export type { PageMeta } from './extract/meta/index.ts';
export type { Product } from './extract/product/index.ts';
export type { SchemaJson as Schema } from './extract/schema/index.ts';
export type { StructuredData } from './extract/structured/index.ts';

checkNodeVersion();

/**
 * Crawls from `seeds`, or with `[]` resumes the crawl in `options.dir`, and gives each page once it is safely stored.
 * A slow consumer slows the crawl, and `break` stops it cleanly. `Data` is the type of `page.data`.
 */
export function crawl<Data = unknown>(seeds: Seeds, options: CrawlOptions<Data> = {}): AsyncGenerator<Page<Data>, void> {
  const pages = crawlPages(seeds, options, async (place, port) =>
    (await import('./server/index.ts')).serve(place, { port, endsWithCrawl: true }),
  );
  return pages as AsyncGenerator<Page<Data>, void>;
}
