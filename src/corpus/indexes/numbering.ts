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
    private readonly table: string,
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
    const unknown = new Map<string, number>();
    const unknownRows: SqliteValue[][] = [];
    // Until it is stored, an unknown row stands as the complement of its place among those.
    const numbers = rows.map((row) => {
      const name = this.nameOf(row);
      const known = this.recent.get(name) ?? unknown.get(name);
      if (known !== undefined) return known;
      const standIn = ~unknownRows.length;
      unknown.set(name, standIn);
      unknownRows.push(row);
      return standIn;
    });
    if (unknownRows.length === 0) return numbers;
    const stored = this.store(unknownRows);
    // A name may be a slice that keeps a whole page alive, so a copy is remembered.
    const names = structuredClone([...unknown.keys()]);
    for (let i = 0; i < names.length; i++) this.recent.set(names[i], stored[i]);
    return numbers.map((number) => (number < 0 ? stored[~number] : number));
  }

  private nameOf(row: SqliteValue[]): string {
    let name = String(row[0]);
    for (let i = 1; i < this.keys.length; i++) name += `\n${row[i]}`;
    return name;
  }

  private store(rows: SqliteValue[][]): number[] {
    const { database, table } = this;
    const json = JSON.stringify(rows);
    const first = database.idLimit(table);
    database.run(this.insert, json);
    // SQLite gives each new row the next number, so where all were new there is nothing to look up.
    if (database.idLimit(table) === first + rows.length) return rows.map((_, i) => first + i);
    return JSON.parse(database.rows<{ ids: string }>(this.select, json)[0].ids);
  }
}
