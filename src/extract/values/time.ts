// The time of day that follows a date.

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
  String.raw`^(?<lead>\D{0,10}?)(?<hours>\d\d?)` +
    String.raw`(?:(?:${BEFORE_MINUTES})(?<minutes>\d\d|\d(?=[分분])|[半반])(?::(?<seconds>\d\d)(?:\.\d+)?)?|` +
    `(?= ?(?:${HALF}|${UNIT})|${END_OF_SPAN}${HALF}))` +
    String.raw`(?: ?(?<half>${HALF})\.?|(?= ?(?:[-–—]|to) ?(?<until>\d\d?)(?:[:.](?<untilMinutes>\d\d))? ?(?<laterHalf>${HALF}))|)` +
    String.raw`(?: ?(?:gmt|utc)?(?<offset>[-+](?:0\d|1[0-4]))(?::?(?<offsetMinutes>\d\d))?(?![\d:])| ?(?<zone>[a-z]{1,4})\b)?`,
);
const AFTERNOON = /下午|晚上(?!12)|中午(?!11)|午後|오후/;
const MORNING = /上午|凌晨|晚上|午前|오전/;

type Parts = Record<string, string | undefined>;

export const twoDigits = (value: number): string => String(value).padStart(2, '0');

const onDial = (hours = '0', minutes = '0'): number => (Number(hours) % 12) * 60 + Number(minutes);

/** `a` or `p`, on a 12-hour clock. In "7 - 9 pm" the end's holds for the start, unless noon or midnight lies between. */
function halfOf({ lead = '', hours = '', minutes, half, until, untilMinutes, laterHalf }: Parts): string | undefined {
  if (half) return half[0];
  if (laterHalf && hours.startsWith('0')) return undefined;
  if (laterHalf && onDial(hours, minutes) <= onDial(until, untilMinutes)) return laterHalf[0];
  if (laterHalf) return laterHalf[0] === 'p' ? 'a' : 'p';
  if (AFTERNOON.test(lead + hours)) return 'p';
  return MORNING.test(lead) ? 'a' : undefined;
}

function zoneOf(text: string, { offset, offsetMinutes = '00', zone = '', laterHalf }: Parts, language: string | null | undefined): string {
  // "10:00-12:00" is a span of time. An offset follows seconds or a zone's name, or has four digits.
  if (offset && !laterHalf && /^t|:\d\d:|gmt|utc|\+| -\d{4}/.test(text)) return `${offset}:${offsetMinutes}`;
  return zone === 'cst' && /^zh\b/i.test(language ?? '') ? '+08:00' : (ZONES[zone] ?? '');
}

/** The time with which a folded text starts, as the rest of an ISO 8601 date, or nothing. */
export function timeOf(text: string, language: string | null | undefined): string {
  const parts: Parts = TIME.exec(text)?.groups ?? {};
  const { seconds = '00' } = parts;
  const minutes = (parts.minutes ?? '0').replace(/[半반]/, '30').padStart(2, '0');
  const [hours, half] = [Number(parts.hours), halfOf(parts)];
  const hour = half && hours <= 12 ? (hours % 12) + (half === 'p' ? 12 : 0) : hours;
  if (!(hour < 24 && Number(minutes) < 60 && Number(seconds) < 60)) return '';
  return `T${twoDigits(hour)}:${minutes}:${seconds}${zoneOf(text, parts, language)}`;
}
