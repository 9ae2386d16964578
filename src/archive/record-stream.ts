// Reads one record: in one go if it is small, and a piece at a time if it is too large for memory.
import { ByteReader, drain, firstBytes } from '../base/byte-reader.ts';
import { DraglineError } from '../base/errors.ts';
import { parseResponse, streamBody } from '../net/message.ts';
import { isGzip } from './gzip.ts';
import { memberContent } from './gzip-stream.ts';
import type { RecordPlace } from './place.ts';
import {
  DamagedRecord,
  damageAt,
  LARGEST_IN_MEMORY,
  LargeRecord,
  LONGEST_HEADER,
  OPENING_SIZE,
  type RecordHeader,
  readRecords,
  recordHeader,
  type WarcRecord,
} from './reader.ts';

export const LINE_ENDS: number[] = [0x0d, 0x0a];

/** Gives records as they are stored: an archive, or what has been copied out of one. */
export interface RecordSource {
  readStored(place: RecordPlace): Promise<Buffer>;
  streamStored(place: RecordPlace): AsyncIterable<Buffer> | Iterable<Buffer>;
}

export interface StreamedRecord extends Omit<RecordHeader, 'blockAt'> {
  /** Throws a DamagedRecord, at the latest in place of its end. It returns the record's length as stored. */
  block: AsyncGenerator<Buffer, number>;
}

/** Reads the header of the record that begins here, and leaves `reader` at its block. */
export async function readHeader(reader: ByteReader): Promise<RecordHeader> {
  let bytes = await reader.peek(16);
  for (let before = 0; bytes.length > before && bytes.length < LONGEST_HEADER; bytes = await reader.peek(2 * before)) {
    if (bytes.includes('\n\r\n') || bytes.includes('\n\n')) break;
    before = bytes.length;
  }
  const header = recordHeader(bytes, 0);
  reader.skip(header.blockAt);
  return header;
}

/** The record that begins at `place`, which may reach beyond it. */
export async function streamRecord(source: RecordSource, place: RecordPlace): Promise<StreamedRecord> {
  // Those that have their own words come from the storage, which may only be out of reach.
  const explained = (error: unknown): Error => (error instanceof DraglineError ? error : damageAt(place, error));
  const file = new ByteReader(source.streamStored(place));
  const reader = isGzip(await file.peek(2)) ? new ByteReader(memberContent(file)) : file;
  const header = await readHeader(reader).catch((error) => Promise.reject(explained(error)));

  async function* block(): AsyncGenerator<Buffer, number> {
    try {
      const end = reader.position + header.blockLength;
      yield* reader.take(header.blockLength);
      if (reader.position < end) throw new Error('it is cut short');
      await (reader === file ? file.skipAll(LINE_ENDS) : drain(reader.take()));
      return file.position;
    } catch (error) {
      throw explained(error);
    } finally {
      await reader.close();
    }
  }
  return { ...header, block: block() };
}

function smallRecord(stored: Buffer, { file, offset }: RecordPlace): WarcRecord | null {
  try {
    const [record] = readRecords(stored, file, offset, LARGEST_IN_MEMORY);
    if (!record) throw new DamagedRecord(`There is no record at byte ${offset} of ${file}.`);
    return record;
  } catch (error) {
    if (error instanceof LargeRecord) return null;
    throw error;
  }
}

export async function readRecord(source: RecordSource, place: RecordPlace): Promise<WarcRecord> {
  const small = place.length <= LARGEST_IN_MEMORY && smallRecord(await source.readStored(place), place);
  if (small) return small;
  const { type, headers, block, blockLength } = await streamRecord(source, place);
  return { type, headers, block: await firstBytes(block, OPENING_SIZE), largeSize: blockLength };
}

/** The whole block of a record that `readRecord` has given. */
export async function* blockOf(source: RecordSource, place: RecordPlace, record: WarcRecord): AsyncGenerator<Buffer, void> {
  if (record.largeSize) yield* (await streamRecord(source, place)).block;
  else yield record.block;
}

/** The body of an archived response of any size, without chunk framing and still content-encoded. */
export async function* payloadOf(source: RecordSource, place: RecordPlace, record: WarcRecord): AsyncGenerator<Buffer, void> {
  if (record.largeSize) yield* streamBody(blockOf(source, place, record));
  else yield parseResponse(record.block).body;
}
