import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { openSqlite } from '../../src/store/sqlite/driver.ts';
import { listen, pem } from '../net/support.ts';
import { crawlOf } from '../support/crawl.ts';
import { scratchFile } from '../support/scratch.ts';
import { html, serveWeb } from '../support/web.ts';

const TOKEN = ['--header', 'X-Pass: secret'];

/** a.test on both schemes, behind a proxy so that it can have the usual ports. `inTheClear` has what was sent over http. */
async function twins({ hasHttps = true } = {}) {
  const inTheClear = [];
  const reply = (response, body) => response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'session=1' }).end(body);
  const identity = { key: pem('key'), cert: pem('valid') };
  const secure = await listen(https.createServer(identity, (_, response) => reply(response, html('home', ['http://a.test/old']))));
  const proxy = http.createServer(({ url, headers }, response) => {
    if (!/robots|sitemap/.test(url)) inTheClear.push({ url, token: headers['x-pass'], cookie: headers.cookie });
    reply(response, html('plain'));
  });
  proxy.on('connect', (_, socket) => {
    if (!hasHttps) return socket.end('HTTP/1.1 502 No\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(net.connect(secure.port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  const { port } = await listen(proxy);
  const trust = ['--ca', scratchFile('ca.pem', pem('authority'))];
  return { inTheClear, trust, flags: ['--proxy', `http://127.0.0.1:${port}`, ...TOKEN], ...crawlOf(await serveWeb({})) };
}

describe('headers and cookies', () => {
  it("do not go to an https site's http twin, until that is given as a seed", async () => {
    const { crawl, flags, trust, inTheClear } = await twins();
    expect((await crawl('https://a.test/', ...flags, ...trust)).stderr).toContain('not sent to http://a.test');
    expect(inTheClear).toEqual([{ url: 'http://a.test/old' }]);
    await crawl('http://a.test/new', ...flags);
    expect(inTheClear[1]).toMatchObject({ url: 'http://a.test/new', token: 'secret' });
  });

  it('do not follow a seed with no scheme to http', async () => {
    const { crawl, flags, inTheClear } = await twins({ hasHttps: false });
    await crawl('a.test', ...flags);
    expect(inTheClear).toEqual([{ url: 'http://a.test/' }]);
  });

  it('still go to the http seed of a crawl whose rules do not name schemes', async () => {
    const web = await serveWeb({ 'a.test': { '/': html('home', ['/next']), '/next': html('next') } });
    const { dir, crawl } = crawlOf(web);
    await crawl(web.url('a.test'), ...TOKEN, '--max-pages', 1);
    const sqlite = openSqlite(path.join(dir, 'state.sqlite'));
    sqlite.exec(`DELETE FROM meta WHERE name = 'httpSeeds'; UPDATE rules SET rule = replace(rule, ',"http":true', '')`);
    sqlite.close();
    await crawl(...TOKEN, '--max-pages', 2);
    expect(web.requests.at(-1)).toMatchObject({ path: '/next', headers: { 'x-pass': 'secret' } });
  });
});

describe('a bad certificate', () => {
  it('is no reason to try http', async () => {
    const { start, why, flags, inTheClear } = await twins();
    await start('a.test', ...flags).ended;
    expect([inTheClear, await why('a.test')]).toMatchObject([[], { state: 'failed', reason: 'tls' }]);
  });

  it('where robots.txt redirects to forbids all', async () => {
    const { port } = await listen(https.createServer({ key: pem('key'), cert: pem('self-signed') }, (_, response) => response.end()));
    const robots = { status: 301, headers: { location: `https://a.test:${port}/robots.txt` } };
    const web = await serveWeb({ 'a.test': { '/': html('home'), '/robots.txt': robots } });
    const { start, why } = crawlOf(web);
    await start(web.url('a.test'), '--retries', 0).ended;
    expect(web.paths()).toEqual([]);
    expect(await why(web.url('a.test'))).toMatchObject({ reason: 'robots', detail: expect.stringContaining('self-signed') });
  });
});

describe("a seed's redirects", () => {
  const to = (location) => () => ({ status: 302, headers: { location: location() } });

  it('widen the scope only where they end', async () => {
    const web = await serveWeb({
      'a.test': { '/': to(() => web.url('sso.test', '/in')) },
      'sso.test': { '/in': to(() => web.url('b.test', '/docs/')), '/help': html('help') },
      'b.test': { '/docs/': () => html('docs', ['/docs/1', web.url('sso.test', '/help')]), '/docs/1': html('one') },
    });
    await crawlOf(web).crawl(web.url('a.test'), '--allow-private');
    expect(web.paths()).toEqual(['/', '/in', '/docs/', '/docs/1']);
  });

  it('widen it when their end works only on a later run', async () => {
    const site = { '/old/': to(() => '/new/'), '/new/': { status: 500 }, '/new/1': html('one') };
    const web = await serveWeb({ 'a.test': site });
    const { start, crawl } = crawlOf(web);
    await start(web.url('a.test', '/old/'), '--retries', 0).ended;
    site['/new/'] = html('new', ['/new/1']);
    await crawl('--retry-failed');
    expect(web.paths()).toContain('/new/1');
  });
});
