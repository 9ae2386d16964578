// Requests with a method, headers or a body, from `follow` to every view.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { repairCrawl } from '../../src/api/repair.ts';
import { builtFile } from '../../src/base/built.ts';
import { crawl, open, UsageError } from '../../src/index.ts';
import { sharedDatabase } from '../cluster/support.ts';
import { havePostgres } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb, words } from '../support/web.ts';

const json = (value) => ({ headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) });
const redirect = (status, location) => ({ status, headers: { location } });

/** A site whose `answer` gets each request with its body. `log` has a line for each. */
async function site(answer) {
  const log = [];
  const web = await serveWeb({
    'a.test': async (request) => {
      if (/robots|sitemap/.test(request.url)) return undefined;
      const body = Buffer.concat(await request.toArray()).toString();
      log.push(`${request.method} ${request.url} ${body}`.trim());
      return answer(request.url, body, request) ?? (request.url === '/' ? html('Home') : undefined);
    },
  });
  const options = { delay: 0, dns: web.dns, dir: scratch(), compress: 'none' };
  /** Crawls, and calls `atHome` with the seed's page. */
  async function run(atHome = () => {}, more = {}) {
    const pages = [];
    for await (const page of crawl(web.url('a.test'), { ...options, ...more })) {
      pages.push(page);
      if (page.depth === 0) await atHome(page);
    }
    return pages;
  }
  return { web, log, options, run };
}

function allBytesIn(dir) {
  const files = fs.readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name), 'latin1')).join();
}

function warnings() {
  const spy = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.map(([message]) => message);
}

async function tableOf(stored, what, options) {
  const out = path.join(scratch(), 'rows.jsonl');
  await stored.export(what, { ...options, out });
  return fs.readFileSync(out, 'utf8').trim().split('\n').map(JSON.parse);
}

it('keeps the answers of one URL apart in every view, in a refresh and in a rebuilt store', async () => {
  const { web, log, options, run } = await site((url, body) => {
    if (url === '/find') return html(`Found ${body}`, body ? [`/item?${body}`] : [], `<p>walrus ${words(body)}</p>`);
    if (url === '/save') return redirect(303, '/find');
    return url.startsWith('/item') ? html(url) : url === '/' ? html('Home', ['/find']) : undefined;
  });
  const atHome = (page) => {
    for (const q of ['a', 'b', 'a']) page.follow('/find', { form: { q }, data: { q } });
    page.follow('/save', { json: { n: 1 } });
  };
  await run(atHome);
  const posts = ['POST /find q=a', 'POST /find q=b', 'POST /save {"n":1}'];
  const posted = () => log.filter((line) => line.startsWith('POST')).sort();
  expect(posted()).toEqual(posts);
  expect(allBytesIn(path.join(options.dir, 'archive'))).toMatch(/POST \/find HTTP\/1.1\r\n.*?Content-Length: 3\r\n\r\nq=a\r\n/s);

  const find = web.url('a.test', '/find');
  let stored = await open(options.dir);
  const rows = await tableOf(stored, 'pages', { fields: 'url,title,data.q', only: '/find' });
  expect(rows.map((row) => Object.values(row).join()).sort()).toEqual(
    ['Found q=a,a', 'Found q=b,b', 'Found,', 'Found,'].map((rest) => `${find},${rest}`),
  );
  for (const what of ['markdown', 'mirror']) {
    const out = scratch();
    await stored.export(what, { out });
    await stored.export(what, { out });
    const names = fs.readdirSync(out, { recursive: true }).filter((name) => name.includes('find'));
    const kinds = names.map((name) => path.parse(name).name.replace(/-[\da-f]{8}$/, ''));
    expect(kinds.sort()).toEqual(['find', 'find@GET', 'find@POST', 'find@POST']);
    expect(allBytesIn(out)).toMatch(/Found q=a.*Found q=b|Found q=b.*Found q=a/s);
  }
  const results = await stored.search('walrus');
  expect(results.map(({ url }) => url)).toEqual([find, find, find, find]);
  for (const { url, tag = '', title } of results) {
    expect((await stored.versions((await stored.why(url + tag)).url))[0].title).toBe(title);
  }
  const [source] = await stored.links(web.url('a.test', '/item?q=b'), { in: true });
  expect(await stored.links(source.url)).toEqual([{ url: web.url('a.test', '/item?q=b') }]);
  expect((await stored.versions(source.url)).map(({ title }) => title)).toEqual(['Found q=b']);
  expect(await stored.report()).toMatchObject({ broken: [], unchecked: [], unrequested: 0 });
  expect(await stored.why(web.url('a.test', '/save'))).toMatchObject({ state: 'fetched', status: 303 });
  const before = await tableOf(stored, 'pages', { fields: 'url,status,title' });
  await stored.close();

  for (const name of fs.readdirSync(options.dir)) if (name.startsWith('state.sqlite')) fs.rmSync(path.join(options.dir, name));
  for await (const _ of repairCrawl({ dir: options.dir }));
  stored = await open(options.dir);
  expect(await tableOf(stored, 'pages', { fields: 'url,status,title' })).toEqual(before);
  await stored.close();

  await run(atHome, { refresh: true });
  expect(posted()).toEqual(posts);
  expect(log.filter((line) => line === 'GET /find')).toHaveLength(3);
});

