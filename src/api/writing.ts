// Opens a crawl for a command that adds to its archive.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf, DraglineError, messageOf, UsageError } from '../base/errors.ts';
import type { Place } from '../corpus/corpus.ts';
import { absoluteLocation, corpusOver, type OpenCrawl } from '../corpus/open.ts';
import { noCrawlAt, openStore, stateFile } from '../store/open.ts';
import { lockFolder } from '../store/sqlite/lock.ts';
import type { Store } from '../store/store.ts';

/** Keeps other writers out, and returns the function that lets them in again. */
export function claimFolder(place: Place, create: boolean): () => void {
  if (place.db) return () => {};
  if (!create && !fs.existsSync(stateFile(place.dir))) throw noCrawlAt(place);
  try {
    fs.mkdirSync(place.dir, { recursive: true });
  } catch (error) {
    const Fault = codeOf(error) === 'ENOSPC' ? DraglineError : UsageError;
    throw new Fault(`Cannot make the folder ${place.dir} (${messageOf(error)}). Choose another --dir.`);
  }
  return lockFolder(place.dir);
}

async function proposeArchive(store: Store, { archive, dir }: Place): Promise<void> {
  if ((await store.recall('archive')) === null) await store.remember('archive', absoluteLocation(archive ?? path.join(dir, 'archive')));
}

export async function openToWrite(
  place: Place,
  { create, lease, ca }: { create: boolean; lease: number; ca?: string | null },
): Promise<OpenCrawl> {
  const store = await openStore(place, { create, lease });
  // Nodes that start together must agree on the archive.
  if (place.db) await store.database.exclusively(() => proposeArchive(store, place));
  const crawl = await corpusOver(store, { ...place, ca });
  try {
    // Listing comes first, so that a bucket that refuses us does so before anything is fetched.
    if ((await crawl.files.list()).length > 0 || (await store.files()).length === 0) return crawl;
    throw new DraglineError(
      `The crawl's WARC files are not in ${crawl.archive}. Name their place with --archive, or if they are lost, run "dragline check --repair".`,
    );
  } catch (error) {
    await crawl.close();
    throw error;
  }
}

/** A folder that holds its own archive may be moved, so that place is not saved. */
export async function rememberArchive(crawl: OpenCrawl, { dir, db, archive }: Place): Promise<void> {
  const elsewhere = db || crawl.archive !== absoluteLocation(path.join(dir, 'archive'));
  if (archive !== undefined) await crawl.store.remember('archive', elsewhere ? crawl.archive : null);
}
