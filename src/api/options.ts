import { messageOf, UsageError } from '../base/errors.ts';
import type { Place } from '../corpus/corpus.ts';
import { readText } from '../corpus/text-file.ts';
import type { LoopOptions } from '../crawl/options/options.ts';
import type { LoopPlugin } from '../crawl/policy/plugins.ts';
import type { SchemaJson } from '../extract/schema/index.ts';
import { withoutComments } from '../extract/values/json.ts';
import type { Page } from './page.ts';

export const FORMATS = ['jsonl', 'csv', 'parquet', 'xlsx', 'markdown', 'mirror', 'wacz'] as const;

/** An object with any of five hooks. */
export interface Plugin<Data = unknown> extends LoopPlugin {
  /** Called with each page once it is stored. The crawl waits for it, for up to `timeout`. */
  page?(page: Page<Data>): unknown;
}

/** Where a crawl is kept. */
export type OpenOptions = Partial<Place>;

/** The flags of `dragline crawl`, in camel case. */
export interface CrawlOptions<Data = unknown> extends LoopOptions, OpenOptions {
  /** A file of seeds, or `-` for standard input. */
  seeds?: string;
  /** The column of that file that holds the URLs: its heading, or its number from 1. */
  seedColumn?: string | number;
  /** A JSON file of options, which may have comments. Those given directly win. */
  config?: string;
  /** An export, which is complete when the crawl ends. */
  format?: (typeof FORMATS)[number];
  out?: string;
  /** For a table: its columns, and a schema or the path of one, whose records are then the rows. */
  fields?: string | string[];
  schema?: string | SchemaJson;
  /** False leaves out the `'` that CSV has before text which a spreadsheet would run. */
  formulaGuard?: boolean;
  /** For `format: 'markdown'`: CSS for the elements that are the content, and for those to leave out. */
  content?: string;
  omit?: string;
  /** Serve the dashboard and the API while the crawl runs. */
  port?: number | string;
  /** Files whose default export is a plugin. */
  plugin?: string | string[] | false;
  plugins?: Plugin<Data>[];
  /** Stops the crawl cleanly, as `break` does. */
  signal?: AbortSignal;
}

export async function withConfig({ config, ...options }: CrawlOptions): Promise<CrawlOptions> {
  if (config === undefined) return options;
  const text = await readText(config);
  let saved: unknown;
  try {
    saved = JSON.parse(withoutComments(text));
  } catch (error) {
    // The parser quotes the text around the fault, which may hold a secret.
    const position = / at position (\d+)/.exec(messageOf(error))?.[1];
    const line = position === undefined ? '' : ` in line ${text.slice(0, Number(position)).split('\n').length}`;
    throw new UsageError(`${config} is not valid JSON${line}.`);
  }
  if (typeof saved !== 'object' || saved === null || Array.isArray(saved)) {
    throw new UsageError(`${config} must hold one object of options, such as { "maxPages": 100 }.`);
  }
  return { ...saved, ...Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) };
}
