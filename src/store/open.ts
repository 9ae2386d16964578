import fs from 'node:fs';
import path from 'node:path';
import { DraglineError, UsageError } from '../base/errors.ts';
import { REBUILDING } from './damage.ts';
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

export class NoCrawl extends UsageError {}

export class UnfinishedRebuild extends DraglineError {
  constructor(readonly archive: string | null) {
    super('This crawl was stopped while it was being rebuilt. Run "dragline check --repair" again.');
  }
}

interface Opening {
  create?: boolean;
  /** Given by a node that will crawl. */
  lease?: number;
  rebuilding?: boolean;
}

export function stateFile(dir: string): string {
  return path.join(dir, 'state.sqlite');
}

export function noCrawlAt({ dir, db, name = 'dragline' }: StorePlace): UsageError {
  const where = db ? `the schema "${name}" of that database` : dir;
  if (!db && fs.existsSync(path.join(dir, 'archive'))) {
    return new NoCrawl(
      `There is no crawl in ${dir}, but there is an archive. "dragline check --repair" builds a lost store from its files.`,
    );
  }
  return new NoCrawl(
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

export async function openStore(place: StorePlace, { create = false, lease, rebuilding }: Opening = {}): Promise<Store> {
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
    if (!rebuilding && (await store.recall(REBUILDING))) throw new UnfinishedRebuild(await store.recall('archive'));
    return store;
  } catch (error) {
    await database.close();
    throw error;
  }
}
