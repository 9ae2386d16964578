import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { expect, it } from 'vitest';
import { isInShare, parseShare } from '../../src/store/share.ts';
import { scratch } from '../support/scratch.ts';
import { html, tree, words } from '../support/web.ts';
import { crawled, filesIn } from './crawled.ts';

const PARTS = ['1/3', '2/3', '3/3'];
const contentsOf = (dir) =>
  filesIn(dir).flatMap((name) => (name.startsWith('.') ? [] : [[name, fs.readFileSync(path.join(dir, name), 'utf8')]]));

it.each(['0/3', '4/3', '3', '1/0', '1.5/3', '-1/2', '1/1000000'])('refuses --part %s', (text) => {
  expect(() => parseShare(text)).toThrow('--part takes K/N');
});

it('shares are even', () => {
  const urls = Array.from({ length: 8000 }, (_, n) => `https://a.test/item/${n}`);
  for (const number of [1, 2, 3, 4])
    expect(Math.abs(urls.filter((url) => isInShare(url, { number, of: 4 })).length - 2000)).toBeLessThan(120);
});

it('parts make the whole, as tables and in one folder, and each keeps its own last cursor', async () => {
  // The names of /5 and /5.html clash, so the parts must agree on which gets a tag.
  const pages = tree('a', 30);
  const clashes = [5, 6, 7, 8].map((n) => `/${n}.html`);
  const site = ({ url }) => {
    if (url === '/')
      return html('home', [], `<p>${words('home')}</p>${['/1', '/2', ...clashes].map((to) => `<p><a href="${to}">see</a></p>`)}`);
    return clashes.includes(url) ? html(url) : pages({ url });
  };
  const { exported } = await crawled(site);
  const options = { fields: 'url,markdown', out: path.join(scratch(), 'pages.jsonl') };
  const whole = (await exported('pages', options)).rows();
  const parts = [];
  for (const part of PARTS) parts.push((await exported('pages', { ...options, part, since: 'last' })).rows());
  expect(parts.flat()).toHaveLength(34);
  expect(parts.flat()).toEqual(expect.arrayContaining(whole));
  expect((await exported('pages', { ...options, part: '2/3', since: 'last' })).count).toBe(0);

  for (const what of ['markdown', 'mirror']) {
    const out = scratch();
    const counts = await Promise.all(PARTS.map(async (part) => (await exported(what, { out, part })).count));
    expect(counts).toEqual(parts.map(({ length }) => length));
    expect(contentsOf(out)).toEqual(contentsOf((await exported(what)).out));
    expect((await exported(what, { out, part: '1/3' })).told[0]).toBe(`Files: 0 written, ${counts[0]} unchanged, 0 deleted.`);
  }
});

it('--indexable leaves out copies and noindex pages, and warc leads to the body', async () => {
  const page = html('Rope');
  const { exported, crawl, dir, url } = await crawled({
    '/': html('home', ['/rope', '/copy', '/meta', '/header']),
    '/rope': ({ headers }) => (headers['if-none-match'] ? { status: 304 } : { body: page, headers: { etag: '"1"' } }),
    '/copy': page,
    '/meta': `<meta name="robots" content="noindex">${html('meta')}`,
    '/header': { body: html('header'), headers: { 'x-robots-tag': 'noindex' } },
  });
  const kept = (await exported('pages', { indexable: true })).rows();
  expect(kept.map(({ title }) => title)).toEqual(['home', 'Rope']);

  await crawl('--refresh');
  const rows = (await exported('pages', { fields: 'url,warc,html' })).rows();
  expect(rows.map((row) => row.url)).toContain(url('/copy'));
  for (const { warc, html: body } of rows) {
    const stored = fs.readFileSync(path.join(dir, 'archive', warc.file)).subarray(warc.offset, warc.offset + warc.length);
    expect(zlib.gunzipSync(stored).toString()).toContain(body);
  }
});
