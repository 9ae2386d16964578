// What start and end tags do: the part of HTML's tree construction that decides how the bytes after a tag are read.
import { has, keywordsOf, readAttributes, selfClosing } from './attributes';
import { find, findNameEnd, GREATER, LESS, nameKey, SPACE } from './bytes';
import {
  close,
  context,
  FOREIGN,
  HOLDS_HTML,
  HOLDS_SVG,
  IN_ARTICLE,
  IN_FURNITURE,
  IN_MATH,
  IN_SVG,
  IN_TEMPLATE,
  IN_UNSEEN,
  INHERITED,
  inForeignContent,
  leaveForeignContent,
  NOT_CONTENT,
  open,
} from './elements';
import { pageEnd, TAG_NAMES } from './memory';
import {
  ARTICLE,
  Attribute,
  BLOCK,
  BOUNDARY,
  CLOSES_ALL,
  FURNITURE,
  GAP,
  HEAD_OR_FOOT,
  HTML_IN_MATH,
  HTML_IN_SVG,
  IMPLIED,
  IS_HTML,
  LEAVES_FOREIGN,
  lookUp,
  RAW,
  ROLE,
  Role,
  SELF_STARTING,
  UNSEEN,
  VOID,
} from './names';
import { IS_XML, STYLE_SHEET, TITLE, WANT_ANCHOR_TEXT, WANT_ASSETS } from './protocol';
import { addReference, closeAnchor, noteFirst, readHtmlElement, readScriptText, readStyling, readSvgElement } from './references';
import { endOfRawText, endOfScript } from './skip';
import { appendByte, appendRawText, endBlock } from './text';

export let options = 0;

export function setOptions(value: i32): void {
  options = value;
}

/** The text of links is wanted even in menus. */
export function takesText(): bool {
  return (context() & (options & WANT_ANCHOR_TEXT ? IN_UNSEEN | IN_TEMPLATE : NOT_CONTENT)) === 0;
}

function partText(traits: u32): void {
  if (traits & BLOCK) endBlock();
  else if (traits & GAP && takesText()) appendByte(SPACE);
}

/** Reads the tag whose name starts here, and any raw text after it. Returns where markup goes on. */
export function readStartTag(name: usize): usize {
  const nameEnd = findNameEnd(name, GREATER);
  const key = nameKey(name, nameEnd);
  const traits = lookUp(TAG_NAMES, key);
  const role: Role = traits & ROLE;
  const next = readAttributes(nameEnd, role !== Role.None || (options & WANT_ASSETS) !== 0) + 1;
  if (next > pageEnd) return pageEnd;

  const live = (context() & IN_TEMPLATE) === 0;
  if (live) partText(traits);
  if (live && options & WANT_ASSETS) readStyling();
  if (inForeignContent()) {
    const leaves = (traits & LEAVES_FOREIGN) !== 0 || (role === Role.Font && has(Attribute.FontStyling));
    if (!leaves) return startForeignElement(key, traits, next);
    leaveForeignContent();
  }
  if (role !== Role.None && live) readHtmlElement(role, (context() & NOT_CONTENT) === 0);

  if (traits & (VOID | IMPLIED)) return next;
  if (selfClosing && (options & IS_XML || role === Role.Svg || role === Role.Math)) {
    if (role === Role.Anchor) closeAnchor();
    return next;
  }
  if (traits & RAW || role === Role.PlainText) return readRawText(key, traits, nameEnd - name, next);
  open(key, traits, contentOf(role, traits));
  return next;
}

function contentOf(role: Role, traits: u32): u32 {
  const inherited = context() & INHERITED;
  if (role === Role.None && !(traits & (FURNITURE | HEAD_OR_FOOT | ARTICLE))) return inherited;
  if (role === Role.Svg) return inherited | IN_SVG;
  if (role === Role.Math) return inherited | IN_MATH;
  // A template is inert, unless it declares a shadow root, which is shown.
  if (role === Role.Template && !has(Attribute.ShadowRootMode)) return inherited | IN_TEMPLATE;
  // The main content is not hidden by a header that was never closed.
  if (role === Role.Main) return (inherited & ~IN_FURNITURE) | IN_ARTICLE;
  if (traits & ARTICLE) return inherited | IN_ARTICLE;
  return traits & FURNITURE || (traits & HEAD_OR_FOOT && !(inherited & IN_ARTICLE)) ? inherited | IN_FURNITURE : inherited;
}

/** In SVG and MathML no element has raw text, and `/>` closes any of them. */
function startForeignElement(key: u64, traits: u32, next: usize): usize {
  const role: Role = traits & ROLE;
  let inside = context() & ~HOLDS_SVG;
  if (role === Role.Svg && context() & HOLDS_SVG) inside ^= IN_MATH | IN_SVG;
  if (inside & IN_SVG && !(inside & IN_TEMPLATE)) {
    readSvgElement(role);
    if (role === Role.Style && !selfClosing) addReference(STYLE_SHEET, next, min(find(next, LESS), pageEnd));
  }
  if (selfClosing) {
    if (role === Role.Anchor) closeAnchor();
    return next;
  }
  const holdsHtml = traits & (inside & IN_SVG ? HTML_IN_SVG : HTML_IN_MATH);
  const annotation = role === Role.Annotation && (inside & IN_MATH) !== 0;
  if (holdsHtml || (annotation && keywordsOf(Attribute.Encoding) & IS_HTML)) inside |= HOLDS_HTML;
  if (annotation) inside |= HOLDS_SVG;
  if (traits & UNSEEN) inside |= IN_UNSEEN;
  open(key, holdsHtml || annotation ? BOUNDARY : 0, inside);
  return next;
}

function readRawText(key: u64, traits: u32, nameLength: usize, start: usize): usize {
  const role: Role = traits & ROLE;
  let end = pageEnd;
  if (role === Role.Script) end = endOfScript(start, key, nameLength);
  else if (role !== Role.PlainText) end = endOfRawText(start, key, nameLength);

  if (!(context() & IN_TEMPLATE)) {
    if (role === Role.Title) noteFirst(TITLE, start, end);
    if (role === Role.Style) addReference(STYLE_SHEET, start, end);
    if (role === Role.Script && options & WANT_ASSETS) readScriptText(start, end);
  }
  if (!(traits & UNSEEN) && takesText()) {
    appendRawText(start, end, role === Role.TextArea);
    endBlock();
  }
  return end === pageEnd ? end : min(readAttributes(end + 2 + nameLength, false) + 1, pageEnd);
}

export function readEndTag(name: usize): usize {
  const nameEnd = findNameEnd(name, GREATER);
  const next = (load<u8>(nameEnd) === GREATER ? nameEnd : readAttributes(nameEnd, false)) + 1;
  if (next > pageEnd) return pageEnd;
  const key = nameKey(name, nameEnd);
  const traits = lookUp(TAG_NAMES, key);
  if (!(context() & IN_TEMPLATE)) {
    partText(traits);
    // A link that is left open runs on through paragraphs, but not out of its table cell.
    if ((traits & ROLE) === Role.Anchor || (traits & CLOSES_ALL && traits & BLOCK)) closeAnchor();
  }
  if (context() & FOREIGN && traits & SELF_STARTING) leaveForeignContent();
  close(key, traits);
  return next;
}
