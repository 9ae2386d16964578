// A page's text as lines, one for each block and cell.

import type { FlatDocument, Node } from '../flat/document.ts';
import { squeeze } from '../flat/head.ts';
import { Tag } from '../flat/names.ts';
import { plainDigits } from '../values/locale.ts';
import { matchesOf } from '../values/matches.ts';
import { TIME_RANGE } from './hour-tokens.ts';

const LINES_AROUND = 9;

/** The text from one node to the end of a later sibling. Style sheets set neighbours such as `<span>Monday</span><span>closed</span>` apart. */
export function spacedText(document: FlatDocument, first: Node, last: Node = first): string {
  const { tag, end, parent, text, textStart, textEnd } = document;
  let [spaced, at] = ['', textStart[first]];
  for (let node = first + 1; node < end[last]; node++) {
    if (tag[node] === Tag.pre || tag[node] === Tag.code) node = end[node] - 1;
    else if (tag[node] !== Tag.text && textStart[node] > at && followsSpan(node)) {
      spaced += `${text.slice(at, textStart[node])} `;
      at = textStart[node];
    }
  }
  return spaced + text.slice(at, textEnd[last]);

  function followsSpan(element: Node): boolean {
    let before = element - 1;
    if (before === parent[element]) return false;
    while (parent[before] !== parent[element]) before = parent[before];
    return tag[before] === Tag.span && text.charCodeAt(textStart[element] - 1) > 0x20;
  }
}

const splitLines = (text: string): string[] => text.split('\n').map(squeeze).filter(Boolean);

/** `siblings` follow one another. */
export function linesOf(document: FlatDocument, siblings: Node[]): string[] {
  return splitLines(spacedText(document, siblings[0], siblings.at(-1)));
}

/** The lines around each range of times. Most pages have none, and no line of them is made a string. */
export function linesNearHours(document: FlatDocument): string[] {
  const spaced = spacedText(document, 0);
  const text = /[٠-๙０-９]/.test(spaced) ? spaced.split('\n').map(plainDigits).join('\n') : spaced;
  const parts: string[] = [];
  let [taken, lineEnd] = [0, 0];
  for (const { index } of matchesOf(TIME_RANGE, text)) {
    if (index < lineEnd) continue;
    lineEnd = text.indexOf('\n', index);
    let [start, end] = [index, index];
    for (let left = LINES_AROUND; left >= 0 && start > taken; left -= Number(text[start - 1] !== '\n'))
      start = text.lastIndexOf('\n', start - 1);
    for (let left = LINES_AROUND; left >= 0 && end >= 0; left -= Number(text[end + 1] !== '\n')) end = text.indexOf('\n', end + 1);
    if (end < 0) end = text.length;
    parts.push(text.slice(Math.max(start, taken), end));
    taken = Math.max(taken, end);
    if (taken === text.length) break;
  }
  return splitLines(parts.join('\n'));
}
