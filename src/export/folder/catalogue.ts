// Which file holds which URL. It is a database so that memory stays flat, and so that every thread can look links up in it.
import fs from 'node:fs';
import path from 'node:path';
import { RecentMap } from '../../base/recent-map.ts';
import type { StoredPage } from '../../store/reader.ts';
import type { SqliteStatement } from '../../store/sqlite/driver.ts';
import { resolveUrl, toLink } from '../../url/parse.ts';
import { routeIn } from '../../url/route.ts';
import type { Scratch } from '../scratch.ts';
import { folded, tagOf, type WantedName } from './file-names.ts';
import type { SpoolPlace } from './spool.ts';

export interface Entry {
  name: string;
  url: string;
  /** As `packSections` gives them. Empty in a mirror. */
  sections: string;
}

/** A Markdown file whose draft is in the spool. */
export interface Unwritten extends SpoolPlace {
  name: string;
}

const MOST_HOPS = 10;
const ROWS_AT_ONCE = 500;
/** In a URL's key: the end of a folder's path, with the name under which servers also offer its page. */
const INDEX_PAGE = /^([^?#]*\/)(?:(?:index|default)\.[a-z\d]+)?(?=\?|$)/i;

// Twins are the URLs of one folder's own page, such as `/` and `/index.html`, that have the same content.
export const CATALOGUE_TABLES = `
  CREATE TABLE files (key TEXT PRIMARY KEY, name TEXT, url TEXT, live INTEGER) WITHOUT ROWID;
  CREATE TABLE aliases (key TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID;
  CREATE TABLE taken (folded TEXT PRIMARY KEY, name TEXT, is_folder INTEGER) WITHOUT ROWID;
  CREATE TABLE contents (name TEXT NOT NULL UNIQUE, "offset" INTEGER, length INTEGER, sections TEXT);
  CREATE TABLE index_pages (key TEXT PRIMARY KEY, folder TEXT, digest TEXT, original TEXT) WITHOUT ROWID;
  CREATE INDEX index_pages_by_folder ON index_pages (folder);
  CREATE VIEW twins_with_files AS
    SELECT page.key, twin.key AS twin FROM index_pages page CROSS JOIN index_pages twin USING (folder) CROSS JOIN files ON files.key = twin.key
    WHERE twin.key <> page.key AND (twin.digest = page.digest OR twin.original = page.original);`;

/** The same for every spelling of a URL. */
function keyOf(url: string): string {
  const { origin, key } = toLink(url);
  return origin + key;
}

export class Catalogue {
  hasEarlierFiles = false;
  private readonly origins = new RecentMap<string, boolean>(5000);
  private readonly folders = new RecentMap<string, string>(1000);

  constructor(
    private readonly scratch: Scratch,
    private readonly out: string,
  ) {}

  get file(): string {
    return this.scratch.file;
  }

  /** The file that a link to `url` should lead to, through any redirects. */
  find(url: string): string | null {
    const resolved = resolveUrl(url);
    if (resolved === null || !this.knowsOrigin(toLink(resolved).origin)) return null;
    let name: string | null = null;
    for (let hop = 0, key: string | null = keyOf(resolved + routeIn(url)); key !== null && name === null && hop <= MOST_HOPS; hop++) {
      name = this.text('SELECT name AS text FROM files WHERE key = ?', key);
      if (name === null) key = this.text('SELECT target AS text FROM aliases WHERE key = ?', key);
    }
    return name;
  }

  nameOf(url: string): string | null {
    return this.text('SELECT name AS text FROM files WHERE key = ?', keyOf(url));
  }

  sectionsOf(name: string): string {
    return this.text('SELECT sections AS text FROM contents WHERE name = ?', name) ?? '';
  }

  /** With a `draft`, the file is to be written. */
  describe(name: string, sections: string, draft?: SpoolPlace): void {
    this.sql('INSERT OR REPLACE INTO contents VALUES (?, ?, ?, ?)').run(name, draft?.offset ?? null, draft?.length ?? null, sections);
  }

  /** Notes a file of an earlier export, which counts as gone until `keep` is called for it. */
  remember({ name, url, sections }: Entry): void {
    this.hasEarlierFiles = true;
    if (sections) this.describe(name, sections);
    this.sql('INSERT OR IGNORE INTO files VALUES (?, ?, ?, 0)').run(keyOf(url), name, url);
  }

  /** Keeps the URL's earlier file, unless its type has changed and so its extension must. */
  keep(url: string, extension: () => string): void {
    const name = this.nameOf(url);
    if (name === null || !name.endsWith(extension())) return;
    this.sql('UPDATE files SET live = 1 WHERE key = ?').run(keyOf(url));
    this.take(name, false);
    for (let folder = path.posix.dirname(name); folder !== '.'; folder = path.posix.dirname(folder)) this.take(folder, true);
  }

  /** Sends links to `url` on to `target`, unless `url` has a file of its own. */
  alias(url: string, target: string): void {
    this.sql('INSERT OR IGNORE INTO aliases VALUES (?, ?)').run(keyOf(url), keyOf(target));
  }

  noteIfIndex({ url, digest, duplicateOf }: StoredPage): void {
    const key = keyOf(url);
    if (!INDEX_PAGE.test(key)) return;
    const insert = this.sql('INSERT OR IGNORE INTO index_pages VALUES (?, ?, ?, ?)');
    insert.run(key, key.replace(INDEX_PAGE, '$1'), digest, duplicateOf ? keyOf(duplicateOf) : key);
  }

  twinHasFile(url: string): boolean {
    const key = keyOf(url);
    return INDEX_PAGE.test(key) && this.text('SELECT twin AS text FROM twins_with_files WHERE key = ?', key) !== null;
  }

  /** Every name is now given, and other threads may read them. */
  commit(): void {
    this.scratch.exec('INSERT OR REPLACE INTO aliases SELECT key, twin FROM twins_with_files; COMMIT');
  }

  /** Yields the earlier files that were not kept, and then forgets them. */
  *dropGone(): Generator<Entry> {
    for (const entries of this.entries(false)) yield* entries;
    this.sql('DELETE FROM files WHERE live = 0').run();
  }

  /** Gives a URL that has no file the name that it wants or, if anything else has that, one with a tag. Only an `own` file minds what is on disk. */
  assign(url: string, { folders, stem, extension }: WantedName, isOwn: boolean): string {
    const folder = folders.reduce((parent, part) => this.folderFor(parent + part), '');
    let name = folder + stem + extension;
    for (let clashes = 0; this.holderOf(name) || (isOwn && this.onDisk(name)); clashes++)
      name = `${folder}${stem}-${tagOf(url + ' '.repeat(clashes))}${extension}`;
    this.take(name, false);
    this.sql('INSERT INTO files VALUES (?, ?, ?, 1)').run(keyOf(url), name, url);
    return name;
  }

  *entries(live = true): Generator<Entry[]> {
    for (let after = ''; ; ) {
      const query = this.sql(`SELECT key, name, url, coalesce(sections, '') AS sections FROM files LEFT JOIN contents USING (name)
        WHERE key > ? AND live = ? ORDER BY key LIMIT ${ROWS_AT_ONCE}`);
      const entries = query.all(after, Number(live)) as (Entry & { key: string })[];
      if (entries.length === 0) return;
      yield entries;
      after = entries[entries.length - 1].key;
    }
  }

  *unwritten(): Generator<Unwritten[]> {
    const query = this.sql(`SELECT rowid AS id, name, "offset", length FROM contents
      WHERE rowid > ? AND length IS NOT NULL ORDER BY rowid LIMIT ${ROWS_AT_ONCE}`);
    for (let after = 0; ; ) {
      const files = query.all(after) as (Unwritten & { id: number })[];
      if (files.length === 0) return;
      yield files;
      after = files[files.length - 1].id;
    }
  }

  /** Most of a crawl's distinct links lead to other sites, and need no look-up of their own. */
  private knowsOrigin(origin: string): boolean {
    const within = (table: string): string => `SELECT key AS text FROM ${table} WHERE key >= ?1 || '/' AND key < ?1 || '0'`;
    return this.origins.obtain(origin, () => this.text(`${within('files')} UNION ALL ${within('aliases')} LIMIT 1`, origin) !== null);
  }

  /** With its closing slash. Folders that differ only in case are one folder, spelled as first met. */
  private folderFor(wanted: string): string {
    let folder = this.folders.get(wanted);
    if (folder !== undefined) return `${folder}/`;
    for (let name = wanted; folder === undefined; name += '_') {
      const holder = this.holderOf(name);
      // A link to a folder is not a folder: it could lead anywhere.
      if (holder ? holder.is_folder : (this.onDisk(name)?.isDirectory() ?? true)) folder = holder?.name ?? name;
    }
    this.folders.set(wanted, folder);
    this.take(folder, true);
    return `${folder}/`;
  }

  private holderOf(name: string): { name: string; is_folder: number } | undefined {
    return this.sql('SELECT name, is_folder FROM taken WHERE folded = ?').get(folded(name)) as ReturnType<Catalogue['holderOf']>;
  }

  private onDisk(name: string): fs.Stats | undefined {
    return fs.lstatSync(path.join(this.out, name), { throwIfNoEntry: false });
  }

  private take(name: string, isFolder: boolean): void {
    this.sql('INSERT OR IGNORE INTO taken VALUES (?, ?, ?)').run(folded(name), name, Number(isFolder));
  }

  private text(query: string, key: string): string | null {
    return (this.sql(query).get(key) as { text: string } | undefined)?.text ?? null;
  }

  private sql(text: string): SqliteStatement {
    return this.scratch.statement(text);
  }
}
