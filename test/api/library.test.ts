import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import { builtFile } from '../../src/base/built.ts';
import { EXPORTS } from '../../src/export/kinds.ts';
import * as library from '../../src/index.ts';
import { scratch, scratchFile } from '../support/scratch.ts';
import { html, serveWeb, tree } from '../support/web.ts';

const { crawl, open, UsageError } = library;
const quick = (web, more = {}) => ({ delay: 0, connections: 4, dns: web.dns, ...more });

async function all(pages) {
  const taken = [];
  for await (const page of pages) taken.push(page);
  return taken;
}

it('exports only what is promised', () => {
  expect(Object.keys(library).sort()).toEqual(['DraglineError', 'UsageError', 'crawl', 'open']);
});

it('gives pages that can be read after their temporary folder is gone, and failures as values', async () => {
  const body = '<p class="cost">$4.50</p><p>Some <a href="/broken">words</a>.</p>';
  const web = await serveWeb({ 'a.test': { '/': html('Home', [], body), '/broken': { socket: (socket) => socket.destroy() } } });
  const [home, broken] = await all(crawl(web.url('a.test'), quick(web, { retries: 0 })));
  expect(JSON.parse(JSON.stringify(home))).toMatchObject({ url: web.url('a.test'), status: 200, title: 'Home', depth: 0, change: 'new' });
  expect(await home.markdown()).toContain(`[words](${web.url('a.test', '/broken')})`);
  expect(await home.select('.cost')).toEqual([{ text: '$4.50', html: '<p class="cost">$4.50</p>', attributes: { class: 'cost' } }]);
  expect(await home.records({ fields: { price: { css: '.cost', type: 'number' } } })).toEqual([{ price: 4.5 }]);
  expect([broken.status, broken.error, await broken.text()]).toEqual([null, 'reset', '']);
});

it('gives pages whose methods can be destructured, replaced, proxied and copied, and whose data clones alone', async () => {
  const web = await serveWeb({ 'a.test': { '/': html('Home', ['/next']), '/next': html('Next') } });
  const [home, next] = await all(crawl(web.url('a.test'), quick(web)));
  const { html: source } = home;
  expect(await source()).toContain('<title>Home</title>');
  expect(await new Proxy(next, {}).html()).toContain('<title>Next</title>');
  const copy = Object.assign(Object.create(Object.getPrototypeOf(next)), next);
  expect(await copy.html()).toContain('<title>Next</title>');
  expect(structuredClone(home)).toEqual(JSON.parse(JSON.stringify(home)));
  expect(Object.keys(home)).not.toContain('html');
  home.html = 'replaced';
  expect({ ...home }).toMatchObject({ title: 'Home', html: 'replaced' });
  expect(await next.html()).toContain('<title>Next</title>');
});

it('selects within a match, and reads a config file with comments', async () => {
  const list = '<ul><li><b>1</b><b>2</b></li><li><b>3</b></li></ul><b>4</b>';
  const web = await serveWeb({ 'a.test': { '/': html('Home', ['/more'], list) } });
  const config = scratchFile('config.json', '{\n  // Only the seed.\n  "maxPages": 1, /* http://a.test/ */\n}');
  const [home, ...rest] = await all(crawl(web.url('a.test'), quick(web, { config })));
  expect((await home.select('li')).map((item) => item.select('b').map(({ text }) => text))).toEqual([['1', '2'], ['3']]);
  expect(rest).toEqual([]);
  await expect(all(crawl([], { config: scratchFile('config.json', '{\n"a": 1\n"b": 2}') }))).rejects.toThrow(/not valid JSON in line 3/);
});

it('runs every export of the command, and refuses what the command would', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 3) });
  const dir = scratch();
  await all(crawl(web.url('a.test'), quick(web, { dir })));
  const stored = await open(dir);
  onTestFinished(() => stored.close());
  const counts = {};
  for (const [what, { options }] of Object.entries(EXPORTS)) {
    const out = path.join(scratch(), 'out');
    const schema = options.schema?.required ? { fields: { name: 'h1' } } : undefined;
    counts[what] = (await stored.export(what, { out, schema })).count;
    expect(fs.existsSync(out), what).toBe(true);
  }
  expect(counts).toMatchObject({ pages: 3, records: 3, links: 5, markdown: 3, mirror: 3 });
  await expect(stored.export('page')).rejects.toThrow(/There are pages, /);
  await expect(stored.export('links', { fields: 'to' })).rejects.toThrow(/no option "fields"/);
  await expect(stored.export('pages', { unique: 'yes' })).rejects.toThrow(/true or false/);
  await expect(stored.export('mirror')).rejects.toThrow(/needs "out"/);
});

it('throws on a wrong option', async () => {
  await expect(all(crawl('http://127.0.0.1:9/', { maxpages: 3 }))).rejects.toThrow(/Did you mean "maxPages"/);
  for (const options of [{ delay: -1 }, { dir: 3 }, { seeds: ['list.txt'] }, { signal: true }]) {
    await expect(all(crawl('http://127.0.0.1:9/', options))).rejects.toThrow(UsageError);
  }
  await expect(all(crawl([]))).rejects.toThrow(/Give a URL/);
});

it('does not wait for a silent server after a break', async () => {
  const web = await serveWeb({ 'a.test': { '/': html('home'), '/silent': { socket() {} } } });
  const dir = scratch();
  for await (const _page of crawl([web.url('a.test', '/silent'), web.url('a.test')], quick(web, { dir, timeout: '10m' }))) break;
  const stored = await open(dir);
  expect(await stored.status()).toMatchObject({ fetched: 1, queued: 1 });
  await stored.close();
});

