// `export changes`: the old and the new value of each field that differs.
import { UsageError } from '../../base/errors.ts';
import type { SchemaJson } from '../../extract/schema/index.ts';
import { isGone } from '../../store/change.ts';
import type { StoredPage } from '../../store/reader.ts';
import { type FieldPath, fieldPaths, fieldsOf, valuesAt } from '../field-paths.ts';
import { type Column, isContentField, isProseField, type Row, storedRow } from '../fields.ts';
import { needsBody } from '../jobs.ts';
import type { ExportRun } from '../run.ts';
import { isSuccess } from '../selection.ts';
import { type Destination, writeTable } from '../tables/write.ts';
import { proseOf } from '../work.ts';
import { type Compared, withOtherValues } from './other-values.ts';
import { readSpans } from './read-spans.ts';
import { RecordPairs } from './record-pairs.ts';
import { type ChangeRow, changeRows } from './rows.ts';
import { type PageSpans, spansOf } from './spans.ts';

export interface ChangesOptions {
  fields?: string | string[];
  schema?: string | SchemaJson;
  key?: string;
}

const COMPARED_BY_DEFAULT = 'status,error,title,redirect,canonical,text,links,meta,structured,product,business';
/** These are compared even where a version is a failure. */
const ANSWER_FIELDS = ['status', 'error'];

const COLUMNS: Column[] = [
  { name: 'url', type: 'text' },
  { name: 'change', type: 'text' },
  { name: 'field', type: 'text' },
  { name: 'old', type: 'json' },
  { name: 'new', type: 'json' },
  { name: 'at', type: 'time' },
];

const namesIn = (fields: string | string[]): string[] => String(fields).match(/[^\s,]+/g) ?? [''];

/** The title of an error page or of a redirect is not the page's. */
function rowOf(version: StoredPage | null, read: Row | undefined): Row {
  if (!version) return {};
  return isSuccess(version) ? { ...storedRow(version), ...read } : { redirect: version.redirect };
}

async function* fieldChanges(run: ExportRun, paths: FieldPath[], isDefault: boolean): AsyncGenerator<ChangeRow[]> {
  const ofAnswer = paths.filter(({ field }) => ANSWER_FIELDS.includes(field));
  const ofContent = paths.filter(({ field }) => !ANSWER_FIELDS.includes(field));
  const fields = fieldsOf(paths).filter(isContentField);
  run.selection.criteria.markdown = fields.includes('markdown');
  const prose = fields.some(isProseField) ? await proseOf(run) : { choice: run.choice };
  const isRead = (version: StoredPage): boolean => fields.includes('headers') || needsBody(fields, version);

  function answerRows({ before, after }: PageSpans['answer']): ChangeRow[] {
    const rows = changeRows(after, valuesAt(ofAnswer, { ...before }), valuesAt(ofAnswer, { ...after }));
    return before && isGone(after) ? rows.map((row) => ({ ...row, change: 'gone' })) : rows;
  }
  for await (const pages of readSpans(run, spansOf(run), { what: 'pages', fields, prose }, isRead)) {
    const compared = pages.map(({ answer, content, old, current }): Compared => {
      if (!content) return { ...answer, rows: answerRows(answer) };
      const [before, after] = [rowOf(content.before, old?.row), rowOf(content.after, current?.row)];
      const rows = changeRows(content.after, valuesAt(ofContent, before), valuesAt(ofContent, after));
      return { ...content, rows: answerRows(answer).concat(rows) };
    });
    yield isDefault ? await withOtherValues(run, compared) : compared.flatMap(({ rows }) => rows);
  }
}

async function recordChanges(
  run: ExportRun,
  file: string | SchemaJson,
  { fields, key }: ChangesOptions,
): Promise<AsyncGenerator<ChangeRow[]>> {
  const schema = await (await import('../../extract/schema/index.ts')).loadSchema(file);
  const compared = [...new Set([key ?? [], fields === undefined ? schema.fields : namesIn(fields)].flat())];
  const unknown = compared.find((name) => !schema.fields.includes(name));
  const called = typeof file === 'string' ? file : 'The schema';
  if (unknown !== undefined) throw new UsageError(`${called} has no field "${unknown}". It has ${schema.fields.join(', ')}.`);
  const isList = schema.json.each !== undefined;
  if (isList && key === undefined) run.warn('Without --key, a record that has changed comes as one that is gone and one that is new.');
  run.selection.criteria.schema = schema.json;

  const narrowed = (records?: Row[] | null): Row[] =>
    (records ?? []).map((record) => Object.fromEntries(compared.map((name) => [name, record[name]])));
  const pairs = new RecordPairs(key);
  async function* rows(): AsyncGenerator<ChangeRow[]> {
    const spans = spansOf(run, ({ url }) => schema.matches(url));
    for await (const pages of readSpans(run, spans, { what: 'records', schema: schema.json }, ({ contentType }) =>
      schema.mayRead(contentType),
    )) {
      yield pages.flatMap(({ content, old, current }) => {
        if (!content) return [];
        const [before, after] = [narrowed(old), narrowed(current)];
        return isList || key !== undefined
          ? pairs.add(content.after, before, after)
          : changeRows(content.after, before[0] ?? {}, after[0] ?? {});
      });
    }
    yield pairs.takeUnpaired();
  }
  return rows();
}

export async function exportChanges(run: ExportRun, options: ChangesOptions, destination: Destination): Promise<number> {
  const { fields = COMPARED_BY_DEFAULT, schema, key } = options;
  if (schema === undefined && key !== undefined) throw new UsageError('--key names a field of a schema, so it needs --schema.');
  const isDefault = options.fields === undefined;
  const rows = schema === undefined ? fieldChanges(run, fieldPaths(fields), isDefault) : await recordChanges(run, schema, options);
  return writeTable(rows, key === undefined ? COLUMNS : COLUMNS.toSpliced(1, 0, { name: 'key', type: 'text' }), destination);
}
