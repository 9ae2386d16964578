// The HTML scanner, in AssemblyScript. One pass over a page's UTF-8 finds its references and fingerprints its text.
// It is written by hand because parsing is most of a crawler's work, and parsers that build strings and trees are many times slower.
import { AMPERSAND, BANG, byteAt, find, GREATER, isLetter, LESS, QUESTION, SLASH, startsWith } from './bytes';
import { closeAll, inForeignContent } from './elements';
import { PAGE, pageEnd, reserve, SUMMARY } from './memory';
import { defineNames } from './names';
import { finishPrint, resetPrint } from './print';
import { IS_XML, SUMMARY_FIELDS, WANT_ANCHOR_TEXT, WANT_ASSETS } from './protocol';
import { closeAnchor, resetReferences } from './references';
import { afterComment, afterNextGreater, endOfCdata } from './skip';
import { options, readEndTag, readStartTag, setOptions, takesText } from './tags';
import { appendByte, appendEntity, appendRawText, appendText, endBlock, resetText } from './text';

export { forgetHrefs, hrefsAreFull, resolveReferences } from './hrefs';
export { LINK_NUMBERS, PAGE, REFERENCE_LIST, reserve, SHINGLE_LIST, SUMMARY } from './memory';

reserve(0);
defineNames();

/** Scans the page that the caller has put at PAGE, after `reserve`. */
export function scan(wanted: i32): void {
  // Whatever search runs off the end of the page stops at one of these.
  v128.store(pageEnd, i16x8.splat((i16(LESS) << 8) | GREATER));
  memory.fill(SUMMARY, 0, SUMMARY_FIELDS * 4);
  setOptions(wanted);
  closeAll();
  resetText((wanted & WANT_ANCHOR_TEXT) !== 0);
  resetReferences((wanted & WANT_ASSETS) !== 0);
  resetPrint();
  readPage();
  closeAnchor();
  endBlock();
  finishPrint();
}

function readPage(): void {
  let at = PAGE;
  while (at < pageEnd) {
    if (byteAt(at) !== LESS) at = readText(at);
    else if (isLetter(byteAt(at + 1))) at = readStartTag(at + 1);
    else if (byteAt(at + 1) === SLASH && isLetter(byteAt(at + 2))) at = readEndTag(at + 2);
    else at = readOtherMarkup(at);
  }
}

function readText(at: usize): usize {
  if (!takesText()) return find(at, LESS);
  return byteAt(at) === AMPERSAND ? appendEntity(at) : appendText(at);
}

/** Comments, doctypes, CDATA, and a `<` that starts nothing. */
function readOtherMarkup(at: usize): usize {
  if (startsWith(at, '<!--')) return afterComment(at + 4);
  if (startsWith(at, '<![CDATA[') && (inForeignContent() || options & IS_XML)) {
    const end = endOfCdata(at + 9);
    if (takesText()) appendRawText(at + 9, end, false);
    return end + 3;
  }
  const next = byteAt(at + 1);
  if (next === BANG || next === QUESTION || (next === SLASH && at + 2 < pageEnd)) return afterNextGreater(at + 2);
  if (takesText()) appendByte(LESS);
  return at + 1;
}