it('follows redirects as a browser does, with the data', async () => {
  const { run } = await site((url, body, { method, headers }) => {
    if (url === '/end') return json([method, body, headers['content-type'] ?? null, headers['x-mine']]);
    return url === '/' ? undefined : redirect(Number(url.slice(1)), '/end');
  });
  const pages = await run((page) => {
    for (const status of [302, 303, 307]) page.follow(`/${status}`, { body: 'x', headers: { 'X-Mine': '1' }, data: status });
  });
  const ends = pages.filter(({ url }) => url.endsWith('/end'));
  expect(Object.fromEntries(await Promise.all(ends.map(async (page) => [page.data, await page.json()])))).toEqual({
    302: ['GET', '', null, '1'],
    303: ['GET', '', null, '1'],
    307: ['POST', 'x', 'text/plain;charset=UTF-8', '1'],
  });
});

it('sends a POST again only if the server did nothing, or the user says so', async () => {
  const seen = new Set();
  const first = { '/busy': { status: 503 }, '/broken': { status: 500 }, '/cut': { socket: (socket) => socket.destroy() } };
  const { log, run } = await site((url) => (seen.has(url) ? json({}) : seen.add(url) && first[url]));
  const pages = await run((page) => Object.keys(first).map((url) => page.follow(url, { method: 'POST' })));
  expect(log.sort()).toEqual(['GET /', 'POST /broken', 'POST /busy', 'POST /busy', 'POST /cut']);
  expect(pages.flatMap(({ error }) => error ?? []).sort()).toEqual(['http', 'reset']);
  expect((await run(undefined, { retryFailed: true })).map(({ status }) => status)).toEqual([200, 200]);
});

it('does not repeat a POST for a larger maxSize, though its answer was cut', async () => {
  const { log, run } = await site((url) => (url === '/' ? undefined : json('x'.repeat(3000))));
  await run((page) => page.follow('/api', { json: 1 }), { maxSize: 2000 });
  await run(undefined, { maxSize: 4000 });
  expect(log).toEqual(['GET /', 'POST /api 1']);
  expect(await run(undefined, { retryFailed: true })).toMatchObject([{ truncated: false }]);
});

it('sends credentials without storing them, and a login by form keeps the crawl from logging out', async () => {
  const form = '<form method=post action=/session><input name=user><input type=password name=word></form>';
  const { log, options, run } = await site((url, _, { headers }) => {
    if (url === '/session') return html('Welcome', ['/logout']);
    return url === '/' ? html('Home', [], form) : json({ token: headers.authorization?.length });
  });
  const pages = await run(async (page) => {
    await page.submit('form', { user: 'me', word: 'S3CRET' });
    page.follow('/api', { json: { after: 'cursor1' }, headers: { Authorization: 'Bearer S3CRET' } });
    page.follow('/token', { json: { login: { password: 'S3CRET' } } });
  });
  expect(log.sort()).toEqual([
    'GET /',
    'POST /api {"after":"cursor1"}',
    'POST /session user=me&word=S3CRET',
    'POST /token {"login":{"password":"S3CRET"}}',
  ]);
  expect(await pages.find(({ url }) => url.endsWith('/api')).json()).toEqual({ token: 13 });
  expect(allBytesIn(options.dir)).toContain('cursor1');
  expect(allBytesIn(options.dir)).not.toContain('S3CRET');
});

it('sends what a killed process had queued, and fails what it alone had the credentials for', async () => {
  const { web, log, options, run } = await site((url) => (url === '/' ? undefined : json({})));
  const program = `import { crawl } from '${pathToFileURL(builtFile('index.js'))}';
    for await (const page of crawl('${web.url('a.test')}', ${JSON.stringify({ ...options, maxPages: 1 })})) {
      await page.follow('/open', { method: 'PUT', body: Buffer.from('é\\0') });
      await page.follow('/closed', { json: 1, headers: { authorization: 'x' } });
      process.kill(process.pid, 'SIGKILL');
    }`;
  await once(spawn(process.execPath, ['--input-type=module', '-e', program]), 'close');
  const pages = await run(undefined, { maxPages: 'none' });
  expect(log).toEqual(['GET /', 'PUT /open é\0']);
  expect(pages.find(({ url }) => url.endsWith('/closed')).error).toBe('login');
  await run(undefined, { header: 'Authorization: x', retryFailed: true });
  expect(log.at(-1)).toBe('POST /closed 1');
});

