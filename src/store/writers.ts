import type { Writer } from './batch.ts';
import { forUpdate, LeaseLost, type Sql } from './database.ts';
import { VISITS_PER_WRITER } from './rows.ts';

/** Takes over a writer's number, or makes it. Whoever held it before can no longer commit. */
export async function claimWriter(sql: Sql, id: number, now: number, firstVisit = 0): Promise<Writer> {
  const [writer] = await sql.all<Writer>(
    `INSERT INTO writers VALUES ($1, $2, 0, $3, $3, 0)
     ON CONFLICT (id) DO UPDATE SET granted = 0, epoch = CASE WHEN writers.epoch < excluded.epoch THEN excluded.epoch ELSE writers.epoch + 1 END
     RETURNING id, epoch, batch, last_visit AS "lastVisit", delivered`,
    id,
    now,
    id * VISITS_PER_WRITER + firstVisit,
  );
  return writer;
}

export interface Grant {
  /** How many pages this writer has committed as asked for, and how many it may ask for in all. */
  asked: number;
  granted: number;
  /** How many pages of the limit no writer has yet committed. */
  left: number;
}

/** Shares out `--max-pages`. The writer holds its committed count and up to `wanted` more, and gives back the rest. */
export async function claimPages(sql: Sql, { id: writer, epoch }: Writer, limit: number, wanted: number): Promise<Grant> {
  // A grant to a node that has been fenced would never be used or given back.
  const own = await sql.all(`SELECT 1 FROM writers WHERE id = $1 AND epoch = $2 ${forUpdate(sql, 'writers')}`, writer, epoch);
  if (own.length === 0) throw new LeaseLost();
  await sql.all(`SELECT 1 FROM meta WHERE name = 'id' ${forUpdate(sql, 'meta')}`);
  const shares = await sql.all<{ id: number; granted: number; asked: number }>(
    `SELECT w.id, w.granted, coalesce(c.value, 0) AS asked FROM writers w LEFT JOIN counters c ON c.writer = w.id AND c.name = 'asked'`,
  );
  const asked = shares.find(({ id }) => id === writer)?.asked ?? 0;
  const others = shares.reduce((sum, share) => sum + (share.id === writer ? 0 : Math.max(share.asked, share.granted)), 0);
  const granted = Math.max(asked, Math.min(asked + wanted, limit - others));
  await sql.run('UPDATE writers SET granted = $1 WHERE id = $2 AND granted <> $1', granted, writer);
  return { asked, granted, left: limit - shares.reduce((sum, share) => sum + share.asked, 0) };
}
