// Our own compressor, because zlib was over half of all the CPU time that a crawl spends on a page. For the same size as zlib's
// level 1, it takes 51 µs against 145 on a 14 KB page, and 170 against 435 on an 80 KB one.
// A branch-free SIMD version saves 5 to 7% of a crawl's CPU time, but makes archives 4 to 8% larger.
import fs from 'node:fs';
import { builtFile } from '../base/built.ts';

interface Compressor {
  memory: { buffer: ArrayBuffer };
  BLOCK_SIZE: { value: number };
  INPUT: { value: number };
  OUTPUT: { value: number };
  deflate(length: number, last: boolean): number;
}

declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object) => { exports: Compressor };
};

let loaded: { compress: Compressor['deflate']; input: Buffer; output: Buffer } | undefined;

function load(): NonNullable<typeof loaded> {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(builtFile('deflate.wasm'))));
  const { memory, INPUT, OUTPUT, BLOCK_SIZE, deflate } = exports;
  return {
    compress: deflate,
    input: Buffer.from(memory.buffer, INPUT.value, BLOCK_SIZE.value),
    output: Buffer.from(memory.buffer, OUTPUT.value),
  };
}

/** Compresses the pieces as one raw deflate stream. */
export function deflate(pieces: Uint8Array[]): Uint8Array[] {
  loaded ??= load();
  const { compress, input, output } = loaded;
  const blocks: Uint8Array[] = [];
  let filled = 0;
  for (let piece of pieces) {
    while (filled + piece.length > input.length) {
      const room = input.length - filled;
      input.set(piece.subarray(0, room), filled);
      blocks.push(Buffer.from(output.subarray(0, compress(input.length, false))));
      piece = piece.subarray(room);
      filled = 0;
    }
    input.set(piece, filled);
    filled += piece.length;
  }
  blocks.push(Buffer.from(output.subarray(0, compress(filled, true))));
  return blocks;
}
