// Reads opening hours out of text: tokens become phrases, phrases become timetables, and the fullest timetable wins.

import { plainDigits } from '../values/locale.ts';
import { readingsOf } from './day-words.ts';
import { amended } from './hour-amendments.ts';
import { type Phrase, phrasesOf } from './hour-phrases.ts';
import { rowsOf } from './hour-rows.ts';
import { foldHours } from './hour-spellings.ts';
import { type Token, tokenize } from './hour-tokens.ts';
import { ALL_DAY, overlaps, type TimeRange, without, withoutHalf } from './time-ranges.ts';

export const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'] as const;

/** A closed day has no ranges, and a day that the page does not mention is left out. */
export type OpeningHours = Partial<Record<(typeof DAYS)[number], TimeRange[]>>;

interface Timetable {
  week: Map<number, TimeRange[]>;
  sinceHeading: number;
  phrases: number;
  excepted: number;
}

/** In hours. */
const LONGEST_BREAK = 3;
const AFTERNOON = '14:00';
const MOST_CLOSED_DAYS = 3;
const MOST_WORDS_BETWEEN_ROWS = 12;
const HINT = /\d ?(?:[:.h]\d\d|[ap]\.?m\b|uhr|h\b|[時时点시]|[-–—~] ?\d|(?:to|bis|alle|tot) \d)|24 ?(?:h|\/)/;
const LINES_AROUND = 9;
const LONGEST_TEXT = 20_000;

/** The hours of one row. A break is cut out of them, and other hours within them are those of something else, such as the kitchen. */
function rangesOf(phrases: Phrase[]): TimeRange[] {
  let open: TimeRange[] = [];
  for (const { ranges = [], isPause } of phrases) {
    for (const range of ranges) {
      const interrupts = isPause && (overlaps(open, range) || open.at(-1)?.closes === range.opens);
      if (interrupts) open = open.flatMap((earlier) => without(earlier, range));
      else if (!overlaps(open, range)) open.push(range);
    }
  }
  return open;
}

const splitsAny = (shifts: TimeRange[], pause: TimeRange): boolean => shifts.some((shift) => without(shift, pause).length > 1);
const isAsShortAsBreak = ({ opens, closes }: TimeRange): boolean =>
  Number.parseInt(closes, 10) - Number.parseInt(opens, 10) < LONGEST_BREAK;

/**
 * The break of a row that has no other hours, as in "Wed: closed 12-1pm". A longer or later time after "closed" is the day's second
 * shift, unless it interrupts the hours that are `known` for the day.
 */
function loneBreakIn(hours: Phrase[], known: TimeRange[]): TimeRange | undefined {
  const [range, other] = hours.flatMap(({ ranges = [] }) => ranges);
  const isPause = hours.every((phrase) => !phrase.half && (phrase.isPause || !phrase.ranges?.length));
  if (!range || other || !isPause || !isAsShortAsBreak(range)) return undefined;
  return range.opens < AFTERNOON || splitsAny(known, range) ? range : undefined;
}

/** A break that is stated once, on a line of its own, holds for all the days above it. */
function sharedBreakIn(phrases: Phrase[]): Phrase | undefined {
  const [pause, other] = phrases.filter(({ isPause, ranges }) => isPause && ranges?.length);
  const range = other ? undefined : pause?.ranges?.[0];
  if (!range || !isAsShortAsBreak(range)) return undefined;
  const sharesLine = phrases.some((phrase) => phrase !== pause && phrase.line === pause.line && (phrase.days || phrase.ranges?.length));
  const interrupts = phrases.some(({ ranges = [] }) => splitsAny(ranges, range));
  return interrupts && !sharesLine ? pause : undefined;
}

function closeHalf(week: Timetable['week'], days: number[], half: 'morning' | 'afternoon'): void {
  for (const day of days) {
    const rest = withoutHalf(week.get(day) ?? [], half);
    if (rest?.length) week.set(day, rest);
    else week.delete(day);
  }
}

function cutBreak(week: Timetable['week'], days: number[], pause: TimeRange): void {
  for (const day of days) {
    const open = week.get(day)?.flatMap((shift) => without(shift, pause));
    if (open) week.set(day, open);
  }
}

function amendDays(week: Timetable['week'], { days = [], amendment }: Phrase, twelveHourClock: boolean): void {
  if (!amendment) return;
  for (const day of days.filter((one) => week.get(one)?.length)) {
    const shifts = amended(week.get(day) ?? [], amendment, twelveHourClock);
    if (shifts) week.set(day, shifts);
    else week.delete(day);
  }
}

/** In "Open 10:00-19:00, closed on Wednesdays" the hours are those of all other days, if every day that is named is plainly closed. */
function fillOtherDays({ week }: Timetable, [hours, ...rest]: Phrase[]): void {
  if (!hours.ranges?.length || hours.sinceHeading > 0 || rest[0].gap > 0 || rest.some(({ ranges }) => ranges?.length)) return;
  const areAllClosed = rest.every(({ days = [] }) => days.every((day) => week.get(day)?.length === 0));
  if (!areAllClosed || week.size === 0 || week.size > MOST_CLOSED_DAYS) return;
  for (const day of DAYS.keys()) if (!week.has(day)) week.set(day, hours.ranges);
}

