// Nothing is allocated: each table has a fixed place, and the page comes last. Memory that is never touched costs nothing.
import { MAX_BLOCKS, MAX_PICTURES, MAX_REFERENCES, MAX_SHINGLES, REFERENCE_FIELDS, SUMMARY_FIELDS } from './protocol';

export const NAME_SLOTS: usize = 1024;
export const MAX_DEPTH: usize = 16_384;
export const HREF_SLOTS: usize = 1 << 16;
export const HREF_BYTES: usize = 1 << 21;
/** Vector loads and stores run this far past the end of the page and of the text. */
export const PADDING: usize = 128;

/** The compiler's own constants lie below this. */
export const SUMMARY: usize = 1 << 16;
export const TAG_NAMES: usize = SUMMARY + SUMMARY_FIELDS * 4;
export const ATTRIBUTE_NAMES: usize = TAG_NAMES + NAME_SLOTS * 16;
export const KEYWORDS: usize = ATTRIBUTE_NAMES + NAME_SLOTS * 16;
export const ENTITY_NAMES: usize = KEYWORDS + NAME_SLOTS * 16;
export const INNERMOST: usize = ENTITY_NAMES + NAME_SLOTS * 16;
export const OPEN_ELEMENTS: usize = INNERMOST + NAME_SLOTS * 4;
export const CHARACTERS: usize = OPEN_ELEMENTS + (MAX_DEPTH + 1) * 32;
export const HREF_TABLE: usize = CHARACTERS + 0x110000 * 4;
export const HREF_ENTRIES: usize = HREF_TABLE + HREF_SLOTS * 4;
export const REFERENCE_LIST: usize = HREF_ENTRIES + HREF_BYTES + PADDING;
export const LINK_NUMBERS: usize = REFERENCE_LIST + MAX_REFERENCES * REFERENCE_FIELDS * 4;
export const BLOCK_LIST: usize = LINK_NUMBERS + MAX_REFERENCES * 4;
export const PICTURE_LIST: usize = BLOCK_LIST + MAX_BLOCKS * 12;
/** After a scan the blocks and pictures are moved up behind the shingles, so that the caller copies one piece. */
export const SHINGLE_LIST: usize = PICTURE_LIST + MAX_PICTURES * 4;
export const PAGE: usize = SHINGLE_LIST + MAX_SHINGLES * 4 + MAX_BLOCKS * 12 + MAX_PICTURES * 4 + PADDING;

export let pageEnd: usize = PAGE;

/** Makes room for a page and its text, which entities can make a fifth longer. */
export function reserve(length: usize): void {
  pageEnd = PAGE + length;
  const missing = i32((pageEnd + length + length / 4 + 2 * PADDING) >> 16) + 1 - memory.size();
  if (missing > 0 && memory.grow(missing) < 0) unreachable();
}

export function field(record: usize, index: i32): u32 {
  return load<u32>(record + index * 4);
}

export function setField(record: usize, index: i32, value: u32): void {
  store<u32>(record + index * 4, value);
}

export function setSpan(record: usize, index: i32, start: usize, end: usize): void {
  setField(record, index, u32(start));
  setField(record, index + 1, u32(end));
}

/** Adds one to a count in the summary, and returns what it was. */
export function count(index: i32): u32 {
  const before = field(SUMMARY, index);
  setField(SUMMARY, index, before + 1);
  return before;
}
