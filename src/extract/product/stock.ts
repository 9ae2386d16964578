// Whether a product can be had, by schema.org's names. Patterns are for folded text.
import { longPattern } from '../../base/long-pattern.ts';
import { fold } from '../values/locale.ts';

const AVAILABILITIES =
  'InStock OutOfStock PreOrder BackOrder Discontinued SoldOut LimitedAvailability InStoreOnly OnlineOnly PreSale MadeToOrder'.split(' ');
const OUT_OF_STOCK = longPattern()`
  out of stock|sold out|\bunavailable|no longer available|\b(?:not|no longer) (?:currently |yet )?in stock|
  nicht (?:mehr )?(?:verfugbar|lieferbar|auf lager|vorratig)|ausverkauft|indisponi[bv]|rupture de stock|\b(?:pas|plus) en stock|epuise|
  non disponibile|esaurito|agotado|no disponible|sin (?:stock|existencias)|fuera de stock|esgotado|(?:fora de|sem) (?:estoque|stock)|uitverkocht|
  niet (?:meer )?(?:op voorraad|leverbaar)|\b(?:slut|ej|inte) i lager|slutsald|ikke pa lager|u[dt]solgt|niedostepny|brak (?:w magazynie|na stanie)|
  neni skladem|vyprodano|нет в наличии|в наличии нет|在庫切れ|在庫ありません|在庫なし|売り切れ|缺[货貨]|无货|[没沒]有[现現]?[货貨]|售[罄完]|已下架|품절`;
const IN_STOCK = longPattern()`
  \bin stock|auf lager|lieferbar|\ben stock|\bem stock|disponibilita immediata|op voorraad|skladem|i lager|в наличии|在庫あり|[有现現][货貨]`;
/** Themes leave this on the page for the variants that have run out. */
const OFFER_TO_TELL = /\bwhen\b.*\bin stock|\b(?:wenn|sobald)\b.*(?:auf lager|lieferbar)|back in stock (?:alert|notif)/;
const OF_ONE_SERVICE = /\bpick-? ?up|click (?:&|and) collect|abholung|\bretrait/;
const ON_BACKORDER = /available on back-?order/;

export const mentionsStock = (text: string): boolean => OUT_OF_STOCK.test(text) || IN_STOCK.test(text) || ON_BACKORDER.test(text);

/** `notices` are the texts that mention stock, the likeliest first. */
export function availabilityShown(notices: string[], canBuy: boolean): string | null {
  const notice = notices.find((text) => !(canBuy && (OFFER_TO_TELL.test(text) || OF_ONE_SERVICE.test(text))));
  if (notice === undefined) return canBuy ? 'InStock' : null;
  if (ON_BACKORDER.test(notice)) return 'BackOrder';
  return OUT_OF_STOCK.test(notice) || OFFER_TO_TELL.test(notice) ? 'OutOfStock' : 'InStock';
}

/** schema.org's name for what the markup says, however it is spelt. */
export function availabilityNamed(written: string | null): string | null {
  const name = fold(written ?? '').replace(/^.*\/|[\s_-]/g, '');
  const known = AVAILABILITIES.find((availability) => availability.toLowerCase() === name);
  return (
    known ?? (name === 'oos' || OUT_OF_STOCK.test(fold(written ?? '')) ? 'OutOfStock' : /^available|instock/.test(name) ? 'InStock' : null)
  );
}
