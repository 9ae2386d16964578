// One gzip member for each record, so that a reader can start at any record.
import zlib from 'node:zlib';
import { deflate } from './deflate.ts';

export const HEADER: Buffer = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff]);
export const STORED_BLOCK_SIZE = 0xffff;
export const BLOCK_HEAD_SIZE = 5;
export const TRAILER_SIZE = 8;
/** Few records pack better than this, so a larger stated size is more likely not one. */
const MOST_PACKING = 30;

export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

function trailerOf(pieces: Uint8Array[]): Buffer {
  let checksum = 0;
  let size = 0;
  for (const piece of pieces) {
    // zlib would take an empty buffer for a request to start again.
    if (piece.length > 0) checksum = zlib.crc32(piece, checksum);
    size += piece.length;
  }
  return trailer(checksum, size);
}

export function trailer(checksum: number, size: number): Buffer {
  const bytes = Buffer.allocUnsafe(TRAILER_SIZE);
  bytes.writeUInt32LE(checksum, 0);
  bytes.writeUInt32LE(size >>> 0, 4);
  return bytes;
}

export function storedBlockHead(size: number, isLast: boolean): Buffer {
  const head = Buffer.allocUnsafe(BLOCK_HEAD_SIZE);
  head[0] = isLast ? 1 : 0;
  head.writeUInt16LE(size, 1);
  head.writeUInt16LE(size ^ 0xffff, 3);
  return head;
}

export function deflatedMember(pieces: Uint8Array[]): Uint8Array[] {
  return [HEADER, ...deflate(pieces), trailerOf(pieces)];
}

/** A member that holds the pieces as they are, without copying them: for what is tiny, or compressed already. */
export function storedMember(pieces: Uint8Array[]): Uint8Array[] {
  const member: Uint8Array[] = [HEADER];
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += STORED_BLOCK_SIZE) {
      const block = piece.length <= STORED_BLOCK_SIZE ? piece : piece.subarray(at, at + STORED_BLOCK_SIZE);
      member.push(storedBlockHead(block.length, false), block);
    }
  }
  // Marks the last block as such.
  member[member.length - 2][0] = 1;
  member.push(trailerOf(pieces));
  return member;
}

/** A member of exactly `length` bytes, around whatever `content` gives for the size that is left. */
export function memberOfLength(length: number, content: (size: number) => Uint8Array): Uint8Array[] {
  const room = length - HEADER.length - TRAILER_SIZE;
  const blocks = Math.ceil(room / (STORED_BLOCK_SIZE + BLOCK_HEAD_SIZE));
  const bytes = content(room - blocks * BLOCK_HEAD_SIZE);
  const edge = (block: number): number => Math.floor((bytes.length * block) / blocks);
  return storedMember(Array.from({ length: blocks }, (_, block) => bytes.subarray(edge(block), edge(block + 1))));
}

/** Where the compressed data begins, after whichever optional fields the header has. */
export function dataStart(member: Buffer): number {
  const flags = member[3];
  let at = HEADER.length;
  if (flags & 4) at += 2 + member.readUInt16LE(at);
  for (const text of [8, 16]) if (flags & text) at = member.indexOf(0, at) + 1 || member.length;
  return flags & 2 ? at + 2 : at;
}

/** Unpacks and verifies the first member of `bytes`. `gunzipSync` would run on through the rest and not tell where each ends. */
export function firstMember(bytes: Buffer, maxOutputLength?: number): { content: Buffer; length: number } {
  const start = dataStart(bytes);
  // Where `bytes` are one member, their end states its size, and one chunk of that size saves joining many.
  const stated = bytes.readUInt32LE(Math.max(0, bytes.length - 4));
  const isLikely =
    stated > zlib.constants.Z_DEFAULT_CHUNK && stated < (maxOutputLength ?? stated + 1) && stated < MOST_PACKING * bytes.length;
  const chunkSize = isLikely ? stated + 64 : undefined;
  const inflated: unknown = zlib.inflateRawSync(bytes.subarray(start), { info: true, chunkSize, maxOutputLength });
  const { buffer: content, engine } = inflated as { buffer: Buffer; engine: zlib.InflateRaw };
  const length = start + engine.bytesWritten + TRAILER_SIZE;
  if (length > bytes.length) throw new Error('unexpected end of file');
  const sound = bytes.readUInt32LE(length - TRAILER_SIZE) === zlib.crc32(content) && bytes.readUInt32LE(length - 4) === content.length;
  if (!sound) throw new Error('wrong checksum');
  return { content, length };
}
