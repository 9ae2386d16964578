import { expect, it } from 'vitest';
import { draglineRows } from '../support/command.ts';
import { crawlOf } from '../support/crawl.ts';
import { html, serveWeb } from '../support/web.ts';

const to = (location, headers = {}) => ({ status: 302, headers: { location, ...headers } });

it('takes in what a sitemap listed before the seed had finished moving', async () => {
  const web = await serveWeb({
    'a.test': {
      '/old/': { ...to('/new/'), delay: 500 },
      '/new/': html('new'),
      '/new/orphan': html('orphan'),
      '/sitemap.xml': () => `<urlset><url><loc>${web.url('a.test', '/new/orphan')}</loc></url></urlset>`,
    },
  });
  await crawlOf(web).crawl(web.url('a.test', '/old/'));
  expect(web.paths().sort()).toEqual(['/new/', '/new/orphan', '/old/']);
});

it('passes a cookie gate again on a refresh', async () => {
  const web = await serveWeb({
    'a.test': {
      '/': html('home', ['/a']),
      '/a': ({ headers }) => (headers.cookie ? html('a') : to('/gate')),
      '/gate': to('/a', { 'set-cookie': 'passed=1' }),
    },
  });
  const { crawl, pages } = crawlOf(web);
  await crawl(web.url('a.test'));
  await crawl('--refresh');
  expect((await pages())['/a'].status).toBe(200);
});

it('follows a robots.txt to its twin for the robots command', async () => {
  const web = await serveWeb(
    {
      'a.test': { '/robots.txt': () => to(web.url('www.a.test', '/robots.txt')) },
      'www.a.test': { '/robots.txt': 'User-agent: *\nDisallow: /x' },
    },
    { 'www.a.test': '127.0.8.4' },
  );
  expect(await draglineRows('robots', web.url('a.test', '/x'), '--dns', web.dns, '--json')).toMatchObject([{ allowed: false }]);
});
