import { UsageError } from '../../base/errors.ts';
import type { Column, Row } from '../fields.ts';
import { type Chunks, escapeControls, writeOutput } from '../output.ts';

const FORMATS = ['jsonl', 'csv', 'parquet', 'xlsx'] as const;

type TableFormat = (typeof FORMATS)[number];

export interface Destination {
  format: TableFormat;
  /** Standard output by default. */
  out?: string;
  /** False for CSV that goes to a database, and so needs no `'` before what a spreadsheet would run. */
  formulaGuard?: boolean;
  /** Is told what the format could not hold. */
  warn(message: string): void;
}

/** The format that was asked for, or else the one that the file's name suggests. */
export function tableFormat(asked: string | undefined, out: string | undefined): TableFormat {
  const suggested = /\.(csv|parquet|xlsx)(\.gz)?$/i.exec(out ?? '')?.[1];
  if (asked === undefined && /\.xls$/i.test(out ?? '')) throw new UsageError(`A workbook's name ends in .xlsx, as in --out ${out}x.`);
  const format = FORMATS.find((name) => name === (asked ?? suggested ?? 'jsonl').toLowerCase());
  if (!format) throw new UsageError(`--format takes ${FORMATS.join(', ')}, not "${asked}".`);
  if ((format === 'parquet' || format === 'xlsx') && out === undefined && process.stdout.isTTY)
    throw new UsageError(
      `${format === 'xlsx' ? 'A workbook' : 'Parquet'} is not text. Redirect it to a file, or in an export name one with --out.`,
    );
  return format;
}

async function* jsonLines(batches: AsyncIterable<Row[]>, columns: Column[]): AsyncGenerator<string> {
  for await (const rows of batches) {
    let text = '';
    for (const row of rows) {
      const ordered: Row = {};
      for (const { name } of columns) ordered[name] = row[name] ?? null;
      text += `${JSON.stringify(ordered)}\n`;
    }
    yield escapeControls(text);
  }
}

async function encoded(batches: AsyncIterable<Row[]>, columns: Column[], { format, formulaGuard, warn }: Destination): Promise<Chunks> {
  switch (format) {
    case 'jsonl':
      return jsonLines(batches, columns);
    case 'csv':
      return (await import('./csv.ts')).csv(batches, columns, formulaGuard);
    case 'parquet':
      return (await import('./parquet.ts')).parquet(batches, columns);
    case 'xlsx':
      return (await import('./xlsx/workbook.ts')).xlsx(batches, columns, warn);
  }
}

/** Every row gets every column, and no other. Returns the number of rows. */
export async function writeTable(batches: AsyncIterable<Row[]>, columns: Column[], destination: Destination): Promise<number> {
  let count = 0;
  async function* counted(): AsyncGenerator<Row[]> {
    for await (const rows of batches) {
      count += rows.length;
      if (rows.length > 0) yield rows;
    }
  }
  await writeOutput(await encoded(counted(), columns, destination), destination.out);
  return count;
}
