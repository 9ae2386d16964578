import type { Archive } from '../archive/open.ts';
import type { RecordPlace } from '../archive/place.ts';
import { readRecords, type WarcRecord } from '../archive/reader.ts';
import { type ArchivedRecords, readContent } from './content.ts';
import type { Content } from './corpus.ts';

/**
 * Copies a page's records out of the archive as they are stored, so that the page outlives it. Decompressing and parsing
 * them costs several times as much, and is left to the function that is returned, as is any failure to read them.
 */
export async function holdContent(archive: Archive, records: ArchivedRecords): Promise<() => Promise<Content | null>> {
  const held = new Map<RecordPlace, Buffer>();
  try {
    for (const place of [records.record, records.original, records.rendered]) {
      if (place) held.set(place, await archive.readStored(place));
    }
  } catch (error) {
    return () => Promise.reject(error);
  }
  const read = async (place: RecordPlace): Promise<WarcRecord> => {
    const [record] = readRecords(held.get(place) as Buffer, place.file, place.offset);
    return record;
  };
  return () => readContent({ read }, records);
}
