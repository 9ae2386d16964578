// The variants in a page's markup: those of a product group, or the offers of one product where each is for something else.
import type { Thing } from '../structured/markup.ts';
import { gtinAmong } from './gtin.ts';
import { offersOf, pricedAmong } from './stated.ts';
import { first, firstName, imagesOf, statedAmount } from './stated-values.ts';
import { availabilityNamed } from './stock.ts';
import { labelInName, labelOf, type Variant } from './variant.ts';

const OPTIONS = ['color', 'size', 'material', 'pattern'];

function optionsOf(things: Thing[]): Record<string, string> {
  const properties = things.flatMap((thing) => thing.things('additionalProperty')).map((one) => [one.text('name'), one.text('value')]);
  const pairs = [...OPTIONS.map((name) => [name, things.map((thing) => thing.text(name)).find(Boolean)]), ...properties];
  return Object.fromEntries(pairs.flatMap(([name, value]) => (name && value ? [[name.toLowerCase(), value]] : [])));
}

/** `things` describe it, and `offers` price it. */
function variantOf(things: Thing[], offers: Thing[], productName: string | null): Variant {
  const all = [...things, ...offers];
  const priced = pricedAmong(offers, things);
  const links = all.flatMap((thing) => [...thing.texts('url'), ...thing.texts('@id')]);
  const currency = first([...priced, ...offers], 'priceCurrency', 'currency');
  return {
    label: labelInName(firstName(all, 'name'), productName),
    id: links.map((link) => /[?&]vari(?:ant|ation)\w*=([^&#]+)/i.exec(link)?.[1]).find(Boolean) ?? null,
    options: optionsOf(things),
    price: statedAmount(first(priced, 'price', 'lowPrice'), currency),
    currency,
    sku: first(all, 'sku'),
    gtin: gtinAmong((name) => first(all, name)),
    availability: availabilityNamed(first([...offers, ...things], 'availability')),
    images: all.flatMap(imagesOf),
  };
}

/** The options that differ make the label, unless the variants' names tell more of them apart. */
function labelled(variants: Variant[]): Variant[] {
  const count = (values: unknown[]): number => new Set(values).size;
  const names = [...new Set(variants.flatMap(({ options }) => Object.keys(options)))].slice(0, 20);
  const differing = names.filter((name) => count(variants.map(({ options }) => options[name])) > 1).slice(0, 4);
  const byOptions = variants.map(({ options }) => labelOf(differing.map((name) => options[name])));
  const areNamesBetter = count(variants.map(({ label }) => label)) > count(byOptions);
  return areNamesBetter ? variants : variants.map((variant, i) => ({ ...variant, label: byOptions[i] }));
}

/** Some pages list their variants twice, and some have an offer for each seller or country. The first of each stays. */
function distinct(variants: Variant[], keyOf: (variant: Variant) => unknown[]): Variant[] {
  const seen = new Set<string>();
  return variants.filter((variant) => {
    const key = JSON.stringify(keyOf(variant));
    return !seen.has(key) && seen.add(key);
  });
}

/** `own` are the items that describe the page's product, and `members` the variants that these name. */
export function statedVariants(own: Thing[], members: Thing[], productName: string | null): Variant[] {
  const asVariant = (thing: Thing): Variant => variantOf([thing], offersOf(thing), productName);
  // A variant that has only an address is described on a page of its own.
  const isDescribed = ({ price, sku, gtin }: Variant): boolean => (price ?? sku ?? gtin) !== null;
  const ofGroup = members.map(asVariant).filter(isDescribed);
  if (ofGroup.length > 0)
    return labelled(distinct(ofGroup, ({ sku, gtin, id, label, options, price }) => [sku, gtin, id, label, options, price]));

  const isOwnOffer = (offer: Thing): boolean => !offer.is(/aggregate/);
  const offers = own.flatMap(offersOf).filter(isOwnOffer);
  const sellers = new Set(offers.map((offer) => offer.text('seller')).filter(Boolean));
  const ofOffers = offers.map((offer) => variantOf(offer.things('itemOffered'), [offer], productName)).filter(isDescribed);
  const isIdentified = ({ sku, gtin, id, label }: Variant): boolean => (sku ?? gtin ?? id ?? (sellers.size > 1 ? null : label)) !== null;
  const offered = distinct(ofOffers.filter(isIdentified), ({ sku, gtin, id, label }) => [sku ?? gtin, id, sellers.size > 1 || label]);
  const tellsApart = (variants: Variant[]): boolean =>
    new Set(variants.map(({ sku, gtin, id, label }) => sku ?? gtin ?? id ?? label)).size > 1;
  if (tellsApart(offered) || new Set(offered.flatMap(({ id }) => id ?? [])).size > 1) return labelled(offered);

  // Themes and review widgets each write the product too, so only its own code and price together show a variant.
  const siblings = distinct(
    own.map(asVariant).filter(({ sku, price }) => sku !== null && price !== null),
    ({ sku }) => [sku],
  );
  const differ = new Set(siblings.map(({ price, label, options }) => JSON.stringify([price, label, options]))).size > 1;
  return differ ? labelled(siblings) : [];
}
