import type { Sql } from './database.ts';
import { Replaced } from './rows.ts';
import { readCounters } from './status.ts';

/** Counts every version that was ever stored cut. Release 0.1 did not keep it. */
export const CUT_COUNTER = 'cut';
/** With more pages than this, the search is made only if the counter promises a result. */
const MOST_SEARCHED_BLINDLY = 5000;

const FROM_CUT = `FROM visits v CROSS JOIN urls u WHERE v.truncated = 1 AND v.replaced = ${Replaced.no} AND v.error IS NULL
  AND u.host = v.host AND u.key = v.key AND u.kind IN ('page', 'asset')`;

/** How many pages and assets are cut short in their newest version, and the first of them. */
export async function readCut(sql: Sql, limit: number): Promise<{ count: number; first: { url: string; bytes: number }[] }> {
  const counters = await readCounters(sql);
  if (!counters.get(CUT_COUNTER) && (counters.get('page fetched') ?? 0) > MOST_SEARCHED_BLINDLY) return { count: 0, first: [] };
  const rows = await sql.all<{ url: string; bytes: number; total: number }>(
    `SELECT v.url, v.bytes, count(*) OVER () AS total ${FROM_CUT} ORDER BY v.id LIMIT $1`,
    limit,
  );
  return { count: rows[0]?.total ?? 0, first: rows };
}
