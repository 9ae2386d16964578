// `export chunks`: each page's Markdown in pieces of a bounded size.
import { parseCount } from '../../base/units.ts';
import { possibleKindOf } from '../../scan/kinds.ts';
import { isFailure } from '../../store/change.ts';
import type { StoredPage } from '../../store/reader.ts';
import type { Column, Row } from '../fields.ts';
import type { ExportRun } from '../run.ts';
import { isIndexable, isSuccess } from '../selection.ts';
import { Shortfalls } from '../shortfalls.ts';
import { type Destination, writeTable } from '../tables/write.ts';
import { proseOf, workOn } from '../work.ts';

const DEFAULT_SIZE = 2000;
const LEAST_SIZE = 100;
const MOST_SIZE = 10_000_000;

const COLUMNS: Column[] = [
  { name: 'id', type: 'text' },
  { name: 'url', type: 'text' },
  { name: 'title', type: 'text' },
  { name: 'headings', type: 'json' },
  { name: 'markdown', type: 'text' },
];

const hasChunks = (page: StoredPage): boolean => isSuccess(page) && isIndexable(page) && possibleKindOf(page) !== null;

export async function exportChunks(run: ExportRun, asked: string | number | undefined, destination: Destination): Promise<number> {
  const size = parseCount(asked ?? DEFAULT_SIZE, '--size', LEAST_SIZE, MOST_SIZE);
  const { selection } = run;
  selection.criteria.markdown = true;
  /** An earlier export may have given chunks of it. A page that is only failing keeps them. */
  const mayHaveHadChunks = (page: StoredPage): boolean => selection.since !== undefined && page.change !== 'new' && !isFailure(page);

  const shortfalls = new Shortfalls(run.choice);
  const pages = selection.pages((page) => page.kind === 'page' && (selection.since !== undefined || hasChunks(page)));
  const results = workOn(run, pages, { what: 'chunks', size, prose: await proseOf(run) }, (page) => Number(hasChunks(page)));
  async function* rows(): AsyncGenerator<Row[]> {
    for await (const batch of results) {
      yield batch.flatMap(({ item: page, value, failure }) => {
        if (value) shortfalls.note(page.url, value.shortfall);
        if (value && value.rows.length > 0) return value.rows;
        return !failure && mayHaveHadChunks(page) ? [{ url: page.url, headings: [] }] : [];
      });
    }
  }
  const count = await writeTable(rows(), COLUMNS, destination);
  for (const line of shortfalls.summary()) run.tell(line);
  return count;
}
