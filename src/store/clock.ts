// Due times are stored by the clock of the run that set them. The nodes of a cluster must keep their clocks right by themselves.
import type { Database, Sql } from './database.ts';
import { readMeta, writeMeta } from './meta.ts';

const NOTICEABLE = 1000;

export async function noteClock(sql: Sql, now: number): Promise<void> {
  if (sql.dialect === 'sqlite') await writeMeta(sql, 'clock', now);
}

/** If the clock has been set back since the last commit, all that is due comes forward by as much. */
export function followClock(database: Database, now: number): Promise<void> {
  return database.transaction(async (sql) => {
    const step = Math.round(((await readMeta<number>(sql, 'clock')) ?? now) - now);
    if (step < NOTICEABLE) return;
    await sql.run('UPDATE urls SET due = max(0, due - $1) WHERE due IS NOT NULL', step);
    await sql.run('UPDATE hosts SET due = max(0, due - $1), not_before = max(0, not_before - $1)', step);
    await noteClock(sql, now);
  });
}
