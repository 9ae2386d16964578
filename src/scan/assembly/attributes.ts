// Reads the attributes of one tag, and keeps the places of those that have a name in names.ts.
import {
  APOSTROPHE,
  byteAt,
  COLON,
  COMMA,
  EQUALS,
  find,
  findNameEnd,
  GREATER,
  isSpace,
  nameKey,
  QUOTE,
  SEMICOLON,
  SLASH,
  SPACE,
  skipSpaces,
} from './bytes';
import { ATTRIBUTE_NAMES, KEYWORDS, pageEnd } from './memory';
import { Attribute, lookUp } from './names';
import { MAX_LISTED_ATTRIBUTES } from './protocol';

const VALUES = memory.data(32 * 8, 8);
/** A bit for each attribute of the last tag. */
let present: u32 = 0;
export let selfClosing = false;
/** How many attributes of the last tag were listed. */
export let listed: u32 = 0;

/**
 * Returns the place of the tag's `>`, which is at or past the end of the page if the tag is never finished.
 * At `list`, if one is given, it writes where each attribute's name and value start and end.
 */
export function readAttributes(from: usize, keep: bool, list: usize = 0): usize {
  let at = from;
  if (list) listed = 0;
  present = 0;
  selfClosing = false;
  while (byteAt(at) !== GREATER) {
    const byte = byteAt(at);
    if (byte === SLASH || isSpace(byte)) {
      at++;
      selfClosing = byte === SLASH && byteAt(at) === GREATER;
      continue;
    }
    const name = at;
    const nameEnd = findNameEnd(at + 1, EQUALS);
    at = byteAt(nameEnd) === EQUALS ? nameEnd : skipSpaces(nameEnd);
    let start = at;
    let end = at;
    if (byteAt(at) === EQUALS) {
      start = byteAt(at + 1) === QUOTE ? at + 1 : skipSpaces(at + 1);
      const quote = byteAt(start);
      if (quote === QUOTE || quote === APOSTROPHE) {
        end = find(++start, u8(quote));
        if (end >= pageEnd) return pageEnd;
        at = end + 1;
      } else {
        end = start;
        while (byteAt(end) !== GREATER && !isSpace(byteAt(end))) end++;
        at = end;
      }
    }
    if (keep) remember(lookUp(ATTRIBUTE_NAMES, nameKey(name, nameEnd)), start, end);
    if (list && listed < u32(MAX_LISTED_ATTRIBUTES)) v128.store(list + 16 * listed++, i32x4(i32(name), i32(nameEnd), i32(start), i32(end)));
  }
  return at;
}

/** Of two attributes with one name, the first counts. */
function remember(attribute: Attribute, start: usize, end: usize): void {
  if (attribute === Attribute.None || has(attribute)) return;
  present |= 1 << attribute;
  store<usize>(VALUES + attribute * 8, start);
  store<usize>(VALUES + attribute * 8, end, 4);
}

export function has(attribute: Attribute): bool {
  return (present & (1 << attribute)) !== 0;
}

export function startOf(attribute: Attribute): usize {
  return load<usize>(VALUES + attribute * 8);
}

export function endOf(attribute: Attribute): usize {
  return load<usize>(VALUES + attribute * 8, 4);
}

export function hasValue(attribute: Attribute): bool {
  return has(attribute) && endOf(attribute) > startOf(attribute);
}

/** The flags of all the keywords in a value. */
export function keywordsOf(attribute: Attribute): u32 {
  if (!has(attribute)) return 0;
  const end = endOf(attribute);
  let flags: u32 = 0;
  let word = startOf(attribute);
  let isValue = false;
  for (let at = word; at <= end; at++) {
    const byte = byteAt(at);
    if (at < end && byte > SPACE && byte !== COMMA && byte !== SEMICOLON) continue;
    // In `max-image-preview: none`, the second word is a value and no keyword.
    if (at > word && !isValue) flags |= lookUp(KEYWORDS, nameKey(word, at));
    if (at > word) isValue = byteAt(at - 1) === COLON;
    word = at + 1;
  }
  return flags;
}
