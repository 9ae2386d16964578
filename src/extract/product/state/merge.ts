import { choosePrice, type ShownPrice } from '../price.ts';
import type { Stated } from '../stated.ts';
import { selectedBy } from '../variant.ts';
import type { Described } from './describe.ts';

/** State fills the markup's gaps. It is trusted less than what the page shows, since its shapes are known to nobody but its shop. */
export function withState(stated: Stated, state: Described, shown: ShownPrice[], address: string | undefined): Stated {
  const selected = selectedBy(address, state.variants);
  if (stated.price !== null && !selected) return stated;
  const variant = selected ?? state.variants.find(({ price }) => price !== null);
  const [main, other] = selected || state.price === null ? [variant ?? state, state] : [state, variant ?? state];
  const price = main.price ?? other.price;
  const isContradicted = choosePrice(null, shown, false) !== null && !shown.some(({ amount, isFormer }) => amount === price && !isFormer);
  const code = main.sku ?? other.sku;
  return {
    ...stated,
    isProduct: stated.isProduct || state.name !== null,
    name: stated.name ?? state.name,
    // The page's text shows the first variant until a script has run.
    price: selected || !isContradicted ? (price ?? stated.price) : null,
    currency: stated.currency ?? main.currency ?? other.currency,
    skus: [...stated.skus, ...(code ? [{ code, score: selected ? 12 : 3 }] : [])],
    brand: stated.brand ?? state.brand,
    image: selected?.images[0] ?? stated.image ?? state.images[0] ?? variant?.images[0] ?? null,
    rating: stated.rating ?? state.rating,
    availability: selected?.availability ?? stated.availability ?? main.availability ?? other.availability,
  };
}
