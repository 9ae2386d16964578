// Values found by the words beside them. A label outlasts a redesign and an optional row, which a position does not.
import {
  type AnyNode,
  childElements,
  type Element,
  isTag,
  isText,
  nameSet,
  neighbourOf,
  type ParentNode,
  parentElement,
  type Text,
  textNode,
  textNodes,
  textOf,
  UNSEEN,
} from '../dom.ts';
import { endsInColon, labelKey, SEPARATOR, splitLabel } from '../values/label.ts';
import { columnUnder } from './columns.ts';
import { isEmptyLabel } from './empty-label.ts';

const LONGEST_LABEL = 60;
const MOST_TRIED = 50;
const CELLS = nameSet('td th');

function hasText(node: AnyNode): boolean {
  return isText(node) ? !SEPARATOR.test(node.data) : isTag(node) && !UNSEEN.has(node.name) && node.children.some(hasText);
}

function nextWithText(node: AnyNode): AnyNode | null {
  let next = node.next;
  while (next && !hasText(next)) next = next.next;
  return next;
}

function valueOfCell(cell: Element): AnyNode[] {
  const column = columnUnder(cell);
  if (column) return column;
  let next = cell.next;
  while (next && !(isTag(next) && (hasText(next) || !next.next))) next = next.next;
  if (next && hasText(next)) {
    const isNextLabel = next !== neighbourOf(cell, 'next') && endsInColon(textOf(next));
    return isNextLabel ? [] : [next];
  }
  // A cell alone in its row is a heading for the next row. A row with an empty cell has no value.
  const below = cell.parent && childElements(cell.parent).length === 1 && nextWithText(cell.parent);
  return below ? [below] : [];
}

/** The siblings after a label, up to the next one that looks like it. */
function untilNextLabel(label: AnyNode, first: AnyNode): AnyNode[] {
  const alike = (node: AnyNode): boolean =>
    isTag(node) && isTag(label) && node.name === label.name && node.attribs.class === label.attribs.class;
  if (endsInColon(textOf(first)) || (alike(first) && /^(dt|h\d|label)$/.test((first as Element).name))) return [];
  const nodes = [first];
  for (let next = first.next; next && !alike(next); next = next.next) {
    if (hasText(next) && endsInColon(textOf(next))) break;
    nodes.push(next);
  }
  return nodes;
}

/** The nodes that hold the value of the label in `text`: the rest of that text, the next cell, the column below, or what comes next. */
export function nodesAfterLabel(text: Text, scope: ParentNode): AnyNode[] {
  const { rest } = splitLabel(text.data);
  if (rest) return [textNode(rest)];
  for (let label: AnyNode | null = text; label && label !== scope; label = label.parent) {
    if (isTag(label) && CELLS.has(label.name)) return valueOfCell(label);
    const first = nextWithText(label);
    if (first) return isEmptyLabel(text, label) ? [] : untilNextLabel(label, first).map(withoutColon).filter(hasText);
  }
  return [];
}

/** In `<b>Colour</b>: red` the colon belongs to the label. */
function withoutColon(node: AnyNode): AnyNode {
  return isText(node) && /^\s*[:：]/.test(node.data) ? textNode(node.data.replace(/^\s*[:：]/, '')) : node;
}

const labelsByScope = new WeakMap<ParentNode, Map<string, Text[]>>();

/** The runs of text below `scope` that could be labels, by `labelKey`. */
export function labelsIn(scope: ParentNode): Map<string, Text[]> {
  let labels = labelsByScope.get(scope);
  if (labels) return labels;
  labels = new Map();
  for (const text of textNodes(scope)) {
    const key = labelKey(splitLabel(text.data).label);
    if (key.length > LONGEST_LABEL) continue;
    const same = labels.get(key) ?? [];
    labels.set(key, same);
    same.push(text);
  }
  labelsByScope.set(scope, labels);
  return labels;
}

const hasColon = (text: Text): boolean => /[:：]/.test(text.data);
const isLink = (text: Text): boolean => parentElement(text)?.name === 'a';

/** What follows the first such label that has a value. One with a colon is preferred, since menus and tabs use the same words. */
export function findLabelled(scope: ParentNode, label: string): AnyNode[] {
  const texts = labelsIn(scope).get(labelKey(label)) ?? [];
  const rank = (text: Text): number => (hasColon(text) ? 0 : isLink(text) ? 4 : 2) + (splitLabel(text.data).label === label ? 0 : 1);
  const ranked = texts.slice(0, MOST_TRIED).sort((a, b) => rank(a) - rank(b));
  for (const text of ranked) {
    // A menu's next entry is no value for a label that the page left empty.
    if (isLink(text) && hasColon(ranked[0]) && !hasColon(text)) continue;
    const nodes = nodesAfterLabel(text, scope);
    if (nodes.length > 0) return nodes;
  }
  return [];
}
