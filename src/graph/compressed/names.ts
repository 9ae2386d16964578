// Sorted names, front-coded: each is the number of bytes that it shares with the one before, and the rest.
// Every 16th shares nothing, so that reading and binary search can start there.
import { BitReader, BitWriter } from './bits.ts';
import { IntList } from './int-list.ts';
import { Offsets, type PackedOffsets, packOffsets } from './offsets.ts';

const BLOCK = 16;

export interface PackedNames {
  count: number;
  words: Int32Array;
  blocks: PackedOffsets;
}

/** Names must be added in the order of their UTF-8 bytes, which is how SQLite sorts text. */
export class NameWriter {
  count = 0;
  private readonly output = new BitWriter();
  private readonly blockLengths = new IntList();
  private previous = Buffer.alloc(0);

  add(name: string): void {
    const { output, previous, blockLengths } = this;
    const bytes = Buffer.from(name);
    const start = output.length;
    let shared = 0;
    if (this.count++ % BLOCK === 0) blockLengths.push(0);
    else while (shared < bytes.length && bytes[shared] === previous[shared]) shared++;
    output.zeta(shared);
    output.zeta(bytes.length - shared);
    for (let i = shared; i < bytes.length; i++) output.bits(bytes[i], 8);
    blockLengths.items[blockLengths.length - 1] += output.length - start;
    this.previous = bytes;
  }

  finish(): PackedNames {
    return { count: this.count, words: this.output.finish(), blocks: packOffsets(Uint32Array.from(this.blockLengths.view())) };
  }
}

export class Names {
  private readonly count: number;
  private readonly input: BitReader;
  private readonly blocks: Offsets;
  /** The name read last is the first `length` bytes of `bytes`, and has the number `index`. */
  private bytes = Buffer.alloc(256);
  private length = 0;
  private index = -1;

  constructor({ count, words, blocks }: PackedNames) {
    this.count = count;
    this.input = new BitReader(words);
    this.blocks = new Offsets(blocks);
  }

  at(index: number): string {
    this.moveTo(index);
    return this.bytes.toString('utf8', 0, this.length);
  }

  indexOf(name: string): number | null {
    const wanted = Buffer.from(name);
    const compareWith = (index: number): number => {
      this.moveTo(index);
      return wanted.compare(this.bytes, 0, this.length);
    };
    let block = 0;
    for (let end = Math.ceil(this.count / BLOCK); end - block > 1; ) {
      const middle = (block + end) >>> 1;
      if (compareWith(middle * BLOCK) < 0) end = middle;
      else block = middle;
    }
    for (let index = block * BLOCK; index < Math.min(this.count, (block + 1) * BLOCK); index++) {
      if (compareWith(index) === 0) return index;
    }
    return null;
  }

  private moveTo(index: number): void {
    const { input } = this;
    const first = index - (index % BLOCK);
    if (this.index < first || this.index > index) {
      input.seek(this.blocks.at(first / BLOCK));
      this.index = first - 1;
    }
    for (; this.index < index; this.index++) {
      const shared = input.zeta();
      this.length = shared + input.zeta();
      if (this.length > this.bytes.length) this.bytes = Buffer.concat([this.bytes], 2 * this.length);
      for (let i = shared; i < this.length; i++) this.bytes[i] = input.bits(8);
    }
  }
}
