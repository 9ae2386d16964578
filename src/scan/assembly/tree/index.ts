// The tree builder, in AssemblyScript. With the scanner's tokenizer, one pass over a page's UTF-8 fills a table of nodes and
// writes out the page's text. It is written by hand because it is some thirty times as fast as parse5, which makes objects.
import { readAttributes, selfClosing } from '../attributes';
import { BANG, byteAt, find, findNameEnd, GREATER, isLetter, isSpace, LESS, nameKey, QUESTION, SLASH, startsWith } from '../bytes';
import { PAGE, pageEnd, reserve } from '../memory';
import { afterComment, afterNextGreater, endOfCdata, endOfRawText, endOfScript } from '../skip';
import { close, leaveForeignContent, prepareFor } from './nesting';
import {
  addNode,
  closeFrom,
  contextAt,
  depth,
  IN_FOREIGN,
  IN_PREFORMATTED,
  IN_UNSEEN,
  moveTo,
  nodeCount,
  open,
  resetNodes,
  tagAt,
} from './nodes';
import { attributeCount, flags, keepProperties, readProperties, resetAttributes } from './properties';
import {
  ATTRIBUTES,
  BODY,
  BR,
  CONTENT_END,
  FLAGS,
  HAS_SIGNS,
  HEAD,
  HTML,
  IS_XML,
  LEAVES_FOREIGN,
  MATH,
  MAX_DEPTH,
  METADATA,
  NOSCRIPT,
  PLAINTEXT,
  RAW,
  SCRIPT,
  SVG,
  TAG_TABLE,
  TEXT,
  TEXT_END,
  UNKNOWN,
  VOID,
} from './protocol';
import { capacity, get, numberIn, set, slotOf, traitsOf } from './tables';
import { appendText, breakLine, hasSigns, textLength } from './text';

export { PAGE } from '../memory';
export { nodeCount } from './nodes';
export { attributeCount } from './properties';
export { allocate, attributes, columns, define, text } from './tables';
export { textLength } from './text';

/** A tag adds up to three nodes, and raw text one more. */
const SPARE_NODES: u32 = 8;

export let body: u32 = 0;
let isXml = false;
/** The last node, if it is text that the next text continues. */
let openText: u32 = 0;

reserve(0);

/** Builds the tree of the page that the caller has put at PAGE. False if the tables are too small for it. */
export function build(length: usize, options: i32): bool {
  reserve(length);
  // Whatever search runs off the end of the page stops at one of these.
  v128.store(pageEnd, i16x8.splat((i16(GREATER) << 8) | LESS));
  isXml = (options & IS_XML) !== 0;
  body = openText = 0;
  resetNodes();
  resetAttributes();
  moveTo(PAGE);
  open(HTML, 0, 0, PAGE);
  open(HEAD, 0, 0, PAGE);

  let at = PAGE;
  while (at < pageEnd) {
    if (max(nodeCount, attributeCount) + SPARE_NODES > u32(capacity)) return false;
    moveTo(at);
    if (byteAt(at) !== LESS) at = readText(at, min(find(at, LESS), pageEnd), true);
    else if (isLetter(byteAt(at + 1))) at = readStartTag(at + 1);
    else if (byteAt(at + 1) === SLASH && isLetter(byteAt(at + 2))) at = readEndTag(at + 2);
    else at = readOtherMarkup(at);
  }
  moveTo(pageEnd);
  startBody(pageEnd);
  closeFrom(1);
  return true;
}

function startBody(at: usize): void {
  if (body) return;
  closeFrom(2);
  body = open(BODY, 0, 0, at);
}

function isBlank(start: usize, end: usize): bool {
  for (let at = start; at < end; at++) if (!isSpace(byteAt(at))) return false;
  return true;
}

