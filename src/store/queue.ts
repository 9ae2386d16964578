// Reading the part of the frontier that waits in the store.
import type { Entry, Metadata } from './batch.ts';
import { batchOf, listOf, type Sql } from './database.ts';
import { HOSTS, type HostRow, notesOf, REVISIT_LANE, URLS, type UrlRow, VISITS, type VisitRow } from './rows.ts';

const LANES = `(SELECT column1 AS lane FROM (VALUES ${Array.from({ length: REVISIT_LANE }, (_, i) => `(${i + 1})`)}) AS lanes)`;

export interface Outlook {
  /** When the first host that is not paused is due. */
  due: number | null;
  paused: boolean;
  replays: boolean;
}

/** For pairs of a host and its lowest lane that counts, when its first URL is due. */
export async function firstDue(sql: Sql, hosts: [number, number][]): Promise<Map<number, number | null>> {
  if (hosts.length === 0) return new Map();
  const rows = await sql.all<{ host: number; due: number | null }>(
    `SELECT b.host,
       min((SELECT u.due FROM urls u WHERE u.host = b.host AND u.lane = l.lane AND u.due IS NOT NULL ORDER BY u.due LIMIT 1)) AS due
     FROM ${batchOf(sql, '$1', { host: 'bigint', lane: 'int' })} b CROSS JOIN ${LANES} l WHERE l.lane >= b.lane GROUP BY b.host`,
    JSON.stringify(hosts),
  );
  return new Map(rows.map(({ host, due }) => [host, due]));
}

/** A subquery, so that the list is read once and hashed. An array cast from the parameter would be parsed for every host. */
function amongPartitions(sql: Sql, parameter: string): string {
  return `(CAST(${parameter} AS text) IS NULL OR h.part IN (SELECT p.part FROM ${listOf(sql, parameter, 'part', 'int')} p))`;
}

/** The hosts due by `until` that come after `after`, by due time. `partitions` is null for all. */
export async function dueHosts(
  sql: Sql,
  until: number,
  after: HostRow | null,
  limit: number,
  partitions: number[] | null,
): Promise<HostRow[]> {
  const hosts = await HOSTS.read(
    sql,
    'h',
    `FROM (SELECT * FROM hosts h
     WHERE h.due IS NOT NULL AND h.due <= $1 AND (h.due, h.id) > ($2, $3) AND h.paused = 0 AND ${amongPartitions(sql, '$5')}
     ORDER BY h.due, h.id LIMIT $4) h`,
    until,
    after?.due ?? -1,
    after?.id ?? 0,
    limit,
    partitions && JSON.stringify(partitions),
  );
  return hosts.sort((a, b) => Number(a.due) - Number(b.due) || a.id - b.id);
}

export async function versionsById(sql: Sql, ids: number[]): Promise<Map<number | null, VisitRow>> {
  if (ids.length === 0) return new Map();
  const from = `FROM ${listOf(sql, '$1', 'id', 'bigint')} b CROSS JOIN visits v WHERE v.id = b.id`;
  const visits = await VISITS.read(sql, 'v', from, JSON.stringify(ids));
  return new Map(visits.map((visit) => [visit.id, visit]));
}

async function toEntries(sql: Sql, rows: UrlRow[], originOf: (row: UrlRow) => string): Promise<Entry[]> {
  const byId = await versionsById(
    sql,
    rows.map((row) => row.visit).filter((id) => id !== null),
  );
  return rows.map((row) => {
    const origin = originOf(row);
    const { key, kind, state, lane, depth, root, tries } = row;
    const previous = byId.get(row.visit) ?? null;
    return {
      url: origin + (row.path ?? key),
      origin,
      key,
      kind,
      state,
      lane,
      depth,
      root,
      tries,
      asked: row.asked === 1,
      notes: notesOf(row),
      previous,
    };
  });
}

