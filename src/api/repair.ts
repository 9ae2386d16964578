// Puts a crawl right. Nothing is thrown away: damaged bytes and a damaged store are kept under other names.
import fs from 'node:fs';
import path from 'node:path';
import { mendFile } from '../archive/mend.ts';
import { type Archive, openArchive } from '../archive/open.ts';
import { DraglineError } from '../base/errors.ts';
import type { Place } from '../corpus/corpus.ts';
import { absoluteLocation, corpusOver, type OpenCrawl } from '../corpus/open.ts';
import type { Saved } from '../crawl/options/settings.ts';
import { rebuildStore } from '../crawl/rebuild/rebuild.ts';
import { auditStore } from '../store/audit.ts';
import { forgetRecords, shortenFile } from '../store/damage.ts';
import { NoCrawl, noCrawlAt, openStore, stateFile, UnfinishedRebuild } from '../store/open.ts';
import { DamagedStore } from '../store/sqlite/database.ts';
import { lockFolder } from '../store/sqlite/lock.ts';
import type { Store } from '../store/store.ts';
import { checkVersions, type Damage } from './check.ts';

export interface Repair extends Damage {
  /** What was done about it. */
  remedy: string;
}

export interface Repaired {
  /** URLs that the next crawl fetches again. */
  queued: number;
  /** Set if the store was built anew: how many pages it has, and whether the crawl's options were found. */
  rebuilt?: { pages: number; withOptions: boolean };
}

/** Why a store cannot be used, and what could still be read of it. */
interface Wreck {
  problem: string;
  /** It holds what the user may yet want. */
  keep: boolean;
  options?: Saved | null;
  archive?: string | null;
}

async function inspect(store: Store): Promise<Wreck | null> {
  const asProblem = (error: unknown): string[] => {
    if (error instanceof DamagedStore) return ['it cannot be read'];
    throw error;
  };
  const [problem] = await auditStore(store.database).catch(asProblem);
  if (problem === undefined)
    return (await store.settings()) || (await store.files()).length > 0 ? null : { problem: 'it is empty', keep: false };
  const salvage = <Value>(name: string): Promise<Value | null> => store.recall<Value>(name).catch(() => null);
  return { problem, keep: true, options: await salvage('settings'), archive: await salvage('archive') };
}

async function openOrInspect(place: Place): Promise<Store | Wreck> {
  let store: Store;
  try {
    store = await openStore(place);
  } catch (error) {
    if (error instanceof NoCrawl) return { problem: 'there is none', keep: false };
    if (error instanceof UnfinishedRebuild) return { problem: 'its last rebuilding did not end', keep: false, archive: error.archive };
    if (error instanceof DamagedStore) return { problem: 'it cannot be read', keep: true };
    throw error;
  }
  let wreck: Wreck | null | undefined;
  try {
    wreck = await inspect(store);
    return wreck ?? store;
  } finally {
    if (wreck !== null) await store.close();
  }
}

/** Mends a file's first `length` bytes, and returns how many are left. */
async function* mend(archive: Archive, name: string, length: number): AsyncGenerator<Repair, number> {
  const mended = await mendFile(archive, { name, length });
  for (const problem of mended.faults) yield { where: name, problem, remedy: 'The damaged bytes are set aside.' };
  return mended.length;
}

async function* mendFiles({ store, files, archive }: OpenCrawl, place: Place): AsyncGenerator<Repair, void> {
  const committed = await store.files();
  const lengths = new Map((await files.list()).map(({ name, length }) => [name, length]));
  const isOwnFolder = archive === path.resolve(place.dir, 'archive');
  if (committed.length > 0 && lengths.size === 0 && !isOwnFolder && place.archive === undefined) {
    throw new DraglineError(`None of the crawl's WARC files is in ${archive}. If they are lost for good, name that place with --archive.`);
  }
  for (const { name, length } of committed) {
    const found = Math.min(lengths.get(name) ?? 0, length);
    const remedy = 'The store no longer counts on what is lost.';
    if (found < length)
      yield { where: name, problem: found === 0 ? 'the file is missing' : `the file has ${found} of its ${length} bytes`, remedy };
    const left = yield* mend(files, name, found);
    if (left < length) await shortenFile(store.database, name, left);
  }
}

