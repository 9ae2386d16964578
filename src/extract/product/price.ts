// Picks a product's price from the amounts on its page, by the signs that shops give to their readers and style sheets.

import type { FlatDocument, Node } from '../flat/document.ts';
import { Tag, tagSet } from '../flat/names.ts';
import { CURRENCY_SIGN } from '../values/currency.ts';
import { fold } from '../values/locale.ts';
import { longPattern } from '../values/long-pattern.ts';
import { matchesOf } from '../values/matches.ts';
import { ancestorsOf, holdsFewRuns, isInCode, runAt } from '../values/nodes.ts';
import { findPrices, parseAmount } from '../values/number.ts';
import type { Layout } from './layout.ts';

export interface ShownPrice {
  amount: number;
  sign: string | null;
  score: number;
  /** Struck out, or named as the price before a discount. */
  isFormer: boolean;
  /** The names of the elements that hold it. */
  names: string;
}

const PRICE_NAME = /price|preis|prix|prezzo|precio|preco|prijs|\bpris|\bcen[ay]|\bpret\b|fiyat|\bcost\b|amount|\bprc/;
const CURRENT_NAME =
  /\b(our|sale|special|final|current|now|new|deal|actual|main|our ?price|deal ?price|sale ?price|buy ?box|to pay|big|large)\b/;
const FORMER_NAME = longPattern()`
  \b(old|was|strike\w*|struck|crossed|line through|list ?price|rrp|msrp|uvp|compare|original|before|previous|prev|former|retail|
  barre|oldprice)\b`;
const OTHER_NAME = longPattern()`
  \b(ship\w*|deliver\w*|postage|sav(e|ings?)|you ?save|per unit|unit price|ppu|month\w*|instal+ments?|financ\w*|credit|warranty|
  insurance|coupon|fee|points?|eco\w*|excl\w*|ex vat|without|net|netto|price tax|notax|used|trade|swatch\w*)\b`;
const FORMER_WORDS =
  /\b(was|rrp|msrp|uvp|statt|list price|regular price|original|old price|antes|avant|conseille|consigliato|pvpr?|ancien)\b|старая|定価|정가/;
const OTHER_WORDS = longPattern()`
  \b(shipping|delivery|postage|save|savings?|off|over|above|orders?|spend|coupon|voucher|versand\w*|sparen|livraison|economi\w+|
  spedizione|risparmi\w*|envio|ahorr\w+|dostaw\w+|doprava|verzend\w*|used|gebraucht|occasion|usato|excl|ex vat|ex tax|excluding|
  bez dph|brez ddv|bez pdv|bez pvn|sin iva|iva esclusa|hors taxes?|exkl|netto|ht|zzgl)\b|доставк|эконом|скидк|送料|배송`;
const RATE = longPattern()`
  ^\s*\(.*\/.*\)\s*$|(?:\/|\bper |\bpro |\bpar |\ba )\s?(?:\d+ ?)?(?:mo|month|monat|mois|mes|mese|kg|g|l|ml|oz|lb|count|100)\b|
  \d ?x ?\D{0,3}\d|\/мес`;
const PRICE_WORDS =
  /\b(price|preis|prix|prezzo|precio|preco|prijs|pris|cena|cijena|pret|fiyat|hinta|kaina|now)\b|цена|ціна|価格|价格|판매가|מחיר|السعر/;
/** It starts from a digit, since most characters are none and cost the search next to nothing. */
const AMOUNT = new RegExp(
  String.raw`[\d٠-٩۰-۹०-९০-৯๐-๙０-９](?:(?<!\d\d)(?<=(?:${CURRENCY_SIGN}|[Pp]r[a-zç]{2,4}:|[ЦцCc][eеі][nн][aа]:|[价價]格?[:：]?)[\s\u200e\u200f.,-]{0,3}.)|` +
    String.raw`(?!\d)[\s\u200e\u200f.,–—万萬만-]{0,4}${CURRENCY_SIGN})`,
  'g',
);
const STRUCK = tagSet('del s strike');
const PROMINENT = tagSet('h1 h2 h3 h4 strong b ins');
const FORMER = -4;
const LONGEST_PRICE_TEXT = 80;
const MOST_CANDIDATES = 2000;

