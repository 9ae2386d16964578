// Spans of a day.
import { twoDigits } from '../values/time.ts';
import type { Token } from './hour-tokens.ts';

/** On a 24-hour clock. A range that closes before it opens runs past midnight. */
export interface TimeRange {
  opens: string;
  closes: string;
}

export type Time = Extract<Token, { kind: 'time' }>;

export const ALL_DAY: TimeRange = { opens: '00:00', closes: '24:00' };
const AFTERNOON = { from: '12:00', surelyFrom: '14:00' };

export function rangeOf(from: Time, to: Time, twelveHourClock: boolean): TimeRange {
  const hourOf = ({ hour }: Time, half: Time['half']): number => (half && hour <= 12 ? (hour % 12) + (half === 'p' ? 12 : 0) : hour);
  let closes = hourOf(to, to.half);
  let opens = hourOf(from, from.half);
  if (!from.half && to.half === 'p' && hourOf(from, 'p') <= closes) opens = hourOf(from, 'p');
  if ((twelveHourClock || from.half) && !to.half && !to.isPadded && closes <= 12) {
    if (!from.half && !from.isPadded && opens < 6) opens += 12;
    if (closes <= opens && closes + 12 > opens) closes += 12;
  }
  // Japan counts on past midnight, as in 18:00–26:00.
  const closing = `${twoDigits(closes > 24 ? closes - 24 : closes)}:${twoDigits(to.minute)}`;
  return { opens: `${twoDigits(opens % 24)}:${twoDigits(from.minute)}`, closes: closing === '00:00' ? '24:00' : closing };
}

const endOf = ({ opens, closes }: TimeRange): string => (closes > opens ? closes : ALL_DAY.closes);
export const overlaps = (ranges: TimeRange[], other: TimeRange): boolean =>
  ranges.some((range) => range.opens < endOf(other) && other.opens < endOf(range));

export function without(range: TimeRange, pause: TimeRange): TimeRange[] {
  if (pause.opens <= range.opens || endOf(pause) >= endOf(range)) return [range];
  return [
    { opens: range.opens, closes: pause.opens },
    { opens: pause.closes, closes: range.closes },
  ];
}

/** What is left of a day that is closed for one half. Null if a range lies in both, since then its end is not known. */
export function withoutHalf(ranges: TimeRange[], closed: 'morning' | 'afternoon'): TimeRange[] | null {
  const mornings = ranges.filter((range) => range.opens < AFTERNOON.from);
  if (mornings.some((range) => endOf(range) > AFTERNOON.surelyFrom)) return null;
  return closed === 'afternoon' ? mornings : ranges.filter((range) => !mornings.includes(range));
}
