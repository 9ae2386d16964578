import fs from 'node:fs';
import path from 'node:path';
import { type Archive, openArchive } from '../archive/open.ts';
import { openStore } from '../store/open.ts';
import type { Store } from '../store/store.ts';
import { readContent } from './content.ts';
import type { Corpus, Place } from './corpus.ts';

/** A corpus with the means to change it, which views are not given. */
export interface OpenCrawl extends Corpus {
  readonly store: Store;
  readonly files: Archive;
}

export function absoluteLocation(archive: string): string {
  return /^s3:\/\//i.test(archive) ? archive : path.resolve(archive);
}

const warnProcess = (message: string): void => process.emitWarning(message, 'DraglineWarning');

/** `ca` is the file of `--ca`, for a run that is given it and has not saved it yet. */
export async function corpusOver(store: Store, place: Place & { ca?: string | null }, warn = warnProcess): Promise<OpenCrawl> {
  try {
    const archive = absoluteLocation(place.archive ?? (await store.recall<string>('archive')) ?? path.join(place.dir, 'archive'));
    const ca = place.ca === undefined ? (await store.recall<{ ca?: string | null }>('settings'))?.ca : place.ca;
    // The saved path may be one on another machine, and meant only for the sites.
    const files = await openArchive(archive, ca && fs.existsSync(ca) ? ca : undefined);
    return {
      dir: place.dir,
      archive,
      store,
      files,
      content: (page) => readContent(files, page),
      warn,
      async close() {
        await files.close();
        await store.close();
      },
    };
  } catch (error) {
    await store.close();
    throw error;
  }
}

export async function openCorpus(place: Place, warn = warnProcess): Promise<OpenCrawl> {
  return corpusOver(await openStore(place), place, warn);
}
