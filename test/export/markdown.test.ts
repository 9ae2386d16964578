import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { open } from '../../src/index.ts';
import { draglineRows } from '../support/command.ts';
import { crawlOf, eventually } from '../support/crawl.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb, words } from '../support/web.ts';
import { crawled, filesIn, typed } from './crawled.ts';

const page = (title, body) => `<!doctype html><title>${title}</title><main><h1>${title}</h1><p>${words(title, 80)}</p>${body}</main>`;
const linking = (...hrefs) => `<p>${words(String(hrefs), 40)} ${hrefs.map((href) => `<a href="${href}">see</a>`).join(' and ')}</p>`;
const linksIn = (markdown) => Array.from(markdown.matchAll(/\[see\]\((.*?)\)/g), ([, link]) => link);

it('leads a link to an id to the heading of its section, also in the file of an earlier export', async () => {
  const section = (heading, id) => `<h2>${heading}</h2><p>${words(id, 40)} <span id="${id}">here</span></p>`;
  const hrefs = ['/api#open', '/api#again', '/old#gr%C3%B6%C3%9Fe', '/api#unknown', '/api', '/#own', '/missing#open'];
  const site = {
    '/': page('Home', linking(...hrefs) + section('Own part', 'own')),
    '/old': { status: 301, headers: { location: '/api' } },
    '/api': page('API', section('Opening a <code>file</code>', 'open') + section('Opening a file', 'again') + section('Maße?', 'größe')),
  };
  const { exported, crawl, host, url } = await crawled(site);
  const { out, read, cursor } = await exported('markdown');
  const links = ['api.md#opening-a-file', 'api.md#opening-a-file-1', 'api.md#maße', 'api.md', 'api.md', '#own-part', url('/missing#open')];
  expect(linksIn(read(`${host}/index.md`))).toEqual(links);

  site['/'] = site['/'].replace('</main>', '<p>Revised</p></main>');
  await crawl('--refresh');
  for (const filter of [{ since: cursor }, { only: '/$' }]) {
    fs.rmSync(path.join(out, host, 'index.md'));
    const { count } = await exported('markdown', { out, ...filter });
    expect([count, linksIn(read(`${host}/index.md`))]).toEqual([1, links]);
  }
});

it("gives a folder's page one file under both its URLs, unless they differ", async () => {
  const twice = page('Same', '');
  const site = {
    '/': page('Home', linking('/a/', '/a/index.html', '/b/', '/b/index.html')),
    '/a/': twice,
    '/a/index.html': `${twice}<!-- made at noon -->`,
    '/b/': page('One', ''),
    '/b/index.html': { body: page('Another', ''), delay: 100 },
  };
  const { exported, host } = await crawled(site);
  const { out, read, count } = await exported('markdown');
  const links = ['a/index.md', 'a/index.md', 'b/index.md', expect.stringMatching(/^b\/index-\w{8}\.md$/)];
  expect([count, linksIn(read(`${host}/index.md`))]).toEqual([4, links]);

  const before = filesIn(out);
  for (const only of ['/a/$', '/a/index.html', '/$']) await exported('markdown', { out, only });
  expect([filesIn(out), linksIn(read(`${host}/index.md`))]).toEqual([before, links]);
});

it('has the same documents in every view', async () => {
  const xhtml = `<html xmlns="http://www.w3.org/1999/xhtml"><head><title>X</title></head><body><p>aardvark ${words('x')} <a href="/">up</a></p></body></html>`;
  const site = {
    '/': html('home', ['/page', '/data', '/notes.txt', '/readme.md', '/a.png']),
    '/page': typed('application/xml', xhtml),
    '/data': typed('application/xml', '<data><p>aardvark <a href="/">up</a></p></data>'),
    '/notes.txt': typed('text/plain', 'aardvark notes'),
    '/readme.md': typed('text/markdown', 'aardvark readme'),
    '/a.png': typed('image/png', 'aardvark'),
  };
  const { exported, host, url, dir } = await crawled(site);
  const documents = ['/notes.txt', '/page', '/readme.md'].map(url);
  const urls = (rows) => rows.map((row) => row.url).sort();
  expect(urls(await draglineRows('search', 'aardvark', '--dir', dir, '--json'))).toEqual(documents);
  const rows = (await exported('pages', { fields: 'url,text,headers' })).rows();
  expect(urls(rows.filter(({ text }) => text?.includes('aardvark')))).toEqual(documents);
  expect(rows.filter(({ headers }) => headers['content-type'])).toHaveLength(6);
  expect(filesIn(path.join((await exported('markdown')).out, host))).toEqual(['index.md', 'notes.txt.md', 'page.md', 'readme.md']);

  expect(urls(await draglineRows('links', url(), '--in', '--dir', dir, '--json'))).toEqual([url('/page')]);
  expect((await exported('links', { only: ['/page', '/data'] })).rows()).toMatchObject([{ from: url('/page'), to: url() }]);
  expect((await exported('mirror')).read(`${host}/page.xml`)).toContain('href="index.html"');
});

