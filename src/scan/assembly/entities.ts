// Character references in text. Those in URLs and titles are left to the caller.
import { byteAt, HASH, hashBytes, isDigit, isLetter, LOWER_CASE, SEMICOLON } from './bytes';
import { decodeEntity } from './host';
import { ENTITY_NAMES } from './memory';
import { bucketOf } from './names';
import { ENTITY_LEFT_OVER } from './protocol';

const LONGEST_NAME: usize = 32;
const LETTER_X: u32 = 0x78;

/** Where the last reference that was read ends. */
export let entityEnd: usize = 0;

/** Reads what this `&` starts, and returns the place of its decoded form. */
export function readEntity(start: usize): usize {
  let end = start + 1;
  if (byteAt(end) === HASH) {
    const hex = (byteAt(++end) | LOWER_CASE) === LETTER_X;
    if (hex) end++;
    while (isDigit(byteAt(end)) || (hex && (byteAt(end) | LOWER_CASE) - 0x61 < 6)) end++;
  } else {
    while (end - start <= LONGEST_NAME && (isLetter(byteAt(end)) || isDigit(byteAt(end)))) end++;
  }
  if (byteAt(end) === SEMICOLON) end++;

  const key = hashBytes(start, end, 0);
  const slot = ENTITY_NAMES + bucketOf(key) * 16;
  if (load<u64>(slot) !== key) {
    store<u64>(slot, key);
    decodeEntity(start, end, slot + 8);
  }
  entityEnd = end - byteAt(slot + 8 + ENTITY_LEFT_OVER);
  return slot + 8;
}
