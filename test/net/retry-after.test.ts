import { expect, it } from 'vitest';
import { retryAfter } from '../../src/net/retry-after.ts';

const NOW = Date.UTC(2030, 0, 6, 8, 0, 0);

it.each([
  ['120', 120_000],
  [' 0 ', 0],
  ['1.5', 1500],
  ['-5', 0],
  ['"30"', 30_000],
  ['30, 30', 30_000],
  ['30 seconds', 30_000],
  ['2m', 120_000],
  ['250ms', 250],
  [String(NOW / 1000 + 60), 60_000],
  [String(NOW + 60_000), 60_000],
  ['Sun, 06 Jan 2030 08:01:00 GMT', 60_000],
  ['Sunday, 06-Jan-30 08:01:00 GMT', 60_000],
  ['Sun Jan  6 08:01:00 2030', 60_000],
  ['Sun, 06 Jan 2030 09:01:00 +0100', 60_000],
  ['Sun, 06 Jan 2030 08:01:00 UTC', 60_000],
  ['Sun, 06 Jan 2030 08:01:00 GMT, Sun, 06 Jan 2030 08:01:00 GMT', 60_000],
  ['2030-01-06T08:01:00Z', 60_000],
  ['2030-01-06T08:01:00', 60_000],
  ['2030-01-06 08:01:00', 60_000],
  ['Sun, 06 Jan 2030 07:00:00 GMT', 0],
  ['soon', null],
  ['in 5', null],
  ['', null],
  [undefined, null],
])('reads %j as %j ms', (value, wait) => {
  expect(retryAfter({ 'retry-after': value }, NOW)).toBe(wait);
});

it("counts a date from the server's clock", () => {
  expect(retryAfter({ 'retry-after': 'Mon, 01 Jan 2001 00:00:09 GMT', date: 'Mon, 01 Jan 2001 00:00:00 GMT' }, NOW)).toBe(9000);
});
