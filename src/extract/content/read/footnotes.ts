// Footnotes: which links refer to one, which element holds it, and which of its parts only lead back.
import { type FlatDocument, NO_NODE, type Node, perDocument } from '../../flat/document.ts';
import { Flag, headingLevel, Tag } from '../../flat/names.ts';
import { isInCode } from '../../values/nodes.ts';
import { Mark, type Marks } from './marks.ts';

export const LONGEST_REFERENCE = 12;
/** Among the omitted nodes, one that the user has named. Any other comes back with a note that the content refers to. */
export const BY_USER = 2;
const NOTE_ID =
  /^(?:user-content-)?(?:fn(?!ref|\.\D)|sd(?:foot|end)note\d+(?:sym|$)|_?ftn(?!ref)|_?footnote(?![-_]?ref)|foot\d|cite_note|endnote)/i;
const BACK_SIGN = /^(?:[↩↑^⤴⏎]\ufe0e?\ufe0f?\d*|back)$/i;
const ANCESTORS_ASKED = 4;

/** The element that each fragment leads to. */
export const elementsById: (document: FlatDocument) => ReadonlyMap<string, Node> = perDocument((document) => {
  const elements = new Map<string, Node>();
  for (let node = document.size - 1; node >= document.body; node--) {
    if (!(document.flags[node] & Flag.named)) continue;
    const name = document.tag[node] === Tag.a ? document.attribute(node, 'name') : undefined;
    const id = document.attribute(node, 'id');
    if (name) elements.set(name, node);
    if (id) elements.set(id, node);
  }
  return elements;
});

export function decodeFragment(fragment: string): string {
  try {
    return fragment.includes('%') ? decodeURIComponent(fragment) : fragment;
  } catch {
    return fragment;
  }
}

const bare = (label: string): string => label.replace(/^[[(\s]+|[\]).:\s]+$/g, '');

export class Footnotes {
  /** The notes that were referred to, with their labels. */
  readonly labels = new Map<Node, string>();
  private readonly used = new Set<string>();

  /** What is no part of a note's text is entered in `omitted`. */
  constructor(
    private readonly document: FlatDocument,
    private readonly marks: Marks,
    private readonly omitted: Uint8Array,
  ) {}

  /** The label of the note that a link to this id refers to, if it does. */
  referTo(link: Node, id: string): string | undefined {
    const { document } = this;
    // markdown-it numbers a note's further references, as in "1:2".
    const shown = bare(document.textOf(link)).replace(/(?<=\d):\d+$/, '');
    if (!/^(?:[\w ]{0,5}\d+|[a-z]|[*†‡§]+)$/i.test(shown)) return undefined;
    const target = elementsById(document).get(id);
    const holder = target === undefined ? NO_NODE : document.closest(target, (node) => (document.flags[node] & Flag.block) !== 0);
    if (holder === NO_NODE || document.holds(holder, link) || !(NOTE_ID.test(id) || this.isAmongNotes(holder))) return undefined;
    const note = this.noteAt(holder);
    if (this.labels.has(note) || note < link || document.lengthOf(note) === 0) return this.labels.get(note);
    if (this.omitted[note] === BY_USER) return undefined;
    this.restore(note);
    // A row of a table that is a note is not read as a row too.
    if (note > holder) this.omitted[document.tag[holder] === Tag.td ? document.parent[holder] : holder] = 1;
    this.omitNavigation(note, shown);
    return this.enter(note, shown);
  }

  /** Enters a note that is shown under this number or sign, and gives its label. */
  enter(note: Node, shown: string): string {
    const known = this.labels.get(note);
    if (known !== undefined) return known;
    let label = shown.replace(/\W/g, '');
    for (let number = this.labels.size + 1; label === '' || this.used.has(label); number++) label = String(number);
    this.used.add(label);
    this.labels.set(note, label);
    return label;
  }

  /** The label of a note that stands in its sentence, in one element with its raised number. Undefined for any other element. */
  enterWrapped(wrapper: Node): string | undefined {
    const { document } = this;
    const [number, note] = [wrapper + 1, document.end[wrapper + 1]];
    const isPair = document.tag[number] === Tag.sup && note < document.end[wrapper] && document.end[note] === document.end[wrapper];
    const shown = isPair && document.tag[note] === Tag.span && document.linkLength[number] === 0 ? document.textOf(number) : '';
    if (!/^\d+$/.test(shown) || document.lengthOf(note) <= 2 * shown.length) return undefined;
    // The note says its number again, in an element for each medium.
    for (let node = note + 1; node < document.end[note]; node++) {
      const isNumber = document.lengthOf(node) <= LONGEST_REFERENCE && document.textOf(node) === shown;
      if (document.tag[node] === Tag.text && !this.omitted[document.parent[node]]) break;
      if (isNumber) this.omitted[node] = 1;
    }
    return this.enter(note, shown);
  }

  private restore(note: Node): void {
    for (let node = note; node < this.document.end[note]; node++) if (this.omitted[node] !== BY_USER) this.omitted[node] = 0;
  }

  private isAmongNotes(holder: Node): boolean {
    for (let node = holder, asked = 0; asked < ANCESTORS_ASKED && node > this.document.body; asked++, node = this.document.parent[node]) {
      if (this.marks.has(node, Mark.footnote)) return true;
    }
    return false;
  }

  /** A note of several paragraphs has its anchor in the first, and a box with a note's id around them all. */
  private opensNote(paragraph: Node): boolean {
    const { document } = this;
    const box = document.parent[paragraph];
    const id = document.attribute(box, 'id') ?? '';
    const isFirst = paragraph === box + 1 || (paragraph === box + 2 && document.lengthOf(box + 1) <= 1);
    return NOTE_ID.test(id) && /\d$/.test(id) && !/notes/i.test(id) && isFirst;
  }

  /** A term, a cell or a heading that holds only the label stands before its note. */
  private noteAt(holder: Node): Node {
    const { document } = this;
    const tag = document.tag[holder];
    if (tag === Tag.p && this.opensNote(holder)) return document.parent[holder];
    if (tag !== Tag.dt && tag !== Tag.td && headingLevel(tag) === 0) return holder;
    const next = document.end[holder];
    if (tag === Tag.td && document.children(document.parent[holder]).length !== 2) return holder;
    return next < document.end[document.parent[holder]] && document.lengthOf(holder) <= 2 * LONGEST_REFERENCE ? next : holder;
  }

  private omitNavigation(note: Node, shown: string): void {
    const { document } = this;
    const start = document.textStart[note];
    for (let node = note + 1; node < document.end[note]; node++) {
      if (document.tag[node] === Tag.text || document.lengthOf(node) > 4 * LONGEST_REFERENCE) continue;
      const comesFirst = document.textStart[node] <= start + 2 && bare(document.text.slice(start, document.textStart[node])) === '';
      const isOwnLabel = comesFirst && !isInCode(document, node + 1) && bare(document.textOf(node)) === shown;
      const isInnerLink = document.tag[node] === Tag.a && (document.attribute(node, 'href') ?? '#').includes('#');
      const leadsBack = this.marks.has(node, Mark.backlink) || (isInnerLink && BACK_SIGN.test(document.textOf(node)));
      if (isOwnLabel || leadsBack) this.omitted[node] = 1;
    }
  }
}
