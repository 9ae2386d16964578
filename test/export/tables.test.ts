import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { describe, expect, it } from 'vitest';
import { exportOptionsOf } from '../../src/api/crawl-export.ts';
import { openCorpus } from '../../src/corpus/open.ts';
import { DEFAULT_FIELDS } from '../../src/export/fields.ts';
import { writeTable } from '../../src/export/tables/write.ts';
import { draglineRows, launch } from '../support/command.ts';
import { scratch, scratchFile } from '../support/scratch.ts';
import { html, words } from '../support/web.ts';
import { crawled, typed } from './crawled.ts';

async function written(format, columns, rows, name = 'table', options = {}) {
  const out = path.join(scratch(), name);
  const batches = (async function* () {
    yield rows;
  })();
  const described = Object.entries(columns).map(([name, type]) => ({ name, type }));
  await writeTable(batches, described, { format, out, ...options });
  return fs.readFileSync(out);
}

describe('a table', () => {
  it('in CSV has no cell that a spreadsheet would run', async () => {
    const cells = ['=1+1', ' @x', '-x', -5, 'a;=1', 'two\r"lines"', ['=a'], false, null];
    const csv = await written(
      'csv',
      { '+name': 'text' },
      cells.map((cell) => ({ '+name': cell })),
    );
    expect(parse(csv).flat()).toEqual(["'+name", "'=1+1", "' @x", "'-x", '-5', 'a;=1', 'two\r"lines"', '["=a"]', 'false', '']);
    expect(String(csv)).toContain('"a;=1"');
  });

  it('in CSV for a database keeps every text as it is', async () => {
    const csv = await written('csv', { phone: 'text' }, [{ phone: '+44 1632' }, { phone: '=1' }], 'table', { formulaGuard: false });
    expect(parse(csv).flat()).toEqual(['phone', '+44 1632', '=1']);
  });

  it('in JSON Lines has every column, and nothing that a terminal would obey', async () => {
    const text = zlib.gunzipSync(await written('jsonl', { a: 'text', b: 'text' }, [{ c: 1, b: '\x1b\x9b\u2028' }], 'rows.gz'));
    expect(String(text)).toBe('{"a":null,"b":"\\u001b\\u009b\\u2028"}\n');
  });

  it('in Parquet keeps its types over several row groups, and may be empty', async () => {
    const columns = { text: 'text', n: 'integer', x: 'number', yes: 'boolean', at: 'time', list: 'json' };
    const full = { text: 'é'.repeat(4.1e6), n: 3, x: 0.5, yes: true, at: '2024-01-02T03:04:05.006Z', list: [1] };
    const { buffer: file } = new Uint8Array(await written('parquet', columns, [full, full, {}]));
    const rows = await parquetReadObjects({ file });
    expect(parquetMetadata(file).row_groups).toHaveLength(2);
    expect(rows.slice(1)).toEqual([
      { ...full, n: 3n, at: new Date(full.at), list: '[1]' },
      { text: null, n: null, x: null, yes: null, at: null, list: null },
    ]);
    expect(parquetMetadata(new Uint8Array(await written('parquet', columns, [])).buffer).schema).toHaveLength(7);
  });

  it('leaves the last file alone when it fails', async () => {
    const out = scratchFile('rows.jsonl', 'earlier');
    const failing = (async function* () {
      yield [{}];
      throw new Error('lost the store');
    })();
    await expect(writeTable(failing, [], { format: 'jsonl', out })).rejects.toThrow('lost the store');
    expect([fs.readdirSync(path.dirname(out)), fs.readFileSync(out, 'utf8')]).toEqual([['rows.jsonl'], 'earlier']);
  });
});

