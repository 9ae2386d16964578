// Which of a crawl's pages an export covers.
import { setImmediate } from 'node:timers/promises';
import { UsageError } from '../base/errors.ts';
import { parseDuration } from '../base/units.ts';
import type { Range } from '../corpus/work/progress.ts';
import type { Kind, PageQuery, StoredPage, StoreReader } from '../store/reader.ts';
import { compilePattern } from '../url/pattern.ts';

export interface Filters {
  /** Patterns, of which a page's URL must match one. */
  only?: string | string[];
  /** Leave out pages that are duplicates of others. */
  unique?: boolean;
  /** A time, a duration before now, or the cursor of an earlier export. */
  since?: string;
}

export const isSuccess = ({ status, record }: StoredPage): boolean => record !== null && status !== null && status >= 200 && status < 300;

/** Lets the event loop turn after each item. Until it does, Ctrl-C is not heard, and libsql frees nothing that a query used. */
export async function* unhurried<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
  for await (const item of items) {
    yield item;
    await setImmediate();
  }
}

function queryFor(since: string | undefined): PageQuery {
  if (since === undefined) return {};
  if (/^c\d/.test(since)) return { since };
  const [, day, time = '00:00', zone = 'Z'] = /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+) ?(Z|[+-][\d:]+)?)?$/i.exec(since) ?? [];
  // Date.parse would take the 30th of February for a day in March.
  const moment = new Date(day).toJSON()?.startsWith(day) ? Date.parse(`${day}T${time}${zone}`) : Number.NaN;
  try {
    return { fetchedSince: Number.isNaN(moment) ? Date.now() - parseDuration(since, '--since') : moment };
  } catch {
    throw new UsageError(`--since takes a time (2025-01-31 or 2025-01-31T12:00Z), a duration (6h) or an export's cursor, not "${since}".`);
  }
}

export class Selection {
  readonly range: Range;
  private readonly patterns: { text: string; matches: (url: string) => boolean; used: boolean }[];

  /** Pages stored after `cursor` are left for the next export, so that one given that cursor neither repeats nor misses any. */
  constructor(
    private readonly store: StoreReader,
    readonly cursor: string,
    private readonly filters: Filters,
  ) {
    this.range = { ...queryFor(filters.since), until: cursor };
    this.patterns = [filters.only ?? []].flat().map((text) => ({ text, matches: compilePattern(text), used: false }));
  }

  /** With `needed`, pages of those kinds come too, whatever the patterns say: a page is of no use without its styles. */
  async *pages(keep: (page: StoredPage) => boolean = () => true, needed?: Kind[]): AsyncGenerator<StoredPage[]> {
    for await (const pages of unhurried(this.store.pages({ ...this.range, kinds: needed && ['page', ...needed] }))) {
      const kept = pages.filter((page) => (this.covers(page) || needed?.includes(page.kind)) && keep(page));
      if (kept.length > 0) yield kept;
    }
  }

  /** To be asked once the pages have been read. */
  warnings(): string[] {
    const among = this.filters.since === undefined ? '' : ` since ${this.filters.since}`;
    return this.patterns
      .filter(({ used }) => !used)
      .map(({ text }) => `--only "${text}" matched no page${among}. A pattern covers the whole URL, or starts with / to match a path.`);
  }

  private covers(page: StoredPage): boolean {
    let covered = this.patterns.length === 0;
    for (const pattern of this.patterns) {
      if (pattern.matches(page.url)) covered = pattern.used = true;
    }
    return covered && !(this.filters.unique && page.duplicateOf !== null);
  }
}
