// What a page's markup says about its product.

import type { Markup, Thing } from '../structured/markup.ts';
import { longPattern } from '../values/long-pattern.ts';
import { parseAmount, parseNumber } from '../values/number.ts';
import { shareIn } from './layout.ts';
import type { Sku } from './sku.ts';

export interface Stated {
  /** Whether the markup calls this a product's page. */
  isProduct: boolean;
  name: string | null;
  price: number | null;
  currency: string | null;
  skus: Sku[];
  brand: string | null;
  image: string | null;
  rating: number | null;
  availability: string | null;
}

const PRODUCT = /^(product|productgroup|productmodel|individualproduct|someproducts|vehicle|car)$/;
const OTHER_PRODUCTS = longPattern()`
  ^(isrelatedto|issimilarto|isaccessoryorsparepartfor|isconsumablefor|itemlistelement|hasvariant|isvariantof|ispartof|
  hasoffercatalog|makesoffer)$`;

/** The items that describe the page's own product. Themes and review widgets often each write one. */
function ownProducts({ things }: Markup, title: string): Thing[] {
  const products = things.filter(
    (thing) =>
      (thing.is(PRODUCT) || (thing.values('offers').length > 0 && !thing.is(/offer|event|page|site|organization|business|store/))) &&
      !thing.path.some((name) => OTHER_PRODUCTS.test(name)),
  );
  const likeness = (thing: Thing): number => shareIn(thing.text('name') ?? '', title) + shareIn(title, thing.text('name') ?? '');
  const names = new Set(products.flatMap((thing) => thing.text('name') ?? []));
  if (names.size <= 1) return products;
  const [best, ...others] = products.toSorted((a, b) => likeness(b) - likeness(a));
  const isList =
    names.size > 2 &&
    (likeness(best) < 1 ||
      others.filter((other) => likeness(other) >= likeness(best) && other.text('name') !== best.text('name')).length > 1);
  return isList ? [] : [best, ...others.filter((other) => shareIn(other.text('name') ?? '', best.text('name') ?? '') === 1)];
}

function offersOf(thing: Thing): Thing[] {
  return [...thing.things('offers'), ...thing.things('offerDetails')].flatMap((offer) => [offer, ...offer.things('offers')]);
}

/** An offer and its price specifications, without those that give a former price or a price by weight. */
function pricedPartsOf(offer: Thing): Thing[] {
  const isCurrent = (part: Thing): boolean => !/list|strike|msrp|srp/i.test(part.text('priceType') ?? '');
  return [offer, ...offer.things('priceSpecification').filter(isCurrent)];
}

function ratingOf(products: Thing[]): number | null {
  const [rating] = products.flatMap((product) => product.things('aggregateRating'));
  const [value, best] = ['ratingValue', 'bestRating'].map((name) => parseNumber(rating?.text(name)?.replace(',', '.') ?? ''));
  if (!value) return null;
  const scale = best && best >= value ? best : ([5, 10, 100].find((most) => value <= most) ?? value);
  return Math.round((500 * value) / scale) / 100;
}

/** Whether the markup speaks of any product, be it the page's own or not. */
export function statesProduct({ things, openGraph }: Markup): boolean {
  return (
    things.some((thing) => thing.is(/product|offer|^(vehicle|car)$/) || thing.values('offers').length > 0) ||
    /product/i.test(openGraph('og:type') ?? '') ||
    openGraph('product:price:amount', 'og:price:amount', 'product:sale_price:amount', 'og:sale_price:amount') !== null
  );
}

export function statedProduct(markup: Markup, title: string, addresses: string[]): Stated {
  const own = ownProducts(markup, title);
  // Of several variants, the one that this address selects comes first.
  const selected = (thing: Thing): number =>
    Number([thing, ...offersOf(thing)].some((part) => addresses[0]?.includes('?') && part.text('url') === addresses[0]));
  const variants = own.flatMap((product) => product.things('hasVariant')).sort((a, b) => selected(b) - selected(a));
  const products = [...own, ...variants.slice(0, 1)];
  const looseOffers = markup.things.filter((thing) => thing.is(/^(aggregate)?offer$/) && thing.path.length === 0);
  const offers = [...products.flatMap(offersOf).sort((a, b) => selected(b) - selected(a)), ...(looseOffers.length <= 2 ? looseOffers : [])];
  const first = (things: Thing[], ...names: string[]): string | null => things.map((thing) => thing.text(...names)).find(Boolean) ?? null;
  const priced = [...offers.flatMap(pricedPartsOf), ...products].filter((part) => parseAmount(part.text('price', 'lowPrice')));
  const graph = (...names: string[]): string | null => markup.openGraph(...names.flatMap((name) => [`product:${name}`, `og:${name}`]));
  const vote = (code: string | null, score: number): Sku[] =>
    code && code.length <= 60 ? [{ code: code.replace(/^sku:\s*/i, ''), score: code.includes(' ') ? score / 2 : score }] : [];
  const price = parseAmount(first(priced, 'price', 'lowPrice') ?? graph('sale_price:amount', 'price:amount')) || null;
  return {
    isProduct: own.length > 0 || price !== null || /product(?!\.group)/i.test(markup.openGraph('og:type') ?? ''),
    name: first(products, 'name'),
    price,
    currency: first([...priced, ...offers], 'priceCurrency', 'currency') ?? graph('price:currency'),
    skus: [
      ...vote(first([...products, ...offers], 'sku'), 3.5),
      ...vote(first(products, 'productID', 'productGroupID'), 2),
      ...vote(graph('retailer_item_id', 'retailer_part_no'), 2),
    ],
    brand: first(products, 'brand', 'manufacturer') ?? graph('brand'),
    image:
      first(
        products.flatMap((product) => product.things('image')),
        'contentUrl',
        'url',
      ) ??
      first(products, 'image') ??
      markup.openGraph('og:image'),
    rating: ratingOf(products),
    availability: first([...offers, ...products], 'availability') ?? graph('availability'),
  };
}
