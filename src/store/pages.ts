// Reading stored versions. Long reads go by key, a batch at a time, so no snapshot holds up a checkpoint or a vacuum.

import { UsageError } from '../base/errors.ts';
import { tagIn } from '../url/request-tag.ts';
import { breathe, listOf, type Sql, type Value } from './database.ts';
import type { Kind, PageQuery, StoredPage, StoreReader } from './reader.ts';
import { notesOf, Replaced, unpackPlace, VISITS, VISITS_PER_WRITER, type VisitRow } from './rows.ts';
import { idsByUrl } from './share.ts';

const PAGES_AT_ONCE = 500;
const MOST_URLS_AT_ONCE = 20_000;

type PageRow = VisitRow & { kind: Kind; depth: number; root: number | null; notes: string | null } & Record<
    'via' | 'rootSeed' | 'duplicateOf',
    string | null
  >;

/** What a page has beyond its version. When an original has changed, the first of its duplicates heads the rest. */
const PAGE_COLUMNS = {
  kind: 'u.kind',
  depth: 'u.depth',
  root: 'u.root',
  notes: 'u.notes',
  via: '(SELECT url FROM visits WHERE id = u.via)',
  rootSeed: '(SELECT seed FROM visits WHERE id = u.root)',
  duplicateOf: `coalesce(
    (SELECT url FROM visits WHERE id = v.copy_of AND replaced <> ${Replaced.byUnlike}),
    (SELECT url FROM visits WHERE copy_of = v.copy_of AND id < v.id AND replaced = ${Replaced.no} ORDER BY id LIMIT 1))`,
};
const FROM_PAGES = 'FROM visits v CROSS JOIN urls u WHERE u.host = v.host AND u.key = v.key';
const PAGE_FIELDS = Object.entries({ ...VISITS.expressions('v'), ...PAGE_COLUMNS });
/** libsql takes twice as long to build a row of many columns as to hand over JSON. */
const SELECT_PAGES = {
  sqlite: `SELECT json_object(${PAGE_FIELDS.map(([field, value]) => `'${field}', ${value}`)}) AS page ${FROM_PAGES}`,
  postgres: `SELECT ${PAGE_FIELDS.map(([field, value]) => `${value} AS "${field}"`)} ${FROM_PAGES}`,
};

function toPage(row: PageRow): StoredPage {
  const notes = notesOf(row);
  return {
    id: row.id,
    previous: row.previous,
    replaced: row.replaced !== Replaced.no,
    contentHash: row.contentHash,
    url: row.url,
    tag: tagIn(row.key),
    kind: row.kind,
    status: row.status,
    contentType: row.contentType,
    title: row.title,
    depth: row.depth,
    via: row.via,
    fetchedAt: row.fetchedAt,
    bytes: row.bytes,
    digest: row.digest,
    redirect: row.redirect,
    canonical: row.canonical,
    duplicateOf: row.duplicateOf,
    error: row.error,
    detail: row.detail,
    change: row.change,
    listed: row.listed,
    seed: row.seed ?? row.rootSeed,
    root: row.seed === null ? row.root : row.id,
    truncated: row.truncated === 1,
    noindex: row.noindex === 1,
    fromSitemap: notes.fromSitemap === true,
    chosen: notes.chosen === true,
    data: notes.data,
    record: unpackPlace(row.record),
    original: unpackPlace(row.original),
    rendered: unpackPlace(row.rendered),
  };
}

export async function selectPages(sql: Sql, condition: string, ...values: Value[]): Promise<StoredPage[]> {
  const query = `${SELECT_PAGES[sql.dialect]} AND ${condition}`;
  if (sql.dialect === 'postgres') return (await sql.all<PageRow>(query, ...values)).map(toPage);
  return (await sql.all<{ page: string }>(query, ...values)).map(({ page }) => toPage(JSON.parse(page)));
}

/** The condition that a version's id is in the JSON list `$1`. */
function isListed(sql: Sql): string {
  // PostgreSQL keeps joins in their written order here, so with IN it would read every version first.
  const among = sql.dialect === 'postgres' ? '= ANY (ARRAY' : 'IN (SELECT id FROM';
  return `v.id ${among} ${listOf(sql, '$1', 'id', 'bigint')})`;
}

export async function pagesById(sql: Sql, ids: number[]): Promise<Map<number | null, StoredPage>> {
  const pages = await selectPages(sql, isListed(sql), JSON.stringify(ids));
  return new Map(pages.map((page) => [page.id, page]));
}

/** For each writer, the id of the last version seen. Ids are in commit order within a writer, though not across them. */
export type Position = Map<number, number>;

export const writerOf = (id: number): number => Math.floor(id / VISITS_PER_WRITER);

export const isUpTo = (position: Position, id: number): boolean => id <= (position.get(writerOf(id)) ?? 0);

export function formatCursor(position: Position): string {
  let parts = '';
  for (const writer of position.size > 1 ? [...position.keys()].sort((a, b) => a - b) : position.keys()) {
    const count = (position.get(writer) ?? 0) % VISITS_PER_WRITER;
    if (count > 0) parts += `-${writer}.${count}`;
  }
  return `c${parts.slice(1) || '0.0'}`;
}

