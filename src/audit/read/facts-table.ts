// The facts of each URL's newest capture, so that a report reads only the captures that are new. It is apart from the link table,
// which every first search builds, and which needs neither assets nor ids.

import { DraglineError } from '../../base/errors.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { IndexDatabase } from '../../corpus/indexes/database.ts';
import { exclusively, indexFile } from '../../corpus/indexes/folder.ts';
import { Numbering } from '../../corpus/indexes/numbering.ts';
import { LIGHT_EFFORT, workOnPages } from '../../corpus/work/pages.ts';
import { keyOf } from '../../graph/graph.ts';
import { mayBeHtml } from '../../scan/kinds.ts';
import type { StoredPage } from '../../store/reader.ts';
import { identityOf } from '../../url/request-tag.ts';
import { ROLES } from '../findings.ts';
import { factsStep, type PageFacts, type Traits } from './page-facts.ts';

const VERSION = 1;
const REFERENCES_IN_A_TRANSACTION = 20_000;
/** The target of a malformed link. No URL has this number. */
export const NOWHERE = 0;

// Menus repeat the same references on every page, so `pages.refs` is a JSON array of their ids. `capture` names what was read.
const SCHEMA = `
  CREATE TABLE urls (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, url TEXT NOT NULL);
  CREATE TABLE refs (id INTEGER PRIMARY KEY, target INTEGER NOT NULL, role INTEGER NOT NULL, href TEXT NOT NULL, text TEXT NOT NULL,
    UNIQUE (target, role, href, text));
  CREATE TABLE pages (id INTEGER PRIMARY KEY, capture TEXT NOT NULL, url TEXT NOT NULL, traits TEXT NOT NULL, refs TEXT NOT NULL, ids TEXT)`;

export interface PageRow extends Traits {
  id: number;
  url: string;
  /** It was fetched as a page, and not as an asset, a sitemap or an outside link. */
  isPage: boolean;
  references: number[];
}

export interface ReferenceRow {
  position: number;
  target: number;
  /** Its place in `ROLES`. */
  role: number;
  href: string;
  text: string;
  url: string | null;
}

interface Read {
  page: StoredPage;
  facts: PageFacts | null;
}

/** The page itself came, and not a redirect, an error or something in its place. */
export function isServed({ status, error }: StoredPage): boolean {
  return status !== null && (status < 300 || status === 304) && error !== 'challenge' && error !== 'login';
}

function effort(page: StoredPage): number {
  const { kind, contentType, listed } = page;
  if (!isServed(page) || kind === 'check') return 0;
  if (kind === 'page' && mayBeHtml(contentType)) return 2 * LIGHT_EFFORT;
  return contentType === 'text/css' || (listed !== null && kind !== 'asset') ? LIGHT_EFFORT : 0;
}

/** A version can outlive a change to its markup, so its id alone does not say what was read. */
const captureOf = ({ id, kind, record }: StoredPage): string => `${id} ${kind} ${record?.file} ${record?.offset}`;

export class FactsTable {
  private readonly urls: Numbering;
  private readonly references: Numbering;

  private constructor(
    private readonly corpus: Corpus,
    private readonly database: IndexDatabase,
    private readonly agent: string,
  ) {
    this.urls = new Numbering(database, 'urls', ['key'], ['url']);
    this.references = new Numbering(database, 'refs', ['target', 'role', 'href', 'text']);
  }

  /** Nobody else changes the table until `use` is done. */
  static async using<Result>(corpus: Corpus, agent: string, use: (table: FactsTable) => Promise<Result>): Promise<Result> {
    const file = indexFile(corpus.dir, 'report.db');
    const database = await IndexDatabase.open(file, `${VERSION} ${corpus.store.crawlId} ${agent}`, SCHEMA);
    return exclusively(file, () => use(new FactsTable(corpus, database, agent))).finally(() => database.close());
  }

  /** Takes in the pages that it does not have. Returns those that could not be read, which are tried again the next time. */
  async update(pages: AsyncIterable<StoredPage[]>, until: string): Promise<{ damaged: string[]; unread: Set<string> }> {
    const { corpus, agent } = this;
    const work = { activity: 'Reading pages', range: { until }, job: agent, stepFor: factsStep, workerFile: 'facts.worker.js', effort };
    const [damaged, unread] = [[] as string[], new Set<string>()];
    let batch: Read[] = [];
    let size = 0;
    for await (const results of workOnPages(corpus, this.unseen(pages), work)) {
      for (const { item: page, value: facts = { references: [] }, failure } of results) {
        if (failure?.blame === 'other') throw new DraglineError(failure.message);
        if (failure?.blame === 'item') corpus.warn(`The links of ${page.url} are left out: ${failure.message}`);
        const isLost = page.record === null && effort(page) > 0;
        if (failure?.blame === 'record' || isLost) damaged.push(page.url);
        if (failure || isLost) unread.add(page.url);
        batch.push({ page, facts: failure || isLost ? null : facts });
        size += facts.references.length + 1;
      }
      if (size < REFERENCES_IN_A_TRANSACTION) continue;
      this.write(batch);
      [batch, size] = [[], 0];
    }
    if (batch.length > 0) this.write(batch);
    return { damaged, unread };
  }

