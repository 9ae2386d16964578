// One of N even shares of a crawl's pages. A URL's hash decides, so a page stays in its share through new versions, and shares
// that are read at different times of a running crawl never overlap.
import { hash } from 'node:crypto';
import { UsageError } from '../base/errors.ts';
import type { Sql } from './database.ts';

export interface Share {
  /** From 1 to `of`. */
  number: number;
  of: number;
}

export interface UrlQuery {
  /** Only the versions of the URLs in this share. */
  share?: Share;
  /** Only the versions of the URLs that pass. It is asked of each batch just before that is read. */
  wantsUrl?(url: string): boolean;
}

const MOST_SHARES = 100_000;

export function parseShare(text: string): Share {
  const [number, of] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? []).slice(1).map(Number);
  if (number >= 1 && number <= of && of <= MOST_SHARES) return { number, of };
  throw new UsageError(`--part takes K/N, where K counts from 1 to N and N is at most 100,000, as in 1/4. It cannot be "${text}".`);
}

/** SHA-256 is a hash that PostgreSQL has too. */
export function isInShare(url: string, { number, of }: Share): boolean {
  return Number.parseInt(hash('sha256', url).slice(0, 8), 16) % of === number - 1;
}

const HASH_IN_POSTGRES = `('x' || left(encode(sha256(convert_to(url, 'UTF8')), 'hex'), 8))::bit(32)::bigint`;

/** Of the versions with ids above `after` and up to `last`, those whose URLs are asked for. Of the others, no more than the URL is read. */
export async function idsByUrl(sql: Sql, after: number, last: number, { share, wantsUrl = () => true }: UrlQuery): Promise<number[]> {
  const versions = 'FROM visits WHERE id > $1 AND id <= $2';
  if (sql.dialect === 'postgres') {
    const inShare = share ? `AND ${HASH_IN_POSTGRES} % ${share.of} = ${share.number - 1}` : '';
    const rows = await sql.all<{ id: number; url: string }>(`SELECT id, url ${versions} ${inShare}`, after, last);
    return rows.flatMap(({ id, url }) => (wantsUrl(url) ? id : []));
  }
  const [{ list }] = await sql.all<{ list: string }>(`SELECT json_group_array(json_array(id, url)) AS list ${versions}`, after, last);
  return (JSON.parse(list) as [number, string][]).flatMap(([id, url]) => ((!share || isInShare(url, share)) && wantsUrl(url) ? id : []));
}