export function parseCursor(cursor: string): Position {
  if (!/^c\d+\.\d+(-\d+\.\d+)*$/.test(cursor)) throw new UsageError(`"${cursor}" is not a cursor. A cursor looks like c0.120.`);
  const parts = cursor
    .slice(1)
    .split('-')
    .map((part) => part.split('.').map(Number));
  return new Map(parts.map(([writer, count]) => [writer, writer * VISITS_PER_WRITER + count]));
}

export async function latestPosition(sql: Sql): Promise<Position> {
  const writers = await sql.all<{ id: number; last: number }>('SELECT id, last_visit AS last FROM writers ORDER BY id');
  return new Map(writers.map(({ id, last }) => [id, last]));
}

/** Which replaced versions to read too: a condition, and its `$4` if it has one. */
type AlsoReplaced = [condition: string, ...values: Value[]];

function alsoReplaced(sql: Sql, { allVersions = false, replacedLater, until }: PageQuery): AlsoReplaced {
  if (!replacedLater || until === undefined) return [String(allVersions)];
  const isSeen = `u.visit <= p.id AND u.visit / ${VISITS_PER_WRITER} = p.id / ${VISITS_PER_WRITER}`;
  const lastIds = JSON.stringify([...parseCursor(until).values()]);
  return [`NOT EXISTS (SELECT 1 FROM ${listOf(sql, '$4', 'id', 'bigint')} p WHERE ${isSeen})`, lastIds];
}

/** A version whose successors have its text is not passed over, since they may be judged to be no change from it. */
export function pagesToDeliver(sql: Sql, after: number, last: number): AsyncGenerator<StoredPage[]> {
  return pagesBetween(sql, after, last, {}, ['v.essence = (SELECT essence FROM visits WHERE id = u.visit)']);
}

/** The versions with ids above `after` and up to `last`. */
async function* pagesBetween(
  sql: Sql,
  after: number,
  last: number,
  query: PageQuery = {},
  [also, ...values]: AlsoReplaced = alsoReplaced(sql, query),
): AsyncGenerator<StoredPage[]> {
  const { kinds = ['page', 'asset'], fetchedSince = 0, share, wantsUrl } = query;
  const rest = `v.id <= $2 AND v.fetched_at >= $3 AND (v.replaced = ${Replaced.no} OR ${also}) ORDER BY v.id`;
  const select = (condition: string, first: Value): Promise<StoredPage[]> =>
    selectPages(sql, condition, first, last, fetchedSince, ...values);

  /** The next pages, and the id up to which there are no others. */
  async function batchAfter(from: number): Promise<{ pages: StoredPage[]; end: number }> {
    if (share || wantsUrl) {
      // Ids have gaps: a rebuilt store begins far above those of the store that it replaces.
      const [{ next }] = await sql.all<{ next: number | null }>('SELECT min(id) AS next FROM visits WHERE id > $1', from);
      const end = Math.min(last, (next ?? last) - 1 + Math.min(MOST_URLS_AT_ONCE, (share?.of ?? 1) * PAGES_AT_ONCE));
      return { pages: await select(`${isListed(sql)} AND ${rest}`, JSON.stringify(await idsByUrl(sql, from, end, query))), end };
    }
    const pages = await select(`v.id > $1 AND ${rest} LIMIT ${PAGES_AT_ONCE}`, from);
    return { pages, end: pages.length < PAGES_AT_ONCE ? last : pages[pages.length - 1].id };
  }

  for (let from = after; from < last; ) {
    const { pages, end } = await batchAfter(from);
    const wanted = pages.filter((page) => kinds.includes(page.kind));
    if (wanted.length > 0) yield wanted;
    from = end;
    if (from < last) await breathe();
  }
}

export async function* readPages(sql: Sql, query: PageQuery = {}): AsyncGenerator<StoredPage[]> {
  const since = parseCursor(query.since ?? 'c0.0');
  const until = query.until === undefined ? null : parseCursor(query.until);
  for (const [writer, latest] of await latestPosition(sql)) {
    const last = until ? Math.min(latest, until.get(writer) ?? 0) : latest;
    yield* pagesBetween(sql, since.get(writer) ?? writer * VISITS_PER_WRITER, last, query);
  }
}

export function containing(sql: Sql, column: string, parameter: string): string {
  return `${sql.dialect === 'sqlite' ? 'instr' : 'strpos'}(lower(${column}), lower(${parameter})) > 0`;
}

export function browsePages(sql: Sql, query: Parameters<StoreReader['browse']>[0]): Promise<StoredPage[]> {
  const only = { errors: '(v.error IS NOT NULL OR v.status >= 400)', duplicates: 'v.copy_of IS NOT NULL', all: 'true' }[
    query.only ?? 'all'
  ];
  return selectPages(
    sql,
    `v.id < $1 AND v.replaced = 0 AND u.kind IN ('page', 'asset') AND ${only} AND ${containing(sql, 'v.url', '$2')}
     AND ($3 = 0 OR v.status = $3) ORDER BY v.id DESC LIMIT $4`,
    query.before ?? Number.MAX_SAFE_INTEGER,
    query.urlContains ?? '',
    query.status ?? 0,
    query.limit,
  );
}
