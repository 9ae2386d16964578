// The rows of `export changes`: one for each value that differs.
import type { Change, StoredPage } from '../../store/reader.ts';
import type { Row } from '../fields.ts';
import { valuesDiffer } from './tokens.ts';

export type ChangeRow = {
  url: string;
  /** With `--key`, the record's value of that field. */
  key?: unknown;
  change: Change;
  field: string;
  old: unknown;
  new: unknown;
  /** When the new value was fetched, in ISO 8601. */
  at: string;
};

const isObject = (value: unknown): value is Row => typeof value === 'object' && value !== null && !Array.isArray(value);

function nullIfEmpty(value: unknown): unknown {
  return value === undefined || value === '' || (Array.isArray(value) && value.length === 0) ? null : value;
}

/** `values` may be anything. An object is compared part by part, and a list as a whole. */
function rowsFor(after: StoredPage, field: string, ...values: [unknown, unknown]): ChangeRow[] {
  const [old, current] = values.map(nullIfEmpty);
  if (!valuesDiffer(old, current)) return [];
  const [oldParts, newParts] = [old ?? {}, current ?? {}];
  if (isObject(oldParts) && isObject(newParts)) return changeRows(after, oldParts, newParts, `${field}.`);
  return [changeRow(after, field, old, current)];
}

/** For two values that are known to differ. */
export function changeRow(after: StoredPage, field: string, ...values: [unknown, unknown]): ChangeRow {
  const [old, current] = values.map(nullIfEmpty);
  const change = old === null ? 'new' : current === null ? 'gone' : 'changed';
  return { url: after.url, change, field, old, new: current, at: new Date(after.fetchedAt).toISOString() };
}

function partOf(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, name) ? (value as Row)[name] : undefined;
}

/** `after` is the version that has the `current` values. */
export function changeRows(after: StoredPage, old: Row, current: Row, prefix = ''): ChangeRow[] {
  const names = new Set([...Object.keys(current), ...Object.keys(old)]);
  return [...names].flatMap((name) => rowsFor(after, prefix + name, partOf(old, name), partOf(current, name)));
}
