import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { DomUtils, parseDocument } from 'htmlparser2';
import { describe, expect, it } from 'vitest';
import { buildReport } from '../../src/audit/report.ts';
import { openCorpus } from '../../src/corpus/open.ts';
import { crawl as crawlPages } from '../../src/index.ts';
import { listen, pem } from '../net/support.ts';
import { crawlOf } from '../support/crawl.ts';
import { unusedPorts } from '../support/ports.ts';
import { scratch } from '../support/scratch.ts';
import { serveWeb } from '../support/web.ts';
import { attempt, bothStores, linksTo, redirect, sitemapOf, sound } from './support.ts';

const stores = bothStores();
const NOFOLLOW = '<meta name="robots" content="noindex,nofollow">';

function auditOf(web, place = []) {
  const where = ['--dir', scratch(), ...place];
  return {
    audit: (...flags) => attempt(web, 'audit', web.url('a.test'), ...where, '--dns', web.dns, '--retries', 0, ...flags),
    report: (...flags) => attempt(web, 'report', ...where, ...flags),
  };
}

const held = ({ links }) => links.map(({ page, href, text }) => `${page} ${href} ${text}`.trim());

describe('audit', () => {
  it.each(stores)('finds what is broken on a staging site, and passes once it is mended, in %s', async (_, place) => {
    const staged = (name, body) => sound(name, `<link rel="stylesheet" href="/site.css">${body}`, NOFOLLOW);
    const site = {
      '/': staged('home', `<a href="guide#old">Guide</a> <a href="/one">Offer</a> <a href="htp://b.test/">Partner</a> ${linksTo('/far')}`),
      '/guide': staged(
        'guide',
        `<h2 id="café">Café</h2> <img src="lost.png" alt="Map"> <a href="./gone">Terms</a> ${linksTo('#caf%C3%A9')}`,
      ),
      '/far': staged('far', `<img src="/lost.png" alt=""> ${linksTo('#top', '#nothing', 'mailto:me@a.test', '/guide#café')}`),
      '/site.css': { headers: { 'content-type': 'text/css' }, body: 'body { background: url(paper.png) }' },
      '/one': redirect('/two'),
      '/two': redirect('/gone'),
    };
    const web = await serveWeb({ 'a.test': site });
    const { audit, report } = auditOf(web, place());
    const first = await audit('--json');
    expect(first.code, first.stderr).toBe(1);
    expect(first.rows.map((row) => [row.type, row.url, row.hops ?? held(row)])).toEqual([
      ['broken', '/gone', ['/ /one Offer', '/guide ./gone Terms']],
      ['broken', '/lost.png', ['/far /lost.png', '/guide lost.png Map']],
      ['broken', '/paper.png', ['/site.css paper.png']],
      ['malformed', 'htp://b.test/', ['/ htp://b.test/ Partner']],
      ['fragment', '/far#nothing', ['/far #nothing more']],
      ['fragment', '/guide#old', ['/ guide#old Guide']],
      ['redirectChain', '/one', ['/two', '/gone']],
    ]);

    // No text changes: only addresses and ids do, and what the server has.
    site['/'] = site['/'].replace('/one', '/far').replace('htp://b.test/', '/guide');
    site['/guide'] = site['/guide'].replace('./gone', '/').replace('<h1', '<h1 id="old"');
    site['/far'] = site['/far'].replace('#nothing', '#');
    site['/lost.png'] = site['/paper.png'] = { headers: { 'content-type': 'image/png' }, body: 'PNG' };
    expect(await audit('--json')).toMatchObject({ code: 0, rows: [] });
    expect(await report('--fail')).toMatchObject({ code: 0, stdout: expect.stringContaining('covers 3 pages') });
  });

  it('calls a link unverified or unchecked when it does not know, and keeps the delay for other sites', async () => {
    const outside = (path) => web.url('b.test', path);
    const web = await serveWeb(
      {
        'a.test': {
          '/': () => sound('home', linksTo(...['/profile', '/busy', '/guarded'].map(outside), '/secret', '/1', '/2')),
          '/robots.txt': { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /secret' },
          '/1': sound('one'),
          '/2': sound('two'),
        },
        'b.test': {
          '/profile': { status: 999, body: 'No robots' },
          '/busy': { status: 429, body: 'Later' },
          '/guarded': { status: 403, headers: { 'cf-mitigated': 'challenge' }, body: 'Wait' },
        },
      },
      { 'b.test': '127.0.0.2' },
    );
    const { audit, report } = auditOf(web);
    const causes = ({ rows }) => rows.map(({ type, url, reason, status }) => [type, url.replace(outside(''), 'b'), reason ?? status]);
    expect(causes(await audit('--json'))).toEqual([
      ['unchecked', '/secret', 'robots'],
      ...['b/busy', 'b/guarded', 'b/profile'].map((url) => ['unchecked', url, 'private']),
    ]);
    const own = web.requests.filter(({ host }) => host === 'a.test');
    expect(web.shortestPause(own)).toBeLessThan(1900);

    const second = await audit('--json', '--allow-private', '--delay', '200ms', '--no-loopback-delay');
    expect(second.code, second.stderr).toBe(0);
    expect(causes(second)).toEqual([
      ['unverified', 'b/busy', 429],
      ['unverified', 'b/guarded', 403],
      ['unverified', 'b/profile', 999],
      ['unchecked', '/secret', 'robots'],
    ]);
    expect(web.shortestPause(web.requests.filter(({ host }) => host === 'b.test'))).toBeGreaterThan(190);
    expect((await report('--fail')).code).toBe(0);
    expect((await report('--fail-on', 'unverified')).code).toBe(1);
    expect((await report('--fail-on', 'unverified', '--ignore', outside('/*'))).code).toBe(0);
  });

  it('warns of the faults of pages, and fails on those that --fail-on names', async () => {
    const site = {
      '/': sound('home', linksTo('/bare', '/twin', '/other-twin', '/print', '/moved', '/hidden')),
      '/bare': '<p>Nothing but text <img src="/a.png"> <img src="/a.png" alt=""> <img src="/a.png?pixel" width="1">',
      '/twin': sound('twin'),
      '/other-twin': sound('other').replace('<title>other', '<title>twin').replace('About other', 'About twin'),
      '/print': sound('print', '', '<link rel="canonical" href="/twin">').replace('<title>print', '<title>twin'),
      '/moved': sound('moved', '', '<link rel="canonical" href="/nowhere">'),
      '/hidden': sound('hidden', '', '<meta name="robots" content="noindex">'),
      '/sitemap.xml': sitemapOf(['/', '/hidden']),
      '/a.png': 'PNG',
      '/a.png?pixel': 'PNG',
    };
    const { audit, report } = auditOf(await serveWeb({ 'a.test': site }));
    const { code, rows } = await audit('--json');
    expect(code).toBe(0);
    expect(rows.map(({ url, problem, detail }) => [url, problem, detail])).toEqual([
      ['/bare', 'no-alt', '/a.png'],
      ['/bare', 'no-description', null],
      ['/bare', 'no-h1', null],
      ['/bare', 'no-title', null],
      ['/hidden', 'noindex-in-sitemap', null],
      ['/moved', 'broken-canonical', '/nowhere'],
      ['/other-twin', 'repeated-description', 'About twin'],
      ['/other-twin', 'repeated-title', 'twin'],
      ['/twin', 'repeated-description', 'About twin'],
      ['/twin', 'repeated-title', 'twin'],
    ]);
    expect((await report('--fail-on', 'fragment,no-h1')).code).toBe(1);
    expect((await report('--fail-on', 'no-h1', '--ignore', '/bare')).code).toBe(0);
    expect(await audit('--fail-on', 'titles')).toMatchObject({ code: 2, stderr: expect.stringContaining('no-title') });
  });

  it('warns of http links on an https page', async () => {
    const home = sound(
      'home',
      `${linksTo('http://b.test/', 'https://b.test/', 'http://localhost:8000/')} <script src="http://b.test/a.js"></script>`,
    );
    const serve = (_, response) => response.setHeader('content-type', 'text/html').end(home);
    const { port } = await listen(https.createServer({ key: pem('key'), cert: pem('self-signed') }, serve));
    const { crawl, rows } = crawlOf(await serveWeb({ 'a.test': {} }));
    await crawl(`https://a.test:${port}/`, '--insecure', '--no-sitemaps');
    expect(await rows('report')).toMatchObject(
      ['http://b.test/', 'http://b.test/a.js'].map((detail) => ({ problem: 'insecure-link', detail })),
    );
  });

  it('finds an id on any element', async () => {
    const ids = ['root', 'whole', 'shape', 'term', 'field', 'choice', 'folded', 'old', 'caps'];
    const body = `<svg><g id="shape"/></svg><math><mi id="term">x</mi></math><select id="field"><option id="choice"></select><p hidden id="folded"><a name="old"></a><P ID=caps>`;
    const home = `<html id="root">${sound('home', `${body}<input name="query">${linksTo(...[...ids, 'query'].map((id) => `#${id}`))}`)}`;
    const { audit } = auditOf(await serveWeb({ 'a.test': { '/': home.replace('<h1>', '<body id="whole"><h1>') } }));
    expect((await audit('--json')).rows.map(({ url }) => url)).toEqual(['/#query']);
  });

  it('does not blame an outside link when the name server is out of reach', async () => {
    const web = await serveWeb({ '127.0.0.1': { '/': sound('home', linksTo('http://b.test/')) } });
    const [port] = await unusedPorts(1);
    const flags = ['--dir', scratch(), '--dns', `127.0.0.1:${port}`, '--retries', 0, '--json'];
    const { code, rows } = await attempt(web, 'audit', web.url('127.0.0.1'), ...flags);
    expect({ code, rows }).toMatchObject({ code: 0, rows: [{ type: 'unchecked', url: 'http://b.test/', reason: 'dns' }] });
  });

  it('does not pass a site that it could not read', async () => {
    const robots = { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /' };
    const { audit } = auditOf(await serveWeb({ 'a.test': { '/': sound('home'), '/robots.txt': robots } }));
    expect(await audit()).toMatchObject({ code: 1, stderr: expect.stringContaining('--ignore-robots') });
    expect((await audit('--ignore-robots')).code).toBe(0);
  });

  it('passes, and asks again the next time, when an outside site keeps it waiting', async () => {
    const site = { '/': () => sound('home', linksTo(web.url('b.test'))) };
    const web = await serveWeb(
      { 'a.test': site, 'b.test': { '/': { status: 429, headers: { 'retry-after': '3600' } } } },
      { 'b.test': '127.0.0.2' },
    );
    const { audit } = auditOf(web);
    const flags = ['--json', '--allow-private', '--retries', 2, '--delay', 0];
    for (const _ of [1, 2]) expect(await audit(...flags)).toMatchObject({ code: 0, rows: [{ type: 'unverified', status: 429 }] });
    site['/'] = () => sound('home', linksTo('/gone'));
    expect(await audit(...flags)).toMatchObject({ code: 1, rows: [{ type: 'broken', url: '/gone' }] });
  });

  it('keeps hostile text as text in every format', async () => {
    const text = '=1+1 </failure><script>"&\x1b[2J';
    const link = `<a href="/gone?a&amp;b">${text.replace('&', '&amp;').replaceAll('<', '&lt;')}</a>`;
    const web = await serveWeb({ 'a.test': { '/': sound('home', `${link} ${linksTo('htp://&quot;><script>')} <img src="/">`) } });
    const { audit, report } = auditOf(web);
    const file = path.join(scratch(), 'audit.html');
    const shown = text.replace('\x1b', ' ');
    expect((await audit('--out', file)).stdout).toContain(`on ${web.url('a.test')} as /gone?a&b "${shown}"`);

    const page = parseDocument(fs.readFileSync(file, 'utf8'));
    expect(DomUtils.getElementsByTagName('script', page)).toEqual([]);
    expect(DomUtils.textContent(page)).toContain(shown);

    const junit = parseDocument((await report('--fail', '--format', 'junit')).stdout, { xmlMode: true });
    expect(DomUtils.getElementsByTagName('testsuites', junit)[0].attribs).toMatchObject({ failures: '1', skipped: '2' });
    expect(DomUtils.getElementsByTagName('failure', junit).map(DomUtils.textContent)).toEqual([expect.stringContaining(shown)]);

    const [row] = parse((await report('--format', 'csv')).stdout, { columns: true });
    expect(row).toMatchObject({
      type: 'broken',
      severity: 'error',
      problem: '404',
      page: web.url('a.test'),
      href: '/gone?a&b',
      text: `'${shown}`,
    });
  });
});

it.each(stores)('says when nofollow ends a crawl, and --ignore-nofollow goes on from there, in %s', async (_, place) => {
  const site = {
    '/': sound('home', linksTo('/closed', '/open')),
    '/closed': sound('closed', linksTo('/behind', '/shared'), NOFOLLOW),
    '/open': sound('open', linksTo('/later')),
    '/later': sound('later', linksTo('/shared')),
    '/shared': sound('shared'),
    '/behind': sound('behind'),
  };
  const web = await serveWeb({ 'a.test': site });
  const { crawl, why, rows, pages } = crawlOf(web, place());
  expect((await crawl(web.url('a.test'))).stderr).toMatch(/Skipped 1 URL .*nofollow.*--ignore-nofollow/);
  expect(await why(web.url('a.test', '/behind'))).toMatchObject({
    reason: 'nofollow',
    detail: expect.stringContaining('--ignore-nofollow'),
    via: web.url('a.test', '/closed'),
  });
  expect(await rows('report')).toMatchObject([{ type: 'unchecked', reason: 'nofollow', url: web.url('a.test', '/behind') }]);
  expect((await pages())['/shared'].depth).toBe(3);

  expect((await crawl('--ignore-nofollow')).stderr).not.toContain('Skipped');
  expect(web.paths().sort()).toEqual(Object.keys(site).sort());
  expect(await rows('report')).toEqual([]);
});

it('reports what a program queued, though nothing links to it', async () => {
  const web = await serveWeb({ 'a.test': { '/': sound('home') } });
  const dir = scratch();
  for await (const page of crawlPages(web.url('a.test'), { dir, dns: web.dns, delay: 0 })) await page.follow(web.url('a.test', '/api'));
  const corpus = await openCorpus({ dir });
  const { broken } = await buildReport(corpus).finally(() => corpus.close());
  expect(broken).toMatchObject([{ url: web.url('a.test', '/api'), linkedFrom: [web.url('a.test')] }]);
});

it('fails on a redirect that leads nowhere, which report --fail does not', async () => {
  const site = {
    '/': sound('home', linksTo('/app', '/bare', '/hop', '/lost', '/mended#old', '/typo')),
    '/app': redirect('mailto:me@a.test'),
    '/bare': { status: 302 },
    '/hop': redirect('/typo'),
    '/typo': redirect('htp://a.test/y'),
    '/lost': redirect('/kettle#nope'),
    '/mended': redirect('/kettle#lid'),
    '/kettle': sound('kettle', '<p id="lid">Lid</p>'),
  };
  const { audit, report } = auditOf(await serveWeb({ 'a.test': site }));
  const { code, rows } = await audit('--json');
  expect(rows.map((row) => [row.type, row.url, row.detail, held(row)])).toEqual([
    ['malformed', '/bare', 'it answers 302 with no Location', ['/ /bare more']],
    ['malformed', '/typo', 'it redirects to htp://a.test/y', ['/ /hop more', '/ /typo more']],
    ['fragment', '/kettle#nope', undefined, ['/ /lost more']],
  ]);
  expect(code).toBe(1);
  expect(await report('--fail')).toMatchObject({ code: 0, stdout: expect.stringContaining('/bare (it answers 302 with no Location)') });
});
