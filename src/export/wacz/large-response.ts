// A response that is too large for memory, as it goes into a package. It is read through first, so that damage leaves it out whole.
import { longStoredMember } from '../../archive/gzip-stream.ts';
import type { Archive } from '../../archive/open.ts';
import type { LongPiece } from '../../archive/pieces.ts';
import type { RecordPlace } from '../../archive/place.ts';
import { streamRecord } from '../../archive/record-stream.ts';
import { streamedDigest } from '../../archive/records.ts';
import { ByteReader, drain } from '../../base/byte-reader.ts';

/** The record as it is stored, as one gzip member. */
export async function largeMember(archive: Archive, place: RecordPlace): Promise<LongPiece> {
  await drain((await streamRecord(archive, place)).block);
  const stored = { length: place.length, chunks: () => archive.streamStored(place) };
  return place.file.endsWith('.gz') ? stored : longStoredMember([stored]);
}

/** A body for a record that is written anew, whose header must state its length and digest. */
export async function measured(chunks: () => AsyncIterable<Buffer>): Promise<{ wire: LongPiece; digest: string }> {
  const reader = new ByteReader(chunks());
  const digest = await streamedDigest(reader.take());
  return { wire: { length: reader.position, chunks }, digest };
}
