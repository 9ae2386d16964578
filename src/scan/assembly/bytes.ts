// Searching, comparing and hashing, sixteen bytes at a time.
import { pageEnd } from './memory';

export const SPACE: u8 = 0x20;
export const BANG: u8 = 0x21;
export const QUOTE: u8 = 0x22;
export const HASH: u8 = 0x23;
export const AMPERSAND: u8 = 0x26;
export const APOSTROPHE: u8 = 0x27;
export const COMMA: u8 = 0x2c;
export const DASH: u8 = 0x2d;
export const SLASH: u8 = 0x2f;
export const COLON: u8 = 0x3a;
export const SEMICOLON: u8 = 0x3b;
export const LESS: u8 = 0x3c;
export const EQUALS: u8 = 0x3d;
export const GREATER: u8 = 0x3e;
export const QUESTION: u8 = 0x3f;
export const BRACKET: u8 = 0x5d;
export const LOWER_CASE: u8 = 0x20;

export const GOLDEN: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;
const CASE_BITS: u64 = (u64(0x20202020) << 32) | 0x20202020;
const SPACES: u64 = (u64(1) << 0x20) | (1 << 0x09) | (1 << 0x0a) | (1 << 0x0c) | (1 << 0x0d);
/** Sixteen bytes of ones, then sixteen of zeros: a load from the right place masks any length. */
const MASKS = memory.data<i64>([-1, -1, 0, 0], 16);
/** Each byte that ends a tag name, at the place of its low four bits. */
const NAME_ENDS = memory.data<u8>([0x20, 0, 0, 0, 0, 0, 0, 0, 0, 0x09, 0x0a, 0, 0x0c, 0x0d, 0x3e, 0x2f], 16);

export function byteAt(at: usize): u32 {
  return load<u8>(at);
}

/** White space as HTML defines it. */
export function isSpace(byte: u32): bool {
  return byte <= SPACE && ((SPACES >> byte) & 1) !== 0;
}

export function isLetter(byte: u32): bool {
  return (byte | LOWER_CASE) - 0x61 < 26;
}

export function isDigit(byte: u32): bool {
  return byte - 0x30 < 10;
}

export function skipSpaces(from: usize): usize {
  let at = from;
  while (isSpace(byteAt(at))) at++;
  return at;
}

export function equalTo(bytes: v128, byte: u8): v128 {
  return i8x16.eq(bytes, i8x16.splat(byte));
}

/** The next place of this byte, or a place at or past the end of the page. */
export function find(from: usize, byte: u8): usize {
  let at = from;
  while (at < pageEnd) {
    const found = i8x16.bitmask(equalTo(v128.load(at), byte));
    if (found) return at + ctz(found);
    at += 16;
  }
  return at;
}

export function findEither(from: usize, one: u8, other: u8): usize {
  let at = from;
  while (at < pageEnd) {
    const bytes = v128.load(at);
    const found = i8x16.bitmask(v128.or(equalTo(bytes, one), equalTo(bytes, other)));
    if (found) return at + ctz(found);
    at += 16;
  }
  return at;
}

/** The next white space, `/`, `>` or `also`. A `>` follows the page, so there always is one. */
export function findNameEnd(from: usize, also: u8): usize {
  let at = from;
  while (true) {
    const bytes = v128.load(at);
    const ends = i8x16.eq(bytes, i8x16.swizzle(v128.load(NAME_ENDS), v128.and(bytes, i8x16.splat(15))));
    const found = i8x16.bitmask(v128.or(ends, equalTo(bytes, also)));
    if (found) return at + ctz(found);
    at += 16;
  }
}

export function startsWith(at: usize, text: string): bool {
  for (let i = 0; i < text.length; i++) {
    if (byteAt(at + i) !== u32(text.charCodeAt(i))) return false;
  }
  return true;
}

export function mix(value: u64): u64 {
  const product = value * GOLDEN;
  return product ^ (product >> 32);
}

/** One number for up to sixteen bytes, with `caseBits` set in each. */
function pack(at: usize, length: usize, caseBits: u64): u64 {
  const mask = MASKS + 16 - length;
  const low = (load<u64>(at) | caseBits) & load<u64>(mask);
  const high = (load<u64>(at, 8) | caseBits) & load<u64>(mask, 8);
  return low + mix(high);
}

/** A number that stands for up to sixteen letters and digits, in either case. */
export function shortKey(start: usize, length: usize): u64 {
  return pack(start, length, CASE_BITS);
}

/** Names are told apart by their first sixteen bytes and their length. */
export function nameKey(start: usize, end: usize): u64 {
  return shortKey(start, min<usize>(end - start, 16)) + (end - start);
}

export function hashBytes(start: usize, end: usize, seed: u64): u64 {
  let hash = mix(seed + (end - start));
  let at = start;
  for (; at + 16 < end; at += 16) hash = mix(hash ^ (load<u64>(at) + mix(load<u64>(at, 8))));
  return mix(mix(hash ^ pack(at, end - at, 0)));
}

export function sameBytes(one: usize, other: usize, length: usize): bool {
  for (let offset: usize = 0; offset < length; offset += 16) {
    const different = i8x16.bitmask(i8x16.ne(v128.load(one + offset), v128.load(other + offset)));
    if (different) return offset + ctz(different) >= length;
  }
  return true;
}
