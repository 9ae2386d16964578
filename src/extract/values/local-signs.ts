// Signs that need a page's country or a price's markup to be believed: "K" is a kwacha in Zambia, and a thousand elsewhere.

/** By country: its currency's code, then the signs for it there. Iran's toman, which is ten rials, has no code. */
const BY_COUNTRY: Record<string, string> = {
  al: 'ALL|Lekë|Leke|Lek',
  am: 'AMD|֏|դր.|դրամ',
  ao: 'AOA|Kz',
  az: 'AZN|₼|manat',
  ba: 'BAM|KM',
  bb: 'BBD|$',
  bh: 'BHD|د.ب|دينار|BD',
  bo: 'BOB|Bs',
  bw: 'BWP|P',
  by: 'BYN|Br',
  ci: 'XOF|FCFA|F CFA|CFA',
  cm: 'XAF|FCFA|F CFA|CFA',
  cr: 'CRC|₡',
  dz: 'DZD|DA|د.ج|دج|دينار',
  et: 'ETB|Br|Birr|ብር',
  fj: 'FJD|$',
  ge: 'GEL|₾|ლარი',
  gt: 'GTQ|Q',
  hn: 'HNL|L|Lps',
  iq: 'IQD|د.ع|دينار',
  ir: 'IRR|ریال|ريال|﷼',
  jm: 'JMD|$',
  jo: 'JOD|JD|د.أ|د.ا|دينار',
  ke: 'KES|Ksh|Kshs|KSh',
  kg: 'KGS|сом',
  kh: 'KHR|៛',
  kw: 'KWD|دينار',
  la: 'LAK|₭',
  lb: 'LBP|ل.ل',
  lk: 'LKR|රු',
  ma: 'MAD|د.م|DH|Dh|Dhs',
  md: 'MDL|lei|Lei|LEI',
  mk: 'MKD|ден',
  mm: 'MMK|Ks',
  mn: 'MNT|₮',
  mu: 'MUR|Rs',
  mz: 'MZN|MTn|MT',
  na: 'NAD|$',
  ni: 'NIO|C$',
  np: 'NPR|नेरू|रू|रु',
  om: 'OMR|ر.ع|ريال|﷼|RO',
  pa: 'PAB|B/',
  py: 'PYG|₲|Gs',
  qa: 'QAR|ر.ق|ريال|﷼|QR',
  rw: 'RWF|Frw|FRW',
  sn: 'XOF|FCFA|F CFA|CFA',
  tn: 'TND|DT|د.ت|دينار',
  tt: 'TTD|$',
  tz: 'TZS|TSh|Tsh|Tshs',
  ug: 'UGX|USh|Ush|Ushs',
  uz: "UZS|soʻm|so'm|сум|сўм",
  ye: 'YER|ر.ي|ريال|﷼',
  zm: 'ZMW|K',
};
const TOMAN = 'تومان';
/** These are words, units and makes too. */
const NEEDS_COUNTRY = /^(?:[A-Za-z/]{1,2}|ALL|AMD|BOB|CRC|GEL|KGS|NAD|NIO)$/;

const withoutDot = (sign: string): string => sign.replace(/\.$/, '');

/** For each sign, its currency by country. */
const USES = new Map<string, Map<string, string>>([[TOMAN, new Map()]]);
for (const [country, written] of Object.entries(BY_COUNTRY)) {
  const signs = written.split('|').map(withoutDot);
  for (const sign of signs) USES.set(sign, (USES.get(sign) ?? new Map()).set(country, signs[0]));
}

/** The currency that a sign means in the first of `regions` that has it. */
export function localCurrencyOf(sign: string, regions: string[]): string | undefined {
  const uses = USES.get(withoutDot(sign));
  return uses && regions.map((region) => uses.get(region)).find(Boolean);
}

/** The currency of a sign that only one has, wherever the page is from. */
export function soleCurrencyOf(sign: string): string | undefined {
  const [code, other] = new Set(USES.get(withoutDot(sign))?.values());
  return other || NEEDS_COUNTRY.test(withoutDot(sign)) ? undefined : code;
}

/** Whether a sign stands for money, though perhaps for no one currency. `regions` are asked for only if that depends on them. */
export function isLocalSign(sign: string, regions: () => string[]): boolean {
  if (!USES.has(withoutDot(sign))) return false;
  return !NEEDS_COUNTRY.test(withoutDot(sign)) || localCurrencyOf(sign, regions()) !== undefined;
}
