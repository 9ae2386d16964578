import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { haveChromium } from '../support/chromium.ts';
import { dragline, draglineRows, launch } from '../support/command.ts';
import { scratchFile } from '../support/scratch.ts';
import { serveWeb, words } from '../support/web.ts';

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

it('prints CSV, or the Markdown alone, of the content that was chosen', async () => {
  const source = scratchFile('a.html', `<h1>Menu</h1>${PAGE}`);
  const schema = scratchFile('s.json', JSON.stringify({ each: 'li', fields: { title: 'b', price: { css: 'i', type: 'number' } } }));
  const printed = async (...flags) => (await dragline('extract', source, ...flags)).stdout;
  expect(await printed('--format', 'csv', '--schema', schema, '--fields', 'title')).toBe(
    `source,title,record.title,price\n${source},Café,Tea,2.5\n${source},Café,Cake,\n`,
  );
  expect(await printed(source, '--format', 'markdown', '--content', 'ul', '--omit', 'i')).toBe(
    '- **Tea**\n- **Cake**\n\n- **Tea**\n- **Cake**\n',
  );
  for (const wrong of [['--format', 'xml'], ['--format', 'markdown', '--fields', 'title'], ['--content', 'p['], ['--render']]) {
    expect(await launch(['extract', source, ...wrong]).ended).toMatchObject({ code: 2, stdout: '' });
  }
});

it('takes a saved .md file for Markdown, whatever it begins with', async () => {
  const files = [scratchFile('README.md', '<h1 align="center">Hello</h1>'), scratchFile('a.txt', 'words'), scratchFile('a', 'words')];
  const rows = await draglineRows('extract', ...files, '--fields', 'contentType');
  expect(rows.map((row) => row.contentType)).toEqual(['text/markdown', 'text/plain', 'text/html']);
});

it.skipIf(!haveChromium())('points to --render for a page that scripts draw, and then renders it', async () => {
  const script = `document.querySelector('main').innerHTML = '<p>${words('app')}</p>'`;
  const web = await serveWeb({
    'a.test': {
      '/': '<!doctype html><title>App</title><main></main><script src="/app.js"></script>',
      '/app.js': { headers: { 'content-type': 'text/javascript' }, body: script },
    },
  });
  const flags = [web.url('a.test'), '--format', 'markdown', '--delay', 0, '--dns', web.dns];
  expect(await dragline('extract', ...flags)).toMatchObject({ stdout: '', stderr: expect.stringContaining('--render') });
  expect(await dragline('extract', '--render', ...flags)).toMatchObject({ stdout: `${words('app')}\n`, stderr: '' });
});
