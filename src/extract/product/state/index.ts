// Finds the page's own product in its application state, among the others that are recommended, advertised or in the cart.

import { longPattern } from '../../../base/long-pattern.ts';
import type { FlatDocument } from '../../flat/document.ts';
import { metaTagsOf, titleOf } from '../../flat/head.ts';
import { Tag } from '../../flat/names.ts';
import { applicationState } from '../../structured/state.ts';
import { isObject, type JsonObject } from '../../values/json.ts';
import { parseAmount } from '../../values/number.ts';
import { addressesOf } from '../../values/page.ts';
import type { Literal } from '../../values/script-json.ts';
import { shareAmong, wordsOf } from '../layout.ts';
import { type Described, describe, NAME_KEYS } from './describe.ts';
import { Entry } from './entry.ts';
import { magentoVariants, wooVariants } from './platforms.ts';

interface Place {
  object: JsonObject;
  /** The nearest key above it that is no index. */
  key: string;
  depth: number;
  /** It is one of several in a list, or lies within one. */
  isListed: boolean;
}

const PRICE_KEY = /rice\w{0,12}\\{0,3}["']?\s?[:,]/;
const MAY_BE_PRODUCT = /price|pricing|^(variants|variations|skus|offers?)\b/i;
const CURRENCY_KEY = /^currency(_?code)?$/i;
const OWN_KEY = /^_*(current|initial|main|selected)?_?(product|pdp)([-_]?(data|details?|info|json|by_?handle|by_?slug))?(\W|_*$)/i;
/** Under these, only a code of its own shows that an object is a product. */
const VAGUE_KEY = /^(item|article|listing|data|details?|pageProps)$/;
const OTHERS_KEY = longPattern('i')`
  related|similar|recommend|upsell|cross_?sell|recent|viewed|sponsor|advert|^ads?(?:content|context)?$|accessor|suggest|bestsell|bundle|
  ^(?:mini_?)?(?:cart|basket)|wishlist|^(?:menu|nav|footer|i18n|translations?)|featured_?products?|promoted`;
const MOST_OBJECTS = 200_000;
const MOST_PLACES = 2000;
const MOST_DESCRIBED = 10;
/** Of 2, for a name that is the page's heading. */
const SAME_NAME = 1.3;
const LONG_TEXT = 2000;

interface Survey {
  places: Place[];
  byKey: Map<string, JsonObject>;
  /** A shop often names its currency once, far from any price. */
  currencies: Set<string>;
  /** The prices that are written with their decimals. */
  amounts: number[];
}

/** Breadth first. A variant is no product of its own. */
function survey(state: Literal[]): Survey {
  const queue = state.map(({ name, value }) => ({ object: value, key: name, depth: 0, isListed: false }));
  const seen = new Set<object>(queue.map(({ object }) => object));
  const places: Place[] = [];
  const byKey = new Map<string, JsonObject>();
  const currencies = new Set<string>();
  const amounts: number[] = [];
  for (const { object, key, depth, isListed } of queue) {
    const isList = Array.isArray(object);
    // React's elements are lists too: `["$", type, key, props]`.
    const isOneOfSeveral = isList && object.length > 1 && object[0] !== '$' && key !== 'children' && key !== 'queries';
    let mayBeProduct = false;
    for (const [name, inner] of Object.entries(object)) {
      const isAboutPrice = !isList && MAY_BE_PRODUCT.test(name);
      mayBeProduct ||= isAboutPrice;
      if (typeof inner !== 'object' && isAboutPrice && /\d[.,]\d/.test(String(inner).slice(0, 20))) amounts.push(parseAmount(inner) ?? 0);
      if (typeof inner === 'string' && inner.length === 3 && !isListed && CURRENCY_KEY.test(name)) currencies.add(inner.toUpperCase());
      if (typeof inner !== 'object' || inner === null || seen.has(inner) || queue.length > MOST_OBJECTS) continue;
      if (name.includes(':') && isObject(inner)) byKey.set(name, inner);
      if (!isList && (OTHERS_KEY.test(name) || /^(variants|variations|skus)\b/i.test(name))) continue;
      seen.add(inner);
      queue.push({ object: inner, key: isList ? key : name, depth: depth + 1, isListed: isListed || isOneOfSeveral });
    }
    if (mayBeProduct) places.push({ object: object as JsonObject, key, depth, isListed });
  }
  return { places, byKey, currencies, amounts };
}

/** From 0 to 2. A title may add the shop's name, after a dash or a bar. */
function likenessTo(document: FlatDocument): (name: string) => number {
  const titles = [metaTagsOf(document).get('og:title'), titleOf(document)].flatMap((title) =>
    title ? [title, title.split(/ [|–—·-] /)[0]] : [],
  );
  const headings = document.all(Tag.h1).slice(0, 3);
  const texts = new Set([...titles, ...headings.map((heading) => document.textOf(heading))]);
  const own = Array.from(texts, wordsOf).map((words) => ({ words, known: new Set(words) }));
  return (name) => {
    const inName = wordsOf(name);
    const knownInName = new Set(inName);
    return Math.max(0, ...own.map(({ words, known }) => shareAmong(inName, known) + shareAmong(words, knownInName)));
  };
}

/** A name and a price are also what a ticket, a fee or a paid article has. */
function isForSale({ price, sku, gtin, brand, availability, variants }: Described, isCalledProduct: boolean): boolean {
  const isPriced = price !== null || variants.some((variant) => variant.price !== null);
  return isPriced && (isCalledProduct || variants.length > 0 || (sku ?? gtin ?? brand ?? availability) !== null);
}

function bestOf({ places, byKey }: Survey, document: FlatDocument, addresses: string[]): Described | null {
  const likeness = likenessTo(document);
  const slugs = addresses.map((address) => new URL(address).pathname.split('/').findLast(Boolean));
  const isArticle = metaTagsOf(document).get('og:type') === 'article';
  const isShell = document.lengthOf(document.body) < LONG_TEXT;
  // A normalised cache has all its products under keys such as `Product:7`.
  const cached = places.filter(({ key }) => key.startsWith('Product:')).length;
  const scored = places.slice(0, MOST_PLACES).flatMap((place) => {
    const entry = new Entry(place.object, byKey);
    const name = entry.text(...NAME_KEYS);
    const slug = entry.text('handle', 'slug', 'urlkey');
    const isCalledProduct = OWN_KEY.test(place.key) || /product$/i.test(entry.text('typename', 'type') ?? '');
    const hasTellingKey = OWN_KEY.test(place.key) || (VAGUE_KEY.test(place.key) && name !== null && entry.text('sku') !== null);
    const hasOwnKey = hasTellingKey && !place.isListed && (cached < 2 || !place.key.includes(':'));
    const alike = name === null ? 0 : likeness(name);
    const isAtAddress = slug !== null && slugs.includes(slug);
    // A category's name is often a part of its products' names.
    const isNamed = alike >= (place.isListed ? 1.9 : SAME_NAME);
    // The title of an empty shell may be only the shop's name.
    const mayBeNamed = name === null || (!isArticle && (isShell || alike > 0.6));
    const isOwn = isNamed || (isAtAddress && name !== null) || (hasOwnKey && mayBeNamed);
    const score = (name === null ? SAME_NAME : alike) + Number(isAtAddress) + Number(hasOwnKey) - Number(place.isListed);
    return isOwn ? [{ entry, score, isCalledProduct }] : [];
  });
  const described = scored
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_DESCRIBED)
    .map(({ entry, score, isCalledProduct }) => ({ product: describe(entry), score, isCalledProduct }))
    .filter(({ product, isCalledProduct }) => isForSale(product, isCalledProduct));
  // A page often has its product several times, for its theme and for each tracker. The fullest is taken.
  const rivals = described.filter(({ product: { name, id } }) => {
    const [{ product: best }] = described;
    return id !== null && best.id !== null ? id === best.id : name === best.name;
  });
  const fullness = ({ product }: (typeof described)[number]): number => 1e4 * product.variants.length + JSON.stringify(product).length;
  return rivals.sort((a, b) => fullness(b) - fullness(a))[0]?.product ?? null;
}

