// Looks for many phrases at once. A regular expression for the marks of block pages took 3% of a crawl's time.

/** Four bytes are read at every eighth place, which cannot miss a phrase of eleven. */
const STRIDE = 8;
const SHORTEST = STRIDE + 3;
const SLOT_BITS = 14;

interface Piece {
  name: string;
  phrase: Buffer;
  /** Where in the phrase its four bytes are. */
  offset: number;
}

const slotOf = (word: number): number => Math.imul(word, 0x9e3779b1) >>> (32 - SLOT_BITS);

function standsAt(bytes: Uint8Array, start: number, phrase: Uint8Array): boolean {
  if (start < 0 || start + phrase.length > bytes.length) return false;
  let same = 0;
  while (same < phrase.length && bytes[start + same] === phrase[same]) same++;
  return same === phrase.length;
}

export class PhraseFinder {
  /** For each slot, the number of its list in `pieces`, or 0. */
  private readonly slots = new Uint16Array(2 ** SLOT_BITS);
  private readonly pieces: Piece[][] = [[]];

  constructor(phrasesByName: Record<string, string[]>) {
    for (const [name, phrases] of Object.entries(phrasesByName)) for (const phrase of phrases) this.add(name, Buffer.from(phrase));
  }

  /** The name of the first phrase that is found, if any is. */
  find(bytes: Uint8Array): string | null {
    const { slots, pieces } = this;
    const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0, last = bytes.length - 4; at <= last; at += STRIDE) {
      const list = slots[slotOf(words.getInt32(at, true))];
      if (list === 0) continue;
      for (const piece of pieces[list]) if (standsAt(bytes, at - piece.offset, piece.phrase)) return piece.name;
    }
    return null;
  }

  private add(name: string, phrase: Buffer): void {
    if (phrase.length < SHORTEST) throw new Error(`"${phrase}" is shorter than ${SHORTEST} bytes.`);
    for (let offset = 0; offset < STRIDE; offset++) {
      const slot = slotOf(phrase.readInt32LE(offset));
      this.slots[slot] ||= this.pieces.push([]) - 1;
      this.pieces[this.slots[slot]].push({ name, phrase, offset });
    }
  }
}
