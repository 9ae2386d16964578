// The terms of API references. As headings they can be linked to, and they part a long page into its functions.
import { type FlatDocument, NO_NODE, type Node } from '../../flat/document.ts';
import { Flag, headingLevel, Tag } from '../../flat/names.ts';
import { Mark } from './marks.ts';

const LIST_OF_OBJECTS = /(?:^|\s)(?:def|first-def\w+|function|class|method|attribute|data|exception|option|member|macro|type)(?:\s|$)/;
const LONGEST_SIGNATURE = 2000;

/** A term with an anchor, whose definition has headings of its own. Those would else fall under the term before. */
function introducesHeadings(document: FlatDocument, term: Node): boolean {
  const { tag, flags, end } = document;
  const hasAnchor = (flags[term] | (tag[term + 1] === Tag.a ? flags[term + 1] : 0)) & Flag.named;
  if (!hasAnchor || tag[end[term]] !== Tag.dd) return false;
  const isCall = /^[\w.:]+ ?\(.*\)$/.test(document.textOf(term));
  return isCall || document.find(end[term], (element) => headingLevel(tag[element]) > 0) !== NO_NODE;
}

export function isSignature(document: FlatDocument, term: Node, marks: number): boolean {
  if (document.lengthOf(term) > LONGEST_SIGNATURE) return false;
  if (marks & Mark.signature) return true;
  if (introducesHeadings(document, term)) return true;
  if (!(document.flags[term] & Flag.named)) return false;
  if (LIST_OF_OBJECTS.test(document.attribute(document.parent[term], 'class') ?? '')) return true;
  const code = document.find(term, (element) => document.tag[element] === Tag.code);
  return code !== NO_NODE && /^[^\s(]+\(.*\)/.test(document.textOf(term));
}
