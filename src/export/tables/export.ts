// The three exports that are tables.
import { UsageError } from '../../base/errors.ts';
import type { RuleJson } from '../../extract/schema/rule.ts';
import { isHtmlType } from '../../scan/media-type.ts';
import type { StoredPage } from '../../store/reader.ts';
import { type Column, type ColumnType, isContentField, pageColumns, type Row, storedRow } from '../fields.ts';
import { workOn } from '../pool.ts';
import type { ExportRun } from '../run.ts';
import { isSuccess } from '../selection.ts';
import { type Destination, writeTable } from './write.ts';

const LINK_COLUMNS: Column[] = [
  { name: 'from', type: 'text' },
  { name: 'to', type: 'text' },
  { name: 'text', type: 'text' },
  { name: 'nofollow', type: 'boolean' },
];

const isDocument = (page: StoredPage): boolean => isSuccess(page) && isHtmlType(page.contentType);

async function* mapped<Item>(batches: AsyncIterable<Item[]>, rowsOf: (item: Item) => Row | Row[]): AsyncGenerator<Row[]> {
  for await (const batch of batches) yield batch.flatMap<Row>(rowsOf);
}

export function exportPages(run: ExportRun, asked: string | string[] | undefined, destination: Destination): Promise<number> {
  const columns = pageColumns(asked);
  const fields = columns.map(({ name }) => name).filter(isContentField);
  const pages = run.selection.pages();
  if (fields.length === 0) return writeTable(mapped(pages, storedRow), columns, destination);
  const rows = mapped(workOn(run, pages, { what: 'pages', fields }), ({ page, rows }) => ({ ...storedRow(page), ...rows?.[0] }));
  return writeTable(rows, columns, destination);
}

export function exportLinks(run: ExportRun, destination: Destination): Promise<number> {
  const results = workOn(run, run.selection.pages(isDocument), { what: 'links' });
  return writeTable(
    mapped(results, ({ rows }) => rows ?? []),
    LINK_COLUMNS,
    destination,
  );
}

function typeOf(rule: RuleJson | string): ColumnType {
  if (typeof rule === 'string') return 'text';
  const own = rule.list || rule.fields ? 'json' : rule.type === 'number' ? 'number' : 'text';
  return rule.or === undefined || typeOf(rule.or) === own ? own : 'text';
}

export async function exportRecords(run: ExportRun, schemaFile: string | undefined, destination: Destination): Promise<number> {
  if (schemaFile === undefined) throw new UsageError('Records need --schema. "dragline learn" writes one.');
  const { FillReport, loadSchema } = await import('../../extract/schema/index.ts');
  const schema = await loadSchema(schemaFile);
  // A field of the schema's that is named "url" takes the place of the page's.
  const types = new Map<string, ColumnType>([['url', 'text']]);
  for (const name of schema.fields) types.set(name, typeOf(schema.json.fields[name]));
  const columns = Array.from(types, ([name, type]) => ({ name, type }));

  const report = new FillReport(schema.fields);
  const pages = run.selection.pages((page) => isDocument(page) && schema.matches(page.url));
  const records = mapped(workOn(run, pages, { what: 'records', schema: schema.json }), ({ page, rows }) => {
    if (rows) report.add(rows);
    return rows?.map((fields) => ({ url: page.url, ...fields })) ?? [];
  });
  const count = await writeTable(records, columns, destination);
  run.tell(report.summary());
  for (const warning of report.warnings()) run.warn(warning);
  return count;
}
