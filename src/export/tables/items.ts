// Tables with a row for each item that a page has: records and products.
import type { Result } from '../../corpus/work/pool.ts';
import type { Schema } from '../../extract/schema/index.ts';
import type { RuleJson } from '../../extract/schema/rule.ts';
import type { StoredPage } from '../../store/reader.ts';
import { type FieldPath, fieldPaths, withParts } from '../field-paths.ts';
import { type Column, type ColumnType, isContentField, PAGE_COLUMNS, type Row } from '../fields.ts';
import { withInputs } from '../input-field.ts';
import type { ExportRun } from '../run.ts';
import { storedRows } from '../warc-places.ts';

function typeOf(rule: RuleJson | string): ColumnType {
  if (typeof rule === 'string') return 'text';
  const own = rule.list || rule.fields ? 'json' : rule.type === 'number' || rule.type === 'date' ? rule.type : 'text';
  return rule.or === undefined || typeOf(rule.or) === own ? own : 'text';
}

export function schemaColumns({ fields, json }: Schema): Column[] {
  return fields.map((name) => ({ name, type: typeOf(json.fields[name]) }));
}

export interface ItemColumn extends FieldPath {
  isPages: boolean;
}

/**
 * By default `url` and the items' `own`. What the store knows of the page can be asked for too, such as `fetchedAt`.
 * One of the items' own takes the place of a page's field of that name.
 */
export function itemColumns(asked: string | string[] | undefined, own: Column[], owner: string): ItemColumn[] {
  const byName = new Map<string, Column>([{ name: 'url', type: 'text' } as const, ...own].map((column) => [column.name, column]));
  const others = PAGE_COLUMNS.filter(({ name }) => !isContentField(name) && !byName.has(name));
  const paths =
    asked === undefined
      ? Array.from(byName.values(), (column): FieldPath => ({ ...column, field: column.name, parts: [] }))
      : fieldPaths(asked, [...byName.values(), ...others], owner);
  return paths.map((path) => ({ ...path, isPages: !own.some(({ name }) => name === path.field) }));
}

/** `itemsOf` is asked once for each page that was read. */
export function itemRows<Value>(
  run: ExportRun,
  results: AsyncIterable<Result<StoredPage, Value>[]>,
  columns: ItemColumn[],
  itemsOf: (value: Value) => object[],
): AsyncGenerator<Row[]> {
  const ofPage = columns.filter(({ isPages }) => isPages);
  // The pages are chosen only when the first row is asked for.
  run.selection.tellsChange = ofPage.some(({ field }) => field === 'change');
  async function* pages(): AsyncGenerator<Row[]> {
    const rowOf = await storedRows(run.corpus.store, ofPage);
    for await (const batch of results)
      yield batch.map(({ item, value }) => Object.assign(rowOf(item), { items: value === undefined ? [] : itemsOf(value) }));
  }
  async function* rows(): AsyncGenerator<Row[]> {
    for await (const batch of withInputs(run, pages(), ofPage)) {
      yield batch.flatMap((page) => {
        const shared = Object.fromEntries(ofPage.map(({ field }) => [field, page[field]]));
        return (page.items as Row[]).map((item) => ({ ...shared, ...item }));
      });
    }
  }
  return withParts(rows(), columns, run.warn);
}
