// Ways to the few nodes of a flat document that may hold a value, which make no string of the others.
import { bytesAsText, type FlatDocument, NO_NODE, type Node, perDocument } from '../flat/document.ts';
import { Tag, tagSet } from '../flat/names.ts';

const SPACE = 0x20;
const CODE = tagSet('pre code kbd samp tt');

export function flagged(document: FlatDocument, flag: number): Node[] {
  const { flags, size } = document;
  const found: Node[] = [];
  for (let node = 0; node < size; node++) if (flags[node] & flag) found.push(node);
  return found;
}

/** A node's part of the page's text, with its spaces and line feeds. */
export function rawText(document: FlatDocument, node: Node): string {
  return document.text.slice(document.textStart[node], document.textEnd[node]);
}

/** Whether a node is a run of text that is not blank. */
export function isRun({ tag, text, textStart, textEnd }: FlatDocument, node: Node): boolean {
  if (tag[node] !== Tag.text) return false;
  for (let at = textStart[node]; at < textEnd[node]; at++) if (text.charCodeAt(at) > SPACE) return true;
  return false;
}

/** The runs of text that a reader sees, in order. */
export const runsOf: (document: FlatDocument) => Node[] = perDocument((document) => {
  const runs: Node[] = [];
  for (let node = 0; node < document.size; node++) if (isRun(document, node)) runs.push(node);
  return runs;
});

/** Whether an element holds at most `most` runs of text. It stops counting there, so it is cheap to ask of large ones. */
export function holdsFewRuns(document: FlatDocument, element: Node, most: number): boolean {
  let left = most;
  for (let node = element + 1; node < document.end[element]; node++) if (isRun(document, node) && --left < 0) return false;
  return true;
}

/** Places in the page's text. */
export type Stretch = [from: number, to: number];

/** The last node whose value in a column that never falls is at most `place`. */
export function lastStartingBy(starts: ArrayLike<number>, place: number): Node {
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (starts[middle] <= place) low = middle;
    else high = middle;
  }
  return low;
}

/** The run that holds this character of the page's text. */
export function runAt(document: FlatDocument, place: number): Node {
  return lastStartingBy(document.textStart, place);
}

/** The elements in whose start tag a global pattern of ASCII matches. One search of the page costs far less than reading each class. */
export function elementsMentioning(document: FlatDocument, pattern: RegExp): Node[] {
  const found = new Set<Node>();
  for (const { index } of bytesAsText(document).matchAll(pattern)) {
    const node = lastStartingBy(document.sourceStart, index);
    if (index < document.contentStart[node]) found.add(node);
  }
  return [...found];
}

/** From the parent outwards. */
export function ancestorsOf({ parent }: FlatDocument, node: Node, most = Number.POSITIVE_INFINITY): Node[] {
  const ancestors: Node[] = [];
  for (let element = parent[node]; element !== NO_NODE && ancestors.length < most; element = parent[element]) ancestors.push(element);
  return ancestors;
}

export function codeAround(document: FlatDocument, node: Node): Node {
  return document.closest(node, (outer) => CODE[document.tag[outer]] === 1);
}

export function isInCode(document: FlatDocument, node: Node): boolean {
  return codeAround(document, node) !== NO_NODE;
}

export function nextSibling({ end, parent }: FlatDocument, node: Node): Node {
  return parent[node] !== NO_NODE && end[node] < end[parent[node]] ? end[node] : NO_NODE;
}

export function previousSibling(document: FlatDocument, node: Node): Node {
  const { parent } = document;
  return node - 1 === parent[node] ? NO_NODE : document.closest(node - 1, (outer) => parent[outer] === parent[node]);
}

/** The element just before or just after another, past any text between them. */
export function neighbourOf(document: FlatDocument, element: Node, step: typeof nextSibling): Node {
  let node = step(document, element);
  while (node !== NO_NODE && document.tag[node] === Tag.text) node = step(document, node);
  return node;
}
