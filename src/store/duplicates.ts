// Keeps `copy_of` true when an original is replaced. It is done inside the commit, since the duplicates may be any node's.
import type { Changes, Outcome } from './batch.ts';
import { batchOf, listOf, type Sql } from './database.ts';
import { Replaced, VISITS, type VisitRow } from './rows.ts';

/** Any further ones stay with the replaced version, and are sorted out roughly as they are read. */
const MOST_DUPLICATES = 10_000;

export interface Regrouped {
  /** The outcomes, with each version's original as it now is. */
  outcomes: Outcome[];
  /** For stored versions: the id of the new original, or null for one that is a duplicate no more. */
  moved: Map<number, number | null>;
  /** How many stored pages are duplicates no more. */
  freed: number;
  bands: Map<number, number>;
}

/** An entry is read long before its commit, and its version may have been given another original meanwhile. */
async function withStoredOriginals(sql: Sql, outcomes: Outcome[], ids: number[]): Promise<Outcome[]> {
  const rows = await sql.all<{ id: number; original: number | null }>(
    `SELECT v.id, v.copy_of AS original FROM ${listOf(sql, '$1', 'id', 'bigint')} b CROSS JOIN visits v WHERE v.id = b.id`,
    JSON.stringify(ids),
  );
  const originals = new Map(rows.map(({ id, original }) => [id, original]));
  return outcomes.map((outcome) => {
    const { entry, visit } = outcome;
    if (!visit || !entry.previous) return outcome;
    const copyOf = originals.get(entry.previous.id) ?? null;
    const kept = visit.id === entry.previous.id ? { ...visit, copyOf } : visit;
    return { ...outcome, entry: { ...entry, previous: { ...entry.previous, copyOf } }, visit: kept };
  });
}

function duplicatesOf(sql: Sql, ids: number[]): Promise<VisitRow[]> {
  const from = `FROM (SELECT v.* FROM ${listOf(sql, '$1', 'id', 'bigint')} b CROSS JOIN visits v
    WHERE v.copy_of = b.id AND v.replaced = ${Replaced.no} LIMIT ${MOST_DUPLICATES}) v`;
  return VISITS.read(sql, 'v', from, JSON.stringify(ids));
}

/**
 * A duplicate of a replaced version goes over to its successor, if the two are still alike. Of those that are not, the first
 * becomes the original of the rest. It writes nothing, and leaves `changes` as they are, since a transaction may be run again.
 */
export async function regroup(sql: Sql, { outcomes: given = [], likeness }: Changes): Promise<Regrouped> {
  const regrouped: Regrouped = { outcomes: given, moved: new Map(), freed: 0, bands: new Map() };
  const revisited = given.flatMap(({ entry, visit }) => (visit && entry.previous ? [entry.previous.id] : []));
  if (revisited.length === 0 || !likeness) return regrouped;

  const outcomes = await withStoredOriginals(sql, given, revisited);
  const written = new Map<number, VisitRow>(outcomes.flatMap(({ visit }) => (visit ? [[visit.id, { ...visit }]] : [])));
  const successors = new Map<number | null, VisitRow | undefined>();
  for (const { entry, visit } of outcomes) {
    if (visit && entry.previous && entry.previous.id !== visit.id) successors.set(entry.previous.id, written.get(visit.id));
  }
  const stored = (await duplicatesOf(sql, [...successors.keys()] as number[])).filter(({ id }) => !successors.has(id) && !written.has(id));
  const duplicates = [...stored.sort((a, b) => a.id - b.id), ...written.values()].filter(({ copyOf }) => successors.has(copyOf));

  const firstToLeave = new Map<number | null, number>();
  for (const duplicate of duplicates) {
    const replaced = duplicate.copyOf;
    const successor = successors.get(replaced) as VisitRow;
    const head = headOf(successor, written);
    const follows = head !== duplicate.id && likeness.areDuplicates(duplicate, successor);
    const peer = firstToLeave.get(replaced) ?? null;
    duplicate.copyOf = follows ? head : peer;
    if (!written.has(duplicate.id)) regrouped.moved.set(duplicate.id, duplicate.copyOf);
    if (duplicate.copyOf !== null) continue;
    firstToLeave.set(replaced, duplicate.id);
    if (!written.has(duplicate.id)) regrouped.freed++;
    for (const band of likeness.bandsOf(duplicate)) regrouped.bands.set(band, duplicate.id);
  }
  return { ...regrouped, outcomes: outcomes.map((outcome) => ({ ...outcome, visit: outcome.visit && written.get(outcome.visit.id) })) };
}

/** The last of this batch's versions on the way from `version` to its original. */
function headOf(version: VisitRow, written: Map<number | null, VisitRow>): number {
  let head = version;
  for (let next = written.get(head.copyOf); next; next = written.get(head.copyOf)) head = next;
  return head.id;
}

export async function moveDuplicates(sql: Sql, moved: Regrouped['moved']): Promise<void> {
  if (moved.size === 0) return;
  await sql.run(
    `UPDATE visits SET copy_of = b.original FROM ${batchOf(sql, '$1', { id: 'bigint', original: 'bigint' })} b WHERE visits.id = b.id`,
    JSON.stringify([...moved]),
  );
}
