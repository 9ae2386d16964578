// Every export and what it takes, once, for the command and the library. It loads none of the code that exports.
import { UsageError } from '../base/errors.ts';
import { ALL_FIELDS, DEFAULT_FIELDS } from './fields.ts';
import type { ExportOptions } from './index.ts';

export interface ExportOption {
  /** What the flag takes, for `--help`. A switch has none. */
  takes?: string;
  help: string;
  repeatable?: true;
  required?: true;
  /** A switch that is on unless `--no-…` is given. */
  negated?: true;
}

type Options = Partial<Record<Exclude<keyof ExportOptions, 'what'>, ExportOption>>;

export interface ExportSpec {
  summary: string;
  /** What its count counts. */
  noun: string;
  examples: string[];
  options: Options;
}

export const FILTERS = {
  only: { takes: 'pattern', help: 'only URLs that match; repeatable', repeatable: true },
  unique: { help: 'leave out duplicates' },
  indexable: { help: 'leave out duplicates, and pages that say noindex' },
  since: { takes: 'when', help: 'only what has changed since a time, a duration such as 6h, a cursor, or the "last" such export' },
  part: { takes: 'k/n', help: 'only the k-th of n even shares of the pages, such as 1/4' },
} satisfies Options;

export const FORMULA_GUARD: ExportOption = { help: "CSV with no ' before text such as =1 or +44, for a database", negated: true };

const TABLE = {
  ...FILTERS,
  format: { takes: 'format', help: "jsonl, csv, parquet or xlsx (default: by --out's extension, or jsonl)" },
  out: { takes: 'file', help: 'write here, not to standard output' },
  formulaGuard: FORMULA_GUARD,
} satisfies Options;

const FOLDER = { ...FILTERS, out: { takes: 'dir', help: 'the folder', required: true } } satisfies Options;

export const CHOICE = {
  content: { takes: 'css', help: 'the content is exactly these elements, whole; "body" keeps everything' },
  omit: { takes: 'css', help: 'leave these elements out of the content' },
} satisfies Options;

const fields = (help: string): ExportOption => ({ takes: 'a,b', help, repeatable: true });

export const EXPORTS = {
  pages: {
    summary: 'one row for each URL',
    noun: 'page',
    examples: ['> pages.jsonl', '--fields url,title,text --unique --out pages.parquet'],
    options: {
      ...TABLE,
      ...CHOICE,
      fields: fields(
        `by default ${DEFAULT_FIELDS.join(', ')}; also ${ALL_FIELDS.slice(DEFAULT_FIELDS.length).join(', ')}, and parts such as product.price`,
      ),
    },
  },
  products: {
    summary: 'one row for each variant of each product',
    noun: 'product',
    examples: ['--out products.xlsx', '--fields input.id,sku,price,fetchedAt --format csv'],
    options: {
      ...TABLE,
      fields: fields(
        "by default url, name, price, currency, sku, gtin, brand, image, images, rating, availability, variant; also a page's",
      ),
    },
  },
  businesses: {
    summary: "one row for each seed: its business's name, address, phone and opening hours",
    noun: 'row',
    examples: ['--fields input.id,name,phone,address --out directory.xlsx'],
    options: {
      format: TABLE.format,
      out: TABLE.out,
      formulaGuard: FORMULA_GUARD,
      part: { takes: 'k/n', help: 'only the k-th of n even shares of the sites, such as 1/4' },
      fields: fields("by default seed, name, address, phone, openingHours; also error, and the seeds' columns, such as input.id"),
    },
  },
  records: {
    summary: 'the fields that a schema picks from each page',
    noun: 'record',
    examples: ['--schema shop.json --out products.csv'],
    options: {
      ...TABLE,
      schema: { takes: 'file', help: 'a schema, written by hand or by "dragline learn"', required: true },
      fields: fields("by default url and the schema's; also a page's, such as fetchedAt"),
    },
  },
  links: {
    summary: 'one row for each link: from, to, text, nofollow',
    noun: 'link',
    examples: ["--only '/blog/' --format csv"],
    options: TABLE,
  },
  changes: {
    summary: 'one row for each value that has changed: url, change, field, old, new, at',
    noun: 'change',
    examples: ['--fields product.price,product.availability --since last', '--schema list.json --key sku --since 7d --out changes.csv'],
    options: {
      ...TABLE,
      ...CHOICE,
      fields: fields("the fields to compare, or parts of them such as product.price (default: a page's content and data)"),
      schema: { takes: 'file', help: "compare this schema's records" },
      key: { takes: 'field', help: 'pair the records of list pages by this field' },
    },
  },
  markdown: {
    summary: "a folder with each page's main content as Markdown",
    noun: 'page',
    examples: ['--out docs', '--out docs --content main --omit .ad'],
    options: { ...FOLDER, ...CHOICE },
  },
  chunks: {
    summary: "each indexable page's Markdown in pieces, for a vector store: id, url, title, headings, markdown",
    noun: 'chunk',
    examples: ['> chunks.jsonl', '--size 1000 --since last --out changed.jsonl'],
    options: { ...TABLE, ...CHOICE, size: { takes: 'n', help: 'the most characters in a chunk (default: 2000)' } },
  },
  llms: {
    summary: 'llms.txt, llms-full.txt and the Markdown of each indexable page',
    noun: 'page',
    examples: ['--out for-agents'],
    options: { ...FOLDER, ...CHOICE },
  },
  mirror: { summary: 'a copy of the site to browse offline', noun: 'file', examples: ['--out site'], options: FOLDER },
  wacz: {
    summary: 'a web archive package, for replay',
    noun: 'response',
    examples: ['--out site.wacz'],
    options: { ...FILTERS, out: { takes: 'file', help: 'the file', required: true } },
  },
} satisfies Record<string, ExportSpec>;

export type ExportKind = keyof typeof EXPORTS;

/** The options that one kind of export takes. */
export type OptionsOf<Kind extends ExportKind> = Pick<ExportOptions, keyof (typeof EXPORTS)[Kind]['options'] & keyof ExportOptions>;

function isOfType(name: string, { takes, repeatable }: ExportOption, value: unknown): boolean {
  if (takes === undefined) return typeof value === 'boolean';
  if (repeatable && Array.isArray(value)) return value.every((one) => typeof one === 'string');
  if (name === 'schema' && typeof value === 'object') return true;
  return typeof value === 'string' || (takes === 'n' && typeof value === 'number');
}

/** Refuses what the command's parser would, for a caller that has none. */
export function checkExport(what: string, given: object): void {
  if (!Object.hasOwn(EXPORTS, what)) throw new UsageError(`There is no export "${what}". There are ${Object.keys(EXPORTS).join(', ')}.`);
  if (typeof given !== 'object' || given === null) throw new UsageError('An export takes its options as an object, such as { out }.');
  const known = new Map<string, ExportOption>(Object.entries(EXPORTS[what as ExportKind].options));
  const values = new Map(Object.entries(given).filter(([, value]) => value !== undefined));
  for (const [name, value] of values) {
    const option = known.get(name);
    if (!option) throw new UsageError(`The export "${what}" has no option "${name}". It takes ${[...known.keys()].join(', ')}.`);
    if (!isOfType(name, option, value)) throw new UsageError(`"${name}" takes ${option.takes ? 'text' : 'true or false'}.`);
  }
  for (const [name, { required, help }] of known) {
    if (required && !values.has(name)) throw new UsageError(`The export "${what}" needs "${name}": ${help}.`);
  }
}
