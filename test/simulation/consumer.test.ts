// A consumer takes the pages far more slowly than the web gives them.
import { expect } from 'vitest';
import { sleep } from '../../src/base/clock.ts';
import { Delivery } from '../../src/crawl/delivery.ts';
import { ParserPool } from '../../src/crawl/parse/parser-pool.ts';
import { expectWhole, inSchedules, newCrawl, passTime, runLoop } from './simulation.ts';
import { depthsIn, inventWeb } from './world.ts';

const MOST_AHEAD = 64;

inSchedules(6, 'waits for a slow consumer, and gives it each page once before it ends', async (random) => {
  const web = inventWeb(random, 200);
  const crawl = await newCrawl(random, {}, web);
  const { store, clock, log, settings } = crawl;
  const delivery = new Delivery(store, 0);
  const taken = [];
  const fetched = () => log.filter(({ url, status }) => web.pages.has(url) && status !== null && status < 400).length;
  const mostInFlight = Math.min(settings.concurrency, 2 * settings.connections);

  async function consume() {
    for await (const { url } of delivery.pages()) {
      await sleep(clock, random.pick([0, 300, 1000]));
      expect(fetched() - taken.length).toBeLessThanOrEqual(MOST_AHEAD + mostInFlight);
      taken.push(url);
    }
  }
  const crawling = runLoop(crawl, { delivery }).finally(() => delivery.end(false));
  await passTime(crawl, Promise.all([crawling, consume()]));
  expect(taken.sort()).toEqual([...depthsIn(web, Number.POSITIVE_INFINITY).keys()].sort());
  await expectWhole(crawl);
});

inSchedules(3, 'counts the pages that are being parsed or committed among those ahead of the consumer', async (random) => {
  const web = inventWeb(random);
  const urls = Array.from({ length: 300 }, (_, n) => `${web.seed}${n || ''}`);
  web.pages = new Map(urls.map((url) => [url, { redirect: null, links: url === web.seed ? urls : [], faults: [] }]));
  const crawl = await newCrawl(random, { delay: 0, connections: 4 }, web);
  const { store, clock, log } = crawl;
  const delivery = new Delivery(store, 0);
  const slowly = () => sleep(clock, random.pick([0, 1000]));
  const parser = new ParserPool(crawl.settings);
  const parse = parser.parse.bind(parser);
  parser.parse = (...job) => slowly().then(() => parse(...job));
  let taken = 0;
  let mostAhead = 0;

  async function consume() {
    for await (const _page of delivery.pages()) {
      await sleep(clock, 5000);
      mostAhead = Math.max(mostAhead, log.filter(({ url }) => web.pages.has(url)).length - taken++);
    }
  }
  const crawling = runLoop(crawl, { delivery, parser, step: slowly }).finally(() => delivery.end(false));
  await passTime(crawl, Promise.all([crawling, consume()]));
  expect(mostAhead).toBeGreaterThanOrEqual(MOST_AHEAD);
  expect(mostAhead).toBeLessThanOrEqual(MOST_AHEAD + 4);
  await expectWhole(crawl);
});
