// What values are read against: a page's address, its language and its runs of text.
import { isTag, isText, type Text } from 'domhandler';
import {
  type AnyNode,
  BLOCKS,
  baseUrl,
  childElements,
  type Document,
  type Element,
  findElements,
  type ParentNode,
  squeeze,
  UNSEEN,
} from '../dom.ts';

/** Remembers one answer for each document, for as long as the document lives. */
export function perDocument<Answer>(compute: (document: Document) => Answer): (document: Document) => Answer {
  const answers = new WeakMap<Document, { answer: Answer }>();
  return (document) => {
    const known = answers.get(document) ?? { answer: compute(document) };
    answers.set(document, known);
    return known.answer;
  };
}

export function languageOf(document: Document): string | null {
  const attributes = childElements(document)[0]?.attribs;
  return attributes?.lang || attributes?.['xml:lang'] || null;
}

const statedUrls = perDocument((document) =>
  findElements(
    document,
    ({ name, attribs }) => (name === 'link' && attribs.rel === 'canonical') || (name === 'meta' && attribs.property === 'og:url'),
  ).map(({ attribs }) => attribs.href ?? attribs.content ?? ''),
);

const isWebUrl = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);

/** The addresses of a page: where it was fetched, then where it says that it lives. A saved file has only the latter. */
export function addressesOf(document: Document, url: string): string[] {
  return [url, ...statedUrls(document)].filter(isWebUrl);
}

/** Makes a page's links absolute. A link stays as written when nothing says where the page lives. */
export function linkResolver(document: Document, url: string): (link: string) => string {
  let base: string | undefined;
  return (link) => {
    base ??= baseUrl(document, addressesOf(document, url)[0] ?? '');
    return URL.parse(link, base || undefined)?.href ?? link.trim();
  };
}

/** The runs of text that a reader sees below `root`, in order, without the blank ones. */
export function textNodes(root: ParentNode, found: Text[] = []): Text[] {
  for (const child of root.children) {
    if (isText(child) && /\S/.test(child.data)) found.push(child);
    else if (isTag(child) && !UNSEEN.has(child.name)) textNodes(child, found);
  }
  return found;
}

export const pageTexts: (document: Document) => Text[] = perDocument((document) => textNodes(document));

function brokenText(node: AnyNode): string {
  if (isText(node)) return node.data.replaceAll('\n', ' ');
  if (!('children' in node) || (isTag(node) && UNSEEN.has(node.name))) return '';
  const text = node.children.map(brokenText).join('');
  if (!isTag(node)) return text;
  // Style sheets set neighbours such as <span>Monday</span><span>closed</span> apart.
  return BLOCKS.has(node.name) || node.name === 'br'
    ? `\n${text}\n`
    : node.name === 'span' && node.next && isTag(node.next)
      ? `${text} `
      : text;
}

/** The text of some nodes, with a line for each block and cell. */
export function linesOf(nodes: AnyNode[]): string[] {
  return nodes.map(brokenText).join('').split('\n').map(squeeze).filter(Boolean);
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
