import { UsageError } from './errors.ts';

const MILLISECONDS: Record<string, number> = { ms: 1, '': 1000, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const BYTES: Record<string, number> = { '': 1, b: 1, kb: 1e3, mb: 1e6, gb: 1e9, tb: 1e12, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 };

function scaled(value: string | number, units: Record<string, number>): number {
  if (typeof value === 'number') return value >= 0 ? value * units[''] : Number.NaN;
  const [, amount, unit] = /^\s*(\d+\.?\d*|\.\d+)\s*([a-z]*)\s*$/i.exec(value) ?? [];
  return Number(amount) * units[unit?.toLowerCase()];
}

/** Milliseconds from `250ms`, `2s`, `5m`, `6h`, `30d` or bare seconds. `name` is the option to blame. */
export function parseDuration(value: string | number, name: string): number {
  const milliseconds = scaled(value, MILLISECONDS);
  if (!Number.isFinite(milliseconds)) throw new UsageError(`${name} takes a duration such as 250ms, 2s, 5m, 6h or 30d, not "${value}".`);
  return Math.round(milliseconds);
}

/** Bytes from `500KB`, `20MB` or a bare number. `name` is the option to blame. */
export function parseSize(value: string | number, name: string): number {
  const bytes = scaled(value, BYTES);
  if (!Number.isFinite(bytes)) throw new UsageError(`${name} takes a size such as 500KB or 20MB, not "${value}".`);
  return Math.round(bytes);
}

export function parseCount(value: string | number, name: string, least = 0, most = Number.MAX_SAFE_INTEGER): number {
  const count =
    typeof value === 'number' || /^\s*\d[\d_]*(e\d+)?\s*$/i.test(value) ? Number(String(value).replaceAll('_', '')) : Number.NaN;
  if (Number.isInteger(count) && count >= least && count <= most) return count;
  const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  throw new UsageError(`${name} takes a whole number ${range}, not "${value}".`);
}

const rounded = (value: number): number => (value < 10 ? Math.round(value * 10) / 10 : Math.round(value));

export function formatDuration(milliseconds: number): string {
  const unit = ['d', 'h', 'm'].find((name) => milliseconds >= 2 * MILLISECONDS[name]) ?? (milliseconds >= 1000 ? 's' : 'ms');
  return `${rounded(milliseconds / MILLISECONDS[unit])}${unit}`;
}

export function formatSize(bytes: number): string {
  const power = Math.min(5, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${rounded(bytes / 1000 ** power)} ${['B', 'KB', 'MB', 'GB', 'TB', 'PB'][power]}`;
}

/** With thousands separators. `toLocaleString` would load ICU's data, which costs a short run 10 ms. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}
