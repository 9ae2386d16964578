// Numbers that are more than digits and separators: raised digits, fractions, and sums of myriads.
import { longPattern } from '../../base/long-pattern.ts';
import { SIGN_AFTER, SIGN_BEFORE } from './currency.ts';

const RAISED = /(?<![\d.,])(?:(\d+(?:[.,]\d+)?) ?[×·x*] ?)?(\d[\d.,]{0,20})(⁻?[⁰¹²³⁴-⁹]{1,2})(?![⁰¹²³⁴-⁹])/g;
const LARGEST_POWER = 2 ** 64;
const FRACTION = /(?<![\d.,/€$£])(?:(\d{1,3}) ?)?([¼-¾⅓⅔⅛-⅞]|(?<=\d )\d\d?[/⁄](?:[2348]|16|32|64)(?![\d/]))/g;
/** As in 1万2000, 3億5000万 and 3천500만. */
const MYRIADS = longPattern('g')`
  (?<![\d.,])\d{1,4}(?:[千천]?[万萬만亿億억]|[兆조](?= ?[\d,]{1,5}[千천]?[亿億억])|[千천](?=\d))(?![亿億])
  (?: ?(?:\d,)?\d{1,4}(?:[千천百백]?[万萬만亿億억]|[千천百백])){0,8}(?:(?:\d,)?\d{3,4}| \d{3,4}(?=원))?(?![.,]?\d)`;
const PART_OF_MYRIADS = /(\d+)([千천百백]?)([万萬만亿億억兆조]?)/g;
const UNITS: [characters: string, value: number][] = [
  ['百백', 100],
  ['千천', 1e3],
  ['万萬만', 1e4],
  ['亿億억', 1e8],
  ['兆조', 1e12],
];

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

const valueOfUnit = (unit: string): number => (unit && UNITS.find(([characters]) => characters.includes(unit))?.[1]) || 1;

/** Units that do not fall, as in "1万 2万", are those of separate numbers. */
function sumOfMyriads(written: string): string {
  let [sum, group, lastUnit] = [0, 0, Number.POSITIVE_INFINITY];
  for (const [, digits, small, large] of written.replaceAll(',', '').matchAll(PART_OF_MYRIADS)) {
    group += Number(digits) * valueOfUnit(small);
    if (!large) continue;
    if (valueOfUnit(large) >= lastUnit) return written;
    lastUnit = valueOfUnit(large);
    sum += group * lastUnit;
    group = 0;
  }
  return String(sum + group);
}

/** The same text, with each number as one run of digits. */
export function inOneRun(text: string): string {
  return lowered(text).replace(FRACTION, fractionOf).replace(MYRIADS, sumOfMyriads);
}
