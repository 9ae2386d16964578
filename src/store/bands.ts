// Which version has each band: the index in which a page's duplicates are looked up.
import { listOf, type Sql } from './database.ts';
import { versionsById } from './queue.ts';
import type { VisitRow } from './rows.ts';
import { Table } from './table.ts';

const BANDS = new Table<{ band: number; visit: number }>('bands', { band: 'bigint', visit: 'bigint' }, ['band']);
/** Those of some 8,000 pages, in 3 MB of memory. */
const MOST_RECENT = 50_000;

/** In order, since nodes share the table. */
function writeInOrder(sql: Sql, bands: Map<number, number>): Promise<void> {
  const rows = Array.from(new Float64Array(bands.keys()).sort(), (band) => ({ band, visit: bands.get(band) as number }));
  return BANDS.upsert(sql, rows);
}

/**
 * Bands are random keys, so a commit would rewrite a page of the table for nearly each one. In SQLite, which has one crawler,
 * a commit's bands are one row of `recent_bands`, and go into the table many commits at a time.
 */
export class BandIndex {
  /** Filled only by reading `recent_bands`, so it never holds what a failed transaction wrote. */
  private recent = new Map<number, number>();
  private readUpTo = 0;

  /** For each band that is known, the version that has it. */
  async versionsOf(sql: Sql, bands: number[]): Promise<Map<number, VisitRow>> {
    if (bands.length === 0) return new Map();
    if (sql.dialect === 'sqlite') await this.catchUp(sql);
    const [{ found }] = await sql.all<{ found: string | null }>(
      `SELECT string_agg(n.band || ',' || n.visit, ',') AS found
       FROM ${listOf(sql, '$1', 'band', 'bigint')} b CROSS JOIN bands n WHERE n.band = b.band`,
      JSON.stringify(bands),
    );
    const ids = addPairs(new Map(), `[${found ?? ''}]`);
    for (const band of bands) {
      const id = this.recent.get(band);
      if (id !== undefined) ids.set(band, id);
    }
    // A copy shares most of its bands with one version, which is read once.
    const versions = await versionsById(sql, [...new Set(ids.values())]);
    const versionOfBand = new Map<number, VisitRow>();
    for (const [band, id] of ids) {
      const version = versions.get(id);
      if (version) versionOfBand.set(band, version);
    }
    return versionOfBand;
  }

  /** Within a transaction. */
  async add(sql: Sql, bands: Map<number, number>): Promise<void> {
    if (bands.size === 0) return;
    if (sql.dialect === 'postgres') return writeInOrder(sql, bands);
    if (this.recent.size >= MOST_RECENT) await this.merge(sql);
    const pairs: number[] = [];
    bands.forEach((visit, band) => void pairs.push(band, visit));
    await sql.run('INSERT INTO recent_bands (pairs) VALUES ($1)', JSON.stringify(pairs));
  }

  private async catchUp(sql: Sql): Promise<void> {
    const rows = await sql.all<{ id: number; pairs: string }>(
      'SELECT id, pairs FROM recent_bands WHERE id > $1 ORDER BY id',
      this.readUpTo,
    );
    for (const { id, pairs } of rows) {
      addPairs(this.recent, pairs);
      this.readUpTo = id;
    }
  }

  private async merge(sql: Sql): Promise<void> {
    await this.catchUp(sql);
    const { recent } = this;
    this.recent = new Map();
    this.readUpTo = 0;
    await writeInOrder(sql, recent);
    await sql.run('DELETE FROM recent_bands');
  }
}

/** `pairs` is a JSON array in which each band is followed by its version's id. */
function addPairs(bands: Map<number, number>, pairs: string): Map<number, number> {
  const numbers: number[] = JSON.parse(pairs);
  for (let at = 0; at < numbers.length; at += 2) bands.set(numbers[at], numbers[at + 1]);
  return bands;
}
