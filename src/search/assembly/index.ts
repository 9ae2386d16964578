// Replaces each piece of a text by the terms that it was taught for it. A piece is a run of letters, digits, `+#'` and bytes beyond ASCII.

/** In bytes. Longer pieces, such as Chinese sentences, seldom come again. */
const LONGEST_PIECE: usize = 48;
const LONGEST_TERMS: usize = 255;
const SLOT_BITS: u32 = 18;
const SLOT_COUNT: usize = 1 << SLOT_BITS;
const MOST_KEPT: usize = SLOT_COUNT / 2;
const ENTRY_BYTES: usize = 24 * MOST_KEPT;
const OUTPUT_BYTES: usize = 1 << 20;
/** Room for one more entry, or one more piece's terms, and for the vectors that run past them. */
const MARGIN: usize = 512;
const NEWLINE: u8 = 0x0a;
/** "# " matches nothing, so no phrase runs from one link's text into the next. */
const BETWEEN_LINES: u16 = 0x2023;

/** The compiler's own constants lie below this. */
const IS_IN_PIECE: usize = 1 << 16;
/** A hash table with open addressing. A slot is 0, or the place of an entry: two lengths, a piece, and its terms. */
const SLOTS: usize = IS_IN_PIECE + 256;
const ENTRIES: usize = SLOTS + 4 * SLOT_COUNT;
export const OUTPUT: usize = ENTRIES + ENTRY_BYTES + MARGIN;
/** Where the caller puts the terms for `teach`. */
export const LESSON: usize = OUTPUT + OUTPUT_BYTES + MARGIN;
export const TEXT: usize = LESSON + MARGIN;

let seed: u32 = 0;
let entriesEnd: usize = ENTRIES;
let kept: usize = 0;
let outputEnd: usize = OUTPUT;
let unknownEnd: usize = 0;
let unknownSlot: usize = 0;

/** With a seed that is not known, no page can be made to crowd the table. */
export function prepare(hashSeed: u32): void {
  seed = hashSeed;
  reserve(0);
  for (let byte: u32 = 0; byte < 256; byte++) {
    const isAlphanumeric = (byte | 0x20) - 0x61 < 26 || byte - 0x30 < 10;
    const isEnding = byte === 0x2b || byte === 0x23 || byte === 0x27;
    store<u8>(IS_IN_PIECE + byte, u8(byte > 0x7f || isAlphanumeric || isEnding));
  }
}

/** Makes room for a new text of this many bytes. */
export function reserve(length: usize): void {
  outputEnd = OUTPUT;
  const missing = i32((TEXT + length + MARGIN) >> 16) + 1 - memory.size();
  if (missing > 0 && memory.grow(missing) < 0) unreachable();
}

function sameBytes(one: usize, other: usize, length: usize): bool {
  for (let at: usize = 0; at < length; at += 16) {
    const same = usize(ctz(~i8x16.bitmask(i8x16.eq(v128.load(one + at), v128.load(other + at)))));
    if (same < 16) return at + same >= length;
  }
  return true;
}

/** The slot that holds a piece, or the empty one where it belongs. */
function slotFor(start: usize, length: usize, hash: u32): usize {
  let index = usize(hash >> (32 - SLOT_BITS));
  for (let entry = load<usize>(SLOTS + 4 * index); entry !== 0; entry = load<usize>(SLOTS + 4 * index)) {
    if (usize(load<u8>(entry)) === length && sameBytes(entry + 2, start, length)) break;
    index = (index + 1) & (SLOT_COUNT - 1);
  }
  return SLOTS + 4 * index;
}

/** Goes on until the text ends, the output is full or a piece is unknown, and gives that place. Only in the last case is `pieceEnd` beyond it. */
export function translate(from: usize, end: usize): usize {
  store<u8>(end, 0);
  let output = outputEnd;
  let start = from;
  let at = from;
  while (start < end && output < OUTPUT + OUTPUT_BYTES) {
    let hash = seed;
    for (; load<u8>(IS_IN_PIECE + load<u8>(at)) !== 0; at++) hash = (hash ^ load<u8>(at)) * 0x9e3779b1;
    const length = at - start;
    if (length > LONGEST_PIECE) break;
    if (length > 0) {
      unknownSlot = slotFor(start, length, hash);
      const entry = load<usize>(unknownSlot);
      if (entry === 0) break;
      const size = usize(load<u8>(entry + 1));
      for (let done: usize = 0; done < size; done += 16) v128.store(output + done, v128.load(entry + 2 + length + done));
      output += size;
    }
    if (load<u8>(at) === NEWLINE) {
      store<u16>(output, BETWEEN_LINES);
      output += 2;
    }
    start = ++at;
  }
  outputEnd = output;
  unknownEnd = at;
  return start;
}

export function pieceEnd(): usize {
  return unknownEnd;
}

/** Gives the end of the output, which then starts again. */
export function takeOutput(): usize {
  const end = outputEnd;
  outputEnd = OUTPUT;
  return end;
}

/** Keeps `size` bytes of terms for the piece at which `translate` has stopped. False if they are not kept. */
export function teach(start: usize, size: usize): bool {
  const length = unknownEnd - start;
  if (length > LONGEST_PIECE || size > LONGEST_TERMS) return false;
  if (kept === MOST_KEPT || entriesEnd > ENTRIES + ENTRY_BYTES) {
    memory.fill(SLOTS, 0, 4 * SLOT_COUNT);
    entriesEnd = ENTRIES;
    kept = 0;
    return false;
  }
  const entry = entriesEnd;
  store<u8>(entry, u8(length));
  store<u8>(entry + 1, u8(size));
  memory.copy(entry + 2, start, length);
  memory.copy(entry + 2 + length, LESSON, size);
  // A deadline may stop this anywhere, so the slot is filled last.
  entriesEnd += 2 + length + size;
  kept++;
  store<usize>(unknownSlot, entry);
  return true;
}