function timetablesOf(tokens: Token[], twelveHourClock: boolean): Timetable[] {
  const timetables: Timetable[] = [];
  const phrases = phrasesOf(tokens, twelveHourClock);
  const sharedBreak = sharedBreakIn(phrases);
  for (const { days, hours, first } of rowsOf(phrases)) {
    if (first.amendment && timetables.length > 0) amendDays(timetables[timetables.length - 1].week, first, twelveHourClock);
    if (days.length === 0 || first.amendment) continue;
    const ranges = rangesOf(hours.filter((phrase) => phrase !== sharedBreak));
    let table = timetables.at(-1);
    const ownBreak = first.half ? undefined : loneBreakIn(hours, table?.week.get(days[0]) ?? []);
    if (ownBreak) {
      if (table && first.gap <= MOST_WORDS_BETWEEN_ROWS) cutBreak(table.week, days, ownBreak);
      continue;
    }
    const clashes = (day: number): boolean => ranges.some((range) => overlaps(table?.week.get(day) ?? [], range));
    const startsAgain = clashes(days[0]) && (table?.phrases ?? 0) > 1;
    if (!table || first.gap > MOST_WORDS_BETWEEN_ROWS || startsAgain) {
      table = { week: new Map(), sinceHeading: first.sinceHeading, phrases: 0, excepted: 0 };
      timetables.push(table);
    }
    const half = ranges.length === 0 ? (first.half ?? hours[0].half) : undefined;
    // In "Sunday and Monday morning" the half holds for an earlier day only if that has hours.
    const { week } = table;
    const halfClosed = half ? days.filter((day) => (half.days ?? days).includes(day) || week.get(day)?.length) : [];
    if (half) closeHalf(table.week, halfClosed, half.part);
    for (const day of days.filter((one) => !halfClosed.includes(one))) {
      const otherShifts = ranges.length === 0 || clashes(day) ? [] : (table.week.get(day) ?? []);
      const shifts = [...otherShifts, ...ranges].sort((a, b) => (a.opens < b.opens ? -1 : 1));
      table.week.set(day, shifts);
    }
    const pause = hours.find((phrase) => phrase === sharedBreak)?.ranges?.[0];
    if (pause) cutBreak(week, [...week.keys()], pause);
    table.phrases++;
    table.excepted += first.excepted ?? 0;
  }
  if (timetables.length === 1) fillOtherDays(timetables[0], phrases);
  return timetables;
}

export function weekToHours(week: Map<number, TimeRange[]>): OpeningHours | null {
  return week.size === 0 ? null : Object.fromEntries(DAYS.flatMap((name, day) => (week.has(day) ? [[name, week.get(day)]] : [])));
}

/** A day and a time may be an event, and "24/7" a boast, unless a heading announces opening hours. */
function isConvincing({ week, sinceHeading, phrases }: Timetable): boolean {
  const isAlwaysOpen = [...week.values()].every((ranges) => ranges.includes(ALL_DAY));
  if ((isAlwaysOpen && phrases < 5) || week.size === 1) return sinceHeading <= 1;
  return week.size >= 4 || sinceHeading <= MOST_WORDS_BETWEEN_ROWS;
}

/** Latin America has both clocks. An hour past noon, or an opening before six, tells of the one with 24 hours. */
function showsLongClock(tokens: Token[]): boolean {
  return tokens.some((token, i) => token.kind === 'time' && (token.hour > 12 || (token.hour < 6 && tokens[i + 1]?.kind === 'to')));
}

/** `trusted` lines are known to be opening hours. */
export function readHours(lines: string[], language: string | null, trusted = false): OpeningHours | null {
  const folded = foldHours(lines.map(plainDigits).join('\n')).split('\n');
  const hints = folded.map((line) => HINT.test(line));
  const isNearHint = (i: number): boolean => hints.slice(Math.max(0, i - LINES_AROUND), i + LINES_AROUND).includes(true);
  const text = folded.filter((line, i) => line.length < 400 && isNearHint(i)).join('\n');
  if (!text) return null;
  const tokens = tokenize(text.length > 2 * LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}\n${text.slice(-LONGEST_TEXT)}` : text);
  if (!phrasesOf(tokens, false).some(({ ranges }) => ranges?.length)) return null;
  const score = ({ week, sinceHeading, phrases, excepted }: Timetable): number =>
    week.size + excepted + phrases + (sinceHeading <= MOST_WORDS_BETWEEN_ROWS ? 7 : 0);
  const omitsAfternoon = /^es[-_](?!es)/i.test(language ?? '') && !showsLongClock(tokens);
  let best: Timetable | undefined;
  for (const [candidate, reading] of readingsOf(tokens, language)) {
    for (const table of timetablesOf(reading, candidate === 'en' || omitsAfternoon)) {
      const isOpen = [...table.week.values()].some((ranges) => ranges.length > 0);
      if (isOpen && (trusted || isConvincing(table)) && (!best || score(table) > score(best))) best = table;
    }
    if (best?.week.size === DAYS.length) break;
  }
  return best ? weekToHours(best.week) : null;
}
