// The figures of a page: prices, codes, results. Two pages that share all their prose may still differ in these.
// A stamp is a short block whose figures are about the response and not the subject: a clock, a counter, a request's id.
import { byteAt, COLON, DASH, GOLDEN, isDigit, isLetter, LOWER_CASE, mix, shortKey } from './bytes';
import { count, field, SUMMARY, setField } from './memory';
import { FIGURE_PARITY, FIGURE_SUM, FIGURES } from './protocol';

const SHORT_BLOCK: usize = 200;
const MOST_WORDS_IN_STAMP = 14;
/** A page with more, such as a log or a table of lap times, has them as its subject. */
const MOST_STAMPS = 4;
const DOLLAR: u32 = 0x24;

const SLOTS: usize = 256;
const STAMP_WORDS = memory.data(i32(SLOTS) * 8, 8);
const SPELLING = memory.data(32, 16);

let stamps = 0;
/** The block before was a counter's label, as in `<td>Views<td>37`. */
let labelled = false;

function slotOf(key: u64): usize {
  let slot = usize(mix(key) >> 56);
  while (load<u64>(STAMP_WORDS + slot * 8) !== 0 && load<u64>(STAMP_WORDS + slot * 8) !== key) slot = (slot + 1) % SLOTS;
  return STAMP_WORDS + slot * 8;
}

/** Each word is followed by a space. */
function defineStampWords(list: string): void {
  for (let i = 0, length: usize = 0; i < list.length; i++) {
    const code = list.charCodeAt(i);
    store<u8>(SPELLING + length++, code);
    if (isLetter(code)) continue;
    const key = shortKey(SPELLING, length - 1);
    store<u64>(slotOf(key), key);
    length = 0;
  }
}

defineStampWords('views viewed viewing visit visits visited visitor visitors hits reads readers online likes shares ago ');
defineStampWords('generated rendered served cached printed updated modified accessed retrieved took queries request trace ');
defineStampWords('aufrufe besucher zugriffe vues visites visiteurs visitas visite bekeken ');

function isStampWord(start: usize, end: usize): bool {
  return end - start <= 16 && load<u64>(slotOf(shortKey(start, end - start))) !== 0;
}

export function resetFigures(): void {
  stamps = 0;
  labelled = false;
}

/** Zero if there are none. Sixteen zeros follow the text. */
function hashDigits(start: usize, end: usize): u64 {
  let hash: u64 = 0;
  for (let at = start; at < end; at += 16) {
    let digits = i8x16.bitmask(i8x16.lt_u(i8x16.sub(v128.load(at), i8x16.splat(0x30)), i8x16.splat(10)));
    for (; digits !== 0; digits &= digits - 1) hash = (hash + byteAt(at + ctz(digits))) * GOLDEN;
  }
  return hash;
}

const isInToken = (byte: u32): bool => isLetter(byte) || isDigit(byte) || byte === DASH;

/** 0 for a digit, 1 for a small letter, 2 for a capital. */
const caseOf = (byte: u32): u32 => (isDigit(byte) ? 0 : byte & LOWER_CASE ? 1 : 2);

/** Small hex digits, or a long jumble. A product's code is shorter, or in capitals. */
function isId(start: usize, end: usize): bool {
  if (end - start < 8) return false;
  let isHex = true;
  let cases: u32 = 0;
  let changes = 0;
  for (let at = start; at < end; at++) {
    const byte = byteAt(at);
    if (byte === DASH) continue;
    if (!isDigit(byte) && byte - 0x61 >= 6) isHex = false;
    if (at > start && byteAt(at - 1) !== DASH && caseOf(byte) !== caseOf(byteAt(at - 1))) changes++;
    cases |= 1 << caseOf(byte);
  }
  if (isHex) return changes > 0;
  return (cases & 1) !== 0 && changes >= 5 && end - start >= usize(cases & 2 ? 12 : 20);
}

function isClock(at: usize): bool {
  return byteAt(at) === COLON && byteAt(at + 3) === COLON && isDigit(byteAt(at + 1)) && isDigit(byteAt(at + 4));
}

/** `$`, `£`, `¥` and `€`, in UTF-8. */
function isCurrency(at: usize): bool {
  const pair = load<u16>(at);
  return byteAt(at) === DOLLAR || pair === 0xa3c2 || pair === 0xa5c2 || pair === 0x82e2;
}

function isStamp(start: usize, end: usize): bool {
  let found = false;
  let words = 0;
  for (let at = start; at < end; at++) {
    const token = at;
    while (isInToken(byteAt(at))) at++;
    if (isCurrency(at)) return false;
    if (at === token) continue;
    if (isId(token, at) || isClock(at) || isStampWord(token, at)) found = true;
    else if (isLetter(byteAt(token))) words++;
  }
  return found && words <= MOST_WORDS_IN_STAMP;
}

/**
 * Adds a block's figures to the summary, and tells whether it is a stamp instead. A short block counts with its words,
 * which `wordsHash` stands for. In a long one only the digits do, so that it may be reworded.
 */
export function readFigures(start: usize, end: usize, wordCount: u32, wordsHash: u64): bool {
  const digits = hashDigits(start, end);
  const isCount = labelled && wordCount <= 2;
  labelled = digits === 0 && wordCount === 1 && isStampWord(start, end - usize(byteAt(end - 1) === COLON));
  if (digits === 0) return false;
  const isShort = end - start <= SHORT_BLOCK;
  if (isShort && stamps < MOST_STAMPS && (isCount || isStamp(start, end))) {
    stamps++;
    return true;
  }
  const hash = u32(mix(isShort ? wordsHash : digits) >> 32);
  count(FIGURES);
  setField(SUMMARY, FIGURE_SUM, field(SUMMARY, FIGURE_SUM) + hash);
  setField(SUMMARY, FIGURE_PARITY, field(SUMMARY, FIGURE_PARITY) ^ (1 << (hash >> 27)));
  return false;
}
