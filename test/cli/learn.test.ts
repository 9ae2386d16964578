import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { dragline, draglineRows, launch } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { HURRY, html, serveWeb, words } from '../support/web.ts';

const item = (i) => html('Item', [], `<h2>${words(i, 2)}</h2><dl><dt>Price<dd>$${10 + i}.50</dl><p>${words(`about ${i}`)}</p>`);
const ITEMS = Array.from({ length: 8 }, (_, i) => `/item/${i}`);

test('learns from a crawl, with examples and without, and sends no request', async () => {
  const pages = Object.fromEntries(ITEMS.map((url, i) => [url, item(i)]));
  const web = await serveWeb({
    'shop.test': { '/': html('Shop', [...ITEMS, '/old']), '/old': { status: 301, headers: { location: '/item/3' } }, ...pages },
  });
  const dir = scratch();
  const [schema, examples] = ['schema.json', 'examples.jsonl'].map((name) => path.join(dir, name));
  await dragline('crawl', web.url('shop.test'), '--dir', dir, '--dns', web.dns, ...HURRY);
  const asked = web.requests.length;

  await dragline('learn', '--dir', dir, '--out', schema);
  const records = await draglineRows('export', 'records', '--dir', dir, '--schema', schema);
  expect(records.map(({ price }) => price).sort()).toEqual(ITEMS.map((_, i) => 10.5 + i));

  fs.writeFileSync(examples, JSON.stringify({ source: web.url('shop.test', '/old'), values: { cost: '$13.50' } }));
  const preview = await draglineRows('learn', '--dir', dir, '--examples', examples, '--out', schema, '--json');
  expect(JSON.parse(fs.readFileSync(schema, 'utf8'))).toEqual({ match: '*/item/*', fields: { cost: { label: 'Price', omit: 'del, s' } } });
  expect(preview.map(({ record }) => record.cost)).toEqual(Array(3).fill(expect.stringMatching(/^\$1\d\.50$/)));
  expect(web.requests).toHaveLength(asked);
});

test('reads examples as Windows saves them, finds their files beside them, and names what it could not find', async () => {
  const dir = scratch();
  const examples = path.join(dir, 'examples.jsonl');
  fs.writeFileSync(path.join(dir, 'one.html'), item(1));
  fs.writeFileSync(examples, `\ufeff${JSON.stringify({ source: 'one.html', values: { price: 11.5, colour: 'grün' } })}\r\n`, 'utf16le');
  const { stdout, stderr } = await dragline('learn', '--examples', examples, '--out', path.join(dir, 'new', 'schema.json'));
  expect(stdout).toMatch(/price +11\.50/);
  expect(stderr).toContain('colour: "grün" was not found in');
});

test.each([
  [['--out', 's.json'], 2, 'There is no crawl'],
  [['missing.html', '--out', 's.json'], 2, 'missing.html'],
  [['page.html', '--out', 'page.html'], 2, 'would overwrite'],
  [['page.html', '--out', 's.json'], 1, 'No fields were found'],
])('learn %j exits with %i and writes nothing', async (args, code, message) => {
  const cwd = scratch();
  fs.writeFileSync(path.join(cwd, 'page.html'), '<p>Hello');
  expect(await launch(['learn', ...args], { cwd }).ended).toMatchObject({ code, stderr: expect.stringContaining(message) });
  expect(fs.readdirSync(cwd)).toEqual(['page.html']);
});

const stockRow = (_, i) => `\n<tr><td class="code">K-${i}</td><td class="place">Bay ${i * 7}</td></tr>`;
const stock = (rows) => `<table><tr><th>Code<th>Place</tr>${Array.from({ length: rows }, stockRow).join('')}</table>`;

test('learns from the ends of a long table and from the examples in its middle, a schema that reads all of it', async () => {
  const cwd = scratch();
  const examples = [1500, 1600].map((i) => JSON.stringify({ source: 'stock.html', values: { code: `K-${i}`, place: `Bay ${i * 7}` } }));
  fs.writeFileSync(path.join(cwd, 'stock.html'), stock(3000));
  fs.writeFileSync(path.join(cwd, 'examples.jsonl'), examples.join('\n'));
  const { stderr } = await launch(['learn', '--examples', 'examples.jsonl', '--out', 's.json'], { cwd }).ended;
  expect(stderr).toMatch(/ends of the long lists.*\b203 records/s);
  const rows = await draglineRows('extract', path.join(cwd, 'stock.html'), '--schema', path.join(cwd, 's.json'));
  expect([rows.length, rows[2000].record]).toEqual([3000, { code: 'K-2000', place: 'Bay 14000' }]);
});

test('a page that is too large to learn from is left out by name', async () => {
  const cwd = scratch();
  const nested = (depth) => (depth === 0 ? 'x' : `<div>${nested(depth - 1)}</div>`.repeat(40));
  fs.writeFileSync(path.join(cwd, 'huge.html'), nested(3));
  fs.writeFileSync(path.join(cwd, 'stock.html'), stock(10));
  const { code, stderr } = await launch(['learn', 'huge.html', 'stock.html', '--out', 's.json'], { cwd }).ended;
  expect([code, stderr]).toEqual([0, expect.stringMatching(/huge\.html was left out.*limit of 100,000/)]);
});
