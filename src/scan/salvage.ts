// This reaches into Node, whose public synchronous functions throw their output away on any failure. With those alone, the longest
// prefix that decompresses must be found by bisection: 860 ms against 85 for a page cut at 20 MB, and a server can send that at will.
// test/scan/salvage.test.ts fails when Node changes these parts.
import type zlib from 'node:zlib';

/** The part of a zlib stream that Node's own synchronous functions drive. */
interface Engine extends zlib.Gunzip {
  _handle: { writeSync(flush: number, input: Buffer, from: number, length: number, output: Buffer, at: number, room: number): void };
  _writeState: [roomLeft: number, inputLeft: number];
}

interface Salvaged {
  body: Buffer;
  corrupt: boolean;
}

const STEP = 1 << 16;
/** With more room than this zlib copies whole vectors, and leaves rubbish beyond what it has decompressed. */
const FINE_STEP = 8;
const NO_FLUSH = 0;

/** As much as can be decompressed, up to `maxSize`, from data that is too large, cut short or corrupt. */
export function salvage(open: () => zlib.Gunzip, compressed: Buffer, maxSize: number): Salvaged {
  const rough = drive(open() as Engine, compressed, maxSize, maxSize);
  if (!rough.corrupt) return rough;
  const failedStepAt = Math.floor(Math.max(0, rough.body.length - 1) / STEP) * STEP;
  return drive(open() as Engine, compressed, maxSize, failedStepAt);
}

function drive(engine: Engine, compressed: Buffer, maxSize: number, fineFrom: number): Salvaged {
  engine.on('error', () => {}); // `destroyed` tells of a failure at once; the event comes later.
  const pieces: Buffer[] = [];
  let size = 0;
  let inputLeft = compressed.length;
  let roomLeft = 0;
  while (size < maxSize && roomLeft === 0 && !engine.destroyed) {
    const piece = Buffer.alloc(Math.min(size < fineFrom ? STEP : FINE_STEP, maxSize - size));
    engine._handle.writeSync(NO_FLUSH, compressed, compressed.length - inputLeft, inputLeft, piece, 0, piece.length);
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
