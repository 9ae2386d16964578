import type { Link } from '../url/parse.ts';
import type { BandIndex } from './bands.ts';
import type { Changes, Commit, Metadata, Outcome, Receipt } from './batch.ts';
import { noteClock } from './clock.ts';
import { CUT_COUNTER } from './cut.ts';
import { forUpdate, LeaseLost, type Sql } from './database.ts';
import { moveDuplicates, regroup } from './duplicates.ts';
import { Ledger } from './ledger.ts';
import { Replaced, VISITS, type VisitRow } from './rows.ts';
import { appendRules } from './rules.ts';
import { refundSkipped } from './seed-pages.ts';
import { Table } from './table.ts';
import { concluded, discovered, replayed } from './transitions.ts';

const METADATA = new Table<Metadata>('lessons', { subject: 'text', topic: 'text', value: 'text' }, ['subject', 'topic'], {
  storedAs: { value: 'lesson' },
});
const FILES = new Table<{ name: string; writer: number; length: number }>('files', { name: 'text', writer: 'int', length: 'bigint' }, [
  'name',
]);

function keysOf({ discoveries = [], outcomes = [], replayed = [], hosts = new Map() }: Changes): Map<string, string[]> {
  const keys = new Map<string, string[]>([...hosts.keys()].map((origin) => [origin, []]));
  const add = ({ origin, key }: Link): void => {
    const known = keys.get(origin);
    if (known) known.push(key);
    else keys.set(origin, [key]);
  };
  for (const { entry } of outcomes) add(entry);
  for (const entry of replayed) add(entry);
  for (const { link } of discoveries) add(link);
  return keys;
}

function countVersion(ledger: Ledger, visit: VisitRow, sign: number): void {
  if (visit.status !== null) ledger.count(`status ${visit.status}`, sign);
  if (visit.copyOf !== null) ledger.count('duplicates', sign);
  ledger.count('bytes', sign * (visit.bytes ?? 0));
}

function versionsOf(ledger: Ledger, { entry, visit, unlike, notes }: Outcome): VisitRow[] {
  if (!visit) return [];
  const { previous } = entry;
  if (entry.kind === 'page' && !notes?.listing) {
    if (previous && entry.asked) countVersion(ledger, previous, -1);
    countVersion(ledger, visit, 1);
  }
  if (visit.truncated) ledger.count(CUT_COUNTER, 1);
  visit.host = ledger.hostId(entry.origin);
  if (!previous || previous.id === visit.id) return [visit];
  return [{ ...previous, replaced: unlike ? Replaced.byUnlike : Replaced.byLike }, visit];
}

export async function applyChanges(sql: Sql, bandIndex: BandIndex, changes: Changes, writer: number, now: number): Promise<Receipt> {
  const ledger = await Ledger.open(sql, keysOf(changes));
  const visits: VisitRow[] = [];
  const { outcomes, moved, freed, bands } = await regroup(sql, changes);
  ledger.count('duplicates', -freed);
  for (const outcome of outcomes) {
    const { origin, key } = outcome.entry;
    const row = ledger.get(origin, key);
    if (!row) continue;
    ledger.put(origin, concluded(row, outcome));
    visits.push(...versionsOf(ledger, outcome));
  }
  for (const entry of changes.replayed ?? []) {
    const row = ledger.get(entry.origin, entry.key);
    if (row) ledger.put(entry.origin, replayed(row, entry));
  }
  for (const found of changes.discoveries ?? []) {
    const { origin, key } = found.link;
    ledger.put(origin, discovered(ledger.get(origin, key), ledger.hostId(origin), found, found.foundAt ?? now));
  }
  const receipt = await ledger.close(writer, changes.hosts);
  await refundSkipped(sql, outcomes);
  await VISITS.upsert(sql, visits);
  await moveDuplicates(sql, moved);
  await bandIndex.add(sql, bands.size > 0 ? new Map([...bands, ...(changes.bands ?? [])]) : (changes.bands ?? bands));
  // This table is shared by all nodes, so its rows are written in order too.
  const metadata = new Map(changes.metadata?.map((row) => [`${row.subject} ${row.topic}`, row]));
  await METADATA.upsert(
    sql,
    [...metadata].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row),
  );
  if (changes.rules?.length) await appendRules(sql, changes.rules);
  return receipt;
}

/** Records a batch with the archive's new length. A batch that is sent again, because its answer was lost, changes nothing. */
export async function commitBatch(sql: Sql, bandIndex: BandIndex, batch: Commit, now: number): Promise<Receipt> {
  const { id, epoch } = batch.writer;
  const [stored] = await sql.all<{ epoch: number; batch: number }>(
    `SELECT epoch, batch FROM writers WHERE id = $1 ${forUpdate(sql, 'writers')}`,
    id,
  );
  // A gap means that the database lost commits, as a promoted standby may.
  if (stored?.epoch !== epoch || stored.batch < batch.number - 1) throw new LeaseLost();
  if (stored.batch >= batch.number) {
    const { hosts } = await (await Ledger.open(sql, new Map([...keysOf(batch).keys()].map((origin) => [origin, []])))).close(id);
    return { hosts, replays: true };
  }
  const receipt = await applyChanges(sql, bandIndex, batch, id, now);
  await FILES.upsert(
    sql,
    batch.files.map((file) => ({ ...file, writer: id })),
  );
  await noteClock(sql, now);
  await sql.run('UPDATE writers SET batch = $1, last_visit = $2 WHERE id = $3', batch.number, batch.lastVisit, id);
  return receipt;
}
