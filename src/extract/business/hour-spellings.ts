// Brings a timetable's text into the spellings that its tokens have.
import { longPattern } from '../../base/long-pattern.ts';
import { fold } from '../values/locale.ts';

const VIETNAMESE_DAYS = ['hai', 'ba', 'tu', 'nam', 'sau', 'bay'];
const IS_VIETNAMESE = /[ờởửứậ]|\bT2 ?[-–] ?(?:T[3-7]|CN)\b/;
/** "Thứ 2" or "T2", and the "6" of "Thứ 2 - 6: 8h". */
const NUMBERED_DAY = /(?:thứ ?|\bt|(?<=thứ ?[2-6] ?[-–,] ?))([2-7])\b(?![:.]\d\d\b(?![:h]))/giu;

/** As in Korea and Japan: "AM 9:00 ~ PM 5:30". A lone "am" before a time is German. */
const LEADING_HALVES = /(?<![a-z]|\d ?)(pm|am(?=[\d :]+[-–~～〜] ?[ap]m)) ?(\d\d?(?::\d\d)?) ?[-–~～〜] ?([ap]m)? ?(\d\d?(?::\d\d)?)/g;
/** In "open 9:00, close 18:00" these are the word for "closed" too. */
const CLOSES_AT = /(?<=\d(?:h|[ap]m)?)[ ,-]{0,3}(?:ปิด|tutup|đong cua)(?= ?\d\d?[:.h]\d{0,2}(?![\d:.]| ?[-–]))/g;
/** Other ways to set off the minutes: Italy's 9,00-13,00, the army's 0900-1700, and 8⁰⁰ or 8°°. */
const MINUTES: [RegExp, string][] = [
  [/(?<![\d,-])(\d\d?),([0-5][05])( ?[-–] ?| alle )(\d\d?),([0-5][05])(?!\d| ?(?:€|eur))/g, '$1:$2$3$4:$5'],
  [/(?<![\d+] ?)(0[5-9])([0-5][05]) ?[-–] ?([12]\d)([0-5][05])(?![ -]?\d)/g, '$1:$2-$3:$4'],
  [/(?<=\d)[.:]?(?:°°|⁰⁰)/g, ':00'],
];
const RAISED_MINUTES = /(?<=\d)[.:]?([¹³⁴][⁰⁵])/g;
const PORTUGUESE_DAYS = ['segunda', 'terca', 'quarta', 'quinta', 'sexta'];
const ORDINAL_DAY = /\b([2-6])\.?ª(?=[ -]feira| ?(?:a|-|–) ?(?:[2-6]\.?ª|sab|dom))|(?<=ª ?(?:a|-|–) ?)([2-6])\.?ª/g;
const UNIT = /(?<=\d) ?(?:ч|น)\.?(?![а-я\u0e00-\u0e7f])/g;
const PERIOD = longPattern('g')`
  (?<![\d:.])(\d\d?)((?:[:.h]\d\d|h)?) ?(?:
  (π\.? ?μ|ص|صباحا|صبح|ق\.ظ|утра|ранку|sang|pagi|pg|de la manana|da manha)|
  (شب|ليلا|ночи|вечера|вечора|toi|malam|de la noche|da noite)|
  μ\.? ?μ|م|مساءا?|ظهرا|عصرا?|ب\.ظ|بعد ?از ?ظهر|chieu|petang|ptg|sore|de la tarde|da tarde)(?![a-zа-яα-ω\u0621-\u064a])\.?`;
/** Hebrew pages often type a range from its end, so that it shows the right way round. No shop is open from afternoon until morning. */
const FROM_ITS_END = /(?<![\d:])((?:1[2-9]|2\d):\d\d) ?[-–] ?((?:0?[7-9]|1[01]):\d\d)/g;
const ARABIC_VOWELS = /[\u064b-\u0652]/g;
/** A word for the evening or the night means a.m. from twelve until then. */
const LATEST_NIGHT_HOUR = 3;

function withHalf(_: string, hour: string, minutes: string, morning?: string, night?: string): string {
  const isAfterMidnight = night !== undefined && Number(hour) % 12 <= LATEST_NIGHT_HOUR;
  return `${hour}${minutes === 'h' ? '' : minutes}${morning || isAfterMidnight ? 'am' : 'pm'}`;
}

/** Some names differ from others only by their accents: the Slovak "Št" from "St", and "Thứ 2" from "Thu 2". */
function withDaysSetApart(text: string): string {
  const slovak = text.replace(/(?<![\p{L}])št(?![\p{L}])/giu, 'sht');
  if (!IS_VIETNAMESE.test(slovak)) return slovak;
  return slovak.replace(NUMBERED_DAY, (_, day: string) => `thu ${VIETNAMESE_DAYS[Number(day) - 2]}`).replace(/\bCN\b/g, 'chu nhat');
}

/** Folded, with "am" and "pm" after each time that has a word for either. `text` has plain digits. */
export function foldHours(text: string): string {
  const inOrder = /[א-ת]/.test(text) ? text.replace(FROM_ITS_END, '$2-$1') : text;
  return MINUTES.reduce((sofar, [pattern, plain]) => sofar.replace(pattern, plain), fold(withDaysSetApart(inOrder)))
    .replace(RAISED_MINUTES, (_, raised: string) => `:${raised.normalize('NFKC')}`)
    .replace(ORDINAL_DAY, (_, first?: string, last?: string) => PORTUGUESE_DAYS[Number(first ?? last) - 2])
    .replace(ARABIC_VOWELS, '')
    .replace(/(?<=п)['’ʼ](?=я)/g, '')
    .replace(UNIT, 'h')
    .replace(PERIOD, withHalf)
    .replace(CLOSES_AT, ' -')
    .replace(LEADING_HALVES, '$2$1-$4$3');
}
