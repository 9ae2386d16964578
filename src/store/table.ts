import type { ColumnType, Sql, Value } from './database.ts';
import { differingFields } from './differing-fields.ts';

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** SQLite takes bound values at up to four times the speed of JSON, once a statement holds about this many. */
const VALUES_AT_ONCE = 512;

/** One element of a PostgreSQL array, as text. Between quotes only quotes and backslashes mean anything. */
function arrayCell(value: Value | undefined): string {
  return typeof value === 'string' ? `"${value.replace(/["\\]/g, '\\$&')}"` : String(value ?? 'NULL');
}

type Verb = 'insert' | 'upsert';

interface TableOptions<Row> {
  /** Fields that never change. Setting one would have SQLite rewrite its indexes. */
  fixed?: (keyof Row)[];
  /** Columns that are not named after their fields. */
  storedAs?: Partial<Record<keyof Row, string>>;
}

/** A table whose rows are read and written whole, in batches. */
export class Table<Row extends object> {
  private readonly fields: (keyof Row & string)[];
  private readonly names: string[];
  /** The columns that an upsert sets. */
  private readonly changing: string[];
  /** PostgreSQL's statements, which take any number of rows. */
  private arrayInsert: string | undefined;
  private arrayUpsert: string | undefined;
  /** SQLite's statements, by their number of rows. */
  private bound: Record<Verb, Record<number, string>> = { insert: {}, upsert: {} };
  /** Binding a value costs more than storing it, so a field that is the same in all rows of a batch is bound only once. */
  private uniform: (keyof Row & string)[];
  private varying: (keyof Row & string)[];

  constructor(
    private readonly name: string,
    private readonly types: Record<keyof Row, ColumnType>,
    private readonly key: (keyof Row & string)[],
    { fixed = [], storedAs = {} }: TableOptions<Row> = {},
  ) {
    this.fields = Object.keys(types) as (keyof Row & string)[];
    this.names = this.fields.map((field) => storedAs[field] ?? snakeCase(field));
    this.varying = [key[0]];
    this.uniform = this.fields.filter((field) => field !== key[0]);
    this.changing = this.names.filter((_, i) => !key.includes(this.fields[i]) && !fixed.includes(this.fields[i]));
  }

  /** For each field, its column under `alias`. */
  expressions(alias: string): Record<string, string> {
    return Object.fromEntries(this.fields.map((field, i) => [field, `${alias}.${this.names[i]}`]));
  }

  /** The select list that gives a `Row`. */
  columns(alias: string): string {
    return this.fields.map((field, i) => `${alias}.${this.names[i]} AS "${field}"`).join(', ');
  }

  /** The rows that `from` finds under `alias`, in any order. libsql takes twice as long to build objects as to hand over JSON. */
  async read(sql: Sql, alias: string, from: string, ...values: Value[]): Promise<Row[]> {
    if (sql.dialect === 'postgres') return sql.all(`SELECT ${this.columns(alias)} ${from}`, ...values);
    const pairs = this.fields.map((field, i) => `'${field}', ${alias}.${this.names[i]}`);
    const [{ found }] = await sql.all<{ found: string }>(`SELECT json_group_array(json_object(${pairs})) AS found ${from}`, ...values);
    return JSON.parse(found);
  }

  /** For rows that are known to be new. Allowing for a conflict costs PostgreSQL one more index search and log record for each. */
  async insert(sql: Sql, rows: Row[]): Promise<void> {
    if (rows.length === 0) return;
    if (sql.dialect === 'sqlite') return this.bind(sql, 'insert', rows);
    this.arrayInsert ??= `INSERT INTO ${this.name} (${this.names}) ${this.selectFromArrays()}`;
    return sql.run(this.arrayInsert, ...this.arraysOf(rows));
  }

  async upsert(sql: Sql, rows: Row[]): Promise<void> {
    if (rows.length === 0) return;
    if (sql.dialect === 'sqlite') return this.bind(sql, 'upsert', rows);
    this.arrayUpsert ??= this.upsertFrom(this.selectFromArrays());
    return sql.run(this.arrayUpsert, ...this.arraysOf(rows));
  }

  private async bind(sql: Sql, verb: Verb, rows: Row[]): Promise<void> {
    this.noteVarying(rows);
    const most = VALUES_AT_ONCE / this.varying.length;
    // Counts are powers of two, so that a few prepared statements serve any batch.
    for (let at = 0, count = 0; at < rows.length; at += count) {
      count = 2 ** Math.floor(Math.log2(Math.min(rows.length - at, most)));
      await sql.run(this.boundStatement(verb, count), ...this.valuesOf(rows, at, count));
    }
  }

  /** A failure undoes the whole transaction. `OR FAIL` tells SQLite that it need not copy pages to undo just the statement. */
  private boundStatement(verb: Verb, count: number): string {
    const made = this.bound[verb];
    made[count] ??=
      verb === 'insert'
        ? `INSERT OR FAIL INTO ${this.name} (${this.names}) ${this.selectFromValues(count)}`
        : this.upsertFrom(this.selectFromValues(count));
    return made[count];
  }

  /** A field that has varied once counts as varying for good, which keeps the number of statements small. */
  private noteVarying(rows: Row[]): void {
    const differing = differingFields(rows);
    const varied = this.uniform.filter((field) => differing.has(field));
    if (varied.length === 0) return;
    this.varying = [...this.varying, ...varied];
    this.uniform = this.uniform.filter((field) => !differing.has(field));
    this.bound = { insert: {}, upsert: {} };
  }

  private selectFromValues(count: number): string {
    const cells = this.fields.map((field) => (this.uniform.includes(field) ? '?' : `column${this.varying.indexOf(field) + 1}`));
    // Without a WHERE, SQLite would take ON CONFLICT for the condition of a join.
    return `SELECT ${cells} FROM (VALUES ${Array(count).fill(`(${this.varying.map(() => '?')})`)}) WHERE true`;
  }

  private valuesOf(rows: Row[], from: number, count: number): Value[] {
    const values: Value[] = [];
    for (const field of this.uniform) values.push((rows[from][field] ?? null) as Value);
    for (let at = from; at < from + count; at++) {
      for (const field of this.varying) values.push((rows[at][field] ?? null) as Value);
    }
    return values;
  }

  private arraysOf(rows: Row[]): string[] {
    return this.fields.map((field) => `{${rows.map((row) => arrayCell(row[field] as Value | undefined))}}`);
  }

  /** PostgreSQL reads one array for each column in half the time of rows in JSON, provided that `unnest` is in the select list. */
  private selectFromArrays(): string {
    return `SELECT ${this.fields.map((field, i) => `unnest($${i + 1}::text::${this.types[field]}[])`)}`;
  }

  private upsertFrom(source: string): string {
    return `INSERT INTO ${this.name} (${this.names}) ${source}
      ON CONFLICT (${this.key.map(snakeCase)}) DO UPDATE SET ${this.changing.map((column) => `${column} = excluded.${column}`)}`;
  }
}
