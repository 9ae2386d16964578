import zlib from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { blockPageOf } from '../../src/crawl/parse/block-pages.ts';
import { isLogoutLink } from '../../src/crawl/policy/logout.ts';
import { needsBrowser } from '../../src/render/needs-browser.ts';
import { scanDocument } from '../../src/scan/document.ts';
import { words } from '../support/web.ts';

function answer(html, { path = '/page', status = 200, from = undefined, headers = {} } = {}) {
  const all = { 'content-type': 'text/html', 'content-encoding': 'gzip', ...headers };
  const page = { url: `https://a.test${path}`, headers: all, body: zlib.gzipSync(html) };
  const facts = scanDocument({ ...page, maxSize: 1e6, assets: false, agent: 'dragline' });
  return { ...page, status, facts, redirectedFrom: from ? [from.replace(/^\//, 'https://a.test/')] : [] };
}

const ARTICLE = `<p>${words('article', 400)}</p>`;
const BOX = '<form><input name=user><input type=password name=pass></form>';
const LOGIN = `<title>Sign in</title>${BOX}`;

describe('a challenge', () => {
  it.each([
    ['Cloudflare', '', { status: 403, headers: { 'cf-mitigated': 'challenge' } }],
    ['Cloudflare', '<title>Just a moment...</title><script>window._cf_chl_opt={}</script>', { status: 503 }],
    ['AWS WAF', '', { status: 202, headers: { 'x-amzn-waf-action': 'challenge' } }],
    ['DataDome', '<script src="https://ct.captcha-delivery.com/c.js"></script>', { status: 403 }],
    ['HUMAN', '<div id="px-captcha"></div>', { status: 403 }],
    ['Imperva', '<iframe>Request unsuccessful. Incapsula incident ID: 1</iframe>', {}],
    ['Akamai', '<h1>Access Denied</h1>https&#58;&#47;&#47;errors&#46;edgesuite&#46;net', { status: 403 }],
    ['Anubis', `<script id="anubis_challenge"></script><p>${words('why', 150)}`, {}],
    ['The site', '<title>Just a moment...</title>', { status: 403 }],
    ['The site', '<div class="g-recaptcha"></div>', { status: 429 }],
  ])('by %s is named', (vendor, html, options) => {
    expect(blockPageOf(answer(html, options))).toEqual({ reason: 'challenge', detail: expect.stringContaining(vendor) });
  });
});

it.each([
  ['a 401', '', { status: 401 }],
  ['a redirect to a login page', LOGIN, { path: '/login', from: '/orders' }],
  ['a redirect to a login page with much text', BOX + ARTICLE, { path: '/users/sign_in', from: '/' }],
  ['a redirect to a login page at an odd address', LOGIN, { path: '/gate', from: '/orders' }],
  ['a redirect to a form that a script draws', '<script src=a.js></script>', { path: '/login?next=/orders', from: '/orders' }],
  ['a form in place of the page', `<p>You must be logged in to view this page.</p>${BOX}`, {}],
  ['a form with a 403', BOX, { status: 403 }],
])('%s is a login wall', (_, html, options) => {
  expect(blockPageOf(answer(html, options))?.reason).toBe('login');
});

it.each([
  ['an article about challenges', `${ARTICLE}<script></script><code>window._cf_chl_opt</code>`, {}],
  ['a short page behind Cloudflare', '<p>Hello<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>', {}],
  ['a contact form with a captcha', '<div class="g-recaptcha"></div><script src=a.js></script>', {}],
  ['a poem called Just a moment', '<title>Just a moment</title><p>Wait.', {}],
  ['a plain refusal', '<h1>Forbidden</h1>', { status: 403 }],
  ['a page with a login box', `<p>Log in to see prices</p>${BOX}${ARTICLE}`, {}],
  ['a short page with a login box that has moved', `<title>Photo</title>${BOX}`, { from: '/old' }],
  ['a login page that was linked', `<p>Please log in to continue.</p>${LOGIN}`, { path: '/login?next=/' }],
  ['a login page that was linked at an odd address', LOGIN, { path: '/members' }],
  ['a login page that has moved', LOGIN, { path: '/account/login', from: '/signin' }],
  ['a login page that moved to https', LOGIN, { path: '/members/', from: 'http://a.test/members' }],
  ['a manual on logins that has moved', ARTICLE, { path: '/docs/login/', from: '/old' }],
])('%s is no wall', (_, html, options) => {
  expect(blockPageOf(answer(html, options))).toBeNull();
});

it('knows links that log out', () => {
  const out = ['/logout', '/users/sign_out', '/Account/LogOff?x=1', '/wp-login.php?action=logout&_wpnonce=1', '/?logout', '/logout.php'];
  out.push('/index.php?title=Special:UserLogout', '/index.php?route=account/logout', '/?task=user.logout', '/my-account/customer-logout/');
  const others = ['/blog/how-to-log-out-safely', '/catalog-outlet', '/blogoff', '/design-out', '/login', '/logouts-explained'];
  expect([...out, ...others].filter((path) => isLogoutLink(`https://logout.test${path}`))).toEqual(out);
});

it('sends only pages with scripts and little text to the browser', () => {
  const pages = ['<div id=app>Loading</div><script src=a.js></script>', '<p>Short', `${ARTICLE}<script src=a.js></script>`];
  expect(pages.map((html) => needsBrowser(answer(html).facts))).toEqual([true, false, false]);
});
