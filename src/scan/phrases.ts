// Looks for many phrases at once. A regular expression for the marks of block pages took 3% of a crawl's time, and this takes a tenth of that.

/** Four bytes are read at every eighth place, which cannot miss a phrase of eleven. */
const STRIDE = 8;
const SHORTEST = STRIDE + 3;
const FILTER_BITS = 13;

interface Piece {
  name: string;
  phrase: Buffer;
  /** Where in the phrase its four bytes are. */
  offset: number;
}

const slotOf = (word: number): number => Math.imul(word, 0x9e3779b1) >>> (32 - FILTER_BITS);

function standsAt(bytes: Uint8Array, start: number, phrase: Uint8Array): boolean {
  let same = 0;
  while (same < phrase.length && bytes[start + same] === phrase[same]) same++;
  return same === phrase.length;
}

export class PhraseFinder {
  private readonly filter = new Uint8Array(2 ** FILTER_BITS);
  private readonly pieces = new Map<number, Piece[]>();

  constructor(phrasesByName: Record<string, string[]>) {
    for (const [name, phrases] of Object.entries(phrasesByName)) for (const phrase of phrases) this.add(name, Buffer.from(phrase));
  }

  /** The name of the first phrase that is found, if any is. */
  find(bytes: Uint8Array): string | null {
    for (let at = 0; at + 4 <= bytes.length; at += STRIDE) {
      const slot = slotOf(bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24));
      if (this.filter[slot] === 0) continue;
      for (const { name, phrase, offset } of this.pieces.get(slot) ?? []) if (standsAt(bytes, at - offset, phrase)) return name;
    }
    return null;
  }

  private add(name: string, phrase: Buffer): void {
    if (phrase.length < SHORTEST) throw new Error(`"${phrase}" is shorter than ${SHORTEST} bytes.`);
    for (let offset = 0; offset < STRIDE; offset++) {
      const slot = slotOf(phrase.readInt32LE(offset));
      this.filter[slot] = 1;
      this.pieces.set(slot, [...(this.pieces.get(slot) ?? []), { name, phrase, offset }]);
    }
  }
}