  numbersOf(urls: string[]): number[] {
    return this.urls.numbers(urls.map((url) => [keyOf(url), url]));
  }

  /** The lengths of arrays that have a place for every URL, and for every reference. */
  sizes(): { urls: number; references: number } {
    return { urls: this.database.idLimit('urls'), references: this.database.idLimit('refs') };
  }

  /** Those of these URLs that have a stored version. */
  pages(ids: number[]): PageRow[] {
    const rows = this.database.rows<{ id: number; url: string; traits: string; refs: string }>(
      'SELECT id, url, traits, refs FROM pages WHERE id IN (SELECT value FROM json_each(?))',
      JSON.stringify(ids),
    );
    return rows.map(({ id, url, traits, refs }) => ({ ...JSON.parse(traits), id, url, references: JSON.parse(refs) }));
  }

  allReferences(): Generator<ReferenceRow> {
    return this.database.walk<ReferenceRow>(
      'SELECT refs.id AS position, target, role, href, text, url FROM refs LEFT JOIN urls ON urls.id = target WHERE refs.id > ? ORDER BY refs.id',
      0,
    );
  }

  /** The URLs that pass the test, `count` at a time. */
  *urlsWhere(test: (id: number) => boolean, count: number): Generator<{ id: number; url: string }[]> {
    const some: { id: number; url: string }[] = [];
    const all = this.database.walk<{ position: number; url: string }>('SELECT id AS position, url FROM urls WHERE id > ? ORDER BY id', 0);
    for (const { position: id, url } of all) if (test(id) && some.push({ id, url }) === count) yield some.splice(0);
    if (some.length > 0) yield some;
  }

  urlOf(id: number): string {
    return this.database.rows<{ url: string }>(
      'SELECT coalesce(pages.url, urls.url) AS url FROM urls LEFT JOIN pages USING (id) WHERE id = ?',
      id,
    )[0].url;
  }

  /** What a fragment may name on a page, or null if that is not known. */
  idsOn(id: number): Set<string> | null {
    const [row] = this.database.rows<{ ids: string | null }>('SELECT ids FROM pages WHERE id = ?', id);
    return row?.ids ? new Set(JSON.parse(row.ids)) : null;
  }

  private async *unseen(source: AsyncIterable<StoredPage[]>): AsyncGenerator<StoredPage[]> {
    for await (const pages of source) {
      const rows = this.database.rows<{ capture: string }>(
        'SELECT capture FROM urls JOIN pages USING (id) WHERE key IN (SELECT value FROM json_each(?))',
        JSON.stringify(pages.map((page) => keyOf(identityOf(page)))),
      );
      const read = new Set(rows.map(({ capture }) => capture));
      yield pages.filter((page) => !read.has(captureOf(page)));
    }
  }

  private write(batch: Read[]): void {
    this.database.transaction(() => {
      const pageIds = this.numbersOf(batch.map(({ page }) => identityOf(page)));
      const all = batch.flatMap(({ facts }) => facts?.references ?? []);
      const targets = this.urls.numbers(all.flatMap(({ target }) => (target ? [[target.key, target.url]] : [])));
      let resolved = 0;
      const numbers = this.references.numbers(
        all.map(({ target, role, href, text }) => [target ? targets[resolved++] : NOWHERE, ROLES.indexOf(role), href, text]),
      );
      let taken = 0;
      batch.forEach(({ page, facts }, i) => {
        const { references = [], ids, ...traits } = facts ?? {};
        const own = new Set(numbers.slice(taken, taken + references.length));
        taken += references.length;
        const columns = [
          JSON.stringify({ ...traits, isPage: page.kind === 'page' }),
          JSON.stringify([...own]),
          ids ? JSON.stringify(ids) : null,
        ];
        this.database.run(
          'INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?)',
          pageIds[i],
          facts ? captureOf(page) : '',
          page.url,
          ...columns,
        );
      });
    });
  }
}
