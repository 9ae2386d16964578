// Finds the URL column of a seed list that is a table, and reads it.
import { pipeline } from 'node:stream';
import type { Info, Options } from 'csv-parse';
import { codeOf, UsageError } from '../base/errors.ts';

export interface Line {
  number: number;
  text: string;
}

interface Table {
  delimiter: string;
  column: number;
  /** The rows above the first seed that are titles or headings. */
  headRows: number;
}

export const URL_HEADING = /^((start|seed|page|full|web)[ _-]?)?(url|uri|link|href|loc|site|page|address|domain|host|homepage|seed)s?$/i;

const DELIMITERS = ['\t', ';', ',', '|'];
const BATCH_SIZE = 1000;
const TOLERANT: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: '\n', max_record_size: 1 << 20 };
const FULL_URL = /^https?:\/\/[^\s/,;|"]+(\/[^\t"]*)?$/i;
const BARE_URL = /^(([\p{L}\d_-]+\.)+\p{L}[\p{L}\d-]+|(\d+\.){3}\d+|localhost)(:\d+)?([/?][^\t"]*)?$/u;

/** `#1` numbers a row. */
export const isComment = (text: string): boolean => /^\s*#(?!\d)/.test(text);
export const withoutRemark = (line: string): string => line.split(/\s#\s/, 1)[0];
export const unwrapped = (text: string): string => text.trim().replace(/^["'<“]([^"]*)["'>”],?$/, '$1');

const cellOf = (row: string[], column: number): string => unwrapped(row[column] ?? '');
const likeness = (text: string): number => (FULL_URL.test(text) ? 2 : Number(BARE_URL.test(text)));
const isEmpty = (row: string[]): boolean => isComment(row[0]) || row.every((cell) => /^[\s:-]*$/.test(cell));

/** A URL may hold commas and semicolons of its own, but seldom at its end, after a slash or before a blank. */
function isWholeUrl(line: string): boolean {
  return likeness(line) > 0 && !/[,;|]([\s,;|]|$|https?:)|\/[,|]|\/;(?!\w+=)|[,;|].*\s/.test(line);
}

function readingOf(rows: string[][], delimiter: string): Table & { score: number; headed: boolean } {
  const columns = Math.min(
    200,
    rows.reduce((most, row) => Math.max(most, row.length), 0),
  );
  let best = { delimiter, column: 0, headRows: 0, score: 0, headed: false };
  for (let column = 0; column < columns; column++) {
    const cells = rows.map((row) => (row.length > 1 && !isEmpty(row) ? cellOf(row, column) : ''));
    const first = rows.findIndex((row) => !isEmpty(row) && likeness(cellOf(row, column)) > 0);
    const heading = cells.slice(0, Math.max(0, first)).findLastIndex((cell) => URL_HEADING.test(cell));
    const score = cells.reduce((sum, cell) => sum + likeness(cell), 0) * (heading < 0 ? 1 : 4);
    // With no known heading, the first row above the seeds that fills the column is taken for one.
    const headRows = 1 + (heading < 0 ? cells.slice(0, Math.max(0, first)).findIndex(Boolean) : heading);
    if (score > best.score) best = { delimiter, column, headRows, score, headed: headRows > 0 };
  }
  return best;
}

/** How to read a list that begins with `sample`, or null if it has just one seed a line. */
export async function findTable(sample: string): Promise<Table | null> {
  const lines = sample
    .split('\n')
    .map((line) => unwrapped(withoutRemark(line)))
    .filter((line) => line && !isComment(line));
  const delimiters = DELIMITERS.filter((delimiter) => lines.some((line) => line.includes(delimiter) && !isWholeUrl(line)));
  if (delimiters.length === 0 || lines[0].startsWith('{')) return null;

  const { parse } = await import('csv-parse/sync');
  const [best] = delimiters
    .map((delimiter) => readingOf(parse(sample, { ...TOLERANT, delimiter, skip_records_with_error: true }), delimiter))
    .sort((a, b) => b.score - a.score);
  const divided = lines.filter((line) => line.includes(best.delimiter) && (best.headed || !isWholeUrl(line))).length;
  const whole = lines.filter((line) => isWholeUrl(line) && !(best.headed && line.includes(best.delimiter))).length;
  return best.score > 0 && divided > whole ? best : null;
}

export async function* tableLines(pieces: AsyncIterable<string>, table: Table, name: string): AsyncGenerator<Line[]> {
  const { parse } = await import('csv-parse');
  const parser = parse({ ...TOLERANT, delimiter: table.delimiter, info: true });
  const rows: AsyncIterable<{ record: string[]; info: Info }> = pipeline(pieces, parser, () => {});
  let batch: Line[] = [];
  let lastLine = 0;
  try {
    for await (const { record, info } of rows) {
      if (info.records > table.headRows && !isEmpty(record)) {
        batch.push({ number: lastLine + 1, text: cellOf(record, record.length === 1 ? 0 : table.column) });
      }
      lastLine = info.lines;
      if (batch.length < BATCH_SIZE) continue;
      yield batch;
      batch = [];
    }
  } catch (error) {
    if (!codeOf(error)?.startsWith('CSV_')) throw error;
    throw new UsageError(`Row ${parser.info.records + 1} of ${name} opens a quote that is never closed. Close it, or remove it.`);
  }
  yield batch;
}
