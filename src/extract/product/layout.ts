// Where things stand on a product's page: how far from its name, and whether among other products.

import type { Text } from 'domhandler';
import { type AnyNode, type Document, type Element, findElement, findElements, parentElement, textOf } from '../dom.ts';
import { fold } from '../values/locale.ts';
import { longPattern } from '../values/long-pattern.ts';
import { holdsFewTexts, neighbourOf, pageTexts, textNodes } from '../values/page.ts';

const ELSEWHERE = longPattern()`
  \b(related|similar|recommend\w*|reco|recs|upsell\w*|cross ?sell\w*|up sell\w*|recent\w*|viewed|also|sponsor\w*|carousel|
  accessor\w*|suggest\w*|bestsell\w*|compar(ison|e table)|together|bundle|mini ?(cart|basket)|footer|menu|navbar|nav|newsletter|
  cookies?|reviews?|comments?)\b`;
const HIDDEN_STYLE = /display:\s*none|visibility:\s*hidden/i;

const knownNames = new WeakMap<Element, string>();

/** An element's class, id and test hooks as lower-case words: `oldPrice_x` gives "old price x". */
export function namesOf(element: Element): string {
  const known = knownNames.get(element);
  if (known !== undefined) return known;
  const { attribs } = element;
  const names = [attribs.class, attribs.id, attribs.itemprop, attribs['data-testid'], attribs['data-test'], attribs['data-price-type']];
  const words = names
    .join(' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^A-Za-z]+/g, ' ')
    .toLowerCase();
  knownNames.set(element, words);
  return words;
}

export function wordsOf(text: string): string[] {
  return fold(text.slice(0, 500)).match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The share of a text's words that another text has too. */
export function shareIn(text: string, other: string): number {
  const [words, known] = [wordsOf(text), new Set(wordsOf(other))];
  return words.filter((word) => known.has(word)).length / Math.max(1, words.length);
}

export function ancestorsOf(node: AnyNode): Element[] {
  const ancestors: Element[] = [];
  for (let element = parentElement(node); element; element = parentElement(element)) ancestors.push(element);
  return ancestors;
}

function findHeading(document: Document, title: string): Element | null {
  const isNamed = (element: Element): boolean =>
    /\b(product|item|prod) ?(title|name)\b/.test(namesOf(element)) || element.attribs.itemprop === 'name';
  const isLogo = (element: Element): boolean =>
    /\b(logo|site (title|name))\b/.test(namesOf(element)) || findElement(element, ({ attribs }) => attribs.href === '/') !== null;
  // An h1 says little on a page that has many.
  const h1Weight = findElements(document, ({ name }) => name === 'h1').length > 3 ? 0.7 : 2;
  const score = (element: Element): number => {
    const text = holdsFewTexts(element, 20) ? textOf(element) : '';
    const likeness = shareIn(text, title) + shareIn(title, text);
    return text && !isLogo(element)
      ? likeness * 2.5 +
          (element.name === 'h1' ? h1Weight : 0) +
          (isNamed(element) ? 0.3 : 0) -
          (ancestorsOf(element).some(isHidden) ? 1 : 0)
      : 0;
  };
  const headings = findElements(document, (element) => /^h[1-3]$/.test(element.name) || isNamed(element)).slice(0, 200);
  const [best] = headings.map((element) => ({ element, score: score(element) })).sort((a, b) => b.score - a.score);
  return best?.score >= 1.5 ? best.element : null;
}

export function isHidden(element: Element): boolean {
  const { style = '', class: classes = '', hidden } = element.attribs;
  return hidden !== undefined || HIDDEN_STYLE.test(style) || /(^|[\s-])(hidden|hide)(\s|$)/.test(classes);
}

export class Layout {
  readonly texts: Text[];
  /** The element that shows the product's name. */
  readonly heading: Element | null;
  private readonly start: number;
  private readonly aroundHeading: Set<Element>;
  private readonly elsewhere = new Map<Element, boolean>();

  constructor(
    readonly document: Document,
    /** What the page calls itself in its `title` and Open Graph. */
    readonly title: string,
  ) {
    this.texts = pageTexts(document);
    this.heading = findHeading(document, title);
    const first = this.heading
      ? textNodes(this.heading)[0]
      : this.texts.find(({ data }) => shareIn(title, data) > 0.5 && shareIn(data, title) > 0.8);
    this.start = first ? this.texts.indexOf(first) : -1;
    this.aroundHeading = new Set(first ? ancestorsOf(first) : findElements(document, ({ name }) => name === 'html' || name === 'body'));
  }

  /** From 1 beside the name to 0 far from it, counted in runs of text. What precedes the name is less likely to be about it. */
  nearness(index: number): number {
    if (this.start < 0) return 0.4;
    const distance = index >= this.start ? index - this.start : (this.start - index) * 2;
    return 1 / (1 + distance / 30);
  }

  /** The ancestors of a node that do not also hold the name. The others describe the whole page. */
  ownAncestors(node: AnyNode): Element[] {
    return ancestorsOf(node).filter((element) => !this.aroundHeading.has(element));
  }

  /** Whether a node is in a menu, a review, or the card of another product. */
  isElsewhere(node: AnyNode): boolean {
    return this.ownAncestors(node).some((element) => {
      const answer =
        this.elsewhere.get(element) ?? (/^(nav|footer)$/.test(element.name) || ELSEWHERE.test(namesOf(element)) || isCard(element));
      this.elsewhere.set(element, answer);
      return answer;
    });
  }
}

const leadsAway = ({ name, attribs }: Element): boolean =>
  name === 'a' && /^(?!#|javascript:)./.test(attribs.href ?? '') && !/\.(jpe?g|png|webp)/i.test(attribs.href);

/** A linked picture with a little text, beside others of its kind. */
function isCard(element: Element): boolean {
  const kindOf = ({ name, attribs }: Element): string => `${name} ${attribs.class?.trim().split(/\s/)[0]}`;
  const hasPicture = (card: Element): boolean =>
    [card, ...findElements(card, leadsAway)].some((link) => leadsAway(link) && findElement(link, ({ name }) => name === 'img'));
  const neighbours = [neighbourOf(element, 'prev') ?? [], neighbourOf(element, 'next') ?? []].flat();
  const twin = neighbours.find((other) => kindOf(other) === kindOf(element));
  return twin !== undefined && holdsFewTexts(element, 30) && hasPicture(element) && hasPicture(twin);
}
