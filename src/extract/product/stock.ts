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
  no hay (?:stock|existencias)|^0 (?:\w+ )?(?:in stock|auf lager|en stock|op voorraad)|
  (?:in stock|auf lager|en stock|op voorraad) ?: ?(?:0|no|nein|non|nee)\W*$|
  ^(?:(?:this )?(?:item|product) is |currently |temporarily )+not available(?: online| at the moment)?\W*$`;
const IN_STOCK = longPattern()`
  \bin stock|auf lager|lieferbar|\ben stock|\bem stock|disponibilita immediata|op voorraad|skladem|i lager|в наличии|在庫あり|[有现現][货貨]`;
/** These count only as a whole notice, since other words make them "almost sold out", "while stocks last" or "not in stock". */
const ALL_GONE = longPattern()`
  ^(?:[^:]{1,20}: ?)?(?:(?:leider |derzeit )?vergriffen|ei varastossa|varastossa 0 kpl|loppuunmyyty|nie je (?:skladom|na sklade)|skladom 0 ks|
  vypredane|nincs (?:raktaron|keszleten)|elfogyott|stoc epuizat|nu (?:mai )?este in stoc|stokta yok|(?:urun )?tukendi|tomt pa lager|
  (?:нема[єе]?|не) в наявності|няма (?:в )?наличност|не е наличен|изчерпан|εξαντλη(?:θηκε|μενο)|μη διαθεσιμο|(?:אזל|אין|לא|חסר) (?:מה|ב)מלאי|
  המלאי אזל|غير متوفر(?: في المخزون| حاليا)?|نفذت الكمية|ناموجود|สินค้าหมด(?:แล้ว)?|ไม่มีสินค้า|(?:tam )?het hang|khong con hang|stok habis)[ .!]*$`;
const AT_HAND = longPattern()`
  ^(?:[^:]{1,20}: ?)?(?:[1-9]\d* (?:\S+ )?)?(?:pa lager|varastossa|skladom|raktaron|in stoc|stokta var|(?:є )?в наявності|в наличност|במלאי|
  มีสินค้า|con hang)(?:[ .!]*$| \(?[1-9>]\d* ?(?:ks|kpl|db|stk))`;
/** It is said of any feature or service, so it takes a label or a name for the product's own stock. */
const NOT_AVAILABLE = /^(?:not available|non disponible)\W*$/;
const STOCK_LABEL = /stock|availability|disponibilite/;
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
  back in stock (?:soon|shortly|(?:on|in|by) (?:\d|[a-z]+ \d|(?:mon|tues|wednes|thurs|fri|satur|sun)day))|
  ^(?:expected|due|soon) (?:to be )?(?:back )?in stock|^in stock (?:soon|on \d\d?(?:st|nd|rd|th|[./]\d))|
  (?:bald|demnachst|in kurze) (?:wieder )?(?:lieferbar|auf lager)|lieferbar ab \d\d?\.\d|bientot (?:de retour )?en stock|binnenkort (?:weer )?op voorraad`;
/** How WooCommerce and Magento name the notice, in any language. A size that has run out has no class `stock`. */
const CLASSES_OF_NOTICE = /(?:^| )stock (?:out-of-stock|unavailable)(?: |$)/;

const isOutOfStock = (text: string): boolean => OUT_OF_STOCK.test(text) || ALL_GONE.test(text);

/** Whether a text means "out of stock" by the `classes` of the elements around it, or by the text `before` it. */
export function isMarkedOutOfStock(text: string, classes: string, before: () => string): boolean {
  return CLASSES_OF_NOTICE.test(classes) || (NOT_AVAILABLE.test(text) && STOCK_LABEL.test(`${classes} ${before()}`));
}

export const mentionsStock = (text: string): boolean =>
  isOutOfStock(text) || [IN_STOCK, AT_HAND, ON_BACKORDER, ON_PREORDER].some((words) => words.test(text));

/** `notices` are the texts that mention stock, the likeliest first. */
export function availabilityShown(notices: string[], canBuy: boolean): string | null {
  const isOnlyOffer = (text: string): boolean => OFFER_TO_TELL.test(text) && !isOutOfStock(text);
  // Beside a button to buy with, the bare word is a badge that a style sheet hides, or a link.
  const isStray = (text: string): boolean => canBuy && ON_PREORDER.test(text) && !text.startsWith('available');
  const notice = notices.find((text) => !isOnlyOffer(text) && !isStray(text) && !SAYS_NOTHING.test(text));
  if (notice === undefined && canBuy) return 'InStock';
  if (notice === undefined) return notices.some(isOnlyOffer) ? 'OutOfStock' : null;
  if (ON_BACKORDER.test(notice)) return 'BackOrder';
  if (ON_PREORDER.test(notice)) return 'PreOrder';
  if (isOutOfStock(notice)) return 'OutOfStock';
  if (EXPECTED.test(notice)) return canBuy ? 'BackOrder' : 'OutOfStock';
  return 'InStock';
}

/** schema.org's name for what the markup says, however it is spelt. */
export function availabilityNamed(written: string | null): string | null {
  const name = fold(written ?? '').replace(/^.*\/|[\s_-]/g, '');
  const known = AVAILABILITIES.find((availability) => availability.toLowerCase() === name);
  if (known) return known;
  if (/^(?:oos|not(?:instock|available)|nostock)$/.test(name) || isOutOfStock(fold(written ?? ''))) return 'OutOfStock';
  return /^available|instock/.test(name) ? 'InStock' : null;
}
