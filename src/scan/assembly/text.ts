// Gathers the text of the current block, with entities decoded and each run of white space as one space.
import { AMPERSAND, byteAt, equalTo, LESS, SPACE } from './bytes';
import { entityEnd, readEntity } from './entities';
import { PADDING, pageEnd } from './memory';
import { printBlock } from './print';
import { ENTITY_LENGTH } from './protocol';

let textStart: usize = 0;
export let textEnd: usize = 0;
/** Keep all of the text for the caller, in place of a fingerprint. */
let keeping = false;
/** Where the text of the open link starts, or 0; and how much of the block was in links before that. */
let linkStart: usize = 0;
let linkBytes: usize = 0;

export function resetText(keep: bool): void {
  textStart = textEnd = pageEnd + PADDING;
  store<u8>(textStart - 1, SPACE);
  keeping = keep;
  linkStart = linkBytes = 0;
}

/** Takes text up to the next `<` or `&`, and returns where it stopped. */
export function appendText(from: usize): usize {
  let at = from;
  let out = textEnd;
  let afterSpace = i32(byteAt(out - 1) === SPACE);
  while (true) {
    const bytes = i8x16.max_u(v128.load(at), i8x16.splat(SPACE));
    const spaces = i8x16.bitmask(equalTo(bytes, SPACE));
    const marks = i8x16.bitmask(v128.or(equalTo(bytes, LESS), equalTo(bytes, AMPERSAND)));
    const stops = marks | (spaces & ((spaces << 1) | afterSpace));
    v128.store(out, bytes);
    if (stops === 0) {
      at += 16;
      out += 16;
      afterSpace = spaces >> 15;
      continue;
    }
    const taken = ctz(stops);
    const read = taken + ctz(~(spaces >> taken));
    out += taken;
    at += read;
    if ((marks >> read) & 1) break;
    afterSpace = 1;
  }
  // The `>` that follows the page is no text.
  textEnd = at > pageEnd ? out - 1 : out;
  return at;
}

/** Takes what this `&` stands for, and returns where that ends. */
export function appendEntity(at: usize): usize {
  const decoded = readEntity(at);
  for (let i: u32 = 0; i < byteAt(decoded + ENTITY_LENGTH); i++) appendByte(byteAt(decoded + i));
  return entityEnd;
}

/** Takes all the text of a span in which `<` starts no tag. */
export function appendRawText(from: usize, end: usize, withEntities: bool): void {
  let at = from;
  while (at < end) {
    if (withEntities && byteAt(at) === AMPERSAND) at = appendEntity(at);
    else appendByte(byteAt(at++));
  }
}

export function appendByte(byte: u32): void {
  store<u8>(textEnd, max<u32>(byte, SPACE));
  if (byte > SPACE || byteAt(textEnd - 1) !== SPACE) textEnd++;
}

export function startLinkText(): void {
  linkStart = textEnd;
}

export function endLinkText(): void {
  if (linkStart) linkBytes += textEnd - linkStart;
  linkStart = 0;
}

export function endBlock(): void {
  if (textEnd === textStart) return;
  if (keeping) {
    appendByte(SPACE);
    return;
  }
  const end = textEnd - usize(byteAt(textEnd - 1) === SPACE);
  const inLinks = linkBytes + (linkStart ? textEnd - linkStart : 0);
  printBlock(textStart, end, inLinks * 2 > end - textStart);
  textEnd = textStart;
  linkBytes = 0;
  if (linkStart) linkStart = textStart;
}