/** The files come first: what is lost with them then shows in the versions, even if an earlier repair was killed. */
async function* repairRecords(crawl: OpenCrawl, place: Place): AsyncGenerator<Repair, Repaired> {
  if ((await crawl.store.status()).nodes?.some(({ alive }) => alive)) {
    throw new DraglineError('Some node is at work on this crawl. Stop all nodes, and repair it then.');
  }
  yield* mendFiles(crawl, place);
  let queued = 0;
  for await (const checked of checkVersions(crawl)) {
    const damaged = checked.flatMap(({ page, problem }) => (problem ? [{ page, problem }] : []));
    if (damaged.length === 0) continue;
    const ids = damaged.map(({ page }) => page.id);
    const again = await forgetRecords(crawl.store.database, ids, Date.now());
    queued += again.size;
    for (const { page } of damaged) {
      const remedy = again.has(page.id) ? 'It is queued again.' : 'This older version is left without content.';
      yield { where: page.url, problem: 'its record is lost', remedy };
    }
  }
  return { queued };
}

/** Returns the new name. */
function setStoreAside(dir: string): string {
  const aside = `${stateFile(dir)}.damaged-${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}`;
  for (const suffix of ['', '-wal', '-shm'])
    if (fs.existsSync(stateFile(dir) + suffix)) fs.renameSync(stateFile(dir) + suffix, aside + suffix);
  return aside;
}

async function* rebuild(place: Place, wreck: Wreck): AsyncGenerator<Repair, Repaired> {
  const usual = path.resolve(place.dir, 'archive');
  const location = absoluteLocation(place.archive ?? wreck.archive ?? usual);
  if (wreck.keep && place.db) {
    throw new DraglineError(
      `The store is damaged: ${wreck.problem}. Build another with "check --repair --name NEW --archive ${location}".`,
    );
  }
  const archive = await openArchive(location);
  let store: Store | undefined;
  try {
    const files = await archive.list();
    if (files.length === 0 && !wreck.keep) throw noCrawlAt(place);
    if (files.length === 0)
      throw new DraglineError(`The store is damaged, and there are no WARC files in ${location}. Name their place with --archive.`);
    for (const { name, length } of files) yield* mend(archive, name, length);
    const kept = wreck.keep ? ` The old one is kept as ${setStoreAside(place.dir)}.` : '';
    // A log that has lost its database would be played into the new one.
    if (!place.db && !fs.existsSync(stateFile(place.dir))) setStoreAside(place.dir);
    store = await openStore(place, { create: true, rebuilding: true });
    await store.remember('archive', place.db || location !== usual ? location : null);
    const withOptions = await rebuildStore(store, archive, wreck.options ?? null);
    yield { where: 'store', problem: wreck.problem, remedy: `It is built again from the archive.${kept}` };
    const { fetched, queued } = await store.status();
    return { queued, rebuilt: { pages: fetched, withOptions } };
  } finally {
    await store?.close();
    await archive.close();
  }
}

/** Yields each fault with its remedy. No crawler may be running. */
export async function* repairCrawl(place: Place): AsyncGenerator<Repair, Repaired> {
  if (!place.db && !fs.existsSync(place.dir)) {
    if (place.archive === undefined) throw noCrawlAt(place);
    fs.mkdirSync(place.dir, { recursive: true });
  }
  const unlock = place.db ? undefined : lockFolder(place.dir);
  let crawl: OpenCrawl | undefined;
  try {
    const found = await openOrInspect(place);
    if ('problem' in found) return yield* rebuild(place, found);
    crawl = await corpusOver(found, place);
    return yield* repairRecords(crawl, place);
  } finally {
    await crawl?.close();
    unlock?.();
  }
}
