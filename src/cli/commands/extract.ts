import type { Command } from 'commander';
import { messageOf, UsageError } from '../../base/errors.ts';
import type { PageSource, PageView } from '../../extract/page-view.ts';
import { addCommand, collect } from '../common.ts';
import { printJson, tell, warn } from '../output.ts';
import type { FetchFlags } from '../sources.ts';

interface ExtractFlags extends FetchFlags {
  fields?: string;
  schema?: string;
}

const FIELDS: Record<string, (view: PageView, page: PageSource) => unknown> = {
  url: (_, page) => page.url,
  contentType: (view) => view.mediaType,
  bytes: (_, page) => page.body.length,
  headers: (_, page) => page.headers,
  title: (view) => view.title(),
  html: (view) => (view.isHtml ? view.html() : null),
  text: (view) => view.text(),
  markdown: (view) => view.markdown(),
  links: (view) => view.links(),
  meta: (view) => view.meta(),
  structured: (view) => view.structured(),
  product: (view) => view.product(),
  business: (view) => view.business(),
};
const FIELD_NAMES = Object.keys(FIELDS).join(', ');

function chosenFields({ fields, schema }: ExtractFlags): string[] {
  if (fields === undefined) return schema === undefined ? ['title', 'text'] : [];
  const names = fields.split(',').map((name) => name.trim());
  const unknown = names.find((name) => name !== 'source' && !Object.hasOwn(FIELDS, name));
  if (unknown !== undefined) throw new UsageError(`--fields has no "${unknown}". It takes any of: ${FIELD_NAMES}.`);
  return names.filter((name) => name !== 'source');
}

function reportFailure(error: Error): void {
  tell(`dragline: ${error.message}`);
  process.exitCode = Math.max(Number(process.exitCode ?? 0), error instanceof UsageError ? 2 : 1);
}

async function extract(sources: string[], flags: ExtractFlags): Promise<void> {
  const fields = chosenFields(flags);
  const { readSources } = await import('../sources.ts');
  const { PageView } = await import('../../extract/page-view.ts');
  const { FillReport, loadSchema } = await import('../../extract/schema/index.ts');
  const schema = flags.schema === undefined ? null : await loadSchema(flags.schema);
  const report = new FillReport(schema?.fields ?? []);
  let isAnyRead = false;

  const rowsOf = (source: string, page: PageSource): object[] => {
    const view = new PageView(page);
    const row = { source, ...Object.fromEntries(fields.map((name) => [name, FIELDS[name](view, page)])) };
    if (!schema) return [row];
    const records = schema.apply(view.document(), page.url);
    report.add(records);
    return records.map((record) => ({ ...row, record }));
  };
  for await (const result of readSources(sources, flags)) {
    if ('error' in result) {
      reportFailure(result.error);
      continue;
    }
    try {
      for (const row of rowsOf(result.source, result)) await printJson(row);
      isAnyRead = true;
    } catch (error) {
      reportFailure(new Error(`Cannot extract from ${result.source}: ${messageOf(error)}`));
    }
  }
  if (!schema || !isAnyRead) return;
  tell(report.summary());
  for (const warning of report.warnings()) warn(warning);
}

export function registerExtract(program: Command): void {
  addCommand(program, 'extract <file|url...>', 'read content or records from single pages, with no crawl', [
    'extract https://example.org/news/1 --fields title,markdown,meta',
    'extract saved/*.html.gz --schema products.json',
  ])
    .option('--fields <a,b>', `any of ${FIELD_NAMES} (default: title,text)`)
    .option('--schema <file>', "print the schema's records, one a line")
    .option('--delay <time>', 'the pause between requests to a host (default: 2s)')
    .option('--dns <ip[:port]>', 'ask only this resolver; repeatable', collect)
    .action(extract);
}
