// Changes to many URLs at once. Each goes in short transactions, so a running crawl is not held up, and may be repeated after a crash.

import type { Link } from '../url/parse.ts';
import { tagIn } from '../url/request-tag.ts';
import { breathe, type Database, listOf } from './database.ts';
import { Ledger, OUTSIDER } from './ledger.ts';
import { CHORE_LANE, notesOf, packNotes, REVISIT_LANE, type UrlRow } from './rows.ts';
import { refused, requeued } from './transitions.ts';

const ROWS_AT_ONCE = 2000;

type Edit = (row: UrlRow, link: Link) => UrlRow;

export type Rework =
  /** Queue again what was refused for one of these reasons. The rules judge it anew as it leaves the queue. */
  | { task: 'reconsider'; reasons: string[]; origin?: string; matches?: (url: string) => boolean }
  | { task: 'retry' }
  /** Fetch again what was cut short. */
  | { task: 'complete'; repeatsPosts: boolean }
  /** Move waiting pages to the lane that `laneOf` gives, if any. */
  | { task: 'rank'; laneOf: (url: string) => number | undefined }
  | { task: 'remove'; pattern: string; matches: (url: string) => boolean }
  /** Follow the archived links of fetched pages again. */
  | { task: 'replay'; origin?: string; only?: 'sitemap' }
  /** Plan a visit to every fetched page, unless one is planned sooner. If that is now, also to those that have failed. A POST has none. */
  | { task: 'revisit'; at: number }
  | { task: 'cancelRevisits' };

function planOf(work: Rework, now: number): { where: string; edit: Edit } {
  switch (work.task) {
    case 'reconsider':
      return {
        where: "u.reason IS NOT NULL AND u.due IS NULL AND u.state <> 'failed'",
        edit: (row, { url }) => (work.reasons.includes(row.reason ?? '') && (work.matches?.(url) ?? true) ? requeued(row, now) : row),
      };
    case 'retry':
      return { where: "u.state = 'failed'", edit: (row) => requeued(row, now) };
    case 'complete':
      return {
        where: `u.state = 'fetched' AND u.kind IN ('page', 'asset') AND (SELECT truncated FROM visits WHERE id = u.visit) = 1`,
        edit: (row) => (tagIn(row.key) && !work.repeatsPosts ? row : requeued(row, now)),
      };
    case 'rank':
      return {
        where: `u.state = 'queued' AND u.kind = 'page' AND u.lane < ${CHORE_LANE}`,
        edit: (row, { url }) => ((work.laneOf(url) ?? row.lane) === row.lane ? row : { ...row, lane: work.laneOf(url) ?? row.lane }),
      };
    case 'remove':
      return { where: 'u.due IS NOT NULL', edit: (row, { url }) => (work.matches(url) ? refused(row, 'removed', work.pattern) : row) };
    case 'replay':
      return {
        where: `u.state = 'fetched' AND u.kind IN (${work.only ? "'sitemap'" : "'page', 'asset', 'sitemap'"})`,
        edit: (row) => ({ ...row, replay: 1 }),
      };
    case 'revisit':
      return {
        where: `u.state IN ('fetched'${work.at <= now ? ", 'failed'" : ''}) AND u.kind <> 'resource'`,
        edit(row) {
          const isSooner = row.due !== null && row.due <= work.at;
          if (isSooner || tagIn(row.key)) return row;
          return row.state === 'failed' ? requeued(row, now) : { ...row, lane: REVISIT_LANE, due: work.at, tries: 0 };
        },
      };
    case 'cancelRevisits':
      return { where: "u.state <> 'queued' AND u.due IS NOT NULL", edit: (row) => ({ ...row, due: null }) };
  }
}

async function editAll(database: Database, links: Link[], edit: Edit, settles = false): Promise<number> {
  const keys = new Map<string, string[]>();
  for (const { origin } of links) keys.set(origin, []);
  for (const { origin, key } of links) keys.get(origin)?.push(key);
  return database.transaction(async (sql) => {
    const ledger = await Ledger.open(sql, keys);
    let changed = 0;
    for (const link of links) {
      const row = ledger.get(link.origin, link.key);
      const edited = row && edit(row, link);
      if (!edited || edited === row) continue;
      ledger.put(link.origin, edited);
      changed++;
    }
    await ledger.close(OUTSIDER, new Map(settles ? [...keys.keys()].map((origin) => [origin, { settleFrom: 1 }]) : []));
    return changed;
  });
}

/** Returns how many URLs changed. */
export async function rework(database: Database, work: Rework, now: number): Promise<number> {
  const { where, edit } = planOf(work, now);
  let [after, lastHost] = [{ host: 0, key: '' }, Number.MAX_SAFE_INTEGER];
  if ('origin' in work && work.origin !== undefined) {
    const [host] = await database.all<{ id: number }>('SELECT id FROM hosts WHERE origin = $1', work.origin);
    if (!host) return 0;
    [after, lastHost] = [{ host: host.id, key: '' }, host.id];
  }
  for (let changed = 0; ; ) {
    const rows = await database.all<{ host: number; key: string; path: string | null; origin: string }>(
      `SELECT u.host, u.key, u.path, h.origin FROM urls u CROSS JOIN hosts h
       WHERE h.id = u.host AND (u.host, u.key) > ($1, $2) AND u.host <= $3 AND ${where} ORDER BY u.host, u.key LIMIT ${ROWS_AT_ONCE}`,
      after.host,
      after.key,
      lastHost,
    );
    if (rows.length === 0) return changed;
    const links = rows.map(({ origin, key, path }) => ({ origin, key, url: origin + (path ?? key) }));
    const matches = 'matches' in work ? work.matches : undefined;
    // No loop comes to a host that is paused or parked, so one that a removal has emptied would stay due.
    changed += await editAll(database, matches ? links.filter(({ url }) => matches(url)) : links, edit, work.task === 'remove');
    if (rows.length < ROWS_AT_ONCE) return changed;
    after = rows[rows.length - 1];
    await breathe();
  }
}

/** A page of high rank moves up the queue, unless a rule has set it first or last. */
export async function saveImportance(database: Database, all: { link: Link; importance: number }[]): Promise<void> {
  // The graph also has the outside pages that are linked to, whose hosts must get no rows.
  const known = await database.all<{ origin: string }>(
    `SELECT h.origin FROM ${listOf(database, '$1', 'origin', 'text')} b CROSS JOIN hosts h WHERE h.origin = b.origin`,
    JSON.stringify([...new Set(all.map(({ link }) => link.origin))]),
  );
  const origins = new Set(known.map(({ origin }) => origin));
  const ranked = all.filter(({ link }) => origins.has(link.origin));
  for (let at = 0; at < ranked.length; at += ROWS_AT_ONCE) {
    const some = new Map(ranked.slice(at, at + ROWS_AT_ONCE).map(({ link, importance }) => [link, Math.round(importance * 100) / 100]));
    await editAll(database, [...some.keys()], (row, link) => {
      const importance = some.get(link) ?? 0;
      const notes = notesOf(row);
      if (importance === (notes.importance ?? 0)) return row;
      const movable = row.state === 'queued' && row.lane >= 4 && row.lane < CHORE_LANE;
      const lane = movable ? Math.max(row.lane, 5 + Math.round(importance * 2)) : row.lane;
      return { ...row, lane, notes: packNotes({ ...notes, importance }) };
    });
    await breathe();
  }
}
