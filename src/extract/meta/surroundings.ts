// Where a node stands on a page: how far from the headline, and whether among things that have dates and authors of their own.
import { type FlatDocument, NO_NODE, type Node } from '../flat/document.ts';
import { Hint } from '../flat/hints.ts';
import { Flag, Tag, tagSet } from '../flat/names.ts';

const APART_TAGS = tagSet('nav aside blockquote figcaption form pre code');
const APART_HINTS = Hint.navigation | Hint.sidebar | Hint.related | Hint.caption | Hint.consent | Hint.signup | Hint.advert | Hint.quote;
const CITED_WORK = /bib(?:lio)?(?:entry|item|mixed|graphy)|citation|seealso|footnote/i;
const LONGEST_BYLINE = 400;
const NODES_AROUND = 150;

export class Surroundings {
  /** The headline, or else the body. */
  private readonly centre: Node;
  /** The elements that are named as a byline, as a part of one, or as a box about the author. */
  readonly bylines: Node[] = [];

  constructor(
    readonly document: FlatDocument,
    readonly headline: Node,
  ) {
    this.centre = headline === NO_NODE ? document.body : headline;
    const { hints, size } = document;
    const { byline } = Hint;
    for (let node = document.body + 1; node < size; node++) if (hints[node] & byline) this.bylines.push(node);
  }

  /** The characters between the headline and a place in the text: negative above it, and infinite on a page with no headline. */
  distanceTo(place: number): number {
    if (this.headline === NO_NODE) return Number.POSITIVE_INFINITY;
    const [start, end] = [this.document.textStart[this.headline], this.document.textEnd[this.headline]];
    return place < start ? place - start : Math.max(0, place - end);
  }

  /** From 1 beside the headline to 0 far from it. A byline above the headline stands closer than one below, which may follow a summary. */
  nearness(place: number): number {
    const distance = this.distanceTo(place);
    return 1 / (1 + (distance < 0 ? distance / 120 : distance / 500) ** 2);
  }

  /** The node and those of its ancestors that do not also hold the headline. The others describe the whole page. */
  ownAncestors(node: Node): Node[] {
    const { document } = this;
    const found: Node[] = [];
    for (let outer = node; outer !== NO_NODE && !document.holds(outer, this.centre); outer = document.parent[outer]) found.push(outer);
    return found;
  }

  /** How surely a node belongs to something else: 1 in a reader's comment or another article, less in a sidebar or the like. */
  strangeness(node: Node): number {
    const { tag, hints, textStart } = this.document;
    let most = 0;
    for (const outer of this.ownAncestors(node)) {
      if (hints[outer] & Hint.comments && this.document.flags[outer] & Flag.holdsBlock) return 1;
      if (this.isTeaser(outer) || CITED_WORK.test(this.document.attribute(outer, 'class') ?? '')) most = Math.max(most, 0.8);
      if (APART_TAGS[tag[outer]] || hints[outer] & APART_HINTS) most = Math.max(most, this.nearness(textStart[node]) > 0.7 ? 0.4 : 0.6);
    }
    return most;
  }

  /** Whether a node is in the page's footer, as opposed to that of its article. */
  isInPageFooter(node: Node): boolean {
    const { document } = this;
    const outermost = this.ownAncestors(node).findLast(
      (outer) => document.tag[outer] === Tag.footer || document.hints[outer] & Hint.footer,
    );
    if (outermost === undefined || document.hints[outermost] & (Hint.post | Hint.byline)) return false;
    return document.closest(outermost, (outer) => document.tag[outer] === Tag.article) === NO_NODE;
  }

  isInByline(node: Node): boolean {
    const { document } = this;
    return this.ownAncestors(node).some((outer) => document.hints[outer] & Hint.byline && document.lengthOf(outer) < LONGEST_BYLINE);
  }

  /** The links near the headline, unless the markup there lacks what is sought in them. */
  linksNearHeadline(sought: RegExp): Node[] {
    const { flags, textStart, size, source, sourceStart, contentStart } = this.document;
    const links: Node[] = [];
    const last = Math.min(size, this.centre + NODES_AROUND);
    for (let node = Math.max(0, this.centre - NODES_AROUND); node < last; node++) {
      if (flags[node] & Flag.href && this.nearness(textStart[node]) > 0.4) links.push(node);
    }
    const markup = links.length > 0 ? source.toString('latin1', sourceStart[links[0]], contentStart[links[links.length - 1]]) : '';
    return sought.test(markup) ? links : [];
  }

  /** A short piece under a linked heading of its own, or a link with much text. */
  private isTeaser(element: Node): boolean {
    const { tag, linkLength, end } = this.document;
    const length = this.document.lengthOf(element);
    if (this.headline === NO_NODE || length > 1000 || linkLength[element] < 20) return false;
    if (tag[element] === Tag.article || (tag[element] === Tag.a && length > 60)) return true;
    for (let node = element + 1; node < end[element]; node++) {
      if (tag[node] >= Tag.h1 && tag[node] <= Tag.h6 && linkLength[node] > 25) return true;
    }
    return false;
  }
}

/** The sum of the weights of the clues that hold. */
export function weigh(...clues: [holds: boolean, weight: number][]): number {
  return clues.reduce((sum, [holds, weight]) => sum + (holds ? weight : 0), 0);
}

/** The line of the page's text that holds a place. */
export function lineAt({ text }: FlatDocument, place: number): [start: number, end: number] {
  const end = text.indexOf('\n', place);
  return [text.lastIndexOf('\n', place) + 1, end < 0 ? text.length : end];
}
