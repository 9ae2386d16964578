// Numbers that are more than digits and separators: raised digits, fractions, and words or letters for thousands and millions.
import { SIGN_AFTER, SIGN_BEFORE } from './currency.ts';

const RAISED = /(?<![\d.,])(?:(\d+(?:[.,]\d+)?) ?[×·x*] ?)?(\d[\d.,]{0,20})(⁻?[⁰¹²³⁴-⁹]{1,2})(?![⁰¹²³⁴-⁹])/g;
const LARGEST_POWER = 2 ** 64;
const FRACTION = /(?<![\d.,/€$£])(?:(\d{1,3}) ?)?([¼-¾⅓⅔⅛-⅞]|(?<=\d )\d\d?[/⁄](?:[2348]|16|32|64)(?![\d/]))/g;
/** As in 1万2000 and 3億5000万. */
const MYRIADS =
  /(?<![\d.,])\d{1,4}[万萬만亿億억](?: ?(?:\d,)?\d{1,4}(?:[千천]?[万萬만]|[千천]))*(?:(?:\d,)?\d{3,4}| \d{3,4}(?=원))?(?![.,]?\d)/g;
const PART_OF_MYRIADS = /(\d+)([千천]?)([万萬만]?)([亿億억]?)/g;

const WORDS_FOR_MULTIPLES: [RegExp, number][] = [
  [/^ thousand\b|^ ?тыс|^ Tsd\b|^ ?k€/u, 1e3],
  [/^[万萬만]/, 1e4],
  [/^ lakhs?\b/i, 1e5],
  [/^ (?:[Mm]illion|Mio\b|млн)|^ ?M€/u, 1e6],
  [/^ crores?\b/i, 1e7],
  [/^[亿億억]/, 1e8],
  [/^ ?bn\b|^ (?:[Bb]illion\b|Mrd\b|[Mm]illiard|млрд)|^ ?Mds?€/, 1e9],
  [/^ [Tt]rillion\b/, 1e12],
];
const LETTERS_FOR_MULTIPLES: Record<string, number> = { k: 1e3, K: 1e3, M: 1e6 };
/** Anywhere but after money, these are metres and bytes. */
const LETTERS_AFTER_MONEY: Record<string, number> = { ...LETTERS_FOR_MULTIPLES, m: 1e6, mn: 1e6, B: 1e9 };
const LETTERS = /^[a-z]{1,2}(?![\p{L}\p{N}])/iu;
const NO_THOUSAND = /^K (?:gold|white|yellow|rose|solid|u?hd|ultra|tv|video)/i;

/** What the text `after` an amount multiplies it by. */
export function multipleOf(amount: number, after: string, isMoney: boolean): number | undefined {
  const inWords = WORDS_FOR_MULTIPLES.find(([pattern]) => pattern.test(after))?.[1];
  if (inWords) return inWords;
  const letters = LETTERS.exec(after)?.[0] ?? '';
  if (isMoney) return LETTERS_AFTER_MONEY[letters];
  // "2700K" is a colour temperature, and "2.7K" a count.
  return amount < 1000 && !NO_THOUSAND.test(after) ? LETTERS_FOR_MULTIPLES[letters] : undefined;
}

/** With four decimals or more, the point is read as one in any language. */
const inDecimals = (value: number): string =>
  value.toLocaleString('en', { useGrouping: false, minimumFractionDigits: 4, maximumFractionDigits: 20 });

/** Raised digits after a number are cents, as in $19⁹⁹, or a power of two or ten. Any others refer to a footnote. */
function lowered(text: string): string {
  if (!/[⁰¹²³⁴-⁹]|\^\(/.test(text)) return text;
  const plain = text.replace(/\^\(([.,€]\d\d|\d\d ?[€$£])\)/g, (_, cents: string) => (/^\d/.test(cents) ? `,${cents}` : cents));
  return plain.replace(RAISED, (all: string, factor: string | undefined, base: string, raised: string, at: number) => {
    const exponent = raised.normalize('NFKC').replace('−', '-');
    const isMoney = SIGN_BEFORE.test(plain.slice(0, at).slice(-12)) || SIGN_AFTER.test(plain.slice(at + all.length));
    const power = Number(base) ** Number(exponent);
    const isPower = /^(?:2|10)$/.test(base) && !/^0./.test(exponent) && (factor !== undefined || (!isMoney && power <= LARGEST_POWER));
    if (isPower) {
      const value = base === '10' ? Number(`${factor?.replace(',', '.') ?? 1}e${exponent}`) : Number(factor ?? 1) * power;
      return inDecimals(value);
    }
    const whole = base.replace(/[.,]$/, '');
    const isCents = /^\d\d$/.test(exponent) && !/[.,]\d\d?$/.test(whole) && factor === undefined;
    return isCents ? `${whole.replace(/[.,]/g, '')}.${exponent}` : all;
  });
}

function fractionOf(written: string, whole = '0', fraction = ''): string {
  const [numerator, denominator] = fraction.normalize('NFKC').split(/[/⁄]/).map(Number);
  return numerator < denominator ? inDecimals(Number(whole) + numerator / denominator) : written;
}

function sumOfMyriads(written: string): string {
  let sum = 0;
  for (const [, digits, thousand, myriad, myriads] of written.replaceAll(',', '').matchAll(PART_OF_MYRIADS)) {
    sum += Number(digits) * (thousand ? 1e3 : 1) * (myriad ? 1e4 : 1) * (myriads ? 1e8 : 1);
  }
  return String(sum);
}

/** The same text, with each number as one run of digits. */
export function inOneRun(text: string): string {
  return lowered(text).replace(FRACTION, fractionOf).replace(MYRIADS, sumOfMyriads);
}