/** Shops set cents in an element of their own, often with no separator: `<b>19</b><sup>99</sup>`. */
function joined(document: FlatDocument, runs: Node[]): string {
  return runs
    .map((run) => document.textOf(run))
    .join('\n')
    .replace(/(\d)\n?([.,])\n?(?=\d|-)/g, '$1$2')
    .replace(
      /(\d)\n(\d\d)(?![\d%]|[.,]\d)/g,
      (_, last: string, cents: string, at: number, text: string) => `${last}${/\.\d{3}$/.test(text.slice(0, at + 1)) ? ',' : '.'}${cents}`,
    )
    .replaceAll('\n', ' ');
}

/** The run of texts that spells one amount with the text at `index`: its cents, and a currency on either side. */
function spanAt(layout: Layout, index: number): Node[] {
  const { document, runs } = layout;
  const holder = ancestorsOf(document, runs[index])[2];
  const isClose = (run: Node | undefined): run is Node =>
    run !== undefined && layout.textOf(run).length <= 8 && ancestorsOf(document, run).slice(0, 4).includes(holder);
  const span = [runs[index]];
  const hasSign = (): boolean => findPrices(joined(document, span)).length > 0;
  const before = layout.textOf(runs[index - 1]);
  if (isClose(runs[index - 1]) && !/\d/.test(before) && findPrices(`${before}1`).length > 0 && !hasSign()) span.unshift(runs[index - 1]);
  for (const next of runs.slice(index + 1, index + 4)) {
    if (!isClose(next)) break;
    const [sofar, text] = [joined(document, span), layout.textOf(next)];
    const lacksCents = !/[.,]\d\d?(?!\d)/.test(sofar);
    const isCents = lacksCents && /^[.,]?(\d\d\s?\D{0,4})?$/.test(text) && /[\d.,€]$/.test(sofar);
    if (!isCents && (/\d/.test(text) || hasSign())) break;
    span.push(next);
  }
  return span;
}

function isStruck(document: FlatDocument, element: Node): boolean {
  return (
    STRUCK[document.tag[element]] === 1 ||
    /line-through/.test(document.attribute(element, 'style') ?? '') ||
    document.attribute(element, 'data-a-strike') === 'true'
  );
}

