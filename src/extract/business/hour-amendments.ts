// Remarks that move one end of a day's hours: "Thursdays until 8pm", "Mi ab 10 Uhr", "(4pm on Fridays)".
import type { Token } from './hour-tokens.ts';
import { rangeOf, type Time, type TimeRange } from './time-ranges.ts';

export interface Amendment {
  end: 'opens' | 'closes';
  time: Time;
}

const UNTIL = /^(?:to|till?|until|bis|tot|hasta|ate|до)$/;
const FROM = /^(?:from|ab|vanaf|desde|dalle)$/;
/** After any other word the remark may be about something else, as in "Kitchen Sunday until 8pm". */
const LEADS_IN = /^(?:late|nights?|opening|on|and|but|langer|am|und|koopavond|op|en|y|e|и)$/;
const NIGHT_ENDS = '06:00';

const wordOf = (token: Token | undefined): string => (token && 'word' in token && token.word) || '';

/** A time that starts no range and no further remark. */
function loneTimeAt(tokens: Token[], at: number): Time | undefined {
  const [token, next] = [tokens[at], tokens[at + 1]];
  if (token?.kind !== 'time' || next?.kind === 'to' || next?.kind === 'time') return undefined;
  return token.isClock || next === undefined || next.kind === 'line' ? token : undefined;
}

/** Whether the words before the days at `at`, back to the last time or the start of the line, leave them the business's own. */
function speaksOfOpening(tokens: Token[], at: number): boolean {
  for (let before = at - 1; before >= 0 && tokens[before].kind !== 'line' && tokens[before].kind !== 'time'; before--) {
    if (tokens[before].kind === 'word' && !LEADS_IN.test(wordOf(tokens[before]))) return false;
  }
  return true;
}

/** The amendment for the days that end just before `at`, with the number of tokens that it takes. */
export function amendmentAfterDays(tokens: Token[], at: number): [Amendment, number] | null {
  // As in "Thursday open until 8pm".
  const start = tokens[at]?.kind === 'heading' ? at + 1 : at;
  const [word, time] = [wordOf(tokens[start]), loneTimeAt(tokens, start + 1)];
  const end = UNTIL.test(word) ? 'closes' : FROM.test(word) ? 'opens' : null;
  return end && time && speaksOfOpening(tokens, at) ? [{ end, time }, start - at + 2] : null;
}

/** For the days at `at`, in "9am-5pm (4pm on Fridays)". */
export function amendmentBeforeDays(tokens: Token[], at: number): Amendment | null {
  const place = wordOf(tokens[at - 1]) === 'on' ? at - 2 : at - 1;
  const [time, before, after] = [loneTimeAt(tokens, place), tokens[place - 1], tokens[at + 1]];
  const followsRange = before?.kind === 'time' && tokens[place - 2]?.kind === 'to';
  return time && followsRange && after?.kind !== 'time' && after?.kind !== 'to' ? { end: 'closes', time } : null;
}

function hoursBetween(one: string, other: string): number {
  const apart = Math.abs(Number.parseInt(one, 10) - Number.parseInt(other, 10));
  return Math.min(apart, 24 - apart);
}

/** Of the two times that "until 8" may be, the one nearer to that which it replaces. */
function clockOf({ end, time }: Amendment, replaced: string, twelveHourClock: boolean): string {
  const halves = twelveHourClock && !time.half && !time.isPadded ? (['a', 'p'] as const) : [time.half];
  const clocks = halves.map((half) => rangeOf({ ...time, half }, { ...time, half }, false)[end]);
  return clocks.sort((a, b) => hoursBetween(a, replaced) - hoursBetween(b, replaced))[0];
}

/** A day's shifts with the first one's start or the last one's end moved. Null if nothing is left of them. */
export function amended(shifts: TimeRange[], amendment: Amendment, twelveHourClock: boolean): TimeRange[] | null {
  const { end } = amendment;
  const clock = clockOf(amendment, shifts[end === 'opens' ? 0 : shifts.length - 1][end], twelveHourClock);
  if (end === 'opens') {
    const kept = shifts.filter(({ opens, closes }) => closes > clock || closes <= opens);
    return kept.length > 0 ? [{ ...kept[0], opens: clock }, ...kept.slice(1)] : null;
  }
  const kept = shifts.filter(({ opens }) => opens < clock || clock < NIGHT_ENDS);
  const last = kept.at(-1);
  return last ? [...kept.slice(0, -1), { ...last, closes: clock }] : null;
}
