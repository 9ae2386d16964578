// The little that the store asks of a database. All crawl SQL is written once, against this.
import { DraglineError } from '../base/errors.ts';

export type Value = string | number | null;
export type ColumnType = 'bigint' | 'int' | 'text';

export interface Sql {
  readonly dialect: 'sqlite' | 'postgres';
  /** Parameters are `$1`, `$2` and so on; SQLite also takes `?`. The text is kept as a prepared statement, so it must not hold values. */
  all<Row>(text: string, ...values: Value[]): Promise<Row[]>;
  run(text: string, ...values: Value[]): Promise<void>;
}

export interface Database extends Sql {
  /** `work` runs again after a deadlock, so it must change nothing outside the database. */
  transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result>;
  /** Runs `work` while no other node does. It may use transactions of its own. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** The database cannot be reached just now. The same call may be made again. */
export class StoreUnavailable extends DraglineError {}

/** The node's lease has passed to others: what it has not committed is void. */
export class LeaseLost extends Error {}

/** A subquery over a parameter that holds rows as JSON arrays. One statement then serves a batch of any size. */
export function batchOf(sql: Sql, parameter: string, columns: Record<string, ColumnType>): string {
  const lite = sql.dialect === 'sqlite';
  const cells = Object.entries(columns).map(([name, type], i) => `${lite ? `value->>${i}` : `(value->>${i})::${type}`} AS ${name}`);
  // SQLite parses a row's text again for each cell, unless it is made binary first. The OFFSET keeps that step from being optimised away.
  const rows =
    cells.length > 2 ? `(SELECT jsonb(value) AS value FROM json_each(${parameter}) LIMIT -1 OFFSET 0)` : `json_each(${parameter})`;
  return `(SELECT ${cells.join(', ')} FROM ${lite ? rows : `jsonb_array_elements(${parameter}::text::jsonb)`})`;
}

/** The same for a plain JSON array of one column's values, which are read in half the time. */
export function listOf(sql: Sql, parameter: string, column: string, type: ColumnType): string {
  if (sql.dialect === 'sqlite') return `(SELECT value AS ${column} FROM json_each(${parameter}))`;
  return `(SELECT value::${type} AS ${column} FROM jsonb_array_elements_text(${parameter}::text::jsonb))`;
}

/** SQLite has one writer at a time, so it needs no row locks. */
export function forUpdate(sql: Sql, table: string): string {
  return sql.dialect === 'postgres' ? `FOR NO KEY UPDATE OF ${table}` : '';
}

/** For long loops. SQLite answers without letting the event loop turn, and libsql frees a query's memory only when it does. */
export function breathe(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
