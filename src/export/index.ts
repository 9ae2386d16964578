import { UsageError } from '../base/errors.ts';
import type { Corpus } from '../corpus/corpus.ts';
import type { ExportRun, Messages } from './run.ts';
import { type Filters, Selection } from './selection.ts';
import { exportLinks, exportPages, exportRecords } from './tables/export.ts';
import { tableFormat } from './tables/write.ts';

export interface ExportOptions extends Filters {
  what: 'pages' | 'records' | 'links' | 'markdown' | 'mirror' | 'wacz';
  /** For pages, records and links: `jsonl`, `csv` or `parquet`. */
  format?: string;
  /** A file or a folder. Tables go to standard output without it. */
  out?: string;
  fields?: string | string[];
  /** The path of a schema. */
  schema?: string;
}

async function exportAs(run: ExportRun, { what, fields, schema, format, out: named }: ExportOptions): Promise<number> {
  const out = named === '-' ? undefined : named;
  if (out === '') throw new UsageError('--out is empty. Name a file or a folder.');
  if (what === 'pages') return exportPages(run, fields, { format: tableFormat(format, out), out });
  if (what === 'links') return exportLinks(run, { format: tableFormat(format, out), out });
  if (what === 'records') return exportRecords(run, schema, { format: tableFormat(format, out), out });
  if (out === undefined) throw new UsageError(`A ${what} export needs --out, to name its ${what === 'wacz' ? 'file' : 'folder'}.`);
  if (what === 'wacz') return (await import('./wacz/export.ts')).exportWacz(run, out);
  return (await import('./folder/export.ts')).exportFolder(run, what, out);
}

/** `count` is the number of rows, files or responses. `cursor`, given as `since` next time, takes up where this export ended. */
export async function exportCrawl(corpus: Corpus, options: ExportOptions, messages: Messages): Promise<{ count: number; cursor: string }> {
  const { warn, tell = (): void => {} } = messages;
  const selection = new Selection(corpus.store, await corpus.store.cursor(), options);
  const count = await exportAs({ corpus, selection, warn, tell }, options);
  for (const warning of selection.warnings()) warn(warning);
  return { count, cursor: selection.cursor };
}
