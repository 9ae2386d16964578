// Which pages match, and in what order: BM25 over three fields, raised for a title that fits the query and, gently, for PageRank.
import type { IndexDatabase } from '../corpus/indexes/database.ts';
import { type Query, toMatch } from './query.ts';
import { termsOf } from './terms.ts';

/** Each field is scored alone, so that many mentions in a long text cannot drown one in a title. */
const RELEVANCE = '-(bm25(words, 4, 0, 0) + 0.5 * bm25(words, 0, 2, 0) + bm25(words, 0, 0, 1))';
/** Up to a quarter more, and half of that for a page with eight times the average PageRank. */
const BOOST = '(1 + 0.25 * standing / (standing + 8))';
/** How many of the best pages have their titles weighed. It is the same for every offset, so pages of results agree. */
export const DEEPEST_RESULT = 1000;
/** Scoring costs a few microseconds a match, so a query with more matches than this scores only the likely ones. */
const MOST_SCORED = 2500;

export interface Match {
  id: number;
  score: number;
}

type Candidate = [id: number, relevance: number, title: string | null, family: string, isOriginal: number];

/** Pages with the query in their title or in links to them; the best-ranked pages; and, so that there are enough, the first crawled. */
const LIKELY = `AND +words.rowid IN (
  SELECT * FROM (SELECT rowid FROM words WHERE words MATCH '{title anchors}: (' || ?1 || ')' LIMIT ${MOST_SCORED})
  UNION ALL SELECT * FROM (SELECT id FROM pages ORDER BY standing DESC LIMIT ${DEEPEST_RESULT})
  UNION ALL SELECT * FROM (SELECT rowid FROM words WHERE words MATCH ?1 LIMIT ${DEEPEST_RESULT}))`;

function candidates(database: IndexDatabase, match: string, narrowing: string): Candidate[] {
  const [{ found }] = database.rows<{ found: string }>(
    `SELECT json_group_array(json_array(id, relevance, title, family, family = key)) AS found
     FROM (SELECT id, ${RELEVANCE} * ${BOOST} AS relevance FROM words CROSS JOIN pages ON id = words.rowid
           WHERE words MATCH ?1 ${narrowing} ORDER BY relevance DESC LIMIT ${DEEPEST_RESULT})
     JOIN pages USING (id)`,
    match,
  );
  return JSON.parse(found);
}

function isCommon(database: IndexDatabase, match: string): boolean {
  return database.rows(`SELECT rowid FROM words WHERE words MATCH ? LIMIT 1 OFFSET ${MOST_SCORED}`, match).length > 0;
}

/**
 * From 0 to 1, which is for a title that is just the query. BM25 misses this: FTS5 measures a field by the length of the whole
 * page, and gives no weight to a word that half of the pages have.
 */
function titleFit(title: string | null, wanted: Set<string>): number {
  const terms = new Set(termsOf(title ?? ''));
  const shared = [...wanted].filter((term) => terms.has(term)).length;
  return shared > 0 ? (shared / wanted.size) ** 2 * Math.sqrt(shared / terms.size) : 0;
}

/** One page for each family of duplicates: the original if it matches, with the family's best score. */
export function rankMatches(database: IndexDatabase, query: Query): Match[] {
  const match = toMatch(query);
  const wanted = new Set(query.phrases.flat());
  const families = new Map<string, Match>();
  for (const [id, relevance, title, family, isOriginal] of candidates(database, match, isCommon(database, match) ? LIKELY : '')) {
    const score = relevance * (1 + titleFit(title, wanted));
    const kin = families.get(family);
    families.set(family, { id: kin && !isOriginal ? kin.id : id, score: Math.max(score, kin?.score ?? 0) });
  }
  return [...families.values()].sort((a, b) => b.score - a.score || a.id - b.id);
}
