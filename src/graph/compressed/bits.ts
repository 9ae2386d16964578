// Instantaneous codes for whole numbers below 2^30, most significant bit first.
// Gamma suits small counts; zeta (Boldi and Vigna's, with k = 3) suits the power law of the gaps between links.

const log2 = (value: number): number => 31 - Math.clz32(value);

/** Maps 0, -1, 1, -2 … to 0, 1, 2, 3 … */
export const foldSign = (value: number): number => (value << 1) ^ (value >> 31);
export const unfoldSign = (value: number): number => (value >>> 1) ^ -(value & 1);

export interface CodeSink {
  gamma(value: number): void;
  zeta(value: number): void;
}

/** Measures what a `BitWriter` would write. */
export class BitCounter implements CodeSink {
  length = 0;

  gamma(value: number): void {
    this.length += 2 * log2(value + 1) + 1;
  }

  zeta(value: number): void {
    const magnitude = log2(value + 1);
    const group = (magnitude / 3) | 0;
    this.length += 4 * group + (magnitude === 3 * group ? 3 : 4);
  }
}

export class BitWriter implements CodeSink {
  private words = new Int32Array(64);
  private index = 0;
  private used = 0;

  get length(): number {
    return this.index * 32 + this.used;
  }

  /** `value` must fit in `width` bits, 31 at most. */
  bits(value: number, width: number): void {
    if (this.index + 2 >= this.words.length) this.grow();
    const over = this.used + width - 32;
    if (over < 0) {
      this.words[this.index] |= value << -over;
      this.used += width;
      return;
    }
    this.words[this.index++] |= value >>> over;
    if (over > 0) this.words[this.index] = value << (32 - over);
    this.used = over;
  }

  /** So many zeros, then a one. */
  unary(zeros: number): void {
    let left = zeros;
    for (; left > 30; left -= 30) this.bits(0, 30);
    this.bits(1, left + 1);
  }

  gamma(value: number): void {
    const magnitude = log2(value + 1);
    this.bits(0, magnitude);
    this.bits(value + 1, magnitude + 1);
  }

  zeta(value: number): void {
    const group = (log2(value + 1) / 3) | 0;
    const least = 1 << (3 * group);
    this.unary(group);
    if (value + 1 < 2 * least) this.bits(value + 1 - least, 3 * group + 2);
    else this.bits(value + 1, 3 * group + 3);
  }

  /** Ends with a spare word, since a reader looks one word ahead. */
  finish(): Int32Array {
    return this.words.slice(0, this.index + 2);
  }

  private grow(): void {
    const larger = new Int32Array(2 * this.words.length);
    larger.set(this.words);
    this.words = larger;
  }
}

export class BitReader {
  private index = 0;
  private used = 0;

  constructor(private readonly words: Int32Array) {}

  /** Positions may pass 2^32. */
  seek(position: number): void {
    this.index = Math.floor(position / 32) | 0;
    this.used = position & 31;
  }

  bits(width: number): number {
    const value = (this.peek() >>> 1) >>> (31 - width);
    this.skip(width);
    return value;
  }

  gamma(): number {
    const magnitude = Math.clz32(this.peek());
    this.skip(magnitude);
    return this.bits(magnitude + 1) - 1;
  }

  zeta(): number {
    const group = Math.clz32(this.peek());
    this.skip(group + 1);
    const least = 1 << (3 * group);
    const long = this.peek() >>> (29 - 3 * group);
    const isShort = long < 2 * least;
    this.skip(3 * group + (isShort ? 2 : 3));
    return (isShort ? (long >>> 1) + least : long) - 1;
  }

  /** The next 32 bits. The second shift is in two steps because a shift by 32 does nothing. */
  private peek(): number {
    return (this.words[this.index] << this.used) | ((this.words[this.index + 1] >>> 1) >>> (31 - this.used));
  }

  private skip(width: number): void {
    const used = this.used + width;
    this.index += used >>> 5;
    this.used = used & 31;
  }
}
