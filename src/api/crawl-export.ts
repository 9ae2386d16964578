// The export that a crawl's `format` and `out` ask for. Its code is loaded only by a crawl that has one.
import { UsageError } from '../base/errors.ts';
import type { Corpus } from '../corpus/corpus.ts';
import { oneOf } from '../crawl/options/values.ts';
import type { Exported, ExportOptions } from '../export/index.ts';
import type { Messages } from '../export/run.ts';
import { type CrawlOptions, FORMATS } from './options.ts';

export interface CrawlExport {
  /** For a crawl that has ended. */
  finish(messages: Messages): Promise<Exported | null>;
  /** Ends any work that is under way beside the crawl. */
  stop(): Promise<void>;
}

function formatOf(out: string): (typeof FORMATS)[number] {
  return FORMATS.find((format) => out.toLowerCase().endsWith(`.${format}`)) ?? 'jsonl';
}

/** Null if none is asked for. A mistake is refused here, before the crawl and not after it. */
export async function exportOptionsOf({ format: given, out, content, omit }: CrawlOptions): Promise<ExportOptions | null> {
  for (const [option, value] of Object.entries({ out, content, omit })) {
    if (value !== undefined && typeof value !== 'string') throw new UsageError(`--${option} takes text, not ${typeof value}.`);
  }
  if (given !== undefined) oneOf(...FORMATS)(given, '--format');
  const format = given ?? (out === undefined ? undefined : formatOf(out));
  if ((content ?? omit) !== undefined) {
    if (format !== 'markdown')
      throw new UsageError('--content and --omit need --format markdown. They can also be given to "export" later.');
    (await import('../extract/content/choice.ts')).checkChoice({ content, omit });
  }
  if (format === undefined) return null;
  if (format === 'jsonl' || format === 'csv') return { what: 'pages', format, out };
  if (out === undefined) throw new UsageError(`--format ${format} needs --out.`);
  return format === 'parquet' ? { what: 'pages', format, out } : { what: format, out, content, omit };
}

/** Markdown, which has every page to parse, keeps up with the crawl. The others are made when it ends. */
export async function beginExport(corpus: Corpus, options: ExportOptions): Promise<CrawlExport> {
  if (options.what === 'markdown') return new (await import('../export/rolling.ts')).RollingExport(corpus, options);
  return {
    finish: async (messages) => (await import('../export/index.ts')).exportCrawl(corpus, options, messages),
    stop: async () => {},
  };
}
