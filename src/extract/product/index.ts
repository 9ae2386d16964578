import { type Document, findElement, textOf } from '../dom.ts';
import { readMarkup } from '../structured/markup.ts';
import { currencyOf } from '../values/currency.ts';
import { addressesOf, languageOf, linkResolver } from '../values/page.ts';
import { availabilityNamed, shownBrand, shownDetails, shownImage } from './details.ts';
import { Layout } from './layout.ts';
import { choosePrice, isPriceList, shownPrices } from './price.ts';
import { findSku } from './sku.ts';
import { statedProduct } from './stated.ts';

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

/** The country of the address, then those of the page's language: they say whose dollar or crown is meant. */
function regionsOf(document: Document, addresses: string[]): string[] {
  const countries = addresses.map((address) => new URL(address).hostname.split('.').at(-1) ?? '');
  const [language = '', region = ''] = (languageOf(document) ?? '').toLowerCase().split(/[-_]/);
  return [...countries.filter((country) => country !== 'co'), region, /^(da|nb|nn|no|is|zh)$/.test(language) ? language : ''];
}

/** The product that a page is about, from its markup and its text. Null for other pages, lists of products among them. */
export function findProduct(document: Document, url: string): Product | null {
  const markup = readMarkup(document, url);
  const addresses = addressesOf(document, url);
  const titleElement = findElement(document, ({ name }) => name === 'title');
  const layout = new Layout(document, markup.openGraph('og:title') ?? (titleElement ? textOf(titleElement) : ''));
  const heading = layout.heading && textOf(layout.heading);
  const stated = statedProduct(markup, `${layout.title} ${heading ?? ''}`, addresses);
  const details = shownDetails(layout);
  const shown = shownPrices(layout);
  const availability = availabilityNamed(stated.availability) ?? details.availability;
  const price = choosePrice(stated.price, shown, stated.isProduct ? availability !== 'OutOfStock' : availability === 'InStock');
  const sku = findSku(layout, stated.skus, addresses);
  const hasCode = sku !== null && sku.score >= TELLING_SKU;
  const isTelling = hasCode || (price !== null && (price.score >= TELLING_PRICE || details.canBuy));
  if (!stated.isProduct && (!isTelling || (isPriceList(shown) && !hasCode))) return null;

  const name = stated.name ?? heading ?? (layout.title || null);
  const image = stated.image ?? shownImage(layout, name ?? '');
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