it('warns when it ends with hosts left waiting', async () => {
  const web = await serveWeb({ 'a.test': { '/': { status: 429, headers: { 'retry-after': '3600' } } } });
  const warned = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => warned.mockRestore());
  expect(await all(crawl(web.url('a.test'), quick(web)))).toEqual([]);
  expect(warned).toHaveBeenCalledWith(expect.stringContaining('left waiting'), 'DraglineWarning');
});

it('pages through an API with follow() and data', async () => {
  const api = ({ url }) => {
    const n = Number(/^\/api\?page=(\d+)$/.exec(url)?.[1]);
    return n ? { headers: { 'content-type': 'application/json' }, body: JSON.stringify({ next: n < 4 ? n + 1 : null }) } : undefined;
  };
  const web = await serveWeb({ 'a.test': api });
  const carried = [];
  for await (const page of crawl(web.url('a.test', '/api?page=1'), quick(web))) {
    carried.push(page.data);
    const { next } = await page.json();
    if (next) page.follow(`?page=${next}`, { data: { after: next - 1 } });
  }
  expect(carried).toEqual([undefined, { after: 1 }, { after: 2 }, { after: 3 }]);
});

it('waits for a slow consumer, stops on break, and hands over the rest next time', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 500) });
  const options = quick(web, { dir: scratch() });
  const urls = [];
  for await (const page of crawl(web.url('a.test'), options)) {
    if (urls.push(page.url) < 100) continue;
    await sleep(700);
    break;
  }
  expect(web.paths().length).toBeLessThan(200);
  const rest = (await all(crawl([], options))).map(({ url }) => url);
  expect(rest[0]).toBe(urls.at(-1));
  expect(new Set([...urls, ...rest]).size).toBe(500);
  expect([rest.length, web.paths().length]).toEqual([401, 500]);
});

it('hands over again the page that a killed consumer held, from the archive', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 10) });
  const options = quick(web, { dir: scratch() });
  const program = `import { crawl } from '${pathToFileURL(builtFile('index.js'))}';
    for await (const page of crawl('${web.url('a.test')}', ${JSON.stringify(options)})) if (page.title === 'a 0') process.kill(process.pid, 'SIGKILL');`;
  await once(spawn(process.execPath, ['--input-type=module', '-e', program]), 'close');
  expect(await all(crawl([], options))).toHaveLength(10);
  expect(web.paths().filter((path) => path === '/')).toHaveLength(1);
});

it('hands over none of the pages that a killed consumer had finished, though they came in the same commit', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 60) });
  const options = quick(web, { dir: scratch() });
  const program = `import { crawl } from '${pathToFileURL(builtFile('index.js'))}';
    let taken = 0;
    for await (const page of crawl('${web.url('a.test')}', ${JSON.stringify(options)})) if (++taken === 25) process.kill(process.pid, 'SIGKILL');`;
  await once(spawn(process.execPath, ['--input-type=module', '-e', program]), 'close');
  expect(await all(crawl([], options))).toHaveLength(60 - 24);
  expect(await all(crawl([], options))).toHaveLength(0);
});

it('stops on a signal', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 5000) });
  const stopper = new AbortController();
  let taken = 0;
  for await (const _ of crawl(web.url('a.test'), quick(web, { signal: stopper.signal }))) if (++taken === 3) stopper.abort();
  expect(taken).toBe(3);
});

it('lets plugins refuse links, change requests and answer for the server', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 7) });
  const shown = [];
  const plugins = [
    { follow: ({ url, depth }) => !(url.endsWith('/2') && depth === 1), page: ({ title }) => shown.push(title) },
    { fetch: (request, next) => next({ ...request, headers: { ...request.headers, 'x-trace': '1' } }) },
    { fetch: (request, next) => (request.url.endsWith('/4') ? { status: 200, headers: {}, body: html('made up') } : next(request)) },
  ];
  const titles = (await all(crawl(web.url('a.test'), quick(web, { plugins })))).map(({ title }) => title);
  expect(titles.toSorted()).toEqual(['a 0', 'a 1', 'a 3', 'made up']);
  expect(shown).toEqual(titles);
  expect(web.requests.map(({ headers }) => headers['x-trace'])).toEqual(web.requests.map(() => '1'));
});

it('opens a stored crawl: pages from a cursor, and every query', async () => {
  const web = await serveWeb({ 'a.test': { '/': html('Home', ['/a', '/b']), '/a': html('Weavers', ['/b'], '<p>About spiders.</p>') } });
  const dir = scratch();
  await all(crawl(web.url('a.test'), quick(web, { dir })));
  const stored = await open(dir);
  const pages = await all(stored.pages());
  expect((await all(stored.pages({ since: pages[0].cursor }))).map(({ url }) => url)).toEqual(pages.slice(1).map(({ url }) => url));
  expect(await stored.status()).toMatchObject({ fetched: 3 });
  expect(await stored.links(web.url('a.test', '/a'), { in: true })).toEqual([{ url: web.url('a.test') }]);
  expect(await stored.rank({ limit: 1 })).toHaveLength(1);
  expect(await stored.search('spider')).toMatchObject([{ url: web.url('a.test', '/a'), title: 'Weavers' }]);
  expect(JSON.stringify(await stored.report())).toContain(web.url('a.test', '/b'));
  await stored.add(web.url('a.test', '/c'));
  expect(await stored.why(web.url('a.test', '/c'))).toMatchObject({ state: 'queued' });
  expect(await stored.remove('*/c')).toBe(1);
  await stored.close();
  await expect(open(scratch())).rejects.toThrow(/no crawl/);
});
