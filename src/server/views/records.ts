// The views that read the store directly. Even these can take seconds, when a filter matches little of a large crawl.
import { explain, type Why } from '../../api/why.ts';
import { UsageError } from '../../base/errors.ts';
import type { OpenCrawl } from '../../corpus/open.ts';
import { mayBeHtml } from '../../scan/kinds.ts';
import type { StoredPage } from '../../store/reader.ts';
import { replay } from '../history.ts';
import type { Difference, Fate, PageContent, PageRow, Refused, Sample, Slice, Trap } from '../shapes.ts';
import type { PageReader } from './page-reader.ts';
import { rowsAtOnce } from './slices.ts';
import { urlFilter } from './url-filter.ts';

/** The store cannot apply every filter. For the others, this many pages are read at a time, and at most so often for one request. */
const SIFTING = { pages: 2000, rounds: 10 };
const MOST_TRAPS = 1000;
const TRAPPED_SIFTED = 20_000;
const MOST_VERSIONS = 200;
const PAGES_REPLAYED = 5000;

interface PageFilter {
  after?: number;
  urlContains?: string;
  status?: number;
  error?: string;
  only?: 'errors' | 'duplicates' | 'html';
  whole: boolean;
}

function rowOf(page: StoredPage): PageRow {
  const { id, url, tag, status, error, detail, title, contentType, bytes, fetchedAt, redirect, duplicateOf, change } = page;
  return { id, url, tag, status, error, detail, title, contentType, bytes, fetchedAt, redirect, duplicateOf, change };
}

export class Records {
  private reader: PageReader | undefined;

  constructor(private readonly crawl: OpenCrawl) {}

  why(url: string): Promise<Why> {
    return explain(this.crawl.store, url);
  }

  async whereabouts(typed: string): Promise<Fate[]> {
    return (await import('./whereabouts.ts')).whereabouts(this.crawl.store, typed);
  }

  async pages({ after, error, only, status, urlContains, whole }: PageFilter): Promise<Slice<PageRow>> {
    const { stored, matches } = urlFilter(urlContains);
    const sieves = [
      matches && ((page: StoredPage): boolean => matches(page.url)),
      error && ((page: StoredPage): boolean => page.error === error),
      only === 'html' && ((page: StoredPage): boolean => page.status === 200 && !page.error && mayBeHtml(page.contentType)),
    ].filter((sieve) => typeof sieve === 'function');
    const wanted = rowsAtOnce(whole);
    const limit = sieves.length > 0 ? SIFTING.pages : wanted;
    const query = { urlContains: stored, status, only: error ? 'errors' : only === 'html' ? undefined : only, limit } as const;
    const rows: PageRow[] = [];
    let before = after;
    for (let round = 0; round < SIFTING.rounds && rows.length < wanted; round++) {
      const pages = await this.crawl.store.browse({ ...query, before });
      rows.push(...pages.filter((page) => sieves.every((passes) => passes(page))).map(rowOf));
      if (pages.length < limit) return { rows, next: null };
      before = pages[limit - 1].id;
    }
    return { rows, next: String(before) };
  }

  async skipped({
    reason,
    after,
    whole,
  }: {
    reason?: string;
    after?: string;
    whole: boolean;
  }): Promise<Slice<Refused & { via: string | null }>> {
    const { store } = this.crawl;
    const { skipped, skippedBy } = await store.status();
    const total = reason ? (skippedBy[reason] ?? 0) : skipped;
    // The count spares a scan of every URL when there is nothing to find.
    if (total === 0) return { rows: [], next: null };
    const { urls, next } = await store.urls({ states: ['skipped'], reason, after, limit: rowsAtOnce(whole) });
    return { rows: urls.map(({ url, reason, detail, via }) => ({ url, reason, detail, via })), next, total };
  }

  async traps(): Promise<Slice<Trap>> {
    const traps = new Map<string, Trap>();
    for (const { url, reason, detail } of await this.crawl.store.skipped({ reason: 'trap', limit: TRAPPED_SIFTED })) {
      const key = `${new URL(url).origin} ${detail}`;
      const trap = traps.get(key) ?? { url, reason, detail, count: 0 };
      traps.set(key, { ...trap, count: trap.count + 1 });
    }
    return { rows: [...traps.values()].sort((a, b) => b.count - a.count).slice(0, MOST_TRAPS), next: null };
  }

  async versions(url: string): Promise<PageRow[]> {
    return (await this.statesOf(url)).map(rowOf);
  }

  /** The newest version, unless another is named, against the one before. */
  async difference(url: string, version: number | undefined): Promise<Difference> {
    const versions = await this.statesOf(url);
    const at = versions.findIndex(({ id }) => version === undefined || id === version);
    if (at < 0) throw new UsageError(`The crawl holds no such version of ${url}.`);
    return (await this.pageReader()).compare(versions[at], versions.slice(at + 1));
  }

  async replay(): Promise<Sample[]> {
    const latest = await this.crawl.store.browse({ limit: PAGES_REPLAYED });
    return replay(latest.filter(({ kind }) => kind === 'page'));
  }

  /** The newest version, unless another is named. */
  async content(url: string, version: number | undefined): Promise<PageContent> {
    const page = (await this.crawl.store.versions(url, 2 * MOST_VERSIONS)).find(({ id }) => version === undefined || id === version);
    if (!page) throw new UsageError(`The crawl holds no such version of ${url}.`);
    return (await this.pageReader()).read(page);
  }

  private async statesOf(url: string): Promise<StoredPage[]> {
    const { History } = await import('../../export/changes/history.ts');
    return new History(this.crawl).versionsOf(url, MOST_VERSIONS);
  }

  private async pageReader(): Promise<PageReader> {
    const { PageReader } = await import('./page-reader.ts');
    this.reader ??= new PageReader(this.crawl);
    return this.reader;
  }
}
