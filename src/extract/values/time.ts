// The time of day that goes with a date.
import { hourInPeriod } from './day-periods.ts';
import { perLocale } from './locale.ts';

const ZONES: Record<string, string> = {
  ...{ z: 'Z', utc: 'Z', gmt: 'Z', bst: '+01:00', cet: '+01:00', cest: '+02:00', jst: '+09:00' },
  ...{ est: '-05:00', edt: '-04:00', cst: '-06:00', cdt: '-05:00', mst: '-07:00', mdt: '-06:00', pst: '-08:00', pdt: '-07:00' },
};
const HALF = String.raw`[ap](?:\. ?)?m\b`;
/** Chinese counts likes and clicks with the same character. */
const HOUR_SIGN = '[時时点시](?![間间간赞击작])';
const UNIT = String.raw`uhr\b|uur\b|${HOUR_SIGN}`;
const END_OF_SPAN = String.raw` ?(?:[-–—]|to) ?\d\d?(?:[:.]\d\d)? ?`;
const BEFORE_MINUTES = String.raw`[:h]| h |${HOUR_SIGN} ?|\.(?=\d\d(?:${END_OF_SPAN}| ?)(?:${HALF}|${UNIT}))`;
const TIME = new RegExp(
  String.raw`^(?<clock>(?<lead>\D{0,10}?)(?<hours>\d\d?)` +
    String.raw`(?:(?:${BEFORE_MINUTES})(?<minutes>\d\d|\d(?=[分분])|[半반])(?::(?<seconds>\d\d)(?:\.\d+)?)?|` +
    `(?= ?(?:${HALF}|${UNIT})|${END_OF_SPAN}${HALF})))` +
    String.raw`(?: ?(?<half>${HALF})\.?|(?= ?(?:[-–—]|to) ?(?<until>\d\d?)(?:[:.](?<untilMinutes>\d\d))? ?(?<laterHalf>${HALF}))|)` +
    String.raw`(?: ?(?:gmt|utc)?(?<offset>[-+](?:0\d|1[0-4]))(?::?(?<offsetMinutes>\d\d))?(?![\d:])| ?(?<zone>[a-z]{1,4})\b)?`,
);
/** A dot parts hours from minutes after a word for "o'clock", as in "kl. 15.07". */
const DOT_AFTER_WORD = /^(\D{0,3}\b(?:klo?|pukul|jam|ore|godz)\.? ?\d\d?)\.(\d\d)(?:\.(\d\d))?(?![.,]?\d)/;
/** In languages that always write it so, it needs none. */
const DOT_ALONE = /^(,? \d\d?)\.(\d\d)(?:\.(\d\d))?(?![.,]?\d| ?(?:kr|dkk|eur|[€$%]))/;
/** What may stand between a time and its period, as in "8:00 Uhr abends". */
const UNIT_AFTER = new RegExp(`^ ?(?:${UNIT}|h\\b|[分분])`);

/** All that stands before a date, as in "Posted at 15:07 on Friday,". "3:45 ·" alone may be how long a video is. */
const LEADING_TIME = new RegExp(
  String.raw`^(?:\D{0,20}\b(?:at|um|luc) )?(\d\d:\d\d(?::\d\d)?(?: ?[-–] ?\d\d:\d\d)?(?! ?(?:[·•|]|min))|\d\d?(?::\d\d)? ?${HALF})([^\d]{1,24})$`,
);

type Parts = Record<string, string | undefined>;

export const twoDigits = (value: number): string => String(value).padStart(2, '0');

const onDial = (hours = '0', minutes = '0'): number => (Number(hours) % 12) * 60 + Number(minutes);

/** `a` or `p`, on a 12-hour clock. In "7 - 9 pm" the end's holds for the start, unless noon or midnight lies between. */
function halfOf({ hours = '', minutes, half, until, untilMinutes, laterHalf }: Parts): string | undefined {
  if (half) return half[0];
  if (!laterHalf || hours.startsWith('0')) return undefined;
  if (onDial(hours, minutes) <= onDial(until, untilMinutes)) return laterHalf[0];
  return laterHalf[0] === 'p' ? 'a' : 'p';
}

/** On the clock of 24. */
function hourOf(text: string, parts: Parts, language: string | null | undefined): number {
  const { clock = '', lead = '', laterHalf } = parts;
  const [hours, half] = [Number(parts.hours), halfOf(parts)];
  if (!(hours <= 12)) return hours;
  const saysWhere = parts.half === 'am' && /^de\b/i.test(language ?? '') && /^ ?am \S/.test(text.slice(clock.length));
  if (half && !saysWhere) return (hours % 12) + (half === 'p' ? 12 : 0);
  if (half || laterHalf) return hours;
  return hourInPeriod(hours, lead, text.slice(clock.length).replace(UNIT_AFTER, ''), language) ?? hours;
}

const partsWithDot = perLocale((locale) => /\d\.\d/.test(new Date(0).toLocaleTimeString(locale)));

function withColons(text: string, language: string | null | undefined): string {
  const alone = DOT_ALONE.exec(text);
  const dotted = alone && partsWithDot(language) ? alone : DOT_AFTER_WORD.exec(text);
  return dotted ? dotted.slice(1).filter(Boolean).join(':') + text.slice(dotted[0].length) : text;
}

function zoneOf(text: string, { offset, offsetMinutes = '00', zone = '', laterHalf }: Parts, language: string | null | undefined): string {
  // "10:00-12:00" is a span of time. An offset follows seconds or a zone's name, or has four digits.
  if (offset && !laterHalf && /^t|:\d\d:|gmt|utc|\+| -\d{4}/.test(text)) return `${offset}:${offsetMinutes}`;
  return zone === 'cst' && /^zh\b/i.test(language ?? '') ? '+08:00' : (ZONES[zone] ?? '');
}

/** The time with which a folded text starts, as the rest of an ISO 8601 date, or nothing. */
export function timeOf(folded: string, language: string | null | undefined): string {
  const text = withColons(folded, language);
  const parts: Parts = TIME.exec(text)?.groups ?? {};
  const { seconds = '00' } = parts;
  const minutes = (parts.minutes ?? '0').replace(/[半반]/, '30').padStart(2, '0');
  const hour = hourOf(text, parts, language);
  if (!(hour < 24 && Number(minutes) < 60 && Number(seconds) < 60)) return '';
  return `T${twoDigits(hour)}:${minutes}:${seconds}${zoneOf(text, parts, language)}`;
}

/** The same, of the text before a date. */
export function leadingTimeOf(before: string, language: string | null | undefined): string {
  const [, time, rest] = LEADING_TIME.exec(before) ?? [];
  return time === undefined ? '' : timeOf(time + rest, language);
}
