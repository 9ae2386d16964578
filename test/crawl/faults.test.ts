import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { builtFile } from '../../src/base/built.ts';
import { openSqlite } from '../../src/store/sqlite/driver.ts';
import { launch } from '../support/command.ts';
import { crawlOf, eventually } from '../support/crawl.ts';
import { HURRY, html, serveWeb, tree } from '../support/web.ts';

const APART = { 'a.test': '127.0.8.1', 'b.test': '127.0.8.2' };
const archiveOf = (dir) => fs.readdirSync(path.join(dir, 'archive')).map((name) => path.join(dir, 'archive', name));

it('finishes after SIGKILL with every page once, and keeps a second crawler out meanwhile', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 600, { delay: 30 }) });
  const { start, crawl, run, pages } = crawlOf(web);
  for (const requests of [50, 250]) {
    const { child, ended } = start(web.url('a.test'));
    await eventually(() => web.requests.length >= requests);
    child.kill('SIGSTOP');
    expect(await start().ended).toMatchObject({ code: 1, stderr: expect.stringContaining('in use') });
    child.kill('SIGKILL');
    await ended;
  }
  await crawl();
  expect(Object.keys(await pages())).toHaveLength(600);
  expect((await run('check')).stderr).toContain('all is whole');
});

it('lets requests finish on SIGTERM, and leaves at once on a second signal', async () => {
  const web = await serveWeb({ 'a.test': { '/': { delay: 500, body: html('home', ['/silent']) }, '/silent': { socket() {} } } });
  const { start, pages } = crawlOf(web);
  const first = start(web.url('a.test'));
  await eventually(() => web.paths().includes('/'));
  first.child.kill('SIGTERM');
  expect((await first.ended).code).toBe(130);
  expect(Object.keys(await pages())).toEqual(['/']);

  const second = start('--timeout', '10m');
  await eventually(() => web.paths().includes('/silent'));
  second.child.kill('SIGINT');
  await eventually(() => second.output.stderr.includes('Stopping'));
  second.child.kill('SIGINT');
  expect((await second.ended).code).toBe(130);
});

it.skipIf(process.platform === 'win32')('stops with a clear message when a file cannot grow, and resumes when it can', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 400) });
  const { where, crawl, run, status } = crawlOf(web);
  const command = [process.execPath, builtFile('dragline.js'), 'crawl', web.url('a.test'), ...where, '--dns', web.dns, ...HURRY];
  const failure = await promisify(execFile)('sh', ['-c', 'ulimit -f 800; exec "$@"', 'sh', ...command]).catch((error) => error);
  expect([failure.code, failure.stderr]).toEqual([1, expect.stringMatching(/Cannot write.*again/)]);
  await crawl();
  expect((await status()).fetched).toBe(400);
  await run('check');
});

it('gives a dead host up as a whole, and tries it again with --retry-failed', async () => {
  let dead = true;
  const links = Array.from({ length: 200 }, (_, n) => `/${n}`);
  const dying = ({ url }) => {
    if (dead && web.paths('b.test').length > 1) return { socket: (socket) => socket.destroy() };
    return url.includes('.') ? undefined : html(url, url === '/' ? links : []);
  };
  const web = await serveWeb({ 'a.test': tree('a', 5), 'b.test': dying }, APART);
  const { crawl, status } = crawlOf(web);
  await crawl(web.url('a.test'), web.url('b.test'), '--retries', 1);
  expect(await status()).toMatchObject({ fetched: 6, failed: 200, queued: 0, failedBy: { reset: 200 } });
  expect(web.paths('b.test').length).toBeLessThan(40);
  dead = false;
  await crawl('--retry-failed');
  expect(await status()).toMatchObject({ fetched: 206, failed: 0 });
});

it('waits out an outage of the whole network, and fails nothing', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 150, { delay: 20 }), 'b.test': tree('b', 150, { delay: 20 }) }, APART);
  const { start, status } = crawlOf(web);
  const { output, ended } = start(web.url('a.test'), web.url('b.test'), '--retries', 1);
  await eventually(() => web.paths('a.test').length > 10 && web.paths('b.test').length > 10);
  web.down();
  await eventually(() => output.stderr.includes('network seems to be down'));
  await web.up();
  expect((await ended).code).toBe(0);
  expect(await status()).toMatchObject({ fetched: 300, failed: 0 });
});

