// Dates in the languages that the runtime knows. Date libraries read either one given format or a handful of languages.

import { fold, plainDigits, putsMonthFirst } from './locale.ts';
import { matchesOf } from './matches.ts';
import { monthNamed } from './months.ts';
import { timeOf, twoDigits } from './time.ts';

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
const ORDINAL = '(?:st|nd|rd|th|er|º|\\.)?';
/** Folded letters of the alphabets in which months have names. With `\p{L}`, these patterns take a tenth of a second to compile. */
const LETTER = '[a-z\\u00df-\\u0605\\u0620-\\u1fff]';
const NAME = `(${LETTER}{3,})\\.?`;
const YEAR_FIRST = /(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)/g;
const YEAR_LAST = /(?<![\d.])(?!(?<=\bv|\bversion )\d+\.\d+\.\d\d\b)(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)/g;
const DAY_THEN_NAME = new RegExp(`(?<!\\d)(\\d\\d?)${ORDINAL}[ -]?(?:de |of )?${NAME},?[ -]?(?:del? )?(\\d{4})(?!\\d)`, 'g');
const NAME_THEN_DAY = new RegExp(`(?<!${LETTER})${NAME} (\\d\\d?)${ORDINAL},? (\\d{4})(?!\\d)`, 'g');
const YEAR_THEN_NAME = new RegExp(`(?<!\\d)(\\d{4})\\.? (?:m\\. )?${NAME} (\\d\\d?)(?!\\d)`, 'g');
const TO = ' ?(?:[-–—]|to|bis|au|al) ?';
/** Into the forms above: digits alone, "Mar 5-7" as its start, `ctime`'s order, and a short year after a name. */
const RESPELLINGS: [RegExp, string][] = [
  [/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3'],
  [new RegExp(`(${LETTER}{3}\\.? \\d\\d?${ORDINAL})${TO}\\d\\d?${ORDINAL}(?=,? \\d{4})`), '$1'],
  [/([a-z]{3}) (\d\d?) (\d\d:\d\d:\d\d(?: [a-z]{3,4})?) (\d{4})$/, '$1 $2 $4 $3'],
  [/(?<![\d-])(\d\d?-[a-z]{3}-)([0-6]\d)(?![\d-])/, '$120$2'],
  [/(?<![\d-])(\d\d?-[a-z]{3}-)([7-9]\d)(?![\d-])/, '$119$2'],
];
/** The start of a range that states its year once: "28 Feb - 3 Mar 2024". The end may have the name of its day. */
const START_OF_RANGE = new RegExp(
  `(?<![\\d.])(\\d\\d?\\.\\d\\d?\\.|\\d\\d?${ORDINAL} (?:de )?${NAME}|(?<!${LETTER})${NAME} \\d\\d?${ORDINAL})${TO}(?:${NAME},? )?$`,
);
/** The same, where it states its month once too. After a word, a number and a spaced dash are likelier "Issue 12 - 7 March". */
const FIRST_DAY_OF_RANGE = new RegExp(`(?<![\\d./:-])(?!(?<=${LETTER} )\\d+ [-–—])(\\d\\d?)${ORDINAL}${TO}$`);
/** A range that names one month runs into it from the end of the last, as in "30.-2. Juni". */
const LEAST_DAYS_BACK = 20;
/** The Thai calendar is this far ahead. */
const BUDDHIST_ERA = 543;

function fullYear(written: string, text: string): number {
  const year = Number(written);
  if (written.length < 4) return year + (year < 70 ? 2000 : 1900);
  return year > 2400 && /[\u0e00-\u0e7f]/.test(text) ? year - BUDDHIST_ERA : year;
}

function* readDays(text: string, language: string | null | undefined, isProse: boolean): Generator<Day> {
  const day = (match: RegExpExecArray, year: string, month: string | number, date: string): Day => ({
    year: fullYear(year, text),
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

function firstDay(text: string, language: string | null | undefined, isProse: boolean): Day | undefined {
  return [...readDays(text, language, isProse)].filter(exists).sort((a, b) => b.rest.length - a.rest.length)[0];
}

const isoDay = ({ year, month, day }: Day): string => `${year}-${twoDigits(month)}-${twoDigits(day)}`;

function startOfRange(before: string, end: Day, language: string | null | undefined): Day | undefined {
  const written = START_OF_RANGE.exec(before)?.[1];
  const start = written === undefined ? undefined : firstDay(`${written} ${end.year}`, language, false);
  if (start) return start.month > end.month ? { ...start, year: end.year - 1 } : start;
  const day = Number(FIRST_DAY_OF_RANGE.exec(before)?.[1]);
  const month = new Date(Date.UTC(end.year, end.month - (day > end.day ? 2 : 1)));
  const earlier = { ...end, year: month.getUTCFullYear(), month: month.getUTCMonth() + 1, day };
  const isNear = day <= end.day || day - end.day >= LEAST_DAYS_BACK;
  return isNear && exists(earlier) ? earlier : undefined;
}

/** The first date in a text as ISO 8601, with a time and a zone only where the text has them. `language` settles 03/04/2025. */
export function parseDate(written: string, language?: string | null): string | null {
  const text = fold(plainDigits(written.slice(0, LONGEST_TEXT))).trim();
  if (/^1\d{9}(\d{3})?$/.test(text)) return `${new Date(Number(text.padEnd(13, '0'))).toISOString().slice(0, 19)}Z`;
  const respelt = RESPELLINGS.reduce((sofar, [pattern, plain]) => sofar.replace(pattern, plain), text);
  const first = firstDay(respelt, language, false);
  if (!first) return null;
  const startsWithYear = /^\d{4}/.test(respelt.slice(first.index));
  const start = startsWithYear ? undefined : startOfRange(respelt.slice(0, first.index), first, language);
  return start ? isoDay(start) : `${isoDay(first)}${timeOf(first.rest, language)}`;
}

/** The first day in a line that may well have none, with the folded text on either side. */
export function findDay(line: string, language: string | null): { day: string; before: string; after: string } | null {
  const text = fold(line);
  const first = firstDay(text, language, true);
  return first ? { day: isoDay(first), before: text.slice(0, first.index), after: first.rest } : null;
}
