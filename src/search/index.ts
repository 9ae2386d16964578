import { parseCount } from '../base/units.ts';
import type { Corpus } from '../corpus/corpus.ts';
import { IndexDatabase } from '../corpus/indexes/database.ts';
import { exclusively, indexFile } from '../corpus/indexes/folder.ts';
import { LinkTable } from '../graph/link-table.ts';
import { tagIn, withoutTag } from '../url/request-tag.ts';
import { readQuery } from './query.ts';
import { rankMatches } from './ranking.ts';
import { damagedUrls, SCHEMA, SEARCH_VERSION } from './schema.ts';
import { type Snippet, snippetOf } from './snippet.ts';

export { DEEPEST_RESULT } from './ranking.ts';

export interface SearchResult extends Snippet {
  url: string;
  /** Only for the answer to a POST. Added to `url`, it names that answer among the others. */
  tag?: string;
  title: string | null;
  /** Higher is better. Only the scores of one query can be compared. */
  score: number;
}

export interface SearchOptions {
  /** 10 by default. */
  limit?: number;
  offset?: number;
}

export interface SearchIndex {
  /** Takes in what has been crawled since. When nothing has, it costs one query of the store. */
  update(): Promise<void>;
  /** The best pages for any text, as of the last update. */
  search(query: string, options?: SearchOptions): Promise<SearchResult[]>;
  close(): void;
}

function find(database: IndexDatabase, typed: string, { limit = 10, offset = 0 }: SearchOptions): SearchResult[] {
  const first = parseCount(offset, 'offset');
  const end = first + parseCount(limit, 'limit');
  for (const query of readQuery(typed)) {
    const matches = rankMatches(database, query);
    if (matches.length === 0) continue;
    return matches.slice(first, end).map(({ id, score }) => {
      const [{ url, title, body }] = database.rows<{ url: string; title: string | null; body: string }>(
        'SELECT url, title, body FROM pages JOIN texts USING (id) WHERE id = ?',
        id,
      );
      const tag = tagIn(url);
      return { url: withoutTag(url), ...(tag && { tag }), title, ...snippetOf(body, query.phrases), score: Number(score.toPrecision(5)) };
    });
  }
  return [];
}

/** Opens the crawl's search index, and brings it up to date. */
export async function openSearch(corpus: Corpus): Promise<SearchIndex> {
  const links = await LinkTable.open(corpus);
  // The index counts in the link table's revisions, so it lasts only as long as that does.
  const identity = `${SEARCH_VERSION} ${links.database.epoch}`;
  const database = await IndexDatabase.open(indexFile(corpus.dir, 'search.db'), identity, SCHEMA);
  const index: SearchIndex = {
    async update() {
      if (database.state('cursor') === (await corpus.store.cursor()) && damagedUrls(database).length === 0) return;
      const { Indexer } = await import('./indexer.ts');
      await exclusively(database.file, () => new Indexer(corpus, links, database).update());
    },
    search: async (query, options = {}) => database.transaction(() => find(database, query, options)),
    close() {
      database.close();
      links.close();
    },
  };
  await index.update().catch((error) => {
    index.close();
    throw error;
  });
  return index;
}
