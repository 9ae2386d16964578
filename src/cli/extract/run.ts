import { messageOf, UsageError } from '../../base/errors.ts';
import { type FieldPath, fieldsOf, valuesAt } from '../../export/field-paths.ts';
import { type Column, isProseField, type Row } from '../../export/fields.ts';
import { writeOutput } from '../../export/output.ts';
import { Shortfalls } from '../../export/shortfalls.ts';
import { schemaColumns } from '../../export/tables/items.ts';
import { type ContentChoice, checkChoice } from '../../extract/content/choice.ts';
import { PageView } from '../../extract/page-view.ts';
import type { FillReport, Schema } from '../../extract/schema/index.ts';
import { tuneForViews } from '../engine.ts';
import { printJson, tell, warn } from '../output.ts';
import type { SourcePage, SourceResult } from '../source.ts';
import { type FetchFlags, readSources } from '../sources.ts';
import { FIELDS, parseFields } from './fields.ts';

export interface ExtractFlags extends Omit<FetchFlags, 'render'>, ContentChoice {
  fields?: string;
  schema?: string;
  format?: string;
  formulaGuard?: boolean;
  render?: boolean;
}

const FORMATS = ['jsonl', 'csv', 'xlsx', 'markdown'] as const;
const RENDER_MODES = ['always', 'auto', 'never'] as const;

type Format = (typeof FORMATS)[number];

function chosenFormat({ format = 'jsonl' }: ExtractFlags): Format {
  const known = FORMATS.find((name) => name === format.toLowerCase());
  if (!known) throw new UsageError(`--format takes ${FORMATS.join(', ')}, not "${format}".`);
  return known;
}

function chosenFields({ fields, schema }: ExtractFlags, format: Format): FieldPath[] {
  const asked = fields === undefined ? undefined : parseFields(fields);
  if (format !== 'markdown') return asked ?? (schema === undefined ? parseFields('title,text') : []);
  if (schema !== undefined || asked?.some(({ name }) => name !== 'markdown')) {
    throw new UsageError('--format markdown prints the Markdown alone. For --fields or --schema, use jsonl or csv.');
  }
  return parseFields('markdown');
}

function reportFailure(error: Error): void {
  tell(`dragline: ${error.message}`);
  process.exitCode = Math.max(Number(process.exitCode ?? 0), error instanceof UsageError ? 2 : 1);
}

class Extraction {
  private readonly shortfalls: Shortfalls;
  private isAnyRead = false;

  constructor(
    readonly fields: FieldPath[],
    private readonly choice: ContentChoice,
    readonly records: { schema: Schema; report: FillReport } | null,
    private readonly isRendered: boolean,
  ) {
    this.shortfalls = new Shortfalls(choice, 'Give its URL, with --render.');
  }

  /** The rows of each source that can be read. The others are reported. */
  async *rows(results: AsyncIterable<SourceResult>): AsyncGenerator<Row[]> {
    for await (const result of results) {
      if ('error' in result) reportFailure(result.error);
      else yield await this.rowsOrFailure(result.source, result);
    }
  }

  summarize(): void {
    for (const line of this.shortfalls.summary()) tell(line);
    if (!this.records || !this.isAnyRead) return;
    tell(this.records.report.summary());
    for (const warning of this.records.report.warnings()) warn(warning);
  }

  private async rowsOrFailure(source: string, page: SourcePage): Promise<Row[]> {
    try {
      const rows = this.rowsOf(source, page, await PageView.open(page));
      this.isAnyRead = true;
      return rows;
    } catch (error) {
      reportFailure(new Error(`Cannot extract from ${source}: ${messageOf(error)}`));
      return [];
    }
  }

  private rowsOf(source: string, page: SourcePage, view: PageView): Row[] {
    const whole = Object.fromEntries(fieldsOf(this.fields).map((name) => [name, FIELDS[name](view, page, this.choice)]));
    const row: Row = { source };
    for (const [name, value] of Object.entries(valuesAt(this.fields, whole))) row[name] = value ?? null;
    const isSuccess = (page.status ?? 200) < 300;
    const shortfall = isSuccess && fieldsOf(this.fields).some(isProseField) ? view.shortfall(this.choice) : null;
    this.shortfalls.note(source, shortfall === 'scripts' && this.isRendered ? 'empty' : shortfall);
    if (!this.records) return [row];
    const { schema } = this.records;
    const records = schema.read(view, page.url) ?? schema.apply(view.document(), page.url);
    this.records.report.add(records);
    return records.map((record) => ({ ...row, record }));
  }
}

/** A record's fields are columns of their own. One that has the name of a page's field is told apart by a prefix. */
async function printTable(
  batches: AsyncIterable<Row[]>,
  { fields, records }: Extraction,
  format: Format,
  flags: ExtractFlags,
): Promise<void> {
  const { tableFormat, writeTable } = await import('../../export/tables/write.ts');
  const own: Column[] = [{ name: 'source', type: 'text' }, ...fields];
  const recordColumns = (records ? schemaColumns(records.schema) : []).map(({ name: field, type }) => {
    return { field, type, name: own.some(({ name }) => name === field) ? `record.${field}` : field };
  });
  const flat = (row: Row): Row => ({
    ...row,
    ...Object.fromEntries(recordColumns.map(({ field, name }) => [name, (row.record as Row)[field]])),
  });
  async function* flattened(): AsyncGenerator<Row[]> {
    for await (const rows of batches) yield rows.map(flat);
  }
  await writeTable(flattened(), [...own, ...recordColumns], {
    format: tableFormat(format, undefined),
    formulaGuard: flags.formulaGuard,
    warn,
  });
}

/** An empty line stands between two pages. */
async function* markdownAlone(batches: AsyncIterable<Row[]>): AsyncGenerator<string> {
  let gap = '';
  for await (const [row] of batches) {
    if (!row?.markdown) continue;
    yield `${gap}${String(row.markdown).trimEnd()}\n`;
    gap = '\n';
  }
}

async function recordsFor(file: string): Promise<Extraction['records']> {
  const { FillReport, loadSchema } = await import('../../extract/schema/index.ts');
  const schema = await loadSchema(file);
  return { schema, report: new FillReport(schema.fields) };
}

export async function runExtract(given: string[], flags: ExtractFlags): Promise<void> {
  tuneForViews();
  const format = chosenFormat(flags);
  const fields = chosenFields(flags, format);
  const choice = { content: flags.content, omit: flags.omit };
  checkChoice(choice);
  if (!fieldsOf(fields).some(isProseField) && (choice.content ?? choice.omit) !== undefined)
    warn('--content and --omit change only the fields text and markdown.');
  // `crawl` takes a word after --render, and those who know it write one here too.
  const mode = flags.render ? RENDER_MODES.find((word) => given.includes(word)) : undefined;
  const sources = given.filter((source) => source !== mode);
  const render = flags.render ? (mode ?? 'always') : undefined;

  const extraction = new Extraction(
    fields,
    choice,
    flags.schema === undefined ? null : await recordsFor(flags.schema),
    render === 'always',
  );
  const batches = extraction.rows(readSources(sources, { ...flags, render }));
  if (format === 'csv' || format === 'xlsx') await printTable(batches, extraction, format, flags);
  else if (format === 'markdown') await writeOutput(markdownAlone(batches), undefined);
  else for await (const rows of batches) for (const row of rows) await printJson(row);
  extraction.summarize();
}