it('lets the user choose the content, and points to pages that came out empty', async () => {
  const site = {
    '/': `${page('Home', `<p class="ad">Buy now</p>${linking('/app', '/plain')}`)}<footer>Imprint</footer>`,
    '/app': '<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>',
    '/plain': `<!doctype html><title>Plain</title><p>${words('plain', 80)}</p>`,
  };
  const { exported, host, url, dir } = await crawled(site);
  expect((await exported('markdown')).told.slice(1)).toEqual([expect.stringMatching(/^1 page .*--render.*\n.*\/app$/)]);

  const choice = { content: 'main, footer', omit: '.ad' };
  const folder = await exported('markdown', choice);
  const table = await exported('pages', { ...choice, fields: 'text,markdown' });
  const crawl = await open(dir);
  const { value: home } = await crawl.pages().next();
  const written = [
    folder.read(`${host}/index.md`),
    ...Object.values(table.rows()[0]),
    await home.text(choice),
    await home.markdown(choice),
  ];
  await expect(home.text({ omit: 'p[' })).rejects.toMatchObject({ name: 'UsageError' });
  await crawl.close();
  expect(written.map((text) => [text.includes('Imprint'), text.includes('Buy now')])).toEqual(Array(5).fill([true, false]));
  for (const { told } of [folder, table])
    expect(told).toContainEqual(expect.stringContaining(`matches little or nothing there.\n  ${url('/plain')}`));

  const out = path.join(dir, 'none');
  await expect(exported('markdown', { out, content: 'p[' })).rejects.toMatchObject({ name: 'UsageError' });
  expect(fs.existsSync(out)).toBe(false);
});

it('writes files while it crawls, and ends with those that one export would give', async () => {
  const out = scratch();
  const notice = `<p>${words('notice', 60)}</p>`;
  const home = () => filesIn(out).find((name) => name.endsWith('index.md'));
  let early = '';
  const site = {
    '/': page('Home', `${notice}<p class="ad">Buy now</p>${linking('/last')}`),
    '/last': async () => {
      const file = path.join(out, await eventually(home));
      // A new file is empty for an instant.
      early = await eventually(() => fs.readFileSync(file, 'utf8'));
      return page('Last', notice + linking('/1', '/2', '/3'));
    },
    ...Object.fromEntries(['/1', '/2', '/3'].map((at) => [at, page(at, linking('/') + notice)])),
  };
  const web = await serveWeb({ 'a.test': site });
  const { crawl, run } = crawlOf(web);
  await crawl(web.url('a.test'), '--format', 'markdown', '--out', out, '--omit', '.ad');
  expect([linksIn(early), early.includes('Buy now')]).toEqual([[web.url('a.test', '/last')], false]);
  expect(linksIn(fs.readFileSync(path.join(out, home()), 'utf8'))).toEqual(['last.md']);
  expect((await run('export', 'markdown', '--out', out, '--omit', '.ad')).stderr).toContain('0 written, 5 unchanged, 0 deleted');
});

it('lets a page that is past a limit fail alone, by name', async () => {
  const site = { '/': page('Home', linking('/huge')), '/huge': `<title>Huge</title>${'<p>a'.repeat(2.5e6)}` };
  const { exported, host, url } = await crawled(site);
  const { out, read, warnings } = await exported('markdown');
  expect(warnings).toEqual([expect.stringMatching(/\/huge: The page is over the limit of [\d,]+ elements/)]);
  expect([filesIn(path.join(out, host)), linksIn(read(`${host}/index.md`))]).toEqual([['index.md'], [url('/huge')]]);
});
