// Which file holds which URL. It is a database so that memory stays flat, and so that every thread can look links up in it.
import fs from 'node:fs';
import path from 'node:path';
import { RecentMap } from '../../base/recent-map.ts';
import type { SqliteStatement } from '../../store/sqlite/driver.ts';
import { resolveUrl, toLink } from '../../url/parse.ts';
import type { Scratch } from '../scratch.ts';
import { folded, tagOf, type WantedName } from './file-names.ts';

export interface Entry {
  name: string;
  url: string;
}

const MOST_HOPS = 10;

export const CATALOGUE_TABLES = `
  CREATE TABLE files (key TEXT PRIMARY KEY, name TEXT, url TEXT, live INTEGER) WITHOUT ROWID;
  CREATE TABLE aliases (key TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID;
  CREATE TABLE taken (folded TEXT PRIMARY KEY, name TEXT, is_folder INTEGER) WITHOUT ROWID;`;

/** The same for every spelling of a URL. */
function keyOf(url: string): string {
  const { origin, key } = toLink(url);
  return origin + key;
}

export class Catalogue {
  private readonly found = new RecentMap<string, string | null>(20_000);
  private readonly folders = new RecentMap<string, string>(1000);

  constructor(
    private readonly scratch: Scratch,
    private readonly out: string,
  ) {}

  /** The file that a link to `url` should lead to, through any redirects. */
  find(url: string): string | null {
    let name = this.found.get(url);
    if (name !== undefined) return name;
    name = null;
    const resolved = resolveUrl(url);
    for (let hop = 0, key = resolved && keyOf(resolved); key !== null && name === null && hop <= MOST_HOPS; hop++) {
      name = this.text('SELECT name AS text FROM files WHERE key = ?', key);
      if (name === null) key = this.text('SELECT target AS text FROM aliases WHERE key = ?', key);
    }
    this.found.set(url, name);
    return name;
  }

  nameOf(url: string): string | null {
    return this.text('SELECT name AS text FROM files WHERE key = ?', keyOf(url));
  }

  /** Notes a file of an earlier export, which counts as gone until `keep` is called for it. */
  remember({ name, url }: Entry): void {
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

  /** Yields the earlier files that were not kept, and then forgets them. */
  *dropGone(): Generator<Entry> {
    for (const entries of this.entries(false)) yield* entries;
    this.sql('DELETE FROM files WHERE live = 0').run();
  }

  /** Gives a URL that has no file the name that it wants or, if anything else has that, one with a tag. */
  assign(url: string, { folders, stem, extension }: WantedName): void {
    const folder = folders.reduce((parent, part) => this.folderFor(parent + part), '');
    let name = folder + stem + extension;
    for (let clashes = 0; this.holderOf(name) || this.onDisk(name); clashes++)
      name = `${folder}${stem}-${tagOf(url + ' '.repeat(clashes))}${extension}`;
    this.take(name, false);
    this.sql('INSERT INTO files VALUES (?, ?, ?, 1)').run(keyOf(url), name, url);
  }

  *entries(live = true): Generator<Entry[]> {
    for (let after = ''; ; ) {
      const query = this.sql('SELECT key, name, url FROM files WHERE key > ? AND live = ? ORDER BY key LIMIT 1000');
      const entries = query.all(after, Number(live)) as (Entry & { key: string })[];
      if (entries.length === 0) return;
      yield entries;
      after = entries[entries.length - 1].key;
    }
  }

  /** With its closing slash. Folders that differ only in case are one folder, spelled as first met. */
  private folderFor(wanted: string): string {
    let folder = this.folders.get(wanted);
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
    return this.sql('SELECT name, is_folder FROM taken WHERE folded = ?').all(folded(name))[0] as ReturnType<Catalogue['holderOf']>;
  }

  private onDisk(name: string): fs.Stats | undefined {
    return fs.lstatSync(path.join(this.out, name), { throwIfNoEntry: false });
  }

  private take(name: string, isFolder: boolean): void {
    this.sql('INSERT OR IGNORE INTO taken VALUES (?, ?, ?)').run(folded(name), name, Number(isFolder));
  }

  private text(query: string, key: string): string | null {
    return (this.sql(query).all(key)[0] as { text: string } | undefined)?.text ?? null;
  }

  private sql(text: string): SqliteStatement {
    return this.scratch.statement(text);
  }
}
