import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { crawlOf, eventually } from '../support/crawl.ts';
import { html, serveWeb, tree } from '../support/web.ts';

const AN_HOUR = { 'retry-after': '3600' };

it('leaves every port of a host waiting when one asks for a long pause, also with a 403', async () => {
  const busy = await serveWeb({ 'a.test': { '/': { status: 403, headers: AN_HOUR } } });
  const other = await serveWeb({ 'a.test': tree('other', 500, { delay: 20 }) });
  const { code, stderr } = await crawlOf(busy).start(busy.url('a.test'), other.url('a.test')).ended;
  expect([code, stderr]).toEqual([3, expect.stringContaining(`${other.port} waits 60m`)]);
});

it('waits with the host that its robots.txt redirects to', async () => {
  const web = await serveWeb({
    'a.test': { '/robots.txt': () => ({ status: 302, headers: { location: web.url('www.a.test', '/robots.txt') } }) },
    'www.a.test': () => ({ status: 429, headers: AN_HOUR }),
  });
  expect((await crawlOf(web).start(web.url('a.test'), web.url('www.a.test'), '--connections', 1).ended).code).toBe(3);
  expect(web.requests.length).toBeLessThan(5);
});

it('counts Crawl-delay from the response, with several connections and into a refresh', async () => {
  const web = await serveWeb({ 'a.test': { '/robots.txt': 'User-agent: *\nCrawl-delay: 0.6', '/': { delay: 100, body: html('a') } } });
  const { crawl } = crawlOf(web);
  await crawl(web.url('a.test'));
  await crawl('--refresh', '--no-sitemaps');
  expect(web.shortestPause()).toBeGreaterThan(590);
});

it('cuts off a silent request at --max-time, and keeps its URL queued', async () => {
  const web = await serveWeb({ 'a.test': { '/': { socket() {} } } });
  const { crawl, status } = crawlOf(web);
  await crawl(web.url('a.test'), '--max-time', '1s', '--timeout', '10m', '--retries', 0);
  expect(await status()).toMatchObject({ queued: 1, failed: 0 });
});

it("does not blame a host's only URL for an outage that outlasts its retries", async () => {
  let robotsAsked = 0;
  const site = ({ url }) => {
    if (url === '/robots.txt') robotsAsked++;
    if (web.paths().includes('/next') && robotsAsked < 3) return { socket: (socket) => socket.destroy() };
    return url === '/robots.txt' ? undefined : html(url, ['/next']);
  };
  const web = await serveWeb({ 'a.test': site });
  const { crawl, status } = crawlOf(web);
  await crawl(web.url('a.test'), '--retries', 2, '--no-sitemaps');
  expect(await status()).toMatchObject({ fetched: 2, failed: 0 });
});

it('gets to pages, and to other addresses, when one address has more hosts than memory holds', async () => {
  const names = [...Array.from({ length: 4200 }, (_, n) => `h${n}.test`), 'apart.test'];
  const sites = Object.fromEntries(names.map((name) => [name, { '/': html(name) }]));
  const web = await serveWeb(sites, { 'apart.test': '127.0.8.3' });
  const { dir, start } = crawlOf(web);
  fs.writeFileSync(path.join(dir, 'seeds.txt'), names.map((name) => web.url(name)).join('\n'));
  start('--seeds', path.join(dir, 'seeds.txt'), '--delay', '200ms', '--concurrency', 8);
  await eventually(() => web.paths('apart.test').length > 0 && web.paths().length > 2);
  expect(web.requests.length).toBeLessThan(200);
});

it('lets an added seed overtake the URLs that a busy host has in memory', async () => {
  const links = Array.from({ length: 900 }, (_, n) => `/${n}`);
  const web = await serveWeb({
    'a.test': ({ url }) => ({ delay: web.paths().length > 100 ? 100 : 0, body: html(url, url === '/' ? links : []) }),
  });
  const { start, run } = crawlOf(web);
  start(web.url('a.test'), '--connections', 1, '--no-sitemaps');
  await eventually(() => web.paths().length > 100);
  await run('add', web.url('a.test', '/added'));
  const before = web.paths().length;
  await eventually(() => web.paths().includes('/added'));
  expect(web.paths().indexOf('/added') - before).toBeLessThan(20);
});
