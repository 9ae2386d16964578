// What a start tag's attributes say of its element: flags, the hints in the words of its names, and a key for its class.
import { listed, readAttributes } from '../attributes';
import { byteAt, COLON, DASH, hashBytes, isDigit, isLetter, LOWER_CASE, nameKey, SPACE, sameBytes, skipSpaces, startsWith } from '../bytes';
import { PAGE } from '../memory';
import {
  ATTRIBUTE_COUNT_BITS,
  ATTRIBUTE_TABLE,
  ATTRIBUTES,
  CLASS_KEY,
  COMPOUNDS,
  GIVES_HINTS,
  HINTS,
  IS_CLASS,
  IS_HIDDEN,
  IS_ID,
  IS_LINED,
  IS_LOWERED,
  IS_RAISED,
  IS_SET_APART,
  IS_STYLE,
  IS_UNSELECTABLE,
  KEEPS_SPACES,
  MUTES,
  NODE_FLAGS,
  WORD_TABLE,
} from './protocol';
import { attributes, numberIn, set, slotOf, traitsIn } from './tables';

const OPENING_BRACKET: u32 = 0x5b;
const DOT: u32 = 0x2e;
/** Of a longer value, the rest gives no hints. */
const LONGEST_NAMES: usize = 500;
const LONGEST_CLASS_KEY: usize = 60;
/** An id of more words, such as "sharing-state-between-processes", names a topic. */
const MOST_WORDS_IN_ID = 3;
const SHORTEST_PART: usize = 3;
const LONGEST_PART: usize = 10;
const LONGEST_KNOWN_CLASS: usize = 48;
/** Pages use a few classes over and over. Each of 256 slots holds one's length, flags, hints and key, and then its bytes. */
const KNOWN_CLASSES = memory.data(256 * 64, 16);

export let attributeCount: u32 = 0;
/** These describe the last tag. */
export let flags: u32 = 0;
let hints: u32 = 0;
let classKey: u32 = 0;

export function resetAttributes(): void {
  attributeCount = 0;
}

/** A word is a run of letters, up to where a small one meets a capital. */
function endOfWord(start: usize, end: usize): usize {
  let at = start + 1;
  while (at < end && isLetter(byteAt(at)) && (byteAt(at) & LOWER_CASE || !(byteAt(at - 1) & LOWER_CASE))) at++;
  return at;
}

function hintsOfPart(start: usize, end: usize): u32 {
  const slot = slotOf(WORD_TABLE, nameKey(start, end));
  return traitsIn(slot) & COMPOUNDS ? numberIn(slot) : 0;
}

function hintsOfParts(start: usize, end: usize): u32 {
  let found: u32 = 0;
  for (let length = SHORTEST_PART; length <= LONGEST_PART && start + length + SHORTEST_PART <= end; length++) {
    found |= hintsOfPart(start, start + length) | hintsOfPart(end - length, end);
  }
  return found;
}

/** Reads one of the names in a value, and returns where it ends. */
function readName(start: usize, end: usize, isId: bool): usize {
  let nameHints: u32 = 0;
  let nameFlags: u32 = 0;
  let words = 0;
  let isMuted = false;
  let at = start;
  while (at < end && byteAt(at) > SPACE) {
    const byte = byteAt(at);
    if (!isLetter(byte)) {
      // Utility classes such as `md:hidden`, and ids such as `http.cookies`.
      if (byte === COLON || byte === OPENING_BRACKET || byte === DOT) isMuted = true;
      at++;
      continue;
    }
    const wordEnd = endOfWord(at, end);
    const slot = slotOf(WORD_TABLE, nameKey(at, wordEnd));
    if (traitsIn(slot) & MUTES && at === start && byteAt(wordEnd) === DASH) isMuted = true;
    nameHints |= load<u64>(slot) === 0 ? hintsOfParts(at, wordEnd) : numberIn(slot);
    nameFlags |= traitsIn(slot);
    words++;
    at = wordEnd;
  }
  flags |= nameFlags & NODE_FLAGS;
  if (!isMuted && !(isId && words > MOST_WORDS_IN_ID)) hints |= nameHints;
  return at;
}

