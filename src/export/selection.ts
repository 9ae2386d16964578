// Which of a crawl's pages an export covers.
import { setImmediate } from 'node:timers/promises';
import { plural } from '../base/units.ts';
import type { Corpus } from '../corpus/corpus.ts';
import { CutFiles } from '../corpus/cut-files.ts';
import type { Range } from '../corpus/work/progress.ts';
import { isBlockPage } from '../store/change.ts';
import { parseCursor } from '../store/pages.ts';
import type { Kind, StoredPage } from '../store/reader.ts';
import { parseShare, type Share } from '../store/share.ts';
import { compilePattern } from '../url/pattern.ts';
import type { Criteria } from './changes/comparison.ts';
import { History } from './changes/history.ts';
import { parseSince, type Since } from './changes/since.ts';

export interface Filters {
  /** Patterns, of which a page's URL must match one. */
  only?: string | string[];
  /** Leave out pages that are duplicates of others. */
  unique?: boolean;
  /** A time, a duration before now, or the cursor of an earlier export. */
  since?: string;
  /** Leave out duplicates, and pages that say `noindex`. */
  indexable?: boolean;
  /** As `2/4`: the second of four even shares of the pages. */
  part?: string;
}

export const isIndexable = ({ duplicateOf, noindex }: StoredPage): boolean => duplicateOf === null && !noindex;

const hasGoodStatus = ({ status, record }: StoredPage): boolean => record !== null && status !== null && status >= 200 && status < 300;

export const isSuccess = (page: StoredPage): boolean => hasGoodStatus(page) && !isBlockPage(page);

/** Lets the event loop turn after each item. Until it does, Ctrl-C is not heard, and libsql frees nothing that a query used. */
export async function* unhurried<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
  for await (const item of items) {
    yield item;
    await setImmediate();
  }
}

/** For the name of a file that each part of an export has for itself. */
export const partSuffix = ({ share }: Selection): string => (share ? `-${share.number}-of-${share.of}` : '');

export class Selection {
  readonly range: Range;
  readonly since: Since | undefined;
  readonly share: Share | undefined;
  /** What counts as a change since then. */
  criteria: Criteria = {};
  /** The field `change` is wanted, which may take a look at the archive. */
  tellsChange = false;
  /** Among the pages of the last pass. */
  private cut = new CutFiles();
  private blockPages = { count: 0, first: '' };
  private readonly patterns: { text: string; matches: (url: string) => boolean; used: boolean }[];

  /** Pages stored after `cursor` are left for the next export, so that one given that cursor neither repeats nor misses any. */
  constructor(
    private readonly corpus: Corpus,
    readonly cursor: string,
    private readonly filters: Filters,
  ) {
    this.since = filters.since === undefined ? undefined : parseSince(filters.since);
    this.share = filters.part === undefined ? undefined : parseShare(filters.part);
    this.range = { ...this.since?.query, until: cursor, share: this.share };
    this.patterns = [filters.only ?? []].flat().map((text) => ({ text, matches: compilePattern(text), used: false }));
  }

  /** With `needed`, pages of those kinds come too, whatever the patterns say: a page is of no use without its styles. */
  async *pages(keep: (page: StoredPage) => boolean = () => true, needed?: Kind[]): AsyncGenerator<StoredPage[]> {
    const history = new History(this.corpus, this.criteria);
    for await (let pages of this.captures(keep, needed)) {
      const haveHistory = pages.some(({ previous }) => previous !== null);
      if (haveHistory && this.since) pages = await history.changedSince(pages, this.since);
      else if (haveHistory && this.tellsChange) pages = await history.withTrueChange(pages);
      if (pages.length > 0) yield pages;
    }
  }

  /** The same, with the pages that have been stored again since then but may be as they were. */
  async *captures(keep: (page: StoredPage) => boolean = () => true, needed?: Kind[]): AsyncGenerator<StoredPage[]> {
    const query = { ...this.range, replacedLater: true, kinds: needed && ['page' as const, ...needed] };
    this.cut = new CutFiles();
    this.blockPages = { count: 0, first: '' };
    for await (const pages of unhurried(this.corpus.store.pages(query))) {
      let kept = pages.filter((page) => (this.covers(page) || needed?.includes(page.kind)) && keep(page));
      for (const page of pages) if (isBlockPage(page) && hasGoodStatus(page) && this.covers(page) && !keep(page)) this.noteBlockPage(page);
      // A running crawl has stored some again. The next export will compare them with what they were at this one's cursor.
      if (kept.some(({ replaced }) => replaced)) kept = await new History(this.corpus).newestAt(kept, parseCursor(this.cursor));
      for (const page of kept) this.cut.note(page);
      if (kept.length > 0) yield kept;
    }
  }

  /** The pages that all the parts of this export cover between them, changed or not. */
  everyPart(): Selection {
    return new Selection(this.corpus, this.cursor, { ...this.filters, part: undefined, since: undefined });
  }

  /** To be asked once the pages have been read. */
  warnings(): string[] {
    const { since, part } = this.filters;
    const among = (part === undefined ? '' : ` of part ${part}`) + (since === undefined ? '' : ` since ${since}`);
    const unused = this.patterns
      .filter(({ used }) => !used)
      .map(({ text }) => `--only "${text}" matched no page${among}. A pattern covers the whole URL, or starts with / to match a path.`);
    const cut = this.cut.lines(', so the export has only the start');
    const { count, first } = this.blockPages;
    const blocked = count > 0 && `Left out ${plural(count, 'page')} that showed a bot challenge or a login form, such as ${first}`;
    return [...unused, ...cut, blocked].filter((line): line is string => Boolean(line));
  }

  private noteBlockPage({ url }: StoredPage): void {
    this.blockPages.count++;
    this.blockPages.first ||= url;
  }

  private covers(page: StoredPage): boolean {
    let covered = this.patterns.length === 0;
    for (const pattern of this.patterns) {
      if (pattern.matches(page.url)) covered = pattern.used = true;
    }
    if (this.filters.indexable && !isIndexable(page)) return false;
    return covered && !(this.filters.unique && page.duplicateOf !== null);
  }
}
