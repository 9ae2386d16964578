// Gzip members that are too large for memory, written and read a piece at a time.
import zlib from 'node:zlib';
import type { ByteReader } from '../base/byte-reader.ts';
import { codeOf, messageOf } from '../base/errors.ts';
import {
  BLOCK_HEAD_SIZE,
  dataStart,
  firstMember,
  HEADER,
  isGzip,
  STORED_BLOCK_SIZE,
  storedBlockHead,
  TRAILER_SIZE,
  trailer,
} from './gzip.ts';
import { chunksOf, inRuns, type LongPiece, type Piece, sizeOf } from './pieces.ts';

export const MEMBER_START: Buffer = Buffer.from([0x1f, 0x8b, 8]);

/** A member that lies within this much, and unpacks to no more than that, is read in one call, at a fraction of a stream's cost. */
const SMALL_MEMBER = { stored: 256 * 1024, content: 4 * 2 ** 20 };
const CHUNK_SIZE = 256 * 1024;

/** A member that holds the pieces as they are. */
export function longStoredMember(pieces: Piece[]): LongPiece {
  const size = sizeOf(pieces);
  return {
    length: HEADER.length + size + Math.ceil(size / STORED_BLOCK_SIZE) * BLOCK_HEAD_SIZE + TRAILER_SIZE,
    async *chunks() {
      let [checksum, done] = [0, 0];
      yield HEADER;
      for await (const block of inRuns(chunksOf(pieces), STORED_BLOCK_SIZE)) {
        done += sizeOf(block);
        for (const piece of block) checksum = zlib.crc32(piece, checksum);
        yield storedBlockHead(sizeOf(block), done === size);
        yield* block;
      }
      yield trailer(checksum, size);
    },
  };
}

/** Unpacks deflate data up to its end, or to the end of the bytes. `reader` is left just after it, or after a fault, not far before that. */
async function* inflated(reader: ByteReader): AsyncGenerator<Buffer, void> {
  const inflater = zlib.createInflateRaw({ chunkSize: CHUNK_SIZE, finishFlush: zlib.constants.Z_SYNC_FLUSH });
  let fed = 0;
  let last: Buffer = Buffer.alloc(0);
  async function feed(): Promise<void> {
    while (inflater.bytesWritten === fed && !inflater.destroyed) {
      last = await reader.next();
      fed += last.length;
      if (last.length === 0) return void inflater.end();
      await new Promise((resolve) => inflater.write(last, resolve));
    }
  }
  feed().catch((error) => inflater.destroy(error));
  try {
    yield* inflater;
  } finally {
    reader.unread(last.subarray(last.length - (fed - inflater.bytesWritten)));
  }
}

/** The content of the member that begins here, if it is small. Null leaves it unread. */
export async function takeSmallMember(reader: ByteReader): Promise<Buffer | null> {
  const opening = (await reader.peek(SMALL_MEMBER.stored)).subarray(0, SMALL_MEMBER.stored);
  if (!isGzip(opening) || opening.length < HEADER.length + 2) throw new Error('no record begins there');
  try {
    const { content, length } = firstMember(opening, SMALL_MEMBER.content);
    reader.skip(length);
    return content;
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE' || messageOf(error) === 'unexpected end of file') return null;
    throw error;
  }
}

/** The content of the member that begins here. */
export async function* memberContent(reader: ByteReader): AsyncGenerator<Buffer, void> {
  const small = await takeSmallMember(reader);
  yield* small ? [small] : largeMemberContent(reader);
}

/** For a member that `takeSmallMember` has left. Its last piece is held back if the checksum is wrong. */
export async function* largeMemberContent(reader: ByteReader): AsyncGenerator<Buffer, void> {
  const opening = await reader.peek(SMALL_MEMBER.stored);
  reader.skip(Math.min(opening.length, dataStart(opening)));
  let [checksum, size] = [0, 0];
  let held: Buffer | undefined;
  for await (const piece of inflated(reader)) {
    if (held) yield held;
    held = piece;
    checksum = zlib.crc32(piece, checksum);
    size += piece.length;
  }
  const stated = (await reader.peek(TRAILER_SIZE)).subarray(0, TRAILER_SIZE);
  if (stated.length === TRAILER_SIZE && !stated.equals(trailer(checksum, size))) throw new Error('wrong checksum');
  reader.skip(stated.length);
  if (held) yield held;
  if (stated.length < TRAILER_SIZE) throw new Error('unexpected end of file');
}
