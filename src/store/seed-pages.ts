// Keeps `--max-pages-per-seed` exact across kills and nodes. A page is paid for, in its own row and in its seed's count, before it is asked for.
import type { Entry, Outcome } from './batch.ts';
import { batchOf, type Database, listOf, type Sql } from './database.ts';
import { Ledger, OUTSIDER } from './ledger.ts';
import { notesOf, packNotes } from './rows.ts';

/** One payment takes at most this share of what a seed has left, since the pages that it buys may link to better ones. */
const SHARE_AT_ONCE = 1 / 3;
/** Here and below, `r` is the version at a URL's root. PostgreSQL limits the size of a key. */
const SEED = 'substr(r.seed, 1, 600)';
/** The seed's own page is the first that it has, unless it is a sitemap. */
const OWN_PAGE = `CASE WHEN r.seed IS NULL OR EXISTS (
  SELECT 1 FROM urls s WHERE s.host = r.host AND s.key = r.key AND s.kind = 'sitemap' AND s.notes LIKE '%"chosen":true%') THEN 0 ELSE 1 END`;

export interface Payment {
  /** The entries that are paid for, each with the seed that paid. */
  paid: Map<Entry, string>;
  /** Those whose seeds have nothing left. The others may be offered again. */
  refused: Entry[];
}

/** A page that no seed has led to is charged to its origin. */
async function payersOf(sql: Sql, entries: Entry[]): Promise<{ seed: string; own: number }[]> {
  const roots = await sql.all<{ id: number; seed: string; own: number }>(
    `SELECT r.id, ${SEED} AS seed, ${OWN_PAGE} AS own FROM ${listOf(sql, '$1', 'id', 'bigint')} b CROSS JOIN visits r
     WHERE r.id = b.id AND r.seed IS NOT NULL`,
    JSON.stringify([...new Set(entries.flatMap(({ root }) => root ?? []))]),
  );
  const byId = new Map<number | null, (typeof roots)[number]>(roots.map((root) => [root.id, root]));
  return entries.map(({ root, origin }) => byId.get(root) ?? { seed: origin, own: 0 });
}

/** Adds to the counts, and locks them in order. With `onlyNew`, counts that exist stay as they are. Gives them all. */
async function addPages(sql: Sql, amounts: Map<string, number>, { onlyNew = false } = {}): Promise<Map<string, number>> {
  const counts = await sql.all<{ seed: string; pages: number }>(
    `INSERT INTO seed_pages SELECT * FROM ${batchOf(sql, '$1', { seed: 'text', pages: 'bigint' })} b WHERE true ORDER BY b.seed
     ON CONFLICT (seed) DO UPDATE SET pages = seed_pages.pages + ${onlyNew ? 0 : 'excluded.pages'} RETURNING seed, pages`,
    JSON.stringify([...amounts]),
  );
  return new Map(counts.map(({ seed, pages }) => [seed, pages]));
}

/** `entries` are in the order in which they are wanted. Paying for one again costs nothing. */
export async function payFromSeeds(sql: Sql, entries: Entry[], limit: number): Promise<Payment> {
  const keys = new Map(entries.map(({ origin }): [string, string[]] => [origin, []]));
  for (const { origin, key } of entries) keys.get(origin)?.push(key);
  const ledger = await Ledger.open(sql, keys);
  const payers = await payersOf(sql, entries);
  const before = await addPages(sql, new Map(payers.map(({ seed, own }) => [seed, own])), { onlyNew: true });

  const payment: Payment = { paid: new Map(), refused: [] };
  const bought = new Map<string, number>();
  for (const [at, entry] of entries.entries()) {
    const row = ledger.get(entry.origin, entry.key);
    if (!row) continue;
    const { seed } = payers[at];
    const notes = notesOf(row);
    const [left, count] = [limit - (before.get(seed) ?? 0), bought.get(seed) ?? 0];
    if (notes.paidBy !== undefined) {
      payment.paid.set(entry, notes.paidBy);
    } else if (left <= 0) {
      payment.refused.push(entry);
    } else if (count < left * SHARE_AT_ONCE) {
      bought.set(seed, count + 1);
      ledger.put(entry.origin, { ...row, notes: packNotes({ ...notes, paidBy: seed }) });
      payment.paid.set(entry, seed);
    }
  }
  await addPages(sql, bought);
  await ledger.close(OUTSIDER);
  return payment;
}

/** A page that was paid for, and then skipped without a request, gives its place back. */
export async function refundSkipped(sql: Sql, outcomes: Outcome[]): Promise<void> {
  const refunds = new Map<string, number>();
  for (const { entry, state } of outcomes) {
    const seed = state === 'skipped' && !entry.asked ? entry.notes.paidBy : undefined;
    if (seed !== undefined) refunds.set(seed, (refunds.get(seed) ?? 0) - 1);
  }
  if (refunds.size > 0) await addPages(sql, refunds);
}

/** For a crawl that has run without the limit. A redirect and its target are one page. */
export function recountSeedPages(database: Database): Promise<void> {
  return database.transaction(async (sql) => {
    await sql.run('DELETE FROM seed_pages');
    await sql.run(
      `INSERT INTO seed_pages SELECT coalesce(${SEED}, h.origin), count(*) + max(${OWN_PAGE})
       FROM urls u JOIN hosts h ON h.id = u.host LEFT JOIN visits r ON r.id = u.root LEFT JOIN visits v ON v.id = u.visit
       WHERE u.kind = 'page' AND v.seed IS NULL AND v.redirect IS NULL AND (u.asked = 1 OR u.notes LIKE '%"paidBy":%')
       GROUP BY coalesce(${SEED}, h.origin)`,
    );
  });
}
