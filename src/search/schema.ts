import type { IndexDatabase } from '../corpus/indexes/database.ts';
import { DAMAGED } from '../graph/link-recorder.ts';

/** Raised whenever the tables, or the terms that a text gives, change. */
export const SEARCH_VERSION = 3;

// `words` holds terms that are ready-made, so its tokenizer only has to split at spaces. A page and its duplicates share a
// `family`: the key of the original. `standing` is PageRank as a multiple of the average. `texts` is apart so that `pages` stays narrow.
export const SCHEMA = `
  CREATE TABLE pages (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, url TEXT NOT NULL, title TEXT,
    family TEXT NOT NULL, standing REAL NOT NULL DEFAULT 0);
  CREATE INDEX pages_by_standing ON pages (standing);
  CREATE INDEX copies ON pages (family) WHERE family <> key;
  CREATE INDEX damaged ON pages (url) WHERE version = ${DAMAGED};
  CREATE TABLE texts (id INTEGER PRIMARY KEY, anchors TEXT NOT NULL, body TEXT NOT NULL);
  CREATE VIRTUAL TABLE words USING fts5 (title, anchors, body, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#'")`;

export function damagedUrls(database: IndexDatabase): string[] {
  return database.rows<{ url: string }>(`SELECT url FROM pages WHERE version = ${DAMAGED}`).map(({ url }) => url);
}
