import path from 'node:path';
import { temporaryFolder } from '../base/temporary.ts';
import { openSqlite, type Sqlite, type SqliteStatement } from '../store/sqlite/driver.ts';

/** A throwaway database, for what an export must look up or sort and cannot hold in memory. */
export class Scratch {
  private readonly database: Sqlite;
  private readonly statements = new Map<string, SqliteStatement>();

  constructor(readonly file: string) {
    this.database = openSqlite(file);
  }

  exec(statements: string): void {
    this.database.exec(statements);
  }

  statement(text: string): SqliteStatement {
    const statement = this.statements.get(text) ?? this.database.prepare(text);
    this.statements.set(text, statement);
    return statement;
  }

  close(): void {
    this.database.close();
  }
}

/** `use` runs inside a transaction, which it must commit before another thread can read what it wrote. */
export async function withScratch<Result>(tables: string, use: (scratch: Scratch) => Promise<Result>): Promise<Result> {
  const folder = temporaryFolder();
  let scratch: Scratch | undefined;
  try {
    scratch = new Scratch(path.join(folder.path, 'scratch.db'));
    scratch.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000; ${tables}; BEGIN`);
    return await use(scratch);
  } finally {
    scratch?.close();
    folder.remove();
  }
}
