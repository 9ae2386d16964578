import type { OpenCrawl } from '../corpus/open.ts';
import { openCorpus } from '../corpus/open.ts';
import { parseSeed } from '../corpus/seed-list.ts';
import type { Settings } from '../crawl/options/table.ts';
import { addSeeds, removePattern } from '../crawl/setup/seeding.ts';
import { type Filters, Selection } from '../export/selection.ts';
import type { Report } from '../graph/index.ts';
import type { SearchIndex, SearchOptions, SearchResult } from '../search/index.ts';
import { parseCursor } from '../store/pages.ts';
import type { Status } from '../store/reader.ts';
import { type Seeds, urlsOf } from './crawl.ts';
import type { OpenOptions } from './options.ts';
import type { Page } from './page.ts';
import { PageMaker } from './page-maker.ts';
import { explain, savedSettings, type Why } from './why.ts';

/** A stored crawl, running or not. Each method does what the command of the same name does. */
export interface Crawl {
  /** The newest version of each page, in the order in which they were stored. */
  pages(filters?: Filters): AsyncGenerator<Page, void>;
  status(): Promise<Status>;
  why(url: string): Promise<Why>;
  add(urls: Seeds): Promise<void>;
  /** Returns how many waiting URLs the pattern took off the queue. */
  remove(pattern: string): Promise<number>;
  /** The pages that this one links to, or with `in`, those that link to it. */
  links(url: string, options?: { in?: boolean }): Promise<{ url: string }[]>;
  rank(options?: { limit?: number }): Promise<{ url: string; rank: number }[]>;
  report(): Promise<Report>;
  search(query: string, options?: SearchOptions): Promise<SearchResult[]>;
  close(): Promise<void>;
}

function crawlOver(corpus: OpenCrawl, settings: Settings): Crawl {
  const { store } = corpus;
  const graphs = (): Promise<typeof import('../graph/index.ts')> => import('../graph/index.ts');
  let index: Promise<SearchIndex> | undefined;
  let closed = false;
  return {
    async *pages(filters = {}) {
      const selection = new Selection(store, await store.cursor(), filters);
      const maker = new PageMaker(
        corpus,
        settings,
        undefined,
        /^c\d/.test(filters.since ?? '') ? parseCursor(filters.since ?? '') : undefined,
      );
      for await (const pages of selection.pages()) for (const page of pages) yield maker.lazy(page);
    },
    status: () => store.status(),
    why: (url) => explain(store, url),
    add: async (urls) => addSeeds(store, settings, urlsOf(urls).map(parseSeed), true),
    remove: (pattern) => removePattern(store, pattern),
    async links(url, options) {
      const graph = await (await graphs()).openGraph(corpus);
      return graph.links(url, { incoming: options?.in }).map((neighbour) => ({ url: neighbour }));
    },
    rank: async ({ limit = 20 } = {}) => (await (await graphs()).openGraph(corpus)).top(limit),
    report: async () => (await graphs()).buildReport(corpus),
    async search(query, options) {
      index ??= import('../search/index.ts').then(({ openSearch }) => openSearch(corpus));
      await (await index).update();
      return (await index).search(query, options);
    },
    async close() {
      if (closed) return;
      closed = true;
      (await index?.catch(() => undefined))?.close();
      await corpus.close();
    },
  };
}

/** Opens the crawl in a folder, or the one that `db` and `name` point to. */
export async function open(where: string | OpenOptions = {}, options: OpenOptions = {}): Promise<Crawl> {
  const { dir = './crawl', ...rest } = { ...options, ...(typeof where === 'string' ? { dir: where } : where) };
  const corpus = await openCorpus({ dir, ...rest });
  return crawlOver(corpus, await savedSettings(corpus.store));
}
