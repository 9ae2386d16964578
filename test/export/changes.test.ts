// A site changes from day to day, and its crawl is refreshed. All runs in this process, since each command would cost a start.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openCorpus } from '../../src/corpus/open.ts';
import { diffOf } from '../../src/export/changes/diff.ts';
import { valuesDiffer } from '../../src/export/changes/tokens.ts';
import { exportCrawl } from '../../src/export/index.ts';
import { Selection } from '../../src/export/selection.ts';
import { crawl, open } from '../../src/index.ts';
import { dragline } from '../support/command.ts';
import { havePostgres, startPostgres } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb, words } from '../support/web.ts';

let served = 0;
const pathOf = (url) => new URL(url).pathname;

/** Each response has tokens of its own. */
const item =
  (name, { head = '', body = '', after = '' } = {}) =>
  () => {
    const token = `k${++served}f93a7e21`;
    return `<!doctype html><html lang="en"><title>${name}</title><meta name="csrf-token" content="${token}">${head}
      <main><h1>${name}</h1><p>${words(name, 80)}</p>${body}<a href="https://b.test/like?_wpnonce=${token}">Like</a><button>Add to cart</button></main>
      ${after}<div class="site-footer">Build ${name === 'built' ? token : ''}</div>`;
  };
const offer = (name, price) => {
  const product = { '@type': 'Product', name, offers: { '@type': 'Offer', price, priceCurrency: 'USD' } };
  return item(name, { head: `<script type="application/ld+json">${JSON.stringify(product)}</script>` });
};
const list = (name, rows) => item(name, { body: rows.map(([sku, price]) => `<li><b>${sku}</b> <i>${price}</i></li>`).join('') });

async function all(items) {
  const found = [];
  for await (const one of items) found.push(one);
  return found;
}

async function crawled(site, database) {
  const web = await serveWeb({ 'a.test': Object.assign(site, { '/': site['/'] ?? html('home', Object.keys(site)) }) });
  const place = { dir: scratch(), ...database };
  const options = { ...place, dns: web.dns, delay: 0, retries: 0, connections: 1, sitemaps: false };
  const refresh = async () => (await all(crawl([], { ...options, refresh: true }))).map(({ url }) => pathOf(url)).sort();
  await all(crawl(web.url('a.test'), options));
  const warnings = [];
  async function withCorpus(use) {
    const corpus = await openCorpus(place, (message) => warnings.push(message));
    return use(corpus).finally(() => corpus.close());
  }
  async function withOpen(use) {
    const stored = await open(place);
    return use(stored).finally(() => stored.close());
  }
  async function rows(what, more = {}) {
    const out = more.out ?? path.join(place.dir, 'out.jsonl');
    await withCorpus((corpus) => exportCrawl(corpus, { what, out, ...more }, { warn: corpus.warn }));
    const lines = fs.readFileSync(out, 'utf8').split('\n').filter(Boolean);
    return lines.map((line) => JSON.parse(line)).sort((a, b) => a.url.localeCompare(b.url));
  }
  function schema(json) {
    const file = path.join(scratch(), 'schema.json');
    fs.writeFileSync(file, JSON.stringify(json));
    return file;
  }
  return {
    place,
    url: (to) => web.url('a.test', to),
    refresh,
    warnings,
    withCorpus,
    withOpen,
    rows,
    schema,
    cursor: () => withCorpus(({ store }) => store.cursor()),
    changes: async (more) =>
      (await rows('changes', more)).map((row) => [row.key ?? pathOf(row.url), row.change, row.field, row.old, row.new]),
  };
}

