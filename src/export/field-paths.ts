// `--fields`: the columns that a user asks for. Each is a field, or with dots a part of one, such as `product.price`.
import { UsageError } from '../base/errors.ts';
import type { Business } from '../extract/business/index.ts';
import type { PageMeta } from '../extract/meta/index.ts';
import type { Product } from '../extract/product/index.ts';
import type { StructuredData } from '../extract/structured/index.ts';
import { type Column, type ColumnType, PAGE_COLUMNS, type Row } from './fields.ts';

export interface FieldPath extends Column {
  field: string;
  /** Empty for the whole field. */
  parts: string[];
}

type Shape<Value> = Record<keyof Value, ColumnType>;

/** These fields always have the same parts, so another name is a mistake, and each part has a type. */
const SHAPES: Record<string, Record<string, ColumnType>> = {
  meta: { headline: 'text', author: 'text', date: 'date', language: 'text', description: 'text' } satisfies Shape<PageMeta>,
  structured: { jsonLd: 'json', microdata: 'json', openGraph: 'json' } satisfies Shape<StructuredData>,
  product: {
    name: 'text',
    price: 'number',
    currency: 'text',
    sku: 'text',
    brand: 'text',
    image: 'text',
    rating: 'number',
    availability: 'text',
  } satisfies Shape<Product>,
  business: { name: 'text', address: 'text', phone: 'text', openingHours: 'json' } satisfies Shape<Business>,
  warc: { file: 'text', offset: 'integer', length: 'integer' },
};

/** The user named the parts of these, perhaps with spaces. Elsewhere a space parts two names, as a comma does. */
const USERS_OWN = /^(input|data|json)\./i;

const plain = (name: string): string => name.toLowerCase().replace(/[_-]/g, '');

function columnNamed(written: string, columns: Column[]): Column | undefined {
  return columns.find(({ name }) => name === written) ?? columns.find(({ name }) => plain(name) === plain(written));
}

function namesIn(asked: string | string[], columns: Column[]): string[] {
  const pieces = String(asked)
    .split(',')
    .map((piece) => piece.trim());
  const names = pieces.flatMap((piece) => (USERS_OWN.test(piece) || columnNamed(piece, columns) ? piece : (piece.match(/\S+/g) ?? [])));
  return names.length > 0 ? names : [''];
}

function partPath({ name: field, type }: Column, written: string[]): FieldPath {
  const pathTo = (parts: string[], type: ColumnType): FieldPath => ({ name: [field, ...parts].join('.'), type, field, parts });
  if (type !== 'json') throw new UsageError(`"${field}.${written.join('.')}" names a part of ${field}, which has none.`);
  // What such a part holds is not known. A column of text takes any value.
  if (!Object.hasOwn(SHAPES, field)) return pathTo(written, 'text');
  const known = Object.entries(SHAPES[field]).map(([name, type]) => ({ name, type }));
  const part = columnNamed(written[0], known);
  if (!part) throw new UsageError(`${field} has no part "${written[0]}". It has ${known.map(({ name }) => name).join(', ')}.`);
  if (written.length === 1) return pathTo([part.name], part.type);
  if (part.type !== 'json') throw new UsageError(`"${field}.${written.join('.')}" names a part of ${field}.${part.name}, which has none.`);
  return pathTo([part.name, ...written.slice(1)], 'text');
}

/** `asked` are names, or lists of names with commas between them, in any case. `owner` is what has the `columns`, for an error. */
export function fieldPaths(asked: string | string[], columns: Column[] = PAGE_COLUMNS, owner = 'A page'): FieldPath[] {
  const paths = namesIn(asked, columns).map((written): FieldPath => {
    const whole = columnNamed(written, columns);
    if (whole) return { ...whole, field: whole.name, parts: [] };
    const [first, ...parts] = written.split('.');
    const column = columnNamed(first, columns);
    if (column) return partPath(column, parts);
    throw new UsageError(`${owner} has no field "${first}". --fields takes any of ${columns.map(({ name }) => name).join(', ')}.`);
  });
  return [...new Map(paths.map((path) => [path.name, path])).values()];
}

/** The fields that must be read to fill these columns. */
export function fieldsOf(paths: FieldPath[]): string[] {
  return [...new Set(paths.map(({ field }) => field))];
}

/** A number picks an item of a list, and a name picks that part of each item. A key may have dots of its own, and is found in any case. */
function partAt(value: unknown, parts: string[]): unknown {
  if (parts.length === 0) return value;
  if (typeof value !== 'object' || value === null) return undefined;
  if (Array.isArray(value) && !Object.hasOwn(value, parts[0])) {
    const found = /^\d+$/.test(parts[0]) ? [] : value.flatMap((item) => partAt(item, parts) ?? []);
    return found.length > 0 ? found : undefined;
  }
  for (let count = 1; count <= parts.length; count++) {
    const written = parts.slice(0, count).join('.');
    const key = Object.hasOwn(value, written) ? written : Object.keys(value).find((name) => name.toLowerCase() === written.toLowerCase());
    const found = key === undefined ? undefined : partAt((value as Row)[key], parts.slice(count));
    if (found !== undefined) return found;
  }
  return undefined;
}

/** A row of whole fields as a row of the columns. A part that is not there is undefined. */
export function valuesAt(paths: FieldPath[], row: Row): Row {
  return Object.fromEntries(paths.map(({ name, field, parts }) => [name, partAt(row[field], parts)]));
}

/** The same for a table. A part that no row has is probably misspelt, which only the last row can show. */
export async function* withParts(
  batches: AsyncIterable<Row[]>,
  paths: FieldPath[],
  warn: (message: string) => void,
): AsyncGenerator<Row[]> {
  if (paths.every(({ parts }) => parts.length === 0)) return yield* batches;
  let unseen = paths.filter(({ field, parts }) => parts.length > (Object.hasOwn(SHAPES, field) ? 1 : 0));
  let hasRows = false;
  for await (const batch of batches) {
    const rows = batch.map((row) => valuesAt(paths, row));
    unseen = unseen.filter(({ name }) => rows.every((row) => row[name] === undefined));
    hasRows ||= rows.length > 0;
    yield rows;
  }
  for (const { name, field } of hasRows ? unseen : []) warn(`No row has "${name}". --fields ${field} shows the parts that there are.`);
}
