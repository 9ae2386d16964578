// Learning holds the trees of many pages at once. A long list teaches no more than its ends do, so its middle is never parsed.
import type { FlatDocument, Node } from '../flat/document.ts';
import { Tag } from '../flat/names.ts';
import { LONGEST_COUNTED } from './selectors.ts';
import { looseKey } from './targets.ts';

export interface Shortened {
  html: string;
  /** The elements and runs of text that are left. */
  nodes: number;
  isShorter: boolean;
}

/** More than any rule counts, so that a position from either end means the same on the whole page. */
const KEPT_AT_EACH_END = LONGEST_COUNTED + 1;
const KEPT_FOR_EACH_VALUE = 8;

/** Makes a test of whether an element shows or mentions a wanted value, which passes a few elements for each. */
function holderOf(document: FlatDocument, wanted: string[]): (element: Node) => boolean {
  const left = new Map(wanted.map((value) => [looseKey(value), KEPT_FOR_EACH_VALUE]));
  return (element) => {
    if (left.size === 0) return false;
    const markup = document.source.toString(undefined, document.sourceStart[element], document.contentEnd[element]);
    const text = looseKey(`${document.textOf(element)} ${markup}`);
    const held = [...left].filter(([key]) => text.includes(key));
    for (const [key, count] of held) {
      if (count > 1) left.set(key, count - 1);
      else left.delete(key);
    }
    return held.length > 0;
  };
}

/** The children of one tag and class, but for those at either end. */
function middleChildren(document: FlatDocument, parent: Node): Node[] {
  const kinds = new Map<string, Node[]>();
  for (const child of document.children(parent)) {
    const kind = `${document.tag[child]} ${document.classKey[child]}`;
    const twins = kinds.get(kind) ?? [];
    kinds.set(kind, twins);
    twins.push(child);
  }
  return [...kinds.values()].flatMap((twins) => twins.slice(KEPT_AT_EACH_END, -KEPT_AT_EACH_END));
}

/** A page's markup without the middle of each long list. Items that hold a `wanted` value stay. */
export function shortenLists(document: FlatDocument, wanted: string[] = []): Shortened {
  const { source, sourceStart, end, tag, size } = document;
  const isWanted = holderOf(document, wanted);
  const spare = new Set<Node>();
  const pieces: Buffer[] = [];
  let [at, nodes] = [0, size];
  for (let node = document.body; node < size; node++) {
    if (spare.has(node) && !isWanted(node)) {
      // A later item always follows. The end tag lies before that, and so does any space.
      const next = end[node] + Number(tag[end[node]] === Tag.text && document.textOf(end[node]) === '');
      if (sourceStart[node] > at) pieces.push(source.subarray(at, sourceStart[node]));
      at = sourceStart[next];
      nodes -= next - node;
      node = next - 1;
    } else if (end[node] - node > 2 * KEPT_AT_EACH_END) {
      for (const child of middleChildren(document, node)) spare.add(child);
    }
  }
  return { html: Buffer.concat([...pieces, source.subarray(at)]).toString(), nodes, isShorter: nodes < size };
}
