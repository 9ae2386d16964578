// What a page's markup says about its product.

import { longPattern } from '../../base/long-pattern.ts';
import { dedupeKey } from '../../url/key.ts';
import type { FlatDocument, Node } from '../flat/document.ts';
import { Flag, Tag } from '../flat/names.ts';
import type { Markup, Thing } from '../structured/markup.ts';
import { flagged } from '../values/nodes.ts';
import { parseAmount, parseNumber } from '../values/number.ts';
import { shareIn } from './layout.ts';
import type { Sku } from './sku.ts';
import { first, firstName, imagesOf, statedAmount } from './stated-values.ts';
import { MOST_VARIANTS } from './variant.ts';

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
  /** The price is that of the product as a whole, and not the lowest of several or one variant's. */
  isForAll: boolean;
  /** The address names a variant that the markup has. */
  isSelected: boolean;
  /** The items that describe the product, and those of its variants. */
  own: Thing[];
  members: Thing[];
}

const PRODUCT = /^(product|productgroup|productmodel|individualproduct|someproducts|vehicle|car)$/;
const PRODUCT_WORD = /product(?!i)|offers?\b|price:|["'/:](?:vehicle|car)["'&]/i;
/** One more than the limit, so that a product which is over it is known to be. */
const ALL_VARIANTS = MOST_VARIANTS + 1;
const OTHER_PRODUCTS = longPattern()`
  ^(isrelatedto|issimilarto|isaccessoryorsparepartfor|isconsumablefor|itemlistelement|hasvariant|isvariantof|ispartof|
  hasoffercatalog|makesoffer)$`;

/** Variants may stand beside their group, and name it or be named by it. */
function looseVariants({ things }: Markup): Thing[] {
  const groups = things.filter((thing) => thing.is(/^productgroup$/) && thing.path.length === 0);
  if (groups.length !== 1) return [];
  const named = new Set(groups[0].things('hasVariant', ALL_VARIANTS).flatMap((variant) => variant.texts('@id')));
  const isMember = (thing: Thing): boolean =>
    thing.values('isVariantOf').length > 0 || thing.text('inProductGroupWithID') !== null || named.has(thing.text('@id') ?? '');
  return things.filter((thing) => thing.path.length === 0 && thing !== groups[0] && isMember(thing));
}

/** The items that describe the page's own product. Themes and review widgets often each write one. */
function ownProducts(things: Thing[], title: string): Thing[] {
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

export function offersOf(thing: Thing): Thing[] {
  const offers = [...thing.things('offers', ALL_VARIANTS), ...thing.things('offerDetails')];
  return offers.flatMap((offer, index) => (index < 10 ? [offer, ...offer.things('offers', ALL_VARIANTS)] : offer));
}

/** An offer and its price specifications, without those that give a former price or a members' one. A price by weight comes last. */
function pricedPartsOf(offer: Thing): Thing[] {
  const isCurrent = (part: Thing): boolean =>
    !/list|strike|msrp|srp/i.test(part.text('priceType') ?? '') && part.values('validForMemberTier').length === 0;
  const isRate = (part: Thing): number => Number(part.values('referenceQuantity').length > 0);
  const specified = offer.things('priceSpecification').filter(isCurrent);
  return [offer, ...specified.sort((a, b) => isRate(a) - isRate(b))];
}

/** What states a price, of the offers' parts and then of the things that they are for. */
export function pricedAmong(offers: Thing[], things: Thing[]): Thing[] {
  return [...offers.flatMap(pricedPartsOf), ...things].filter((part) => parseAmount(part.text('price', 'lowPrice')));
}

/** A used one beside a new one is the other price. */
function newFirst(offers: Thing[]): Thing[] {
  const isUsed = (offer: Thing): number => Number(/used|refurb|damaged/i.test(offer.text('itemCondition') ?? ''));
  return offers.toSorted((a, b) => isUsed(a) - isUsed(b));
}

/** Makes a test of how many of an address's parameters select a variant or an offer. Others, such as those for tracking, do not matter. */
function selectionBy(address: string | undefined): (thing: Thing) => number {
  const given = URL.parse(address ?? '')?.searchParams;
  if (!given?.size) return () => 0;
  const inLink = (link: string): number => {
    const { pathname, search } = URL.parse(link, address) ?? { pathname: '', search: '' };
    const parameters = [...new URLSearchParams(dedupeKey(pathname + search).split('?')[1])];
    return parameters.every(([name, value]) => given.getAll(name).includes(value)) ? parameters.length : 0;
  };
  const codes = [...given].filter(([name]) => /^(variant|variation|sku)/i.test(name)).map(([, value]) => value);
  const inPart = (part: Thing): number[] => [
    ...[...part.texts('url'), ...part.texts('@id')].filter((link) => link.includes('?')).map(inLink),
    Number(part.texts('sku').some((code) => codes.includes(code))),
  ];
  const known = new Map<Thing, number>();
  return (thing) => {
    const count = known.get(thing) ?? Math.max(0, ...[thing, ...offersOf(thing).slice(0, 100)].flatMap(inPart));
    known.set(thing, count);
    return count;
  };
}

function ratingOf(products: Thing[]): number | null {
  const [rating] = products.flatMap((product) => product.things('aggregateRating'));
  const [value, best] = ['ratingValue', 'bestRating'].map((name) => parseNumber(rating?.text(name)?.replace(',', '.') ?? ''));
  const isUnrated = rating?.text('ratingCount', 'reviewCount') === '0';
  if (!value || isUnrated) return null;
  const scale = best && best >= value ? best : ([5, 10, 100].find((most) => value <= most) ?? value);
  return Math.round((500 * value) / scale) / 100;
}

/** A look for telling words, which spares most pages the reading of their markup. */
export function mayStateProduct(document: FlatDocument): boolean {
  const mentionsProduct = (start: number, end: number): boolean => PRODUCT_WORD.test(document.source.toString('latin1', start, end));
  const isTellingScript = (script: Node): boolean =>
    /ld\+json/i.test(document.attribute(script, 'type') ?? '') &&
    mentionsProduct(document.contentStart[script], document.contentEnd[script]);
  const hasTellingTag = (element: Node): boolean => mentionsProduct(document.sourceStart[element], document.contentStart[element]);
  return (
    document.all(Tag.script).some(isTellingScript) ||
    document.all(Tag.meta).some(hasTellingTag) ||
    flagged(document, Flag.annotated).some((element) => document.tag[element] !== Tag.meta && hasTellingTag(element))
  );
}

/** Whether the markup speaks of any product, be it the page's own or not. */
export function statesProduct({ things, openGraph }: Markup): boolean {
  return (
    things.some((thing) => thing.is(/product|offer|^(vehicle|car)$/) || thing.values('offers').length > 0) ||
    /product/i.test(openGraph('og:type') ?? '') ||
    openGraph('product:price:amount', 'og:price:amount', 'product:sale_price:amount', 'og:sale_price:amount') !== null
  );
}

/** Whether the markup has a list of products, as a category's page does. */
export function listsProducts({ things }: Markup): boolean {
  return things.filter((thing) => thing.is(PRODUCT) && thing.path[0] === 'itemlistelement').length >= 6;
}

export function statedProduct(markup: Markup, title: string, addresses: string[]): Stated {
  const loose = new Set(looseVariants(markup));
  const own = ownProducts(
    markup.things.filter((thing) => !loose.has(thing)),
    title,
  );
  const members = own.length > 0 ? [...own.flatMap((product) => product.things('hasVariant', ALL_VARIANTS)), ...loose] : [];
  const selection = selectionBy(addresses[0]);
  const bySelection = (a: Thing, b: Thing): number => selection(b) - selection(a);
  const [variant] = members.filter((one) => one.text('sku', 'name') !== null || offersOf(one).length > 0).sort(bySelection);
  const products = variant ? [...own, variant] : own;
  // What the address selects speaks before the product as a whole.
  const chosen = variant && selection(variant) > 0 ? [variant] : [];
  const ownOffers = [...chosen, ...products].flatMap((product) => newFirst(offersOf(product)));
  const chosenOffers = chosen.length > 0 ? offersOf(variant) : ownOffers.filter((offer) => selection(offer) > 0).sort(bySelection);
  const looseOffers = markup.things.filter((thing) => thing.is(/^(aggregate)?offer$/) && thing.path.length === 0);
  const offers = [...chosenOffers, ...ownOffers, ...(looseOffers.length <= 2 ? looseOffers : [])];
  const items = [...chosen, ...chosenOffers.slice(0, 1).flatMap((offer) => [offer, ...offer.things('itemOffered')]), ...products];
  const priced = pricedAmong(offers, products);
  const graph = (...names: string[]): string | null => markup.openGraph(...names.flatMap((name) => [`product:${name}`, `og:${name}`]));
  const vote = (code: string | null, score: number): Sku[] =>
    code && code.length <= 60 ? [{ code: code.replace(/^sku:\s*/i, ''), score: code.includes(' ') ? score / 2 : score }] : [];
  const currency = first([...priced, ...offers], 'priceCurrency', 'currency') ?? graph('price:currency');
  const price = statedAmount(first(priced, 'price', 'lowPrice') ?? graph('sale_price:amount', 'price:amount'), currency) || null;
  return {
    isProduct: own.length > 0 || price !== null || /product(?!\.group)/i.test(markup.openGraph('og:type') ?? ''),
    name: firstName(products, 'name'),
    price,
    currency,
    skus: [
      // The page's text shows the first variant's code until a script has run.
      ...vote(first([...items, ...offers], 'sku'), chosen.length + chosenOffers.length > 0 ? 8 : 3.5),
      ...vote(first(products, 'productID', 'productGroupID'), 2),
      ...vote(graph('retailer_item_id', 'retailer_part_no'), 2),
    ],
    brand: firstName(products, 'brand', 'manufacturer') ?? graph('brand'),
    image: items.flatMap(imagesOf)[0] ?? markup.openGraph('og:image'),
    rating: ratingOf(products),
    availability: first([...offers, ...products], 'availability') ?? graph('availability'),
    isForAll: own.flatMap(offersOf).length === 1 && first(own.flatMap(offersOf).flatMap(pricedPartsOf), 'price') !== null,
    isSelected: chosen.length + chosenOffers.length > 0,
    own,
    members,
  };
}
