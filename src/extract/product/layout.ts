// Where things stand on a product's page: how far from its name, and whether among other products.

import { type FlatDocument, NO_NODE, type Node } from '../flat/document.ts';
import { Flag, headingLevel, Tag } from '../flat/names.ts';
import { fold } from '../values/locale.ts';
import { longPattern } from '../values/long-pattern.ts';
import {
  ancestorsOf,
  elementsMentioning,
  holdsFewRuns,
  neighbourOf,
  nextSibling,
  previousSibling,
  rawText,
  runsOf,
} from '../values/nodes.ts';

const ELSEWHERE = longPattern()`
  \b(related|similar|recommend\w*|reco|recs|upsell\w*|cross ?sell\w*|up sell\w*|recent\w*|viewed|also|sponsor\w*|carousel|
  accessor\w*|suggest\w*|bestsell\w*|compar(ison|e table)|together|bundle|mini ?(cart|basket)|footer|menu|navbar|nav|newsletter|
  cookies?|reviews?|comments?)\b`;
const NAMING_ATTRIBUTES = ['class', 'id', 'itemprop', 'data-testid', 'data-test', 'data-price-type'];
const MAY_NAME_PRODUCT = /(?:product|item|prod|goods)[^a-z]{0,3}(?:title|name)|itemprop=["']?name/gi;

/** Chinese and Japanese put no space between words, so there each character counts as one. */
export function wordsOf(text: string): string[] {
  return (
    fold(text.slice(0, 500))
      .replace(/[\u3040-\u30ff\u3400-\u9fff]/g, ' $& ')
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** The share of a text's words that another text has too. */
export function shareIn(text: string, other: string): number {
  const [words, known] = [wordsOf(text), new Set(wordsOf(other))];
  return words.filter((word) => known.has(word)).length / Math.max(1, words.length);
}

export class Layout {
  /** The page's runs of text. */
  readonly runs: Node[];
  /** The element that shows the product's name, if one does. */
  readonly heading: Node;
  private readonly start: number;
  /** The first run of the name. */
  private readonly name: Node;
  private readonly names = new Map<Node, string>();
  private readonly elsewhere = new Map<Node, boolean>();

  constructor(
    readonly document: FlatDocument,
    /** What the page calls itself in its `title` and Open Graph. */
    readonly title: string,
  ) {
    this.runs = runsOf(document);
    this.heading = this.findHeading();
    const titleWords = wordsOf(title).length;
    const isTitle = (run: Node): boolean =>
      document.lengthOf(run) > titleWords / 2 && shareIn(title, this.textOf(run)) > 0.5 && shareIn(this.textOf(run), title) > 0.8;
    this.start = this.runs.findIndex(this.heading === NO_NODE ? isTitle : (run) => run > this.heading);
    this.name = this.runs[this.start] ?? document.body;
  }

  textOf(run: Node | undefined): string {
    return run === undefined ? '' : rawText(this.document, run).trim();
  }

  /** An element's class, id and test hooks as lower-case words: `oldPrice_x` gives "old price x". */
  readonly namesOf = (element: Node): string => {
    const words =
      this.names.get(element) ??
      NAMING_ATTRIBUTES.map((name) => this.document.attribute(element, name))
        .join(' ')
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .replace(/[^A-Za-z]+/g, ' ')
        .toLowerCase();
    this.names.set(element, words);
    return words;
  };

  readonly isHidden = (element: Node): boolean =>
    (this.document.flags[element] & Flag.hidden) !== 0 ||
    (/hid/.test(this.namesOf(element)) && /(^|[\s-])(hidden|hide)(\s|$)/.test(this.document.attribute(element, 'class') ?? ''));

  /** From 1 beside the name to 0 far from it, counted in runs of text. What precedes the name is less likely to be about it. */
  nearness(index: number): number {
    if (this.start < 0) return 0.4;
    const distance = index >= this.start ? index - this.start : (this.start - index) * 2;
    return 1 / (1 + distance / 30);
  }

  /** The ancestors of a node that do not also hold the name. The others describe the whole page. */
  ownAncestors(node: Node): Node[] {
    return ancestorsOf(this.document, node).filter((element) => !this.document.holds(element, this.name));
  }

  /** Whether a node is in a menu, a review, or the card of another product. */
  isElsewhere(node: Node): boolean {
    return this.ownAncestors(node).some((element) => {
      const tag = this.document.tag[element];
      const answer =
        this.elsewhere.get(element) ??
        (tag === Tag.nav || tag === Tag.footer || ELSEWHERE.test(this.namesOf(element)) || isCard(this.document, element));
      this.elsewhere.set(element, answer);
      return answer;
    });
  }

  private findHeading(): Node {
    const { document, title } = this;
    const isNamed = (element: Node): boolean =>
      /\b(product|item|prod|goods) ?(title|name)\b/.test(this.namesOf(element)) || document.attribute(element, 'itemprop') === 'name';
    const isLogo = (element: Node): boolean =>
      /\b(logo|site (title|name))\b/.test(this.namesOf(element)) ||
      document.find(element, (inner) => document.attribute(inner, 'href') === '/') !== NO_NODE;
    // An h1 says little on a page that has many.
    const h1Weight = document.all(Tag.h1).length > 3 ? 0.7 : 2;
    const score = (element: Node): number => {
      const text = holdsFewRuns(document, element, 20) ? document.textOf(element) : '';
      if (!text || isLogo(element)) return 0;
      const likeness = shareIn(text, title) + shareIn(title, text);
      const weight = (headingLevel(document.tag[element]) === 1 ? h1Weight : 0) + (isNamed(element) ? 0.3 : 0);
      return likeness * 2.5 + weight - (ancestorsOf(document, element).some(this.isHidden) ? 1 : 0);
    };
    const headings = [Tag.h1, Tag.h2, Tag.h3].flatMap((tag) => document.all(tag));
    const candidates = [...headings, ...elementsMentioning(document, MAY_NAME_PRODUCT).filter(isNamed)].sort((a, b) => a - b);
    const scored = [...new Set(candidates)].slice(0, 200).map((element) => ({ element, score: score(element) }));
    const [best] = scored.sort((a, b) => b.score - a.score);
    return best?.score >= 1.5 ? best.element : NO_NODE;
  }
}

function leadsAway(document: FlatDocument, element: Node): boolean {
  const href = document.tag[element] === Tag.a ? (document.attribute(element, 'href') ?? '') : '';
  return /^(?!#|javascript:)./.test(href) && !/\.(jpe?g|png|webp)/i.test(href);
}

/** A linked picture with a little text, beside others of its kind. */
function isCard(document: FlatDocument, element: Node): boolean {
  if (!holdsFewRuns(document, element, 30)) return false;
  const kindOf = (card: Node): string => `${document.nameOf(card)} ${document.attribute(card, 'class')?.trim().split(/\s/)[0]}`;
  const hasPicture = (card: Node): boolean =>
    [card, ...document.all(Tag.a, card)].some((link) => document.all(Tag.img, link).length > 0 && leadsAway(document, link));
  if (!hasPicture(element)) return false;
  const neighbours = [previousSibling, nextSibling].map((step) => neighbourOf(document, element, step));
  const twin = neighbours.find((other) => other !== NO_NODE && kindOf(other) === kindOf(element));
  return twin !== undefined && hasPicture(twin);
}
