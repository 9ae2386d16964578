// Reading the state of the crawl, of its hosts and of single URLs.

import { type Link, resolveUrl, toLink } from '../url/parse.ts';
import { tagIn, withoutTag } from '../url/request-tag.ts';
import { hasRoute, routeIn, withoutRoute } from '../url/route.ts';
import { batchOf, type Sql } from './database.ts';
import { containing, pagesById, selectPages } from './pages.ts';
import type { HostStatus, Status, StoredPage, StoreReader, UrlStatus } from './reader.ts';
import { HOSTS, type HostRow, notesOf, URLS, type UrlRow } from './rows.ts';

export async function readCounters(sql: Sql): Promise<Map<string, number>> {
  const rows = await sql.all<{ name: string; total: number }>(
    'SELECT name, CAST(sum(value) AS bigint) AS total FROM counters GROUP BY name',
  );
  return new Map(rows.map(({ name, total }) => [name, total]));
}

export async function readStatus(sql: Sql): Promise<Status> {
  const counters = await readCounters(sql);
  const count = (name: string): number => counters.get(name) ?? 0;
  const under = (prefix: string): Record<string, number> =>
    Object.fromEntries(
      [...counters].filter(([name, n]) => n > 0 && name.startsWith(prefix)).map(([name, n]) => [name.slice(prefix.length), n]),
    );
  const total = (counts: Record<string, number>): number => Object.values(counts).reduce((sum, n) => sum + n, 0);
  const [failedBy, skippedBy] = [under('page failed '), under('page skipped ')];
  return {
    fetched: count('page fetched'),
    queued: count('page queued'),
    failed: total(failedBy),
    skipped: total(skippedBy),
    bytes: count('bytes'),
    hosts: count('hosts'),
    assets: count('asset fetched'),
    duplicates: count('duplicates'),
    statuses: under('status '),
    skippedBy,
    failedBy,
  };
}

type FoundRow = UrlRow & { origin: string; viaUrl: string | null };

const SELECT_URLS = `SELECT h.origin, ${URLS.columns('u')}, (SELECT url FROM visits WHERE id = u.via) AS "viaUrl"`;

function toStatus(row: FoundRow, page: StoredPage | null): UrlStatus {
  const { kind, state, reason, depth, due } = row;
  return {
    url: row.origin + (row.path ?? row.key),
    kind,
    state,
    reason,
    detail: notesOf(row).detail ?? null,
    depth,
    via: row.viaUrl,
    due,
    page,
  };
}

function linkOf(identity: string): Link | null {
  const href = resolveUrl(withoutTag(identity));
  return href === null ? null : toLink(href + (tagIn(identity) || routeIn(identity)));
}

/** Where pages were not rendered, a route is only a fragment. */
export async function lookUp(sql: Sql, urls: string[]): Promise<(UrlStatus | null)[]> {
  const found = await lookUpExactly(sql, urls);
  const unknownRoutes = [...urls.keys()].filter((i) => found[i] === null && hasRoute(urls[i]));
  if (unknownRoutes.length === 0) return found;
  const appUrls = unknownRoutes.map((i) => withoutRoute(urls[i]));
  for (const [n, app] of (await lookUpExactly(sql, appUrls)).entries()) if (!app?.page?.rendered) found[unknownRoutes[n]] = app;
  return found;
}

async function lookUpExactly(sql: Sql, urls: string[]): Promise<(UrlStatus | null)[]> {
  const links = urls.map(linkOf);
  const rows = await sql.all<FoundRow>(
    `${SELECT_URLS} FROM ${batchOf(sql, '$1', { origin: 'text', key: 'text' })} b CROSS JOIN hosts h CROSS JOIN urls u
     WHERE h.origin = b.origin AND u.host = h.id AND u.key = b.key`,
    JSON.stringify(links.flatMap((link) => (link ? [[link.origin, link.key]] : []))),
  );
  const ids = rows.flatMap((row) => row.visit ?? []);
  const byId = await pagesById(sql, ids);
  const found = new Map(rows.map((row) => [row.origin + row.key, toStatus(row, byId.get(row.visit) ?? null)]));
  return links.map((link) => (link && found.get(link.origin + link.key)) ?? null);
}

