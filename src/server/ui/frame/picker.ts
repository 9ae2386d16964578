// The only script in the Teach screen's frame, which has no origin and no network. It draws the page that it is sent,
// and says what was pointed at.
import type { FromFrame, Highlight, ToFrame } from '../../lesson-shapes.ts';
import { bringIntoView, type Drawn, draw } from './draw.ts';
import { linesOf, Overlay } from './overlay.ts';

const overlay = new Overlay();
let drawn: Drawn | undefined;
let isFirstLook = true;

const tell = (message: FromFrame): void => parent.postMessage(message, location.origin);

/** The text or the picture under the pointer. A link that is stretched over a whole card does not hide what is beneath it. */
function nodeAt({ clientX: x, clientY: y }: MouseEvent): Node | null {
  const isUnder = ({ left, right, top, bottom }: DOMRect): boolean => x >= left && x <= right && y >= top && y <= bottom;
  const stack = document.elementsFromPoint(x, y).filter((element) => drawn?.ids.has(element) && !element.matches('html, body'));
  for (const element of [...stack, document.body]) {
    if (element instanceof HTMLImageElement) return element;
    const run = [...element.childNodes].find((child) => child instanceof Text && child.data.trim() && linesOf(child).some(isUnder));
    if (run) return drawn?.withParts.has(element) ? run : element;
  }
  return stack.at(0) ?? null;
}

function pick(event: MouseEvent): void {
  event.preventDefault();
  // A double click has picked already.
  if (event.detail > 1) return;
  const selection = getSelection();
  const text = selection?.toString().trim() || undefined;
  const node = text ? selection?.getRangeAt(0).commonAncestorContainer : nodeAt(event);
  const id = node ? drawn?.ids.get(node) : undefined;
  selection?.removeAllRanges();
  if (id !== undefined) tell({ node: id, text });
}

function highlight(highlights: Highlight[]): void {
  overlay.outlines = highlights.map((one) => ({ ...one, nodes: one.nodes.flatMap((id) => drawn?.nodes.get(id) ?? []) }));
  const first = overlay.outlines.find(({ colour }) => colour !== null)?.nodes.at(0);
  const element = first instanceof Element ? first : first?.parentElement;
  if (!element || !isFirstLook) return;
  isFirstLook = false;
  bringIntoView(element);
}

addEventListener('message', ({ source, data }: MessageEvent<ToFrame>) => {
  if (source !== parent) return;
  if ('page' in data) {
    drawn = draw(data.page, data.isPlain);
    isFirstLook = true;
  } else {
    highlight(data.highlights);
  }
  overlay.redraw();
});

function hover(node: Node | null): void {
  if (node === overlay.hovered) return;
  overlay.hovered = node;
  overlay.redraw();
}

addEventListener('mousemove', (event) => hover(nodeAt(event)));
addEventListener('mouseout', ({ relatedTarget }) => relatedTarget || hover(null));
addEventListener('blur', () => hover(null));
addEventListener('click', pick, true);
for (const type of ['auxclick', 'submit', 'dragstart']) addEventListener(type, (event) => event.preventDefault(), true);
for (const type of ['scroll', 'resize', 'load']) addEventListener(type, () => overlay.redraw(), true);
addEventListener('keydown', ({ key }) => key === 'Escape' && tell({ escape: true }));
tell({ ready: true });
