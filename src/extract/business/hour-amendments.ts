// Remarks that move one end of a day's hours: "Thursdays until 8pm", "Mi ab 10 Uhr", "(4pm on Fridays)".
import { hoursApart } from '../values/day-periods.ts';
import { isLineEnd, type Token } from './hour-tokens.ts';
import { rangeOf, type Time, type TimeRange } from './time-ranges.ts';

type End = 'opens' | 'closes';

export interface Amendment {
  /** Null if the remark leaves that to the time. */
  end: End | null;
  time: Time;
}

const UNTIL = /^(?:to|till?|until|bis|tot|hasta|ate|до)$/;
const FROM = /^(?:from|ab|vanaf|desde|dalle)$/;
/** After any other word the remark may be about something else, as in "Kitchen Sunday until 8pm". */
const LEADS_IN = /^(?:late|nights?|opening|on|and|but|langer|am|und|koopavond|op|en|y|e|и)$/;
const NIGHT_ENDS = '06:00';

const wordOf = (token: Token | undefined): string => (token && 'word' in token && token.word) || '';

/** A time that starts no range, and that no words follow, as they do in "Fridays from 8pm live music". */
function loneTimeAt(tokens: Token[], at: number): Time | undefined {
  const [token, next] = [tokens[at], tokens[at + 1]];
  if (token?.kind !== 'time') return undefined;
  if (isLineEnd(next)) return tokens[at + 2]?.kind === 'to' ? undefined : token;
  return token.isClock && ['days', 'closed', 'heading'].includes(next.kind) ? token : undefined;
}

/** Whether the words before `at`, back to the last hours, leave the days there the business's own. */
function speaksOfOpening(tokens: Token[], at: number): boolean {
  for (let before = at - 1; before >= 0 && tokens[before].kind !== 'time'; before--) {
    if (tokens[before].kind === 'word' && !LEADS_IN.test(wordOf(tokens[before]))) return false;
  }
  return true;
}

/** As in "Closed on Wednesday". In "Sunday closed, Thursday…" the word is Sunday's. */
function followsClosed(tokens: Token[], at: number): boolean {
  let before = at - 1;
  while (['word', 'days', 'to'].includes(tokens[before]?.kind)) before--;
  return tokens[before]?.kind === 'closed' && tokens[before - 1]?.kind !== 'days';
}

/** The amendment for the days that end just before `at`, with the number of tokens that it takes. */
export function amendmentAfterDays(tokens: Token[], at: number): [Amendment, number] | null {
  // As in "Thursday open until 8pm".
  const start = tokens[at]?.kind === 'heading' ? at + 1 : at;
  const [word, time] = [wordOf(tokens[start]), loneTimeAt(tokens, start + 1)];
  const isUntil = UNTIL.test(word);
  if (!time || !(isUntil || FROM.test(word)) || !speaksOfOpening(tokens, at)) return null;
  const endsInClosed = tokens[start + 2]?.kind === 'closed' && tokens[start + 3]?.kind !== 'days';
  // To be closed from a time is to be open until it.
  const isClosed = endsInClosed || followsClosed(tokens, at);
  return [{ end: isUntil === isClosed ? 'opens' : 'closes', time }, start - at + (endsInClosed ? 3 : 2)];
}

/** For the days at `at`, in "9am-5pm (4pm on Fridays)". */
export function amendmentBeforeDays(tokens: Token[], at: number): Amendment | null {
  const place = wordOf(tokens[at - 1]) === 'on' ? at - 2 : at - 1;
  const time = tokens[place];
  const followsRange = tokens[place - 1]?.kind === 'time' && tokens[place - 2]?.kind === 'to';
  const isLast = isLineEnd(tokens[at + 1]) || tokens[at + 1].kind === 'days';
  return time?.kind === 'time' && time.isClock && followsRange && isLast ? { end: null, time } : null;
}

const hoursBetween = (one: string, other: string): number => hoursApart(Number.parseInt(one, 10), Number.parseInt(other, 10));

/** Of the ends and the times that a remark such as "until 8" may mean, those that change the day the least. */
function smallestChange(day: TimeRange, { end, time }: Amendment, twelveHourClock: boolean): { end: End; clock: string } {
  const ends: End[] = end ? [end] : ['closes', 'opens'];
  const halves = twelveHourClock && !time.half && !time.isPadded ? (['a', 'p'] as const) : [time.half];
  const changes = ends.flatMap((one) =>
    halves.map((half) => ({ end: one, clock: rangeOf({ ...time, half }, { ...time, half }, false)[one] })),
  );
  return changes.sort((a, b) => hoursBetween(a.clock, day[a.end]) - hoursBetween(b.clock, day[b.end]))[0];
}

/** A day's shifts with the first one's start or the last one's end moved. Null if nothing is left of them. */
export function amended(shifts: TimeRange[], amendment: Amendment, twelveHourClock: boolean): TimeRange[] | null {
  const day = { opens: shifts[0].opens, closes: shifts[shifts.length - 1].closes };
  const { end, clock } = smallestChange(day, amendment, twelveHourClock);
  if (end === 'opens') {
    const kept = shifts.filter(({ opens, closes }) => closes > clock || closes <= opens);
    return kept.length > 0 ? [{ ...kept[0], opens: clock }, ...kept.slice(1)] : null;
  }
  const kept = shifts.filter(({ opens }) => opens < clock || clock < NIGHT_ENDS);
  const last = kept.at(-1);
  return last ? [...kept.slice(0, -1), { ...last, closes: clock }] : null;
}
