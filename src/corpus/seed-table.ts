// Tells whether a seed list is a table, finds its header and its URL column, and reads its rows.
import { pipeline } from 'node:stream';
import type { Options } from 'csv-parse';
import { codeOf, UsageError } from '../base/errors.ts';

export interface Line {
  number: number;
  /** What should be a URL. */
  text: string;
  /** The whole row, if the list is a table. */
  cells?: string[];
}

export interface Table {
  delimiter: string;
  /** The names of the columns. A table without a header has `column1`, `column2` and so on. */
  columns: string[];
  /** The one that holds the URLs. */
  column: number;
  /** The rows above the first seed that are titles or headings. */
  headRows: number;
}

interface Reading extends Table {
  hasHeader: boolean;
  score: number;
}

export const URL_HEADING = /^((start|seed|page|full|web)[ _-]?)?(url|uri|link|href|loc|site|page|address|domain|host|homepage|seed)s?$/i;
const MENTIONS_SITE = /url|web|site|domain|home ?page|internet|www/i;
const MENTIONS_OTHER = /logo|im(a)?ge?|photo|icon|map|source|facebook|linkedin|twitter|instagram/i;
/** What people and spreadsheets write where they have no value. */
export const PLACEHOLDER = /^(#?n[/.]? ?a\.?|k\. ?a\.?|no(ne| .*)?|null|nan|nil|tb[acd]|unknown|[-–—?0]+|#[A-Z/\d]+[!?])$/i;

const TOTAL = /^((sub|grand)[ -]?)?(totals?|sum|summe|gesamt):?$/i;
const UNIT = /^([\p{Sc}%]|[([].{1,12}[)\]]|EUR|USD|GBP|k?[gm]|cm|mm)$/u;

const DELIMITERS = ['\t', ';', ',', '|'];
const BATCH_SIZE = 1000;
const MOST_COLUMNS_TRIED = 200;
const TOLERANT: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: '\n', max_record_size: 1 << 20 };
const FULL_URL = /^https?:\/\/[^\s/,;|"]+(\/[^\t"]*)?$/i;
const BARE_URL = /^(([\p{L}\d_-]+\.)+\p{L}[\p{L}\d-]+|(\d+\.){3}\d+|localhost)(:\d+)?([/?][^\t"]*)?$/u;
/** `Paris,_Texas`, `/a,12,title.html`, `/@51.5,-0.1`, `;sid=1` and `?ids=1,2` */
const URL_GOES_ON = /[,;|]([_%+]|[^,;|]*([/=]|\.(s?html?|php|aspx?|pdf|jpe?g|png)$))|[@=]-?[\d.]+([,;|]-?[\d.]+[a-z]?)+$/;

/** Also a code fence, and Excel's line that names the delimiter. `#1` numbers a row. */
export const isComment = (text: string): boolean => /^\s*(#(?!\d)|\/\/\s|```|sep=.?$)/.test(text);
export const withoutRemark = (line: string): string => (line.includes('#') ? line.split(/\s#\s/, 1)[0] : line);
export const unwrapped = (text: string): string => text.trim().replace(/^["'<“]([^"]*)["'>”],?$/, '$1');
export const unnamedColumn = (index: number): string => `column${index + 1}`;

const cellOf = (row: string[], column: number): string => unwrapped(row[column] ?? '');
const likeness = (text: string): number => (FULL_URL.test(text) ? 2 : Number(BARE_URL.test(text)));
const filled = (row: string[]): number => row.filter((cell) => cell.trim()).length;
const withoutEmptyEnd = (row: string[]): string[] => row.slice(0, row.findLastIndex((cell) => cell.trim()) + 1);

/** In a table, `#` may also head a column of numbers, start an id or a name, or mark a spreadsheet's error. */
function isBlankOrComment(row: string[]): boolean {
  const first = row[0].trim();
  const isName = /^#\p{L}[^./]*$/u.test(first) && row.some((cell) => likeness(unwrapped(cell)) > 0);
  const isValue = row.length > 1 && (/^#[\w-]*$/.test(first) || isName || PLACEHOLDER.test(first));
  return (isComment(first) && !isValue) || row.every((cell) => /^[\s:-]*$/.test(cell));
}

/** A URL may hold commas and semicolons of its own, but seldom at its end, after a slash or before a blank. */
function isWholeUrl(line: string): boolean {
  return likeness(line) > 0 && !/[,;|]([\s,;|]|$|https?:)|\/[,|]|\/;(?!\w+=)|[,;|].*\s/.test(line);
}

function weightOf(heading: string): number {
  if (URL_HEADING.test(heading)) return 4;
  // A column of logos or profiles is often fuller than that of the sites.
  if (MENTIONS_OTHER.test(heading)) return 0.25;
  return MENTIONS_SITE.test(heading) ? 3 : 1;
}

/** The header among the rows above a column's first URL, or -1. Titles are above it, and rows with no URL below. */
function headerAmong(above: string[][], column: number): number {
  const scores = above.map((row) => {
    const heading = cellOf(row, column);
    if (row.length < 2 || isBlankOrComment(row) || !/\p{L}/u.test(heading) || PLACEHOLDER.test(heading)) return 0;
    const hasFigures = row.some((cell) => /^\s*\d/.test(cell));
    if (!URL_HEADING.test(heading) && (filled(row) < 2 || (hasFigures && weightOf(heading) <= 1))) return 0;
    return filled(row) * (URL_HEADING.test(heading) ? 4 : 1) + (hasFigures ? 0 : 0.5);
  });
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return best > 0 ? scores.indexOf(best) : -1;
}

/** A name that comes again gets a number, so that no column hides another. */
function namesOf(header: string[], width: number): string[] {
  const names = new Set<string>();
  for (let column = 0; column < width; column++) {
    const heading = (header[column] ?? '').trim().replace(/\s+/g, ' ') || unnamedColumn(column);
    let name = heading;
    for (let count = 2; names.has(name); count++) name = `${heading}_${count}`;
    names.add(name);
  }
  return [...names];
}

/** A reading for each column that holds some URL, the likeliest first. */
function readingsOf(rows: string[][], delimiter: string): Reading[] {
  const width = rows.reduce((most, row) => Math.max(most, withoutEmptyEnd(row).length), 0);
  const kept = rows.map((row) => (isBlankOrComment(row) ? [] : row));
  const readings: Reading[] = [];
  for (let column = 0; column < Math.min(width, MOST_COLUMNS_TRIED); column++) {
    const likenesses = kept.map((row) => likeness(cellOf(row, column)));
    const first = likenesses.findIndex(Boolean);
    if (first < 0) continue;
    const header = headerAmong(rows.slice(0, first), column);
    const columns = namesOf(rows[header] ?? [], width);
    const score = likenesses.reduce((sum, one, at) => sum + (kept[at].length > 1 ? one : 0), 0) * weightOf(columns[column]);
    const headRows = header >= 0 ? header + 1 : kept.findIndex((row, at) => at === first || filled(row) > 1);
    if (score > 0) readings.push({ delimiter, columns, column, headRows, hasHeader: header >= 0, score });
  }
  return readings;
}

/** Lines such as `https://example.org/a.html,Bakery,12` could each be one URL, but URLs would not all have as many commas. */
function areEvenlyDivided(lines: string[], { delimiter }: Table): boolean {
  const divided = lines.filter((line) => line.includes(delimiter));
  const width = divided.at(-1)?.split(delimiter).length;
  const isRow = (line: string): boolean => line.split(delimiter).length === width;
  const areUrls = divided.every((line) => URL_GOES_ON.test(line));
  return !areUrls && (divided.length === lines.length || lines.filter(isRow).length >= 0.75 * lines.length);
}

function isTable(sampled: string[], table: Reading): boolean {
  const { delimiter, hasHeader } = table;
  const lines = sampled.map(unwrapped);
  const divided = lines.filter((line) => line.includes(delimiter) && (hasHeader || !isWholeUrl(line))).length;
  const whole = lines.filter((line) => isWholeUrl(line) && !(hasHeader && line.includes(delimiter))).length;
  const isQuoted = sampled.some((line, at) => line.trim() !== lines[at]);
  return divided > whole || (!isQuoted && areEvenlyDivided(lines, table));
}

/** `wanted` is a heading in any case, or a number from 1. -1 if there is no such column. */
export function columnCalled(wanted: string, columns: string[]): number {
  if (columns.includes(wanted)) return columns.indexOf(wanted);
  const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');
  const named = columns.findIndex((name) => plain(name) === plain(wanted));
  return named >= 0 ? named : columns.findIndex((_, at) => [String(at + 1), unnamedColumn(at)].includes(plain(wanted)));
}

/** How to read a list that begins with `sample`, or null if it has just one seed a line. With `hasColumns`, doubt means a table. */
export async function findTable(sample: string, hasColumns: boolean): Promise<Table | null> {
  const lines = sample
    .split('\n')
    .map(withoutRemark)
    .filter((line) => line.trim() && !isComment(line));
  const delimiters = DELIMITERS.filter((delimiter) => lines.some((line) => line.includes(delimiter)));
  if (delimiters.length === 0 || lines[0].trim().startsWith('{')) return null;

  // Read as a table, a line of URLs would give only its first.
  const isLineOfUrls = lines.length === 1 && /^\s*https?:\/\/\S+[,;|\t]\s*https?:\/\//i.test(lines[0]);
  if (isLineOfUrls && !hasColumns) return null;

  const { parse } = await import('csv-parse/sync');
  const readings = delimiters.flatMap((delimiter) =>
    readingsOf(parse(sample, { ...TOLERANT, delimiter, skip_records_with_error: true }), delimiter),
  );
  const [best] = readings.sort((a, b) => b.score - a.score);
  return best && (hasColumns || isTable(lines, best)) ? best : null;
}

/** A row of totals or of units. It has no URL, but unlike a site without one it stands for nothing. */
export function isMargin(cells: string[]): boolean {
  const values = cells.filter(Boolean);
  return TOTAL.test(values[0] ?? '') || (cells[0] === '' && values.every((cell) => UNIT.test(cell)));
}

/** A quote that is left open takes in the rows below it, as far as the next quote. The parser then keeps it in the cell. */
function hasSwallowedRows(row: string[], { delimiter, column }: Table): boolean {
  const isRow = (line: string): boolean => line.includes(delimiter) && likeness(cellOf(line.split(delimiter), column)) > 0;
  return row.some((cell) => cell.startsWith('"') && cell.includes('\n') && cell.split('\n').some(isRow));
}

const openQuote = (row: number, name: string): UsageError =>
  new UsageError(`Row ${row} of ${name} opens a quote that is never closed. Close it, or remove it.`);

const linesIn = (row: string[]): number => row.reduce((lines, cell) => lines + (cell.includes('\n') ? cell.split('\n').length - 1 : 0), 1);

export async function* tableLines(pieces: AsyncIterable<string>, table: Table, name: string): AsyncGenerator<Line[]> {
  const { parse } = await import('csv-parse');
  const parser = parse({ ...TOLERANT, delimiter: table.delimiter });
  const rows: AsyncIterable<string[]> = pipeline(pieces, parser, () => {});
  let batch: Line[] = [];
  let [rowsRead, linesRead] = [0, 0];
  try {
    for await (const row of rows) {
      if (hasSwallowedRows(row, table)) throw openQuote(rowsRead + 1, name);
      if (++rowsRead > table.headRows && !isBlankOrComment(row)) {
        const isBareUrl = row.length === 1 && likeness(cellOf(row, 0)) > 0;
        const cells = isBareUrl ? [...Array(table.column).fill(''), row[0].trim()] : withoutEmptyEnd(row).map((cell) => cell.trim());
        batch.push({ number: linesRead + 1, text: cellOf(cells, table.column), cells });
      }
      linesRead += linesIn(row);
      if (batch.length < BATCH_SIZE) continue;
      yield batch;
      batch = [];
    }
  } catch (error) {
    if (!codeOf(error)?.startsWith('CSV_')) throw error;
    throw openQuote(parser.info.records + 1, name);
  }
  yield batch;
}
