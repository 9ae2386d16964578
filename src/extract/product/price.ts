// Picks a product's price from the amounts on its page, by the signs that shops give to their readers and style sheets.

import { type FlatDocument, type Node, perDocument } from '../flat/document.ts';
import { Hint } from '../flat/hints.ts';
import { tagSet } from '../flat/names.ts';
import { CURRENCY_SIGN, currencyOf, decimalSeparatorsOf } from '../values/currency.ts';
import { fold, NATIVE_DIGITS } from '../values/locale.ts';
import { matchesOf } from '../values/matches.ts';
import { multiplied } from '../values/multiples.ts';
import { ancestorsOf, holdsFewRuns, isInCode, rawText, runAt } from '../values/nodes.ts';
import { amountIn, CODE_AFTER, findPrices, type Market, type Price, parseAmount } from '../values/number.ts';
import { type BareAmount, bareAmountIn, isDoubtfulSign, isOnlyRand, mayBeModel, mayBeSize, withoutFormerAmount } from './bare-amount.ts';
import type { Layout } from './layout.ts';
import {
  CONDITIONAL,
  CURRENT_NAME,
  FORMER_NAME,
  FORMER_WORDS,
  LOWEST_OF_LATE,
  OTHER_NAME,
  OTHER_WORDS,
  PRICE_NAME,
  PRICE_WORDS,
  RATE,
  SMALL_PRINT,
  WITH_TAX,
  WITHOUT_TAX,
} from './price-words.ts';
import { isStruck } from './struck.ts';

export interface ShownPrice {
  amount: number;
  sign: string | null;
  score: number;
  /** Struck out, or named as the price before a discount. */
  isFormer: boolean;
  /** The names of the elements that hold it. */
  names: string;
  /** The same price with tax, where the page shows that beside it. */
  gross?: number;
  isConditional?: boolean;
}

const PRICE_LABEL = '[Pp]r[a-zç]{2,4}:(?: R| LE)?|[ЦцCc][eеі][nн][aа]:|[价價]格?[:：]?';
/** It starts from a digit, since most characters are none and cost the search next to nothing. */
const AMOUNT = new RegExp(
  String.raw`[\d${NATIVE_DIGITS}](?:(?<!\d\d)(?<=(?:${CURRENCY_SIGN}|${PRICE_LABEL})[\s\u200e\u200f.,-]{0,3}.)|` +
    String.raw`(?!\d)[\s\u200e\u200f.,–—万萬만-]{0,4}${CURRENCY_SIGN})`,
  'g',
);
const PROMINENT = tagSet('h1 h2 h3 h4 strong b ins');
/** A score above which an amount is taken for the price with no support from markup. */
const LIKELY = 2.5;
/** The same, on a page that is known to offer a product. */
const POSSIBLE = 1;
const FORMER = -4;
/** With less nearness than this, no clue can make up for standing among other products. */
const FAR = 0.125;
/** The least and the most by which a sales tax multiplies a price. */
const TAX = { least: 1.02, most: 1.28 };
const LONGEST_PRICE_TEXT = 80;
const MOST_CANDIDATES = 2000;

/** Shops set cents in an element of their own, often with no separator: `<b>19</b><sup>99</sup>`. */
function joined(document: FlatDocument, runs: Node[]): string {
  return runs
    .map((run) => document.textOf(run))
    .join('\n')
    .replace(/^([A-Z]{1,3})\n(?=\$)/, '$1')
    .replace(/(\d)\n?([.,])\n?(?=\d|-)/g, '$1$2')
    .replace(
      /(\d)\n(\d\d)(?![\d%]|[.,]\d)/g,
      (_, last: string, cents: string, at: number, text: string) => `${last}${/\.\d{3}$/.test(text.slice(0, at + 1)) ? ',' : '.'}${cents}`,
    )
    .replaceAll('\n', ' ');
}

/** Whether two runs on one line spell a sign such as "R$" or "CA$". Any other letter alone may be a size. */
function namesDollar(document: FlatDocument, letters: Node, rest: Node): boolean {
  const sign = /^(R|[A-Z]{2,3})\$/.exec(document.text.slice(document.textStart[letters], document.textEnd[rest]).trim());
  return sign?.[1] === document.textOf(letters) && currencyOf(`${sign[1]}$`) !== null;
}

/** Whether the run before that at `index` is a currency's sign. A doubtful one must stand right before the digits, on their line. */
function followsSign(layout: Layout, index: number): boolean {
  const { document, runs } = layout;
  const before = layout.textOf(runs[index - 1]);
  if (/\d/.test(before)) return false;
  if (findPrices(`${before}1`).length > 0) return true;
  if (!isDoubtfulSign(before, layout.market) || !/^\p{Nd}/u.test(layout.textOf(runs[index]))) return false;
  const both = document.text.slice(document.textStart[runs[index - 1]], document.textEnd[runs[index]]);
  return !both.trim().includes('\n');
}

