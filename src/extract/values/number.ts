// Numbers and prices as people write them: 1,299.50, 1.299,50, 1 299,50, 1'299.50, 1,29,900, 12€50, ,75 €, $19⁹⁹, ١٢٫٥.

import { CURRENCY_SIGN, currencyOf, decimalSeparatorsOf, SIGN_AFTER, SIGN_BEFORE } from './currency.ts';
import { plainDigits, usesDecimalComma } from './locale.ts';
import { matchesOf } from './matches.ts';
import { multiplied } from './multiples.ts';
import { inOneRun } from './notations.ts';

export interface Price {
  amount: number;
  /** The currency as it was written. */
  sign: string;
}

/** What a page's amounts are read against. */
export interface Market {
  language: string | null;
  /** Lower-case codes of countries, the most telling first. */
  regions(): string[];
}

const LONGEST_TEXT = 10_000;
/** Room for the end of a range and its words, as in "2 a 3 mil millones". */
const LONGEST_MULTIPLE = 40;
const DIGITS = String.raw`(?:\d{1,3}(?:[ ']\d{3}){1,5}(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\p{L}\d.])\.\d+|(?<![^\s€$£:]|\d ),\d\d?(?!\d))`;
const NUMBER = new RegExp(DIGITS, 'gu');
/** Whose dollar or peso it is, as in "$25.00 CAD" and "25,00 $ CAD". */
export const CODE_AFTER = /^ ?(?:\$ ?)?(USD|CAD|AUD|NZD|SGD|HKD|TWD|MXN|ARS|CLP|COP)\b(?! ?[$\d])/;
const MINUS_BEFORE = new RegExp(`(?<![\\p{L}\\d])(?:-(?:${CURRENCY_SIGN} ?)?|${CURRENCY_SIGN} ?-)$`, 'u');
const CENTS_AFTER = /^ ?€ ?(\d\d)(?![\d%]|[.,]\d| ?[%€])/;
/** Fuel is priced to a tenth of a cent. */
const PER_LITRE = /^ ?€? ?(?:\/ ?|per )(?:l|lit(?:er|re|ro)|gal(?:lon)?)\b/i;

/** `isDecimal` is asked only about a lone separator before three digits, which the digits cannot settle. */
function amountOf(digits: string, isDecimal: (separator: string) => boolean): number {
  const groups = digits.split(/[.,]/);
  const separators = digits.match(/[.,]/g) ?? [];
  const whole = (parts: string[]): string => parts.join('').replace(/[ ']/g, '');
  const last = separators.at(-1);
  if (!last) return Number(whole(groups));
  const tail = groups[groups.length - 1];
  if (separators.length > 1 && separators[0] === last && tail.length === 3) return Number(whole(groups));
  // Not one number, but a version, a date or a list.
  if (separators.length > 1 && groups[groups.length - 2].length !== 3)
    return Number(last === '.' ? `${groups[0]}.${groups[1]}` : groups[0]);
  const groupsThousands = tail.length === 3 && /^[1-9]\d{0,2}$/.test(groups[0]) && separators.length === 1 && !isDecimal(last);
  return Number(groupsThousands ? whole(groups) : `${whole(groups.slice(0, -1))}.${tail}`);
}

interface Reading {
  amount: number;
  sign: string | null;
  before: string;
  after: string;
}

function* readNumbers(written: string, { language, regions }: Market, mayBeFuel: boolean): Generator<Reading> {
  const text = inOneRun(plainDigits(written.slice(0, LONGEST_TEXT)));
  let rest = 0;
  for (const { 0: digits, index } of matchesOf(NUMBER, text)) {
    if (index < rest) continue;
    const before = text.slice(Math.max(0, index - 12), index);
    const end = index + digits.length;
    const after = text.slice(end, end + 14);
    const leading = SIGN_BEFORE.exec(before)?.[1];
    const nearest = leading ?? SIGN_AFTER.exec(after)?.[1] ?? null;
    const sign = nearest === '$' ? (CODE_AFTER.exec(after)?.[1] ?? nearest) : nearest;
    const isFuelPrice = mayBeFuel && /^[€$£]$/.test(sign ?? '') && /^\d\D/.test(digits) && PER_LITRE.test(after);
    const isDecimal = (separator: string): boolean =>
      sign && !isFuelPrice
        ? decimalSeparatorsOf(currencyOf(sign, regions())).includes(separator)
        : separator === (usesDecimalComma(language) ? ',' : '.');
    let amount = amountOf(digits, isDecimal);
    const cents = leading || /[.,]\d\d?$/.test(digits) ? null : CENTS_AFTER.exec(after);
    if (cents) {
      amount = Number(`${amount}.${cents[1]}`);
      rest = end + cents[0].length;
    }
    amount = multiplied({ amount, after: text.slice(end, end + LONGEST_MULTIPLE), sign: leading }, language);
    if (Number.isFinite(amount)) yield { amount, sign, before, after };
  }
}

function marketOf(language: string | null = null): Market {
  return { language, regions: () => language?.toLowerCase().split(/[-_]/).slice(1) ?? [] };
}

/** The first number in a text, whatever stands around it. The page's `language` settles "1.234" and "1,234". */
export function parseNumber(text: string, language?: string | null): number | null {
  if (/^\s*[-+]?\d+(\.\d+)?e[-+]?\d{1,2}\s*$/i.test(text)) return Number(text);
  for (const { amount, sign, before, after } of readNumbers(text, marketOf(language), language !== undefined)) {
    const inBrackets = sign !== null && /^\s*\([^()]*\)\s*$/.test(text) && !/\p{L}{4}|\+/u.test(before + after);
    return amount !== 0 && (MINUS_BEFORE.test(before) || inBrackets) ? -amount : amount;
  }
  return null;
}

/** Every amount in a text that has a currency beside it. */
export function findPrices(text: string, market: Market = marketOf()): Price[] {
  return [...readNumbers(text, market, false)].flatMap(({ amount, sign }) => (sign ? [{ amount, sign }] : []));
}

/** Digits and separators that are known to be an amount of this currency. */
export function amountIn(digits: string, currency: string | null): number {
  return amountOf(digits, (separator) => decimalSeparatorsOf(currency).includes(separator));
}

/** A value that is known to be money, such as an offer's price in markup. It should be `1299.00`, but is often written for people. */
export function parseAmount(value: unknown): number | null {
  if (typeof value === 'number') return Number.isFinite(value) ? value : null;
  if (typeof value !== 'string') return null;
  if (/^\s*\d+\.\d+\s*$/.test(value)) return Number(value);
  return findPrices(value)[0]?.amount ?? parseNumber(value);
}
