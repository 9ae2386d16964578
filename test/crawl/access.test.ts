import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { listen } from '../net/support.ts';
import { haveChromium } from '../support/chromium.ts';
import { dragline, launch } from '../support/command.ts';
import { crawlOf, eventually } from '../support/crawl.ts';
import { scratchFile } from '../support/scratch.ts';
import { html, serveWeb } from '../support/web.ts';

const redirect = (location, headers = {}) => ({ status: 303, headers: { location, ...headers } });
const shell = (script) => `<!doctype html><body><script src="${script}"></script>`;

/** All that the crawl has written. */
function diskOf(dir) {
  const files = fs.readdirSync(dir, { recursive: true }).map((name) => path.join(dir, name));
  return files.map((file) => (fs.statSync(file).isFile() ? fs.readFileSync(file, 'latin1') : '')).join();
}

async function membersOnly() {
  const member = (page) => (request) => (request.headers.cookie?.includes('member=SECRET-cookie') ? page() : redirect('/login?next=/'));
  const web = await serveWeb({
    'a.test': {
      '/login?next=/':
        '<form method=post action=/session><input type=hidden name=token value=t1><input name=user><input type=password name=pass>',
      '/session': async (request) =>
        (await request.toArray()).join('') === 'token=t1&user=me&pass=SECRET-word'
          ? redirect('/', { 'set-cookie': 'member=SECRET-cookie' })
          : redirect('/login?next=/'),
      '/': member(() => html('inside', ['/logout', '/more', web.url('b.test')])),
      '/more': member(() => html('more')),
    },
    'b.test': { '/': html('other') },
  });
  const login = (password) => ['--login', web.url('a.test', '/login?next=/'), '--form', 'user=me', '--form', `pass=${password}`];
  return { web, login, ...crawlOf(web) };
}

describe('a site with a login', () => {
  it.each(['form', 'cookies'])('is crawled by its %s, and its secrets go nowhere else', async (way) => {
    const { web, login, crawl, dir, pages, why } = await membersOnly();
    const cookies = ['--cookies', scratchFile('cookies.txt', '#HttpOnly_a.test\tFALSE\t/\tFALSE\t0\tmember\tSECRET-cookie\r\n')];
    const flags = ['--header', 'X-Pin: SECRET-pin', '--scope', 'any', '--allow-private', '--compress', 'none'];
    const { stderr } = await crawl(web.url('a.test'), ...(way === 'form' ? login('SECRET-word') : cookies), ...flags);
    expect((await pages())['/more'].title).toBe('more');
    expect(await why(web.url('a.test', '/logout'))).toMatchObject({ state: 'skipped', reason: 'logout' });
    expect(web.paths('b.test')).toEqual(['/']);
    expect(stderr + diskOf(dir) + JSON.stringify(web.requests.filter(({ host }) => host === 'b.test'))).not.toContain('SECRET');
  });

  it('is not changed through the links that carry a token, unless one is added', async () => {
    const acting = ['/post?id=1&action=trash&_wpnonce=5f3a', '/w?action=rollback&token=9c%2B', '/vote?id=2&csrf_token=77'];
    const reading = [
      '/file?token=5f3a',
      '/get?action=download&nonce=5f3a',
      '/w?do=index&sectok=',
      '/list?action=next&page_token=2',
      '/ad?annonce=4',
    ];
    const pages = Object.fromEntries([...acting, ...reading, '/callback?nonce=1'].map((to) => [to, html(to)]));
    const web = await serveWeb({
      'a.test': { '/': html('home', [...acting, ...reading, '/app']), '/app': redirect('/callback?nonce=1'), ...pages },
    });
    const { crawl, dir, why } = crawlOf(web);
    const session = ['--header', 'Cookie: member=1'];
    const queries = () => web.paths().filter((to) => to.includes('?'));
    await crawl(web.url('a.test'), ...session);
    expect(queries().sort()).toEqual([...reading, '/callback?nonce=1'].sort());
    expect(await why(web.url('a.test', acting[0]))).toMatchObject({ state: 'skipped', reason: 'action' });

    await dragline('add', web.url('a.test', acting[0]), '--dir', dir);
    await crawl(...session);
    expect(queries().filter((to) => acting.includes(to))).toEqual([acting[0]]);
  });

  it('refuses a wrong password, shows a wall without one, and opens with the right one', async () => {
    const { web, login, start, crawl, pages } = await membersOnly();
    const refused = await start(web.url('a.test'), ...login('SECRET-typo')).ended;
    expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining('The login was refused')]);
    expect(refused.stderr).not.toContain('SECRET');
    expect(await start().ended).toMatchObject({ code: 2, stderr: expect.stringContaining('Repeat --form') });
    await crawl('--login', 'none');
    expect((await pages())['/login?next=/'].error).toBe('login');
    await crawl(...login('SECRET-word'), '--refresh');
    expect((await pages())['/more'].title).toBe('more');
  });

  it('gets basic authentication through a proxy with a password of its own', async () => {
    const basic = (pair) => `Basic ${btoa(pair)}`;
    const web = await serveWeb({
      'a.test': ({ headers }) => (headers.authorization === basic('me:SECRET@1') ? html('in') : { status: 401 }),
    });
    const proxy = http.createServer(({ url, headers }, response) => {
      if (headers['proxy-authorization'] !== basic('gate:SECRET2')) return response.writeHead(407).end();
      http.get({ host: '127.0.0.1', port: web.port, path: new URL(url).pathname, headers, agent: false }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, { 'content-type': 'text/html' })),
      );
    });
    const { port } = await listen(proxy);
    const { crawl, dir, pages } = crawlOf(web);
    const seed = web.url('a.test').replace('//', '//me:SECRET%401@');
    const { stderr } = await crawl(seed, '--proxy', `http://gate:SECRET2@127.0.0.1:${port}`, '--compress', 'none');
    expect((await pages())['/'].title).toBe('in');
    expect(web.requests.every(({ headers }) => headers['proxy-authorization'])).toBe(true);
    expect(stderr + diskOf(dir)).not.toMatch(new RegExp(`SECRET|${btoa('me:SECRET')}|${btoa('gate:SECR')}`));
  });
});

