// What the store does about records that the archive has lost.
import { OUTSIDER } from './commit.ts';
import type { Database } from './database.ts';
import { Ledger } from './ledger.ts';
import { versionsById } from './queue.ts';
import { VISITS, type VisitRow } from './rows.ts';
import { requeued } from './transitions.ts';

/** With nothing to compare or to ask the server about, the page is next fetched in full, and is a new version to every view. */
export function withoutRecords(version: VisitRow): VisitRow {
  return { ...version, record: null, original: null, rendered: null, digest: null, contentHash: null, etag: null, lastModified: null };
}

export function hasLostRecords({ status, record }: VisitRow): boolean {
  return status !== null && record === null;
}

/** Takes these versions' records from them, and queues each URL whose newest version is among them. Returns how many that was. */
export function forgetRecords(database: Database, ids: number[], now: number): Promise<number> {
  return database.transaction(async (sql) => {
    const versions = [...(await versionsById(sql, ids)).values()];
    const originOf = ({ url }: VisitRow): string => new URL(url).origin;
    const keys = new Map<string, string[]>();
    for (const version of versions) keys.set(originOf(version), [...(keys.get(originOf(version)) ?? []), version.key]);
    const ledger = await Ledger.open(sql, keys);
    let queued = 0;
    for (const version of versions) {
      const row = ledger.get(originOf(version), version.key);
      if (row?.visit !== version.id || row.kind === 'resource') continue;
      ledger.put(originOf(version), requeued(row, now));
      queued++;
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
