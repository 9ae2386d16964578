// Dates in the languages that the runtime knows. Date libraries read either one given format or a handful of languages.

import { fold, plainDigits, putsMonthFirst } from './locale.ts';
import { matchesOf } from './matches.ts';
import { monthNamed } from './months.ts';

interface Day {
  year: number;
  month: number;
  day: number;
  /** The text after the date. */
  rest: string;
  /** Where it starts in the text. */
  index: number;
}

const LONGEST_TEXT = 1000;
const ZONES: Record<string, string> = {
  ...{ z: 'Z', utc: 'Z', gmt: 'Z', bst: '+01:00', cet: '+01:00', cest: '+02:00', jst: '+09:00' },
  ...{ est: '-05:00', edt: '-04:00', cst: '-06:00', cdt: '-05:00', mst: '-07:00', mdt: '-06:00', pst: '-08:00', pdt: '-07:00' },
};
const ORDINAL = '(?:st|nd|rd|th|er|º|\\.)?';
/** Folded letters of the alphabets in which months have names. With `\p{L}`, these patterns take a tenth of a second to compile. */
const LETTER = '[a-z\\u00df-\\u0605\\u0620-\\u1fff]';
const NAME = `(${LETTER}{3,})\\.?`;
const YEAR_FIRST = /(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)/g;
const YEAR_LAST = /(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)/g;
const DAY_THEN_NAME = new RegExp(`(?<!\\d)(\\d\\d?)${ORDINAL}[ -]?(?:de |of )?${NAME},?[ -]?(?:del? )?(\\d{4})(?!\\d)`, 'g');
const NAME_THEN_DAY = new RegExp(`(?<!${LETTER})${NAME} (\\d\\d?)${ORDINAL},? (\\d{4})(?!\\d)`, 'g');
const YEAR_THEN_NAME = new RegExp(`(?<!\\d)(\\d{4})\\.? (?:m\\. )?${NAME} (\\d\\d?)(?!\\d)`, 'g');
const TIME = new RegExp(
  String.raw`^\D{0,10}?(\d\d?)(?:[:h](\d\d)(?::(\d\d)(?:\.\d+)?)?|(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b\.?)?` +
    String.raw`(?: ?(?:gmt|utc)?([-+]\d\d)(?::?(\d\d))?(?![\d:])| ?([a-z]{1,4})\b)?`,
);

export const twoDigits = (value: number): string => String(value).padStart(2, '0');

function* readDays(text: string, language: string | null | undefined, isProse: boolean): Generator<Day> {
  const day = (match: RegExpExecArray, year: string, month: string | number, date: string): Day => ({
    year: year.length === 4 ? Number(year) : Number(year) + (Number(year) < 70 ? 2000 : 1900),
    month: Number(month),
    day: Number(date),
    rest: text.slice(match.index + match[0].length),
    index: match.index,
  });
  for (const match of matchesOf(YEAR_FIRST, text)) yield day(match, match[1], match[2], match[3]);
  for (const match of matchesOf(DAY_THEN_NAME, text)) yield day(match, match[3], monthNamed(match[2], language, isProse), match[1]);
  for (const match of matchesOf(NAME_THEN_DAY, text)) yield day(match, match[3], monthNamed(match[1], language, isProse), match[2]);
  for (const match of matchesOf(YEAR_THEN_NAME, text)) yield day(match, match[1], monthNamed(match[2], language, isProse), match[3]);
  for (const match of matchesOf(YEAR_LAST, text)) {
    const [, first, separator, second, year] = match;
    const monthFirst = Number(second) > 12 || (Number(first) <= 12 && separator !== '.' && putsMonthFirst(language));
    yield monthFirst ? day(match, year, first, second) : day(match, year, second, first);
  }
}

function exists({ year, month, day }: Day): boolean {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
}

function timeOf(text: string): string {
  const [, hours, minutes = '00', seconds = '00', half, offset, offsetMinutes = '00', zone] = TIME.exec(text) ?? [];
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  if (!(hour < 24 && Number(minutes) < 60 && Number(seconds) < 60)) return '';
  // "10:00-12:00" is a span of time, and an offset follows seconds or a zone's name.
  const hasOffset = offset && /^t|:\d\d:|gmt|utc|\+/.test(text);
  return `T${twoDigits(hour)}:${minutes}:${seconds}${hasOffset ? `${offset}:${offsetMinutes}` : (ZONES[zone] ?? '')}`;
}

function firstDay(text: string, language: string | null | undefined, isProse: boolean): Day | undefined {
  return [...readDays(text, language, isProse)].filter(exists).sort((a, b) => b.rest.length - a.rest.length)[0];
}

const isoDay = ({ year, month, day }: Day): string => `${year}-${twoDigits(month)}-${twoDigits(day)}`;

/** The first date in a text as ISO 8601, with a time and a zone only where the text has them. `language` settles 03/04/2025. */
export function parseDate(written: string, language?: string | null): string | null {
  const text = fold(plainDigits(written.slice(0, LONGEST_TEXT))).trim();
  if (/^1\d{9}(\d{3})?$/.test(text)) return `${new Date(Number(text.padEnd(13, '0'))).toISOString().slice(0, 19)}Z`;
  const first = firstDay(text.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3'), language, false);
  return first ? `${isoDay(first)}${timeOf(first.rest)}` : null;
}

/** The first day in a line that may well have none, with the folded text on either side. */
export function findDay(line: string, language: string | null): { day: string; before: string; after: string } | null {
  const text = fold(line);
  const first = firstDay(text, language, true);
  return first ? { day: isoDay(first), before: text.slice(0, first.index), after: first.rest } : null;
}
