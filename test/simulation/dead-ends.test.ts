// Names and pages that fail: those that are dead are given up, and no others.
import { expect, it } from 'vitest';
import { seeded } from '../support/random.ts';
import { expectWhole, inSchedules, newCrawl, passTime, runLoop } from './simulation.ts';

/** A home page that links to `links`. Those that `breaks` picks always answer 503. */
function siteWith(links, breaks = () => false) {
  const seed = 'http://h0.test/';
  const pageAt = (url) => [url, { redirect: null, links: url === seed ? links : [], faults: breaks(url) ? Array(99).fill('503') : [] }];
  const hosts = [{ name: 'h0.test', address: '93.184.0.1', crawlDelay: 0 }];
  return { hosts, pages: new Map([seed, ...links].map(pageAt)), seed, isDown: () => false };
}

inSchedules(40, 'fails no host while the resolver denies every name', async (random) => {
  const crawl = await newCrawl(random);
  const { clock, web, log } = crawl;
  const length = random.pick([500, 5000, 60_000]);
  web.deniesNames = () => log[1] !== undefined && clock.now() < log[1].began + length;
  expect(await passTime(crawl, runLoop(crawl))).toBe('done');
  await expectWhole(crawl);
});

it('gives up a name that does not exist without any retry', async () => {
  const crawl = await newCrawl(seeded(1), { delay: 0 }, siteWith(['http://dead.test/']));
  const began = crawl.clock.now();
  await passTime(crawl, runLoop(crawl));
  expect([(await crawl.store.status()).failedBy, crawl.clock.now() - began < 1000]).toEqual([{ dns: 1 }, true]);
});

it('gives up a section whose pages all fail, and not the rest of its host', async () => {
  const section = (name, size) => Array.from({ length: size }, (_, n) => `http://h0.test/${name}/${n}`);
  const web = siteWith([...section('shop', 300), ...section('tales', 30)], (url) => url.includes('shop'));
  const crawl = await newCrawl(seeded(1), { connections: 1, maxWait: 60_000 }, web);
  expect(await passTime(crawl, runLoop(crawl))).toBe('done');
  expect(await crawl.store.status()).toMatchObject({ fetched: 31, failed: 300 });
  expect(new Set(crawl.log.filter(({ url }) => url?.includes('shop')).map(({ url }) => url)).size).toBeLessThan(100);
  const [last] = await crawl.store.lookup(['http://h0.test/shop/99']);
  expect(last.detail).toMatch(/^given up: \d+ pages in a row like \/shop\/\* failed \(status 503\)/);
});
