import type { Report } from '../audit/findings.ts';
import type { OpenCrawl } from '../corpus/open.ts';
import { openCorpus } from '../corpus/open.ts';
import { parseSeed } from '../corpus/seed-list.ts';
import type { Settings } from '../crawl/options/table.ts';
import { removePattern } from '../crawl/setup/removing.ts';
import { addSeeds } from '../crawl/setup/seeding.ts';
import { History } from '../export/changes/history.ts';
import { withHorizon } from '../export/changes/since.ts';
import type { Exported } from '../export/index.ts';
import { checkExport, type ExportKind, type OptionsOf } from '../export/kinds.ts';
import { type Filters, Selection } from '../export/selection.ts';
import { withTitles } from '../extract/documents/titles.ts';
import type { SearchIndex, SearchOptions, SearchResult } from '../search/index.ts';
import { parseCursor } from '../store/pages.ts';
import { type Seeds, urlsOf, warn } from './crawl.ts';
import type { OpenOptions } from './options.ts';
import type { Page } from './page.ts';
import { PageMaker } from './page-maker.ts';
import { type CrawlStatus, statusOf } from './run-state.ts';
import { explain, savedSettings, type Why } from './why.ts';

/** A stored crawl, running or not. Each method does what the command of the same name does. */
export interface Crawl<Data = unknown> {
  /** The newest version of each page, in the order in which they were stored. */
  pages(filters?: Filters): AsyncGenerator<Page<Data>, void>;
  /** Each state that a page has been in, as it was first seen, the newest first. With `all`, every response whose bytes differed. */
  versions(url: string, options?: { all?: boolean }): Promise<Page<Data>[]>;
  /** `options` are the export's flags in camel case. A table goes to standard output unless `out` names a file. */
  export<Kind extends ExportKind>(what: Kind, options?: OptionsOf<Kind>): Promise<Exported>;
  status(): Promise<CrawlStatus>;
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
  const listener = { onWrite: (): void => {}, warn };
  let closed = false;
  return {
    async *pages(filters = {}) {
      const selection = new Selection(corpus, await store.cursor(), filters);
      selection.tellsChange = true;
      const maker = new PageMaker(corpus, settings, listener, parseCursor(selection.range.since ?? 'c0.0'));
      // Each page is held back until the next is known, since the last one's cursor is that of the whole pass.
      let held: Page | undefined;
      for await (const pages of withTitles(corpus, selection.pages())) {
        for (const page of pages) {
          if (held) yield Object.assign(held, { cursor: withHorizon(held.cursor, selection.cursor) });
          held = maker.lazy(page);
        }
      }
      if (held) yield Object.assign(held, { cursor: selection.cursor });
    },
    async versions(url, { all = false } = {}) {
      const versions = await (all ? store.versions(url) : new History(corpus).versionsOf(url));
      const maker = new PageMaker(corpus, settings, listener);
      return versions.map((version) => maker.lazy(version));
    },
    async export(what, options) {
      checkExport(what, options ?? {});
      return (await import('../export/index.ts')).exportCrawl(corpus, { ...options, what }, { warn });
    },
    status: () => statusOf(corpus),
    why: (url) => explain(store, url),
    async add(urls) {
      await addSeeds(store, settings, urlsOf(urls).map(parseSeed), true);
    },
    remove: (pattern) => removePattern(store, pattern),
    async links(url, options) {
      const graph = await (await graphs()).openGraph(corpus);
      return graph.links(url, { incoming: options?.in }).map((neighbour) => ({ url: neighbour }));
    },
    rank: async ({ limit = 20 } = {}) => (await (await graphs()).openGraph(corpus)).top(limit),
    report: async () => (await import('../audit/report.ts')).buildReport(corpus),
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
export async function open<Data = unknown>(where: string | OpenOptions = {}, options: OpenOptions = {}): Promise<Crawl<Data>> {
  const { dir = './crawl', ...rest } = { ...options, ...(typeof where === 'string' ? { dir: where } : where) };
  const corpus = await openCorpus({ dir, ...rest });
  return crawlOver(corpus, await savedSettings(corpus.store)) as Crawl<Data>;
}
