// The words by which shops tell the price to pay from other amounts: in the names of elements, and in folded text.
import { longPattern } from '../../base/long-pattern.ts';

export const PRICE_NAME = /price|preis|prix|prezzo|precio|preco|prijs|\bpris|\bcen[ay]|\bpret\b|fiyat|\bcost\b|amount|\bprc|jiage|\brmb/;
export const CURRENT_NAME = longPattern()`
  \b(our|sale|special|final|current|now|new|deal|actual|main|our ?price|deal ?price|sale ?price|buy ?box|to pay|promo|offer|shop ?price|
  sell(?:ing)?|big|large)\b`;
export const FORMER_NAME = longPattern()`
  \b(old|was|strike\w*|struck|crossed|line through|list ?price|rrp|msrp|uvp|compare|original|before|previous|prev|former|retail|
  barre|oldprice|market ?price|origin|orig|ori ?price|del ?price|line ?price|mrp)\b`;
export const OTHER_NAME = longPattern()`
  \b(ship\w*|deliver\w*|postage|sav(e|ings?)|you ?save|per unit|unit price|ppu|month\w*|instal+ments?|financ\w*|credit|warranty|
  insurance|coupon|fee|points?|eco\w*|excl\w*|ex vat|without|net|netto|price tax|notax|used|trade|swatch\w*)\b`;
export const FORMER_WORDS = longPattern()`
  \b(was|rrp|msrp|mrp|uvp|statt|(?:list|regular|retail|market|normal|typical|old) price|original(?:ly)?|compare at|listenpreis|vorher|bisher|
  antes|avant|conseille|prix public|consigliato|listino|precio (?:normal|habitual|anterior|de lista)|adviesprijs|katalogowa|regularna|
  bezna|puvodni|pvpr?|ancien)\b|\bm\.r\.p\b|(?<!(?:partir|\dx|vezes|parcelas|mais|acima|desconto|valor|preco) )\bde:? r\$|
  старая|定価|通常価格|希望小売|정가|소비자가|
  (?:原|定|市|市[场場]|[专專][柜櫃]|吊牌|[参參]考|[划劃][线線]|[门門]市|建[议議]零?售|零售指[导導]) ?[价價]`;
export const OTHER_WORDS = longPattern()`
  \b(shipping|delivery|postage|save|savings?|off|over|above|orders?|spend|coupon|voucher|versand\w*|sparen|livraison|economi\w+|
  spedizione|risparmi\w*|envio|ahorr\w+|dostaw\w+|doprava|verzend\w*|used|gebraucht|occasion|usato|excl|ex vat|ex tax|excluding|
  bez dph|brez ddv|bez pdv|bez pvn|sin iva|iva esclusa|hors taxes?|exkl|netto|ht|zzgl)\b|доставк|эконом|скидк|送料|배송|
  [运運邮郵][费費]|快[递遞]|[包免][邮郵运運]|[满滿减減省券返]|[积積]分|[定订訂]金|分期`;
export const WITH_TAX =
  /\binc(?:l|luding)?\.? (?:vat|gst|tax|btw)|\binkl\.? (?:\d+ ?% )?(?:mwst|ust|moms)|\b(?:ttc|brutto|iva inclu\w+)\b|税込/;
export const WITHOUT_TAX =
  /(?:\bex(?:cl?|cluding)?\.?|\+) ?(?:vat|gst|tax|btw)|\b(?:exkl|zzgl)\.? (?:\d+ ?% )?(?:mwst|ust|moms)|\b(?:ht|netto|sin iva)\b|税[抜別]/;
/** After a price, and with no amount of its own. */
export const SMALL_PRINT = longPattern('g')`
  (?:\b(?:zzgl|plus|excl?|exkl|incl?|inkl|hors)\.?|\+) (?:versand\w*|shipping|delivery|postage|verzend\w*|(?:frais de )?livraison)(?=\D*$)|
  \binkl\.? (?:gesetzl\w*\.? )?(?:mwst|ust)`;
/** Shops in the EU state the lowest price of the last 30 days beside a reduced one. */
export const LOWEST_OF_LATE = longPattern()`
  ^(?=.*\b30[ -](?:days?|tagen?|(?:derniers )?jours|giorni|dias|dagen|dagar|dage|dn[iu]|paivan)\b)
  .*\b(?:lowest|niedrigster|gunstigster|bestpreis|plus bas|piu basso|mas bajo|mais baixo|laagste|lagsta|laveste|najnizsza|nejnizsi|alin)\b`;
/** It may be the only price, but beside a higher one it is no reduction. */
export const CONDITIONAL = /\b(?:members?|mitglied\w*|grundpreis)\b|(?:\/|\bper |\bpro |\bpar ) ?(?:m2?|qm|sq)\b/;
export const RATE = longPattern()`
  ^\s*\(.*\/.*\)\s*$|(?:\/|\bper |\bpro |\bpar |\ba )\s?(?:\d+ ?)?(?:mo|month|monat|mois|mes|mese|kg|g|l|ml|oz|lb|count|100|
  lit(?:er|re|ro))\b|\d ?x ?\D{0,3}\d|\/мес`;
export const PRICE_WORDS = longPattern()`
  \b(price|preis|prix|prezzo|precio|preco|prijs|pris|cena|cijena|pret|fiyat|hinta|kaina|now)\b|цена|ціна|価格|판매가|מחיר|السعر|
  (?<![评評性])[价價]`;
