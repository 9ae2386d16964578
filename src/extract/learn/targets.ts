// Where on a page an example value stands.
import {
  type AnyNode,
  type Element,
  findElements,
  isTag,
  isText,
  type ParentNode,
  parentElement,
  squeeze,
  textNodes,
  textOf,
} from '../dom.ts';
import type { PageContext } from '../schema/page-context.ts';

export interface Target {
  /** An element or a run of text. */
  node: AnyNode;
  attr?: string;
  isLink?: boolean;
  /** The text on either side, when the value is only a part of what the node says. */
  around?: { before: string; after: string };
}

const MOST_TARGETS = 8;

/** People retype values: case, the shape of quotes and dashes, raised digits and a separator at either end do not count. */
export function looseKey(text: string): string {
  return evened(squeeze(text.replace(/[\u00ad\u200b-\u200f]/g, '')).normalize()).replace(/^[\s:,;|·]{1,9}|[\s:,;|·]{1,9}$/g, '');
}

/** Keeps each character in its place. */
function evened(text: string): string {
  return text
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[–—]/g, '-')
    .replace(/[⁰¹²³⁴-⁹₀-₉]/g, (digit) => digit.normalize('NFKC'))
    .replace(/[^İ]+/g, (run) => run.toLowerCase());
}

function around(text: string, key: string): Target['around'] {
  const lower = evened(text);
  const joins = (a = '', b = ''): boolean => /^(\p{LC}{2}|\d\d)$/u.test(a + b);
  for (let at = lower.indexOf(key); at >= 0; at = lower.indexOf(key, at + 1)) {
    const end = at + key.length;
    if (!joins(lower[at - 1], key[0]) && !joins(key.at(-1), lower[end])) return { before: text.slice(0, at), after: text.slice(end) };
  }
  return undefined;
}

/** The smallest nodes whose text holds the key. */
function holdersOf(parent: ParentNode, key: string, shown: Set<AnyNode>): AnyNode[] {
  return parent.children.flatMap((child) => {
    if (!shown.has(child) || !looseKey(textOf(child)).includes(key)) return [];
    const inner = isTag(child) ? holdersOf(child, key, shown) : [];
    return inner.length > 0 ? inner : [child];
  });
}

function attributeTargets(elements: Element[], key: string, page: PageContext): Target[] {
  return elements.flatMap((node) =>
    Object.entries(node.attribs).flatMap(([attr, value]): Target[] => {
      if (/^(class|style|on.*)$/.test(attr) || value.length > 5000) return [];
      if (looseKey(value) === key) return [{ node, attr }];
      return /href|src/.test(attr) && /^https?:/.test(key) && looseKey(page.resolve(value)) === key ? [{ node, attr, isLink: true }] : [];
    }),
  );
}

/** Nodes that say exactly the value come first, then attributes, then the shortest texts that contain it. */
export function findTargets(scope: ParentNode, value: string, page: PageContext): Target[] {
  const key = looseKey(value);
  if (!key) return [];
  const shown = new Set<AnyNode>();
  for (const text of textNodes(scope)) for (let node: AnyNode | null = text; node && !shown.has(node); node = node.parent) shown.add(node);
  const elements = [...(isTag(scope) ? [scope] : []), ...findElements(scope, () => true)];
  const holders = [...holdersOf(scope, key, shown), ...elements.filter(({ name }) => name === 'title')].map((node) => ({
    node,
    text: textOf(node),
  }));
  const whole = holders.filter(({ text }) => looseKey(text) === key).map(({ node }) => ({ node }));
  const parts = holders
    .filter(({ text }) => looseKey(text) !== key)
    .sort((a, b) => a.text.length - b.text.length)
    .map(({ node, text }) => ({ node, around: around(text, key) }))
    .filter((target) => target.around);
  return [whole, attributeTargets(elements, key, page), parts].flatMap((targets, i) =>
    targets.slice(0, i === 0 ? MOST_TARGETS : MOST_TARGETS / 2),
  );
}

/** The element that a selector must name to reach a target. */
export function elementOf({ node }: Target): Element | null {
  return isText(node) ? parentElement(node) : isTag(node) ? node : null;
}
