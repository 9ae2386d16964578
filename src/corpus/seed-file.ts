// Lists of seeds as people save them: one a line, a table with a URL column, or JSON.
import { messageOf, UsageError } from '../base/errors.ts';
import { formatSize } from '../base/units.ts';
import type { ListedRow } from '../store/seed-lists.ts';
import { peek } from './peek.ts';
import { parseSeed, type Seed, withoutCredentials } from './seed-list.ts';
import {
  columnCalled,
  findTable,
  isComment,
  isMargin,
  type Line,
  PLACEHOLDER,
  type Table,
  tableLines,
  URL_HEADING,
  unwrapped,
  withoutRemark,
} from './seed-table.ts';
import { inputName, streamText } from './text-file.ts';

export type BadLineHandler = (line: number, text: string, why: string) => void;

export interface SeedBatch {
  seeds: Seed[];
  /** All of them, with a seed or without. */
  rows: ListedRow[];
}

export interface SeedFile {
  name: string;
  /** The names of its columns, if it has any. */
  columns: string[] | null;
  /** The one that holds the URLs, where there was a choice. */
  urlColumn: string | null;
  /** Read in flat memory. */
  batches: AsyncGenerator<SeedBatch>;
}

const SAMPLE_SIZE = 64 * 1024;
const LONGEST_ARRAY = 100e6;
const JSON_ARRAY = /^\s*\[\s*[{"]/;
const NOT_TEXT = /^(PK\x03\x04|%PDF|\{\\rtf)|\0.*\0/;
/** `N/A`, `see notes`, `1.5` and `t.b.d.`: a word or a number with no scheme or port is far more often a label than a host. */
const LABEL = /^(?!localhost(\/|$))([^./:]+(\/|$)|\d+\.\d+(\.\d+)?$|([a-z]\.)+[a-z]?$)|^https?:\/\/n\/a$/i;
/** A query may hold a list of URLs, but a path does not. */
const SEVERAL_URLS = /(?:\s|^[^?#]*[,;|])https?:\/\//i;
const PASSWORD_IN_URL = /(?<=\bhttps?:\/\/)[^\s/?#]*@/gi;

export function listedSeed(text: string): Seed {
  if (text === '' || PLACEHOLDER.test(text)) throw new UsageError('It has no URL.');
  if (SEVERAL_URLS.test(text)) throw new UsageError('It holds more than a URL. Put each on a line of its own.');
  if (LABEL.test(text)) throw new UsageError('It is not a URL. If it names a host, put http:// before it.');
  return parseSeed(text);
}

async function* plainLines(pieces: AsyncIterable<string>): AsyncGenerator<Line[]> {
  let number = 0;
  for await (const piece of pieces) {
    const lines: Line[] = [];
    for (const line of piece.replace(/\n$/, '').split('\n')) {
      const text = line.trim();
      number++;
      if (text && !isComment(text)) lines.push({ number, text: text.startsWith('{') ? text : unwrapped(withoutRemark(text)) });
    }
    yield lines;
  }
}

/** A JSON array of URLs or of objects, as JSON Lines. Its items count as lines. */
async function* asJsonLines(pieces: AsyncIterable<string>, name: string): AsyncGenerator<string> {
  let text = '';
  for await (const piece of pieces) {
    text += piece;
    if (text.length > LONGEST_ARRAY)
      throw new UsageError(`${name} is a JSON array of over ${formatSize(LONGEST_ARRAY)}. Save it as JSON Lines.`);
  }
  let items: unknown[];
  try {
    items = JSON.parse(text);
  } catch {
    throw new UsageError(`${name} begins as a JSON array, but is not valid JSON.`);
  }
  yield items.map((item) => JSON.stringify(item)).join('\n');
}

/** Rows are stored, and passwords never are. */
const withoutPasswords = (text: string): string => (text.includes('@') ? text.replace(PASSWORD_IN_URL, '') : text);

function objectOf({ text }: Line, key: string): { url: string; values: Record<string, unknown> } {
  const object = JSON.parse(text.replace(/,$/, ''));
  const values = JSON.parse(JSON.stringify(object), (_, value) => (typeof value === 'string' ? withoutPasswords(value) : value));
  if (typeof object[key] !== 'string') return { url: '', values };
  return { url: object[key].trim(), values: { ...values, [key]: withoutCredentials(object[key]) } };
}

/** How the lines of one file are read. */
interface Layout {
  table: Table | null;
  /** The heading of a list of one column. */
  heading: string | undefined;
  /** The key of the URL in a line of JSON. */
  key: string;
}

function cellsOf({ text, cells }: Line, { table, heading }: Layout): string[] | undefined {
  if (!cells) return heading === undefined ? undefined : [withoutCredentials(text)];
  return cells.map((cell, at) => (at === table?.column && cell.includes(':') ? withoutCredentials(cell) : withoutPasswords(cell)));
}

function batchOf(lines: Line[], layout: Layout, onBadLine: BadLineHandler): SeedBatch {
  const batch: SeedBatch = { seeds: [], rows: [] };
  for (const line of lines) {
    let url = line.text;
    let values: ListedRow[1] = cellsOf(line, layout);
    try {
      if (!line.cells && url.startsWith('{')) ({ url, values } = objectOf(line, layout.key));
      const seed = listedSeed(url);
      batch.seeds.push(seed);
      batch.rows.push(values ? [seed.typed, values] : [seed.typed]);
    } catch (error) {
      // Lists that were joined have their headings more than once.
      if (URL_HEADING.test(url) || url === (layout.table?.columns[layout.table.column] ?? layout.heading)) continue;
      const why = url === '' && !line.cells ? `It has no "${layout.key}". --seed-column names another key.` : messageOf(error);
      onBadLine(line.number, withoutPasswords(withoutCredentials(line.text)).slice(0, 200), why);
      if (!line.cells || !isMargin(line.cells)) batch.rows.push(values ? [null, values] : [null]);
    }
  }
  return batch;
}

async function layoutOf(sample: string, name: string, wanted: string | undefined): Promise<Layout> {
  const first = unwrapped(sample.split('\n').find((line) => line.trim() && !isComment(line)) ?? '');
  const table = wanted === 'none' ? null : await findTable(sample, wanted !== undefined);
  const isHeading = URL_HEADING.test(first) || (wanted !== undefined && LABEL.test(first) && !first.startsWith('{'));
  const heading = !table && isHeading ? first : undefined;
  if (wanted === undefined || wanted === 'none') return { table, heading, key: 'url' };
  if (first.startsWith('{') && !table) return { table, heading, key: wanted };

  const columns = table?.columns ?? [heading ?? 'column1'];
  const column = columnCalled(wanted, columns);
  if (column < 0) throw new UsageError(`${name} has no column "${wanted}". --seed-column takes one of: ${columns.join(', ')}.`);
  return { table: table && { ...table, column }, heading, key: 'url' };
}

/** A line that holds no seed is reported, and kept as a row. `column` names the one with the URLs, or is `none` for whole lines. */
export async function openSeedFile(path: string, onBadLine: BadLineHandler, column?: string): Promise<SeedFile> {
  const name = inputName(path);
  const file = await peek(streamText(path), SAMPLE_SIZE);
  const { start, all } = JSON_ARRAY.test(file.start.join('')) ? await peek(asJsonLines(file.all, name), SAMPLE_SIZE) : file;
  const sample = start.join('').slice(0, SAMPLE_SIZE);
  if (NOT_TEXT.test(sample)) throw new UsageError(`${name} is not plain text. Save it as CSV, or as one URL a line.`);
  const layout = await layoutOf(sample, name, column);
  const { table, heading } = layout;

  async function* batches(): AsyncGenerator<SeedBatch> {
    for await (const lines of table ? tableLines(all, table, name) : plainLines(all)) yield batchOf(lines, layout, onBadLine);
  }
  const columns = table?.columns ?? (heading === undefined ? null : [heading]);
  return { name, columns, urlColumn: table?.columns[table.column] ?? null, batches: batches() };
}