function readText(start: usize, end: usize, withEntities: bool): usize {
  if (tagAt(depth) === HEAD && !isBlank(start, end)) startBody(start);
  const context = contextAt(depth);
  if (context & IN_UNSEEN) return end;
  const before = textLength;
  appendText(start, end, (context & IN_PREFORMATTED) !== 0, withEntities);
  if (textLength === before) return end;
  if (!openText) openText = addNode(TEXT, before, start);
  if (hasSigns(before)) set(FLAGS, openText, HAS_SIGNS);
  set(TEXT_END, openText, textLength);
  set(CONTENT_END, openText, u32(end - PAGE));
  return end;
}

function tagOf(key: u64): u32 {
  return max<u32>(numberIn(slotOf(TAG_TABLE, key)), UNKNOWN);
}

/** These elements are there whether or not their tags are. The first tag with attributes gives them theirs. */
function readImpliedTag(tag: u32, next: usize): void {
  if (tag === BODY) startBody(next);
  const node = tag === BODY ? body : u32(tag === HEAD);
  if (get(ATTRIBUTES, node) !== 0) return;
  keepProperties(node);
  set(FLAGS, node, get(FLAGS, node) | flags);
}

/** Reads the tag whose name starts here, and any raw text after it. Returns where markup goes on. */
function readStartTag(name: usize): usize {
  const nameEnd = findNameEnd(name, GREATER);
  const key = nameKey(name, nameEnd);
  const tag = tagOf(key);
  const traits = traitsOf(tag);
  const next = readProperties(nameEnd) + 1;
  if (next > pageEnd) return pageEnd;
  openText = 0;

  if (traits & LEAVES_FOREIGN) leaveForeignContent();
  const isForeign = (contextAt(depth) & IN_FOREIGN) !== 0;
  if (tag === HTML || tag === HEAD || tag === BODY) {
    readImpliedTag(tag, next);
    return next;
  }
  if (tagAt(depth) === HEAD && !(traits & METADATA)) startBody(name - 1);
  if (depth >= MAX_DEPTH) closeFrom(MAX_DEPTH);
  if (!isForeign && !prepareFor(tag, name - 1)) return next;
  // In the head, a browser that runs scripts sees no markup in `noscript`, and a tracker's pixel there must not start the body.
  const isRaw = !isForeign && ((traits & RAW) !== 0 || (tag === NOSCRIPT && !body));
  keepProperties(open(tag, key, flags, next));

  if (tag === BR && !(contextAt(depth) & IN_UNSEEN)) breakLine();
  if (traits & VOID || (selfClosing && (isXml || isForeign || tag === SVG || tag === MATH))) closeFrom(depth);
  else if (isRaw) return readRawText(tag, key, nameEnd - name, next);
  return next;
}

function readRawText(tag: u32, key: u64, nameLength: usize, start: usize): usize {
  let end = pageEnd;
  if (tag === SCRIPT) end = endOfScript(start, key, nameLength);
  else if (tag !== PLAINTEXT) end = endOfRawText(start, key, nameLength);
  readText(start, end, false);
  openText = 0;
  moveTo(end);
  closeFrom(depth);
  return end === pageEnd ? end : min(readAttributes(end + 2 + nameLength, false) + 1, pageEnd);
}

function readEndTag(name: usize): usize {
  const nameEnd = findNameEnd(name, GREATER);
  const next = (byteAt(nameEnd) === GREATER ? nameEnd : readAttributes(nameEnd, false)) + 1;
  if (next > pageEnd) return pageEnd;
  const key = nameKey(name, nameEnd);
  const tag = tagOf(key);
  if (tag === BR) return readStartTag(name);
  openText = 0;
  if (tagAt(depth) !== HEAD) close(tag, key, next);
  return next;
}

/** Comments, doctypes, CDATA, and a `<` that starts nothing. */
function readOtherMarkup(at: usize): usize {
  if (startsWith(at, '<!--')) return afterComment(at + 4);
  if (startsWith(at, '<![CDATA[') && (isXml || contextAt(depth) & IN_FOREIGN)) return readText(at + 9, endOfCdata(at + 9), false) + 3;
  const next = byteAt(at + 1);
  if (next === BANG || next === QUESTION || (next === SLASH && at + 2 < pageEnd)) return afterNextGreater(at + 2);
  return readText(at, at + 1, false);
}
