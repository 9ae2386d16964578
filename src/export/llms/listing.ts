// The pages of llms.txt, in their sections and their order. It is a database so that memory stays flat.
import path from 'node:path';
import type { Scratch } from '../scratch.ts';
import { firstSentence, type PageFile } from './page-file.ts';

export const LISTING_TABLES = `
  CREATE TABLE pages (name TEXT PRIMARY KEY, depth INTEGER, title TEXT, site TEXT, description TEXT, opening TEXT, section TEXT);
  CREATE INDEX pages_by_description ON pages (description)`;

export interface Listed {
  name: string;
  title: string;
  note: string | null;
  /** The folder under which it is listed. */
  section: string;
}

const ROWS_AT_ONCE = 500;
const TITLE_JOINTS = /^[\s|·•:»«/–—-]+|[\s|·•:»«/–—-]+$/g;
/** A description that several pages have is the site's, and says nothing of one of them. */
const IS_SHARED = 'EXISTS (SELECT 1 FROM pages other WHERE other.description = pages.description AND other.name <> pages.name)';
const NOTE = `iif(description IS NULL OR ${IS_SHARED}, opening, description)`;

const foldersOf = (name: string): string[] => name.split('/').slice(0, -1);

export class Listing {
  /** The folders that all the files lie in. */
  private common: string[] | undefined;

  constructor(private readonly scratch: Scratch) {}

  add(name: string, depth: number, { about, markdown }: PageFile): void {
    const { title, headline, description = null } = about;
    // What a title has beside the headline is the name of the site.
    const site = headline && title?.includes(headline) ? title.replace(headline, '').replace(TITLE_JOINTS, '') : '';
    const shown = headline ?? title ?? path.posix.basename(name, '.md');
    this.scratch
      .statement('INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, NULL)')
      .run(name, depth, shown, site, description, firstSentence(markdown));
    const folders = foldersOf(name);
    const parting = this.common?.findIndex((folder, i) => folder !== folders[i]) ?? -1;
    this.common = parting < 0 ? (this.common ?? folders) : folders.slice(0, parting);
  }

  /** To be called once all are added. A section is a folder just below the common one. Pages nearest to a seed come first. */
  arrange(): void {
    const top = (this.common ?? []).map((folder) => `${folder}/`).join('');
    const rest = 'substr(name, length(?1) + 1)';
    this.scratch.statement(`UPDATE pages SET section = substr(${rest}, 1, max(0, instr(${rest}, '/') - 1))`).run(top);
    this.scratch.exec(`
      CREATE TABLE listed AS SELECT name, title, ${NOTE} AS note, section FROM pages
      ORDER BY section <> '', min(depth) OVER (PARTITION BY section), section, depth, name NOT LIKE '%/index.md', name`);
  }

  /** The name and the summary of the whole. */
  about(): { name: string; summary: string | null } {
    const home = this.first<{ title: string; summary: string | null }>(
      'SELECT title, coalesce(description, opening) AS summary FROM pages ORDER BY depth, length(name), name',
    );
    if (!home) return { name: 'No pages', summary: null };
    if (this.common?.length === 0) {
      const hosts = this.first<{ count: number }>('SELECT count(DISTINCT section) AS count FROM pages');
      return { name: `Pages of ${hosts?.count} sites`, summary: null };
    }
    const site = this.first<{ site: string }>('SELECT site FROM pages GROUP BY site ORDER BY count(*) DESC, site');
    return { name: site?.site || home.title, summary: home.summary };
  }

  /** A section goes by the title of its folder's own page. */
  headingOf(section: string): string {
    if (section === '') return 'Pages';
    if (this.common?.length === 0) return section;
    const name = [...(this.common ?? []), section, 'index.md'].join('/');
    const own = this.scratch.statement('SELECT title FROM pages WHERE name = ?').get(name) as { title: string } | undefined;
    return own?.title ?? section;
  }

  *pages(): Generator<Listed[]> {
    const query = this.scratch.statement(`SELECT * FROM listed WHERE rowid > ? ORDER BY rowid LIMIT ${ROWS_AT_ONCE}`);
    for (let after = 0; ; after += ROWS_AT_ONCE) {
      const pages = query.all(after) as Listed[];
      if (pages.length === 0) return;
      yield pages;
    }
  }

  private first<Found>(query: string): Found | undefined {
    return this.scratch.statement(`${query} LIMIT 1`).all()[0] as Found | undefined;
  }
}
