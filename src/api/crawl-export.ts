// The export that a crawl's `format` and `out` ask for. Its code is loaded only by a crawl that has one.
import { UsageError } from '../base/errors.ts';
import type { Corpus } from '../corpus/corpus.ts';
import { oneOf } from '../crawl/options/values.ts';
import { isProseField } from '../export/fields.ts';
import type { Exported, ExportOptions } from '../export/index.ts';
import type { Messages } from '../export/run.ts';
import { type CrawlOptions, FORMATS } from './options.ts';

export interface CrawlExport {
  /** For a crawl that has ended. */
  finish(messages: Messages): Promise<Exported | null>;
  /** Ends any work that is under way beside the crawl. */
  stop(): Promise<void>;
}

const TABLE_FORMATS: string[] = ['jsonl', 'csv', 'parquet', 'xlsx'];
const NEEDS_PROSE = '--content and --omit need --format markdown, or the field text or markdown. They can also be given to "export" later.';

function formatOf(out = ''): (typeof FORMATS)[number] {
  return FORMATS.find((format) => out.toLowerCase().replace(/\.gz$/, '').endsWith(`.${format}`)) ?? 'jsonl';
}

async function tableOptions({ fields, schema, formulaGuard, content, omit, out }: CrawlOptions, format: string): Promise<ExportOptions> {
  const what = schema === undefined ? 'pages' : 'records';
  const table = { format, out, fields, formulaGuard };
  (await import('../export/kinds.ts')).checkExport(what, { ...table, schema });
  if (schema === undefined) {
    const columns = (await import('../export/field-paths.ts')).fieldPaths(fields ?? 'url');
    if ((content ?? omit) !== undefined && !columns.some(({ field }) => isProseField(field))) throw new UsageError(NEEDS_PROSE);
    return { what, ...table, content, omit };
  }
  if ((content ?? omit) !== undefined) throw new UsageError(NEEDS_PROSE);
  const loaded = await (await import('../extract/schema/index.ts')).loadSchema(schema);
  const { itemColumns, schemaColumns } = await import('../export/tables/items.ts');
  itemColumns(fields, schemaColumns(loaded), 'A record');
  return { what, ...table, schema: loaded.json };
}

/** Null if none is asked for. A mistake is refused here, before the crawl and not after it. */
export async function exportOptionsOf(options: CrawlOptions): Promise<ExportOptions | null> {
  const { format: given, out, content, omit, fields, schema } = options;
  for (const [option, value] of Object.entries({ out, content, omit })) {
    if (value !== undefined && typeof value !== 'string') throw new UsageError(`--${option} takes text, not ${typeof value}.`);
  }
  if (given !== undefined) oneOf(...FORMATS)(given, '--format');
  const format = given ?? ((out ?? fields ?? schema) === undefined ? undefined : formatOf(out));
  const isTable = TABLE_FORMATS.includes(format ?? '');
  if ((content ?? omit) !== undefined) {
    if (format !== 'markdown' && !isTable) throw new UsageError(NEEDS_PROSE);
    (await import('../extract/content/choice.ts')).checkChoice({ content, omit });
  }
  if (format === undefined) return null;
  if (out === undefined && format !== 'jsonl' && format !== 'csv') throw new UsageError(`--format ${format} needs --out.`);
  if (isTable) return tableOptions(options, format);
  if ((fields ?? schema) !== undefined) throw new UsageError(`--fields and --schema are for tables: ${TABLE_FORMATS.join(', ')}.`);
  return { what: format as 'markdown' | 'mirror' | 'wacz', out, content, omit };
}

/** Markdown, which has every page to parse, keeps up with the crawl. The others are made when it ends. */
export async function beginExport(corpus: Corpus, options: ExportOptions): Promise<CrawlExport> {
  if (options.what === 'markdown') return new (await import('../export/rolling.ts')).RollingExport(corpus, options);
  return {
    finish: async (messages) => (await import('../export/index.ts')).exportCrawl(corpus, options, messages),
    stop: async () => {},
  };
}
