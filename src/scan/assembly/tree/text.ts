// The page's text as a browser shows it, in UTF-16, so that the caller makes one string of it and slices that.
import { AMPERSAND, byteAt, equalTo, LESS, SPACE } from '../bytes';
import { entityEnd, readEntity } from '../entities';
import { ENTITY_LENGTH } from '../protocol';
import { text } from './tables';

const LINE_FEED: u32 = 0x0a;
const CARRIAGE_RETURN: u32 = 0x0d;
const TAB: u32 = 0x09;
const DELETE: u8 = 0x7f;

/** For each value of a character's low four bits, a bit for each value of its high four that makes one of: tab, line feed, ! $ & * < [ \\ ] _ ` | ~ */
const SIGNS = memory.data<u8>([0x40, 0x04, 0, 0, 0x04, 0, 0x04, 0, 0, 0x01, 0x05, 0x20, 0xa8, 0x20, 0x80, 0x20], 16);
const BITS = memory.data<u8>([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0], 16);

/** In UTF-16 units. */
export let textLength: u32 = 0;

export function cutText(length: u32): void {
  textLength = length;
}

function lastUnit(): u32 {
  return textLength === 0 ? LINE_FEED : load<u16>(text + textLength * 2 - 2);
}

function put(unit: u32): void {
  store<u16>(text + textLength++ * 2, unit);
}

/** A line feed stands at each end of a block, so that the words of two never run together. */
export function endLine(): void {
  if (lastUnit() !== LINE_FEED) put(LINE_FEED);
}

export function breakLine(): void {
  put(LINE_FEED);
}

function isWideSpace(code: u32): bool {
  return code === 0xa0 || code - 0x2000 <= 10 || code - 0x2028 <= 1 || code === 0x202f || code === 0x205f || code === 0x3000;
}

/** Control characters, soft hyphens, and what overrides the direction of text. */
function isInvisible(code: u32): bool {
  return code - 0x7f <= 0x20 || code === 0xad || code === 0x200b || code - 0x202a <= 4 || code - 0x2066 <= 3 || code === 0xfeff;
}

function appendCharacter(code: u32, preformatted: bool): void {
  if (code === SPACE || (code - TAB <= 4 && code !== 0x0b) || isWideSpace(code)) {
    if (!preformatted) {
      if (lastUnit() > SPACE) put(SPACE);
    } else if (code === LINE_FEED || code === CARRIAGE_RETURN) put(LINE_FEED);
    else put(code === TAB ? TAB : SPACE);
  } else if (code > 0xffff) {
    put(0xd7c0 + (code >> 10));
    put(0xdc00 + (code & 0x3ff));
  } else if (code > SPACE && !isInvisible(code)) put(code);
}

/** The caller has seen to it that the page is valid UTF-8. */
function appendUtf8(at: usize, preformatted: bool): usize {
  const lead = byteAt(at);
  const size: u32 = lead < 0x80 ? 1 : clz(~(lead << 24));
  let code = size === 1 ? lead : lead & (0x7f >> size);
  for (let i: u32 = 1; i < size; i++) code = (code << 6) | (byteAt(at + i) & 0x3f);
  if (code !== CARRIAGE_RETURN || byteAt(at + 1) !== LINE_FEED) appendCharacter(code, preformatted);
  return at + size;
}

function appendEntity(start: usize, preformatted: bool): usize {
  const decoded = readEntity(start);
  const end = decoded + byteAt(decoded + ENTITY_LENGTH);
  for (let at = decoded; at < end; ) at = appendUtf8(at, preformatted);
  return entityEnd;
}

function skipWhiteSpace(from: usize): usize {
  let at = from;
  while (true) {
    const bytes = v128.load(at);
    const spaces = v128.or(v128.or(equalTo(bytes, SPACE), equalTo(bytes, u8(LINE_FEED))), equalTo(bytes, u8(TAB)));
    const run = ctz(~i8x16.bitmask(spaces));
    at += run;
    if (run < 16) return at;
  }
}

/** Copies up to sixteen bytes that need no thought, and returns how many. */
function copyPlain(at: usize, preformatted: bool): u32 {
  const bytes = v128.load(at);
  const markup = v128.or(v128.or(equalTo(bytes, LESS), equalTo(bytes, AMPERSAND)), equalTo(bytes, DELETE));
  // Taken as signed, all that is not ASCII is less than a space too.
  let stops = i8x16.bitmask(v128.or(markup, i8x16.lt_s(bytes, i8x16.splat(SPACE))));
  if (!preformatted) {
    const spaces = i8x16.bitmask(equalTo(bytes, SPACE));
    stops |= spaces & ((spaces << 1) | i32(lastUnit() <= SPACE));
  }
  v128.store(text + textLength * 2, i16x8.extend_low_i8x16_u(bytes));
  v128.store(text + textLength * 2, i16x8.extend_high_i8x16_u(bytes), 16);
  return ctz(stops | 0x10000);
}

/** Appends the text from `start` up to `end`, where a `<` stands. Outside preformatted text, white space collapses. */
export function appendText(start: usize, end: usize, preformatted: bool, withEntities: bool): void {
  let at = start;
  while (at < end) {
    const copied = min(copyPlain(at, preformatted), u32(end - at));
    textLength += copied;
    at += copied;
    if (copied === 16 || at >= end) continue;
    const byte = byteAt(at);
    if (byte === AMPERSAND && withEntities) at = appendEntity(at, preformatted);
    else at = appendUtf8(at, preformatted);
    if (byte <= SPACE && !preformatted && lastUnit() <= SPACE) at = skipWhiteSpace(at);
  }
}

/** Whether the text from `start` on has any of the SIGNS. */
export function hasSigns(start: u32): bool {
  for (let at = start; at < textLength; at += 16) {
    const bytes = i8x16.narrow_i16x8_u(v128.load(text + at * 2), v128.load(text + at * 2, 16));
    const rows = i8x16.swizzle(v128.load(SIGNS), v128.and(bytes, i8x16.splat(15)));
    const hits = v128.and(rows, i8x16.swizzle(v128.load(BITS), i8x16.shr_u(bytes, 4)));
    const found = i8x16.bitmask(i8x16.ne(hits, i8x16.splat(0)));
    if (found) return at + ctz(found) < textLength;
  }
  return false;
}
