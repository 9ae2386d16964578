import { once } from '../../base/once.ts';
import { type FlatDocument, NO_NODE } from '../flat/document.ts';
import { metaTagsOf, titleOf } from '../flat/head.ts';
import { type Markup, markupOf } from '../structured/markup.ts';
import { currencyOf } from '../values/currency.ts';
import { addressesOf, languageOf, linkResolver } from '../values/page.ts';
import { mentionsBuying, shownBrand, shownDetails, shownImage } from './details.ts';
import { Layout } from './layout.ts';
import { choosePrice, isPriceList, shownPrices, showsAmount } from './price.ts';
import { regionsOf } from './regions.ts';
import { findSku, showsAnyCode, showsLabelledCode } from './sku.ts';
import type { Described } from './state/describe.ts';
import { inUnits, productInState } from './state/index.ts';
import { withState } from './state/merge.ts';
import { listsProducts, mayStateProduct, type Stated, statedProduct, statesProduct } from './stated.ts';
import { availabilityNamed } from './stock.ts';

export interface Product {
  name: string | null;
  /** What a buyer pays now; the lowest, where there is a range. */
  price: number | null;
  /** An ISO 4217 code. */
  currency: string | null;
  sku: string | null;
  brand: string | null;
  image: string | null;
  /** Out of 5. */
  rating: number | null;
  /** schema.org's name, such as `InStock` or `OutOfStock`. */
  availability: string | null;
}

/** The scores at which a price or a code alone shows that the page is about a product. */
const TELLING_PRICE = 4.5;
const TELLING_SKU = 4;

const NO_MARKUP: Markup = { things: [], openGraph: () => null, openGraphs: () => [] };

const isArticle = (document: FlatDocument): boolean => metaTagsOf(document).get('og:type') === 'article';

/** Most pages have none of the signs from which a product is found, and these are far cheaper to look for than to weigh. */
function mayOfferProduct(document: FlatDocument, markup: Markup): boolean {
  if (statesProduct(markup)) return true;
  // Some shops' pages call themselves articles. Real ones mention amounts and numbers too, but have no button to buy with.
  if (isArticle(document)) return mentionsBuying(document) && (showsAmount(document) || showsLabelledCode(document));
  return showsAmount(document) || showsLabelledCode(document);
}

/** A page's product, and what it was worked out from. */
export interface Reading {
  product: Product;
  markup: Markup;
  stated: Stated;
  layout: Layout;
  state(): Described | null;
  currencyOf(sign: string): string | null;
}

export function readProduct(document: FlatDocument, url: string): Reading | null {
  const markup = mayStateProduct(document) ? markupOf(document, url) : NO_MARKUP;
  const rawState = once(() => productInState(document, url));
  if (!mayOfferProduct(document, markup) && !rawState()?.name) return null;
  const addresses = addressesOf(document, url);
  const regions = once(() => regionsOf(document, addresses));
  const title = metaTagsOf(document).get('og:title') ?? titleOf(document) ?? '';
  const layout = new Layout(document, title, { language: languageOf(document), regions });
  const heading = layout.heading === NO_NODE ? null : document.textOf(layout.heading);
  const inMarkup = statedProduct(markup, `${layout.title} ${heading ?? ''}`, addresses);
  const shown = shownPrices(layout);
  const state = once(() => {
    const found = rawState();
    return found && inUnits(found, [inMarkup.price ?? 0, ...shown.filter(({ score }) => score > 0).map(({ amount }) => amount)]);
  });
  const mayNeedState = inMarkup.price === null || (!inMarkup.isSelected && addresses[0]?.includes('?'));
  const inState = mayNeedState ? state() : null;
  const stated = inState ? withState(inMarkup, inState, shown, addresses[0]) : inMarkup;
  if (!stated.isProduct && choosePrice(null, shown, true) === null && !showsAnyCode(layout)) return null;

  const details = shownDetails(layout);
  const availability = availabilityNamed(stated.availability) ?? details.availability;
  const price = choosePrice(stated.price, shown, stated.isProduct ? availability !== 'OutOfStock' : availability === 'InStock');
  const sku = findSku(layout, stated.skus, addresses);
  const hasCode = sku !== null && sku.score >= TELLING_SKU;
  // Manuals and laws have numbered articles and references too.
  const isAboutTrade = details.canBuy || availability !== null || showsAmount(document);
  const isTelling = (hasCode && isAboutTrade) || (price !== null && (price.score >= TELLING_PRICE || details.canBuy));
  if (!stated.isProduct && (!isTelling || listsProducts(markup) || (isPriceList(shown) && !hasCode))) return null;
  // Categories and articles call themselves products, to get stars in search results.
  const isOnlyCalledProduct = stated.price === null && !hasCode && (price?.score ?? 0) < TELLING_PRICE;
  const isPlainArticle = isArticle(document) && !details.canBuy && availability === null && stated.skus.length === 0;
  if (isOnlyCalledProduct && (isPriceList(shown) || isPlainArticle)) return null;

  const name = stated.name ?? heading ?? (layout.title || null);
  const image = stated.image ?? metaTagsOf(document).get('og:image') ?? shownImage(layout, name ?? '');
  const sign = stated.currency ?? price?.sign;
  const product = {
    name,
    price: price?.amount ?? null,
    currency: sign ? currencyOf(sign, regions()) : null,
    sku: sku?.code ?? null,
    brand: stated.brand ?? shownBrand(layout),
    image: image && linkResolver(document, url)(image),
    rating: stated.rating ?? details.rating,
    availability,
  };
  return { product, markup, stated, layout, state, currencyOf: (written) => currencyOf(written, regions()) };
}

/** The product that a page is about, from its markup, its application state and its text. Null for other pages, lists among them. */
export function findProduct(document: FlatDocument, url: string): Product | null {
  return readProduct(document, url)?.product ?? null;
}
