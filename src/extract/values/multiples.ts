// Words and letters for thousands and millions: 1.2k, $2.5m, 2,5 mln, 1,2 mil, 15 bin.
import { longPattern } from '../../base/long-pattern.ts';
import { SIGN_AFTER } from './currency.ts';
import { perLocale } from './locale.ts';

/** An amount with the text after it. */
export interface Figure {
  amount: number;
  after: string;
  /** The currency before it. */
  sign: string | undefined;
}

interface Spelling {
  /** In lower case unless it is one letter, and without a final dot. */
  word: string;
  isSpaced: boolean;
  /** It is as likely to be something else: one letter may be a unit, and the German "Bio" is on eggs more than on budgets. */
  isDoubtful: boolean;
  multiple: number;
}

/** What means the same on any page, whatever language that claims to be in. */
const COMMON_WORDS: [RegExp, number][] = [
  [/^[万萬][亿億]|^[兆조](?= ?[円元원])/, 1e12],
  [/^[千천][亿億억]/, 1e11],
  [/^[千천][万萬만]/, 1e7],
  [/^[百백][万萬만]/, 1e6],
  [/^ (?:thousand|Tsd|tys|ribu)\b|^ ?(?:тыс|k ?€|rb\b)|^천|^千(?=[円元人件])/u, 1e3],
  [/^[万萬만]/, 1e4],
  [/^ lakhs?\b/i, 1e5],
  [/^ mil(?:l?i[oó]n|l[oó]n|joe?n|yon|hão|hões)(?:e[nrs]?|[aisuy]|ów)?(?!\p{L})|^ ?(?:(?:mio|mln|jt|juta)\b|млн|triệu)/iu, 1e6],
  [/^ ?M ?€/, 1e6],
  [/^ crores?\b/i, 1e7],
  [/^[亿億억]/, 1e8],
  [/^ ?bn\b|^ (?:billions?|mil(?:l?i|[jy])ard?(?:e[nr]?|[aiosy])?|mrd|mlr?d|tỷ)(?!\p{L})|^ млрд|^ ?Mds? ?€/iu, 1e9],
  [/^ trillions?\b/i, 1e12],
];
const COMMON_LETTERS: Record<string, number> = { k: 1e3, K: 1e3, M: 1e6 };
/** Anywhere but after money, these are metres and bytes. */
const LETTERS_AFTER_MONEY: Record<string, number> = { ...COMMON_LETTERS, m: 1e6, mn: 1e6, B: 1e9 };
const LETTERS = /^[a-z]{1,2}(?![\p{L}\p{N}])/iu;
const NO_THOUSAND = /^ ?K (?:gold|white|yellow|rose|solid|u?hd|ultra|tv|video)/i;
/** "2700K" is a colour temperature, and "2.7K" a count. */
const LARGEST_COUNT = 999;
/** Of the single letters that languages use, those that seldom name a unit too, as "t", "N" and "L" do, with what each may stand for. */
const LETTERS_OF_COUNTS: Record<string, number[]> = { k: [1e3], K: [1e3], M: [1e6], B: [1e3, 1e9] };
/** Millimetres, centimetres, pages and miles are spelt like multiples in Portuguese, Greek, Vietnamese and Czech. */
const MAY_BE_UNIT: [RegExp, number][] = [
  [/^ ?mm/i, 1e9],
  [/^ ?χιλ(?!\p{L})/iu, 1e3],
  [/^ ?εκ(?!\p{L})|^ tr\b(?!\/)|^ ?mil\b(?!\.)/iu, 1e6],
];
const COUNTED = longPattern('i')`
  ^ (?:de |d['’])?(?:views|followers|subscribers|likes|vues|abonn|j['’]aime|habit|vistas|visitas|visualiza|seguidores|suscriptores|
  subscritores|reproducciones|me gusta|vizualiz|urmărit|megtekint|görüntü|abone|takip|προβολ|lượt)`;
/** Mexico's "M.N." and Colombia's "M/CTE" name the currency. */
const IN_ABBREVIATION = /^(?:\. ?\p{L}\.|\.\p{L}|\/\p{Lu})/u;
const AFTER_RUPEES: [RegExp, number][] = [
  [/^L\b|^ ?lacs?\b/i, 1e5],
  [/^ ?cr\b/i, 1e7],
];
/** Thai, Lao, Burmese and Khmer. */
const UNSPACED_SCRIPT = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]$/;
const GOES_ON = /^(?:-?[\p{L}\p{M}]|\p{N})/u;
/** Amounts that bring out each form that a language's plurals have. */
const SAMPLES = [1, 1.5, 2, 5, 21];
const END_OF_RANGE = /^ ?(?:[-–—]|to|bis|à|a) ?(\d{1,3}(?:[.,]\d\d?)?)(?!\d)/;
/** The ends of "50-60k" share its multiple, and those of "1-10k" may not. */
const WIDEST_RANGE = 5;

