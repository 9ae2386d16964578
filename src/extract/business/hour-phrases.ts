// Joins the tokens of a timetable into days and hours.
import { type Amendment, amendmentAfterDays, amendmentBeforeDays } from './hour-amendments.ts';
import { isLineEnd, type Token } from './hour-tokens.ts';
import { ALL_DAY, rangeOf, type TimeRange } from './time-ranges.ts';

/** Days or hours that stand together on a line. */
export interface Phrase {
  days?: number[];
  ranges?: TimeRange[];
  /** The hours are those of a break. */
  isPause?: boolean;
  /** A word after it narrows it to this part of the day: on the days that were named last, if it names any. */
  half?: { part: 'morning' | 'afternoon'; days?: number[] };
  /** The days have no hours of their own, but this change to those that they had. */
  amendment?: Amendment;
  /** A time that is in no range stands before it. The days before that time have no hours that can be told. */
  followsLoneTime?: boolean;
  /** How many days "except" has taken away. */
  excepted?: number;
  line: number;
  /** The words since the phrase before. */
  gap: number;
  /** The words since a heading such as "opening hours". */
  sinceHeading: number;
}

function daysFrom(first: number, last: number): number[] {
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, i) => (first + i) % 7);
}

/** The phrase that starts at a token, and the number of tokens that it takes. */
function readPhrase(tokens: Token[], at: number, twelveHourClock: boolean): [Pick<Phrase, 'days' | 'ranges'>, number] | null {
  const token = tokens[at];
  if (token.kind === 'closed' || token.kind === 'always') return [{ ranges: token.kind === 'closed' ? [] : [ALL_DAY] }, 1];
  // A cell with only a dash keeps its place in a row of hours.
  if (token.kind === 'to' && !token.word && isLineEnd(tokens[at - 1]) && isLineEnd(tokens[at + 1])) return [{ ranges: [] }, 1];
  // "Thursday 25 December" is one day of the year, as a holiday is.
  if (token.kind === 'days' && token.days.length === 1 && tokens[at + 1]?.kind === 'date') return [{ days: [] }, 2];
  // So are "alternate Saturdays" and "the first Saturday of the month".
  const isOccasional = tokens[at - 1]?.kind === 'occasional' || tokens[at + 1]?.kind === 'occasional';
  if (token.kind === 'days' && isOccasional && token.days.length === 1) return [{ days: [] }, 1];
  if (token.kind !== 'days' && token.kind !== 'time') return null;
  let end = at + 1;
  while (end < at + 5 && (tokens[end]?.kind === 'to' || tokens[end]?.kind === 'line')) end++;
  const last = tokens[end];
  const joined = tokens.slice(at, end).some(({ kind }) => kind === 'to');
  if (token.kind === 'days') {
    // In a row of its own, "Wed | –" is closed, and no span to the day of the next row.
    const endsRow = tokens[end - 1].kind === 'line' && last?.kind === 'days' && (last.days[0] + 6) % 7 === token.days.at(-1);
    return joined && !endsRow && last?.kind === 'days' && token.days.length > 0 && last.days.length > 0
      ? [{ days: daysFrom(token.days[0], last.days.at(-1) ?? 0) }, end - at + 1]
      : [{ days: token.days }, 1];
  }
  // Without a dash, two clock times are the "opens" and "closes" columns of a table.
  const startsOwnRange = tokens[end + 1]?.kind === 'to' && tokens[end + 2]?.kind === 'time';
  const isRange = last?.kind === 'time' && (joined || (token.isClock && last.isClock && !startsOwnRange));
  return isRange ? [{ ranges: [rangeOf(token, last, twelveHourClock)] }, end - at + 1] : null;
}

const isClockTime = (token: Token): boolean => token.kind === 'time' && token.isClock;

/** Gives the days that take `length` tokens from `at` their amendment, if they have one. Returns how many more tokens that takes. */
function amend(phrase: Phrase, tokens: Token[], at: number, length: number): number {
  const [amendment, taken] = amendmentAfterDays(tokens, at + length) ?? [amendmentBeforeDays(tokens, at), 0];
  if (amendment) phrase.amendment = amendment;
  return taken;
}

function takeAway(phrase: Phrase, days: number[]): void {
  phrase.days = phrase.days?.filter((day) => !days.includes(day));
  phrase.excepted = (phrase.excepted ?? 0) + days.length;
}

/** As in "Sunday closed. Morning appointments…". */
const startsRemark = (before: Phrase, after: Token | undefined): boolean => !before.days && after?.kind === 'word';

export function phrasesOf(tokens: Token[], twelveHourClock: boolean): Phrase[] {
  const phrases: Phrase[] = [];
  let [line, gap, sinceHeading] = [0, 0, Number.POSITIVE_INFINITY];
  /** The days from which "except" takes those that follow it. */
  let narrowed: Phrase | undefined;
  let isAfterPause = false;
  let namedLast: number[] | undefined;
  let followsLoneTime = false;
  for (let at = 0; at < tokens.length; ) {
    const [read, length] = readPhrase(tokens, at, twelveHourClock) ?? [null, 1];
    const { kind } = tokens[at];
    const last = phrases.at(-1);
    const continues = last?.line === line && gap <= 2;
    const isPause = isAfterPause || (continues && last.ranges?.length === 0);
    if (read?.days && narrowed) takeAway(narrowed, read.days);
    if (read?.days && continues && last.days && !last.amendment)
      last.days = last === narrowed ? last.days : [...new Set([...last.days, ...read.days])];
    else if (read?.ranges?.length && continues && last.ranges?.length && !isPause && !last.isPause)
      last.ranges = [...new Set([...last.ranges, ...read.ranges])].slice(0, 6);
    else if (read) phrases.push({ ...read, isPause, followsLoneTime, line, gap, sinceHeading });
    const remark = read?.days ? amend(phrases[phrases.length - 1], tokens, at, length) : 0;
    followsLoneTime = !read && (followsLoneTime || isClockTime(tokens[at]));
    if ((kind === 'morning' || kind === 'afternoon') && continues && !startsRemark(last, tokens[at + 1]))
      last.half = { part: kind, days: last.days && namedLast };
    namedLast = read?.days ?? namedLast;
    if (kind === 'except') narrowed = phrases.slice(-3).findLast(({ days }) => days);
    else if (read?.ranges || kind === 'line' || (!read && gap > 2)) narrowed = undefined;
    isAfterPause = kind === 'pause' || (isAfterPause && !read && gap <= 2);
    if (read) [gap, sinceHeading] = [0, sinceHeading + 1];
    else if (kind === 'line') line++;
    else if (kind === 'heading') sinceHeading = 0;
    else if (kind !== 'to') [gap, sinceHeading] = [gap + 1, sinceHeading + 1];
    at += length + remark;
  }
  return phrases;
}
