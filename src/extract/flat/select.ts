// CSS selectors on a flat document.
import { requireLazily } from '../../base/built.ts';
import type { FlatDocument, Node } from './document.ts';
import { Tag } from './names.ts';

type CssSelect = typeof import('css-select');

/** The elements that match, in document order. Throws if `css` is no selector. */
export function selectElements(document: FlatDocument, css: string): Node[] {
  // css-select takes a node that is falsy for none, so it gets each one's number plus one.
  const childLists = new Map<number, number[]>();
  const getChildren = (shifted: number): number[] => {
    let children = childLists.get(shifted);
    if (children) return children;
    children = [];
    for (let child = shifted; child < document.end[shifted - 1]; child = document.end[child]) children.push(child + 1);
    childLists.set(shifted, children);
    return children;
  };
  const adapter = {
    isTag: (shifted: number): shifted is number => document.tag[shifted - 1] !== Tag.text,
    getAttributeValue: (shifted: number, name: string) => document.attribute(shifted - 1, name),
    hasAttrib: (shifted: number, name: string) => document.attribute(shifted - 1, name) !== undefined,
    getChildren,
    getName: (shifted: number) => document.nameOf(shifted - 1),
    getParent: (shifted: number) => document.parent[shifted - 1] + 1 || null,
    getSiblings: (shifted: number) => (shifted === 1 ? [shifted] : getChildren(document.parent[shifted - 1] + 1)),
    getText: (shifted: number) => document.textOf(shifted - 1),
    removeSubsets: (nodes: number[]) => nodes,
  };
  const matches = (requireLazily('css-select') as CssSelect).compile<number, number>(css, { adapter, cacheResults: false });
  const found: Node[] = [];
  for (let node = 0; node < document.size; node++) if (document.tag[node] !== Tag.text && matches(node + 1)) found.push(node);
  return found;
}
