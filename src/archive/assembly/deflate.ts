// @ts-nocheck: this is AssemblyScript, which its own compiler checks.
// Deflate (RFC 1951) for speed: one probe for each match, taken greedily, and one Huffman block for each call.
import { get, makeCodes, reversed, set } from './huffman';

export const BLOCK_SIZE = 256 * 1024;
export const INPUT: usize = 64 * 1024;
/** Matching reads up to eight bytes past the end of the input. */
export const OUTPUT: usize = INPUT + BLOCK_SIZE + 64;
/** Two numbers for each match: where it begins, and its length and distance as symbols. */
const MATCHES: usize = OUTPUT + 2 * BLOCK_SIZE;

const HASH_BITS = 14;
const WINDOW: u32 = 32768;
const SHORTEST_MATCH = 4;
/** One less than deflate allows, which spares the special symbol for 258. */
const LONGEST_MATCH = 257;
const END_OF_BLOCK = 256;
const LITERAL_SYMBOLS = 285;
const DISTANCE_SYMBOLS = 30;

/** By the hash of five bytes, the low half of the last position that had them. */
const SEEN = memory.data(2 << HASH_BITS, 16);
/** For each symbol its count, and later its code. Literals and lengths come first, then distances, as in the block's header. */
const LITERALS = memory.data((LITERAL_SYMBOLS + DISTANCE_SYMBOLS) * 4, 16);
const DISTANCES = LITERALS + LITERAL_SYMBOLS * 4;

let out: usize = 0;
let bits: u64 = 0;
let bitCount: u32 = 0;

function count(table: usize, symbol: i32): void {
  set(table, symbol, get(table, symbol) + 1);
}

function slotOf(at: usize): usize {
  return SEEN + (usize(((load<u64>(at) << 24) * 0x9e3779b97f) >> (64 - HASH_BITS)) << 1);
}

/** Lengths and distances are coded alike: a symbol names the top `kept` + 1 bits of the value, and the rest follow as they are. */
function extraBits(value: u32, kept: u32): u32 {
  return 31 - clz(value | (1 << kept)) - kept;
}

function symbolOf(value: u32, kept: u32): u32 {
  const extra = inline.always(extraBits(value, kept));
  return (extra << kept) + (value >> extra);
}

/** Notes the matches and counts the symbols. Returns the end of the list of matches. */
function findMatches(end: usize): usize {
  let matches = MATCHES;
  let at = INPUT;
  while (at + SHORTEST_MATCH <= end) {
    const four = load<u32>(at);
    const slot = inline.always(slotOf(at));
    const distance = u32(at - load<u16>(slot)) & 0xffff;
    store<u16>(slot, at);
    if (load<u32>(at - distance) !== four || distance - 1 >= WINDOW) {
      inline.always(count(LITERALS, four & 0xff));
      at++;
      continue;
    }
    const longest = min<u32>(LONGEST_MATCH, u32(end - at));
    let length: u32 = SHORTEST_MATCH;
    let different: u64;
    do {
      different = load<u64>(at + length) ^ load<u64>(at + length - distance);
      length += u32(ctz(different)) >> 3;
    } while (different === 0 && length < longest);
    length = min(length, longest);
    store<u32>(matches, at);
    store<u32>(matches, ((distance - 1) << 8) | (length - 3), 4);
    matches += 8;
    inline.always(count(LITERALS, END_OF_BLOCK + 1 + inline.always(symbolOf(length - 3, 2))));
    inline.always(count(DISTANCES, inline.always(symbolOf(distance - 1, 1))));
    store<u16>(inline.always(slotOf(at + 1)), at + 1);
    at += length;
    store<u16>(inline.always(slotOf(at - 2)), at - 2);
    store<u16>(inline.always(slotOf(at - 1)), at - 1);
  }
  for (; at < end; at++) count(LITERALS, load<u8>(at));
  return matches;
}

/** Takes up to 56 bits. */
function put(value: u64, length: u32): void {
  const held = bits | (value << bitCount);
  const total = bitCount + length;
  store<u64>(out, held);
  out += total >> 3;
  bits = held >> (total & ~7);
  bitCount = total & 7;
}

function putCode(code: u32): void {
  inline.always(put(code >> 8, code & 0xff));
}

function putValue(table: usize, value: u32, kept: u32): void {
  const code = get(table, inline.always(symbolOf(value, kept)));
  const extra = inline.always(extraBits(value, kept));
  inline.always(put((code >> 8) | ((value & ((1 << extra) - 1)) << (code & 0xff)), (code & 0xff) + extra));
}

/** The code lengths, themselves in a fixed code of four bits: 0 to 14 as they are, and 15 for a run of zeros. */
function putHeader(last: bool): void {
  put(u32(last) | (2 << 1) | ((LITERAL_SYMBOLS - 257) << 3) | ((DISTANCE_SYMBOLS - 1) << 8) | ((18 - 4) << 13), 17);
  // In the order that deflate lists them, the two other kinds of run come first.
  for (let i = 0; i < 18; i++) put(i < 2 ? 0 : 4, 3);
  const symbols = LITERAL_SYMBOLS + DISTANCE_SYMBOLS;
  for (let symbol = 0; symbol < symbols; ) {
    let zeros = 0;
    while (zeros < 138 && symbol + zeros < symbols && get(LITERALS, symbol + zeros) === 0) zeros++;
    if (zeros >= 11) put(15 | ((zeros - 11) << 4), 4 + 7);
    else put(reversed(get(LITERALS, symbol) & 0xff, 4), 4);
    symbol += zeros >= 11 ? zeros : 1;
  }
}

function putSymbols(end: usize, matchesEnd: usize): void {
  let at = INPUT;
  for (let match = MATCHES; match < matchesEnd; match += 8) {
    for (const start = load<u32>(match); at < start; at++) inline.always(putCode(get(LITERALS, load<u8>(at))));
    const found = load<u32>(match, 4);
    inline.always(putValue(LITERALS + (END_OF_BLOCK + 1) * 4, found & 0xff, 2));
    inline.always(putValue(DISTANCES, found >> 8, 1));
    at += (found & 0xff) + 3;
  }
  for (; at < end; at++) putCode(get(LITERALS, load<u8>(at)));
  putCode(get(LITERALS, END_OF_BLOCK));
}

/** Compresses `length` bytes at INPUT to OUTPUT, and returns how many they became. Each call's output ends on a whole byte. */
export function deflate(length: u32, last: bool): u32 {
  memory.fill(SEEN, 0, 2 << HASH_BITS);
  memory.fill(LITERALS, 0, (LITERAL_SYMBOLS + DISTANCE_SYMBOLS) * 4);
  const matchesEnd = findMatches(INPUT + length);
  // A code needs two symbols.
  count(LITERALS, END_OF_BLOCK);
  count(LITERALS, 10);
  count(DISTANCES, 0);
  count(DISTANCES, 1);
  makeCodes(LITERALS, LITERAL_SYMBOLS);
  makeCodes(DISTANCES, DISTANCE_SYMBOLS);

  out = OUTPUT;
  putHeader(last);
  putSymbols(INPUT + length, matchesEnd);
  // An empty stored block brings the stream to a byte's edge.
  if (!last) put(0, 3);
  put(0, -bitCount & 7);
  if (!last) put(0xffff0000, 32);
  return u32(out - OUTPUT);
}
