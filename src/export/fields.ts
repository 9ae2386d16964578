// The fields of an exported page.
import type { StoredPage } from '../store/reader.ts';

export type Row = Record<string, unknown>;
/** A `time` is an instant, in UTC. A `date` is as a page gives it: a day, perhaps with a time and a zone. */
export type ColumnType = 'text' | 'integer' | 'number' | 'boolean' | 'time' | 'date' | 'json';

export interface Column {
  name: string;
  type: ColumnType;
}

/** The fields that an export has unless others are asked for. */
export type PageRow = Pick<
  StoredPage,
  | 'url'
  | 'status'
  | 'contentType'
  | 'title'
  | 'depth'
  | 'via'
  | 'bytes'
  | 'digest'
  | 'redirect'
  | 'canonical'
  | 'duplicateOf'
  | 'truncated'
  | 'error'
> & {
  /** In ISO 8601, UTC. */
  fetchedAt: string;
};

const DEFAULT_TYPES: Record<keyof PageRow, ColumnType> = {
  url: 'text',
  status: 'integer',
  contentType: 'text',
  title: 'text',
  depth: 'integer',
  via: 'text',
  fetchedAt: 'time',
  bytes: 'integer',
  digest: 'text',
  redirect: 'text',
  canonical: 'text',
  duplicateOf: 'text',
  truncated: 'boolean',
  error: 'text',
};

/** The fields that are worked out from the archive. */
const CONTENT_TYPES = {
  headers: 'json',
  html: 'text',
  json: 'json',
  text: 'text',
  markdown: 'text',
  links: 'json',
  meta: 'json',
  structured: 'json',
  product: 'json',
  business: 'json',
} as const;

export type ContentField = keyof typeof CONTENT_TYPES;

const TYPES = new Map<string, ColumnType>(
  Object.entries({
    ...DEFAULT_TYPES,
    detail: 'text',
    seed: 'text',
    input: 'json',
    data: 'json',
    change: 'text',
    warc: 'json',
    ...CONTENT_TYPES,
  } as const),
);

export const DEFAULT_FIELDS: string[] = Object.keys(DEFAULT_TYPES);
export const ALL_FIELDS: string[] = [...TYPES.keys()];
export const PAGE_COLUMNS: Column[] = Array.from(TYPES, ([name, type]) => ({ name, type }));

export const isContentField = (name: string): name is ContentField => Object.hasOwn(CONTENT_TYPES, name);

/** The fields that hold the main content, which any kind of document has. */
export const isProseField = (name: string): name is 'text' | 'markdown' => name === 'text' || name === 'markdown';

export function pageRow(page: StoredPage): PageRow {
  const { url, status, contentType, title, depth, via, bytes, digest, redirect, canonical, duplicateOf, truncated, error } = page;
  const fetchedAt = new Date(page.fetchedAt).toISOString();
  return { url, status, contentType, title, depth, via, fetchedAt, bytes, digest, redirect, canonical, duplicateOf, truncated, error };
}

/** Every field that the store can give without the archive. */
export function storedRow(page: StoredPage): PageRow & Pick<StoredPage, 'detail' | 'seed' | 'change' | 'data'> {
  return Object.assign(pageRow(page), { detail: page.detail, seed: page.seed, change: page.change, data: page.data });
}