/** The run of texts that spells one amount with the text at `index`: its cents, and a currency on either side. */
function spanAt(layout: Layout, index: number): Node[] {
  const { document, runs } = layout;
  const holder = ancestorsOf(document, runs[index], 3)[2];
  const isClose = (run: Node | undefined): run is Node =>
    run !== undefined && layout.textOf(run).length <= 8 && ancestorsOf(document, run, 4).includes(holder);
  const span = [runs[index]];
  const hasSign = (): boolean => findPrices(joined(document, span)).length > 0;
  if (isClose(runs[index - 1]) && followsSign(layout, index) && !hasSign()) span.unshift(runs[index - 1]);
  const country = runs[index - span.length];
  if (isClose(country) && namesDollar(document, country, span[0])) span.unshift(country);
  for (const next of runs.slice(index + 1, index + 4)) {
    if (!isClose(next)) break;
    const [sofar, text] = [joined(document, span), layout.textOf(next)];
    const lacksCents = !/[.,]\d\d?(?!\d)/.test(sofar);
    const isCents = lacksCents && /^(?:[.,]?(\d\d\s?\D{0,4})?|€\d\d)$/.test(text) && /[\d.,€]$/.test(sofar);
    if (!isCents && (/\d/.test(text) || (hasSign() && !CODE_AFTER.test(text)))) break;
    const isOnNextLine = document.text.slice(document.textEnd[runs[index]], document.textStart[next]).includes('\n');
    if (!isCents && isOnNextLine && findPrices(`1 ${text}`).length === 0) break;
    span.push(next);
  }
  return span;
}

/** The words that introduce an amount: those in its own text, and a short text just before it. */
function captionOf(layout: Layout, index: number, text: string, isFirst: boolean): string {
  const before = isFirst ? layout.textOf(layout.runs[index - 1]) : '';
  return fold(`${before.length < 30 && !/\d/.test(before) ? before : ''} ${text}`);
}

/** These words are too long for a caption. Those that stand apart from the amount are a badge for the price to pay. */
function isLowestOfLate(layout: Layout, index: number, own: string): boolean {
  const before = layout.textOf(layout.runs[index - 1]).slice(-LONGEST_PRICE_TEXT);
  return LOWEST_OF_LATE.test(fold(/:\s*$/.test(before) ? `${before} ${own}` : own));
}

const addsTax = (net: number, gross: number): boolean => gross > net * TAX.least && gross < net * TAX.most;

