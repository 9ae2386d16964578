// Where things stand on a product's page: how far from its name, and whether among other products.

import { longPattern } from '../../base/long-pattern.ts';
import { type FlatDocument, NO_NODE, type Node } from '../flat/document.ts';
import { Hint } from '../flat/hints.ts';
import { Flag, headingLevel, Tag } from '../flat/names.ts';
import { fold } from '../values/locale.ts';
import { holdsFewRuns, lastStartingBy, neighbourOf, nextSibling, previousSibling, rawText, runsOf } from '../values/nodes.ts';
import type { Market } from '../values/number.ts';

const ELSEWHERE = longPattern()`
  \b(related|similar|recommend\w*|reco|recs|upsell\w*|cross ?sell\w*|up sell\w*|recent\w*|viewed|also|sponsor\w*|carousel|
  accessor\w*|suggest\w*|bestsell\w*|compar(ison|e table)|together|bundle|mini ?(cart|basket)|footer|menu|navbar|nav|newsletter|
  cookies?|reviews?|comments?)\b`;
const NAMING_ATTRIBUTES = ['class', 'id', 'itemprop', 'data-testid', 'data-test', 'data-price-type'];
const NAMING_ATTRIBUTE = new RegExp(`(?:${NAMING_ATTRIBUTES.join('|')})[\\s=]`, 'iy');
/** Whatever `elementsNamed` can be asked for has this in its names. */
const NAME_OF_A_PART = longPattern('i')`
  (?:product|item|prod|goods)[^a-z]{0,3}(?:title|name|code|number|reference|id)|sku|brand|vendor|manufacturer|^name$`;
const MOST_HEADINGS = 200;

/** Chinese and Japanese put no space between words, so there each character counts as one. */
export function wordsOf(text: string): string[] {
  return (
    fold(text.slice(0, 500))
      .replace(/[\u3040-\u30ff\u3400-\u9fff]/g, ' $& ')
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

function nameWords(names: string): string {
  return names
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^A-Za-z]+/g, ' ')
    .toLowerCase();
}

export function shareAmong(words: string[], known: Set<string>): number {
  return words.filter((word) => known.has(word)).length / Math.max(1, words.length);
}

/** The share of a text's words that another text has too. */
export function shareIn(text: string, other: string): number {
  return shareAmong(wordsOf(text), new Set(wordsOf(other)));
}

/** Makes a test of whether a node is in an element that passes `test`. Outer elements are asked first, and each only once. */
function inheritedBy({ parent, size }: FlatDocument, test: (element: Node) => boolean): (node: Node) => boolean {
  const [UNKNOWN, NO, YES] = [0, 1, 2];
  const answers = new Uint8Array(size);
  return (node) => {
    const unknown: Node[] = [];
    let outer = parent[node];
    for (; outer !== NO_NODE && answers[outer] === UNKNOWN; outer = parent[outer]) unknown.push(outer);
    let isWithin = answers[outer] === YES;
    for (const element of unknown.reverse()) {
      isWithin ||= test(element);
      answers[element] = isWithin ? YES : NO;
    }
    return isWithin;
  };
}

export class Layout {
  /** The page's runs of text. */
  readonly runs: Node[];
  /** The element that shows the product's name, if one does. */
  readonly heading: Node;
  /** Whether a node is in a menu, a review, or the card of another product. */
  readonly isElsewhere: (node: Node) => boolean;
  readonly isInHidden: (node: Node) => boolean;
  /** These two look no further up than `ownAncestors` does. */
  readonly isInHiddenPart: (node: Node) => boolean;
  readonly isInLink: (node: Node) => boolean;
  private readonly start: number;
  /** The first run of the name. */
  private readonly name: Node;
  private readonly names = new Map<Node, string>();
  /** Many elements have the same names. */
  private readonly spellings = new Map<string, string>();
  private readonly titleWords: string[];
  private readonly inTitle: Set<string>;
  private readonly namedAsParts: Node[];

