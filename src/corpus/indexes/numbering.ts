import { RecentMap } from '../../base/recent-map.ts';
import type { SqliteValue } from '../../store/sqlite/driver.ts';
import type { IndexDatabase } from './database.ts';

const REMEMBERED = 200_000;

/**
 * Gives each distinct key a number: the `id` of its row in a table. A whole batch crosses into SQLite as one JSON text, which is
 * several times cheaper than a call for each key. The numbers that it remembers are wrong after a rollback, so drop it then.
 */
export class Numbering {
  private readonly recent = new RecentMap<string, number>(REMEMBERED);
  private readonly insert: string;
  private readonly select: string;

  /** `keys` are the columns that are unique together. `others` are stored with a key when it is first met. */
  constructor(
    private readonly database: IndexDatabase,
    table: string,
    private readonly keys: string[],
    others: string[] = [],
  ) {
    const columns = [...keys, ...others];
    const matches = keys.map((name, i) => `${table}.${name} = given.value ->> ${i}`).join(' AND ');
    this.insert = `INSERT OR IGNORE INTO ${table} (${columns}) SELECT ${columns.map((_, i) => `value ->> ${i}`)} FROM json_each(?)`;
    this.select = `SELECT json_group_array(${table}.id) AS ids FROM json_each(?) AS given CROSS JOIN ${table} ON ${matches}`;
  }

  /** The number of each row. A row holds its keys, then its other values. */
  numbers(rows: SqliteValue[][]): number[] {
    const names = rows.map((row) => (this.keys.length === 1 ? String(row[0]) : row.slice(0, this.keys.length).join('\n')));
    const known = names.map((name) => this.recent.get(name));
    const unknown = new Map<string, SqliteValue[]>();
    for (let i = 0; i < rows.length; i++) if (known[i] === undefined && !unknown.has(names[i])) unknown.set(names[i], rows[i]);
    const stored = this.store(unknown);
    return known.map((id, i) => id ?? Number(stored.get(names[i])));
  }

  private store(rows: Map<string, SqliteValue[]>): Map<string, number> {
    const json = JSON.stringify([...rows.values()]);
    this.database.run(this.insert, json);
    const ids: number[] = JSON.parse(this.database.rows<{ ids: string }>(this.select, json)[0].ids);
    const stored = new Map([...rows.keys()].map((name, i) => [name, ids[i]]));
    // A name may be a slice that keeps a whole page alive, so a copy is remembered.
    for (const [name, id] of stored) this.recent.set(Buffer.from(name).toString(), id);
    return stored;
  }
}