/** Digits are left out, so that `post-17` and `post-18` are of one class. */
function keyOfClass(start: usize, end: usize): u32 {
  let key: u32 = 0;
  for (let at = start; at < end; at++) if (!isDigit(byteAt(at))) key = (key ^ byteAt(at)) * 0x01000193;
  return key;
}

function readNames(start: usize, end: usize, isId: bool): void {
  const namesEnd = min(end, start + LONGEST_NAMES);
  for (let at = start; at < namesEnd; at++) at = readName(at, namesEnd, isId);
}

function readNewClass(start: usize, end: usize): void {
  classKey = keyOfClass(start, min(end, start + LONGEST_CLASS_KEY));
  readNames(start, end, false);
}

function readClass(start: usize, end: usize): void {
  const length = end - start;
  if (length === 0 || length > LONGEST_KNOWN_CLASS) {
    readNewClass(start, end);
    return;
  }
  const slot = KNOWN_CLASSES + usize(hashBytes(start, end, 0) >> 56) * 64;
  const flagsBefore = flags;
  const hintsBefore = hints;
  if (load<usize>(slot) !== length || !sameBytes(slot + 16, start, length)) {
    flags = hints = 0;
    readNewClass(start, end);
    v128.store(slot, i32x4(i32(length), flags, hints, classKey));
    memory.copy(slot + 16, start, length);
  }
  flags = flagsBefore | load<u32>(slot, 4);
  hints = hintsBefore | load<u32>(slot, 8);
  classKey = load<u32>(slot, 12);
}

function readStyle(start: usize, end: usize): void {
  for (let at = start; at < end; at++) {
    if (byteAt(at) !== COLON) continue;
    const value = skipSpaces(at + 1);
    const nameEnd = byteAt(at - 1) === SPACE ? at - 1 : at;
    if (startsWith(value, 'none') && startsWith(nameEnd - 7, 'display')) flags |= IS_HIDDEN;
    if (startsWith(value, 'hidden') && startsWith(nameEnd - 10, 'visibility')) flags |= IS_HIDDEN;
    if (startsWith(value, 'pre') && startsWith(nameEnd - 11, 'white-space')) flags |= KEEPS_SPACES;
    if (startsWith(value, 'line-through') || startsWith(value, 'overline')) flags |= IS_LINED;
    if (startsWith(value, 'block') && startsWith(nameEnd - 7, 'display')) flags |= IS_SET_APART;
    if (startsWith(value, 'none') && startsWith(nameEnd - 11, 'user-select')) flags |= IS_UNSELECTABLE;
    if (startsWith(value, 'su') && startsWith(nameEnd - 14, 'vertical-align')) flags |= startsWith(value, 'sub') ? IS_LOWERED : IS_RAISED;
  }
}

/** Reads a start tag's attributes, and returns the place of its `>`. They are kept only if `keepProperties` follows. */
export function readProperties(from: usize): usize {
  const list = attributes + attributeCount * 16;
  const tagEnd = readAttributes(from, false, list);
  flags = hints = classKey = 0;
  for (let entry = list; entry < list + listed * 16; entry += 16) {
    const name = load<usize>(entry);
    const start = load<usize>(entry, 8);
    const end = load<usize>(entry, 12);
    const slot = slotOf(ATTRIBUTE_TABLE, nameKey(name, load<usize>(entry, 4)));
    const traits = traitsIn(slot);
    v128.store(entry, i32x4(numberIn(slot), i32(name - PAGE), i32(start - PAGE), i32(end - PAGE)));
    flags |= traits & NODE_FLAGS;
    if (traits & IS_STYLE) readStyle(start, end);
    if (traits & IS_CLASS) readClass(start, end);
    else if (traits & GIVES_HINTS) readNames(start, end, (traits & IS_ID) !== 0);
  }
  return tagEnd;
}

export function keepProperties(node: u32): void {
  if (listed === 0) return;
  set(ATTRIBUTES, node, (attributeCount << ATTRIBUTE_COUNT_BITS) | listed);
  set(HINTS, node, hints);
  set(CLASS_KEY, node, classKey);
  attributeCount += listed;
}
