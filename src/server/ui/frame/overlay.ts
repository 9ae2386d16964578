// The boxes that are drawn over the page: around each field's values, each record, and whatever is under the pointer.
import { FIELD_COLOURS } from '../teach/colours.ts';

export interface Outline {
  label: string;
  colour: number | null;
  nodes: Node[];
}

const STYLES = `
  div { position: fixed; z-index: 2147483647; box-sizing: border-box; border: 2px solid var(--colour); border-radius: 4px;
    background: color-mix(in srgb, var(--colour) 12%, transparent); pointer-events: none; }
  .record { border: 1px dashed #7a8590; background: none; }
  .hover { --colour: #181d22; border-style: dashed; outline: 1px solid #ffffff; background: none; }
  span { position: absolute; bottom: 100%; left: -2px; padding: 0 5px; border-radius: 4px 4px 0 0; background: var(--colour);
    color: #ffffff; font: 600 11px/15px system-ui, sans-serif; white-space: nowrap; }
  .beside { top: -2px; bottom: auto; left: 100%; border-radius: 0 4px 4px 0; }`;
const GAP = 3;

function contentsOf(node: Node): Range {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range;
}

/** A line by line outline of a run of text, or of all that an element holds. */
export const linesOf = (node: Node): DOMRect[] => [...contentsOf(node).getClientRects()];

function boundsOf(node: Node, isRecord: boolean): DOMRect {
  // A heading is as wide as the page, and its words are what is meant.
  const isWhole = node instanceof Element && (isRecord || !node.textContent?.trim());
  return (isWhole ? node : contentsOf(node)).getBoundingClientRect();
}

export class Overlay {
  outlines: Outline[] = [];
  hovered: Node | null = null;
  private readonly host = document.createElement('dragline-overlay');
  private readonly shadow = this.host.attachShadow({ mode: 'open' });
  private readonly styles = Object.assign(document.createElement('style'), { textContent: STYLES });

  constructor() {
    this.host.style.cssText = 'all: initial !important';
  }

  redraw(): void {
    if (!this.host.isConnected) document.documentElement.append(this.host);
    const boxes = this.outlines.flatMap(({ label, colour, nodes }) => {
      const inView = nodes.flatMap((node) => this.boxAround(node, colour === null ? 'record' : 'field') ?? []);
      for (const box of colour === null ? [] : inView)
        box.style.setProperty('--colour', FIELD_COLOURS[(colour ?? 0) % FIELD_COLOURS.length]);
      if (label) inView[0]?.append(Object.assign(document.createElement('span'), { textContent: label }));
      return inView;
    });
    this.shadow.replaceChildren(this.styles, ...boxes, (this.hovered && this.boxAround(this.hovered, 'hover')) ?? '');
    this.uncoverValues();
  }

  /** In a table, the place above a value is the last row's value, so the label goes beside. */
  private uncoverValues(): void {
    const values = [...this.shadow.querySelectorAll('.field')].map((box) => box.getBoundingClientRect());
    const covering = [...this.shadow.querySelectorAll('span')].filter((label) => {
      const { left, right, top, height } = label.getBoundingClientRect();
      const middle = top + height / 2;
      return values.some((value) => value.left < right && value.right > left && value.top < middle && value.bottom > middle);
    });
    for (const label of covering) label.className = 'beside';
  }

  /** Null for a node that is out of view. */
  private boxAround(node: Node, look: string): HTMLElement | null {
    const { left, top, width, height, bottom } = boundsOf(node, look === 'record');
    if (width === 0 || bottom < 0 || top > innerHeight) return null;
    const box = Object.assign(document.createElement('div'), { className: look });
    box.style.cssText = `left: ${left - GAP}px; top: ${top - GAP}px; width: ${width + 2 * GAP}px; height: ${height + 2 * GAP}px`;
    return box;
  }
}
