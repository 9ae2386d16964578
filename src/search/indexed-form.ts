// A text's terms as the index takes them. Making a string of each word and looking it up was a fifth of indexing, so this works on
// bytes: it cuts the text at the ASCII characters that no word holds, and remembers what `termsOf` made of each piece.
import { termsOf } from './terms.ts';

const NEWLINE = 0x0a;
const IS_IN_PIECE = Uint8Array.from({ length: 256 }, (_, byte) => Number(byte > 0x7f || /[a-z\d+#']/i.test(String.fromCharCode(byte))));
/** It matches nothing, so no phrase runs from one link's text into the next. */
const BETWEEN_LINES = '# ';
/** In bytes. Longer pieces, such as Chinese sentences, seldom come again. */
const LONGEST_KEPT = 48;
/** No page can be made to crowd the table. */
const SEED = (Math.random() * 2 ** 30) | 0;
const SLOT_BITS = 18;
const MOST_KEPT = 2 ** (SLOT_BITS - 1);

/** A hash table with open addressing. A slot is 0, or the place in `entries` of: two lengths, a piece, and its terms. */
const slots = new Int32Array(2 ** SLOT_BITS);
const entries = Buffer.allocUnsafe(24 * MOST_KEPT);
let entriesEnd = 1;
let kept = 0;

function termsText(bytes: Buffer, start: number, end: number): string {
  const terms = termsOf(bytes.toString('utf8', start, end));
  return terms.length === 0 ? '' : `${terms.join(' ')} `;
}

/** The place of the piece's entry, which is made if it is new; 0 if there is no room for it. */
function entryFor(bytes: Buffer, start: number, length: number, hash: number): number {
  let slot = hash >>> (32 - SLOT_BITS);
  for (let entry = slots[slot]; entry !== 0; entry = slots[slot]) {
    let same = 0;
    if (entries[entry] === length) while (same < length && entries[entry + 2 + same] === bytes[start + same]) same++;
    if (same === length) return entry;
    slot = (slot + 1) & (slots.length - 1);
  }
  return addEntry(slot, bytes, start, length);
}

function addEntry(slot: number, bytes: Buffer, start: number, length: number): number {
  const terms = termsText(bytes, start, start + length);
  if (kept === MOST_KEPT || entriesEnd + 2 + length + 3 * terms.length > entries.length) {
    slots.fill(0);
    [entriesEnd, kept] = [1, 0];
    return 0;
  }
  const entry = entriesEnd;
  const size = entries.write(terms, entry + 2 + length);
  if (size > 0xff) return 0;
  entries[entry] = length;
  entries[entry + 1] = size;
  for (let i = 0; i < length; i++) entries[entry + 2 + i] = bytes[start + i];
  // A deadline may stop this anywhere, so the slot is filled last.
  entriesEnd += 2 + length + size;
  kept++;
  slots[slot] = entry;
  return entry;
}

function withRoom(output: Buffer, size: number): Buffer {
  return size <= output.length ? output : Buffer.concat([output], 2 * size);
}

/** Each term is followed by a space. */
export function indexedForm(text: string): string {
  const bytes = Buffer.from(text);
  let output: Buffer = Buffer.allocUnsafe(bytes.length + 0x200);
  let written = 0;
  for (let at = 0; at < bytes.length; at++) {
    const start = at;
    let hash = SEED;
    for (; at < bytes.length && IS_IN_PIECE[bytes[at]] === 1; at++) hash = Math.imul(hash ^ bytes[at], 0x9e3779b1);
    const length = at - start;
    const entry = length > 0 && length <= LONGEST_KEPT ? entryFor(bytes, start, length, hash) : 0;
    if (entry !== 0) {
      const from = entry + 2 + length;
      const size = entries[entry + 1];
      output = withRoom(output, written + size);
      for (let i = 0; i < size; i++) output[written++] = entries[from + i];
    }
    const isLineEnd = at < bytes.length && bytes[at] === NEWLINE;
    const isUnknown = entry === 0 && length > 0;
    if (isUnknown || isLineEnd) {
      const rest = (isUnknown ? termsText(bytes, start, at) : '') + (isLineEnd ? BETWEEN_LINES : '');
      output = withRoom(output, written + 3 * rest.length);
      written += output.write(rest, written);
    }
  }
  return output.toString('utf8', 0, written);
}
