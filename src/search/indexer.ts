// Brings the search index up to date. Each step notes how far it has come, so an update that was killed goes on where it stopped.

import { DraglineError } from '../base/errors.ts';
import { plural } from '../base/units.ts';
import type { Corpus } from '../corpus/corpus.ts';
import { type IndexDatabase, storable } from '../corpus/indexes/database.ts';
import { forEachPaced, giveWay } from '../corpus/indexes/pace.ts';
import { newestOf, workOnPages } from '../corpus/work/pages.ts';
import type { Range } from '../corpus/work/progress.ts';
import { faultMessage } from '../extract/documents/conversion.ts';
import { openGraph } from '../graph/crawl-graph.ts';
import { keyOf } from '../graph/graph.ts';
import { DAMAGED, hasContent } from '../graph/link-recorder.ts';
import type { LinkTable } from '../graph/link-table.ts';
import { possibleKindOf } from '../scan/kinds.ts';
import type { StoredPage } from '../store/reader.ts';
import { identityOf } from '../url/request-tag.ts';
import { indexedForm } from './indexed-form.ts';
import { type PageText, textStep } from './page-text.ts';
import { damagedUrls } from './schema.ts';

const CHARACTERS_IN_A_TRANSACTION = 2_000_000;
const PAGES_IN_A_TRANSACTION = 500;
/** Ranking reads the whole graph, so it waits until this share of the pages has changed its links. */
const CHANGE_WORTH_RANKING = 0.01;

const NO_TEXT: PageText = { body: '', terms: '' };

const isSearched = (page: StoredPage): boolean => hasContent(page) && !page.noindex && possibleKindOf(page) !== null;

interface Fields {
  title: string | null;
  anchors: string;
  body: string;
}

export class Indexer {
  private writes: (() => void)[] = [];
  private characters = 0;
  /** By page. They are written last in a transaction and in order, since FTS5 begins a new segment after most other statements. */
  private readonly words = new Map<number, string[]>();

  constructor(
    private readonly corpus: Corpus,
    private readonly links: LinkTable,
    private readonly database: IndexDatabase,
  ) {}

  /** The caller holds the index's lock. */
  async update(): Promise<void> {
    const { corpus, links, database } = this;
    const until = await corpus.store.cursor();
    await links.update();
    const { revision } = links;
    if (database.idLimit('pages') > 1) await this.updateAnchors(Number(database.state('anchored')));
    database.setState('anchored', revision);
    const since = database.state('cursor');
    // A damaged file may have been restored from a backup.
    await this.updatePages(newestOf(corpus, damagedUrls(database)), { until });
    await this.updatePages(corpus.store.pages({ since, until, kinds: ['page'] }), { since, until });
    await this.updateStanding(revision);
    database.setState('cursor', until);
    this.reportDamaged();
  }

  private async updateAnchors(since: number): Promise<void> {
    for (const key of this.links.retargetedSince(since)) {
      const [old] = this.database.rows<Fields & { id: number }>(
        'SELECT id, title, anchors, body FROM pages JOIN texts USING (id) WHERE key = ?',
        key,
      );
      const anchors = old && this.links.anchorText(key);
      if (old && anchors !== old.anchors) this.queue(old.body.length, () => this.writeFields(old.id, { ...old, anchors }));
      await giveWay();
    }
    this.flush();
  }

  private async updatePages(pages: AsyncIterable<StoredPage[]>, range: Range): Promise<void> {
    const { corpus } = this;
    const effort = (page: StoredPage): number => Number(isSearched(page));
    const work = { activity: 'Indexing', range, job: null, stepFor: textStep, workerFile: 'text.worker.js', effort };
    for await (const results of workOnPages(corpus, this.unseen(pages), work)) {
      for (const { item: page, value, failure } of results) {
        if (failure?.blame === 'other') throw new DraglineError(failure.message);
        if (failure?.blame === 'item') corpus.warn(`The text of ${page.url} is left out: ${failure.message}`);
        if (value?.fault) corpus.warn(faultMessage(page.url, value.fault));
        // A page whose text cannot be read is still found by its title and by the links to it.
        const text = failure ? NO_TEXT : value;
        const version = failure?.blame === 'record' ? DAMAGED : page.id;
        const key = keyOf(identityOf(page));
        if (page.previous !== null) await this.reviewCopies(key);
        this.queue(text?.body.length ?? 0, () => (text ? this.write(page, key, version, text) : this.remove(key)));
      }
    }
    this.flush();
  }

