// One thing that a buyer can order, as markup or application state describes it.
import { DraglineError } from '../../base/errors.ts';
import { formatCount } from '../../base/units.ts';

export interface Variant {
  /** What sets it apart from the others, such as "S / Blue". */
  label: string | null;
  /** The shop's number for it, which an address may give as `?variant=`. */
  id: string | null;
  /** The other parameters of an address that select it. */
  options: Record<string, string>;
  price: number | null;
  /** As it was written. */
  currency: string | null;
  sku: string | null;
  gtin: string | null;
  availability: string | null;
  images: string[];
}

export const MOST_VARIANTS = 5000;

export function checkCount(variants: unknown[]): void {
  if (variants.length > MOST_VARIANTS) throw new DraglineError(`The product is over the limit of ${formatCount(MOST_VARIANTS)} variants.`);
}

export function labelOf(values: (string | null | undefined)[]): string | null {
  return [...new Set(values.filter(Boolean))].join(' / ') || null;
}

/** "Wool socks - S" gives "S". Shopify calls the variant of a product that has no others "Default Title". */
export function labelInName(name: string | null, productName: string | null): string | null {
  if (!name || /^default( title)?$/i.test(name)) return null;
  if (!productName || !name.toLowerCase().startsWith(productName.toLowerCase())) return name;
  const rest = name.slice(productName.length);
  if (/^[\p{L}\d]/u.test(rest) && /[a-z\d]$/i.test(productName)) return name;
  return rest.replace(/^[\s,:|/–—-]+/, '').replace(/^\((.*)\)$/, '$1') || null;
}

/** The variant that an address names by its id or code, or else the first that has all the options that it gives. */
export function selectedBy(address: string | undefined, variants: Variant[]): Variant | undefined {
  const given = [...(URL.parse(address ?? '')?.searchParams ?? [])].map(([name, value]) => [name.toLowerCase(), value.toLowerCase()]);
  const codes = given.filter(([name]) => /^(variant|variation|sku)/.test(name)).map(([, value]) => value);
  const named = variants.find(({ id, sku }) => [id, sku].some((code) => code && codes.includes(code.toLowerCase())));
  const options = given.filter(([name]) => variants.some((variant) => Object.hasOwn(variant.options, name)));
  if (named || options.length === 0) return named;
  return variants.find((variant) => options.every(([name, value]) => variant.options[name]?.toLowerCase() === value));
}
