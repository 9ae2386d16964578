// Brings a timetable's text into the spellings that its tokens have.
import { fold, withoutArabicVowels } from '../values/locale.ts';
import { type Respelling, respell } from '../values/matches.ts';

const VIETNAMESE_DAYS = ['hai', 'ba', 'tu', 'nam', 'sau', 'bay'];
const IS_VIETNAMESE = /[ờởửứậ]|\bT2 ?[-–] ?(?:T[3-7]|CN)\b/;
/** "Thứ 2" or "T2", and the "6" of "Thứ 2 - 6: 8h". */
const NUMBERED_DAY = /(?:thứ ?|\bt|(?<=thứ ?[2-6] ?[-–,] ?))([2-7])\b(?![:.]\d\d\b(?![:h]))/giu;

/** As in Korea and Japan: "AM 9:00 ~ PM 5:30". A lone "am" before a time is German. */
const LEADING_HALVES = /(?<![a-z]|\d ?)(pm|am(?=[\d :]+[-–~～〜] ?[ap]m)) ?(\d\d?(?::\d\d)?) ?[-–~～〜] ?([ap]m)? ?(\d\d?(?::\d\d)?)/g;
/** In "open 9:00, close 18:00" these are the word for "closed" too. */
const CLOSES_AT = /(?<=\d(?:h|[ap]m)?)[ ,-]{0,3}(?:ปิด|tutup|đong cua)(?= ?\d\d?[:.h]\d{0,2}(?![\d:.]| ?[-–]))/g;
/** Other ways to set off the minutes: Italy's 9,00-13,00, the army's 0900-1700, and 8⁰⁰ or 8°°. */
const MINUTES: Respelling[] = [
  [
    /(?<![\d,-]|(?:[€$£]|eur|chf) ?)(\d\d?),([0-5][05])( ?[-–] ?| alle )(\d\d?),([0-5][05])(?!\d| ?(?:[€$£]|eur|chf|zł|kc))/g,
    '$1:$2$3$4:$5',
  ],
  [/(?<![\d+] ?)(0[5-9])([0-5][05]) ?[-–] ?([12]\d)([0-5][05])(?![ -]?\d)/g, '$1:$2-$3:$4'],
  [/(?<=\d)[.:]?(?:°°|⁰⁰)/g, ':00'],
];
const RAISED_MINUTES = /(?<=\d)[.:]?([¹³⁴][⁰⁵])/g;
const PORTUGUESE_DAYS = ['segunda', 'terca', 'quarta', 'quinta', 'sexta'];
const ORDINAL_DAY = /\b([2-6])\.?ª(?=[ -]feira| ?(?:a|-|–) ?(?:[2-6]\.?ª|sab|dom))|(?<=ª ?(?:a|-|–) ?)([2-6])\.?ª/g;
const UNIT = /(?<=\d) ?(?:ч|น)\.?(?![а-я\u0e00-\u0e7f])/g;
/** Words for the parts of the day, each with the hours that are a.m. before it. */
const PERIODS: [words: string, isMorning: (hour: number) => boolean][] = [
  [String.raw`π\.? ?μ|ص|صباحا|ق\.ظ`, () => true],
  ['صبح|утра|ранку|sang|pagi|pg|de la manana|da manha', (hour) => hour < 12],
  ['ليلا|ночи|ночі', (hour) => hour % 12 <= 6],
  ['شب|вечера|вечора|toi|malam|de la noche|da noite', (hour) => hour % 12 <= 3],
  [String.raw`μ\.? ?μ|م|مساءا?|ظهرا|عصرا?|ب\.ظ|بعد ?از ?ظهر|chieu|petang|ptg|sore|de la tarde|da tarde`, () => false],
];
/** Right before a time, a Latin word such as "Sore" heads the next shift. */
const PERIOD = new RegExp(
  String.raw`(?<![\d:.])(\d\d?)(?:([:.h]\d\d)|h)? ?(?![a-z]+:? \d)(?:${PERIODS.map(([words]) => `(${words})`).join('|')})` +
    String.raw`(?![a-zа-яα-ω\u0621-\u064a])\.?`,
  'g',
);
const HAS_HEBREW_DAYS = /יום|ימי|ראשון|שעות|א['׳]? ?[-–] ?[הו]/;
/** Hebrew pages often type a range from its end, so that it shows the right way round. No shop is open from afternoon until morning. */
const FROM_ITS_END = /(?<![\d:])((?:1[2-9]|2\d):\d\d) ?[-–] ?((?:0?[7-9]|1[01]):\d\d)/g;

function withHalf(_: string, hour: string, minutes = '', ...words: unknown[]): string {
  const [, isMorning] = PERIODS[words.findIndex((word) => word !== undefined)];
  return `${hour}${minutes}${isMorning(Number(hour)) ? 'am' : 'pm'}`;
}

/** Some names differ from others only by their accents: the Slovak "Št" from "St", and "Thứ 2" from "Thu 2". */
function withDaysSetApart(text: string): string {
  const slovak = text.replace(/(?<![\p{L}])št(?![\p{L}])/giu, 'sht');
  if (!IS_VIETNAMESE.test(slovak)) return slovak;
  return slovak.replace(NUMBERED_DAY, (_, day: string) => `thu ${VIETNAMESE_DAYS[Number(day) - 2]}`).replace(/\bCN\b/g, 'chu nhat');
}

/** Folded, with "am" and "pm" after each time that has a word for either. `text` has plain digits. */
export function foldHours(text: string): string {
  const inOrder = HAS_HEBREW_DAYS.test(text) ? text.replace(FROM_ITS_END, '$2-$1') : text;
  const folded = withoutArabicVowels(fold(withDaysSetApart(inOrder)));
  return respell(folded, MINUTES)
    .replace(RAISED_MINUTES, (_, raised: string) => `:${raised.normalize('NFKC')}`)
    .replace(ORDINAL_DAY, (_, first?: string, last?: string) => PORTUGUESE_DAYS[Number(first ?? last) - 2])
    .replace(/(?<=п)['’ʼ](?=я)/g, '')
    .replace(UNIT, 'h')
    .replace(PERIOD, withHalf)
    .replace(CLOSES_AT, ' -')
    .replace(LEADING_HALVES, '$2$1-$4$3');
}
