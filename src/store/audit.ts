import type { Sql } from './database.ts';

/** Each is one statement, and so one snapshot, which a running crawl cannot disturb. */
const FAULTS: Record<string, string> = {
  'URLs point to a version that is missing':
    'SELECT count(*) AS n FROM urls u WHERE visit IS NOT NULL AND NOT EXISTS (SELECT 1 FROM visits v WHERE v.id = u.visit)',
  'fetched URLs have no version': "SELECT count(*) AS n FROM urls WHERE state = 'fetched' AND visit IS NULL",
  'queued URLs are never due': "SELECT count(*) AS n FROM urls WHERE state = 'queued' AND due IS NULL",
  'pages are missing from the counters, or counted twice': `SELECT abs((SELECT count(*) FROM urls WHERE kind = 'page')
     - (SELECT CAST(coalesce(sum(value), 0) AS bigint) FROM counters WHERE name LIKE 'page %')) AS n`,
};

/** What is wrong within the store, in words. */
export async function auditStore(sql: Sql): Promise<string[]> {
  const problems: string[] = [];
  if (sql.dialect === 'sqlite') {
    const rows = await sql.all<{ quick_check: string }>('PRAGMA quick_check(10)');
    problems.push(...rows.map((row) => row.quick_check).filter((verdict) => verdict !== 'ok'));
  }
  for (const [fault, query] of Object.entries(FAULTS)) {
    const [{ n }] = await sql.all<{ n: number }>(query);
    if (n > 0) problems.push(`${n} ${fault}`);
  }
  return problems;
}
