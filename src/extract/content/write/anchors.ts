// The fragment that takes a browser to a heading.
import type { FlatDocument, Node } from '../../flat/document.ts';
import { Tag } from '../../flat/names.ts';
import { elementsById } from '../read/footnotes.ts';

/** A converted PDF gives all the headings of a page this id. */
const PDF_PAGE = /^page=\d+$/;
const MOST_LOOKED_AT = 20;

/** `after` is the last text before the heading. Null if nothing at the heading has an id. */
export function anchorOf(document: FlatDocument, heading: Node, after: Node): string | null {
  const within = Array.from({ length: Math.min(MOST_LOOKED_AT, document.end[heading] - heading) }, (_, i) => heading + i);
  const before = Array.from({ length: Math.min(MOST_LOOKED_AT, heading - Math.max(after, document.body) - 1) }, (_, i) => heading - 1 - i);
  const around = before.filter((node) => document.holds(node, heading));
  const empty = before.filter((node) => document.lengthOf(node) === 0);
  for (const node of [...within, ...around, ...empty]) {
    if (document.tag[node] === Tag.text) continue;
    const id = document.attribute(node, 'id') ?? document.attribute(node, 'name');
    if (id && (elementsById(document).get(id) === node || PDF_PAGE.test(id))) return id;
  }
  return null;
}