/** Without a `name`, it is the variants alone, of a product that the page shows in some other way. */
export function productInState(document: FlatDocument, url: string): Described | null {
  const found = survey(applicationState(document, 'rice', PRICE_KEY));
  const { places, byKey, currencies, amounts } = found;
  const magento = places.find(({ object, key }) => /^(jsonConfig|spConfig)$/.test(key) && isObject(object.optionPrices));
  const variants = magento ? magentoVariants(magento.object) : wooVariants(document);
  if (variants.length > 0) return { ...describe(new Entry({}, byKey)), variants };
  const product = places.length > 0 ? bestOf(found, document, addressesOf(document, url)) : null;
  if (!product) return null;
  const [currency = null] = currencies.size === 1 ? currencies : [];
  return inUnits({ ...product, currency: product.currency ?? product.variants[0]?.currency ?? currency }, amounts);
}

/** Whole numbers may be cents. They are, if one of them is `shown` as such and none as it is. */
export function inUnits(product: Described, shown: number[]): Described {
  const prices = [product, ...product.variants].flatMap(({ price }) => price ?? []);
  const areCents =
    prices.every((price) => Number.isInteger(price) && !shown.includes(price)) && prices.some((price) => shown.includes(price / 100));
  if (!areCents) return product;
  const divided = <Priced extends { price: number | null }>(item: Priced): Priced => ({ ...item, price: item.price && item.price / 100 });
  return { ...divided(product), variants: product.variants.map(divided) };
}
