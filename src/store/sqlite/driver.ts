// Node's own SQLite where there is one (22.16 and later), and libsql before that. Neither needs an install script or a compiler.
import { requireLazily } from '../../base/built.ts';
import { DraglineError, messageOf } from '../../base/errors.ts';
import { explainDiskError } from './full-disk.ts';

/** Numbers bind as REAL in both drivers. Blobs are left out, since the two return them in different types. */
export type SqliteValue = string | number | null;

export interface SqliteStatement {
  all(...values: SqliteValue[]): unknown[];
  /** The first row, if any. In libsql it is three times as fast as `all`, and the row has one property more than its columns. */
  get(...values: SqliteValue[]): unknown;
  run(...values: SqliteValue[]): unknown;
}

export interface Sqlite {
  exec(statements: string): void;
  prepare(statement: string): SqliteStatement;
  close(): void;
}

type SqliteClass = new (file: string) => Sqlite;

function builtIn(): SqliteClass | undefined {
  // Some releases announce the module as experimental, which is of no use to our users.
  const { emitWarning } = process;
  process.emitWarning = (): void => {};
  try {
    const module = process.getBuiltinModule('node:sqlite') as { DatabaseSync: SqliteClass } | undefined;
    // Early releases were built without the full-text search that we need.
    const [major, minor] = process.versions.node.split('.').map(Number);
    return major >= 24 || (major === 22 && minor >= 16) ? module?.DatabaseSync : undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

function fallback(): SqliteClass {
  let Libsql: new (file: string) => Sqlite;
  try {
    Libsql = requireLazily('libsql');
  } catch (error) {
    const cause = messageOf(error).split('\n')[0];
    throw new DraglineError(
      `This Node has no SQLite, and the package libsql did not load (${cause}). Use Node 24, or run "npm install libsql".`,
    );
  }
  return class extends Libsql {
    override prepare(text: string): SqliteStatement {
      // libsql takes a lone null for a table of named values, so the values go as one array.
      const statement = super.prepare(text) as unknown as Record<'all' | 'get' | 'run', (values: SqliteValue[]) => unknown[]>;
      return {
        all: (...values) => statement.all(values),
        get: (...values) => statement.get(values),
        run: (...values) => statement.run(values),
      };
    }
  };
}

/**
 * Turns `?1` and its like into plain `?`, and gives the position of the value for each; null if there is nothing to turn.
 * Some releases of node:sqlite, such as 22.19 and 24.4, take a numbered parameter for a named one.
 */
function unnumbered(text: string): { text: string; order: number[] } | null {
  if (!/\?\d/.test(text)) return null;
  const order: number[] = [];
  const plain = text.replace(/'[^']*'|"[^"]*"|\?(\d*)/g, (token, number: string | undefined) => {
    if (number === undefined) return token;
    order.push(number === '' ? Math.max(-1, ...order) + 1 : Number(number) - 1);
    return '?';
  });
  return { text: plain, order };
}

/** Behaves the same on every driver. */
class PortableSqlite implements Sqlite {
  private readonly database: Sqlite;

  constructor(
    Driver: SqliteClass,
    private readonly file: string,
  ) {
    this.database = this.explaining(() => new Driver(file));
  }

  exec(statements: string): void {
    this.explaining(() => this.database.exec(statements));
  }

  prepare(text: string): SqliteStatement {
    const plain = unnumbered(text);
    const statement = this.explaining(() => this.database.prepare(plain?.text ?? text));
    const inOrder = (values: SqliteValue[]): SqliteValue[] => plain?.order.map((index) => values[index]) ?? values;
    return {
      all: (...values) => this.explaining(() => statement.all(...inOrder(values))),
      get: (...values) => this.explaining(() => statement.get(...inOrder(values))),
      run: (...values) => this.explaining(() => statement.run(...inOrder(values))),
    };
  }

  close(): void {
    this.database.close();
  }

  private explaining<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw explainDiskError(error, this.file);
    }
  }
}

let Driver: SqliteClass | undefined;

/** Opens or creates a database. A statement waits up to `busyTimeout` ms for another process's write. */
export function openSqlite(file: string, busyTimeout = 30_000): Sqlite {
  Driver ??= builtIn() ?? fallback();
  const database = new PortableSqlite(Driver, file);
  // On macOS a plain sync leaves the data in the drive's cache. Other systems ignore the setting.
  database.exec(`PRAGMA busy_timeout = ${busyTimeout}; PRAGMA fullfsync = ON`);
  return database;
}
