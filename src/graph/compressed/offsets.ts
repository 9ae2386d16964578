// Where each node's list starts, in the Elias-Fano code: about 2 + log2(average list length in bits) bits a node.
// The low bits of each offset are stored as they are; the high bits as unary steps, found again by counting ones.
import { BitReader, BitWriter } from './bits.ts';

const SAMPLE_EVERY = 128;

export interface PackedOffsets {
  lowWidth: number;
  low: Int32Array;
  high: Int32Array;
  /** The position in `high` of every 128th one. */
  samples: Float64Array;
}

/** Packs the running sums of `lengths`, starting from 0. */
export function packOffsets(lengths: Uint32Array): PackedOffsets {
  const total = lengths.reduce((sum, length) => sum + length, 0);
  const lowWidth = total > lengths.length ? Math.floor(Math.log2(total / lengths.length)) : 0;
  const [low, high] = [new BitWriter(), new BitWriter()];
  const samples = new Float64Array(Math.ceil(lengths.length / SAMPLE_EVERY));
  const step = 2 ** lowWidth;
  for (let i = 0, offset = 0, reached = 0; i < lengths.length; offset += lengths[i++]) {
    const steps = Math.floor(offset / step);
    low.bits(offset - steps * step, lowWidth);
    high.unary(steps - reached);
    reached = steps;
    if (i % SAMPLE_EVERY === 0) samples[i / SAMPLE_EVERY] = high.length - 1;
  }
  return { lowWidth, low: low.finish(), high: high.finish(), samples };
}

function countOnes(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export class Offsets {
  private readonly low: BitReader;

  constructor(private readonly packed: PackedOffsets) {
    this.low = new BitReader(packed.low);
  }

  at(index: number): number {
    const { lowWidth } = this.packed;
    this.low.seek(index * lowWidth);
    return (this.positionOfOne(index) - index) * (1 << lowWidth) + this.low.bits(lowWidth);
  }

  private positionOfOne(index: number): number {
    const { high, samples } = this.packed;
    const sampled = samples[Math.floor(index / SAMPLE_EVERY)];
    let at = Math.floor(sampled / 32);
    let word = high[at] & (-1 >>> (sampled & 31));
    let toSkip = index % SAMPLE_EVERY;
    for (let ones = countOnes(word); ones <= toSkip; ones = countOnes(word)) {
      toSkip -= ones;
      word = high[++at];
    }
    for (; toSkip > 0; toSkip--) word ^= 1 << (31 - Math.clz32(word));
    return at * 32 + Math.clz32(word);
  }
}
