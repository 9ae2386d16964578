import type zlib from 'node:zlib';

/** The part of a zlib stream that Node's own synchronous functions drive. They throw their output away on any failure. */
interface Engine extends zlib.Gunzip {
  _handle: { writeSync(flush: number, input: Buffer, from: number, length: number, output: Buffer, at: number, room: number): void };
  _writeState: [roomLeft: number, inputLeft: number];
}

const STEP = 1 << 16;
const NO_FLUSH = 0;

/** As much as can be unpacked, up to `maxSize`, from data that is too large, cut short or corrupt. */
export function salvage(stream: zlib.Gunzip, packed: Buffer, maxSize: number): { body: Buffer; corrupt: boolean } {
  const engine = stream as Engine;
  engine.on('error', () => {}); // `destroyed` tells of a failure at once; the event comes later.
  const pieces: Buffer[] = [];
  let size = 0;
  let inputLeft = packed.length;
  let roomLeft = 0;
  while (size < maxSize && roomLeft === 0 && !engine.destroyed) {
    const piece = Buffer.alloc(Math.min(STEP, maxSize - size));
    engine._handle.writeSync(NO_FLUSH, packed, packed.length - inputLeft, inputLeft, piece, 0, piece.length);
    [roomLeft, inputLeft] = engine._writeState;
    // A step that fails does not say how much it wrote, but the rest of the piece is still zero.
    const written = engine.destroyed ? piece.findLastIndex((byte) => byte !== 0) + 1 : piece.length - roomLeft;
    pieces.push(piece.subarray(0, written));
    size += written;
  }
  const corrupt = engine.destroyed;
  engine.destroy();
  return { body: Buffer.concat(pieces, size), corrupt };
}
