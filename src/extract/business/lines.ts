// A page's text as lines, one for each block and cell.

import type { FlatDocument, Node } from '../flat/document.ts';
import { squeeze } from '../flat/head.ts';
import { Tag } from '../flat/names.ts';
import { NATIVE_DIGITS, plainDigits } from '../values/locale.ts';
import { atEitherEnd, matchesOf } from '../values/matches.ts';
import { previousSibling, runAt, type Stretch } from '../values/nodes.ts';
import { languageOf } from '../values/page.ts';
import { type DayColumns, dayColumnsIn, gridsAround } from './day-columns.ts';
import { mentionsDays } from './day-words.ts';
import { TIME_RANGE } from './hour-tokens.ts';

const LINES_AROUND = 9;
/** In characters. Some range of a timetable stands this close to a day or a heading. */
const DAYS_WITHIN = 36;
/** Of a page that is a table of ranges, only its first and its last are looked at. */
const MOST_FROM_EACH_END = 1000;
const HAS_OWN_DIGITS = /ar|fa|ur|hi|mr|ne|bn|th|ja|zh|ko/;
const OTHER_DIGITS = new RegExp(`[${NATIVE_DIGITS}：]`);

function followsSpan(document: FlatDocument, element: Node): boolean {
  if (document.text.charCodeAt(document.textStart[element] - 1) <= 0x20) return false;
  return document.tag[previousSibling(document, element)] === Tag.span;
}

/** As in `8<sup>30</sup>`. */
function isRaisedMinutes(document: FlatDocument, element: Node): boolean {
  const { tag, text, textStart, textEnd } = document;
  return tag[element] === Tag.sup && /^\d[0-5][05]$/.test(text.slice(textStart[element] - 1, textEnd[element]));
}

function separatorBefore(document: FlatDocument, element: Node): string {
  if (isRaisedMinutes(document, element)) return ':';
  return followsSpan(document, element) ? ' ' : '';
}

/** A stretch of the page's text. Style sheets set neighbours such as `<span>Monday</span><span>closed</span>` apart. */
export function spacedBetween(document: FlatDocument, from: number, to: number): string {
  const { tag, end, size, text, textStart } = document;
  let [spaced, at] = ['', Math.max(0, from)];
  for (let node = at === 0 ? 1 : runAt(document, at - 1) + 1; node < size && textStart[node] < to; node++) {
    if (tag[node] === Tag.pre || tag[node] === Tag.code) node = end[node] - 1;
    else if (tag[node] !== Tag.text && textStart[node] >= at) {
      const separator = separatorBefore(document, node);
      if (separator === '') continue;
      spaced += text.slice(at, textStart[node]) + separator;
      at = textStart[node];
    }
  }
  return (spaced + text.slice(at, to)).replace(/[ \xa0]{2,}|\xa0/g, ' ');
}

export const splitLines = (text: string): string[] => text.split('\n').map(squeeze).filter(Boolean);

/** `siblings` follow one another. */
export function linesOf(document: FlatDocument, siblings: Node[]): string[] {
  return splitLines(spacedBetween(document, document.textStart[siblings[0]], document.textEnd[siblings[siblings.length - 1]]));
}

/** The text of stretches that follow one another, with a line for each day in place of a timetable that has the days across. */
function partsOf(document: FlatDocument, stretches: Stretch[], timetables: DayColumns[]): string[] {
  const waiting = timetables.toSorted((a, b) => b.start - a.start);
  const parts: string[] = [];
  let at = 0;
  for (const [from, to] of stretches) {
    at = Math.max(at, from);
    for (let next = waiting.at(-1); next && next.start < to; next = waiting.at(-1)) {
      waiting.pop();
      if (next.end <= at) continue;
      parts.push(spacedBetween(document, at, next.start), ...next.lines);
      at = next.end;
    }
    parts.push(spacedBetween(document, at, to));
  }
  return parts;
}

/**
 * The lines around each range of times. Most pages have none, and no line of them is made a string.
 * A page that `mayBeBusiness` is not trusted to name its language rightly.
 */
export function linesNearHours(document: FlatDocument, mayBeBusiness: boolean): string[] {
  const { text: written } = document;
  const language = /^[a-z]{2}\b/.exec(languageOf(document)?.toLowerCase() ?? '')?.[0] ?? 'en';
  // Digit for digit, so that places in the text stay the same.
  const text =
    (mayBeBusiness || HAS_OWN_DIGITS.test(language)) && OTHER_DIGITS.test(written)
      ? written.replace(new RegExp(OTHER_DIGITS, 'g'), plainDigits)
      : written;
  const stretches: Stretch[] = [];
  const columnsByGrid = new Map<Node, DayColumns[]>();
  let [taken, lineEnd] = [0, 0];
  for (const { index } of atEitherEnd(matchesOf(TIME_RANGE, text), MOST_FROM_EACH_END)) {
    if (index < lineEnd) continue;
    if (!mentionsDays(spacedBetween(document, index - DAYS_WITHIN, index + DAYS_WITHIN), language, mayBeBusiness)) continue;
    const grids = gridsAround(document, runAt(document, index));
    for (const grid of grids) if (!columnsByGrid.has(grid)) columnsByGrid.set(grid, dayColumnsIn(document, grid));
    const columns = grids.flatMap((grid) => columnsByGrid.get(grid) ?? []).find((one) => one.start <= index && index < one.end);
    lineEnd = text.indexOf('\n', index);
    let [start, end] = [columns?.start ?? index, columns?.end ?? index];
    for (let left = LINES_AROUND; left >= 0 && start > taken; left -= Number(text[start - 1] !== '\n'))
      start = text.lastIndexOf('\n', start - 1);
    for (let left = LINES_AROUND; left >= 0 && end >= 0; left -= Number(text[end + 1] !== '\n')) end = text.indexOf('\n', end + 1);
    if (end < 0) end = text.length;
    stretches.push([Math.max(start, taken), end]);
    taken = Math.max(taken, end);
    if (taken === text.length) break;
  }
  return splitLines(partsOf(document, stretches, [...columnsByGrid.values()].flat()).join('\n'));
}
