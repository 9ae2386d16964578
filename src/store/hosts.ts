// What watchers ask about hosts, beyond their rows.
import type { Sql } from './database.ts';
import type { Kind, State } from './reader.ts';
import { HOSTS, type HostRow, notesOf } from './rows.ts';

const MOST_BUSY_HOSTS = 500;

/** The URLs of one host that have fared alike. `detail` is that of one of them. */
export interface UrlGroup {
  kind: Kind;
  state: State;
  reason: string | null;
  /** They wait in the frontier. */
  isDue: boolean;
  detail: string | null;
  count: number;
}

/** The paused hosts that have URLs waiting. `coalesce` keeps `hosts_due` from being scanned. */
export async function pausedHosts(sql: Sql): Promise<{ first: string | null; count: number }> {
  const [row] = await sql.all<{ first: string | null; count: number }>(
    'SELECT min(origin) AS first, count(*) AS count FROM hosts WHERE paused = 1 AND coalesce(due, -1) >= 0',
  );
  return row;
}

export async function pausedOrigins(sql: Sql): Promise<string[]> {
  const rows = await sql.all<{ origin: string }>('SELECT origin FROM hosts WHERE paused = 1 ORDER BY id');
  return rows.map(({ origin }) => origin);
}

/** Hosts that have URLs queued and are not paused. Of many, those that are due last. */
export function busyHosts(sql: Sql): Promise<HostRow[]> {
  const latest = `SELECT * FROM hosts WHERE due IS NOT NULL ORDER BY due DESC LIMIT ${MOST_BUSY_HOSTS}`;
  return HOSTS.read(sql, 'h', `FROM (${latest}) h WHERE h.paused = 0 AND h.queued > 0`);
}

/** Reads up to `limit` of the host's URLs, since counters for each host would slow every commit. */
export async function urlGroupsOf(sql: Sql, origin: string, limit: number): Promise<UrlGroup[]> {
  const rows = await sql.all<Pick<UrlGroup, 'kind' | 'state' | 'reason' | 'count'> & { due: number | null; notes: string | null }>(
    `SELECT kind, state, reason, max(due) AS due, count(*) AS count, min(notes) AS notes
     FROM (SELECT kind, state, reason, due, CASE WHEN reason IS NOT NULL THEN notes END AS notes
           FROM urls WHERE host = (SELECT id FROM hosts WHERE origin = $1) LIMIT $2) u
     GROUP BY kind, state, reason, due IS NULL`,
    origin,
    limit,
  );
  return rows.map(({ due, notes, ...group }) => ({ ...group, isDue: due !== null, detail: notesOf({ notes }).detail ?? null }));
}
