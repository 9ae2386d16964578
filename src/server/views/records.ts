// The views that read the store directly. Even these can take seconds, when a filter matches little of a large crawl.
import { explain, type Why } from '../../api/why.ts';
import { UsageError } from '../../base/errors.ts';
import type { OpenCrawl } from '../../corpus/open.ts';
import type { StoredPage } from '../../store/reader.ts';
import { replay } from '../history.ts';
import type { PageContent, PageRow, Refused, Sample, Slice, Trap } from '../shapes.ts';
import type { PageReader } from './page-reader.ts';

const ROWS_AT_ONCE = 100;
/** The store cannot filter by cause, so this many errors are sifted for each request. */
const ERRORS_SIFTED = 2000;
const MOST_SKIPPED = 1000;
const TRAPPED_SIFTED = 20_000;
const MOST_VERSIONS = 200;
const PAGES_REPLAYED = 5000;

interface PageFilter {
  after?: number;
  urlContains?: string;
  status?: number;
  error?: string;
  only?: 'errors' | 'duplicates';
}

function rowOf(page: StoredPage): PageRow {
  const { id, url, status, error, detail, title, contentType, bytes, fetchedAt, redirect, duplicateOf, change } = page;
  return { id, url, status, error, detail, title, contentType, bytes, fetchedAt, redirect, duplicateOf, change };
}

export class Records {
  private reader: PageReader | undefined;

  constructor(private readonly crawl: OpenCrawl) {}

  why(url: string): Promise<Why> {
    return explain(this.crawl.store, url);
  }

  async pages({ after, error, only, ...filter }: PageFilter): Promise<Slice<PageRow>> {
    const limit = error ? ERRORS_SIFTED : ROWS_AT_ONCE;
    const pages = await this.crawl.store.browse({ ...filter, only: error ? 'errors' : only, before: after, limit });
    const rows = pages.filter((page) => !error || page.error === error).map(rowOf);
    return { rows, next: pages.length < limit ? null : String(pages[limit - 1].id) };
  }

  async skipped(reason: string | undefined): Promise<Slice<Refused>> {
    const found = await this.crawl.store.skipped({ reason, limit: MOST_SKIPPED });
    return { rows: found.map(({ url, reason, detail }) => ({ url, reason, detail })), next: null };
  }

  async traps(): Promise<Slice<Trap>> {
    const traps = new Map<string, Trap>();
    for (const { url, reason, detail } of await this.crawl.store.skipped({ reason: 'trap', limit: TRAPPED_SIFTED })) {
      const key = `${new URL(url).origin} ${detail}`;
      const trap = traps.get(key) ?? { url, reason, detail, count: 0 };
      traps.set(key, { ...trap, count: trap.count + 1 });
    }
    return { rows: [...traps.values()].sort((a, b) => b.count - a.count).slice(0, MOST_SKIPPED), next: null };
  }

  async versions(url: string): Promise<PageRow[]> {
    const { History } = await import('../../export/changes/history.ts');
    return (await new History(this.crawl).versionsOf(url, MOST_VERSIONS)).map(rowOf);
  }

  async replay(): Promise<Sample[]> {
    const latest = await this.crawl.store.browse({ limit: PAGES_REPLAYED });
    return replay(latest.filter(({ kind }) => kind === 'page'));
  }

  /** The newest version, unless another is named. */
  async content(url: string, version: number | undefined): Promise<PageContent> {
    const page = (await this.crawl.store.versions(url, 2 * MOST_VERSIONS)).find(({ id }) => version === undefined || id === version);
    if (!page) throw new UsageError(`The crawl holds no such version of ${url}.`);
    const { PageReader } = await import('./page-reader.ts');
    this.reader ??= new PageReader(this.crawl);
    return this.reader.read(page);
  }
}
