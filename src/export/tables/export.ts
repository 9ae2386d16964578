// The tables of pages, links and records.
import { UsageError } from '../../base/errors.ts';
import { LIGHT_EFFORT } from '../../corpus/work/pages.ts';
import { reported, shareOfRange } from '../../corpus/work/progress.ts';
import { withTitles } from '../../extract/documents/titles.ts';
import type { SchemaJson } from '../../extract/schema/index.ts';
import { mayBeHtml } from '../../scan/kinds.ts';
import type { StoredPage } from '../../store/reader.ts';
import { fieldPaths, fieldsOf, withParts } from '../field-paths.ts';
import { type Column, type ContentField, DEFAULT_FIELDS, isContentField, isProseField, type Row } from '../fields.ts';
import { withInputs } from '../input-field.ts';
import { needsBody } from '../jobs.ts';
import type { ExportRun } from '../run.ts';
import { isSuccess } from '../selection.ts';
import { Shortfalls } from '../shortfalls.ts';
import { storedRows } from '../warc-places.ts';
import { proseOf, workOn } from '../work.ts';
import { itemColumns, itemRows, schemaColumns } from './items.ts';
import { type Destination, writeTable } from './write.ts';

const LINK_COLUMNS: Column[] = [
  { name: 'from', type: 'text' },
  { name: 'to', type: 'text' },
  { name: 'text', type: 'text' },
  { name: 'nofollow', type: 'boolean' },
];

/** Reading headers costs next to nothing, however long the body. */
const HEADERS_EFFORT = 0.05;

const isDocument = (page: StoredPage): boolean => isSuccess(page) && mayBeHtml(page.contentType);

async function* mapped<Item>(batches: AsyncIterable<Item[]>, rowsOf: (item: Item) => Row | Row[]): AsyncGenerator<Row[]> {
  for await (const batch of batches) yield batch.flatMap<Row>(rowsOf);
}

function effortFor(fields: ContentField[]): (page: StoredPage) => number {
  const buildsTree = fields.some((field) => !['headers', 'html', 'json', 'links'].includes(field));
  const withoutBody = fields.includes('headers') ? HEADERS_EFFORT : 0;
  return (page) => (needsBody(fields, page) ? (buildsTree ? 1 : LIGHT_EFFORT) : withoutBody);
}

export async function exportPages(run: ExportRun, asked: string | string[] | undefined, destination: Destination): Promise<number> {
  const columns = fieldPaths(asked ?? DEFAULT_FIELDS);
  const fields = fieldsOf(columns).filter(isContentField);
  const { corpus, selection, choice } = run;
  const hasProse = fields.some(isProseField);
  selection.criteria.markdown = fields.includes('markdown');
  selection.tellsChange = columns.some(({ name }) => name === 'change');
  if (!hasProse && (choice.content ?? choice.omit) !== undefined)
    run.warn('--content and --omit change only the fields text and markdown.');
  const rowOf = await storedRows(corpus.store, columns);
  const selected = fieldsOf(columns).includes('title') ? withTitles(corpus, selection.pages()) : selection.pages();
  if (fields.length === 0) {
    const pages = reported(selected, 'Exporting', shareOfRange(selection.range), corpus.progress);
    return writeTable(withParts(withInputs(run, mapped(pages, rowOf), columns), columns, run.warn), columns, destination);
  }

  const shortfalls = new Shortfalls(choice);
  const prose = hasProse ? await proseOf(run) : { choice };
  const rows = mapped(workOn(run, selected, { what: 'pages', fields, prose }, effortFor(fields)), ({ item: page, value }) => {
    if (value && isSuccess(page)) shortfalls.note(page.url, value.shortfall);
    return Object.assign(rowOf(page), value?.row);
  });
  const count = await writeTable(withParts(withInputs(run, rows, columns), columns, run.warn), columns, destination);
  for (const line of shortfalls.summary()) run.tell(line);
  return count;
}

export function exportLinks(run: ExportRun, destination: Destination): Promise<number> {
  const results = workOn(run, run.selection.pages(isDocument), { what: 'links' }, () => LIGHT_EFFORT);
  return writeTable(
    mapped(results, ({ value }) => value ?? []),
    LINK_COLUMNS,
    destination,
  );
}

export async function exportRecords(
  run: ExportRun,
  { schema: written, fields }: { schema?: string | SchemaJson; fields?: string | string[] },
  destination: Destination,
): Promise<number> {
  if (written === undefined) throw new UsageError('Records need --schema. "dragline learn" writes one.');
  const { FillReport, loadSchema } = await import('../../extract/schema/index.ts');
  const schema = await loadSchema(written);
  const columns = itemColumns(fields, schemaColumns(schema), 'A record');

  const report = new FillReport(schema.fields);
  run.selection.criteria = { schema: schema.json, recordsOnly: true };
  const pages = run.selection.pages((page) => isSuccess(page) && schema.mayRead(page.contentType) && schema.matches(page.url));
  const results = workOn(run, pages, { what: 'records', schema: schema.json });
  const rows = itemRows(run, results, columns, (records) => {
    if (records) report.add(records);
    return records ?? [];
  });
  const count = await writeTable(rows, columns, destination);
  run.tell(report.summary());
  for (const warning of report.warnings()) run.warn(warning);
  return count;
}
