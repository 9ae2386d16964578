// A table as an Excel workbook, streamed. The sheets' XML is ours because ExcelJS's stream does not wait for its output: it took 205 MB
// for 100,000 rows of 1 KB and 415 MB for 300,000, and brings 170 packages.
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { ZipFile } from 'yazl';
import { formatCount } from '../../../base/units.ts';
import type { Column, Row } from '../../fields.ts';
import { Cells, columnLetters } from './cells.ts';
import { packageParts, sheetEnd, sheetPath, sheetStart } from './parts.ts';

/** With the heading. */
const MOST_ROWS = 1_048_576;
/** At three bytes each at most, a sheet stays under the 4 GB from which a ZIP entry needs extensions that not all readers have. */
const MOST_CHARACTERS = 1.2e9;
const CHUNK = 65_536;
const WIDEST_COLUMN = 60;
/** With a fixed time, the same rows give the same file. */
const ENTRY = { mtime: new Date(1980, 0, 1), forceDosTimestamp: true };

function widthsOf(columns: Column[], sample: Row[]): number[] {
  const lengthOf = (value: unknown): number => (typeof value === 'string' ? value : (JSON.stringify(value) ?? '')).length;
  return columns.map(({ name }) => {
    const longest = sample.reduce((most, row) => Math.max(most, lengthOf(row[name])), Math.max(8, name.length + 2));
    return Math.min(WIDEST_COLUMN, longest + 2);
  });
}

/** A sheet's entry in the package. A write waits while the reader of the package is behind. */
class Sheet {
  rows = 1;
  private characters = 0;
  private pending: string;
  private readonly stream = new PassThrough();

  constructor(
    zip: ZipFile,
    number: number,
    start: string,
    private readonly signal: AbortSignal,
  ) {
    zip.addReadStream(this.stream, sheetPath(number), ENTRY);
    this.pending = start;
  }

  get isFull(): boolean {
    return this.rows === MOST_ROWS || this.characters >= MOST_CHARACTERS;
  }

  async add(row: string): Promise<void> {
    this.rows++;
    this.characters += row.length;
    this.pending += row;
    if (this.pending.length < CHUNK) return;
    const hasRoom = this.stream.write(this.pending);
    this.pending = '';
    if (!hasRoom) await once(this.stream, 'drain', { signal: this.signal });
  }

  end(columns: number): void {
    this.stream.end(this.pending + sheetEnd(columnLetters(columns - 1) + this.rows));
  }
}

/** Returns what the user should be warned of. */
async function fill(zip: ZipFile, batches: AsyncIterable<Row[]>, columns: Column[], signal: AbortSignal): Promise<string[]> {
  const cells = new Cells(columns);
  let sheets = 0;
  const nextSheet = (sample: Row[]): Sheet => new Sheet(zip, ++sheets, sheetStart(widthsOf(columns, sample)) + cells.heading(), signal);
  let sheet: Sheet | undefined;
  for await (const rows of batches) {
    signal.throwIfAborted();
    for (const row of rows) {
      if (!sheet || sheet.isFull) {
        sheet?.end(columns.length);
        sheet = nextSheet(rows);
      }
      await sheet.add(cells.row(row, sheet.rows + 1));
    }
  }
  (sheet ?? nextSheet([])).end(columns.length);
  for (const [path, xml] of packageParts(sheets)) zip.addBuffer(Buffer.from(xml), path, ENTRY);
  zip.end();
  const split = `The rows fill ${sheets} sheets, since one holds at most ${formatCount(MOST_ROWS - 1)}, and fewer if they are long.`;
  return [...cells.warnings(), ...(sheets > 1 ? [split] : [])];
}

export async function* xlsx(batches: AsyncIterable<Row[]>, columns: Column[], warn: (message: string) => void): AsyncGenerator<Buffer> {
  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  const abandoned = new AbortController();
  const filling = fill(zip, batches, columns, abandoned.signal);
  const settled = filling.catch((error: Error) => output.destroy(error));
  zip.on('error', (error: Error) => output.destroy(error));
  try {
    yield* output;
    for (const warning of await filling) warn(warning);
  } finally {
    // If the file cannot be written, the rows' source must still be closed.
    abandoned.abort();
    await settled;
  }
}
