import type { FlatDocument, Node } from '../../flat/document.ts';
import { headingLevel, Tag, tagSet } from '../../flat/names.ts';
import { type BlockReader, BOX } from './block-reader.ts';
import { countingOf, hidesMarkers, labelOf, ownMarkerOf } from './counting.ts';
import type { ListItem } from './format.ts';
import { signOfIcon } from './icons.ts';

const LISTS = tagSet('ul ol menu dir');

const numberIn = (value: string | undefined): number | undefined =>
  value !== undefined && /^\d{1,8}$/.test(value) ? Number(value) : undefined;

/** A `dl` that defines nothing, and only nests its links, is a table of contents. */
function isOutline({ tag, end, linkLength }: FlatDocument, list: Node): boolean {
  for (let child = list + 1; child < end[list]; child = end[child]) {
    const isSublist = tag[child + 1] === Tag.dl && end[child + 1] === end[child];
    if (tag[child] === Tag.dt ? linkLength[child] === 0 : !isSublist) return false;
  }
  return true;
}

/** The first element with which an item starts that passes the test, short of a list within it. */
function openingOf(document: FlatDocument, item: Node, test: (element: Node) => boolean): Node | undefined {
  for (let node = item + 1; node < document.end[item] && document.textStart[node] === document.textStart[item]; node++) {
    if (document.tag[node] === Tag.li) break;
    if (test(node)) return node;
  }
  return undefined;
}

/** Some engines make each section of a page an item. Its heading says more than a bullet would. */
function holdsSections(document: FlatDocument, list: Node): boolean {
  const item = list + 1;
  const mayBe = document.tag[item] === Tag.li && document.flags[item + 1] & BOX;
  return Boolean(mayBe) && openingOf(document, item, (element) => headingLevel(document.tag[element]) > 0) !== undefined;
}

export function isList(document: FlatDocument, element: Node): boolean {
  const tag = document.tag[element];
  if (tag === Tag.dl) return isOutline(document, element);
  return tag === Tag.ol || (LISTS[tag] === 1 && !holdsSections(document, element));
}

/** Undefined for an element that is neither a checkbox nor the icon of one. */
function tickOf(document: FlatDocument, element: Node): boolean | undefined {
  const tag = document.tag[element];
  if (tag === Tag.input && document.attribute(element, 'type') === 'checkbox') return document.attribute(element, 'checked') !== undefined;
  const sign = tag === Tag.i ? signOfIcon(document, element) : undefined;
  return sign === '☑' || sign === '☐' ? sign === '☑' : undefined;
}

/** Whether the box that an item starts with is ticked, if it starts with one. */
function taskState(document: FlatDocument, item: Node): boolean | undefined {
  if (document.tag[item + 1] === Tag.text) return undefined;
  const box = openingOf(document, item, (element) => tickOf(document, element) !== undefined);
  return box === undefined ? undefined : tickOf(document, box);
}

export function readList(reader: BlockReader, list: Node, style: number, href: string | undefined): void {
  const { document } = reader;
  const { tag, end, flags } = document;
  const isOrdered = tag[list] === Tag.ol;
  const step = isOrdered && document.attribute(list, 'reversed') !== undefined ? -1 : 1;
  let number = numberIn(document.attribute(list, 'start')) ?? (step > 0 ? 1 : document.children(list).length);
  const counting = isOrdered ? countingOf(document, list) : undefined;
  const hasOwnMarkers = hidesMarkers(document, list);
  const items: ListItem[] = [];
  let next = list + 1;
  // Text and inline elements that stand between items make an item together.
  const readItem = (): void => {
    const isBox = flags[next] & BOX;
    do {
      reader.readNode(next, style, href);
      next = end[next];
    } while (!isBox && next < end[list] && !(flags[next] & BOX));
  };
  while (next < end[list]) {
    const item = next;
    const own = hasOwnMarkers && tag[item] === Tag.li ? ownMarkerOf(document, item) : undefined;
    if (own) reader.omitted[own.element] = 1;
    const blocks = reader.nested(readItem);
    // A list set directly inside another belongs to the item before it.
    const owner = LISTS[tag[item]] || tag[item] === Tag.dd ? items.at(-1) : undefined;
    if (owner) {
      for (const block of blocks) owner.blocks.push(block);
      continue;
    }
    // With no item before it, it is only indented, and has no number of this list.
    if (LISTS[tag[item]]) {
      for (const block of blocks) reader.add(block);
      continue;
    }
    if (isOrdered) number = numberIn(document.attribute(item, 'value')) ?? number;
    const label = own ? own.label : labelOf(number, counting);
    const counted = isOrdered && !label ? Math.max(0, number) : undefined;
    if (blocks.length > 0) items.push({ blocks, label, number: own ? own.number : counted, isDone: taskState(document, item) });
    if (tag[item] === Tag.li || blocks.length > 0) number += step;
  }
  reader.add(reader.format.list(items));
}
