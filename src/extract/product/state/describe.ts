// What an object of application state says of a product and its variants.

import { gtinAmong } from '../gtin.ts';
import { availabilityNamed } from '../stock.ts';
import { labelInName, labelOf, MOST_VARIANTS, type Variant } from '../variant.ts';
import { Entry, textOf } from './entry.ts';
import { currencyIn, type Money, moneyIn } from './money.ts';

export interface Described extends Variant {
  name: string | null;
  brand: string | null;
  rating: number | null;
  variants: Variant[];
}

export const NAME_KEYS: string[] = ['productname', 'producttitle', 'name', 'title', 'displayname'];
export const VARIANT_KEYS: string[] = ['variants', 'variations', 'skus', 'availablesizes', 'sizes', 'colors', 'colours'];
const SKU_KEYS = ['sku', 'skucode', 'skuid', 'productcode', 'articlenumber', 'itemnumber'];
const IMAGE_KEYS = 'featuredimage image imageurl mainimage primaryimage images imageurls media mediagallery gallery pictures photos'.split(
  ' ',
);
const OPTION_KEYS = ['color', 'colour', 'size', 'material'];
const IN_STOCK_KEYS = ['availableforsale', 'instock', 'isinstock', 'available', 'isavailable'];
const SOLD_OUT_KEYS = ['soldout', 'issoldout', 'outofstock', 'isoutofstock'];
const MOST_IMAGES = 100;

function availabilityOf(entry: Entry): string | null {
  const named = availabilityNamed(entry.text('availability', 'availabilitystatus', 'stockstatus'));
  if (named) return named;
  const flag = (keys: string[]): unknown => keys.map((key) => entry.value(key)).find((value) => typeof value === 'boolean');
  const stock = entry.entry('stock') ?? entry.entry('inventory');
  const count = entry.text('stock', 'quantityavailable', 'inventoryquantity', 'stockquantity') ?? stock?.text('quantity') ?? '';
  const isCounted = /^-?\d+$/.test(count) && stock?.value('unlimited') !== true;
  const isSoldOut = flag(SOLD_OUT_KEYS);
  const isInStock =
    flag(IN_STOCK_KEYS) ?? (isSoldOut === undefined ? undefined : !isSoldOut) ?? (isCounted ? Number(count) > 0 : undefined);
  if (isInStock === undefined) return stock?.value('unlimited') === true ? 'InStock' : null;
  return isInStock ? 'InStock' : 'OutOfStock';
}

function imagesOf(entry: Entry): string[] {
  const addressOf = (item: Entry | string): string | null =>
    item instanceof Entry
      ? (item.text('fullsrc', 'full', 'originalsrc', 'url', 'src', 'href') ?? item.entry('image')?.text('url') ?? null)
      : item;
  const items = [...IMAGE_KEYS.flatMap((key) => entry.items(key)), ...(entry.entry('imageinfo')?.items('allimages') ?? [])];
  return items
    .slice(0, MOST_IMAGES)
    .flatMap((item) => addressOf(item) ?? [])
    .filter((address) => /^(https?:)?\//.test(address) && !/\.(mp4|webm|m3u8|glb)\b|youtu/.test(address));
}

/** By name, whether they are a list of names and values, an object, or keys of the variant's own. */
function optionsOf(entry: Entry): Record<string, string> {
  const listed = ['selectedoptions', 'options', 'optionvalues', 'attributes'].flatMap((key) =>
    entry.items(key).flatMap((item, index): [string, string | null][] => {
      if (!(item instanceof Entry)) return [[`option${index + 1}`, item]];
      if (Array.isArray(entry.value(key))) return [[item.text('name', 'code') ?? `option${index + 1}`, item.text('value', 'label')]];
      return Object.entries(item.object).map(([name, value]) => [name, textOf(value)]);
    }),
  );
  const own = OPTION_KEYS.map((key): [string, string | null] => [key, entry.text(key) ?? entry.entry(key)?.text('name', 'label') ?? null]);
  const pairs = listed.some(([, value]) => value) ? listed : own;
  return Object.fromEntries(pairs.flatMap(([name, value]) => (value && !name.startsWith('__') ? [[name.toLowerCase(), value]] : [])));
}

export function variantOf(entry: Entry, productName: string | null, shared: Money | null = null): Variant {
  const money = moneyIn(entry) ?? (shared?.isLowest ? null : shared);
  const options = optionsOf(entry);
  const named = labelInName(entry.text('publictitle', 'title', 'label', 'name'), productName);
  return {
    label: named ?? labelInName(labelOf(Object.values(options)), null),
    // Shopify's API writes `gid://shopify/ProductVariant/22`.
    id: entry.text('variationid', 'variantid', 'id')?.replace(/^gid:.*\//, '') ?? null,
    options,
    price: money?.amount ?? null,
    currency: money?.currency ?? shared?.currency ?? currencyIn(entry),
    sku: entry.text(...SKU_KEYS),
    gtin: gtinAmong((name) => entry.text(name)),
    availability: availabilityOf(entry),
    images: imagesOf(entry),
  };
}

/** Colours may each have their sizes, and then a variant is one of each. */
function variantsOf(entry: Entry, productName: string | null, shared: Money | null, isNested = false): Variant[] {
  const canBeOrdered = (item: Entry): boolean => item.text(...SKU_KEYS, 'ean', 'gtin') !== null || moneyIn(item) !== null;
  for (const key of VARIANT_KEYS) {
    const variants: Variant[] = [];
    for (const item of entry.entries(key)) {
      if (variants.length > MOST_VARIANTS) break;
      const outer = variantOf(item, productName, shared);
      const inner = isNested ? [] : variantsOf(item, productName, moneyIn(item) ?? shared, true);
      for (const one of inner)
        variants.push({
          ...one,
          label: labelOf([outer.label, one.label]),
          options: { ...outer.options, ...one.options },
          images: [...one.images, ...outer.images],
        });
      if (inner.length === 0 && (canBeOrdered(item) || (key === 'variants' && outer.label !== null))) variants.push(outer);
    }
    if (variants.length > 0) return variants;
  }
  return [];
}

/** State seldom gives its scale, so only what can be out of 5 is taken. */
function ratingOf(entry: Entry): number | null {
  const inner = entry.entry('rating') ?? entry.entry('aggregaterating') ?? entry.entry('ratings');
  const rating = Number(entry.text('averagerating', 'ratingvalue', 'rating') ?? inner?.text('average', 'ratingvalue', 'value', 'rate'));
  return rating > 0 && rating <= 5 ? Math.round(100 * rating) / 100 : null;
}

export function describe(entry: Entry): Described {
  const name = entry.text(...NAME_KEYS);
  return {
    ...variantOf(entry, name),
    label: null,
    name,
    brand: entry.text('brand', 'brandname', 'vendor', 'manufacturer') ?? entry.entry('brand')?.text('name', 'title') ?? null,
    rating: ratingOf(entry),
    variants: variantsOf(entry, name, moneyIn(entry)).map((variant) => ({ ...variant, currency: variant.currency ?? currencyIn(entry) })),
  };
}
