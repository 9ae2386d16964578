// A directory: one row for each row of the seeds, with the best that the pages of its site have for each field.
import { formatCount, plural } from '../../base/units.ts';
import { Inputs } from '../../corpus/inputs.ts';
import { mayBeHtml } from '../../scan/kinds.ts';
import type { StoredPage } from '../../store/reader.ts';
import { isInShare } from '../../store/share.ts';
import { fieldPaths, withParts } from '../field-paths.ts';
import type { Column, Row } from '../fields.ts';
import type { ExportRun } from '../run.ts';
import { withScratch } from '../scratch.ts';
import { isSuccess, unhurried } from '../selection.ts';
import { type Destination, writeTable } from '../tables/write.ts';
import { workOn } from '../work.ts';
import { Sites } from './sites.ts';
import { TALLY_TABLES, Tally } from './tally.ts';

const DEFAULT_COLUMNS: Column[] = [
  { name: 'seed', type: 'text' },
  { name: 'name', type: 'text' },
  { name: 'address', type: 'text' },
  { name: 'phone', type: 'text' },
  { name: 'openingHours', type: 'json' },
];
const COLUMNS: Column[] = [...DEFAULT_COLUMNS, { name: 'input', type: 'json' }, { name: 'error', type: 'text' }];

/** How many rows have each field. */
class Summary {
  private readonly counts = { rows: 0, phone: 0, address: 0, openingHours: 0, error: 0 };

  add(row: Row): Row {
    this.counts.rows++;
    for (const field of ['phone', 'address', 'openingHours', 'error'] as const) if (row[field]) this.counts[field]++;
    return row;
  }

  lines(): string[] {
    const { rows, phone, address, openingHours, error } = this.counts;
    const [phones, addresses, hours] = [phone, address, openingHours].map((count) => formatCount(count));
    const filled = `Of ${plural(rows, 'row')}, ${phones} with a phone, ${addresses} with an address and ${hours} with hours.`;
    return error > 0 ? [filled, `For ${formatCount(error)} no page was read. The field error says why.`] : [filled];
  }
}

export async function exportBusinesses(run: ExportRun, asked: string | string[] | undefined, destination: Destination): Promise<number> {
  const columns = fieldPaths(asked ?? DEFAULT_COLUMNS.map(({ name }) => name), COLUMNS, 'A business');
  const { corpus, selection } = run;
  const inputs = await Inputs.open(corpus.store);
  const sites = await Sites.open(corpus.store, inputs);
  // A part has whole sites.
  const isOurs = (id: string): boolean => !selection.share || isInShare(id, selection.share);
  const isWanted = (page: StoredPage): boolean => {
    const site = isSuccess(page) && mayBeHtml(page.contentType) ? sites.ofPage(page) : null;
    return site !== null && isOurs(site.id);
  };

  return withScratch(TALLY_TABLES, async (scratch) => {
    const [tally, summary] = [new Tally(scratch), new Summary()];
    for await (const results of workOn(run, selection.everyPart().pages(isWanted), { what: 'businesses' })) {
      for (const { item: page, value } of results) {
        const site = value && sites.ofPage(page);
        if (value && site) tally.add(site.id, value, site.bonus);
      }
    }
    async function* rows(): AsyncGenerator<Row[]> {
      for await (const batch of unhurried(inputs.rows())) {
        yield batch.flatMap<Row>(({ seed, input }) => {
          const site = sites.ofSeed(seed);
          const error = site ? site.error : 'no-url';
          return isOurs(site?.id ?? JSON.stringify(input)) ? summary.add({ seed, ...tally.businessOf(site?.id), input, error }) : [];
        });
      }
    }
    const count = await writeTable(withParts(rows(), columns, run.warn), columns, destination);
    for (const line of summary.lines()) run.tell(line);
    return count;
  });
}