it('refuses what it would otherwise drop, and warns of what the rules drop', async () => {
  const warned = warnings();
  const { log, run } = await site(() => undefined);
  const wrong = [{ metod: 'POST' }, 'POST', { method: 'TRACE' }, { method: 'GET', json: {} }, { json: 1, form: {} }, { body: {} }];
  wrong.push({ form: { a: {} } }, { json: 1n }, { headers: { host: 'b' } }, { headers: { a: '1\r\nb: 2' } }, { body: 'x'.repeat(1e6 + 1) });
  await run(
    async (page) => {
      for (const options of wrong) expect(() => page.follow('/x', options)).toThrow(UsageError);
      await expect(page.submit('form')).rejects.toThrow(/no form of/);
      page.follow('/deep');
    },
    { maxDepth: 0 },
  );
  expect(log).toEqual(['GET /']);
  expect(warned()).toEqual([expect.stringMatching(/\/deep was given to follow.*--max-depth 0.*--no-follow-links/)]);
});

it("shows a plugin the body, and fails a page whose request the plugin's next() cannot make", async () => {
  const { log, run } = await site((url) => (url === '/' ? undefined : json({})));
  const changes = { '/body': { body: 'other' }, '/json': { json: {} } };
  const bodies = [];
  const fetch = (request, next) => {
    if (request.body) bodies.push(String(request.body));
    return next({ ...request, ...changes[new URL(request.url).pathname] });
  };
  const pages = await run((page) => ['/same', '/body', '/json'].map((url) => page.follow(url, { body: 'x' })), { plugins: [{ fetch }] });
  expect([log, bodies]).toEqual([
    ['GET /', 'POST /same x'],
    ['x', 'x', 'x'],
  ]);
  expect(pages.filter(({ error }) => error === 'plugin')).toHaveLength(2);
});

it('follows no link and reads no sitemap with followLinks: false, until that is taken back', async () => {
  const { web, log, run } = await site((url) => (url === '/' ? redirect(302, '/home') : html(url, ['/menu'])));
  await run((page) => page.follow('/chosen'), { followLinks: false });
  expect(web.requests.map((request) => request.path).sort()).toEqual(['/', '/chosen', '/home', '/robots.txt']);
  await run(undefined, { followLinks: true });
  expect(log.slice(3)).toEqual(['GET /menu']);
});

it('exports a JSON body, whatever it was served as, with long ids whole', async () => {
  const body = '{"id": 12345678901234567891, "note": "a 12345678901234567891", "n": 1.5}';
  const { options, run } = await site((url) => (url === '/' ? undefined : { headers: { 'content-type': url.slice(1) }, body }));
  await run((page) => ['/application/ld+json', '/text/html', '/image/png'].map((url) => page.follow(url)));
  const stored = await open(options.dir);
  onTestFinished(() => stored.close());
  const value = { id: '12345678901234567891', note: 'a 12345678901234567891', n: 1.5 };
  const rows = await tableOf(stored, 'pages', { fields: ['contentType', 'json'] });
  expect(rows.filter((row) => row.json)).toEqual(['application/ld+json', 'text/html'].map((contentType) => ({ contentType, json: value })));
});

describe.runIf(havePostgres())('in a cluster', () => {
  const database = sharedDatabase();

  it('sends each request once, from whichever node has its host', async () => {
    const names = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => `${name}.test`);
    const posts = [];
    const serve = async (request) => {
      if (request.method !== 'POST') return html('Home');
      posts.push(`${request.headers.host} ${Buffer.concat(await request.toArray())}`);
      return json({});
    };
    const addresses = Object.fromEntries(names.map((name, i) => [name, `127.0.11.${i + 1}`]));
    const web = await serveWeb(Object.fromEntries(names.map((name) => [name, serve])), addresses);
    const place = { db: database.url(), archive: scratch() };
    async function node(name) {
      const seeds = names.map((host) => web.url(host));
      for await (const page of crawl(seeds, { ...place, node: name, lease: '3s', delay: 0, dns: web.dns, followLinks: false })) {
        for (const seed of page.depth === 0 ? seeds : []) for (const n of [1, 2]) page.follow(`${seed}api`, { body: `é\0${n}` });
      }
    }
    await Promise.all([node('one'), node('two')]);
    expect(posts.sort()).toEqual(names.flatMap((name) => [1, 2].map((n) => `${name}:${web.port} é\0${n}`)));
    const stored = await open(place);
    onTestFinished(() => stored.close());
    expect(await stored.why(web.url('a.test', '/api'))).toMatchObject({ state: 'fetched' });
  });
});
