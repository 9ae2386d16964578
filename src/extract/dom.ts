// The tree that a browser builds, which schemas, `learn` and `select` read, and the questions they all ask of it.
import type { AnyNode, Document, Element, ParentNode, Text } from 'domhandler';
import { requireLazily } from '../base/built.ts';
import { subscript, superscript } from './content/scripts.ts';
import { squeeze } from './flat/head.ts';

export type { AnyNode, Document, Element, ParentNode, Text } from 'domhandler';
export { parseHtml } from '../scan/html-parser.ts';
export { squeeze } from './flat/head.ts';

// Node cannot require a module while an `import` of it is under way. The parser has to require these packages, so all do.
const domhandler: typeof import('domhandler') = requireLazily('domhandler');
export const { isComment, isTag, isText } = domhandler;

export const textNode = (data: string): Text => new domhandler.Text(data);

/** With the node's own tags. */
export function htmlOf(node: AnyNode): string {
  return (requireLazily('dom-serializer') as typeof import('dom-serializer')).render(node, { encodeEntities: 'utf8' });
}

export function nameSet(names: string): ReadonlySet<string> {
  return new Set(names.trim().split(/\s+/));
}

/** Elements whose content a reader never sees as text. */
export const UNSEEN: ReadonlySet<string> = nameSet('script style template head title svg iframe noembed noframes datalist');

/** Elements that start a new line. */
export const BLOCKS: ReadonlySet<string> = nameSet(`
  address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure footer form
  h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol option p pre section summary table tbody td tfoot th thead tr ul`);

/** The text that a reader sees in a node, on one line. Blocks and line breaks part words; scripts and styles within are left out. 2³² stays so. */
export function textOf(node: AnyNode): string {
  return squeeze(spacedText(node));
}

function shiftedText(element: Element): string {
  const shift = element.name === 'sup' ? superscript : subscript;
  return spacedText(element).replace(/\S(?:.*\S)?/s, (text) => shift(squeeze(text)));
}

function spacedText(node: AnyNode): string {
  if (isText(node)) return node.data;
  if (!('children' in node)) return '';
  let text = '';
  for (const child of node.children) {
    if (!isTag(child)) text += spacedText(child);
    else if (BLOCKS.has(child.name) || child.name === 'br') text += ` ${spacedText(child)} `;
    else if (child.name === 'sup' || child.name === 'sub') text += shiftedText(child);
    else if (!UNSEEN.has(child.name)) text += spacedText(child);
  }
  return text;
}

/** The node itself if nothing below it is unwanted, and otherwise a copy without those elements. */
export function pruned(node: AnyNode, isUnwanted: (element: Element) => boolean): AnyNode {
  if (!isTag(node) || !findElement(node, isUnwanted)) return node;
  const kept = node.children.filter((child) => !(isTag(child) && isUnwanted(child)));
  const children = kept.map((child) => pruned(child, isUnwanted));
  return new domhandler.Element(node.name, node.attribs, children);
}

/** The elements below `root` that pass `test`, in document order. The content of a `template` is not part of the page. */
export function findElements(root: ParentNode, test: (element: Element) => boolean, found: Element[] = []): Element[] {
  for (const child of root.children) {
    if (!isTag(child)) continue;
    if (test(child)) found.push(child);
    findElements(child, test, found);
  }
  return found;
}

export function findElement(root: ParentNode, test: (element: Element) => boolean): Element | null {
  for (const child of root.children) {
    if (!isTag(child)) continue;
    const found = test(child) ? child : findElement(child, test);
    if (found) return found;
  }
  return null;
}

export function childElements(parent: ParentNode): Element[] {
  return parent.children.filter(isTag);
}

export function parentElement(node: AnyNode): Element | null {
  return node.parent && isTag(node.parent) ? node.parent : null;
}

/** The `href` of the first `link` with this relation. */
export function linkHref(document: Document, relation: string): string | undefined {
  return findElement(document, ({ name, attribs }) => name === 'link' && attribs.rel?.toLowerCase() === relation)?.attribs.href;
}

function webUrl(href: string | undefined, base: string): string | null {
  const url = href === undefined ? null : URL.parse(href, base || undefined);
  return url && /^https?:$/.test(url.protocol) ? url.href : null;
}

/** What relative links are resolved against: the page's `<base>`, or else its URL. A saved file goes by its canonical URL. */
export function baseUrl(document: Document, url: string): string {
  const address = webUrl(url, '') ?? webUrl(linkHref(document, 'canonical'), '') ?? url;
  return webUrl(findElement(document, ({ name, attribs }) => name === 'base' && 'href' in attribs)?.attribs.href, address) ?? address;
}

/** The runs of text that a reader sees below `root`, in order, without the blank ones. */
export function textNodes(root: ParentNode, found: Text[] = []): Text[] {
  for (const child of root.children) {
    if (isText(child) && /\S/.test(child.data)) found.push(child);
    else if (isTag(child) && !UNSEEN.has(child.name)) textNodes(child, found);
  }
  return found;
}

/** The element just before or just after another, past any text between them. */
export function neighbourOf(element: Element, direction: 'prev' | 'next'): Element | null {
  let node = element[direction];
  while (node && !isTag(node)) node = node[direction];
  return node;
}

/** Whether an element holds at most `most` runs of text. It stops counting there, so it is cheap to ask of large ones. */
export function holdsFewTexts(root: ParentNode, most: number): boolean {
  let left = most;
  const isOver = (node: AnyNode): boolean =>
    isText(node) ? /\S/.test(node.data) && --left < 0 : isTag(node) && !UNSEEN.has(node.name) && node.children.some(isOver);
  return !root.children.some(isOver);
}
