// Splits text into words, and hashes each four in a row, whatever their case.
import { byteAt, equalTo, GOLDEN, LOWER_CASE, mix, shortKey } from './bytes';
import { classifyCharacter } from './host';
import { CHARACTERS, SHINGLE_LIST } from './memory';
import { IDEOGRAPH, MAX_SHINGLES, SEPARATOR } from './protocol';

const UNDERSCORE: u8 = 0x5f;
export const SHINGLE_WORDS: u32 = 4;
/** Shingles beyond the limit overwrite each other here. */
const OVERFLOW: usize = SHINGLE_LIST + MAX_SHINGLES * 4;

let firstShingle: usize = 0;
/** Each word pushes the window up by a quarter, so that the fourth before it drops out. */
let window: u64 = 0;
export let words: u32 = 0;
export let sumOfShingles: u64 = 0;

/** The first four words all write the first shingle, so a shorter text has one too. */
export function readWords(start: usize, end: usize, into: usize): void {
  v128.store(end, i8x16.splat(0));
  firstShingle = into;
  words = 0;
  window = sumOfShingles = 0;
  let at = start;
  while (at < end) {
    const next = readPlainWords(at, end);
    at = next > at ? next : readAnyWords(at, end);
  }
}

/** The place of the shingle that the next word ends. */
function nextShingle(): usize {
  return min(firstShingle + (words + 1 - SHINGLE_WORDS) * 4, OVERFLOW);
}

function inRange(bytes: v128, first: u8, length: u8): v128 {
  return i8x16.lt_s(i8x16.add(bytes, i8x16.splat(i8(0x80 - first))), i8x16.splat(i8(0x80 + length)));
}

/** The top bit is set in each letter, digit, `_` and byte that is not ASCII. */
function wordBytes(bytes: v128): v128 {
  const letters = inRange(v128.or(bytes, i8x16.splat(LOWER_CASE)), 0x61, 26);
  return v128.or(v128.or(letters, inRange(bytes, 0x30, 10)), v128.or(equalTo(bytes, UNDERSCORE), bytes));
}

function topBits(a: v128, b: v128, c: v128, d: v128): u64 {
  const low = u32(i8x16.bitmask(a) | (i8x16.bitmask(b) << 16));
  const high = u32(i8x16.bitmask(c) | (i8x16.bitmask(d) << 16));
  return u64(low) | (u64(high) << 32);
}

/** The bits at which seventeen set bits in a row begin. */
function longRuns(bits: u64): u64 {
  let runs = bits & (bits >> 1);
  runs &= runs >> 2;
  runs &= runs >> 4;
  runs &= runs >> 8;
  return runs & (runs >> 1);
}

/**
 * Reads the short ASCII words that end within 64 bytes, up to any other kind of word, and returns where it stopped.
 * They are taken from a bit mask, which spares a mispredicted branch at the end of each.
 */
function readPlainWords(at: usize, end: usize): usize {
  const a = v128.load(at);
  const b = v128.load(at, 16);
  const c = v128.load(at, 32);
  const d = v128.load(at, 48);
  const inText = end - at < 64 ? (u64(1) << (end - at)) - 1 : ~u64(0);
  const inWord = topBits(wordBytes(a), wordBytes(b), wordBytes(c), wordBytes(d)) & inText;
  const awkward = (topBits(a, b, c, d) & inText) | longRuns(inWord);
  let starts = inWord & ~(inWord << 1);
  let ends = ~inWord & (inWord << 1) & (awkward - 1) & ~awkward;
  let out = nextShingle();
  words += u32(popcnt(ends));
  // As `addWord`, with the state in registers.
  const first = firstShingle;
  let latest = window;
  let sum = sumOfShingles;
  for (; ends !== 0; starts &= starts - 1, ends &= ends - 1, out += 4) {
    const from = usize(ctz(starts));
    latest = (latest << 16) + mix(shortKey(at + from, usize(ctz(ends)) - from));
    sum += writeShingle(max(out, first), latest);
  }
  window = latest;
  sumOfShingles = sum;
  return at + usize(ctz(starts));
}

function writeShingle(at: usize, latest: u64): u64 {
  const shingle = ((latest ^ (latest >> 32)) * GOLDEN) >> 32;
  store<u32>(at, u32(shingle));
  return shingle;
}

function addWord(key: u64): void {
  window = (window << 16) + mix(key);
  sumOfShingles += writeShingle(max(nextShingle(), firstShingle), window);
  words++;
}

function classOf(code: u32): u32 {
  const slot = CHARACTERS + code * 4;
  if (load<u32>(slot) === 0) store<u32>(slot, classifyCharacter(code));
  return load<u32>(slot);
}

/** Reads by character, until the text looks like ASCII again, and returns where it stopped. */
function readAnyWords(from: usize, end: usize): usize {
  let at = from;
  let wordStart = from;
  let hash: u64 = 0;
  let allBits: u32 = 0;
  while (true) {
    const start = at;
    let code = byteAt(at++);
    if (code >= 0x80) {
      const length = clz(~(code << 24));
      code &= 0x7f >> length;
      while (at < start + length && (byteAt(at) & 0xc0) === 0x80) code = (code << 6) | (byteAt(at++) & 0x3f);
      if (length < 2 || at < start + length || code < 0x80 || code > 0x10ffff) code = 0xfffd;
    }
    const kind = classOf(code);
    if (kind > u32(IDEOGRAPH)) {
      hash = (hash + kind) * GOLDEN;
      allBits |= code;
      continue;
    }
    if (start > wordStart) addWord(allBits < 0x80 && start - wordStart <= 16 ? shortKey(wordStart, start - wordStart) : hash);
    if (kind !== u32(SEPARATOR)) addWord(code);
    if (at >= end || i8x16.bitmask(v128.load(at)) === 0) return at;
    wordStart = at;
    hash = 0;
    allBits = 0;
  }
}
