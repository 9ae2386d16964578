// What is written to the archive: bytes in memory, or bytes that are too many for that.

/** Bytes of a known number that are made or read as they are needed, and can be read again. */
export interface LongPiece {
  readonly length: number;
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export type Piece = Uint8Array | LongPiece;

export const isInMemory = (piece: Piece): piece is Uint8Array => piece instanceof Uint8Array;

export function sizeOf(pieces: Piece[]): number {
  let size = 0;
  for (const piece of pieces) size += piece.length;
  return size;
}

export async function* chunksOf(pieces: Piece[]): AsyncGenerator<Uint8Array, void> {
  for (const piece of pieces) {
    if (isInMemory(piece)) {
      yield piece;
      continue;
    }
    let size = 0;
    for await (const chunk of piece.chunks()) {
      size += chunk.length;
      yield chunk;
    }
    // The places of later records were worked out from the stated length.
    if (size !== piece.length) throw new Error(`a body of ${piece.length} bytes had ${size} when it was read again`);
  }
}

/** The same bytes, in runs of exactly `size`, but for the last. Nothing is copied. */
export async function* inRuns(chunks: AsyncIterable<Uint8Array>, size: number): AsyncGenerator<Uint8Array[], void> {
  let run: Uint8Array[] = [];
  let room = size;
  for await (let chunk of chunks) {
    while (chunk.length >= room) {
      yield [...run, chunk.subarray(0, room)];
      chunk = chunk.subarray(room);
      run = [];
      room = size;
    }
    if (chunk.length > 0) run.push(chunk);
    room -= chunk.length;
  }
  if (run.length > 0) yield run;
}
