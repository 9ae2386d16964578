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

export async function corpusOver(store: Store, place: Place): Promise<OpenCrawl> {
  try {
    const archive = absoluteLocation(place.archive ?? (await store.recall<string>('archive')) ?? path.join(place.dir, 'archive'));
    const files = await openArchive(archive);
    return {
      dir: place.dir,
      archive,
      store,
      files,
      content: (page) => readContent(files, page),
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

export async function openCorpus(place: Place): Promise<OpenCrawl> {
  return corpusOver(await openStore(place), place);
}
