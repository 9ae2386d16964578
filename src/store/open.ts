import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../base/errors.ts';
import type { Database } from './database.ts';
import { readMeta } from './meta.ts';
import { FORMAT_VERSION, formatOf, migrate } from './schema.ts';
import { SqliteDatabase } from './sqlite/database.ts';
import { Store } from './store.ts';

export interface StorePlace {
  dir: string;
  db?: string;
  name?: string;
}

export function stateFile(dir: string): string {
  return path.join(dir, 'state.sqlite');
}

export function noCrawlAt({ dir, db, name = 'dragline' }: StorePlace): UsageError {
  const where = db ? `the schema "${name}" of that database` : dir;
  return new UsageError(
    `There is no crawl in ${where}. Start one with "dragline crawl URL", or name another with ${db ? '--name' : '--dir'}.`,
  );
}

/** Wraps a database, creating or migrating its tables. Null if it holds no crawl and none is to be created. */
export async function storeIn(database: Database, create: boolean): Promise<Store | null> {
  const format = await formatOf(database);
  if (format === 0 && !create) return null;
  if (format < FORMAT_VERSION) await migrate(database);
  return new Store(database, (await readMeta<string>(database, 'id')) ?? '');
}

/** `lease` is given by a node that will crawl. */
export async function openStore(place: StorePlace, { create = false, lease }: { create?: boolean; lease?: number } = {}): Promise<Store> {
  let database: Database;
  if (place.db) {
    const { connect } = await import('./postgres/database.ts');
    database = await connect(place.db, { name: place.name, create, lease });
  } else {
    if (!create && !fs.existsSync(stateFile(place.dir))) throw noCrawlAt(place);
    database = new SqliteDatabase(stateFile(place.dir));
  }
  try {
    const store = await storeIn(database, create);
    if (!store) throw noCrawlAt(place);
    return store;
  } catch (error) {
    await database.close();
    throw error;
  }
}