/** Longest first. */
const spellingsIn = perLocale((locale): Spelling[] => {
  const spellings = new Map<string, Spelling>();
  for (const compactDisplay of ['short', 'long'] as const) {
    const format = new Intl.NumberFormat(locale, { notation: 'compact', compactDisplay, numberingSystem: 'latn', useGrouping: false });
    for (let power = 3; power <= 12; power++) {
      for (const value of SAMPLES.map((sample) => sample * 10 ** power)) {
        const text = format
          .format(value)
          .replace(/[\u200e\u200f]/g, '')
          .replace(/\s/g, ' ');
        const [, digits, space, written] = /^([\d.,]+)( ?)([^\d.,].*?)\.?$/.exec(text) ?? [];
        if (written === undefined) continue;
        const word = written.length > 1 ? written.toLowerCase() : written;
        const multiple = 10 ** Math.round(Math.log10(value / Number(digits.replace(',', '.'))));
        const isDoubtful = word.length === 1 || (compactDisplay === 'short' && multiple >= 1e12);
        if (!spellings.has(word)) spellings.set(word, { word, isSpaced: space !== '', isDoubtful, multiple });
      }
    }
  }
  return [...spellings.values()].sort((a, b) => b.word.length - a.word.length);
});

/** A doubtful spelling takes a currency, or a count such as "2,5 M" or "15 k vues". `written` follows it. */
function isMeantAsMultiple({ word, isSpaced, multiple }: Spelling, { amount, after, sign }: Figure, written: string): boolean {
  if (!isSpaced && after.startsWith(' ')) return false;
  // A dollar brings its English letters along: "$3B" is no three thousand, even in Turkish.
  if (sign === '$' && !after.startsWith(' ')) return false;
  if (IN_ABBREVIATION.test(written)) return false;
  const rest = written.replace(/^\./, '');
  if (SIGN_AFTER.test(rest) || (sign !== undefined && amount <= LARGEST_COUNT)) return true;
  if (COUNTED.test(rest)) return true;
  const isBareCount = rest.trim() === '' && /^\d{1,3}\.\d$/.test(String(amount));
  return isBareCount && LETTERS_OF_COUNTS[word]?.includes(multiple) === true;
}

/** As the runtime's locale data spells it: "mil" is a thousand in Spanish and a million in Czech. */
function ownMultipleOf(figure: Figure, language: string | null | undefined): number | undefined {
  const text = figure.after.trimStart();
  if (!language || !/^\p{L}/u.test(text)) return undefined;
  const fits = (spelling: Spelling): boolean => {
    const { word } = spelling;
    const [start, rest] = [text.slice(0, word.length), text.slice(word.length)];
    if ((word.length > 1 ? start.toLowerCase() : start) !== word) return false;
    if (GOES_ON.test(rest) && !UNSPACED_SCRIPT.test(word)) return false;
    const mayBeUnit = MAY_BE_UNIT.some(([unit, multiple]) => multiple === spelling.multiple && unit.test(figure.after));
    return !(spelling.isDoubtful || mayBeUnit) || isMeantAsMultiple(spelling, figure, rest);
  };
  return spellingsIn(language)?.find(fits)?.multiple;
}

function commonMultipleOf({ amount, after, sign }: Figure): number | undefined {
  const words = /^(?:₹|Rs|INR)/i.test(sign ?? '') ? [...COMMON_WORDS, ...AFTER_RUPEES] : COMMON_WORDS;
  const inWords = words.find(([pattern]) => pattern.test(after))?.[1];
  if (inWords) return inWords;
  const letters = LETTERS.exec(after)?.[0] ?? '';
  if (IN_ABBREVIATION.test(after.slice(letters.length))) return undefined;
  if (sign !== undefined) return LETTERS_AFTER_MONEY[letters];
  return amount <= LARGEST_COUNT && !NO_THOUSAND.test(after) ? COMMON_LETTERS[letters] : undefined;
}

/** What the text after an amount multiplies it by. */
function multipleOf(figure: Figure, language: string | null | undefined): number | undefined {
  const multiple = ownMultipleOf(figure, language) ?? commonMultipleOf(figure);
  const end = multiple ? null : END_OF_RANGE.exec(figure.after);
  if (!end) return multiple;
  const amount = Number(end[1].replace(',', '.'));
  const after = figure.after.slice(end[0].length);
  const isNear = amount > figure.amount && amount <= WIDEST_RANGE * figure.amount;
  // One letter is shared only in "50-60k" and "$2-3m". In "3-6M" it is a baby's months, and in "£4.99 - 10m" a length.
  const isTight = /^[-–—]\d/.test(figure.after) && (figure.sign !== undefined || /^k/i.test(after)) && !NO_THOUSAND.test(after);
  const isShared = isNear && (isTight || !/^ ?[a-z](?!\p{L})/iu.test(after));
  return isShared ? multipleOf({ ...figure, amount, after }, language) : undefined;
}

export function multiplied(figure: Figure, language: string | null | undefined): number {
  const multiple = multipleOf(figure, language);
  return multiple ? Number((figure.amount * multiple).toPrecision(15)) : figure.amount;
}