it('does not take an answer that was already on its way as proof that the network works', async () => {
  const pages = tree('b', 30, { delay: 20 });
  let cut = false;
  const lastToGo = async (request) => {
    if (cut || request.url !== '/15') return pages(request);
    cut = true;
    const hangUp = (socket) => socket.end('HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n', () => web.down([APART['b.test']]));
    web.down([APART['a.test']]);
    await sleep(600);
    return { socket: hangUp };
  };
  const web = await serveWeb({ 'a.test': tree('a', 100, { delay: 20 }), 'b.test': lastToGo }, APART);
  const { start, status } = crawlOf(web);
  const { output, ended } = start(web.url('a.test'), web.url('b.test'), '--retries', 1, '--connections', 1);
  await eventually(() => output.stderr.includes('network seems to be down'));
  await web.up();
  await ended;
  expect(await status()).toMatchObject({ fetched: 130, failed: 0 });
});

it('keeps its seeds queued when the name server is silent from the start', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 3) });
  const { start, crawl, status } = crawlOf(web);
  web.namesDown = true;
  expect(await start(web.url('a.test'), '--retries', 0, '--timeout', '200ms').ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('a.test'),
  });
  expect(await status()).toMatchObject({ queued: 1, failed: 0 });
  web.namesDown = false;
  await crawl('--timeout', 'none');
  expect((await status()).fetched).toBe(3);
});

it('ends with 3 when a host asks for a long wait, and still keeps it after a restart', async () => {
  const web = await serveWeb({ 'a.test': { '/': html('home', ['/busy']), '/busy': { status: 429, headers: { 'retry-after': '3600' } } } });
  const { start } = crawlOf(web);
  expect(await start(web.url('a.test')).ended).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/a\.test:\d+ waits 60m for Retry-After/),
  });
  const asked = web.requests.length;
  expect((await start().ended).code).toBe(3);
  expect(web.requests).toHaveLength(asked);
});

it('fails a page alone when a plugin throws or hangs on it', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 7) });
  const { dir, crawl, pages } = crawlOf(web);
  const plugin = path.join(dir, 'plugin.mjs');
  fs.writeFileSync(
    plugin,
    `export default {
      fetch: (request, next) => request.url.endsWith('/3') ? Promise.reject(new Error('no')) : request.url.endsWith('/4') ? new Promise(() => {}) : next(request),
      page(page) { if (page.url.endsWith('/5')) throw new Error('unlucky'); },
    };`,
  );
  expect((await crawl(web.url('a.test'), '--plugin', plugin, '--timeout', '1s')).stderr).toContain('unlucky');
  expect(await pages()).toMatchObject({
    '/3': { error: 'plugin' },
    '/4': { error: 'plugin' },
    '/5': { status: 200 },
    '/6': { status: 200 },
  });
});

it('check names a flipped byte, a short file and a missing one', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 5) });
  const { dir, where, crawl } = crawlOf(web);
  await crawl(web.url('a.test'), '--compress', 'none');
  const [file] = archiveOf(dir);
  const whole = fs.readFileSync(file);
  const damaged = (text) => ({ code: 1, stdout: expect.stringContaining(text) });
  fs.writeFileSync(file, whole.toString('latin1').replace('<h1>a 3', '<h1>A 3'), 'latin1');
  expect(await launch(['check', ...where]).ended).toMatchObject(damaged(`${web.url('a.test', '/3')}: the body`));
  fs.writeFileSync(file, whole.subarray(0, 100));
  expect(await launch(['check', ...where]).ended).toMatchObject(damaged(`${path.basename(file)}: the file has 100 of`));
  fs.rmSync(file);
  expect(await launch(['check', ...where]).ended).toMatchObject(damaged('is missing'));
});

it('refuses a store of a newer format', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 1) });
  const { dir, where, crawl } = crawlOf(web);
  await crawl(web.url('a.test'));
  const sqlite = openSqlite(path.join(dir, 'state.sqlite'));
  sqlite.exec("UPDATE meta SET value = '99' WHERE name = 'format'");
  sqlite.close();
  expect(await launch(['status', ...where]).ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/format 99.*Upgrade/) });
});