/** Up to `limit` due URLs from each lane of each host, oldest first within a lane. */
export async function dueEntries(
  sql: Sql,
  hosts: Pick<HostRow, 'id' | 'origin'>[],
  fromLane: number,
  limit: number,
  now: number,
): Promise<Entry[]> {
  const head = 'FROM urls q WHERE q.host = b.host AND q.lane = l.lane AND q.due <= $3 ORDER BY q.due LIMIT $4';
  const source =
    sql.dialect === 'postgres'
      ? `LATERAL (SELECT * ${head}) u WHERE`
      : `urls u WHERE u.host = b.host AND u.key IN (SELECT q.key ${head}) AND`;
  const rows = await URLS.read(
    sql,
    'u',
    `FROM ${listOf(sql, '$1', 'host', 'bigint')} b CROSS JOIN ${LANES} l CROSS JOIN ${source} l.lane >= $2`,
    JSON.stringify(hosts.map(({ id }) => id)),
    fromLane,
    now,
    limit,
  );
  const origins = new Map(hosts.map(({ id, origin }) => [id, origin]));
  rows.sort((a, b) => Number(a.due) - Number(b.due) || a.depth - b.depth);
  return toEntries(sql, rows, (row) => origins.get(row.host) ?? '');
}

/** Those of these URLs that the store has, due or not. */
export async function entriesAt(sql: Sql, links: Pick<Entry, 'origin' | 'key'>[]): Promise<Entry[]> {
  const rows = await sql.all<UrlRow & { origin: string }>(
    `SELECT h.origin, ${URLS.columns('u')} FROM ${batchOf(sql, '$1', { origin: 'text', key: 'text' })} b CROSS JOIN hosts h CROSS JOIN urls u
     WHERE h.origin = b.origin AND u.host = h.id AND u.key = b.key`,
    JSON.stringify(links.map(({ origin, key }) => [origin, key])),
  );
  return toEntries(sql, rows, (row) => (row as UrlRow & { origin: string }).origin);
}

export async function dueReplays(sql: Sql, limit: number, partitions: number[] | null): Promise<Entry[]> {
  const rows = await sql.all<UrlRow & { origin: string }>(
    `SELECT h.origin, ${URLS.columns('u')} FROM urls u ${sql.dialect === 'sqlite' ? 'INDEXED BY urls_replay' : ''} CROSS JOIN hosts h
     WHERE u.replay = 1 AND h.id = u.host AND ${amongPartitions(sql, '$2')} LIMIT $1`,
    limit,
    partitions && JSON.stringify(partitions),
  );
  return toEntries(sql, rows, (row) => (row as UrlRow & { origin: string }).origin);
}

/** One statement, and so one snapshot: a URL in flight on any node is still due in it. `coalesce` keeps `hosts_due` from being scanned. */
export async function outlook(sql: Sql): Promise<Outlook> {
  const [{ due, paused, replays }] = await sql.all<Record<keyof Outlook, number | null>>(
    `SELECT (SELECT due FROM hosts WHERE due IS NOT NULL AND paused = 0 ORDER BY due LIMIT 1) AS due,
       (SELECT 1 FROM hosts WHERE paused = 1 AND coalesce(due, -1) >= 0 LIMIT 1) AS paused,
       (SELECT 1 FROM urls WHERE replay = 1 LIMIT 1) AS replays`,
  );
  return { due, paused: paused === 1, replays: replays === 1 };
}

/** Up to `limit` of the URLs in the frontier. */
export async function waitingUrls(sql: Sql, limit: number): Promise<string[]> {
  const rows = await sql.all<{ url: string }>(
    'SELECT h.origin || coalesce(u.path, u.key) AS url FROM urls u CROSS JOIN hosts h WHERE u.due IS NOT NULL AND h.id = u.host LIMIT $1',
    limit,
  );
  return rows.map(({ url }) => url);
}

export function metadataOf(sql: Sql, subjects: string[]): Promise<Metadata[]> {
  return sql.all(
    `SELECT l.subject, l.topic, l.lesson AS value
     FROM ${listOf(sql, '$1', 'subject', 'text')} b CROSS JOIN lessons l WHERE l.subject = b.subject`,
    JSON.stringify(subjects),
  );
}
