import { localCurrencyOf, soleCurrencyOf } from './local-signs.ts';

const CODES =
  'AED ARS AUD BAM BDT BGN BHD BRL BYN CAD CHF CLP CNY COP CZK DKK DOP EGP EUR GBP GHS HKD HRK HUF IDR ILS INR ISK JOD JPY KES KRW KWD KZT LKR ' +
  'MAD MXN MYR NGN NOK NPR NZD OMR PEN PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB TND TRY TWD UAH USD UYU VND ZAR';

/** Signs and words, by the currency that they usually mean. */
const SIGNS: Record<string, string> = {
  USD: '$|＄|US$|US $|dollar|dollars',
  EUR: '€|euro|euros|eur|евро',
  GBP: '£|￡|UKP',
  JPY: '¥|￥|円',
  CNY: '元|RMB|CN¥',
  KRW: '₩|￦|원',
  INR: '₹|Rs.|Rs|₨',
  RUB: '₽|RUR|руб.|руб|рублей|р.',
  UAH: '₴|грн.|грн',
  ILS: '₪|ש"ח|ש״ח|NIS',
  TRY: '₺|TL',
  VND: '₫|đ|VNĐ',
  THB: '฿|บาท',
  PHP: '₱',
  NGN: '₦',
  KZT: '₸|тг',
  BDT: '৳',
  PLN: 'zł|zl',
  CZK: 'Kč',
  HUF: 'Ft',
  RON: 'lei',
  BGN: 'лв.|лв',
  HRK: 'kn',
  RSD: 'дин.|din.',
  SEK: 'kr.|kr',
  CHF: 'Fr.|SFr.',
  BRL: 'R$',
  CAD: 'C$|C $|CA$|CDN$|CAD$',
  JMD: 'J$',
  NAD: 'N$',
  TTD: 'TT$',
  AUD: 'A$|AU$|AU $',
  NZD: 'NZ$',
  HKD: 'HK$',
  SGD: 'S$',
  MXN: 'MX$',
  TWD: 'NT$|NTD',
  DOP: 'RD$',
  UYU: '$U',
  GHS: 'GH₵|₵',
  IDR: 'Rp.|Rp',
  MYR: 'RM',
  PEN: 'S/.|S/',
  KES: 'KSh',
  AED: 'د.إ|درهم|Dhs.|Dhs',
  SAR: 'ر.س|ريال|﷼',
  KWD: 'د.ك|KD',
  EGP: 'ج.م|جنيه|E£|L.E.',
};

/** For signs that several currencies share: the usual currency, then a country's own. */
const SHARED: Record<string, Record<string, string>> = {
  USD: { ca: 'CAD', au: 'AUD', nz: 'NZD', mx: 'MXN', sg: 'SGD', hk: 'HKD', tw: 'TWD', ar: 'ARS', cl: 'CLP', co: 'COP', uy: 'UYU' },
  SEK: { dk: 'DKK', no: 'NOK', is: 'ISK' },
  JPY: { cn: 'CNY' },
  CNY: { tw: 'TWD', hk: 'HKD' },
  INR: { pk: 'PKR', lk: 'LKR', np: 'NPR' },
  RUB: { by: 'BYN' },
  AED: { ma: 'MAD' },
};

/** Signs that mean other things too. The search for amounts passes them over, and the rand's needs its country to be a currency. */
const RAND_REGIONS = ['za', 'na', 'ls', 'sz'];
const EGYPTIAN_POUND = /^L\.?E$/;

const BY_SIGN = new Map([
  ...Object.entries(SIGNS).flatMap(([code, signs]) => signs.split('|').map((sign) => [sign.toLowerCase(), code] as const)),
  ...CODES.split(' ').map((code) => [code.toLowerCase(), code] as const),
]);

const SPELLINGS = [...CODES.split(' '), ...Object.values(SIGNS).flatMap((signs) => signs.split('|'))]
  .flatMap((sign) => [sign, sign.toUpperCase(), sign[0].toUpperCase() + sign.slice(1)])
  .sort((a, b) => b.length - a.length)
  .map((sign) => sign.replace(/[$.]/g, '\\$&'));
/** The Latin, Greek and Cyrillic letters. `\p{LC}` takes far longer to compile. */
const CASED = '[A-Za-zÀ-ÖØ-öø-ɏͰ-ԯḀ-ỿ]';
const NOT_WITHIN_WORD = `(?!(?<=${CASED})${CASED})`;

/** The source of a regular expression for any currency's sign. Codes count only in capitals: "try" and "pen" are words. */
export const CURRENCY_SIGN = `${NOT_WITHIN_WORD}(?:${[...new Set(SPELLINGS)].join('|')})${NOT_WITHIN_WORD}`;

/** For the text on either side of an amount. */
export const SIGN_BEFORE: RegExp = new RegExp(`(${CURRENCY_SIGN}) ?-?$`, 'u');
export const SIGN_AFTER: RegExp = new RegExp(`^(?:[.,][-–—]+|[万萬만])? ?(${CURRENCY_SIGN})`, 'u');

/** The ISO 4217 code for a sign. `regions` are lower-case country codes, the most telling first. */
export function currencyOf(written: string, regions: string[] = []): string | null {
  const sign = written.trim();
  if (sign === 'R') return regions.some((region) => RAND_REGIONS.includes(region)) ? 'ZAR' : null;
  // Sierra Leone writes its leone "Le".
  if (EGYPTIAN_POUND.test(sign)) return regions.includes('sl') ? null : 'EGP';
  const local = localCurrencyOf(sign, regions);
  if (local) return local;
  const code = BY_SIGN.get(sign.toLowerCase());
  if (!code) return soleCurrencyOf(sign) ?? (/^(?!CFA)[A-Z]{3}$/.test(sign) ? sign : null);
  if (/^US|^(?!dhs)[a-z]{3}$|[₽₹円]/i.test(sign)) return code;
  return regions.map((region) => SHARED[code]?.[region]).find((shared) => typeof shared === 'string') ?? code;
}

/** Those that are decimal before three digits. Few currencies have so many decimals. */
export function decimalSeparatorsOf(currency: string | null): string {
  if (currency === 'TND') return '.,';
  return /^(KWD|BHD|OMR|JOD)$/.test(currency ?? '') ? '.' : '';
}