describe.runIf(haveChromium())('--render', () => {
  it('keeps robots.txt and the delay, goes on after Ctrl-C, and sees new data on --refresh', async () => {
    let title = 'first';
    const web = await serveWeb({
      'a.test': {
        '/robots.txt': 'User-agent: *\nDisallow: /private',
        '/': shell('/app.js'),
        '/app.js': redirect('/v2.js'),
        '/v2.js': `fetch('/private').catch(() => fetch('/data')).then((answer) => answer.text())
          .then((title) => { document.title = title; document.body.innerHTML = '<a href=/found>found</a>' })`,
        '/data': () => title,
        '/found': html('found'),
      },
    });
    const { start, crawl, pages } = crawlOf(web);
    const stopped = start(web.url('a.test'), '--render', 'auto', '--delay', '200ms', '--connections', 1);
    await eventually(() => web.paths().includes('/app.js'));
    stopped.child.kill('SIGINT');
    expect((await stopped.ended).code).toBe(130);
    expect(web.shortestPause()).toBeGreaterThan(195);
    await crawl();
    expect(await pages()).toMatchObject({ '/': { title: 'first' }, '/found': { title: 'found' } });
    title = 'second';
    await crawl('--refresh');
    expect((await pages())['/'].title).toBe('second');
    expect(web.paths()).not.toContain('/private');
  });
});

it('ends the crawl, and fails no page, if the browser does not start', async () => {
  const web = await serveWeb({ 'a.test': { '/': shell('/app.js') } });
  const { where, status } = crawlOf(web);
  const args = ['crawl', web.url('a.test'), ...where, '--dns', web.dns, '--delay', 0, '--render', 'auto'];
  const { code, stderr } = await launch(args, { env: { DRAGLINE_CHROMIUM: 'false' } }).ended;
  expect([code, stderr]).toEqual([1, expect.stringContaining('did not start')]);
  expect(await status()).toMatchObject({ queued: 1, failed: 0 });
});
