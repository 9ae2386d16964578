// Years that are not counted as the Gregorian calendar counts them. Read as they stand, they would be true dates of the wrong century.
import { once } from '../../base/once.ts';
import { fold } from './locale.ts';

export interface CalendarDay {
  year: number;
  month: number;
  day: number;
}

export const DAY_MS = 86_400_000;
/** The Thai calendar is this far ahead. */
const BUDDHIST_ERA = 543;
/** A Thai year of two digits is Buddhist within these: 50 is 2007. */
const SHORT_BUDDHIST_YEARS = { first: 50, last: 89 };
/** The Persian calendar is this far behind, from its new year in March. */
const PERSIAN_ERA = 621;
/** The year before the first of each Japanese era, and of Taiwan's. */
const ERAS: Record<string, number> = { 令和: 2018, 平成: 1988, 昭和: 1925, 大正: 1911, 明治: 1867, 民國: 1911, 民国: 1911 };
const ERA_YEAR = new RegExp(`(${Object.keys(ERAS).join('|')}) ?(\\d{1,3}|元) ?(?=年|[./]\\d)`, 'g');

const persianFormat = once(() => new Intl.DateTimeFormat('en-u-ca-persian', { month: 'numeric', day: 'numeric', timeZone: 'UTC' }));
const PERSIAN_MONTHS = 'فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند'.split(' ').map(fold);

/** From 1 to 12, or 0. Pages also type the Arabic form of the letter yeh. */
export const persianMonthNamed = (name: string): number => PERSIAN_MONTHS.indexOf(name.replaceAll('ي', 'ی')) + 1;

export function withoutEras(text: string): string {
  return text.replace(ERA_YEAR, (_, era: string, year: string) => `${ERAS[era] + (year === '元' ? 1 : Number(year))}`);
}

/** Null for a day that the Persian year does not have. */
export function fromPersian({ year, month, day }: CalendarDay): CalendarDay | null {
  const daysIntoYear = (month - 1) * 30 + Math.min(month - 1, 6) + day - 1;
  // The year starts at the equinox, and the runtime knows on which of these days that is.
  const candidates = [19, 20, 21, 22].map((newYear) => new Date(Date.UTC(year + PERSIAN_ERA, 2, newYear) + daysIntoYear * DAY_MS));
  const date = month >= 1 ? candidates.find((candidate) => persianFormat().format(candidate) === `${month}/${day}`) : undefined;
  return date ? { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() } : null;
}

/** In Iran and in Arab countries, digits with such a year are of the local calendar. */
export const isHijriYear = (year: number): boolean => year >= 1300 && year < 1500;

export function fullYear(written: string, isThai: boolean): number {
  const year = Number(written);
  // Thai sites keep their calendar on English pages too, and no other has a use for the years of our time in it.
  const isBuddhist = isThai ? year > 2400 : year >= 2530 && year < 2600;
  if (written.length >= 4) return isBuddhist ? year - BUDDHIST_ERA : year;
  if (isThai && year >= SHORT_BUDDHIST_YEARS.first && year <= SHORT_BUDDHIST_YEARS.last) return 2500 + year - BUDDHIST_ERA;
  return year + (year < 70 ? 2000 : 1900);
}
