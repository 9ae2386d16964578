// What the store does about records that the archive has lost, and about being lost itself.
import type { Writer } from './batch.ts';
import type { Database } from './database.ts';
import { Ledger, OUTSIDER } from './ledger.ts';
import { writeMeta } from './meta.ts';
import { versionsById } from './queue.ts';
import { VISITS, type VisitRow } from './rows.ts';
import { requeued } from './transitions.ts';
import { claimWriter } from './writers.ts';

/** Set while a store is being filled from its archive. */
export const REBUILDING = 'rebuilding';
const CRAWL_TABLES = ['rules', 'writers', 'counters', 'files', 'hosts', 'lessons', 'urls', 'visits', 'bands', 'recent_bands'];

/** With nothing to compare or to ask the server about, the page is next fetched in full, and is a new version to every view. */
export function withoutRecords(version: VisitRow): VisitRow {
  return { ...version, record: null, original: null, rendered: null, digest: null, contentHash: null, etag: null, lastModified: null };
}

export function hasLostRecords({ status, record }: VisitRow): boolean {
  return status !== null && record === null;
}

/** Takes these versions' records from them, and queues each URL whose newest version is among them. Returns those. */
export function forgetRecords(database: Database, ids: number[], now: number): Promise<Set<number>> {
  return database.transaction(async (sql) => {
    const versions = [...(await versionsById(sql, ids)).values()];
    const originOf = ({ url }: VisitRow): string => new URL(url).origin;
    const keys = new Map<string, string[]>();
    for (const version of versions) keys.set(originOf(version), [...(keys.get(originOf(version)) ?? []), version.key]);
    const ledger = await Ledger.open(sql, keys);
    const queued = new Set<number>();
    for (const version of versions) {
      const row = ledger.get(originOf(version), version.key);
      if (row?.visit !== version.id || row.kind === 'resource') continue;
      ledger.put(originOf(version), requeued(row, now));
      queued.add(version.id);
    }
    await ledger.close(OUTSIDER);
    await VISITS.upsert(sql, versions.map(withoutRecords));
    return queued;
  });
}

/** Records that a file has become shorter, or with 0, that it is gone. */
export function shortenFile(database: Database, name: string, length: number): Promise<void> {
  if (length === 0) return database.run('DELETE FROM files WHERE name = $1', name);
  return database.run('UPDATE files SET length = $1 WHERE name = $2', length, name);
}

/**
 * Clears what an earlier attempt left. Versions are numbered from the hundredths of a second since 2025, far past the lost store's
 * numbers, so that one of its cursors selects every page and not some.
 */
export function beginRebuilding(database: Database, now: number): Promise<Writer> {
  return database.transaction(async (sql) => {
    for (const table of CRAWL_TABLES) await sql.run(`DELETE FROM ${table}`);
    await writeMeta(sql, REBUILDING, true);
    return claimWriter(sql, 0, now, Math.max(0, Math.round((now - Date.UTC(2025, 0)) / 10)));
  });
}

/** No frontier has settled the hosts, so those with nothing left would still be due, and a finished crawl would pass for stopped. */
export function endRebuilding(database: Database): Promise<void> {
  return database.transaction(async (sql) => {
    await sql.run('UPDATE hosts SET due = NULL WHERE NOT EXISTS (SELECT 1 FROM urls WHERE urls.host = hosts.id AND urls.due IS NOT NULL)');
    await writeMeta(sql, REBUILDING, false);
  });
}
