import { expect, it } from 'vitest';
import { range, templated } from '../frontier/pages.ts';
import { REAL_SITES, TRAPS } from '../frontier/sites.ts';
import { dragline, draglineRows } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { HURRY, html, serveWeb } from '../support/web.ts';

const asSite = (serve) => (request) => (/\.(txt|xml)$/.test(request.url) ? undefined : serve(new URL(request.url, 'http://a.test')));

/** Crawls each site on a host of its own. The limit only ends a crawl that would not end by itself. */
async function crawlSites(sites, ...flags) {
  const hosts = sites.map((_, n) => `site${n}.test`);
  const web = await serveWeb(Object.fromEntries(sites.map(([, serve], n) => [hosts[n], asSite(serve)])));
  const seeds = sites.map(([start], n) => web.url(hosts[n], start));
  const dir = scratch();
  await dragline('crawl', ...seeds, '--dir', dir, '--dns', web.dns, '--scope', 'host', ...HURRY, '--max-pages', 2000, ...flags);
  return { web, dir, counts: hosts.map((host) => web.paths(host).length) };
}

it('leaves traps by itself', async () => {
  const names = ['a calendar of months in the path, with every date in its grid', 'session ids in the path', 'any path, echoed'];
  const { counts } = await crawlSites(names.map((name) => TRAPS[name]));
  expect(Math.max(...counts)).toBeLessThan(450);
});

it('finishes a real site that looks like a trap', async () => {
  const site = REAL_SITES['an index with no text of its own'];
  expect((await crawlSites([site])).counts).toEqual([site[2]]);
});

it('says what it cut, and goes on when told to', async () => {
  const { web, dir, counts } = await crawlSites([TRAPS['pages past the end of a list']]);
  const [why] = await draglineRows('why', web.url('site0.test', `/list?page=${counts[0] + 1}`), '--dir', dir, '--json');
  expect(why).toMatchObject({ state: 'skipped', reason: 'trap', detail: expect.stringContaining('/list?page') });
  await dragline('crawl', '--dir', dir, '--no-trap-detection', '--max-pages', counts[0] + 20);
  expect(web.paths()).toHaveLength(counts[0] + 20);
});

it('leaves endless subdomains, and visits all that a directory lists', async () => {
  const [farm, listed] = [range(1000).map((n) => `n${n}.farm.test`), range(150).map((n) => `user${n}.people.test`)];
  const web = await serveWeb({
    'people.test': {
      '/': () =>
        html(
          'Directory',
          [...listed, farm[0]].map((host) => web.url(host)),
        ),
    },
    ...Object.fromEntries(listed.map((host) => [host, { '/': templated('Under construction', '') }])),
    ...Object.fromEntries(
      farm.map((host, n) => [
        host,
        {
          '/': () =>
            templated(
              host,
              '',
              farm.slice(2 * n + 1, 2 * n + 3).map((to) => web.url(to)),
            ),
        },
      ]),
    ),
  });
  await dragline('crawl', web.url('people.test'), '--dir', scratch(), '--dns', web.dns, '--scope', 'any', '--allow-private', ...HURRY);
  const visited = (hosts) => hosts.filter((host) => web.paths(host).length > 0).length;
  expect(visited(listed)).toBe(150);
  expect(visited(farm)).toBeLessThan(300);
});
