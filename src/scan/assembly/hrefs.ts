// Remembers what each href resolved to, so that a link that was seen before never becomes a string.
// An href is looked up together with as much of the base URL as can affect it, and compared byte for byte.
import { AMPERSAND, byteAt, COLON, equalTo, HASH, hashBytes, QUESTION, SLASH, SPACE, sameBytes, startsWith } from './bytes';
import { resolveHref } from './host';
import { field, HREF_BYTES, HREF_ENTRIES, HREF_SLOTS, HREF_TABLE, LINK_NUMBERS, SUMMARY, setField } from './memory';
import { FLAGS, KIND, REFERENCES, SPAN } from './protocol';
import { referenceAt } from './references';

// The fields of an entry, which its bytes follow.
const SETTING = 0;
const LENGTH = 1;
const NUMBER = 2;
const LAST_ROUND = 3;
const HEADER: usize = 16;
const MAX_ENTRY: usize = 4096;
const MAX_PROBES = 16;

let nextEntry: usize = HREF_ENTRIES;
let entries: usize = 0;
let round: u32 = 0;

export function forgetHrefs(): void {
  memory.fill(HREF_TABLE, 0, HREF_SLOTS * 4);
  nextEntry = HREF_ENTRIES;
  entries = 0;
}

export function hrefsAreFull(): bool {
  return entries >= HREF_SLOTS / 2 || nextEntry > HREF_ENTRIES + HREF_BYTES - MAX_ENTRY;
}

/**
 * Lists the caller's numbers for the page's references of one kind that have these flags, and returns how many there are.
 * An href that is empty or only a fragment is passed over, unless `withEmpty`.
 * The other arguments stand for ever larger parts of the base URL: none of it, its origin, its folder, and all of it.
 */
export function resolveReferences(kind: u32, flags: u32, withEmpty: bool, anywhere: u32, origin: u32, folder: u32, page: u32): u32 {
  let found: u32 = 0;
  round++;
  for (let i: u32 = 0; i < field(SUMMARY, REFERENCES); i++) {
    const reference = referenceAt(i);
    if (field(reference, KIND) !== kind || (field(reference, FLAGS) & flags) !== flags) continue;
    const start = usize(field(reference, SPAN));
    const end = beforeFragment(start, field(reference, SPAN + 1));
    if (end === start && !withEmpty) continue;
    let setting = page;
    if (end > start && byteAt(start) === SLASH) setting = origin;
    else if (isRelativePath(start, end)) setting = folder;
    else if (startsWith(start, 'https://') || startsWith(start, 'http://')) setting = anywhere;
    const number = firstSight(setting, start, end);
    if (number >= 0) setField(LINK_NUMBERS, found++, number);
  }
  return found;
}

function beforeFragment(start: usize, end: usize): usize {
  for (let at = start; at < end; at += 16) {
    const found = i8x16.bitmask(equalTo(v128.load(at), HASH));
    if (found === 0) continue;
    const hash = at + ctz(found);
    if (hash === start) return start;
    // `&#` may start an entity, and a space before the cut would be trimmed from the URL.
    return hash >= end || byteAt(hash - 1) === AMPERSAND || byteAt(hash - 1) <= SPACE ? end : hash;
  }
  return end;
}

/** Whether the first segment is there, and can hide no scheme. */
function isRelativePath(start: usize, end: usize): bool {
  if (start === end || byteAt(start) <= SPACE || byteAt(start) === QUESTION) return false;
  for (let at = start; at < end; at += 16) {
    const bytes = v128.load(at);
    const doubtful = i8x16.bitmask(v128.or(equalTo(bytes, COLON), equalTo(bytes, AMPERSAND)));
    const segmentEnds = i8x16.bitmask(v128.or(equalTo(bytes, SLASH), equalTo(bytes, QUESTION)));
    if (doubtful | segmentEnds) return ctz(segmentEnds) < ctz(doubtful) || at + ctz(doubtful) >= end;
  }
  return true;
}

/** The href's number, or -1 if it is no URL or was already listed in this round. */
function firstSight(setting: u32, start: usize, end: usize): i32 {
  const length = u32(end - start);
  const hash = usize(hashBytes(start, end, u64(setting) << 32));
  for (let probe = 0; probe < MAX_PROBES; probe++) {
    const slot = HREF_TABLE + ((hash + probe) & (HREF_SLOTS - 1)) * 4;
    let entry = load<usize>(slot);
    if (entry === 0) {
      if (hrefsAreFull() || HEADER + length > MAX_ENTRY) break;
      entry = addEntry(setting, start, end);
      store<usize>(slot, entry);
    } else if (field(entry, SETTING) !== setting || field(entry, LENGTH) !== length || !sameBytes(entry + HEADER, start, length)) {
      continue;
    } else if (field(entry, LAST_ROUND) === round) {
      return -1;
    }
    setField(entry, LAST_ROUND, round);
    return field(entry, NUMBER);
  }
  return resolveHref(start, end);
}

function addEntry(setting: u32, start: usize, end: usize): usize {
  const entry = nextEntry;
  const length = u32(end - start);
  setField(entry, SETTING, setting);
  setField(entry, LENGTH, length);
  setField(entry, NUMBER, resolveHref(start, end));
  memory.copy(entry + HEADER, start, length);
  nextEntry += (HEADER + length + 3) & ~3;
  entries++;
  return entry;
}
