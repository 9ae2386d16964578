// Where the builder's tables lie, and the names that the caller teaches it.
import { GOLDEN, nameKey } from '../bytes';
import { PADDING, PAGE } from '../memory';
import { ATTRIBUTE_FIELDS, COLUMNS, MAX_TAGS, TAG_TABLE } from './protocol';

const SLOTS: usize = 4096;
/** A slot holds a name's key and its two numbers. The scanner's tables are not used here, so these take their place. */
const NAME_TABLES: usize = PAGE - 4 * SLOTS * 16;
export const TAG_TRAITS: usize = NAME_TABLES + 3 * SLOTS * 16;
export const OPEN_COUNTS: usize = TAG_TRAITS + MAX_TAGS * 4;
export const STACK: usize = OPEN_COUNTS + MAX_TAGS * 4;

export let text: usize = 0;
export let attributes: usize = 0;
export let columns: usize = 0;
/** The most nodes, and the most attributes. */
export let capacity: usize = 0;

/** Makes room, once, for any page up to this size. No byte of a page gives more than one UTF-16 unit of text. */
export function allocate(pageBytes: usize, nodes: usize): void {
  capacity = nodes;
  text = (PAGE + pageBytes + 2 * PADDING) & ~15;
  attributes = (text + 2 * pageBytes + 2 * PADDING) & ~15;
  columns = attributes + (nodes + 256) * ATTRIBUTE_FIELDS * 4;
  const missing = i32((columns + usize(COLUMNS) * nodes * 4) >> 16) + 1 - memory.size();
  if (missing > 0 && memory.grow(missing) < 0) unreachable();
}

export function get(column: usize, node: u32): u32 {
  return load<u32>(columns + (column * capacity + node) * 4);
}

export function set(column: usize, node: u32, value: u32): void {
  store<u32>(columns + (column * capacity + node) * 4, value);
}

/** The slot of this key or, if it has none, an empty one. */
export function slotOf(table: usize, key: u64): usize {
  const slots = NAME_TABLES + table * SLOTS * 16;
  let bucket = usize((key * GOLDEN) >> 52);
  while (load<u64>(slots + bucket * 16) !== key && load<u64>(slots + bucket * 16) !== 0) bucket = (bucket + 1) & (SLOTS - 1);
  return slots + bucket * 16;
}

/** A tag's or an attribute's number, or a word's hints. */
export function numberIn(slot: usize): u32 {
  return load<u32>(slot, 8);
}

export function traitsIn(slot: usize): u32 {
  return load<u32>(slot, 12);
}

export function traitsOf(tag: u32): u32 {
  return load<u32>(TAG_TRAITS + tag * 4);
}

/** Learns the name that the caller has put at PAGE. What is said of one name twice adds up. */
export function define(table: usize, length: usize, number: u32, traits: u32): void {
  const key = nameKey(PAGE, PAGE + length);
  const slot = slotOf(table, key);
  store<u64>(slot, key);
  store<u32>(slot, numberIn(slot) | number, 8);
  store<u32>(slot, traitsIn(slot) | traits, 12);
  if (table === TAG_TABLE) store<u32>(TAG_TRAITS + number * 4, traitsIn(slot));
}