for (const store of ['SQLite', 'PostgreSQL']) {
  describe.skipIf(store === 'PostgreSQL' && !havePostgres())(store, () => {
    let server = null;
    let crawls = 0;
    const database = () => server && { db: server.url, name: `changes${++crawls}` };
    beforeAll(async () => {
      if (store === 'PostgreSQL') server = await startPostgres();
    });
    afterAll(() => server?.remove());

    it('sees a change wherever the data is, under its own time, and none in a token', async () => {
      const siteAt = (price) => ({
        '/aside': html('a course', [], `<p>${words('course', 200)}</p><aside>Fee: ${price} €</aside>`),
        '/built': item('built'),
        '/href': item('href', { body: `<a href="https://b.test/v${price}">Download</a>` }),
        '/inline': item('inline', { head: `<script id="state">window.state = {"cost": ${price}}</script>` }),
        '/json': () => ({ headers: { 'content-type': 'application/json' }, body: `{"requestId": "r${++served}", "price": 3}` }),
        '/json-ld': offer('json-ld', price),
        '/shell': () => `<title>App</title><div id="root"></div><script src="/app.${++served}.js"></script>`,
        '/state': item('state', { head: `<script type="application/json">{"item": {"salePrice": ${price}, "id": 7}}</script>` }),
        '/token': item('token'),
        '/nonce': () => html('nonce', [], `<script nonce="n${++served}"></script><input type="hidden" name="_token" value="${served}">`),
      });
      const site = siteAt(20);
      const { rows, refresh, cursor, schema, withOpen, url } = await crawled(site, database());
      const [since, between] = [await cursor(), new Date().toISOString()];
      await withOpen((stored) => stored.links(url('/href')));
      Object.assign(site, siteAt(19));
      expect((await refresh()).filter((one) => !['/built', '/json', '/shell'].includes(one))).toEqual([
        '/aside',
        '/href',
        '/json-ld',
        '/state',
      ]);
      await refresh();

      const changed = ['/aside', '/href', '/json-ld', '/state'].map((to) => ({ url: url(to), change: 'changed' }));
      expect(await rows('pages', { since, fields: 'url,change' })).toEqual(changed);
      expect(await rows('pages', { since: between, fields: 'url,change' })).toEqual(changed);
      expect(await rows('pages', { only: ['/json-ld', '/token'], fields: 'url,change' })).toMatchObject([
        { change: 'changed' },
        { change: 'new' },
      ]);
      const inline = schema({ fields: { cost: { css: '#state', regex: '"cost": (\\d+)', type: 'number' } } });
      expect(await rows('records', { since, schema: inline })).toEqual([{ url: url('/inline'), cost: 19 }]);

      await withOpen(async (stored) => {
        const versions = await stored.versions(url('/json-ld'));
        const prices = await Promise.all(
          versions.map(async (page) => [page.change, page.fetchedAt > between, (await page.product()).price]),
        );
        expect(prices).toEqual([
          ['changed', true, 19],
          ['new', false, 20],
        ]);
        expect(await stored.versions(url('/json-ld'), { all: true })).toHaveLength(3);
        expect(await stored.links(url('/href'))).toContainEqual({ url: 'https://b.test/v19' });
        expect(await stored.links(url('/href'))).not.toContainEqual({ url: 'https://b.test/v20' });
      });
    });

    it('gives each change once with --since last, and takes no failure for one', async () => {
      const site = { '/kettle': offer('kettle', 49.5), '/mug': offer('mug', 8), '/pan': offer('pan', 30), '/pot': offer('pot', 12) };
      const { changes, rows, refresh, warnings, withCorpus, place } = await crawled(site, database());
      const out = path.join(place.dir, 'monitor.jsonl');
      const monitor = () => changes({ fields: 'product.price', since: 'last', out });
      const markdown = () =>
        withCorpus((corpus) => exportCrawl(corpus, { what: 'markdown', out: path.join(place.dir, 'md') }, { warn() {} }));
      const files = () => fs.readdirSync(path.join(place.dir, 'md'), { recursive: true }).map((name) => path.basename(name));
      expect(await monitor()).toHaveLength(4);
      await markdown();

      Object.assign(site, { '/': html('home', ['/jug']), '/jug': offer('jug', 5), '/kettle': offer('kettle', 39.5), '/pan': undefined });
      site['/pot'] = { status: 500 };
      await refresh();
      const dayOne = [
        ['/jug', 'new', 'product.price', null, 5],
        ['/kettle', 'changed', 'product.price', 49.5, 39.5],
        ['/pan', 'gone', 'product.price', 30, null],
      ];
      expect(await changes({ fields: 'product.price' })).toEqual(dayOne);
      expect(await changes({ fields: 'status', only: '/pot' })).toEqual([['/pot', 'changed', 'status', 200, 500]]);
      await expect(changes({ fields: 'product.prise', since: 'last', out })).rejects.toThrow('product has no part "prise"');
      expect(await monitor()).toEqual(dayOne);
      expect(warnings.at(-1)).toMatch(/^1 page began to fail, such as .*pot/);
      expect(await monitor()).toEqual([]);
      await markdown();
      expect(files().filter((name) => /^p..\.md/.test(name))).toEqual(['pot.md']);

      site['/pot'] = offer('pot', 11);
      await refresh();
      expect(await monitor()).toEqual([['/pot', 'changed', 'product.price', 12, 11]]);
      expect(await rows('pages', { only: '/pot', fields: 'url,status,change' })).toMatchObject([{ status: 200, change: 'changed' }]);
      expect(await changes({ fields: 'product', only: '/kettle' })).toEqual([dayOne[1]]);
    });

    it('pairs the records of lists by their key, also across pages', async () => {
      const rowsOf = (text) => text.split(' ').map((row) => row.split('='));
      const site = { '/1': list('one', rowsOf('a=1 b=2 c=3')), '/2': list('two', rowsOf('d=4 e=5 f=6')) };
      const { changes, refresh, cursor, schema } = await crawled(site, database());
      const since = await cursor();
      Object.assign(site, { '/1': list('one', rowsOf('z=9 a=1 d=4')), '/2': list('two', rowsOf('b=2 c=7 e=8')) });
      await refresh();
      const file = schema({ each: 'li', fields: { sku: 'b', price: { css: 'i', type: 'number' } } });
      expect((await changes({ since, schema: file, key: 'sku' })).sort()).toEqual([
        ['c', 'changed', 'price', 3, 7],
        ['e', 'changed', 'price', 5, 8],
        ['f', 'gone', 'price', 6, null],
        ['f', 'gone', 'sku', 'f', null],
        ['z', 'new', 'price', null, 9],
        ['z', 'new', 'sku', null, 'z'],
      ]);
      expect(await changes({ since, schema: file, fields: 'sku' })).toEqual([
        ['/1', 'new', 'sku', null, 'z'],
        ['/2', 'gone', 'sku', 'f', null],
      ]);
      await expect(changes({ schema: file, key: 'id' })).rejects.toThrow('has no field "id"');
    });

    it('misses no page that is stored again during an export, or before a pass is resumed', async () => {
      const site = { '/a': item('a'), '/b': item('b') };
      const { refresh, cursor, withCorpus, withOpen } = await crawled(site, database());
      const until = await cursor();
      await refresh();
      const seen = await withCorpus((corpus) => all(new Selection(corpus, until, {}).pages()));
      expect(seen.flat().map(({ url }) => pathOf(url))).toEqual(['/', '/a', '/b']);

      const pages = await withOpen((stored) => all(stored.pages()));
      const after = (page) => withOpen(async (stored) => (await all(stored.pages({ since: page.cursor }))).map(({ url }) => url));
      expect(await after(pages[1])).toEqual([pages[2].url]);
      await refresh();
      expect(await after(pages[1])).toEqual([pages[2].url]);
      expect(await after(pages[2])).toEqual([]);
    });

    it('keeps duplicates true as they and their originals change', async () => {
      const story = (title, text) => `<title>${title}</title><p>${words(text, 200)}`;
      const site = { '/a': story('Bread', 'one'), '/b': story('Bread', 'one'), '/c': story('Bread', 'one') };
      const { rows, refresh, withOpen } = await crawled(site, database());
      async function groupsAfter(changes) {
        Object.assign(site, changes);
        await refresh();
        const copies = (await rows('pages')).filter(({ duplicateOf }) => duplicateOf);
        expect((await withOpen((stored) => stored.status())).duplicates).toBe(copies.length);
        return copies.map(({ url, duplicateOf }) => [url, duplicateOf].map(pathOf).sort().join(' '));
      }
      expect(await groupsAfter({ '/a': `${story('Bread', 'one')}<!-- 2 -->` })).toEqual(['/a /b', '/a /c']);
      expect(await groupsAfter({ '/a': story('Cake', 'one') })).toEqual(['/b /c']);
      expect(await groupsAfter({ '/b': story('Pie', 'two'), '/c': story('Pie', 'two') })).toEqual(['/b /c']);
      expect(await groupsAfter({ '/b': { status: 500 } })).toEqual([]);
    });
  });
}

