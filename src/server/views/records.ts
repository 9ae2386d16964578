// The views that read or change the store directly. Even these can take seconds, when a filter matches little of a large crawl.
import { explain, savedSettings, type Why } from '../../api/why.ts';
import { messageOf, UsageError } from '../../base/errors.ts';
import type { OpenCrawl } from '../../corpus/open.ts';
import { parseSeed, type Seed } from '../../corpus/seed-list.ts';
import { addSeeds, removePattern } from '../../crawl/setup/seeding.ts';
import type { HostStatus, StoredPage } from '../../store/reader.ts';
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

function seedOf(typed: string, index: number): Seed {
  try {
    const seed = parseSeed(typed);
    if (seed.credentials) throw new UsageError(`"${seed.typed}" has a password, which is never stored. Give it to "dragline crawl".`);
    return seed;
  } catch (error) {
    throw new UsageError(`URL ${index + 1}: ${messageOf(error)} Nothing was added.`);
  }
}

export class Records {
  private reader: PageReader | undefined;

  constructor(private readonly crawl: OpenCrawl) {}

  /** These seeds are not named by the user, so they gain no secrets and no private addresses. */
  async add(urls: string[]): Promise<number> {
    const { store } = this.crawl;
    await addSeeds(store, await savedSettings(store), urls.map(seedOf), false);
    return urls.length;
  }

  async remove(pattern: string): Promise<{ removed: number }> {
    return { removed: await removePattern(this.crawl.store, pattern) };
  }

  async pause(origin: string, paused: boolean): Promise<{ paused: boolean }> {
    if (!(await this.crawl.store.pauseHost(origin, paused))) throw new UsageError(`The crawl has no host ${origin}.`);
    return { paused };
  }

  why(url: string): Promise<Why> {
    return explain(this.crawl.store, url);
  }

  async hosts(query: { after?: string; contains?: string; waiting: boolean }): Promise<Slice<HostStatus>> {
    const rows = await this.crawl.store.hosts({ ...query, limit: ROWS_AT_ONCE });
    return { rows, next: rows[ROWS_AT_ONCE - 1]?.origin ?? null };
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