export async function lastRequestTo(sql: Sql, url: string): Promise<UrlStatus | null> {
  const link = linkOf(url);
  if (link === null) return null;
  // A tag begins with a capital letter, and "[" follows "Z".
  const [row] = await sql.all<FoundRow>(
    `${SELECT_URLS} FROM hosts h CROSS JOIN urls u
     WHERE h.origin = $1 AND u.host = h.id AND u.key > $2 AND u.key < $3 ORDER BY coalesce(u.visit, 0) DESC LIMIT 1`,
    link.origin,
    `${link.key}#A`,
    `${link.key}#[`,
  );
  if (!row) return null;
  return toStatus(row, (await pagesById(sql, [row.visit ?? 0])).get(row.visit) ?? null);
}

export async function readVersions(sql: Sql, url: string, limit = Number.POSITIVE_INFINITY): Promise<StoredPage[]> {
  const versions: StoredPage[] = [];
  let page = ((await lookUp(sql, [url]))[0] ?? (await lastRequestTo(sql, url)))?.page;
  while (page && versions.length < limit) {
    versions.push(page);
    [page] = page.previous === null ? [] : await selectPages(sql, 'v.id = $1', page.previous);
  }
  return versions;
}

export async function readSkipped(sql: Sql, { reason = '', limit }: Parameters<StoreReader['skipped']>[0]): Promise<UrlStatus[]> {
  // The counters spare a scan of every URL when there is nothing to find.
  const { skippedBy, skipped } = await readStatus(sql);
  const rows = await sql.all<FoundRow>(
    `${SELECT_URLS} FROM urls u CROSS JOIN hosts h
     WHERE h.id = u.host AND u.kind = 'page' AND u.state = 'skipped' AND ($1 = '' OR u.reason = $1) LIMIT $2`,
    reason,
    Math.min(limit, reason ? (skippedBy[reason] ?? 0) : skipped),
  );
  return rows.map((row) => toStatus(row, null));
}

export async function readHosts(sql: Sql, query: Parameters<StoreReader['hosts']>[0]): Promise<HostStatus[]> {
  const rows = await sql.all<HostRow>(
    `SELECT ${HOSTS.columns('h')} FROM hosts h
     WHERE h.origin > $1 AND ${containing(sql, 'h.origin', '$2')} AND ${query.waiting ? 'h.due IS NOT NULL' : 'true'} ORDER BY h.origin LIMIT $3`,
    query.after ?? '',
    query.contains ?? '',
    query.limit,
  );
  return rows.map(({ id: _id, part: _part, paused, ...host }) => ({ ...host, paused: paused === 1 }));
}

export async function readUrls(sql: Sql, query: Parameters<StoreReader['urls']>[0]): ReturnType<StoreReader['urls']> {
  const [, host = 0, key = ''] = /^(\d{1,15}) (.*)$/s.exec(query.after ?? '') ?? [];
  const rows = await sql.all<FoundRow>(
    `${SELECT_URLS} FROM urls u CROSS JOIN hosts h
     WHERE h.id = u.host AND (u.host, u.key) > ($1, $2) AND u.kind = 'page' AND ${containing(sql, '$3', 'u.state')}
       AND ($4 = '' OR u.reason = $4) AND ${containing(sql, 'h.origin || coalesce(u.path, u.key)', '$5')}
     ORDER BY u.host, u.key LIMIT $6`,
    Number(host),
    key,
    query.states.join(' '),
    query.reason ?? '',
    query.contains ?? '',
    query.limit,
  );
  const last = rows[query.limit - 1];
  return { urls: rows.map((row) => toStatus(row, null)), next: last ? `${last.host} ${last.key}` : null };
}
