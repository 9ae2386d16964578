import { UsageError } from '../../base/errors.ts';
import type { Column, Row } from '../fields.ts';
import { escapeControls, writeOutput } from '../output.ts';

const FORMATS = ['jsonl', 'csv', 'parquet'] as const;

type TableFormat = (typeof FORMATS)[number];

export interface Destination {
  format: TableFormat;
  /** Standard output by default. */
  out?: string;
}

/** The format that was asked for, or else the one that the file's name suggests. */
export function tableFormat(asked: string | undefined, out: string | undefined): TableFormat {
  const suggested = /\.(csv|parquet)(\.gz)?$/i.exec(out ?? '')?.[1];
  const format = FORMATS.find((name) => name === (asked ?? suggested ?? 'jsonl').toLowerCase());
  if (!format) throw new UsageError(`--format takes ${FORMATS.join(', ')}, not "${asked}".`);
  if (format === 'parquet' && out === undefined && process.stdout.isTTY)
    throw new UsageError('Parquet is not text. Name a file with --out.');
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

/** Every row gets every column, and no other. Returns the number of rows. */
export async function writeTable(batches: AsyncIterable<Row[]>, columns: Column[], { format, out }: Destination): Promise<number> {
  let count = 0;
  async function* counted(): AsyncGenerator<Row[]> {
    for await (const rows of batches) {
      count += rows.length;
      if (rows.length > 0) yield rows;
    }
  }
  const encode =
    format === 'jsonl' ? jsonLines : format === 'csv' ? (await import('./csv.ts')).csv : (await import('./parquet.ts')).parquet;
  await writeOutput(encode(counted(), columns), out);
  return count;
}
