// Tabs. A row of labels says nothing once its panels stand one below the other, so each label goes before its own panel.
import type { FlatDocument, Node } from '../../flat/document.ts';
import { Tag } from '../../flat/names.ts';
import { Mark, type Marks } from './marks.ts';

const LONGEST_LABEL = 80;
const ANCESTORS_SEARCHED = 4;
/** A page of many rows of labels and no panels must not be searched again for each. */
const NODES_SEARCHED = 20_000;

/** The outermost elements with the mark, from one node up to another. */
function marked(document: FlatDocument, marks: Marks, mark: number, from: Node, limit: Node): Node[] {
  const found: Node[] = [];
  for (let node = from, searched = 0; node < limit && searched < NODES_SEARCHED; searched++) {
    const isMarked = marks.has(node, mark);
    if (isMarked) found.push(node);
    else if (mark === Mark.tabPanel && marks.has(node, Mark.tabList) && found.length > 0) break;
    node = isMarked ? document.end[node] : node + 1;
  }
  return found;
}

function panelsAfter(document: FlatDocument, marks: Marks, list: Node, count: number): Node[] {
  let holder = document.parent[list];
  for (let searched = 0; searched < ANCESTORS_SEARCHED && holder >= document.body; searched++, holder = document.parent[holder]) {
    const panels = marked(document, marks, Mark.tabPanel, document.end[list], document.end[holder]);
    if (panels.length > 0) return panels;
  }
  const siblings = document.children(document.parent[list]).filter((sibling) => sibling > list);
  return siblings.length === count ? siblings : siblings.slice(0, 1).flatMap((next) => document.children(next));
}

/** The label of each panel, or null if the element is no row of labels that pair off with panels. */
export function labelsByPanel(document: FlatDocument, marks: Marks, list: Node): Map<Node, Node> | null {
  const named = marked(document, marks, Mark.tabLabel, list + 1, document.end[list]);
  const labels = named.length > 0 ? named : document.children(list).filter((child) => document.lengthOf(child) > 0);
  const leadsAway = (link: Node): boolean => !/^(?:#|javascript:|$)/.test(document.attribute(link, 'href') ?? '');
  if (labels.length === 0 || labels.some((label) => document.lengthOf(label) > LONGEST_LABEL)) return null;
  if (document.all(Tag.a, list).some(leadsAway)) return null;
  const panels = panelsAfter(document, marks, list, labels.length);
  return panels.length === labels.length ? new Map(panels.map((panel, i) => [panel, labels[i]])) : null;
}
