// Reads opening hours out of text: tokens become phrases, phrases become timetables, and the fullest timetable wins.
import { twoDigits } from '../values/date.ts';
import { fold, plainDigits } from '../values/locale.ts';
import { readingsOf, type Token, tokenize } from './hour-tokens.ts';

export const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'] as const;

/** On a 24-hour clock. A range that closes before it opens runs past midnight. */
export interface TimeRange {
  opens: string;
  closes: string;
}

/** A closed day has no ranges, and a day that the page does not mention is left out. */
export type OpeningHours = Partial<Record<(typeof DAYS)[number], TimeRange[]>>;

type Time = Extract<Token, { kind: 'time' }>;

/** Days or hours that stand together on a line. */
interface Phrase {
  days?: number[];
  ranges?: TimeRange[];
  /** The hours are those of a break. */
  isPause?: boolean;
  /** How many days "except" has taken away. */
  excepted?: number;
  line: number;
  /** The words since the phrase before. */
  gap: number;
  /** The words since a heading such as "opening hours". */
  sinceHeading: number;
}

interface Timetable {
  week: Map<number, TimeRange[]>;
  sinceHeading: number;
  phrases: number;
  excepted: number;
}

const ALL_DAY: TimeRange = { opens: '00:00', closes: '24:00' };
const MOST_WORDS_IN_ROW = 5;
const MOST_WORDS_BETWEEN_ROWS = 12;
const HINT = /\d ?(?:[:.h]\d\d|[ap]\.?m\b|uhr|h\b|[時时点시]|[-–—~] ?\d)|24 ?(?:h|\/)/;
const LINES_AROUND = 9;
const LONGEST_TEXT = 20_000;

function rangeOf(from: Time, to: Time, twelveHourClock: boolean): TimeRange {
  const hourOf = ({ hour }: Time, half: Time['half']): number => (half && hour <= 12 ? (hour % 12) + (half === 'p' ? 12 : 0) : hour);
  let closes = hourOf(to, to.half);
  let opens = hourOf(from, from.half);
  if (!from.half && to.half === 'p' && hourOf(from, 'p') <= closes) opens = hourOf(from, 'p');
  if ((twelveHourClock || from.half) && !to.half && !to.isPadded && closes <= 12) {
    if (!from.half && !from.isPadded && opens < 6) opens += 12;
    if (closes <= opens && closes + 12 > opens) closes += 12;
  }
  const closing = `${twoDigits(closes)}:${twoDigits(to.minute)}`;
  return { opens: `${twoDigits(opens % 24)}:${twoDigits(from.minute)}`, closes: closing === '00:00' ? '24:00' : closing };
}

const endOf = ({ opens, closes }: TimeRange): string => (closes > opens ? closes : ALL_DAY.closes);
const overlaps = (ranges: TimeRange[], other: TimeRange): boolean =>
  ranges.some((range) => range.opens < endOf(other) && other.opens < endOf(range));

function without(range: TimeRange, pause: TimeRange): TimeRange[] {
  if (pause.opens <= range.opens || endOf(pause) >= endOf(range)) return [range];
  return [
    { opens: range.opens, closes: pause.opens },
    { opens: pause.closes, closes: range.closes },
  ];
}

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

function daysFrom(first: number, last: number): number[] {
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, i) => (first + i) % 7);
}

/** The phrase that starts at a token, and the number of tokens that it takes. */
function readPhrase(tokens: Token[], at: number, twelveHourClock: boolean): [Pick<Phrase, 'days' | 'ranges'>, number] | null {
  const token = tokens[at];
  if (token.kind === 'closed' || token.kind === 'always') return [{ ranges: token.kind === 'closed' ? [] : [ALL_DAY] }, 1];
  if (token.kind !== 'days' && token.kind !== 'time') return null;
  let end = at + 1;
  while (end < at + 5 && (tokens[end]?.kind === 'to' || tokens[end]?.kind === 'line')) end++;
  const last = tokens[end];
  const joined = tokens.slice(at, end).some(({ kind }) => kind === 'to');
  if (token.kind === 'days') {
    return joined && last?.kind === 'days' && token.days.length > 0 && last.days.length > 0
      ? [{ days: daysFrom(token.days[0], last.days.at(-1) ?? 0) }, end - at + 1]
      : [{ days: token.days }, 1];
  }
  // Without a dash, two clock times are the "opens" and "closes" columns of a table.
  const isRange = last?.kind === 'time' && (joined || (token.isClock && last.isClock));
  return isRange ? [{ ranges: [rangeOf(token, last, twelveHourClock)] }, end - at + 1] : null;
}

function takeAway(phrase: Phrase, days: number[]): void {
  phrase.days = phrase.days?.filter((day) => !days.includes(day));
  phrase.excepted = (phrase.excepted ?? 0) + days.length;
}

