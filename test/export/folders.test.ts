import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CATALOGUE_TABLES, Catalogue } from '../../src/export/folder/catalogue.ts';
import { relativeLink, wantedName } from '../../src/export/folder/file-names.ts';
import { mirrorFile } from '../../src/export/folder/mirror.ts';
import { withScratch } from '../../src/export/scratch.ts';
import { toLink } from '../../src/url/parse.ts';
import { draglineRows } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { html, words } from '../support/web.ts';
import { crawled, filesIn, typed } from './crawled.ts';

const follow = (from, link) => fileURLToPath(new URL(link, pathToFileURL(from)));

it('names files that never clash, overflow or leave the folder', async () => {
  const odd = [
    'a',
    'A',
    'a.',
    'index',
    'é',
    'e\u0301',
    'ß',
    'SS',
    '',
    '..%2F..',
    '%2e%2e%5c',
    '%00',
    'CON.txt',
    'a?b',
    '%ff',
    '%25',
    '茶'.repeat(99),
  ];
  const paths = fc.array(fc.constantFrom(...odd), { minLength: 1, maxLength: 7, size: 'xsmall' });
  const urls = [...fc.sample(paths, { seed: 1, numRuns: 600 }), Array(500).fill('a')].map(
    (parts) => new URL(`http://a.test/${parts.join('/')}`).href,
  );
  const distinct = [...new Map(urls.map((url) => [toLink(url).key, url])).values()];
  const out = scratch();
  const names = await withScratch(CATALOGUE_TABLES, async (database) => {
    const catalogue = new Catalogue(database, out);
    for (const url of distinct)
      catalogue.assign(
        url,
        wantedName(url, (own) => own),
      );
    return distinct.map((url) => catalogue.nameOf(url));
  });

  const loose = names.map((name) => name.normalize().toUpperCase());
  expect(new Set(loose).size).toBe(names.length);
  expect(loose.filter((name) => loose.some((other) => other.startsWith(`${name}/`)))).toEqual([]);
  expect(loose.filter((name) => name.length > 230 || /(^|\/)(\.|\/|CON\b)|\.(\/|$)|[\0\\:?*]/.test(name))).toEqual([]);
  expect(names.flatMap((name) => name.split('/')).filter((part) => Buffer.byteLength(part) > 143)).toEqual([]);
  expect(names.map((name) => follow(path.join(out, names[0]), relativeLink(names[0], name)))).toEqual(
    names.map((name) => path.join(out, name)),
  );
});

describe('a mirrored file', () => {
  const mirrored = (body, type = 'text/html') => {
    const page = { url: 'http://a.test/docs/page', contentType: type.split(';')[0] };
    const localLink = (url) => (url.includes('far') ? null : `L${url.slice('http://a.test'.length)}`);
    return mirrorFile(page, { headers: { 'content-type': type }, body: Buffer.from(body, 'latin1') }, localLink);
  };

  it.each([
    ["<A class='x' HREF = b#c>", `<A class='x' href="L/docs/b#c">`],
    ['<a href="/far?a&amp;b">', '<a href="http://a.test/far?a&amp;b">'],
    ['<a href="#top"><a href="mailto:a@a.test"><a href=""><!-- <a href="b"> --><script>"<a href=b>"</script>', null],
    ['<a href=b><base href="/other/" target=_top>', '<a href="L/other/b"><base  target=_top>'],
    ['<img srcset="a.png 1x, /far.png 2x">', '<img srcset="L/docs/a.png 1x, http://a.test/far.png 2x">'],
    ['<script src=a.js integrity="x" crossorigin></script>', '<script src="L/docs/a.js"  ></script>'],
    ['<p style="background:url(&quot;a(1).png&quot;)">', '<p style="background:url(&quot;L/docs/a%281%29.png&quot;)">'],
    [
      '<style>a > b { top: url(a?b&c) } @import "</x>";</style>',
      '<style>a > b { top: url(L/docs/a?b&c) } @import "L/docs/%3C/x%3E";</style>',
    ],
    ['<meta http-equiv=Refresh content="0; URL=b">', '<meta http-equiv=Refresh content="0; URL=L/docs/b">'],
    [
      '<meta http-equiv="Content-Security-Policy" content="x"><link rel=canonical href=b>',
      '<link rel=canonical href="http://a.test/docs/b">',
    ],
    ['<img data-original=a.png><p data-bg=dark data-original=a/b>', '<img data-original="L/docs/a.png"><p data-bg=dark data-original=a/b>'],
    ['<script type=module>import "/a.js"; import("b")</script>', '<script type=module>import "./L/a.js"; import("b")</script>'],
    ['<svg><title/><use xlink:href="i.svg#a"/></svg>', '<svg><title/><use xlink:href="L/docs/i.svg#a"/></svg>'],
  ])('%s', (written, rewritten) => {
    expect(mirrored(written)).toBe(`<meta charset="utf-8"/>${rewritten ?? written}`);
  });

  it('is in UTF-8, and says so', () => {
    expect(mirrored('<!doctype html><html><head><meta charset=koi8-r>\xc1')).toBe('<!doctype html><html><head><meta charset="utf-8"/>а');
    expect(mirrored('@charset "latin1"; b { top: url(\xe9) }', 'text/css')).toBe('@charset "utf-8"; b { top: url(L/docs/%C3%A9) }');
  });
});

