// Every page's links and their texts, kept up to date page by page. The compressed graph and the search index are made from this,
// so each version of a page is scanned for links once.
import { plural } from '../base/units.ts';
import type { Corpus } from '../corpus/corpus.ts';
import { IndexDatabase } from '../corpus/indexes/database.ts';
import { exclusively, indexFile } from '../corpus/indexes/folder.ts';
import { newestOf } from '../corpus/work/pages.ts';
import { DAMAGED, LinkRecorder } from './link-recorder.ts';

const VERSION = 2;
const MOST_TEXTS = 100;

// An anchor is a target with a text; menus repeat the same few on every page. `touched` is the revision at which the links to a
// URL last changed. `pages.anchors` is a JSON array of ids, and `is_page` is 0 for assets and for links that were only checked.
const SCHEMA = `
  CREATE TABLE urls (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, url TEXT NOT NULL, touched INTEGER);
  CREATE INDEX urls_in_order ON urls (url);
  CREATE INDEX urls_touched ON urls (touched) WHERE touched IS NOT NULL;
  CREATE TABLE anchors (id INTEGER PRIMARY KEY, target INTEGER NOT NULL, text TEXT NOT NULL, uses INTEGER DEFAULT 0, UNIQUE (target, text));
  CREATE TABLE pages (id INTEGER PRIMARY KEY, version INTEGER NOT NULL, is_page INTEGER NOT NULL, redirect INTEGER, anchors TEXT NOT NULL);
  CREATE INDEX pages_redirecting ON pages (redirect) WHERE redirect IS NOT NULL`;

export class LinkTable {
  private constructor(
    private readonly corpus: Corpus,
    readonly database: IndexDatabase,
  ) {}

  static async open(corpus: Corpus): Promise<LinkTable> {
    const identity = `${VERSION} ${corpus.store.crawlId}`;
    return new LinkTable(corpus, await IndexDatabase.open(indexFile(corpus.dir, 'links.db'), identity, SCHEMA));
  }

  /** How many times a page has been added or has changed its links. */
  get revision(): number {
    return Number(this.database.state('revision') ?? 0);
  }

  get stamp(): string {
    return `${this.database.epoch} ${this.revision}`;
  }

  async update(): Promise<void> {
    const { database, corpus } = this;
    if (database.state('cursor') === (await corpus.store.cursor()) && database.state('damaged') !== 'some') return;
    await exclusively(database.file, async () => {
      const since = database.state('cursor');
      const until = await corpus.store.cursor();
      const recorder = new LinkRecorder(corpus, database);
      // A damaged file may have been restored from a backup.
      await recorder.record(newestOf(corpus, this.damagedUrls()), { until });
      await recorder.record(corpus.store.pages({ since, until, kinds: ['page', 'asset', 'check'] }), { since, until });
      database.setState('cursor', until);
      this.reportDamaged();
    });
  }

  private damagedUrls(): string[] {
    if (this.database.state('damaged') !== 'some') return [];
    return this.database
      .rows<{ url: string }>('SELECT url FROM pages JOIN urls USING (id) WHERE version = ?', DAMAGED)
      .map(({ url }) => url);
  }

  private reportDamaged(): void {
    const urls = this.damagedUrls();
    if (urls.length > 0) {
      const pages = `${plural(urls.length, 'damaged page')}, such as ${urls[0]}`;
      this.corpus.warn(`The links of ${pages}, are left out. Run "dragline check --repair", and crawl again.`);
    } else if (this.database.state('damaged') === 'some') this.database.setState('damaged', 'none');
  }

  /** The commonest texts of the links to a page and to the redirects that lead to it, one on each line. */
  anchorText(key: string): string {
    const [{ texts }] = this.database.rows<{ texts: string }>(
      `WITH RECURSIVE names (id) AS (
         SELECT id FROM urls WHERE key = ? UNION SELECT pages.id FROM names JOIN pages ON pages.redirect = names.id)
       SELECT json_group_array(text) AS texts FROM (
         SELECT text FROM anchors WHERE target IN names AND uses > 0 AND text <> ''
         GROUP BY text ORDER BY sum(uses) DESC, text LIMIT ${MOST_TEXTS})`,
      key,
    );
    return (JSON.parse(texts) as string[]).sort().join('\n');
  }

  /** The keys of the pages whose `anchorText` may have changed since a revision. */
  retargetedSince(revision: number): string[] {
    const rows = this.database.rows<{ key: string }>(
      `WITH RECURSIVE reached (id) AS (
         SELECT id FROM urls WHERE touched > ? UNION SELECT redirect FROM reached JOIN pages USING (id) WHERE redirect IS NOT NULL)
       SELECT key FROM reached JOIN pages USING (id) JOIN urls USING (id) WHERE is_page AND redirect IS NULL`,
      revision,
    );
    return rows.map((row) => row.key);
  }

  close(): void {
    this.database.close();
  }
}
