// Node's own SQLite where there is one (22.16 and later), and libsql before that. Neither needs an install script or a compiler.
import { requireLazily } from '../../base/built.ts';
import { DraglineError, messageOf } from '../../base/errors.ts';

/** Numbers bind as REAL in both drivers. Blobs are left out, since the two return them in different types. */
export type SqliteValue = string | number | null;

export interface SqliteStatement {
  all(...values: SqliteValue[]): unknown[];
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
      const statement = super.prepare(text) as unknown as Record<'all' | 'run', (values: SqliteValue[]) => unknown[]>;
      return { all: (...values) => statement.all(values), run: (...values) => statement.run(values) };
    }
  };
}

let Driver: SqliteClass | undefined;

/** Opens or creates a database. A statement waits up to `busyTimeout` ms for another process's write. */
export function openSqlite(file: string, busyTimeout = 30_000): Sqlite {
  Driver ??= builtIn() ?? fallback();
  const database = new Driver(file);
  database.exec(`PRAGMA busy_timeout = ${busyTimeout}`);
  return database;
}
