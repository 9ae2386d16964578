// @ts-nocheck: this is AssemblyScript, which its own compiler checks.

/** Deflate allows 15. With 14, four literals fit between flushes, and each code length has a 4-bit name in the block's header. */
const LONGEST_CODE = 14;
const MOST_SYMBOLS = 288;
const SYMBOL_BITS = 9;

/** The symbols in use, each below its count, so that sorting these numbers sorts by count. */
const SORTED = memory.data(MOST_SYMBOLS * 4, 16);
/** The tree's nodes, leaves first. Each holds its weight, then its parent, then its depth. */
const NODES = memory.data(MOST_SYMBOLS * 8, 16);
const NEXT_CODES = memory.data(16 * 4, 16);

export function get(table: usize, index: i32): u32 {
  return load<u32>(table + (index << 2));
}

export function set(table: usize, index: i32, value: u32): void {
  store<u32>(table + (index << 2), value);
}

/** The low `length` bits of `code`, backwards, since deflate packs codes from their top bit. */
export function reversed(code: u32, length: u32): u32 {
  let bits = ((code & 0x5555) << 1) | ((code >> 1) & 0x5555);
  bits = ((bits & 0x3333) << 2) | ((bits >> 2) & 0x3333);
  bits = ((bits & 0x0f0f) << 4) | ((bits >> 4) & 0x0f0f);
  return (((bits & 0xff) << 8) | (bits >> 8)) >> (16 - length);
}

function sortUsed(counts: usize, symbols: i32): i32 {
  let used = 0;
  for (let symbol = 0; symbol < symbols; symbol++) {
    if (get(counts, symbol) === 0) continue;
    const key = (get(counts, symbol) << SYMBOL_BITS) | symbol;
    let at = used++;
    for (; at > 0 && get(SORTED, at - 1) > key; at--) set(SORTED, at, get(SORTED, at - 1));
    set(SORTED, at, key);
  }
  return used;
}

/** Huffman's algorithm with two queues: the sorted leaves, and the inner nodes in the order made. No leaf weighs less than `least`. */
function findDepths(leaves: i32, least: u32): void {
  for (let i = 0; i < leaves; i++) set(NODES, i, max(get(SORTED, i) >> SYMBOL_BITS, least));
  const root = 2 * leaves - 2;
  let leaf = 0;
  let inner = leaves;
  for (let parent = leaves; parent <= root; parent++) {
    let weight: u32 = 0;
    for (let i = 0; i < 2; i++) {
      const child = leaf < leaves && (inner === parent || get(NODES, leaf) <= get(NODES, inner)) ? leaf++ : inner++;
      weight += get(NODES, child);
      set(NODES, child, parent);
    }
    set(NODES, parent, weight);
  }
  set(NODES, root, 0);
  for (let node = root - 1; node >= 0; node--) set(NODES, node, get(NODES, get(NODES, node)) + 1);
}

/** Replaces each symbol's count, of which two at least are not 0, with its code times 256 plus the code's length. */
export function makeCodes(table: usize, symbols: i32): void {
  const used = sortUsed(table, symbols);
  // The rarest symbol lies deepest. Raising the rare ones flattens the tree, at almost no cost in size.
  findDepths(used, 1);
  for (let least: u32 = 4; i32(get(NODES, 0)) > LONGEST_CODE; least *= 2) findDepths(used, least);

  memory.fill(NEXT_CODES, 0, 16 * 4);
  for (let i = 0; i < used; i++) {
    const length = get(NODES, i);
    set(table, get(SORTED, i) & ((1 << SYMBOL_BITS) - 1), length);
    set(NEXT_CODES, length, get(NEXT_CODES, length) + 1);
  }
  for (let length = 1, code: u32 = 0; length <= LONGEST_CODE; length++) {
    const count = get(NEXT_CODES, length);
    set(NEXT_CODES, length, code);
    code = (code + count) << 1;
  }
  for (let symbol = 0; symbol < symbols; symbol++) {
    const length = get(table, symbol);
    if (length === 0) continue;
    const code = get(NEXT_CODES, length);
    set(NEXT_CODES, length, code + 1);
    set(table, symbol, (reversed(code, length) << 8) | length);
  }
}