describe('a crawl', () => {
  const item = (i) => html(`Item ${i}`, [], `<p class="cost">$${i}.50</p><p>${words(i, 120)}</p>`);
  const shop = () => ({
    '/': `${html('Shop', ['/item/1', '/item/2', '/copy', '/a.png'])}<a rel="nofollow" href="/none">No such</a>`,
    '/item/1': item(1),
    '/item/2': item(2),
    '/copy': { body: item(2), delay: 200 },
    '/a.png': typed('image/png', 'picture'),
  });

  it('gives pages, links and records, filtered as asked', async () => {
    const { exported, url, dir } = await crawled(shop());
    const pages = await draglineRows('export', 'pages', '--dir', dir);
    expect(pages.map((row) => Object.keys(row))).toEqual(Array(6).fill(DEFAULT_FIELDS));
    expect((await exported('pages', { unique: true })).count).toBe(5);

    const some = await exported('pages', { fields: 'text, STATUS', only: ['/item/1', '*.png', '/typo'] });
    expect(some.rows()).toEqual(
      expect.arrayContaining([
        { text: expect.stringContaining(words(1, 120)), status: 200 },
        { text: null, status: 200 },
      ]),
    );
    expect([some.count, some.warnings]).toEqual([2, [expect.stringContaining('"/typo" matched no page')]]);

    expect((await exported('links')).rows().at(-1)).toEqual({ from: url(), to: url('/none'), text: 'No such', nofollow: true });

    const schema = scratchFile(
      'schema.json',
      JSON.stringify({ match: '/item/', fields: { price: { css: '.cost', type: 'number' }, sku: '.sku' } }),
    );
    const records = await exported('records', { schema, name: 'records.csv' });
    expect(parse(records.read()).sort()).toEqual([
      [url('/item/1'), '1.5', ''],
      [url('/item/2'), '2.5', ''],
      ['url', 'price', 'sku'],
    ]);
    expect([records.told, records.warnings]).toEqual([[expect.stringMatching(/price +100%/)], [expect.stringContaining('"sku" is empty')]]);

    for (const wrong of [{ fields: 'titel' }, { format: 'xml' }, { since: '2024-02-30' }, { since: 'c1' }, { out: dir }]) {
      await expect(exported('pages', wrong)).rejects.toMatchObject({ name: 'UsageError' });
    }
  });

  it('is exported as it ends, by fields or by a schema, which are checked before any request', async () => {
    const out = path.join(scratch(), 'rows.csv');
    const schema = scratchFile('schema.json', JSON.stringify({ match: '/item/1', fields: { price: { css: '.cost', type: 'number' } } }));
    const { crawl, dir } = await crawled(shop());
    await crawl('--schema', schema, '--fields', 'price,status', '--out', out);
    expect(parse(fs.readFileSync(out))).toEqual([
      ['price', 'status'],
      ['1.5', '200'],
    ]);
    expect((await crawl('--fields', 'title,headers.content-type')).stdout).toContain('{"title":null,"headers.content-type":"image/png"}');
    for (const wrong of [{ fields: 'product.prise' }, { schema, fields: 'cost' }, { schema: {} }, { format: 'wacz', out: dir, schema }]) {
      await expect(exportOptionsOf(wrong)).rejects.toMatchObject({ name: 'UsageError' });
    }
  });

  it('gives each variant of a product once, at however many addresses it is', async () => {
    const offers = ['S', 'L'].map((name, i) => ({ name, sku: `007-${name}`, price: 12 + i }));
    const markup = `<script type="application/ld+json">${JSON.stringify({ '@type': 'Product', name: 'Socks', offers })}</script>`;
    const [socks, bike] = [html('Socks', [], markup), html('Bike', [], '<p class="price">$90</p><button>Buy now</button>')];
    const site = { '/socks': socks, '/sale/socks': socks, '/ad/one': bike, '/ad/two': bike };
    site['/'] = html('Shop', Object.keys(site));
    const { exported, crawl } = await crawled(site);
    const { rows, told, cursor } = await exported('products', { fields: 'name,variant,price,depth' });
    expect(rows().map(Object.values).sort()).toEqual([
      ['Bike', null, 90, 1],
      ['Bike', null, 90, 1],
      ['Socks', 'L', 13, 1],
      ['Socks', 'S', 12, 1],
    ]);
    expect(told).toEqual(['Found a product on 4 of 5 pages. Left out 2 rows that an earlier page gave too.']);

    site['/socks'] = socks.replace('"price":13', '"price":11');
    site['/ad/one'] = `${bike}<p>Seen by many people today.</p>`;
    await crawl('--refresh');
    expect((await exported('products', { fields: 'price', since: cursor })).rows()).toEqual([{ price: 12 }, { price: 11 }]);
  });

  it('gives what is newer than a cursor, a time or a duration', async () => {
    const site = shop();
    const { exported, crawl, url, dir } = await crawled(site);
    const [, cursor] = /--since (\S+)/.exec((await launch(['export', 'pages', '--dir', dir]).ended).stderr);
    site['/item/1'] = item(3);
    await crawl('--refresh');
    const changed = await exported('pages', { since: cursor, fields: ['url', 'change'] });
    expect(changed.rows()).toEqual([{ url: url('/item/1'), change: 'changed' }]);
    const counts = [];
    for (const since of [changed.cursor, '2999-01-01 10:00', '2001-01-01', '1h']) counts.push((await exported('pages', { since })).count);
    expect(counts).toEqual([0, 0, 6, 6]);
  });

  it('keeps the order on threads, where a damaged page fails alone', async () => {
    const paths = Array.from({ length: 20 }, (_, i) => `/${i}`);
    const bulky = (at) => `${html(at)}<!--${' '.repeat(at.endsWith('5') ? 9e6 : 1e5)}-->`;
    const { exported, url, dir } = await crawled(({ url: at }) =>
      at === '/' ? html('/', paths) : paths.includes(at) ? bulky(at) : undefined,
    );
    const corpus = await openCorpus({ dir });
    const [{ page }] = await corpus.store.lookup([url('/7')]);
    await corpus.close();
    const file = fs.openSync(path.join(corpus.archive, page.record.file), 'r+');
    fs.writeSync(file, 'damage', page.record.offset + 100);
    fs.closeSync(file);

    const heavy = await exported('pages', { fields: 'title,text' });
    const titles = (await exported('pages', { fields: 'title' })).rows().map(({ title }) => title);
    expect(heavy.rows()).toEqual(titles.map((title) => ({ title, text: title === '/7' ? null : expect.stringContaining(words(title)) })));
    expect(heavy.warnings).toEqual([expect.stringMatching(/\/7: .* damaged/)]);

    fs.rmSync(corpus.archive, { recursive: true });
    await expect(exported('links')).rejects.toThrow(/No page could be exported.* missing/);
  });
});
