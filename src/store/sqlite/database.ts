import { DraglineError, messageOf } from '../../base/errors.ts';
import type { Database, Sql, Value } from '../database.ts';
import { openSqlite, type Sqlite, type SqliteStatement } from './driver.ts';
import { DiskFull } from './full-disk.ts';

// A commit need not be synced. The archive is synced first, so a power cut at worst takes both back to an earlier commit.
// The log is long because a checkpoint then writes each hot page once for many commits.
const SETTINGS = `
  PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000;
  PRAGMA wal_autocheckpoint = 30000; PRAGMA journal_size_limit = 256000000`;

/** The file is no database, or no longer a sound one. */
export class DamagedStore extends DraglineError {}

function explained(error: unknown, file: string): unknown {
  if (error instanceof DraglineError) return error;
  const message = messageOf(error);
  if (/not a database|malformed/i.test(message)) {
    return new DamagedStore(`${file} is damaged (${message}). Restore it from a backup, or run "dragline check --repair".`);
  }
  if (/unable to open|readonly/i.test(message))
    return new DraglineError(`Cannot open ${file} (${message}). Check its folder's permissions.`);
  return error;
}

function openWith(file: string, settings: string): Sqlite {
  const sqlite = openSqlite(file);
  try {
    sqlite.exec(settings);
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/** The first process to open the store makes a file through which all share the log. With no room for that, it reads alone. */
function openEvenIfFull(file: string): Sqlite {
  try {
    return openWith(file, SETTINGS);
  } catch (error) {
    if (!(error instanceof DiskFull)) throw error;
    return openWith(file, `PRAGMA locking_mode = EXCLUSIVE; ${SETTINGS}`);
  }
}

let lastTurn: Promise<unknown> = Promise.resolve();

class Connection implements Sql {
  readonly dialect = 'sqlite';
  private readonly statements = new Map<string, { statement: SqliteStatement; order: number[] }>();

  constructor(private readonly sqlite: Sqlite) {}

  private call(method: 'all' | 'run', text: string, values: Value[]): unknown {
    let prepared = this.statements.get(text);
    if (!prepared) {
      // The two drivers disagree about numbered parameters, so each use gets its own.
      const order = [...text.matchAll(/\$(\d+)/g)].map(([, number]) => Number(number) - 1);
      prepared = { statement: this.sqlite.prepare(text.replace(/\$\d+/g, '?')), order };
      this.statements.set(text, prepared);
    }
    const { statement, order } = prepared;
    return statement[method](...(order.length === 0 ? values : order.map((index) => values[index])));
  }

  async all<Row>(text: string, ...values: Value[]): Promise<Row[]> {
    return this.call('all', text, values) as Row[];
  }

  async run(text: string, ...values: Value[]): Promise<void> {
    this.call('run', text, values);
  }
}

export class SqliteDatabase implements Database {
  readonly dialect = 'sqlite';
  private readonly sqlite: Sqlite;
  private readonly connection: Connection;

  constructor(private readonly file: string) {
    try {
      this.sqlite = openEvenIfFull(file);
    } catch (error) {
      throw explained(error, file);
    }
    this.connection = new Connection(this.sqlite);
  }

  /**
   * Nothing may slip in between the statements of a transaction. All of a thread's connections take turns, since one that
   * waited for another's lock would block the very thread that has to release it.
   */
  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = lastTurn.then(work).catch((error) => Promise.reject(explained(error, this.file)));
    lastTurn = result.then(
      () => {},
      () => {},
    );
    return result;
  }

  all<Row>(text: string, ...values: Value[]): Promise<Row[]> {
    return this.inTurn(() => this.connection.all<Row>(text, ...values));
  }

  run(text: string, ...values: Value[]): Promise<void> {
    return this.inTurn(() => this.connection.run(text, ...values));
  }

  transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      this.sqlite.exec('BEGIN IMMEDIATE');
      try {
        const result = await work(this.connection);
        this.sqlite.exec('COMMIT');
        return result;
      } catch (error) {
        this.rollBack();
        throw error;
      }
    });
  }

  private rollBack(): void {
    try {
      this.sqlite.exec('ROLLBACK');
    } catch {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
    }
  }

  /** The folder's lock already keeps other crawlers out. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    return work();
  }

  close(): Promise<void> {
    return this.inTurn(async () => {
      try {
        // libsql keeps the file open until its statements are collected, and so would leave the log behind.
        this.sqlite.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
      } catch {
        // The log is still whole, and whoever opens the file next reads it.
      }
      this.sqlite.close();
    });
  }
}
