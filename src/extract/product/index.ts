import { type FlatDocument, NO_NODE } from '../flat/document.ts';
import { metaTagsOf, titleOf } from '../flat/head.ts';
import { type Markup, markupOf } from '../structured/markup.ts';
import { currencyOf } from '../values/currency.ts';
import { addressesOf, languageOf, linkResolver } from '../values/page.ts';
import { availabilityNamed, shownBrand, shownDetails, shownImage } from './details.ts';
import { Layout } from './layout.ts';
import { choosePrice, isPriceList, shownPrices, showsAmount } from './price.ts';
import { findSku, showsAnyCode, showsLabelledCode } from './sku.ts';
import { mayStateProduct, statedProduct, statesProduct } from './stated.ts';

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

const NO_MARKUP: Markup = { things: [], openGraph: () => null };

/** The country of the address, then those of the page's language: they say whose dollar or crown is meant. */
function regionsOf(document: FlatDocument, addresses: string[]): string[] {
  const countries = addresses.map((address) => new URL(address).hostname.split('.').at(-1) ?? '');
  const [language = '', region = ''] = (languageOf(document) ?? '').toLowerCase().split(/[-_]/);
  // Chinese shops often state no language, or their template's. Japanese would have kana.
  const isChinese = /[\u4e00-\u9fff]{2}/.test(titleOf(document) ?? '') && !/[\u3040-\u30ff]/.test(document.text);
  const telling = /^(da|nb|nn|no|is|zh)$/.test(language) ? language : '';
  return [...countries.filter((country) => country !== 'co'), region, telling, isChinese ? 'zh' : ''];
}

/** Most pages have none of the signs from which a product is found, and these are far cheaper to look for than to weigh. */
function mayOfferProduct(document: FlatDocument, markup: Markup): boolean {
  return statesProduct(markup) || showsAmount(document) || showsLabelledCode(document);
}

/** The product that a page is about, from its markup and its text. Null for other pages, lists of products among them. */
export function findProduct(document: FlatDocument, url: string): Product | null {
  const markup = mayStateProduct(document) ? markupOf(document, url) : NO_MARKUP;
  if (!mayOfferProduct(document, markup)) return null;
  const addresses = addressesOf(document, url);
  const layout = new Layout(document, metaTagsOf(document).get('og:title') ?? titleOf(document) ?? '');
  const heading = layout.heading === NO_NODE ? null : document.textOf(layout.heading);
  const stated = statedProduct(markup, `${layout.title} ${heading ?? ''}`, addresses);
  const shown = shownPrices(layout);
  if (!stated.isProduct && choosePrice(null, shown, true) === null && !showsAnyCode(layout)) return null;

  const details = shownDetails(layout);
  const availability = availabilityNamed(stated.availability) ?? details.availability;
  const price = choosePrice(stated.price, shown, stated.isProduct ? availability !== 'OutOfStock' : availability === 'InStock');
  const sku = findSku(layout, stated.skus, addresses);
  const hasCode = sku !== null && sku.score >= TELLING_SKU;
  const isTelling = hasCode || (price !== null && (price.score >= TELLING_PRICE || details.canBuy));
  if (!stated.isProduct && (!isTelling || (isPriceList(shown) && !hasCode))) return null;

  const name = stated.name ?? heading ?? (layout.title || null);
  const image = stated.image ?? metaTagsOf(document).get('og:image') ?? shownImage(layout, name ?? '');
  const sign = stated.currency ?? price?.sign;
  return {
    name,
    price: price?.amount ?? null,
    currency: sign ? currencyOf(sign, regionsOf(document, addresses)) : null,
    sku: sku?.code ?? null,
    brand: stated.brand ?? shownBrand(layout),
    image: image && linkResolver(document, url)(image),
    rating: stated.rating ?? details.rating,
    availability,
  };
}
