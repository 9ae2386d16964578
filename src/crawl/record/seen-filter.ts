import { hashText, mix } from '../../base/hash.ts';

/** The most generations alive at once. Each gets an equal share of the false positives. */
const GENERATIONS = 6;
const FIRST_BYTES = 2 ** 16;
const GROWTH = 8;

/** The size of a Bloom filter that holds `count` keys and is wrong about a share `rate` of all others. */
export function bloomBytes(count: number, rate: number): number {
  return Math.ceil((-count * Math.log(rate)) / Math.LN2 ** 2 / 8);
}

/** One Bloom filter. Every probe is mixed anew, since plain double hashing cannot reach such low rates in a small filter. */
class Generation {
  readonly bytes: number;
  /** How many more keys fit. */
  room: number;
  private readonly words: Int32Array;
  private readonly probes: number;
  private readonly bitsPerHash: number;

  constructor(bytes: number, rate: number) {
    this.words = new Int32Array(Math.ceil(bytes / 4));
    this.bytes = this.words.byteLength;
    this.room = Math.floor((this.bytes * 8 * Math.LN2 ** 2) / -Math.log(rate));
    this.probes = Math.round(-Math.log2(rate));
    this.bitsPerHash = (this.bytes * 8) / 2 ** 32;
  }

  has(start: number, step: number): boolean {
    for (let probe = 0; probe < this.probes; probe++) {
      const bit = this.bitAt(start, step, probe);
      if ((this.words[bit >>> 5] & (1 << bit)) === 0) return false;
    }
    return true;
  }

  add(start: number, step: number): void {
    for (let probe = 0; probe < this.probes; probe++) {
      const bit = this.bitAt(start, step, probe);
      this.words[bit >>> 5] |= 1 << bit;
    }
    this.room--;
  }

  private bitAt(start: number, step: number, probe: number): number {
    return (mix((start + Math.imul(probe, step)) | 0) * this.bitsPerHash) >>> 0;
  }
}

/** Remembers URLs in about 5 bytes each. It starts small, and at `maxBytes` it forgets the oldest. */
export class SeenFilter {
  /** Newest first. */
  private generations: Generation[] = [];
  private origin = '';
  private originHashes = [0, 0];

  constructor(
    private readonly maxBytes = 48 * 2 ** 20,
    private readonly falsePositives = 1e-8,
  ) {}

  get bytes(): number {
    return this.generations.reduce((sum, generation) => sum + generation.bytes, 0);
  }

  /** True if the URL is new. The same URL with another `salt`, a 32-bit integer, counts as another. */
  add(origin: string, key: string, salt: number): boolean {
    return this.isNew(origin, key, salt, true);
  }

  has(origin: string, key: string, salt: number): boolean {
    return !this.isNew(origin, key, salt, false);
  }

  private isNew(origin: string, key: string, salt: number, remember: boolean): boolean {
    if (origin !== this.origin) {
      this.origin = origin;
      this.originHashes = [hashText(origin) | 0, hashText(origin, 0x5bd1e995) | 0];
    }
    // Two independent 32-bit hashes: with one, a million URLs would collide with one in 4,000 others.
    let start = this.originHashes[0] ^ mix(salt);
    let step = this.originHashes[1] ^ mix(~salt);
    for (let i = 0; i < key.length; i++) {
      const code = key.charCodeAt(i);
      start = Math.imul(start ^ code, 0x9e3779b1);
      start ^= start >>> 15;
      step = Math.imul(step ^ code, 0x85ebca77);
      step ^= step >>> 13;
    }
    step |= 1;

    for (const generation of this.generations) if (generation.has(start, step)) return false;
    if (!remember) return true;
    if (this.generations.length === 0 || this.generations[0].room <= 0) this.grow();
    this.generations[0].add(start, step);
    return true;
  }

  clear(): void {
    this.generations = [];
  }

  private grow(): void {
    const wanted = this.generations.length === 0 ? FIRST_BYTES : this.generations[0].bytes * GROWTH;
    // A third at most, so that dropping one keeps most of what is known; and no more bits than a hash can address.
    const bytes = Math.min(wanted, Math.floor(this.maxBytes / 12) * 4, 2 ** 29);
    while (this.generations.length >= GENERATIONS || this.bytes + bytes > this.maxBytes) this.generations.pop();
    this.generations.unshift(new Generation(bytes, this.falsePositives / GENERATIONS));
  }
}
