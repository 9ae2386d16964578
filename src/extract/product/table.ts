// A page's rows in a table of products: one for each variant.
import type { FlatDocument } from '../flat/document.ts';
import { linkResolver } from '../values/page.ts';
import { gtinAmong, shownGtin } from './gtin.ts';
import { type Product, type Reading, readProduct } from './index.ts';
import { distinctPictures, galleryAround } from './pictures.ts';
import { offersOf } from './stated.ts';
import { imagesOf } from './stated-values.ts';
import { statedVariants } from './stated-variants.ts';
import { checkCount, type Variant } from './variant.ts';

export interface ProductRow extends Product {
  gtin: string | null;
  /** A variant's own come first. */
  images: string[];
  /** What sets it apart from the product's other variants, such as "S / Blue". */
  variant: string | null;
}

const isSame = (a: Variant, b: Variant): boolean => (a.id !== null && b.id !== null ? a.id === b.id : a.sku !== null && a.sku === b.sku);

/** The source that knows more variants lists them, and the markup has the say on those that it knows. */
function variantsOf({ stated, state }: Reading, name: string | null): Variant[] {
  const [inMarkup, inState] = [statedVariants(stated.own, stated.members, name), state()?.variants ?? []];
  checkCount(inMarkup);
  checkCount(inState);
  const onlyTwin = (variant: Variant, others: Variant[], own: Variant[]): Variant | undefined => {
    const twins = others.filter((other) => isSame(variant, other));
    return twins.length === 1 && own.filter((other) => isSame(other, twins[0])).length === 1 ? twins[0] : undefined;
  };
  const pairs =
    inMarkup.length >= inState.length
      ? inMarkup.map((variant) => [variant, onlyTwin(variant, inState, inMarkup) ?? variant])
      : inState.map((variant) => [onlyTwin(variant, inMarkup, inState) ?? variant, variant]);
  return pairs.map(([first, second]) => ({
    ...first,
    label: second.label ?? first.label,
    price: first.price ?? second.price,
    currency: first.currency ?? second.currency,
    sku: first.sku ?? second.sku,
    gtin: first.gtin ?? second.gtin,
    availability: first.availability ?? second.availability,
    images: [...first.images, ...second.images],
  }));
}

function picturesOf({ product, stated, state, layout, markup }: Reading, resolve: (link: string) => string): string[] {
  if (product.image === null) return [];
  const given = [...stated.own.flatMap(imagesOf), ...(state()?.images ?? [])];
  const listed = distinctPictures([product.image, ...given.map(resolve)]);
  // One picture in the markup is only the main one.
  if (listed.length > 1) return listed;
  const gallery = galleryAround(layout, product.image, resolve);
  // A single picture for sharing is the main one again, or the shop's logo.
  const shared = markup.openGraphs('og:image').map(resolve);
  return distinctPictures([product.image, ...([gallery, shared].find((pictures) => pictures.length > 1) ?? [])]);
}

function gtinOfProduct({ stated, state, layout, markup }: Reading): string | null {
  const things = [...stated.own, ...stated.own.flatMap(offersOf)];
  const inMarkup = gtinAmong(
    (name) => things.map((thing) => thing.text(name)).find(Boolean) ?? markup.openGraph(`product:${name}`, `og:${name}`),
  );
  return inMarkup ?? state()?.gtin ?? shownGtin(layout);
}

/** The page may show that its markup's price is stale, or in another unit. The second holds for every variant. */
function corrected(price: number | null, { product, stated }: Reading): number | null {
  if (price === null) return stated.isForAll ? product.price : null;
  if (stated.price === null || product.price === null) return price;
  if (price === stated.price) return product.price;
  const ratio = stated.price / product.price;
  const factor = [100, 0.001].find((one) => Math.abs(ratio / one - 1) < 1e-6);
  return factor ? Number((price / factor).toPrecision(12)) : price;
}

/** None for a page that sells nothing. */
export function findProductRows(document: FlatDocument, url: string): ProductRow[] {
  const reading = readProduct(document, url);
  if (!reading) return [];
  const { product } = reading;
  const resolve = linkResolver(document, url);
  const variants = variantsOf(reading, product.name);
  const pictures = picturesOf(reading, resolve);
  if (variants.length <= 1) {
    const [only] = variants as (Variant | undefined)[];
    const row = { ...product, gtin: only?.gtin ?? gtinOfProduct(reading), images: pictures, variant: only?.label ?? null };
    return (row.price ?? row.sku ?? row.gtin) === null ? [] : [row];
  }
  // The page's own code, barcode and stock are those of the variant that it shows, and are lent to no other.
  return variants.map(({ label, price, currency, sku, gtin, availability, images: own }) => {
    const images = own.length > 0 ? distinctPictures([...own.map(resolve), ...pictures]) : pictures;
    return {
      ...product,
      price: corrected(price, reading),
      currency: (currency && reading.currencyOf(currency)) ?? product.currency,
      image: images[0] ?? null,
      ...{ sku, gtin, availability, images, variant: label },
    };
  });
}
