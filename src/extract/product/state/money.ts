// The price to pay, from the many shapes that application state gives it.
import { findPrices, parseAmount } from '../../values/number.ts';
import { type Entry, textOf } from './entry.ts';

export interface Money {
  amount: number;
  currency: string | null;
  /** It is the lowest of several, and says nothing of any one variant. */
  isLowest: boolean;
}

const names = (list: string): string[] => list.split(/\s+/);

const REDUCED = names('saleprice specialprice discountedprice offerprice promoprice');
const ASKED = names(`finalprice currentprice sellingprice customerprice displayprice price pricev2 pricecents priceincents prices
  priceinfo pricing offers offer pricerange regularprice`);
/** Within a price's own object, besides those. */
const INNER_REDUCED = names('sale sales discounted');
const INNER_ASKED = names(`final current now selling gross centamount cents amountcents amountincents amount value minvariantprice
  minimumprice minprice lowprice min regular`);
const IN_WORDS = names('decimalvalue formatted formattedvalue formattedprice formattedamount priceformatted pricestring pricetext');
const SHOPIFY_KEYS = names('compare_at_price_min public_title option1');
const DEEPEST = 4;

function decimalsOf(entry: Entry, name: string): number {
  const stated = entry.text('fractiondigits', 'fractionaldigits', 'currencyminorunit');
  // Shopify's themes get every price as a number of hundredths, yen too, where its API gives decimal text.
  const isShopifyTheme = typeof entry.value(name) === 'number' && SHOPIFY_KEYS.some((key) => key in entry.object);
  return Number(stated ?? (name.includes('cent') || isShopifyTheme ? 2 : 0));
}

function moneyUnder(entry: Entry, name: string, depth: number): Money | null {
  const inner = entry.entry(name);
  const isLowest = /^(min|low)/.test(name);
  if (inner) {
    const money = depth < DEEPEST ? moneyIn(inner, depth + 1) : null;
    return money && { ...money, isLowest: money.isLowest || isLowest };
  }
  const text = textOf(entry.value(name));
  // Other words make it a caption, as in "Save 20% on the price".
  const amount = text && !/%|\p{L}{4}/u.test(text) ? parseAmount(text) : null;
  if (!text || !amount || amount < 0) return null;
  const scale = /^\d+$/.test(text) ? 10 ** decimalsOf(entry, name) : 1;
  return { amount: amount / scale, currency: findPrices(text)[0]?.sign ?? null, isLowest };
}

export function currencyIn(entry: Entry): string | null {
  const written =
    entry.text('currencycode', 'currency', 'pricecurrency', 'currencyiso') ?? entry.entry('currency')?.text('code', 'isocode');
  return written?.replace(/^[a-z]{3}$/, (code) => code.toUpperCase()) ?? null;
}

export function moneyIn(entry: Entry, depth = 0): Money | null {
  const first = (keys: string[]): Money | null => keys.reduce<Money | null>((found, name) => found ?? moneyUnder(entry, name, depth), null);
  const asked = first(depth > 0 ? [...ASKED, ...INNER_ASKED] : ASKED);
  // Some shops keep a sale price ready while there is no sale.
  const reduced = entry.value('onsale') === false ? null : first(depth > 0 ? [...REDUCED, ...INNER_REDUCED] : REDUCED);
  const inWords = first(depth > 0 ? IN_WORDS : IN_WORDS.filter((name) => name.includes('price')));
  let money = reduced && (!asked || reduced.amount < asked.amount) ? reduced : (asked ?? inWords);
  if (!money) return null;
  if (inWords && asked && Math.abs(asked.amount - 100 * inWords.amount) < 0.5) money = { ...money, amount: money.amount / 100 };
  const code = /^[A-Z]{3}$/.test(money.currency ?? '') ? money.currency : currencyIn(entry);
  return { ...money, currency: code ?? money.currency ?? inWords?.currency ?? null };
}
