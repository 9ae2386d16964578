import fs from 'node:fs';
import path from 'node:path';
import { codeOf, DraglineError, messageOf, UsageError } from '../../base/errors.ts';
import { plural } from '../../base/units.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { inputName, readText } from '../../corpus/text-file.ts';
import { parseExamples, type WrittenExample } from '../../extract/learn/examples-file.ts';
import { learnFromExamples, type Page } from '../../extract/learn/from-examples.ts';
import { learnFromPages, spread } from '../../extract/learn/from-pages.ts';
import { formatSchema, patternFor } from '../../extract/learn/schema-file.ts';
import { compileSchema, FillReport, type SchemaJson } from '../../extract/schema/index.ts';
import { printJson, printLine, printRecord, tell, warn } from '../output.ts';
import { PageBudget } from './page-budget.ts';
import { isUrl, type LearnFlags, openCrawlIfAny, readPages, sampleCrawl } from './pages.ts';

interface Lesson {
  schema: SchemaJson;
  /** The pages that the schema is for. */
  pages: Page[];
}

const MOST_PAGES = 40;
const OTHER_PAGES = 8;
const PREVIEWED_RECORDS = 3;
const WIDEST_VALUE = 100;

/** A file is looked for from the current folder, and then beside the examples. */
async function readExamples(file: string): Promise<WrittenExample[]> {
  return parseExamples(await readText(file), inputName(file)).map(({ source, values }) => {
    const beside = path.resolve(path.dirname(file), source);
    return { source: !isUrl(source) && !fs.existsSync(source) && fs.existsSync(beside) ? beside : source, values };
  });
}

async function fromExamples(written: WrittenExample[], sources: string[], corpus: Corpus | null, flags: LearnFlags): Promise<Lesson> {
  const wanted = new Map<string, string[]>();
  for (const { source, values } of written)
    wanted.set(source, [...(wanted.get(source) ?? []), ...Object.values(values).flatMap((value) => value ?? [])]);
  const budget = new PageBudget(wanted);
  // The examples' pages come first, so that no other takes their room.
  const pages = await readPages([...wanted.keys()], corpus, flags, budget);
  const named = sources.filter((source) => !wanted.has(source));
  for (const [source, page] of await readPages(named, corpus, flags, budget)) pages.set(source, page);
  const examples = written.map(({ source, values }) => ({ page: pages.get(source) as Page, values }));
  const match = flags.only ?? patternFor([...pages.values()].map(({ url }) => url));
  const sampled = corpus && match && sources.length === 0 ? await sampleCrawl(corpus, [match].flat(), OTHER_PAGES, budget) : [];
  budget.report();
  const taught = new Set(examples.map(({ page }) => page));
  const others = [...pages.values(), ...sampled].filter(({ url }) => ![...taught].some((page) => page.url === url));
  const { schema, misses } = learnFromExamples(examples, spread(others, OTHER_PAGES));
  for (const { source, field, value, onPage } of misses) {
    const problem = onPage ? `is in ${source}, but no rule fits it and the other examples` : `was not found in ${source}`;
    warn(`${field}: ${JSON.stringify(value.slice(0, WIDEST_VALUE))} ${problem}.`);
  }
  if (!schema) {
    throw new DraglineError(
      'No example value was found. Copy each as the page shows it; if scripts draw the page, crawl it with --render.',
    );
  }
  return { schema: { match, ...schema }, pages: [...others, ...taught] };
}

async function fromPages(sources: string[], corpus: Corpus | null, flags: LearnFlags): Promise<Lesson> {
  if (sources.length === 0 && !corpus) {
    throw new UsageError(`There is no crawl in ${flags.dir} to learn from. Name some pages, or give --examples or --dir.`);
  }
  const budget = new PageBudget();
  const given =
    corpus && sources.length === 0
      ? await sampleCrawl(corpus, flags.only ?? [], MOST_PAGES, budget)
      : [...(await readPages(sources, corpus, flags, budget)).values()];
  budget.report();
  if (given.length === 0 && budget.wasOffered) throw new DraglineError('No page is small enough to learn from.');
  if (given.length === 0) throw new DraglineError(`The crawl has no HTML or JSON page${flags.only ? ' that --only matches' : ' yet'}.`);
  const { schema, pages } = learnFromPages(given);
  if (pages.length < given.length) {
    tell(`${pages.length} of ${given.length} pages share a template, such as ${pages[0].source}. The others were set aside.`);
  }
  if (!schema) throw new DraglineError('No fields were found. Name several different pages of one kind, or give --examples.');
  return { schema: { match: flags.only ?? patternFor(pages.map(({ url }) => url)), ...schema }, pages };
}

function save(schema: SchemaJson, file: string): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, formatSchema(schema));
  } catch (error) {
    throw new DraglineError(`Cannot write ${file} (${codeOf(error) ?? messageOf(error)}). Give --out another file.`);
  }
}

function clipped(value: unknown): string {
  const text =
    [value ?? []]
      .flat()
      .map((one) => (typeof one === 'object' ? JSON.stringify(one) : one))
      .join(', ') || '-';
  return text.length > WIDEST_VALUE ? `${text.slice(0, WIDEST_VALUE - 1)}…` : text;
}

async function preview({ schema: json, pages }: Lesson, flags: LearnFlags): Promise<void> {
  const schema = compileSchema(json);
  const report = new FillReport(schema.fields);
  const rows = pages.flatMap(({ source, document, json: response, url }) => {
    const records = schema.apply(response ?? document, url);
    report.add(records);
    return records.slice(0, PREVIEWED_RECORDS).map((record) => ({ source, record }));
  });
  for (const { source, record } of rows.slice(0, PREVIEWED_RECORDS)) {
    if (flags.json) {
      await printJson({ source, record });
      continue;
    }
    await printRecord({ source, ...Object.fromEntries(schema.fields.map((field) => [field, clipped(record[field])])) }, {});
    await printLine('');
  }
  tell(report.summary());
  tell(`Wrote ${plural(schema.fields.length, 'field')} to ${flags.out}${json.match ? `, for pages that match ${json.match}` : ''}.`);
}

function checkOut(out: string, inputs: string[]): void {
  if (fs.statSync(out, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`--out takes a file, and ${out} is a folder.`);
  if (inputs.some((input) => path.resolve(input) === path.resolve(out)))
    throw new UsageError(`--out would overwrite ${out}, which is an input.`);
}

export async function learn(named: string[], flags: LearnFlags): Promise<void> {
  const examples = flags.examples === undefined ? null : await readExamples(flags.examples);
  const inputs = [...named, ...(examples ?? []).map(({ source }) => source)];
  checkOut(flags.out, [...inputs, flags.examples ?? '']);
  const sources = spread([...new Set(named)], MOST_PAGES);
  if (named.length > MOST_PAGES) tell(`Using ${sources.length} of the ${plural(named.length, 'page')}.`);
  const corpus = inputs.length === 0 || inputs.some(isUrl) ? await openCrawlIfAny(flags) : null;
  try {
    const lesson = examples ? await fromExamples(examples, sources, corpus, flags) : await fromPages(sources, corpus, flags);
    save(lesson.schema, flags.out);
    await preview(lesson, flags);
  } finally {
    await corpus?.close();
  }
}
