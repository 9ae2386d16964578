// The first step of every change to URLs: getting hold of their hosts' rows, old and new.
import { batchOf, forUpdate, listOf, type Sql } from './database.ts';
import { HOSTS, type HostRow, hostnameOf, partitionOf } from './rows.ts';

export interface LockedHosts {
  stored: HostRow[];
  /** Hosts that were not known, and so have no URLs. The caller must write their rows, with `writeHosts`. */
  created: HostRow[];
}

const firstPartitionOf = (origin: string): number => partitionOf(hostnameOf(origin));

function newHost(id: number, origin: string): HostRow {
  const part = firstPartitionOf(origin);
  return { id, origin, address: null, part, due: null, notBefore: 0, waitingFor: null, paused: 0, crawlDelay: null, queued: 0, fetched: 0 };
}

function readAndLock(sql: Sql, origins: string[]): Promise<HostRow[]> {
  const from = `FROM ${listOf(sql, '$1', 'origin', 'text')} b CROSS JOIN hosts h WHERE h.origin = b.origin`;
  return HOSTS.read(sql, 'h', `${from} ORDER BY h.id ${forUpdate(sql, 'h')}`, JSON.stringify(origins));
}

function without(origins: string[], hosts: { origin: string }[]): string[] {
  if (hosts.length === 0) return origins;
  const known = new Set(hosts.map(({ origin }) => origin));
  return origins.filter((origin) => !known.has(origin));
}

/** There is one writer at a time, so it can number new hosts itself, and their rows need be written only once. */
async function lockInSqlite(sql: Sql, origins: string[]): Promise<LockedHosts> {
  const stored = await readAndLock(sql, origins);
  if (stored.length === origins.length) return { stored, created: [] };
  const [{ last }] = await sql.all<{ last: number }>('SELECT coalesce(max(id), 0) AS last FROM hosts');
  // In the order of the index on origins.
  const unknown = without(origins, stored).toSorted();
  return { stored, created: unknown.map((origin, i) => newHost(last + 1 + i, origin)) };
}

/** Another node may be adding the same hosts. Inserting them in order settles who does, and cannot deadlock. */
async function lockInPostgres(sql: Sql, origins: string[]): Promise<LockedHosts> {
  const inserted = await sql.all<{ id: number; origin: string }>(
    `INSERT INTO hosts (origin, part) SELECT * FROM ${batchOf(sql, '$1', { origin: 'text', part: 'int' })} b
     WHERE NOT EXISTS (SELECT 1 FROM hosts h WHERE h.origin = b.origin) ORDER BY b.origin ON CONFLICT DO NOTHING RETURNING id, origin`,
    JSON.stringify(origins.map((origin) => [origin, firstPartitionOf(origin)])),
  );
  return { stored: await readAndLock(sql, without(origins, inserted)), created: inserted.map(({ id, origin }) => newHost(id, origin)) };
}

/** In PostgreSQL, locking a host has already given it a row. */
export async function writeHosts(sql: Sql, { stored, created }: LockedHosts): Promise<void> {
  if (sql.dialect === 'postgres') return HOSTS.upsert(sql, created.concat(stored));
  await HOSTS.insert(sql, created);
  await HOSTS.upsert(sql, stored);
}

export function lockHosts(sql: Sql, origins: string[]): Promise<LockedHosts> {
  return sql.dialect === 'sqlite' ? lockInSqlite(sql, origins) : lockInPostgres(sql, origins);
}
