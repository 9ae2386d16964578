// Dates in the languages that the runtime knows. Date libraries read either one given format or a handful of languages.

import { type CalendarDay, fromPersian, fullYear, isHijriYear, persianMonthNamed, withoutEras } from './calendars.ts';
import { dayOrderOf, fold, plainDigits } from './locale.ts';
import { matchesOf, type Respelling, respell } from './matches.ts';
import { monthNamed } from './months.ts';
import { leadingTimeOf, timeOf, twoDigits } from './time.ts';

interface Day extends CalendarDay {
  /** The text after the date. */
  rest: string;
  /** Where it starts in the text. */
  index: number;
}

const LONGEST_TEXT = 1000;
const ORDINAL = '(?:st|nd|rd|th|er|º|\\.)?';
/** Folded letters of the alphabets in which months have names. With `\p{L}`, these patterns take a tenth of a second to compile. */
const LETTER = '[a-z\\u00df-\\u0605\\u0620-\\u1fff]';
/** Thai and Lao shorten names to initials, the Levant has names of two words, and South Asia some of two letters. */
const OTHER_NAME = '[\\u0e00-\\u0eff]{1,3}\\.[\\u0e00-\\u0eff]{1,2}|(?:كانون|تشرين) ال[\\u0620-\\u064a]+';
const NAME = `(${OTHER_NAME}|${LETTER}{3,}|[\\u0620-\\u0dff]{2})\\.?`;
const YEAR_FIRST = /(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)/g;
const YEAR_LAST = /(?<![\d.])(?!(?<=\bv|\bversion )\d+\.\d+\.\d\d\b)(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d|(?<=\/|\. )\d)(?!\d)/g;
const DAY_THEN_NAME = new RegExp(
  `(?<!\\d)(\\d\\d?)${ORDINAL}[ -]?(?:de |of |d['’])?${NAME}[,،]?[ -]?(?:del? |ماه |[พค]\\.ศ\\. ?)?(\\d{4})(?!\\d)`,
  'g',
);
const NAME_THEN_DAY = new RegExp(`(?<!${LETTER})${NAME} (\\d\\d?)${ORDINAL},? (\\d{4})(?!\\d)`, 'g');
const YEAR_THEN_NAME = new RegExp(`(?<!\\d)(\\d{4})\\.? (?:m\\. )?${NAME} (\\d\\d?)(?!\\d)`, 'g');
/** As in Latvian and Kazakh. */
const YEAR_THEN_DAY = new RegExp(`(?<!\\d)(\\d{4})\\.? (?:gada|g\\.|ж\\.) (\\d\\d?)\\.? ${NAME}`, 'g');
const VIETNAMESE = /(?<!\d)(\d\d?),? (?:thang|thg) (\d\d?),? (?:nam )?(\d{4})(?!\d)/g;
/** Here a year of two digits comes first too. */
const STARTS_WITH_SHORT_YEAR = /^(?:ja|zh|ko|hu|mn|eu|ne)\b/i;
/** Here it does only between hyphens: 24-03-05. */
const HYPHENATES_SHORT_YEAR = /^(?:sv|lt)\b/i;
/** Of the languages that put the year first, those that keep the month before the day when it comes last. */
const KEEPS_MONTH_FIRST = /^(?:ja|zh|ko|en[-_]ca)\b/i;
/** Anything past Hebrew but punctuation. */
const MAY_HAVE_OTHER_NUMERALS = /[^\0-\u05ff\u2010-\u2027]/;
const LUNAR_ERA = /^ ?(?:a\.?h\b|هـ?\.? ?ق|(?:هجری )?قمری)/;
const TO = ' ?(?:[-–—]|to|bis|au|al) ?';
/** Into the forms above: digits alone, "Mar 5-7" as its start, `ctime`'s order, and a short year after a name, in Korean or in Thai. */
const RESPELLINGS: Respelling[] = [
  [/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3'],
  [new RegExp(`(${LETTER}{3}\\.? \\d\\d?${ORDINAL})${TO}\\d\\d?${ORDINAL}(?=,? \\d{4})`), '$1'],
  [/([a-z]{3}) (\d\d?) (\d\d:\d\d:\d\d(?: [a-z]{3,4})?) (\d{4})$/, '$1 $2 $4 $3'],
  [/(?<![\d-])(\d\d?-[a-z]{3}-)([0-6]\d)(?![\d-])/, '$120$2'],
  [/(?<![\d-])(\d\d?-[a-z]{3}-)([7-9]\d)(?![\d-])/, '$119$2'],
  [/(?<!\d)([0-6]\d년)/, '20$1'],
  [/([\u0e00-\u0e7f]\.[\u0e00-\u0e7f]\. ?)([5-9]\d)(?![\d:.])/, '$125$2'],
];
/** The start of a range that states its year once: "28 Feb - 3 Mar 2024". The end may have the name of its day. */
const START_OF_RANGE = new RegExp(
  `(?<![\\d.])(\\d\\d?\\.\\d\\d?\\.|\\d\\d?${ORDINAL} (?:de )?${NAME}|(?<!${LETTER})${NAME} \\d\\d?${ORDINAL})${TO}(?:${NAME},? )?$`,
);
/** The same, where it states its month once too. After a word, a number and a spaced dash are likelier "Issue 12 - 7 March". */
const FIRST_DAY_OF_RANGE = new RegExp(`(?<![\\d./:-])(?!(?<=${LETTER} )\\d+ [-–—])(\\d\\d?)${ORDINAL}${TO}$`);
/** A range that names one month runs into it from the end of the last, as in "30.-2. Juni". */
const LEAST_DAYS_BACK = 20;

/** The year, the month and the day, of three numbers whose first is no whole year. */
function inOrder([, first, separator, second, last]: RegExpExecArray, language: string | null | undefined): [string, string, string] {
  const order = dayOrderOf(language);
  const mayStartWithYear = order === 'year' && first.length === 2 && last.length <= 2 && Number(second) <= 12;
  const isCustomary = STARTS_WITH_SHORT_YEAR.test(language ?? '') || (separator === '-' && HYPHENATES_SHORT_YEAR.test(language ?? ''));
  if (mayStartWithYear && isCustomary) return [first, second, last];
  const prefersMonth = order === 'month' || (order === 'year' && KEEPS_MONTH_FIRST.test(language ?? ''));
  const isMonthFirst = Number(second) > 12 || (Number(first) <= 12 && separator !== '.' && prefersMonth);
  return isMonthFirst ? [last, first, second] : [last, second, first];
}

function* readDays(text: string, language: string | null | undefined, isProse: boolean): Generator<Day | null> {
  const isThai = /^th\b/i.test(language ?? '') || /[\u0e00-\u0e7f]/.test(text);
  const day = (match: RegExpExecArray, year: string, month: string | number, date: string): Day => ({
    year: fullYear(year, isThai),
    month: Number(month),
    day: Number(date),
    rest: text.slice(match.index + match[0].length),
    index: match.index,
  });
  const converted = (written: Day): Day | null => {
    const gregorian = fromPersian(written);
    return gregorian && { ...written, ...gregorian };
  };
  const ofDigits = (match: RegExpExecArray, year: string, month: string, date: string): Day | null => {
    const written = day(match, year, month, date);
    if (year.length < 2) return null;
    if (!isHijriYear(written.year)) return written;
    const isLunar = LUNAR_ERA.test(written.rest);
    if (!isLunar && /^(?:fa|ps|ckb)\b/i.test(language ?? '')) return converted(written);
    // A lunar month starts when the moon is seen, so no table gives its day for sure.
    return isLunar || /^(?:ar|ur)\b/i.test(language ?? '') || /[\u0620-\u06ff]/.test(text) ? null : written;
  };
  const ofName = (match: RegExpExecArray, year: string, name: string, date: string): Day | null => {
    const persianMonth = isHijriYear(Number(year)) ? persianMonthNamed(name) : 0;
    return persianMonth ? converted(day(match, year, persianMonth, date)) : day(match, year, monthNamed(name, language, isProse), date);
  };
  for (const match of matchesOf(YEAR_FIRST, text)) yield ofDigits(match, match[1], match[2], match[3]);
  for (const match of matchesOf(DAY_THEN_NAME, text)) yield ofName(match, match[3], match[2], match[1]);
  for (const match of matchesOf(NAME_THEN_DAY, text)) yield ofName(match, match[3], match[1], match[2]);
  for (const match of matchesOf(YEAR_THEN_NAME, text)) yield ofName(match, match[1], match[2], match[3]);
  for (const match of matchesOf(YEAR_THEN_DAY, text)) yield ofName(match, match[1], match[3], match[2]);
  for (const match of matchesOf(VIETNAMESE, text)) yield day(match, match[3], match[2], match[1]);
  for (const match of matchesOf(YEAR_LAST, text)) yield ofDigits(match, ...inOrder(match, language));
}

function exists({ year, month, day }: Day): boolean {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
}

function firstDay(text: string, language: string | null | undefined, isProse: boolean): Day | undefined {
  const days = [...readDays(text, language, isProse)].filter((day) => day !== null);
  return days.filter(exists).sort((a, b) => b.rest.length - a.rest.length)[0];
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

/** Such pages often keep the language of their template. */
function languageByDigits(text: string, stated: string | null | undefined): string | null | undefined {
  if (stated && !/^en\b/i.test(stated)) return stated;
  if (/[۰-۹]/.test(text)) return 'fa';
  return /[٠-٩]/.test(text) ? 'ar' : stated;
}

/** The first date in a text as ISO 8601, with a time and a zone only where the text has them. The `stated` language settles 03/04/2025. */
export function parseDate(written: string, stated?: string | null): string | null {
  const language = languageByDigits(written, stated);
  const text = fold(plainDigits(written.slice(0, LONGEST_TEXT))).trim();
  if (/^1\d{9}(\d{3})?$/.test(text)) return `${new Date(Number(text.padEnd(13, '0'))).toISOString().slice(0, 19)}Z`;
  const respelt = respell(withoutEras(text), RESPELLINGS);
  const first = firstDay(respelt, language, false);
  if (!first) return null;
  const before = respelt.slice(0, first.index);
  const start = /^\d{4}/.test(respelt.slice(first.index)) ? undefined : startOfRange(before, first, language);
  return start ? isoDay(start) : isoDay(first) + (timeOf(first.rest, language) || leadingTimeOf(before, language));
}

/** The first day in a line that may well have none, with the folded text on either side. */
export function findDay(line: string, stated: string | null): { day: string; before: string; after: string } | null {
  const text = fold(MAY_HAVE_OTHER_NUMERALS.test(line) ? withoutEras(plainDigits(line)) : line);
  const first = firstDay(text, languageByDigits(line, stated), true);
  return first ? { day: isoDay(first), before: text.slice(0, first.index), after: first.rest } : null;
}