const isLink = (document: FlatDocument, element: Node): boolean =>
  document.tag[element] === Tag.a && /^[^#j]/.test(document.attribute(element, 'href') ?? '');

/** The words that introduce an amount: those in its own text, and a short text just before it. */
function captionOf(layout: Layout, index: number, text: string): string {
  const before = layout.textOf(layout.runs[index - 1]);
  return fold(`${before.length < 30 && !/\d/.test(before) ? before : ''} ${text}`);
}

/** `follows` is the amount just before this one. */
function judge(layout: Layout, span: Node[], index: number, follows?: ShownPrice): ShownPrice | null {
  const { document, namesOf } = layout;
  const text = joined(document, span);
  const [price] = findPrices(text);
  if (!price && !/^[\d\s.,'-]+$/.test(text)) return null;
  const ancestors = layout.ownAncestors(span.find((run) => /\d/.test(layout.textOf(run))) ?? span[0]);
  // A wrapper's name speaks for an amount only while it holds little else.
  const close = ancestors.slice(0, 4).filter((element, i) => i === 0 || holdsFewRuns(document, element, span.length + 3));
  const names = close.map(namesOf).join(' ');
  const caption = captionOf(layout, index, text);
  const isNamed = PRICE_NAME.test(names);
  const amount = price?.amount ?? (isNamed || PRICE_WORDS.test(caption) ? parseAmount(text.replace(/\.(?=\d{3}$)/, '')) : null);
  if (!amount || amount < 0) return null;

  const isFormer = close.some((element) => isStruck(document, element)) || FORMER_NAME.test(names) || FORMER_WORDS.test(caption);
  const clues: [boolean, number][] = [
    [isNamed, 2],
    [!isNamed && ancestors.slice(0, 5).some((element) => PRICE_NAME.test(namesOf(element))), 1],
    [isNamed && CURRENT_NAME.test(names), 1],
    [PRICE_WORDS.test(caption), 1],
    [ancestors.length === 0 || close.some((element) => PROMINENT[document.tag[element]]), 0.5],
    [!price, -1.5],
    [text.replace(/[^\p{L}]/gu, '').length > 15, -1.5],
    [isFormer, FORMER],
    [!isFormer && follows?.isFormer === true && follows.amount > amount, 1],
    [/\d ?(?:[MBK]\b|[mb]illion)/.test(text), -4],
    [OTHER_NAME.test(names) || OTHER_WORDS.test(caption) || /^\s*[+-]/.test(text), -3.5],
    [RATE.test(fold(text)), -3],
    [ancestors.some(layout.isHidden), -1.5],
    [ancestors.some((element) => isLink(document, element)), -2.5],
    [layout.isElsewhere(span[0]), -5],
  ];
  const score = clues.reduce((sum, [holds, weight]) => sum + (holds ? weight : 0), 4 * layout.nearness(index));
  return { amount, sign: price?.sign ?? null, score, isFormer, names };
}

/** Whether a short text outside code has an amount of money. In code, `$1` is a parameter. */
export function showsAmount(document: FlatDocument): boolean {
  for (const { index } of matchesOf(AMOUNT, document.text)) {
    const run = runAt(document, index);
    if (document.lengthOf(run) <= LONGEST_PRICE_TEXT + 2 && !isInCode(document, run)) return true;
  }
  return false;
}

/** The amounts that a page shows, the likeliest to be the product's price first. */
export function shownPrices(layout: Layout): ShownPrice[] {
  const prices: ShownPrice[] = [];
  let lastIndex = 0;
  for (let index = 0; index < layout.runs.length && prices.length < MOST_CANDIDATES; index++) {
    const text = layout.textOf(layout.runs[index]);
    if (text.length > LONGEST_PRICE_TEXT || !/\p{Nd}/u.test(text)) continue;
    const span = spanAt(layout, index);
    const lead = span.indexOf(layout.runs[index]);
    const price = judge(layout, span, index - lead, index - lastIndex <= 3 ? prices.at(-1) : undefined);
    if (price) {
      prices.push(price);
      lastIndex = index;
    }
    index += span.length - lead - 1;
  }
  // Shops repeat the price that counts: beside the name, by the button, in a sticky bar.
  const repeats = (amount: number): number => prices.filter((other) => other.amount === amount && other.score > 1).length;
  return prices
    .map((price) => ({ ...price, score: price.score + 0.4 * Math.min(2, repeats(price.amount) - 1) }))
    .sort((a, b) => b.score - a.score);
}

/** A score above which an amount is taken for the price with no support from markup. */
const LIKELY = 2.5;
/** The same, on a page that is known to offer a product. */
const POSSIBLE = 1;

/** Markup wins unless the page shows that it is stale, or that its separator was misread. */
export function choosePrice(stated: number | null, shown: ShownPrice[], isForSale: boolean): ShownPrice | null {
  // Some themes give a lone price the class of a former one.
  const lone = shown.find(({ isFormer, score }) => isFormer && score - FORMER >= LIKELY + 2) ?? null;
  const best = shown[0]?.score >= LIKELY ? shown[0] : (lone ?? (isForSale && shown[0]?.score >= POSSIBLE ? shown[0] : null));
  if (!stated) return best;
  const same = shown.filter(({ amount }) => amount === stated);
  const isScaled = same.length === 0 && [100, 0.001].some((factor) => Math.abs((best?.amount ?? 0) * factor - stated) < 1e-6);
  const isStale = same.some(({ isFormer }) => isFormer) && best !== null && best.amount < stated && best.score > same[0].score + 2;
  return best && (isScaled || isStale) ? best : (same[0] ?? { amount: stated, sign: null, score: LIKELY, isFormer: false, names: '' });
}

/** Whether many different prices are set in the same way as the likeliest, as on a category's page. */
export function isPriceList(shown: ShownPrice[]): boolean {
  return (
    new Set(shown.filter(({ names, score }) => names === shown[0].names && score > shown[0].score - 3).map(({ amount }) => amount)).size >=
    4
  );
}
