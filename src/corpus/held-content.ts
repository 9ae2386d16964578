import type { Archive } from '../archive/open.ts';
import type { RecordPlace } from '../archive/place.ts';
import type { RecordSource } from '../archive/record-stream.ts';
import type { ArchivedRecords } from './content.ts';

/** Above the default size limit, so that only those who ask for large files have any that are not held. */
const LARGEST_HELD = 64 * 2 ** 20;

/**
 * Copies a page's records out of the archive as they are stored, so that the page outlives it. Decompressing and parsing
 * them costs several times as much, and is left to whoever reads from the result, as is any failure to read them.
 * A record that is too large to hold stays in the archive.
 */
export async function holdRecords(archive: Archive, records: ArchivedRecords): Promise<RecordSource> {
  const held = new Map<RecordPlace, Buffer>();
  for (const place of [records.record, records.original, records.rendered]) {
    // What cannot be read now fails again when it is asked for.
    const stored = place && place.length <= LARGEST_HELD && (await archive.readStored(place).catch(() => null));
    if (stored) held.set(place, stored);
  }
  return {
    readStored: async (place) => held.get(place) ?? archive.readStored(place),
    streamStored: (place) => (held.has(place) ? [held.get(place) as Buffer] : archive.streamStored(place)),
  };
}
