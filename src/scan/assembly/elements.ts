// The stack of open elements. No tree is built: the stack only tells what the current place is inside of,
// even where end tags are missing. Each operation takes constant time, on average over the page.
import { INNERMOST, MAX_DEPTH, OPEN_ELEMENTS } from './memory';
import { BLOCK, BOUNDARY, bucketOf, CLOSES_ALL, STOPS_INLINE } from './names';

/** What an element's content is. */
export const IN_FURNITURE: u32 = 1;
export const IN_UNSEEN: u32 = 2;
export const IN_TEMPLATE: u32 = 4;
export const NOT_CONTENT: u32 = IN_FURNITURE | IN_UNSEEN | IN_TEMPLATE;
export const IN_ARTICLE: u32 = 8;
export const INHERITED: u32 = NOT_CONTENT | IN_ARTICLE;
export const IN_SVG: u32 = 16;
export const IN_MATH: u32 = 32;
export const FOREIGN: u32 = IN_SVG | IN_MATH;
/** A foreign element whose children are HTML again. */
export const HOLDS_HTML: u32 = 64;
/** MathML's annotation-xml, where `<svg>` starts SVG. */
export const HOLDS_SVG: u32 = 128;

// An entry is the name's key, then these fields. The last four are the addresses of entries, this one or further out.
const CONTEXT = 8;
const SAME_BUCKET = 12;
const NEAREST_BLOCK = 16;
const NEAREST_BOUNDARY = 20;
const NEAREST_HTML = 24;
const ENTRY: usize = 32;
/** Names that share a bucket are rare, unless a page sets out to make them. */
const MAX_SEARCH = 8;

/** The first entry stands for the document, and stays zero. */
let top: usize = OPEN_ELEMENTS;

export function context(): u32 {
  return load<u32>(top, CONTEXT);
}

/** Whether a start tag here makes an SVG or MathML element. */
export function inForeignContent(): bool {
  return (context() & FOREIGN) !== 0 && (context() & HOLDS_HTML) === 0;
}

export function open(key: u64, traits: u32, inside: u32): void {
  if (top === OPEN_ELEMENTS + MAX_DEPTH * ENTRY) return;
  const parent = top;
  const entry = parent + ENTRY;
  const bucket = INNERMOST + bucketOf(key) * 4;
  store<u64>(entry, key);
  store<u32>(entry, inside, CONTEXT);
  store<usize>(entry, load<usize>(bucket), SAME_BUCKET);
  store<usize>(entry, select(entry, load<usize>(parent, NEAREST_BLOCK), traits & (BLOCK | BOUNDARY | STOPS_INLINE)), NEAREST_BLOCK);
  store<usize>(entry, select(entry, load<usize>(parent, NEAREST_BOUNDARY), traits & BOUNDARY), NEAREST_BOUNDARY);
  store<usize>(entry, select(load<usize>(parent, NEAREST_HTML), entry, inside & FOREIGN), NEAREST_HTML);
  store<usize>(bucket, entry);
  top = entry;
}

function pop(): void {
  store<usize>(INNERMOST + bucketOf(load<u64>(top)) * 4, load<usize>(top, SAME_BUCKET));
  top -= ENTRY;
}

/** Closes the innermost element of this name and all inside it, unless a browser would ignore the end tag. */
export function close(key: u64, traits: u32): void {
  if (load<u64>(top) === key && top > OPEN_ELEMENTS) {
    pop();
    return;
  }
  let entry = load<usize>(INNERMOST + bucketOf(key) * 4);
  for (let tries = 0; entry !== 0 && tries < MAX_SEARCH; tries++) {
    if (load<u64>(entry) === key) {
      if (entry >= barrier(entry, traits)) while (top >= entry) pop();
      return;
    }
    entry = load<usize>(entry, SAME_BUCKET);
  }
}

/** The outermost entry that the end tag of this one can reach. */
function barrier(entry: usize, traits: u32): usize {
  if (load<u32>(entry, CONTEXT) & FOREIGN) return load<usize>(top, NEAREST_HTML);
  if (traits & CLOSES_ALL) return 0;
  return traits & (BLOCK | BOUNDARY) ? load<usize>(top, NEAREST_BOUNDARY) : load<usize>(top, NEAREST_BLOCK);
}

export function leaveForeignContent(): void {
  while (inForeignContent()) pop();
}

export function closeAll(): void {
  while (top > OPEN_ELEMENTS) pop();
}
