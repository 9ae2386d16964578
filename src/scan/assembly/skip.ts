// Finds the ends of the parts of a page that are not markup. Each result is at most the end of the page.
import { BANG, BRACKET, byteAt, DASH, find, findEither, GREATER, isSpace, LESS, nameKey, SLASH } from './bytes';
import { pageEnd } from './memory';

function followsTwo(at: usize, byte: u8): bool {
  return byteAt(at - 1) === byte && byteAt(at - 2) === byte;
}

export function afterNextGreater(from: usize): usize {
  return min(find(from, GREATER) + 1, pageEnd);
}

/** `from` is just after `<!--`, whose dashes may also serve in `-->`, but not in `--!>`. */
export function afterComment(from: usize): usize {
  for (let at = find(from, GREATER); at < pageEnd; at = find(at + 1, GREATER)) {
    if (followsTwo(at, DASH) || (at >= from + 3 && byteAt(at - 1) === BANG && followsTwo(at - 1, DASH))) return at + 1;
  }
  return pageEnd;
}

/** The place of `]]>`. */
export function endOfCdata(from: usize): usize {
  for (let at = find(from, GREATER); at < pageEnd; at = find(at + 1, GREATER)) {
    if (followsTwo(at, BRACKET)) return at - 2;
  }
  return pageEnd;
}

function isName(at: usize, key: u64, length: usize): bool {
  const next = byteAt(at + length);
  return at + length < pageEnd && nameKey(at, at + length) === key && (next === GREATER || next === SLASH || isSpace(next));
}

function isEndTag(at: usize, key: u64, length: usize): bool {
  return byteAt(at + 1) === SLASH && isName(at + 2, key, length);
}

/** The place of the end tag with this name. */
export function endOfRawText(from: usize, key: u64, length: usize): usize {
  let at = find(from, LESS);
  while (at < pageEnd && !isEndTag(at, key, length)) at = find(at + 1, LESS);
  return min(at, pageEnd);
}

/** As `endOfRawText`, except that between `<!--` and `-->` a `<script>` takes the next end tag for itself. */
export function endOfScript(from: usize, key: u64, length: usize): usize {
  let commented = false;
  let nested = false;
  for (let at = find(from, LESS); at < pageEnd; at = findEither(at + 1, LESS, commented ? GREATER : LESS)) {
    if (byteAt(at) === GREATER) {
      if (followsTwo(at, DASH)) commented = nested = false;
    } else if (isEndTag(at, key, length)) {
      if (!nested) return at;
      nested = false;
    } else if (commented) {
      if (isName(at + 1, key, length)) nested = true;
    } else {
      commented = byteAt(at + 1) === BANG && followsTwo(at + 4, DASH);
    }
  }
  return pageEnd;
}
