import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { draglineRows, launch } from '../support/command.ts';
import { scratchFile } from '../support/scratch.ts';
import { serveWeb } from '../support/web.ts';

const PAGE = '<meta charset="windows-1252"><title>Café</title><ul><li><b>Tea</b> <i>$2.50</i><li><b>Cake</b></ul>';
const rowsIn = (stdout) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

it('reads a page however it was saved', async () => {
  const bodies = [PAGE, gzipSync(PAGE), Buffer.from(PAGE, 'latin1'), `\ufeff${PAGE}`, Buffer.from(`\ufeff${PAGE}`, 'utf16le')];
  const files = bodies.map((body) => scratchFile('page', body));
  expect(await draglineRows('extract', ...files)).toEqual(files.map((source) => ({ source, title: 'Café', text: 'Tea $2.50\nCake' })));
});

it('goes on past bad sources, in order, and obeys robots.txt', async () => {
  const robots = { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /private' };
  const answers = { '/robots.txt': robots, '/a': { body: '<title>A</title><a href="/b">b</a>' } };
  const web = await serveWeb({ 'a.test': (request) => answers[request.url] });
  const [file, picture] = [scratchFile('a.html', PAGE), scratchFile('a.gif', 'GIF89a')];
  const [found, missing, forbidden] = ['/a', '/none', '/private'].map((path) => web.url('a.test', path));
  const sources = ['none.html', missing, file, picture, 'http://', forbidden, found];
  const { code, stdout, stderr } = await launch(['extract', ...sources, '--fields', 'title', '--delay', 0, '--dns', web.dns]).ended;
  expect(rowsIn(stdout)).toEqual([
    { source: file, title: 'Café' },
    { source: found, title: 'A' },
  ]);
  expect(stderr).toMatch(/no file none.html.*404.*image\/gif.*not a valid URL.*robots/s);
  expect(code).toBe(2);
  expect(web.paths().sort()).toEqual(['/a', '/none']);
});

it('prints a line for each record, and how often each field was filled', async () => {
  const source = scratchFile('a.html', PAGE);
  const schema = scratchFile(
    's.json',
    JSON.stringify({ each: 'li', fields: { name: 'b', price: { css: 'i', type: 'number' }, sku: 'u' } }),
  );
  const { code, stdout, stderr } = await launch(['extract', source, '--schema', schema]).ended;
  expect(rowsIn(stdout)).toEqual([
    { source, record: { name: 'Tea', price: 2.5, sku: null } },
    { source, record: { name: 'Cake', price: null, sku: null } },
  ]);
  expect(stderr).toMatch(/price +50%.*"sku" is empty/s);
  expect(code).toBe(0);
});

it('names the fields that there are', async () => {
  const { code, stderr } = await launch(['extract', 'a.html', '--fields', 'text,colour']).ended;
  expect([code, stderr]).toEqual([2, expect.stringMatching(/"colour".*markdown/)]);
});