/** The first amount in a text, and the words that belong to it. Of "was $30, now $20" and "$20 (RRP $30)" it is the lower. */
function priceToPay(text: string, market: Market): { price: Price | undefined; own: string } {
  const [first, second, third] = findPrices(text, market);
  if (!second || third) return { price: first, own: text };
  const [, start = text, end = ''] = /^(\D*\d[\d.,]*)(.*)$/.exec(text) ?? [];
  if (!FORMER_WORDS.test(fold(text))) {
    // "£100 (£120 inc VAT)"
    const aside = /[(（].*\d.*/.exec(end)?.[0] ?? '';
    const isTaxed = addsTax(first.amount, second.amount) && WITH_TAX.test(fold(aside));
    return isTaxed ? { price: second, own: aside } : { price: first, own: text };
  }
  if (first.amount < second.amount) return { price: first, own: start };
  return FORMER_WORDS.test(fold(start)) && !OTHER_WORDS.test(fold(end)) ? { price: second, own: end } : { price: first, own: text };
}

const shortText = (document: FlatDocument, element: Node): string =>
  document.lengthOf(element) <= LONGEST_PRICE_TEXT ? document.textOf(element) : '';

/** A model such as "R500", or a size such as "R 16" or "45 KM" beside a sure price in one of the elements `around` it. */
function mayBeNoAmount(document: FlatDocument, text: string, bare: BareAmount | null, around: Node[]): boolean {
  const hasLocalSign = bare?.after !== undefined;
  const mayBeMeasure = hasLocalSign || mayBeSize(text);
  return mayBeModel(text) || (mayBeMeasure && around.some((element) => findPrices(shortText(document, element)).length > 0));
}

/** Whether an element `around` the span is named for a price, and holds nothing but it or other amounts in rand. */
function fillsPrice({ document, namesOf }: Layout, span: Node[], around: Node[]): boolean {
  const holdsNoMore = (element: Node): boolean => holdsFewRuns(document, element, span.length) || isOnlyRand(shortText(document, element));
  return around.some((element) => PRICE_NAME.test(namesOf(element)) && holdsNoMore(element));
}

/** A dot before three digits parts thousands, unless the currency has that many decimals. */
function amountOf({ digits, sign, after = '' }: BareAmount, { language, regions }: Market): number | null {
  const currency = sign && currencyOf(sign, regions());
  const amount = currency && decimalSeparatorsOf(currency) ? amountIn(digits, currency) : parseAmount(digits.replace(/\.(?=\d{3}$)/, ''));
  return amount && multiplied({ amount, after, sign: sign ?? undefined }, language);
}

/** `follows` is the amount just before this one. */
function judge(layout: Layout, span: Node[], index: number, follows?: ShownPrice): ShownPrice | null {
  const { document, namesOf, market } = layout;
  const text = withoutFormerAmount(joined(document, span));
  const { price, own } = priceToPay(text, market);
  const bare = price ? null : bareAmountIn(text, market);
  if (!price && !bare) return null;
  const digits = span.find((run) => /\d/.test(layout.textOf(run))) ?? span[0];
  const ancestors = layout.ownAncestors(digits, 5);
  // A wrapper's name speaks for an amount only while it holds little else.
  const close = ancestors.slice(0, 4).filter((element, i) => i === 0 || holdsFewRuns(document, element, span.length + 3));
  const names = close.map(namesOf).join(' ');
  const caption = captionOf(layout, index, own, own === text).replace(SMALL_PRINT, '');
  const isNamed = PRICE_NAME.test(names);
  const isCalled = mayBeNoAmount(document, text, bare, close) ? fillsPrice(layout, span, close) : isNamed || PRICE_WORDS.test(caption);
  const amount = price?.amount ?? (isCalled && bare ? amountOf(bare, market) : null);
  if (!amount || amount < 0) return null;

  const isFormer = close.some((element) => isStruck(document, element)) || FORMER_NAME.test(names) || FORMER_WORDS.test(caption);
  const clues: [boolean, number][] = [
    [isNamed, 2],
    [!isNamed && ancestors.some((element) => PRICE_NAME.test(namesOf(element))), 1],
    [isNamed && CURRENT_NAME.test(names), 1],
    [PRICE_WORDS.test(caption), 1],
    [ancestors.length === 0 || close.some((element) => PROMINENT[document.tag[element]]), 0.5],
    [!price && !bare?.sign, -1.5],
    [
      fold(text)
        .replace(SMALL_PRINT, '')
        .replace(/[^\p{L}]/gu, '').length > 15,
      -1.5,
    ],
    [isFormer, FORMER],
    [!isFormer && follows?.isFormer === true && follows.amount > amount, 1],
    [/\d ?(?:[MBK]\b|[mb]illion)/.test(text), -4],
    [OTHER_NAME.test(names) || OTHER_WORDS.test(caption) || isLowestOfLate(layout, index, own) || /^\s*[+-]/.test(text), -3.5],
    [RATE.test(fold(text)), -3],
    [layout.isInHiddenPart(digits), -1.5],
    [layout.isInLink(digits), -2.5],
    [layout.isElsewhere(span[0]), -5],
  ];
  const score = clues.reduce((sum, [holds, weight]) => sum + (holds ? weight : 0), 4 * layout.nearness(index));
  return { amount, sign: price?.sign ?? bare?.sign ?? null, score, isFormer, names, isConditional: CONDITIONAL.test(caption) };
}

/** The short runs of text that have a digit beside a currency or a word for the price. */
const signedRuns = perDocument((document) => {
  const runs = matchesOf(AMOUNT, document.text).map(({ index }) => runAt(document, index));
  return [...new Set(runs)].filter((run) => document.lengthOf(run) <= 2 * LONGEST_PRICE_TEXT);
});

/** Whether a short text has an amount of money, or a number under the name of a price or a product. In code, `$1` is a parameter. */
export function showsAmount(document: FlatDocument): boolean {
  const isShort = (node: Node): boolean => document.lengthOf(node) <= LONGEST_PRICE_TEXT + 2;
  const isNamedNumber = (hints: number, node: Node): boolean =>
    (hints & Hint.product) !== 0 && isShort(node) && /\p{Nd}/u.test(rawText(document, node));
  return signedRuns(document).some((run) => isShort(run) && !isInCode(document, run)) || document.hints.some(isNamedNumber);
}

/** Whether the run at `index` is in an element that is named for a price, or comes after a word for one. */
function isCalledPrice(layout: Layout, index: number, text: string): boolean {
  const isNamed = layout.ownAncestors(layout.runs[index], 4).some((element) => PRICE_NAME.test(layout.namesOf(element)));
  return isNamed || PRICE_WORDS.test(captionOf(layout, index, text, true));
}

/**
 * Two likely prices side by side and set in different ways are a list price and a reduced one, though only a style sheet may say so.
 * `between` has the dash of a range.
 */
function preferReduced(first: ShownPrice, second: ShownPrice, between: string): void {
  const [lower, higher] = first.amount < second.amount ? [first, second] : [second, first];
  const areAlike = Math.min(first.score, second.score) >= LIKELY && Math.abs(first.score - second.score) < 1.5;
  const isReduction = lower.amount < higher.amount && lower.amount > 0.3 * higher.amount && first.sign === second.sign;
  if (areAlike && isReduction && !lower.isConditional && first.names !== second.names && !/^[-–~]/.test(between))
    lower.score = Math.max(lower.score, higher.score + 0.1);
}

/** Words about tax may stand before their amount or after it, so the amounts themselves say which is which. False for any other pair. */
function preferTaxed(first: ShownPrice, second: ShownPrice, around: () => string): boolean {
  const [net, gross] = first.amount < second.amount ? [first, second] : [second, first];
  if (net.isFormer || gross.isFormer || !addsTax(net.amount, gross.amount)) return false;
  const words = `${fold(around())} ${net.names} ${gross.names}`;
  if (!WITH_TAX.test(words) || !WITHOUT_TAX.test(words)) return false;
  gross.score = Math.max(net.score, gross.score);
  net.score = Math.min(net.score, gross.score - 1);
  net.gross = gross.amount;
  return true;
}

/** The amounts that a page shows, the likeliest to be the product's price first. */
export function shownPrices(layout: Layout): ShownPrice[] {
  const prices: ShownPrice[] = [];
  const signed = new Set(signedRuns(layout.document));
  let lastIndex = 0;
  for (let index = 0; index < layout.runs.length && prices.length < MOST_CANDIDATES; index++) {
    const text = layout.textOf(layout.runs[index]);
    if (text.length > LONGEST_PRICE_TEXT || !/\p{Nd}/u.test(text)) continue;
    // The currency may follow the cents, which are runs of their own.
    const isSigned =
      signed.has(layout.runs[index]) || (/[\d.,]$/.test(text) && layout.runs.slice(index + 1, index + 4).some((run) => signed.has(run)));
    if (!isSigned && !bareAmountIn(withoutFormerAmount(text), layout.market)) continue;
    if (layout.nearness(index) < FAR && layout.isElsewhere(layout.runs[index])) continue;
    if (!isSigned && !isCalledPrice(layout, index, text)) continue;
    const span = spanAt(layout, index);
    const lead = span.indexOf(layout.runs[index]);
    const follows = index - lastIndex <= 3 ? prices.at(-1) : undefined;
    const price = judge(layout, span, index - lead, follows);
    if (price) {
      const around = (): string => joined(layout.document, layout.runs.slice(Math.max(0, lastIndex - 1), index + span.length + 1));
      if (follows && !preferTaxed(follows, price, around))
        preferReduced(follows, price, layout.textOf(layout.runs[index - lead - 1]) + text);
      prices.push(price);
      lastIndex = index;
    }
    index += span.length - lead - 1;
  }
  // Shops repeat the price that counts: beside the name, by the button, in a sticky bar.
  const credible = prices.filter(({ score }) => score > 1);
  const repeats = (amount: number): number => credible.filter((other) => other.amount === amount).length;
  return prices
    .map((price) => ({ ...price, score: price.score + 0.4 * Math.min(2, repeats(price.amount) - 1) }))
    .sort((a, b) => b.score - a.score);
}

/** Markup wins unless the page shows that it is stale or without tax, or that its separator was misread. */
export function choosePrice(stated: number | null, shown: ShownPrice[], isForSale: boolean): ShownPrice | null {
  // Some themes give a lone price the class of a former one.
  const lone = shown.find(({ isFormer, score }) => isFormer && score - FORMER >= LIKELY + 2) ?? null;
  const best = shown[0]?.score >= LIKELY ? shown[0] : (lone ?? (isForSale && shown[0]?.score >= POSSIBLE ? shown[0] : null));
  if (!stated) return best;
  const same = shown.filter(({ amount }) => amount === stated);
  const isScaled = same.length === 0 && [100, 0.001].some((factor) => Math.abs((best?.amount ?? 0) * factor - stated) < 1e-6);
  const isStale = same.some(({ isFormer }) => isFormer) && best !== null && best.amount < stated && best.score > same[0].score + 2;
  const isNet = same.some(({ gross }) => gross !== undefined && gross === best?.amount);
  return best && (isScaled || isStale || isNet)
    ? best
    : (same[0] ?? { amount: stated, sign: null, score: LIKELY, isFormer: false, names: '' });
}

/** Whether many different prices are set in the same way as the likeliest, as on a category's page. */
export function isPriceList(shown: ShownPrice[]): boolean {
  return (
    new Set(shown.filter(({ names, score }) => names === shown[0].names && score > shown[0].score - 3).map(({ amount }) => amount)).size >=
    4
  );
}
