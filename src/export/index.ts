import { UsageError } from '../base/errors.ts';
import type { Corpus } from '../corpus/corpus.ts';
import type { ContentChoice } from '../extract/content/choice.ts';
import type { SchemaJson } from '../extract/schema/index.ts';
import { ExportSeries } from './changes/since.ts';
import type { Drafts } from './folder/drafts.ts';
import type { ExportKind } from './kinds.ts';
import type { ExportRun, Messages } from './run.ts';
import { type Filters, Selection } from './selection.ts';
import { exportLinks, exportPages, exportRecords } from './tables/export.ts';
import { type Destination, tableFormat } from './tables/write.ts';

export interface ExportOptions extends Filters, ContentChoice {
  what: ExportKind;
  /** For a table: `jsonl`, `csv`, `parquet` or `xlsx`. */
  format?: string;
  /** False leaves out the `'` that CSV has before text which a spreadsheet would run. */
  formulaGuard?: boolean;
  /** A file or a folder. Tables go to standard output without it. */
  out?: string;
  fields?: string | string[];
  /** A schema, or the path of one. */
  schema?: string | SchemaJson;
  /** For changes, the field of the schema by which records are paired. */
  key?: string;
  /** For chunks, the most characters in one. */
  size?: number | string;
}

export interface Exported {
  /** The number of rows, files or responses. */
  count: number;
  /** Given as `since` next time, it takes up where this export ended. */
  cursor: string;
}

/** How an export stands to others. The first two are for a series of Markdown exports that follows a crawl. */
interface Round extends Pick<ExportRun, 'background'> {
  drafts?: Drafts;
  /** Its place will not be used again, so no cursor is kept for `--since last`. */
  isOneOff?: boolean;
}

async function exportAs(
  run: ExportRun,
  { what, fields, schema, key, size, format, formulaGuard, out: named }: ExportOptions,
  drafts?: Drafts,
): Promise<number> {
  const out = named === '-' ? undefined : named;
  if (out === '') throw new UsageError('--out is empty. Name a file or a folder.');
  const table = (): Destination => ({ format: tableFormat(format, out), out, formulaGuard, warn: run.warn });
  if (what === 'pages') return exportPages(run, fields, table());
  if (what === 'links') return exportLinks(run, table());
  if (what === 'records') return exportRecords(run, { schema, fields }, table());
  if (what === 'products') return (await import('./tables/products.ts')).exportProducts(run, fields, table());
  if (what === 'businesses') return (await import('./businesses/export.ts')).exportBusinesses(run, fields, table());
  if (what === 'changes') {
    const { exportChanges } = await import('./changes/export.ts');
    return exportChanges(run, { fields, schema, key }, table());
  }
  if (what === 'chunks') return (await import('./chunks/export.ts')).exportChunks(run, size, table());
  if (out === undefined) throw new UsageError(`A ${what} export needs --out, to name its ${what === 'wacz' ? 'file' : 'folder'}.`);
  if (what === 'wacz') return (await import('./wacz/export.ts')).exportWacz(run, out);
  if (what === 'llms') return (await import('./llms/export.ts')).exportLlms(run, out);
  if (what === 'mirror') return (await import('./folder/mirror-export.ts')).exportMirror(run, out);
  return (await import('./folder/markdown-export.ts')).exportMarkdown(run, out, drafts);
}

export async function exportCrawl(
  corpus: Corpus,
  options: ExportOptions,
  messages: Messages,
  { drafts, background, isOneOff }: Round = {},
): Promise<Exported> {
  const { warn, tell = (): void => {} } = messages;
  const choice = { content: options.content, omit: options.omit };
  if ((choice.content ?? choice.omit) !== undefined) (await import('../extract/content/choice.ts')).checkChoice(choice);
  const series = new ExportSeries(corpus.store, options);
  // Chunks are always of indexable pages, but must hear of a page that no longer is one.
  const indexable = options.indexable && options.what !== 'chunks';
  const selection = new Selection(corpus, await corpus.store.cursor(), { ...options, indexable, since: await series.since() });
  selection.criteria = { choice, markdown: options.what === 'markdown' || options.what === 'mirror' };
  const count = await exportAs({ corpus, selection, choice, warn, tell, background }, options, drafts);
  for (const warning of selection.warnings()) warn(warning);
  if (!isOneOff) await series.finish(selection.cursor, warn);
  return { count, cursor: selection.cursor };
}
