import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { DraglineError, messageOf } from '../../base/errors.ts';
import { openSqlite, type Sqlite, type SqliteStatement, type SqliteValue } from '../../store/sqlite/driver.ts';
import { exclusively } from './folder.ts';

/** Indexes are written in bulk, and SQLite makes several system calls for each page. Its usual 4 KiB make a commit half as dear again. */
const PAGE_SIZE = 16_384;

/** An index in SQLite. It holds nothing that cannot be worked out again, so one that does not fit is emptied, not migrated. */
export class IndexDatabase {
  private readonly statements = new Map<string, SqliteStatement>();

  private constructor(
    readonly file: string,
    private readonly sqlite: Sqlite,
  ) {}

  /** `identity` names the index's version and what it was built from. */
  static async open(file: string, identity: string, schema: string): Promise<IndexDatabase> {
    const openFitting = (): IndexDatabase | null => (fs.existsSync(file) ? IndexDatabase.openExisting(file, identity) : null);
    return openFitting() ?? exclusively(file, async () => openFitting() ?? IndexDatabase.create(file, identity, schema));
  }

  private static openExisting(file: string, identity: string): IndexDatabase | null {
    const database = new IndexDatabase(file, openSqlite(file));
    try {
      if (database.state('identity') === identity) return database.tuned();
    } catch (error) {
      if (!/no such table|not a database|malformed/.test(messageOf(error))) throw error;
    }
    database.close();
    return null;
  }

  /** The file appears whole, so that nobody opens it while its journal mode is being changed. */
  private static create(file: string, identity: string, schema: string): IndexDatabase {
    const part = `${file}.part`;
    for (const name of [file, part]) for (const suffix of ['', '-journal', '-wal', '-shm']) fs.rmSync(name + suffix, { force: true });
    const draft = openSqlite(part);
    const quoted = identity.replaceAll("'", "''");
    draft.exec(`
      PRAGMA page_size = ${PAGE_SIZE};
      PRAGMA synchronous = OFF;
      CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL);
      INSERT INTO state VALUES ('identity', '${quoted}'), ('epoch', '${randomUUID()}');
      ${schema};
      PRAGMA journal_mode = WAL`);
    draft.close();
    fs.renameSync(part, file);
    return new IndexDatabase(file, openSqlite(file)).tuned();
  }

  private tuned(): this {
    this.sqlite.exec('PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536; PRAGMA journal_size_limit = 16000000');
    return this;
  }

  /** Differs each time that the index is started afresh. */
  get epoch(): string {
    return String(this.state('epoch'));
  }

  state(name: string): string | undefined {
    return this.rows<{ value: string }>('SELECT value FROM state WHERE name = ?', name)[0]?.value;
  }

  setState(name: string, value: string | number): void {
    this.run('INSERT OR REPLACE INTO state VALUES (?, ?)', name, String(value));
  }

  rows<Row>(statement: string, ...values: SqliteValue[]): Row[] {
    return this.explaining(() => this.prepared(statement).all(...values) as Row[]);
  }

  /** Every row of a long result, in pieces. `statement` takes the last `position` so far, orders by that column, and has no limit. */
  *walk<Row extends { position: SqliteValue }>(statement: string, start: SqliteValue): Generator<Row> {
    const piece = (after: SqliteValue): Row[] => this.rows<Row>(`${statement} LIMIT 2000`, after);
    for (let rows = piece(start); rows.length > 0; rows = piece(rows[rows.length - 1].position)) yield* rows;
  }

  /** The length of an array that has a place for every `id` in a table. */
  idLimit(table: string): number {
    return this.rows<{ size: number }>(`SELECT coalesce(max(id), 0) + 1 AS size FROM ${table}`)[0].size;
  }

  run(statement: string, ...values: SqliteValue[]): void {
    this.explaining(() => this.prepared(statement).run(...values));
  }

  /** Makes the statements in `work` one change, or one consistent read. */
  transaction<Result>(work: () => Result): Result {
    this.sqlite.exec('BEGIN');
    try {
      const result = work();
      this.explaining(() => this.sqlite.exec('COMMIT'));
      return result;
    } catch (error) {
      try {
        this.sqlite.exec('ROLLBACK');
      } catch {
        // On a full disk SQLite has already rolled back.
      }
      throw error;
    }
  }

  close(): void {
    this.statements.clear();
    this.sqlite.close();
  }

  private explaining<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const cause = messageOf(error);
      const remedy = /malformed|corrupt/.test(cause)
        ? `Delete ${path.dirname(this.file)}, and it is built again`
        : 'Check the disk and its free space';
      throw new DraglineError(`The index ${this.file} failed: ${cause}. ${remedy}.`, { cause: error });
    }
  }

  private prepared(text: string): SqliteStatement {
    const statement = this.statements.get(text) ?? this.sqlite.prepare(text);
    this.statements.set(text, statement);
    return statement;
  }
}

/** Text that both drivers can store and read back: no control characters, no halves of surrogate pairs, and single spaces. */
export function storable(text: string): string {
  const whole = /[\ud800-\udfff]/.test(text) ? text.replace(/\p{Cs}/gu, ' ') : text;
  // Any run of white space and control characters, but for a lone space.
  return whole.replace(/[\s\0-\x1f\x7f-\x9f](?:[\s\0-\x1f\x7f-\x9f]+|(?<! ))/g, ' ').trim();
}
