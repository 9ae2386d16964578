// Any of the dashboard's lists as a table: it is read slice by slice, as the screen reads it, to its end.
import { UsageError } from '../../base/errors.ts';
import { formatCount, plural } from '../../base/units.ts';
import type { Column, ColumnType, Row } from '../../export/fields.ts';
import { DEEPEST_RESULT } from '../../search/ranking.ts';
import { checked, type Endpoint } from '../endpoint.ts';
import type { Slice } from '../shapes.ts';
import type { Gauge } from './gauge.ts';
import type { ListOrder, Made } from './shapes.ts';

/** Each list's columns, which are text unless they say otherwise. A dot leads into a value. */
const LISTS: Record<string, string> = {
  pages: 'url status:integer error detail title contentType bytes:integer fetchedAt:time redirect duplicateOf',
  search: 'url title snippet score:number',
  changes: 'url title change field old new at:time',
  links: 'url title status:integer error',
  places: 'type problem url detail page href text',
  traps: 'url reason detail count:integer',
  skipped: 'url reason detail via',
  hosts: `origin address queued:integer fetched:integer failed.count:integer failed.reason skipped.count:integer skipped.reason
    retrying.count:integer retrying.reason others.queued:integer others.fetched:integer crawlDelay:integer paused:boolean`,
};

function columnsOf(list: string): Column[] {
  return LISTS[list].split(/\s+/).map((written) => {
    const [name, type = 'text'] = written.split(':');
    return { name, type: type as ColumnType };
  });
}

function cellOf(row: Row, { name, type }: Column): unknown {
  const value = name.split('.').reduce<unknown>((whole, part) => (whole as Row | null | undefined)?.[part], row);
  return type === 'time' && typeof value === 'number' ? new Date(value).toISOString() : value;
}

export async function writeList(
  endpoints: Endpoint[],
  { list, params, format = 'csv' }: ListOrder,
  out: string,
  gauge: Gauge,
): Promise<Made> {
  const found = Object.hasOwn(LISTS, list) && endpoints.find(({ method, path }) => method === 'get' && path === `/ui/${list}`);
  if (!found) throw new UsageError(`There is no list "${list}".`);
  const endpoint: Endpoint = found;
  const columns = columnsOf(list);
  const warnings: string[] = [];

  async function* batches(): AsyncGenerator<Row[]> {
    // Only the first slice brings an index up to date, and `whole` asks for large slices.
    let [place, done]: [Row | null, number] = [{ fresh: '1' }, 0];
    while (place) {
      const input = checked(endpoint, { ...params, ...place, whole: '1' });
      const { rows, next, total } = (await endpoint.answer(input, new AbortController().signal)) as Slice<Row>;
      yield rows.map((row) => Object.fromEntries(columns.map((column) => [column.name, cellOf(row, column)])));
      done += rows.length;
      gauge.report('rows', done, total ? done / total : undefined);
      place = next === null ? null : { after: next };
    }
  }
  const { writeTable } = await import('../../export/tables/write.ts');
  const count = await writeTable(batches(), columns, { format, out, warn: (message) => warnings.push(message) });
  if (list === 'search' && count >= DEEPEST_RESULT)
    warnings.push(`A search gives its best ${formatCount(DEEPEST_RESULT)} pages, and no more.`);
  return { contents: plural(count, 'row'), warnings };
}
