// Builds a stored page from its tree, node by node. No string ever becomes markup.
import type { ShownElement, ShownPage, ShownText } from '../../lesson-shapes.ts';

const HTML = 'http://www.w3.org/1999/xhtml';

/** Anything can be pointed at, a missing picture too, and nothing moves or holds the page still. */
const ALWAYS = `
  *, ::before, ::after { animation: none !important; transition: none !important; }
  * { pointer-events: auto !important; user-select: text !important; cursor: crosshair !important; }
  html { overflow: auto !important; }
  html, body { visibility: visible !important; opacity: 1 !important; }
  img:not([src]) { display: inline-block; min-width: 28px; min-height: 28px; background: #e8ebee; color: #626c76; font-size: 11px; }`;
/** In a layer, so that any style of the page's own wins. */
const DEFAULTS = `@layer {
  html { background: #ffffff; color: #181d22; font: 15px/1.5 system-ui, sans-serif; }
}`;
const UNSTYLED = `@layer {
  body { margin: 16px 20px; }
  img { max-width: 240px; max-height: 240px; object-fit: contain; }
  svg { max-width: 24px; max-height: 24px; }
  td, th { padding: 2px 8px; }
}`;

export interface Drawn {
  nodes: Map<number, Node>;
  ids: Map<Node, number>;
  withParts: Set<Node>;
}

/** Pages have attributes that a parser takes and the DOM refuses, such as `@click`. */
function setIfValid(element: Element, name: string, value: string): void {
  try {
    element.setAttribute(name, value);
  } catch {
    // No style could have named it.
  }
}

function styleOf(css: string): HTMLStyleElement {
  return Object.assign(document.createElement('style'), { textContent: css });
}

/** No script will ever close a banner that covers the page, so it takes its place among the rest. */
function unpinBanners(): void {
  const pinned = [...document.querySelectorAll<HTMLElement>('body *')].filter((element) => getComputedStyle(element).position === 'fixed');
  for (const element of pinned) element.style?.setProperty('position', 'static', 'important');
}

export function bringIntoView(element: Element | null | undefined): void {
  const top = element?.getBoundingClientRect().top ?? 0;
  if (top < 0 || top > innerHeight * 0.9) scrollBy({ top: top - innerHeight / 4, behavior: 'instant' });
}

/** A plain page has none of its own styles, so that nothing on it is hidden or covered. */
export function draw({ root, missingStyles }: ShownPage, isPlain: boolean): Drawn {
  const drawn: Drawn = { nodes: new Map(), ids: new Map(), withParts: new Set() };

  function elementOf({ tag, namespace = HTML, attributes, children, hasParts }: ShownElement): Element {
    const element = document.createElementNS(namespace, tag);
    for (const [name, value] of attributes) {
      if (!isPlain || (name !== 'style' && name !== 'hidden')) setIfValid(element, name, value);
    }
    if (element instanceof HTMLDetailsElement) element.open = true;
    if (hasParts) drawn.withParts.add(element);
    const content = new DocumentFragment();
    if (!isPlain || tag !== 'style') for (const child of children) content.append(nodeOf(child));
    element.append(content);
    return element;
  }
  function nodeOf(shown: ShownElement | ShownText): Node {
    const node = 'tag' in shown ? elementOf(shown) : document.createTextNode(shown.text);
    drawn.nodes.set(shown.id, node);
    drawn.ids.set(node, shown.id);
    return node;
  }

  document.documentElement.replaceWith(nodeOf(root));
  document.head.prepend(styleOf(ALWAYS + DEFAULTS + (isPlain || missingStyles > 0 ? UNSTYLED : '')));
  unpinBanners();
  scrollTo(0, 0);
  // Without its styles, a page begins with screens of menus.
  const isShown = (heading: HTMLElement): boolean => heading.offsetHeight > 1 && Boolean(heading.textContent?.trim());
  bringIntoView([...document.querySelectorAll('h1')].find(isShown));
  return drawn;
}
