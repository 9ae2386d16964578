// A session that ends in the middle of a crawl.
import fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { crawl } from '../../src/index.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb } from '../support/web.ts';

const THREADS = Array.from({ length: 12 }, (_, n) => `/forum/${n}`);
const FORM = '<form method=post action=/enter><input name=user><input type=password name=pass></form>';
const redirect = (location) => ({ status: 302, headers: { location } });

/**
 * Each session serves `lasts` pages. A visitor gets `turnAway`, and with it a new cookie that is worth nothing.
 * With `inside`, the login page sends those who are logged in to a page with that markup.
 */
async function crawlForum({
  turnAway = (url) => redirect(`/login?next=${url}`),
  lasts = 4,
  accepts = () => true,
  closed = [],
  menu = [],
  inside = undefined,
  ...more
}) {
  let [logins, left] = [0, 0];
  const web = await serveWeb({
    'a.test': ({ url, method, headers }) => {
      if (method === 'POST') {
        const verdict = accepts(++logins);
        if (verdict !== true) return { status: verdict };
        left = lasts;
        return { headers: { 'set-cookie': `s=${logins}; Path=/` }, body: 'Welcome' };
      }
      if (inside && url === '/door' && headers.cookie === `s=${logins}` && left > 0) return redirect('/account');
      if (url === '/account') return html('Account', [], inside);
      if (!url.startsWith('/forum/')) return /^\/(login|door)/.test(url) ? html('Sign in', [], FORM) : undefined;
      if (closed.includes(url)) return turnAway(url);
      if (headers.cookie === `s=${logins}` && left-- > 0) return html(url, [...THREADS, ...menu]);
      const answer = turnAway(url);
      return { ...answer, delay: 5, headers: { ...answer.headers, 'set-cookie': 's=visitor; Path=/' } };
    },
  });
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const login = { login: web.url('a.test', '/door'), form: ['user=me', 'pass=S3CRET'] };
  if (more.header) left = lasts;
  const pages = [];
  const options = { delay: 0, connections: 4, dns: web.dns, ...(more.header ? {} : login), ...more };
  for await (const page of crawl(web.url('a.test', '/forum/'), options)) pages.push(page);
  const pathsOf = (wanted) => pages.filter(wanted).map(({ url }) => new URL(url).pathname);
  const read = pathsOf(({ url, title }) => url.endsWith(title) && title !== '/forum/');
  return { web, logins, read, failed: pathsOf(({ error }) => error === 'login'), all: pathsOf(() => true), warnings: warn.mock.calls };
}

it.each([
  ['a redirect to a login page', undefined],
  ['a redirect to the page of --login', () => redirect('/door')],
  ['a redirect to a gate that leads back', (url) => redirect(`/gate?to=${url}`)],
  ['status 403', () => ({ status: 403 })],
  ['status 401', () => ({ status: 401 })],
  ['a teaser with a box to log in', () => ({ body: html('Members only', [], FORM) })],
])('logs in again after %s, and loses no page', async (_, turnAway) => {
  const { read, all, logins } = await crawlForum({ turnAway });
  expect(read.sort()).toEqual(THREADS.toSorted());
  expect([all.length, logins]).toEqual([13, 4]);
});

it('stays polite while it logs in, and keeps the login from plugins and the archive', async () => {
  const [dir, seen] = [scratch(), []];
  const fetch = (request, next) => seen.push(request.url) && next();
  const { web, read } = await crawlForum({ lasts: 7, delay: '25ms', connections: 1, dir, compress: 'none', plugins: [{ fetch }] });
  expect(read).toHaveLength(12);
  expect(web.shortestPause()).toBeGreaterThan(23);
  const [file] = fs.readdirSync(path.join(dir, 'archive'));
  expect(fs.readFileSync(path.join(dir, 'archive', file), 'latin1') + seen).not.toMatch(/S3CRET|\/enter|\/door/);
});

it('fails the pages that are closed to the account, without a login for each', async () => {
  const closed = THREADS.slice(0, 9);
  const { read, failed, logins } = await crawlForum({ lasts: 100, closed, connections: 1 });
  expect([read.sort(), failed.sort()]).toEqual([THREADS.slice(9).sort(), closed]);
  expect(logins).toBeLessThanOrEqual(5);
});

it('tries again when the login is down, but not when it is refused', async () => {
  expect((await crawlForum({ lasts: 7, accepts: (n) => n !== 2 || 503 })).read).toHaveLength(12);
  const { read, failed, logins, warnings } = await crawlForum({ accepts: (n) => n === 1 || 403 });
  expect([read.length, failed.length, logins]).toEqual([3, 9, 2]);
  expect(warnings[0][0]).toMatch(/logging in again failed.*refused.*--retry-failed/);
});

it.each(['prefix', 'host'])('fails the pages as login when it has no way to log in, under --scope %s', async (scope) => {
  const { read, failed, all } = await crawlForum({ header: 'Cookie: s=0', connections: 1, scope });
  expect([read.length, failed.length, all.length]).toEqual([3, 9, 13]);
});

it('knows that it is logged out when the link to log out has gone', async () => {
  const site = { menu: ['/logout'], turnAway: () => ({ body: html('Preview', ['/login']) }) };
  expect((await crawlForum(site)).read).toHaveLength(12);
  const withCookie = { ...site, header: 'Cookie: s=0', connections: 1 };
  expect((await crawlForum({ ...withCookie, turnAway: () => ({ body: html('Denied', [], FORM) }) })).failed).toHaveLength(9);
  expect((await crawlForum(withCookie)).warnings.at(-1)[0]).toMatch(/session may have ended.*offers to log in/);
});

it('takes a page that always has a password field for what it is', async () => {
  const { failed, all, logins } = await crawlForum({ lasts: 100, closed: THREADS, turnAway: () => ({ body: html('Settings', [], FORM) }) });
  expect([failed.length, all.length, logins]).toEqual([0, 13, 2]);
});

it.each([
  ['no form', 'Hello'],
  ['a form that has a field of the same name', '<a href=/logout>Leave</a><form method=post action=/rename><input name=user></form>'],
])('keeps a session whose login page leads to %s, and renews it when it ends', async (_, inside) => {
  const turnAway = (url) => (url === THREADS[0] ? { body: html(url, [], FORM) } : redirect(`/login?next=${url}`));
  const { read, failed, logins } = await crawlForum({ inside, turnAway, closed: [THREADS[0]], lasts: 8, connections: 1 });
  expect([read.length, failed, logins]).toEqual([12, [], 2]);
});

it.each([200, 404])('knows that it is logged out when a link to log in appears, with status %i', async (status) => {
  const site = { turnAway: () => ({ status, body: html('Nothing here', ['/login']) }) };
  expect((await crawlForum(site)).read).toHaveLength(12);
  const { warnings } = await crawlForum({ ...site, header: 'Cookie: s=0', connections: 1 });
  expect(warnings.at(-1)[0]).toMatch(/session may have ended.*offers to log in/);
});

it.each([
  ['is on every page', { menu: ['/login'] }],
  ['leads to another site', { closed: THREADS, turnAway: (url) => ({ body: html(url, ['http://b.test/login']) }) }],
])('makes nothing of a link to log in that %s', async (_, site) => {
  const { read, logins } = await crawlForum({ lasts: 100, ...site });
  expect([read.length, logins]).toEqual([12, 1]);
});

it('heeds one sign after another has proved false', async () => {
  const turnAway = (url) => (url === THREADS[0] ? { body: html(url, [], FORM) } : { status: 403 });
  expect((await crawlForum({ turnAway, closed: [THREADS[0]], connections: 1 })).read).toHaveLength(12);
});
