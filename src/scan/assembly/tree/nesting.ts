// Which elements a tag closes, and which it implies. These are the rules of HTML's tree construction that move text, less two:
// what is misplaced in a table stays there, and formatting that a block cut short is not opened again.
import { closeFrom, closeLater, contextAt, depth, IN_FOREIGN, keyAt, open, openCount, tagAt } from './nodes';
import {
  ALTERNATIVE,
  BLOCK,
  CELL,
  CLOSES_P,
  DD,
  DT,
  FORM,
  FORMATTING,
  HEADING,
  ITEM_SCOPE,
  LI,
  LIST,
  NEVER_NESTS,
  P,
  PARAGRAPH_SCOPE,
  ROW_GROUP,
  SCOPE,
  SVG,
  TABLE,
  TABLE_SECTION,
  TBODY,
  TEMPLATE,
  TR,
  UNKNOWN,
} from './protocol';
import { traitsOf } from './tables';

/** The level of `body`, which nothing closes. */
const BODY_LEVEL = 2;

/** The level of the innermost open element with this tag, or 0 if one with a trait in `barriers` comes first. */
function levelOf(tag: u32, key: u64, barriers: u32): i32 {
  if (openCount(tag) === 0) return 0;
  for (let level = depth; level > BODY_LEVEL; level--) {
    if (tagAt(level) === tag && (tag !== UNKNOWN || keyAt(level) === key)) return level;
    if (traitsOf(tagAt(level)) & barriers) return 0;
  }
  return 0;
}

function closeIfOpen(tag: u32, key: u64, barriers: u32): bool {
  const level = levelOf(tag, key, barriers);
  if (level) closeFrom(level);
  return level > 0;
}

function isTablePart(tag: u32): bool {
  return tag === TR || (traitsOf(tag) & (TABLE_SECTION | CELL)) !== 0;
}

/** The level of the innermost open table or template, or 0. */
function tableLevel(): i32 {
  let level = depth;
  while (level > 0 && tagAt(level) !== TABLE && tagAt(level) !== TEMPLATE) level--;
  return level;
}

/** Goes back to the child of the element at `level` if it is the wanted part of a table, or else opens one. */
function enterPart(level: i32, wanted: u32, at: usize): void {
  const isOpen = depth > level && (wanted === TR ? tagAt(level + 1) === TR : (traitsOf(tagAt(level + 1)) & ROW_GROUP) !== 0);
  if (isOpen) return;
  closeFrom(level + 1);
  open(wanted, 0, 0, at);
}

/** False outside a table, where browsers ignore the tag. */
function prepareTablePart(tag: u32, at: usize): bool {
  let level = tableLevel();
  if (level === 0) return false;
  if (!(traitsOf(tag) & TABLE_SECTION)) enterPart(level++, TBODY, at);
  if (traitsOf(tag) & CELL) enterPart(level++, TR, at);
  closeFrom(level + 1);
  return true;
}

function closeFormatting(tag: u32): void {
  const level = levelOf(tag, 0, SCOPE);
  if (level === 0) return;
  if (!(traitsOf(tag) & FORMATTING) || levelOf(tag, 0, BLOCK | SCOPE)) closeFrom(level);
  else closeLater(level);
}

/** Closes and opens what a start tag at this place implies. False if the tag is to be ignored. */
export function prepareFor(tag: u32, at: usize): bool {
  const traits = traitsOf(tag);
  if (isTablePart(tag)) return prepareTablePart(tag, at);
  if (tag === FORM && openCount(FORM) > 0) return false;
  // A form between a table's rows holds nothing.
  if (tag === FORM && (tagAt(depth) === TABLE || (isTablePart(tagAt(depth)) && !(traitsOf(tagAt(depth)) & SCOPE)))) return false;
  if (tag === TABLE) closeIfOpen(TABLE, 0, SCOPE);
  if (tag === LI) closeIfOpen(LI, 0, SCOPE | ITEM_SCOPE);
  if ((tag === DD || tag === DT) && !closeIfOpen(DD, 0, SCOPE | ITEM_SCOPE)) closeIfOpen(DT, 0, SCOPE | ITEM_SCOPE);
  if (traits & CLOSES_P) closeIfOpen(P, 0, SCOPE | PARAGRAPH_SCOPE);
  if (traits & traitsOf(tagAt(depth)) & (HEADING | ALTERNATIVE)) closeFrom(depth);
  if (traits & NEVER_NESTS) closeFormatting(tag);
  return true;
}

export function leaveForeignContent(): void {
  while (contextAt(depth) & IN_FOREIGN) closeFrom(depth);
}

function closeHeading(): void {
  for (let level = depth; level > BODY_LEVEL && !(traitsOf(tagAt(level)) & SCOPE); level--) {
    if (traitsOf(tagAt(level)) & HEADING) {
      closeFrom(level);
      return;
    }
  }
}

/** Obeys an end tag. */
export function close(tag: u32, key: u64, at: usize): void {
  const traits = traitsOf(tag);
  if (keyAt(depth) === key && depth > BODY_LEVEL) closeFrom(depth);
  else if (tag === TABLE || tag === TEMPLATE || tag === SVG) closeIfOpen(tag, key, 0);
  else if (isTablePart(tag)) {
    const level = levelOf(tag, key, 0);
    if (level > tableLevel()) closeFrom(level);
  } else if (traits & HEADING) closeHeading();
  else if (traits & FORMATTING) closeFormatting(tag);
  else if (tag === LI) closeIfOpen(LI, 0, SCOPE | LIST);
  else if (tag !== P) closeIfOpen(tag, key, traits & (BLOCK | SCOPE | PARAGRAPH_SCOPE) ? SCOPE : BLOCK | SCOPE | PARAGRAPH_SCOPE);
  else if (!closeIfOpen(P, 0, SCOPE | PARAGRAPH_SCOPE)) {
    open(P, key, 0, at);
    closeFrom(depth);
  }
}