  private async *unseen(source: AsyncIterable<StoredPage[]>): AsyncGenerator<StoredPage[]> {
    for await (const pages of source) {
      const keys = JSON.stringify(pages.map((page) => keyOf(identityOf(page))));
      const rows = this.database.rows<{ version: number }>('SELECT version FROM pages WHERE key IN (SELECT value FROM json_each(?))', keys);
      const seen = new Set(rows.map(({ version }) => version));
      yield pages.filter(({ id }) => !seen.has(id));
    }
  }

  private reportDamaged(): void {
    const urls = damagedUrls(this.database);
    if (urls.length === 0) return;
    const pages = `${plural(urls.length, 'damaged page')}, such as ${urls[0]}`;
    this.corpus.warn(`The text of ${pages}, is left out. Run "dragline check --repair", and crawl again.`);
  }

  /** When a page changes, those that repeated it may no longer do so, though they have no new version. */
  private async reviewCopies(family: string): Promise<void> {
    const copies = this.database.rows<{ url: string }>('SELECT url FROM pages WHERE family = ? AND family <> key', family);
    if (copies.length === 0) return;
    for (const copy of await this.corpus.store.lookup(copies.map((row) => row.url))) {
      if (!copy || copy.page?.duplicateOf) continue;
      this.queue(0, () => this.database.run('UPDATE pages SET family = key WHERE key = ?', keyOf(copy.url)));
    }
  }

  private remove(key: string): void {
    for (const { id } of this.database.rows<{ id: number }>('DELETE FROM pages WHERE key = ? RETURNING id', key)) {
      this.words.delete(id);
      this.database.run('DELETE FROM texts WHERE id = ?', id);
      this.database.run('DELETE FROM words WHERE rowid = CAST(? AS INTEGER)', id);
    }
  }

  private write(page: StoredPage, key: string, version: number, text: PageText): void {
    const { body, terms, title: found = page.title } = text;
    const title = found === null ? null : storable(found);
    const [{ id }] = this.database.rows<{ id: number }>(
      `INSERT INTO pages (key, version, url, title, family) VALUES (?1, ?2, ?3, ?4, ?5)
       ON CONFLICT (key) DO UPDATE SET version = ?2, url = ?3, title = ?4, family = ?5 RETURNING id`,
      key,
      version,
      identityOf(page),
      title,
      page.duplicateOf ? this.familyOf(keyOf(page.duplicateOf)) : key,
    );
    this.writeFields(id, { title, anchors: this.links.anchorText(key), body }, terms);
  }

  private familyOf(key: string): string {
    return this.database.rows<{ family: string }>('SELECT family FROM pages WHERE key = ?', key)[0]?.family ?? key;
  }

  private writeFields(id: number, { title, anchors, body }: Fields, terms = indexedForm(body)): void {
    this.database.run('INSERT OR REPLACE INTO texts VALUES (?, ?, ?)', id, anchors, body);
    this.words.set(id, [indexedForm(title ?? ''), indexedForm(anchors), terms]);
  }

  private async updateStanding(revision: number): Promise<void> {
    const { database } = this;
    const changes = revision - Number(database.state('ranked') ?? 0);
    if (changes < CHANGE_WORTH_RANKING * database.idLimit('pages')) return;
    const graph = await openGraph(this.corpus);
    const pages = database.walk<{ position: number; url: string }>('SELECT id AS position, url FROM pages WHERE id > ? ORDER BY id', 0);
    await forEachPaced(pages, ({ position, url }) => {
      const standing = (graph.rank(url) ?? 0) * graph.stats.nodes;
      this.queue(0, () => database.run('UPDATE pages SET standing = ? WHERE id = ?', standing, position));
    });
    this.flush();
    database.setState('ranked', revision);
  }

  /** Writes are held back and made together, so that no transaction is open while a search may run on this connection. */
  private queue(characters: number, write: () => void): void {
    this.characters += characters;
    if (this.writes.push(write) >= PAGES_IN_A_TRANSACTION || this.characters >= CHARACTERS_IN_A_TRANSACTION) this.flush();
  }

  private flush(): void {
    const { writes } = this;
    [this.writes, this.characters] = [[], 0];
    this.database.transaction(() => {
      this.words.clear();
      for (const write of writes) write();
      for (const [id, fields] of [...this.words].sort(([a], [b]) => a - b)) {
        this.database.run('INSERT OR REPLACE INTO words (rowid, title, anchors, body) VALUES (CAST(? AS INTEGER), ?, ?, ?)', id, ...fields);
      }
    });
  }
}