it('mirrors a site, with the assets of the pages that were asked for', async () => {
  const site = {
    '/': html('home', ['/old#part', '/notes.html', '/missing'], '<link rel="stylesheet" href="/style?v=1">'),
    '/old': { status: 301, headers: { location: '/new/' } },
    '/new/': html('new'),
    '/notes.html': typed('text/plain', '<script>'),
    '/style?v=1': typed('text/css', 'b { background: url(/img/b.png) }'),
    '/img/b.png': typed('image/png', 'picture'),
  };
  const { exported, host, url } = await crawled(site, '--assets');
  const { out, read, told } = await exported('mirror');
  expect(filesIn(path.join(out, host))).toEqual(['img/b.png', 'index.html', 'new/index.html', 'notes.html.txt', 'style@v=1.css']);
  const links = Array.from(read(`${host}/index.html`).matchAll(/href="(.*?)"/g), ([, link]) => link);
  expect(links).toEqual(['style@v=1.css', 'new/index.html#part', 'notes.html.txt', url('/missing')]);
  expect(read(`${host}/style@v=1.css`)).toBe('b { background: url(img/b.png) }');
  expect(told.at(-1)).toContain(path.join(out, host, 'index.html'));
  expect(filesIn(path.join((await exported('mirror', { only: '/$' })).out, host))).toEqual(['img/b.png', 'index.html', 'style@v=1.css']);
});

it('takes no block page for content, though its status is 200', async () => {
  const site = { '/': html('Home', ['/guide']), '/guide': html('Guide') };
  const { exported, crawl, host, url, dir } = await crawled(site);
  const { out } = await exported('markdown');
  site['/guide'] = '<title>Just a moment</title><p>Hold on<script>window._cf_chl_opt={}</script>';
  await crawl('--refresh');

  const { read, warnings } = await exported('markdown', { out });
  expect(read(`${host}/guide.md`)).toContain('title: "Guide"');
  expect(warnings).toEqual([`Left out 1 page that showed a bot challenge or a login form, such as ${url('/guide')}`]);
  expect(filesIn((await exported('mirror')).out)).toEqual(['.dragline-mirror', `${host}/index.html`]);
  expect((await exported('chunks')).read()).not.toContain('Hold on');
  expect((await exported('pages')).rows()[1]).toMatchObject({ status: 200, error: 'challenge' });
  expect(await draglineRows('search', 'moment', '--dir', dir, '--json')).toEqual([]);
});

it('keeps a folder of Markdown up to date, and touches nothing else', async () => {
  const site = {
    '/': html('Home: "one"', ['/mine', '/old/page', '/link/page'], `<p>${words('home')} <a href="/guide/a.html#b">the guide</a></p>`),
    ...Object.fromEntries(['/guide/a.html', '/mine', '/old/page', '/link/page'].map((at) => [at, html(at)])),
  };
  const { exported, crawl, host, url } = await crawled(site);
  const [out, elsewhere] = [scratch(), scratch()];
  const inSite = (name) => path.join(out, host, name);
  fs.mkdirSync(inSite(''));
  fs.writeFileSync(inSite('mine.md'), 'my notes');
  fs.symlinkSync(elsewhere, inSite('link'));

  const { read } = await exported('markdown', { out });
  expect(read(`${host}/index.md`)).toContain(`---\nurl: "${url()}"\ntitle: "Home: \\"one\\""\n---\n`);
  expect(read(`${host}/index.md`)).toContain('[the guide](guide/a.md)');
  const before = filesIn(out);
  for (const name of before) fs.utimesSync(path.join(out, name), 0, 0);
  const touched = () => filesIn(out).filter((name) => fs.statSync(path.join(out, name)).mtimeMs > 0);
  await exported('markdown', { out, only: '/guide' });
  expect([filesIn(out), touched()]).toEqual([before, []]);

  Object.assign(site, { '/guide/a.html': html('rewritten'), '/old/page': undefined });
  await crawl('--refresh');
  fs.writeFileSync(path.join(elsewhere, 'precious'), '');
  fs.appendFileSync(path.join(out, '.dragline-markdown'), `${path.relative(out, elsewhere)}/precious\thttp://a.test/x\n`);
  expect((await exported('markdown', { out })).told[0]).toMatch(/1 deleted/);
  expect(touched().filter((name) => !name.endsWith('index.md'))).toEqual(['.dragline-markdown', `${host}/guide/a.md`]);
  expect([fs.existsSync(inSite('old')), read(`${host}/mine.md`), filesIn(elsewhere)]).toEqual([false, 'my notes', ['precious']]);
});