  constructor(
    readonly document: FlatDocument,
    /** What the page calls itself in its `title` and Open Graph. */
    readonly title: string,
    readonly market: Market,
  ) {
    const withinOwn = (test: (element: Node) => boolean): ((node: Node) => boolean) =>
      inheritedBy(document, (element) => !document.holds(element, this.name) && test(element));
    this.isElsewhere = withinOwn((element) => this.isForOthers(element));
    this.isInHiddenPart = withinOwn((element) => this.isHidden(element));
    this.isInLink = withinOwn((element) => document.tag[element] === Tag.a && /^[^#j]/.test(document.attribute(element, 'href') ?? ''));
    this.isInHidden = inheritedBy(document, (element) => this.isHidden(element));
    this.runs = runsOf(document);
    this.titleWords = wordsOf(title);
    this.inTitle = new Set(this.titleWords);
    this.namedAsParts = document.withAttribute(NAMING_ATTRIBUTE, NAME_OF_A_PART);
    this.heading = this.findHeading();
    this.start = this.runs.findIndex(this.heading === NO_NODE ? (run) => this.isTitle(run) : (run) => run > this.heading);
    this.name = this.runs[this.start] ?? document.body;
  }

  textOf(run: Node | undefined): string {
    return run === undefined ? '' : rawText(this.document, run).trim();
  }

  /** An element's class, id and test hooks as lower-case words: `oldPrice_x` gives "old price x". */
  readonly namesOf = (element: Node): string => {
    const known = this.names.get(element);
    if (known !== undefined) return known;
    const written = NAMING_ATTRIBUTES.map((name) => this.document.attribute(element, name)).join(' ');
    const words = this.spellings.get(written) ?? nameWords(written);
    this.spellings.set(written, words);
    this.names.set(element, words);
    return words;
  };

  /** The elements whose names say that they hold a product's name, code or brand, as far as `pattern` matches them. */
  elementsNamed(pattern: RegExp): Node[] {
    return this.namedAsParts.filter((element) => pattern.test(this.namesOf(element)));
  }

  /** A run's place in `runs`. */
  indexOf(run: Node): number {
    return lastStartingBy(this.runs, run);
  }

  /** From 1 beside the name to 0 far from it, counted in runs of text. What precedes the name is less likely to be about it. */
  nearness(index: number): number {
    if (this.start < 0) return 0.4;
    const distance = index >= this.start ? index - this.start : (this.start - index) * 2;
    return 1 / (1 + distance / 30);
  }

  /** The first ancestors of a node that do not also hold the name. The others describe the whole page. */
  ownAncestors(node: Node, most: number): Node[] {
    const { document } = this;
    const ancestors: Node[] = [];
    for (let element = document.parent[node]; element !== NO_NODE && ancestors.length < most; element = document.parent[element]) {
      if (document.holds(element, this.name)) break;
      ancestors.push(element);
    }
    return ancestors;
  }

  private isHidden(element: Node): boolean {
    const { document } = this;
    if (document.flags[element] & Flag.hidden) return true;
    return (document.hints[element] & Hint.hidden) !== 0 && /(^|[\s-])(hidden|hide)(\s|$)/.test(document.attribute(element, 'class') ?? '');
  }

  private isForOthers(element: Node): boolean {
    const tag = this.document.tag[element];
    return tag === Tag.nav || tag === Tag.footer || ELSEWHERE.test(this.namesOf(element)) || isCard(this.document, element);
  }

  /** The share of the text's words that the title has, and of the title's that the text has. */
  private sharesWithTitle(text: string): [number, number] {
    const words = wordsOf(text);
    const ofText = shareAmong(words, this.inTitle);
    return [ofText, ofText && shareAmong(this.titleWords, new Set(words))];
  }

  private isTitle(run: Node): boolean {
    if (this.document.lengthOf(run) <= this.titleWords.length / 2) return false;
    const [ofText, ofTitle] = this.sharesWithTitle(this.textOf(run));
    return ofText > 0.8 && ofTitle > 0.5;
  }

  private findHeading(): Node {
    const { document } = this;
    const isNamed = (element: Node): boolean =>
      /\b(product|item|prod|goods) ?(title|name)\b/.test(this.namesOf(element)) || document.attribute(element, 'itemprop') === 'name';
    const isLogo = (element: Node): boolean =>
      /\b(logo|site (title|name))\b/.test(this.namesOf(element)) ||
      document.find(element, (inner) => document.attribute(inner, 'href') === '/') !== NO_NODE;
    // An h1 says little on a page that has many.
    const h1Weight = document.all(Tag.h1).length > 3 ? 0.7 : 2;
    const named = new Set(this.namedAsParts.filter(isNamed));
    const headings = [Tag.h1, Tag.h2, Tag.h3].flatMap((tag) => document.all(tag));
    let best = { element: NO_NODE, score: 1.5 - Number.EPSILON };
    for (const element of [...new Set([...headings, ...named])].sort((a, b) => a - b).slice(0, MOST_HEADINGS)) {
      const text = holdsFewRuns(document, element, 20) ? document.textOf(element) : '';
      if (!text) continue;
      const [ofText, ofTitle] = this.sharesWithTitle(text);
      const weight = (headingLevel(document.tag[element]) === 1 ? h1Weight : 0) + (named.has(element) ? 0.3 : 0);
      const ifShown = (ofText + ofTitle) * 2.5 + weight;
      if (ifShown <= best.score || isLogo(element)) continue;
      const score = ifShown - Number(this.isInHidden(element));
      if (score > best.score) best = { element, score };
    }
    return best.element;
  }
}

export function leadsAway(document: FlatDocument, element: Node): boolean {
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
