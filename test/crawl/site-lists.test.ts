import fs from 'node:fs';
import { expect, it } from 'vitest';
import { Inputs } from '../../src/corpus/inputs.ts';
import { landingsOf } from '../../src/corpus/landings.ts';
import { SoughtLinks } from '../../src/crawl/policy/sought-links.ts';
import { crawl, open } from '../../src/index.ts';
import { openStore } from '../../src/store/open.ts';
import { toLink } from '../../src/url/parse.ts';
import { scratch, scratchFile } from '../support/scratch.ts';
import { html, serveWeb, tree } from '../support/web.ts';

const moved = (location) => ({ status: 301, headers: { location } });
const numbered = (prefix, count) => Array.from({ length: count }, (_, n) => `${prefix}${n}`);

async function crawled(web, options) {
  const inputs = {};
  for await (const page of crawl([], { dns: web.dns, delay: 0, connections: 8, threads: 1, ...options }))
    inputs[page.url] = await page.input();
  return inputs;
}

it('spends the pages of each seed on what is looked for, and on more when the limit is raised', async () => {
  const menu = '<a href="/offers">Contact lenses on offer</a> <a href="/p/7">Contact us</a> <a href="/about">Who we are</a>';
  const shop = ({ url, headers }) => {
    if (url === '/sitemap.xml')
      return `<urlset>${numbered('/item/', 30).map((path) => `<url><loc>http://${headers.host}${path}</loc></url>`)}</urlset>`;
    if (url === '/') return { delay: 100, body: html('home', [...numbered('/about/news/', 9), ...numbered('/a/', 9)], menu) };
    if (url === '/about') return moved('/about/');
    return url === '/robots.txt' ? undefined : html(url, url === '/about/' ? ['/%C3%96ffnungszeiten'] : []);
  };
  const web = await serveWeb({ 'a.test': shop, 'b.test': shop });
  const dir = scratch();
  const seeds = scratchFile('shops.txt', `${web.url('a.test')}\n${web.url('b.test')}`);
  await crawled(web, { dir, seeds, maxPagesPerSeed: 4, lookFor: 'contact, about,offnungszeiten' });
  const wanted = ['/', '/%C3%96ffnungszeiten', '/about', '/about/', '/p/7'];
  expect([web.paths('a.test').sort(), web.paths('b.test').sort()]).toEqual([wanted, wanted]);

  await crawled(web, { dir, maxPagesPerSeed: 20 });
  expect([new Set(web.paths('a.test')).size, web.paths('b.test').length]).toEqual([21, 21]);
});

it('counts the pages that a seed had before there was a limit', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 60) });
  const dir = scratch();
  await crawled(web, { dir, seeds: scratchFile('seeds', web.url('a.test')), maxPages: 7 });
  await crawled(web, { dir, maxPages: 'none', maxPagesPerSeed: 12 });
  expect(web.paths()).toHaveLength(12);
  const stored = await open(dir);
  expect(await stored.status()).toMatchObject({ queued: 0, skippedBy: { budget: 13 } });
  await stored.close();
});

it('looks for a word in the path and the text of a link, and for a short one only where a word begins', () => {
  const links = ['/x', '/status', '/about-us', '/ContactUs.aspx', '/y'].map((path) => toLink(`http://contact.test${path}`));
  const found = new SoughtLinks(['us contact', '联系']).among(links, new Map([[links[4].url, ['请联系我们']]]));
  expect([...found.keys()].map(({ key }) => key)).toEqual(['/about-us', '/ContactUs.aspx', '/y']);
});

it('finds a word that holds a soft hyphen', () => {
  const link = toLink('http://a.test/7');
  expect(new SoughtLinks(['impressum']).among([link], new Map([[link.url, ['Im\u00adpres\u00adsum']]])).has(link)).toBe(true);
});

it('keeps every row of a table, and gives each page the row of its seed', async () => {
  const web = await serveWeb({
    'a.test': tree('a', 2),
    'old.test': () => moved(web.url('a.test')),
    'mall.test': { '/ann/': html('ann', ['/bo/hours']), '/bo/': html('bo'), '/bo/hours': html('hours') },
  });
  const urls = [
    web.url('old.test'),
    web.url('a.test'),
    'N/A',
    `a.test:${web.port}`,
    web.url('mall.test', '/ann/'),
    web.url('mall.test', '/bo/'),
  ];
  const seeds = scratchFile('sites.csv', `id;Web site\n${urls.map((url, n) => `0${n};${url}`).join('\n')}`);
  const dir = scratch();
  const inputs = await crawled(web, { dir, seeds });
  expect(inputs[web.url('a.test', '/1')]).toEqual({ id: '01', 'Web site': urls[1] });
  expect(inputs[web.url('mall.test', '/bo/hours')].id).toBe('05');

  await crawled(web, { dir, seeds });
  await crawled(web, { dir, seeds: scratchFile('more.csv', `id,url\nnew,${urls[4]}`) });
  const stored = await open(dir);
  await stored.add(web.url('a.test', '/typed'));
  await stored.export('pages', { fields: 'input.id,url', only: '/ann/', format: 'csv', out: `${dir}/pages.csv` });
  await stored.close();
  expect(fs.readFileSync(`${dir}/pages.csv`, 'utf8')).toContain(`new,${urls[4]}`);

  const store = await openStore({ dir });
  const rows = [];
  for await (const some of (await Inputs.open(store)).rows()) rows.push(...some);
  expect(rows.map(({ seed, input }) => input?.id ?? seed)).toEqual(['00', '01', '02', '03', '05', 'new', web.url('a.test', '/typed')]);
  const landings = await landingsOf(store, [urls[0], urls[1], urls[3]]);
  expect([...landings.values()].map(({ site }) => site)).toEqual(Array(3).fill(`a.test:${web.port}/`));
  await store.close();
});
