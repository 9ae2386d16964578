import { expect, it } from 'vitest';
import { crawlOf, eventually } from '../support/crawl.ts';
import { html, serveWeb, tree, words } from '../support/web.ts';

const cursorIn = ({ stderr }) => /c\d+\.\d+/.exec(stderr)[0];

it('exports what is new, changed or gone, and what has begun to fail', async () => {
  const item = (price, nonce = 0) => html('item', [], `<p data-nonce="${nonce}">${words('item', 300)}</p><p>Price: ${price}</p>`);
  const tagged = html('tagged', ['/child']);
  const site = {
    '/': html('home', ['/price', '/markup', '/gone', '/flaky', '/tagged']),
    '/price': item(10),
    '/markup': item(1).replaceAll('item', 'other'),
    '/gone': html('soon gone'),
    '/flaky': html('flaky'),
    '/tagged': ({ headers }) => (headers['if-none-match'] === '"1"' ? { status: 304 } : { headers: { etag: '"1"' }, body: tagged }),
    '/child': html('child'),
  };
  const web = await serveWeb({ 'a.test': site });
  const { crawl, run, pages, status } = crawlOf(web);
  await crawl(web.url('a.test'), '--retries', 0);
  const cursor = cursorIn(await run('export', 'pages'));

  Object.assign(site, {
    '/price': item(11),
    '/markup': item(1, 7).replaceAll('item', 'other'),
    '/gone': undefined,
    '/flaky': { status: 500 },
    '/child': html('child, grown', ['/new']),
    '/new': html('new'),
  });
  await crawl('--refresh');
  const changes = Object.entries(await pages('--since', cursor, '--fields', 'url,change')).map(([path, { change }]) => [path, change]);
  expect(Object.fromEntries(changes)).toEqual({
    '/price': 'changed',
    '/gone': 'gone',
    '/flaky': 'changed',
    '/child': 'changed',
    '/new': 'new',
  });
  expect(await pages('--fields', 'url,status,html')).toMatchObject({
    '/flaky': { status: 500 },
    '/tagged': { status: 200, html: tagged },
    '/markup': { html: expect.stringContaining('data-nonce="7"') },
  });
  expect(web.requests.filter(({ status }) => status === 304)).toHaveLength(1);
  expect(await status()).toMatchObject({ fetched: 7, failed: 1, statuses: { 200: 6, 404: 1, 500: 1 } });
  await run('check');
});

it('goes on with an interrupted refresh, and visits each page once in it', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 200, { delay: 30 }) });
  const { crawl, start } = crawlOf(web);
  await crawl(web.url('a.test'));
  const { child, ended } = start('--refresh');
  await eventually(() => web.paths().length > 220);
  child.kill('SIGINT');
  await ended;
  await crawl('--refresh');
  expect(web.paths()).toHaveLength(400);
});

it('revisits while continuous, takes in an added seed, and ends again once that is unset', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 3), 'b.test': tree('b', 3) });
  const { crawl, start, run } = crawlOf(web);
  const { child, ended } = start(web.url('a.test'), '--continuous', '--min-revisit', '200ms');
  await eventually(() => web.paths('a.test').length >= 9);
  await run('add', web.url('b.test'));
  await eventually(() => web.paths('b.test').includes('/2'));
  child.kill('SIGINT');
  expect((await ended).code).toBe(130);
  expect((await crawl('--no-continuous')).stderr).toContain('Nothing left to do');
});