it('shows the last change of a page as a unified diff', async () => {
  const terms = (days) => item('terms', { body: `<p>Returns within ${days} days.</p>` });
  const site = { '/terms': terms(30), '/same': item('same') };
  const { refresh, place, url, withCorpus } = await crawled(site, null);
  site['/terms'] = terms(14);
  await refresh();
  await refresh();
  const { stdout } = await dragline('diff', url('/terms'), '--dir', place.dir);
  expect(stdout).toMatch(/^--- http\S+\t\d{4}-.*\n\+\+\+ http.*\n@@ /);
  expect(stdout.match(/^[-+][^-+].*/gm)).toEqual(['-Returns within 30 days.', '+Returns within 14 days.']);
  expect(await withCorpus((corpus) => diffOf(corpus, url('/same'), {}))).toMatchObject({ from: null, diff: '' });
  await expect(withCorpus((corpus) => diffOf(corpus, url('/never'), {}))).rejects.toThrow('has not been fetched');
});

it('gives a row for whatever makes a page changed, unless fields are named', async () => {
  const file = (type, body) => ({ headers: { 'content-type': type }, body });
  const siteAt = (day) => ({
    '/aside': item('aside', { after: `<aside>${day === 1 ? 'In stock' : 'Sold out'}</aside>` }),
    '/bytes': file('application/octet-stream', `\0${day}`),
    '/inline': html('inline', [], `<script>window.S={"price":${8 + 2 * day}}</script>`),
    '/json': file('application/json', `{"price":${day}}`),
    '/noindex': item('noindex', { head: day === 1 ? '' : '<meta name="robots" content="noindex">' }),
    '/outside': item('outside', { after: `<div class="site-footer">Closed on ${day === 1 ? 'Monday' : 'Friday'}</div>` }),
    '/plain': file('text/plain', `Day ${day}`),
    '/token': item('built'),
    '/token.json': () => file('application/json', `{"requestId":"r${++served}"}`),
  });
  const site = siteAt(1);
  const { changes, rows, refresh, cursor } = await crawled(site, null);
  const since = await cursor();
  Object.assign(site, siteAt(2));
  await refresh();
  const expected = [
    ['/aside', 'changed', 'asideOffers', ['In stock'], ['Sold out']],
    ['/bytes', 'changed', 'digest', expect.any(String), expect.any(String)],
    ['/inline', 'changed', 'scriptOffers', ['price: 10'], ['price: 12']],
    ['/json', 'changed', 'body', '{"price":1}', '{"price":2}'],
    ['/noindex', 'changed', 'noindex', false, true],
    ['/outside', 'changed', 'body', expect.stringContaining('Monday'), expect.stringContaining('Friday')],
    ['/plain', 'changed', 'text', 'Day 1', 'Day 2'],
  ];
  expect(await changes({ since })).toEqual(expected);
  expect(await changes()).toEqual(expected);
  expect((await rows('pages', { since })).map(({ url }) => pathOf(url))).toEqual(expected.map(([to]) => to));
  expect(await changes({ since, fields: 'title,product' })).toEqual([]);
});

