// What stands before the items of a list: letters and numerals, or markers that the page writes out itself.
import { type FlatDocument, NO_NODE, type Node } from '../../flat/document.ts';
import { Tag } from '../../flat/names.ts';

const ROMAN_UNITS = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];
const NAMED_COUNTING = /(?:^|[\s:])(lower|upper)-?(alpha|latin|roman)(?![\w-])/;
const NO_MARKER = /list-style(?:-type)?:\s*none/;
const MARKER = /^(?:\(?(\d{1,8})[.)]|\(?([a-z]|[ivx]{2,6})[.)]|[•◦∗·])$/i;

export interface OwnMarker {
  element: Node;
  number: number | undefined;
  label: string | undefined;
}

/** As the `type` of an `ol` has it. A style overrules that, and some engines give only a class. */
export function countingOf(document: FlatDocument, list: Node): string | undefined {
  const named = NAMED_COUNTING.exec(`${document.attribute(list, 'style') ?? ''} ${document.attribute(list, 'class') ?? ''}`);
  if (!named) return document.attribute(list, 'type');
  const first = named[2] === 'roman' ? 'i' : 'a';
  return named[1] === 'upper' ? first.toUpperCase() : first;
}

/** The text may refer to "item (b)". Past the end of the alphabet, or of the numerals here, numbers do. */
export function labelOf(number: number, counting: string | undefined): string | undefined {
  if (counting === undefined || number < 1) return undefined;
  const roman = number < 40 ? 'x'.repeat(number / 10) + ROMAN_UNITS[number % 10] : undefined;
  const label = /^a$/i.test(counting) ? 'abcdefghijklmnopqrstuvwxyz'[number - 1] : /^i$/i.test(counting) ? roman : undefined;
  return counting === counting.toLowerCase() ? label : label?.toUpperCase();
}

/** Whether a list's first item turns the browser's marker off. */
export function hidesMarkers(document: FlatDocument, list: Node): boolean {
  const item = document.tag[list + 1] === Tag.text ? list + 2 : list + 1;
  return item < document.end[list] && NO_MARKER.test(document.attribute(item, 'style') ?? '');
}

/** The `span` with which an item starts, if it holds only a number, a letter or a bullet. */
export function ownMarkerOf(document: FlatDocument, item: Node): OwnMarker | undefined {
  const element = document.find(item, () => true);
  const isFirst = element !== NO_NODE && document.text.slice(document.textStart[item], document.textStart[element]).trim() === '';
  const found = isFirst && document.tag[element] === Tag.span ? MARKER.exec(document.textOf(element)) : null;
  return found ? { element, number: found[1] === undefined ? undefined : Number(found[1]), label: found[2] } : undefined;
}
