// `export products`: a row for each variant of each product.
import { createHash } from 'node:crypto';
import { formatCount, plural } from '../../base/units.ts';
import type { Result } from '../../corpus/work/pool.ts';
import type { ProductRow } from '../../extract/product/table.ts';
import { mayBeHtml } from '../../scan/kinds.ts';
import type { StoredPage } from '../../store/reader.ts';
import type { Column, ColumnType } from '../fields.ts';
import type { ExportRun } from '../run.ts';
import { type Scratch, withScratch } from '../scratch.ts';
import { isSuccess } from '../selection.ts';
import { workOn } from '../work.ts';
import { itemColumns, itemRows } from './items.ts';
import { type Destination, writeTable } from './write.ts';

const TYPES: Record<keyof ProductRow, ColumnType> = {
  name: 'text',
  price: 'number',
  currency: 'text',
  sku: 'text',
  gtin: 'text',
  brand: 'text',
  image: 'text',
  images: 'json',
  rating: 'number',
  availability: 'text',
  variant: 'text',
};
const COLUMNS: Column[] = Object.entries(TYPES).map(([name, type]) => ({ name, type }));

/** A shop shows one product at many addresses: in each category, and for each variant. Each of them lists all the variants. */
class Repeats {
  pages = 0;
  products = 0;
  leftOut = 0;

  /** With `bySeed`, each seed gets its own rows. */
  constructor(
    private readonly scratch: Scratch,
    private readonly bySeed: boolean,
  ) {}

  async *without(results: AsyncIterable<Result<StoredPage, ProductRow[]>[]>): AsyncGenerator<Result<StoredPage, ProductRow[]>[]> {
    for await (const batch of results) yield batch.map((result) => ({ ...result, value: this.newRows(result.item, result.value) }));
  }

  private newRows(page: StoredPage, rows: ProductRow[] = []): ProductRow[] {
    const keys = rows.map((row) => this.keyOf(page, row));
    // The variants of one page are all different, even if nothing here tells them apart.
    const fresh = rows.filter((_, i) => !this.scratch.statement('SELECT 1 FROM seen WHERE key = ?').get(keys[i]));
    for (const key of keys) this.scratch.statement('INSERT OR IGNORE INTO seen VALUES (?)').run(key);
    this.pages++;
    this.products += Number(rows.length > 0);
    this.leftOut += rows.length - fresh.length;
    return fresh;
  }

  /** Two advertisements may have one name and one price. So without a code, the pages must be the same too. */
  private keyOf(page: StoredPage, { name, price, currency, sku, gtin, availability, variant }: ProductRow): string {
    const place = (sku ?? gtin) === null ? (page.canonical ?? page.url).replace(/[?&]variant=[^&]*$/, '') : new URL(page.url).host;
    const values = [this.bySeed && page.seed, place, name, price, currency, sku, gtin, availability, variant];
    return createHash('sha1').update(JSON.stringify(values)).digest('base64');
  }
}

export function exportProducts(run: ExportRun, fields: string | string[] | undefined, destination: Destination): Promise<number> {
  const columns = itemColumns(fields, COLUMNS, 'A product');
  const bySeed = columns.some(({ field }) => field === 'seed' || field === 'input');
  run.selection.criteria = { products: true, recordsOnly: true };
  const pages = run.selection.pages((page) => isSuccess(page) && mayBeHtml(page.contentType));
  return withScratch('CREATE TABLE seen (key TEXT PRIMARY KEY) WITHOUT ROWID', async (scratch) => {
    const repeats = new Repeats(scratch, bySeed);
    const results = repeats.without(workOn(run, pages, { what: 'products' }));
    const count = await writeTable(
      itemRows(run, results, columns, (rows) => rows),
      columns,
      destination,
    );
    const repeated = repeats.leftOut > 0 ? ` Left out ${plural(repeats.leftOut, 'row')} that an earlier page gave too.` : '';
    run.tell(`Found a product on ${formatCount(repeats.products)} of ${plural(repeats.pages, 'page')}.${repeated}`);
    if (repeats.pages > 0 && repeats.products === 0)
      run.tell(
        'A list of products gives no rows: crawl their own pages too, or use "dragline learn". If scripts draw them, crawl with --render auto.',
      );
    return count;
  });
}