it('takes a redirect loop that stays as it was for no change', async () => {
  const to = (location) => ({ status: 302, headers: { location } });
  const site = { '/loop': to('/loop'), '/ping': to('/pong'), '/pong': to('/ping'), '/was-page': item('page') };
  const { rows, refresh } = await crawled(site, null);
  site['/was-page'] = to('/was-page');
  await refresh();
  await refresh();
  const changes = Object.fromEntries((await rows('pages', { fields: 'url,change' })).map(({ url, change }) => [pathOf(url), change]));
  expect(changes).toEqual({ '/': 'new', '/loop': 'new', '/ping': 'new', '/pong': 'new', '/was-page': 'changed' });
});

it('tells a token in an address from a value', () => {
  const differ = (query, one, other) => valuesDiffer({ to: `/a?${query}=${one}&b=1` }, { to: `/a?${query}=${other}&b=1` });
  expect([differ('csrf_token', 'a', 'b'), differ('v', '1700000001', '1700000002'), differ('v', '8f3a9c1', 'e21b770')]).not.toContain(true);
  expect([differ('v', '1.2', '1.3'), differ('v', 'dQw4w9WgXcQ', 'oHg5SJYRHA0'), differ('id', '8f3a9c1', 'e21b770')]).not.toContain(false);
});
