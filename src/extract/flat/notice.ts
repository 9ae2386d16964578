// What a page says to a browser that runs no scripts.
import { type FlatDocument, NO_NODE, type Node } from './document.ts';
import { Tag } from './names.ts';

/** In characters. Forums serve their whole content in a longer `noscript`, headline and all. */
const LONGEST_NOTICE = 300;

/** Whether a node is part of a notice such as "JavaScript is off". */
export function isNotice(document: FlatDocument, node: Node): boolean {
  const fallback = document.closest(node, (outer) => document.tag[outer] === Tag.noscript);
  return fallback !== NO_NODE && document.lengthOf(fallback) <= LONGEST_NOTICE;
}