function phrasesOf(tokens: Token[], twelveHourClock: boolean): Phrase[] {
  const phrases: Phrase[] = [];
  let [line, gap, sinceHeading] = [0, 0, Number.POSITIVE_INFINITY];
  /** The days from which "except" takes those that follow it. */
  let narrowed: Phrase | undefined;
  let isAfterPause = false;
  for (let at = 0; at < tokens.length; ) {
    const [read, length] = readPhrase(tokens, at, twelveHourClock) ?? [null, 1];
    const { kind } = tokens[at];
    const last = phrases.at(-1);
    const continues = last?.line === line && gap <= 2;
    const isPause = isAfterPause || (continues && last.ranges?.length === 0);
    if (read?.days && narrowed) takeAway(narrowed, read.days);
    if (read?.days && continues && last.days) last.days = last === narrowed ? last.days : [...new Set([...last.days, ...read.days])];
    else if (read?.ranges?.length && continues && last.ranges?.length && !isPause && !last.isPause)
      last.ranges = [...new Set([...last.ranges, ...read.ranges])].slice(0, 6);
    else if (read) phrases.push({ ...read, isPause, line, gap, sinceHeading });
    if (kind === 'except') narrowed = phrases.slice(-3).findLast(({ days }) => days);
    else if (read?.ranges || kind === 'line' || (!read && gap > 2)) narrowed = undefined;
    isAfterPause = kind === 'pause' || (isAfterPause && !read && gap <= 2);
    if (read) [gap, sinceHeading] = [0, sinceHeading + 1];
    else if (kind === 'line') line++;
    else if (kind === 'heading') sinceHeading = 0;
    else if (kind !== 'to') [gap, sinceHeading] = [gap + 1, sinceHeading + 1];
    at += length;
  }
  return phrases;
}

/** Pairs days with hours, in any of three layouts: days first, hours first on one line, or a row of days above a row of hours. */
function* rowsOf(phrases: Phrase[]): Generator<{ days: number[]; ranges: TimeRange[]; first: Phrase }> {
  const runOf = (start: number, part: 'days' | 'ranges'): Phrase[] => {
    let end = start;
    while (phrases[end]?.[part] && (end === start || phrases[end].gap <= 2)) end++;
    return phrases.slice(start, end);
  };
  const leadsItsLine = (at: number): boolean =>
    Boolean(phrases[at]?.ranges && phrases[at + 1]?.days) && phrases[at + 1].line === phrases[at].line && phrases[at + 1].gap <= 2;
  for (let at = 0; at < phrases.length; ) {
    const first = phrases[at];
    const days = runOf(at, 'days');
    const next = at + days.length;
    // Holidays name no day of the week, and must not pass for the first column of a grid.
    if (days.length === 0 || (days.length > 1 && first.days?.length === 0)) {
      if (leadsItsLine(at)) yield { days: phrases[++at].days ?? [], ranges: first.ranges ?? [], first };
      at++;
      continue;
    }
    const run = phrases[next]?.gap <= MOST_WORDS_IN_ROW ? runOf(next, 'ranges') : [];
    const isGrid = days.length > 1 && run.length >= days.length;
    // In "Mon-Fri 9-17, closed on Sunday" the second phrase starts another row.
    const hours = isGrid ? run : run.filter((phrase, i) => i === 0 || phrase.ranges?.length || !leadsItsLine(next + i));
    if (isGrid) for (const [i, day] of days.entries()) yield { days: day.days ?? [], ranges: hours[i].ranges ?? [], first: day };
    else if (hours.length > 0) {
      const last = days[days.length - 1];
      yield { days: last.days ?? [], ranges: rangesOf(hours), first: last };
    }
    at = next + hours.length;
  }
}

function timetablesOf(tokens: Token[], language: string): Timetable[] {
  const timetables: Timetable[] = [];
  for (const { days, ranges, first } of rowsOf(phrasesOf(tokens, language === 'en'))) {
    if (days.length === 0) continue;
    let table = timetables.at(-1);
    const clashes = (day: number): boolean => ranges.some((range) => overlaps(table?.week.get(day) ?? [], range));
    const startsAgain = clashes(days[0]) && (table?.phrases ?? 0) > 1;
    if (!table || first.gap > MOST_WORDS_BETWEEN_ROWS || startsAgain) {
      table = { week: new Map(), sinceHeading: first.sinceHeading, phrases: 0, excepted: 0 };
      timetables.push(table);
    }
    for (const day of days) {
      const otherShifts = ranges.length === 0 || clashes(day) ? [] : (table.week.get(day) ?? []);
      const shifts = [...otherShifts, ...ranges].sort((a, b) => (a.opens < b.opens ? -1 : 1));
      table.week.set(day, shifts);
    }
    table.phrases++;
    table.excepted += first.excepted ?? 0;
  }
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

/** `trusted` lines are known to be opening hours. */
export function readHours(lines: string[], language: string | null, trusted = false): OpeningHours | null {
  const folded = lines.map((line) => fold(plainDigits(line)));
  const hints = folded.map((line) => HINT.test(line));
  const isNearHint = (i: number): boolean => hints.slice(Math.max(0, i - LINES_AROUND), i + LINES_AROUND).includes(true);
  const text = folded.filter((line, i) => line.length < 400 && isNearHint(i)).join('\n');
  if (!text) return null;
  const tokens = tokenize(text.length > 2 * LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}\n${text.slice(-LONGEST_TEXT)}` : text);
  if (!phrasesOf(tokens, false).some(({ ranges }) => ranges?.length)) return null;
  const score = ({ week, sinceHeading, phrases, excepted }: Timetable): number =>
    week.size + excepted + phrases + (sinceHeading <= MOST_WORDS_BETWEEN_ROWS ? 7 : 0);
  let best: Timetable | undefined;
  for (const [candidate, reading] of readingsOf(tokens, language)) {
    for (const table of timetablesOf(reading, candidate)) {
      const isOpen = [...table.week.values()].some((ranges) => ranges.length > 0);
      if (isOpen && (trusted || isConvincing(table)) && (!best || score(table) > score(best))) best = table;
    }
    if (best?.week.size === DAYS.length) break;
  }
  return best ? weekToHours(best.week) : null;
}
