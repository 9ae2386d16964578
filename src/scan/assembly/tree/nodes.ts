// The table of nodes, in document order, and the stack of the elements that are still open.
import { PAGE } from '../memory';
import {
  A,
  BLOCK,
  COLUMNS,
  CONTENT_END,
  CONTENT_START,
  END,
  FLAGS,
  HAS_HREF,
  HOLDS_BLOCK,
  HOLDS_HTML,
  IS_BLOCK,
  IS_SHADOW_ROOT,
  LINK_LENGTH,
  MATH,
  MAX_TAGS,
  PARENT,
  PREFORMATTED,
  SOURCE_START,
  SVG,
  TAG,
  TEMPLATE,
  TEXT_END,
  TEXT_START,
  UNSEEN,
} from './protocol';
import { capacity, columns, get, OPEN_COUNTS, STACK, set, traitsOf } from './tables';
import { cutText, endLine, textLength } from './text';

/** What an open element's content is. */
export const IN_UNSEEN: u32 = 1;
export const IN_PREFORMATTED: u32 = 2;
export const IN_FOREIGN: u32 = 4;
/** Its end tag came while a block was open inside it. It closes when that block does. */
const IS_ENDED: u32 = 8;

// An entry of the stack is the name's key, then these fields.
const NODE = 8;
const TAG_NUMBER = 12;
const CONTEXT = 16;
const ENTRY = 24;

export let nodeCount: u32 = 0;
/** No node from here on has been written to. */
let nodesUsed: u32 = 0;
export let depth: i32 = 0;
/** The place in the page of the markup that is being read. */
let position: usize = 0;

export function moveTo(at: usize): void {
  position = at;
}

/** Columns that are mostly zero are not written, which spares a huge page their memory. So all are cleared for the next. */
export function resetNodes(): void {
  for (let column: usize = 0; column < usize(COLUMNS); column++) memory.fill(columns + column * capacity * 4, 0, nodesUsed * 4);
  memory.fill(OPEN_COUNTS, 0, MAX_TAGS * 4);
  nodeCount = nodesUsed = depth = 0;
  cutText(0);
}

/** Levels count from 1, the outermost element. */
export function keyAt(level: i32): u64 {
  return load<u64>(STACK + level * ENTRY);
}

export function nodeAt(level: i32): u32 {
  return load<u32>(STACK + level * ENTRY, NODE);
}

export function tagAt(level: i32): u32 {
  return load<u32>(STACK + level * ENTRY, TAG_NUMBER);
}

export function contextAt(level: i32): u32 {
  return load<u32>(STACK + level * ENTRY, CONTEXT);
}

export function openCount(tag: u32): u32 {
  return load<u32>(OPEN_COUNTS + tag * 4);
}

/** A child of the current element. */
export function addNode(tag: u32, textStart: u32, contentStart: usize): u32 {
  const node = nodeCount++;
  nodesUsed = max(nodesUsed, nodeCount);
  set(TAG, node, tag);
  set(PARENT, node, depth === 0 ? -1 : nodeAt(depth));
  set(END, node, nodeCount);
  set(TEXT_START, node, textStart);
  set(TEXT_END, node, textLength);
  set(SOURCE_START, node, u32(position - PAGE));
  set(CONTENT_START, node, u32(contentStart - PAGE));
  return node;
}

/** Opens an element whose content starts at `contentStart`. */
export function open(tag: u32, key: u64, flags: u32, contentStart: usize): u32 {
  const traits = traitsOf(tag);
  let context = contextAt(depth) & ~IS_ENDED;
  if (traits & UNSEEN && !(tag === TEMPLATE && flags & IS_SHADOW_ROOT)) context |= IN_UNSEEN;
  if (traits & PREFORMATTED) context |= IN_PREFORMATTED;
  if (traits & HOLDS_HTML) context &= ~IN_FOREIGN;
  if (tag === SVG || tag === MATH) context |= IN_FOREIGN;
  const isBlock = (traits & BLOCK) !== 0 && !(context & IN_UNSEEN);
  if (isBlock) endLine();

  const node = addNode(tag, textLength, contentStart);
  set(FLAGS, node, isBlock ? flags | IS_BLOCK : flags);
  const entry = STACK + ++depth * ENTRY;
  store<u64>(entry, key);
  store<u32>(entry, node, NODE);
  store<u32>(entry, tag, TAG_NUMBER);
  store<u32>(entry, context, CONTEXT);
  store<u32>(OPEN_COUNTS + tag * 4, openCount(tag) + 1);
  return node;
}

function forgetDescendants(node: u32): void {
  for (let column: usize = 0; column < usize(COLUMNS); column++) {
    memory.fill(columns + (column * capacity + node + 1) * 4, 0, (nodeCount - node - 1) * 4);
  }
  nodeCount = node + 1;
}

function closeCurrent(): void {
  const node = nodeAt(depth);
  const tag = tagAt(depth--);
  const flags = get(FLAGS, node);
  store<u32>(OPEN_COUNTS + tag * 4, openCount(tag) - 1);
  // What is in a drawing or in an inert template is no part of the page.
  if (tag === SVG || (tag === TEMPLATE && !(flags & IS_SHADOW_ROOT))) forgetDescendants(node);
  set(END, node, nodeCount);
  set(TEXT_END, node, textLength);
  set(CONTENT_END, node, max(u32(position - PAGE), get(CONTENT_START, node)));
  const linkLength = tag === A && flags & HAS_HREF ? textLength - get(TEXT_START, node) : get(LINK_LENGTH, node);
  if (flags & IS_BLOCK) endLine();
  if (depth === 0) return;

  const parent = nodeAt(depth);
  if (flags & (IS_BLOCK | HOLDS_BLOCK)) set(FLAGS, parent, get(FLAGS, parent) | HOLDS_BLOCK);
  if (linkLength === 0) return;
  set(LINK_LENGTH, node, linkLength);
  set(LINK_LENGTH, parent, get(LINK_LENGTH, parent) + linkLength);
}

/** Closes the element at this level and all inside it. */
export function closeFrom(level: i32): void {
  while (depth >= level || contextAt(depth) & IS_ENDED) closeCurrent();
}

export function closeLater(level: i32): void {
  store<u32>(STACK + level * ENTRY, contextAt(level) | IS_ENDED, CONTEXT);
}
