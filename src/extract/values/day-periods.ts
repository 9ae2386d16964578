// The words that tell the halves of the day apart on a 12-hour clock: μ.μ., مساءً, abends, "in the evening".
import { fold, perLocale, withoutArabicVowels } from './locale.ts';

interface Period {
  /** Folded. */
  name: string;
  hours: number[];
  /** Whether the language puts it before the time. */
  leads: boolean;
}

const hoursFrom = (first: number): number[] => Array.from({ length: 12 }, (_, i) => first + i);
const listed = (names: string, hours: number[], leads: boolean): Period[] => names.split(' ').map((name) => ({ name, hours, leads }));

/** Their scripts tell the language, whatever the page calls it. */
const LISTED: Period[] = [
  ...listed('μ.μ μμ م مساء مساءا', hoursFrom(12), false),
  ...listed('π.μ πμ ص صباحا', hoursFrom(0), false),
  ...listed('下午 午後 오후', hoursFrom(12), true),
  ...listed('上午 凌晨 午前 오전', hoursFrom(0), true),
  ...listed('晚上', [18, 19, 20, 21, 22, 23, 0], true),
  ...listed('中午', [11, 12, 13], true),
];
const STYLES: Intl.DateTimeFormatOptions[] = [{}, { dayPeriod: 'short' }, { dayPeriod: 'long' }];

const spellingOf = (text: string): string => withoutArabicVowels(fold(text)).replace(/\s/g, ' ');

const periodsIn = perLocale((locale): Period[] => {
  const periods = new Map<string, Period>();
  for (const style of STYLES) {
    const format = new Intl.DateTimeFormat(locale, { hour: 'numeric', minute: 'numeric', hourCycle: 'h12', timeZone: 'UTC', ...style });
    for (let hour = 0; hour < 24; hour++) {
      const parts = format.formatToParts(Date.UTC(2024, 0, 1, hour, 30));
      const at = parts.findIndex(({ type }) => type === 'dayPeriod');
      if (at < 0) continue;
      const name = spellingOf(parts[at].value).replace(/\.$/, '');
      const period = periods.get(name) ?? { name, hours: [], leads: at < parts.findIndex(({ type }) => type === 'hour') };
      period.hours.push(hour);
      periods.set(name, period);
    }
  }
  return [...periods.values()].sort((a, b) => b.name.length - a.name.length);
});

/** The short way round the clock of 24. */
export const hoursApart = (a: number, b: number): number => Math.min((a - b + 24) % 24, (b - a + 24) % 24);

/** An hour from 0 to 12 on the clock of 24, by the folded words on either side of its time. Undefined if they do not say. */
export function hourInPeriod(hour: number, before: string, after: string, language: string | null | undefined): number | undefined {
  const [lead, trail] = [spellingOf(before).replace(/[ .]+$/, ''), spellingOf(after).trimStart()];
  // Before a time, the German "am" is "at", and the Arabic "م" belongs to the year.
  const isBefore = ({ name, leads }: Period): boolean =>
    (leads || name.length > 2) && lead.endsWith(name) && !/[a-z]$/.test(lead.slice(0, -name.length));
  const isAfter = ({ name }: Period): boolean => trail.startsWith(name) && !/^(?:-?\p{L}|[\p{M}\d])/u.test(trail.slice(name.length));
  if (!/\p{L}/u.test(lead) && !/^\p{L}/u.test(trail)) return undefined;
  const periods = [...LISTED, ...(periodsIn(language) ?? [])];
  // A word such as "about" may stand between, as in 下午约3时.
  const isEarlier = ({ name, leads }: Period): boolean => leads && lead.includes(name);
  const period = periods.find(isBefore) ?? LISTED.find(isEarlier) ?? periods.find(isAfter);
  if (!period) return undefined;
  const distanceOf = (candidate: number): number => Math.min(...period.hours.map((one) => hoursApart(one, candidate)));
  const [early, late] = [hour % 12, (hour % 12) + 12];
  return distanceOf(late) < distanceOf(early) ? late : early;
}
