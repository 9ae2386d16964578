import { readableUrl } from '../../url/readable.ts';

export { formatCount, formatDuration, formatSize, plural } from '../../base/units.ts';

export type Tone = 'good' | 'info' | 'warn' | 'bad' | 'grave' | 'quiet';

export const formatRate = (rate: number): string => rate.toLocaleString('en', { maximumFractionDigits: rate < 10 ? 1 : 0 });
export const formatBrief = (count: number): string => count.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });
export const formatClock = (time: number): string => new Date(time).toLocaleTimeString('en-GB');
export const formatShare = (part: number, whole: number): string => `${whole > 0 ? Math.floor((100 * part) / whole) : 0}%`;

/** The time for today, and the date too for any other day. */
export function formatMoment(time: number): string {
  const date = new Date(time);
  if (date.toDateString() === new Date().toDateString()) return formatClock(time);
  return date.toLocaleString('en-GB', { day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit' });
}

export const shortUrl = (url: string): string => readableUrl(url).replace(/^https?:\/\//, '');

export function toneOf(status: number | null): Tone {
  if (status === null) return 'grave';
  return status < 300 ? 'good' : status < 400 ? 'info' : status < 500 ? 'warn' : 'bad';
}
