const UNITS: Record<string, number> = { '': 1000, ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** A "number of seconds" this large is over thirty years: the server sent a Unix time. */
const UNIX_TIME = 1e9;
/** Over 300 centuries in seconds, so a Unix time in milliseconds. */
const UNIX_TIME_MS = 1e12;

/** Reads the three HTTP date formats and ISO 8601, in GMT unless they name a zone. Of a repeated header it takes the first. */
function parseDate(text: string): number {
  const [, stamp, zone] = /^(.*?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: \d{4})?) ?((?:[a-z]{1,3})?(?:[+-]\d\d:?\d\d)?)/i.exec(text) ?? [];
  if (!stamp) return Number.NaN;
  return Date.parse(/^\d{4}-\d\d-\d\dT/.test(stamp) ? stamp + (zone || 'Z') : `${stamp} ${zone || 'GMT'}`);
}

/** How many milliseconds a response asks to be left alone for. A date counts from the server's own clock, which may be wrong. */
export function retryAfter(headers: Record<string, string>, now: number): number | null {
  const value = headers['retry-after']?.slice(0, 200).replaceAll('"', '').trim();
  if (!value) return null;
  const until = (time: number): number => Math.max(0, time - (parseDate(headers.date?.slice(0, 200) ?? '') || now));

  const [, amount, unit = ''] = /^([+-]?(?:\d+\.?\d*|\.\d+))\s*(?:(ms|s|m|h)[a-z]*)?\s*(?:$|[,;])/.exec(value.toLowerCase()) ?? [];
  if (amount === undefined) {
    const date = parseDate(value);
    return Number.isNaN(date) ? null : until(date);
  }
  const count = Number(amount);
  if (count >= UNIX_TIME) return until(count >= UNIX_TIME_MS ? Math.min(count, Number.MAX_SAFE_INTEGER) : count * 1000);
  return Math.max(0, Math.round(count * UNITS[unit]));
}
