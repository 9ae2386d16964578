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
  neni skladem|vyprodano|нет в наличии|в наличии нет|在庫切れ|在庫ありません|在庫なし|売り切れ|缺[货貨]|无货|[没沒]有[现現]?[货貨]|售[罄完]|已下架|품절|
  vergriffen|no hay (?:stock|existencias)|ei varastossa|loppuunmyyty|nie je (?:skladom|na sklade)|vypredane|nincs (?:raktaron|keszleten)|elfogyott|
  stoc epuizat|nu este in stoc|stokta yok|tukendi|нема[єе]? в наявності|няма наличност|не е наличен|изчерпан|εξαντλη|μη διαθεσιμ|אזל|
  غير متوفر|نفذت الكمية|ناموجود|สินค้าหมด|het hang|stok habis|
  ^(?:(?:this )?(?:item|product) is )?(?:currently |temporarily )?(?:not available|non disponible)(?: online| at the moment)?\W*$|
  ^0 (?:\w+ )?(?:in stock|auf lager|en stock|op voorraad)|(?:in stock|auf lager|en stock|op voorraad) ?: ?(?:0|no|nein|non|nee)\W*$`;
const IN_STOCK = longPattern()`
  \bin stock|auf lager|lieferbar|\ben stock|\bem stock|disponibilita immediata|op voorraad|skladem|i lager|в наличии|在庫あり|[有现現][货貨]|
  pa lager|varastossa|skladom|raktaron|\bin stoc\b|stokta var|в наявності|в наличност|במלאי|มีสินค้า|con hang`;
/** Themes leave this on the page for the variants that have run out. */
const OFFER_TO_TELL = /(?:mail|notif|alert|tell|let me|benachrichtig).*\b(?:when|wenn|sobald)\b|back in stock (?:alert|notif)/;
/** A question, a condition, or news of one service. */
const SAYS_NOTHING = longPattern()`
  [?？]|^(?:if|items|any)\b|\b(?:when|if) in stock|\bquando\b|leverbaar (?:in|naar)\b|
  ^(?:(?:in.)?store )?(?:pick-? ?up|click (?:&|and) collect|abholung|retrait)`;
const ON_BACKORDER = /^available on back-?order/;
const ON_PREORDER = /^(?:available (?:for|to|on) )?pre-?order(?: now)?\W*$|^(?:jetzt )?vorbestell(?:en|bar)\W*$|^(?:en )?precommande\W*$/;
/** It is not there now. */
const EXPECTED = longPattern()`
  back in stock (?:soon|shortly|on|in|by)\b|(?:expected|due|soon) (?:to be )?(?:back )?in stock|in stock (?:soon|on \d)|
  (?:bald|demnachst|in kurze) (?:wieder )?(?:lieferbar|auf lager)|lieferbar ab \d\d?\.|bientot (?:de retour )?en stock|binnenkort (?:weer )?op voorraad`;
/** How WooCommerce and Magento name the notice, in any language. A size that has run out has no "stock" of its own in its name. */
const NAMED_OUT_OF_STOCK = /\bstock (?:out of stock|unavailable)\b/;

/** The notice that an element's names stand for, if any. */
export const noticeNamedBy = (names: string): string | null => (NAMED_OUT_OF_STOCK.test(names) ? 'out of stock' : null);

export const mentionsStock = (text: string): boolean =>
  [OUT_OF_STOCK, IN_STOCK, ON_BACKORDER, ON_PREORDER].some((words) => words.test(text));

/** `notices` are the texts that mention stock, the likeliest first. */
export function availabilityShown(notices: string[], canBuy: boolean): string | null {
  const isOnlyOffer = (text: string): boolean => OFFER_TO_TELL.test(text) && !OUT_OF_STOCK.test(text);
  // Beside a button to buy with, the bare word is a badge that a style sheet hides, or a link.
  const isStray = (text: string): boolean => canBuy && ON_PREORDER.test(text) && !text.startsWith('available');
  const notice = notices.find((text) => !isOnlyOffer(text) && !isStray(text) && !SAYS_NOTHING.test(text));
  if (notice === undefined && canBuy) return 'InStock';
  if (notice === undefined) return notices.some(isOnlyOffer) ? 'OutOfStock' : null;
  if (ON_BACKORDER.test(notice)) return 'BackOrder';
  if (ON_PREORDER.test(notice)) return 'PreOrder';
  if (OUT_OF_STOCK.test(notice)) return 'OutOfStock';
  if (EXPECTED.test(notice)) return canBuy ? 'BackOrder' : 'OutOfStock';
  return 'InStock';
}

/** schema.org's name for what the markup says, however it is spelt. */
export function availabilityNamed(written: string | null): string | null {
  const name = fold(written ?? '').replace(/^.*\/|[\s_-]/g, '');
  const known = AVAILABILITIES.find((availability) => availability.toLowerCase() === name);
  return (
    known ??
    (/^(?:oos|not(?:instock|available)|nostock)$/.test(name) || OUT_OF_STOCK.test(fold(written ?? ''))
      ? 'OutOfStock'
      : /^available|instock/.test(name)
        ? 'InStock'
        : null)
  );
}
