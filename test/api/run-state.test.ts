import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { TimeLeft } from '../../src/api/time-left.ts';
import { crawl, open } from '../../src/index.ts';
import { lockFolder } from '../../src/store/sqlite/lock.ts';
import { scratch } from '../support/scratch.ts';
import { serveWeb, tree } from '../support/web.ts';

describe('the state of a crawl', () => {
  async function stateIn(dir) {
    const opened = await open(dir);
    onTestFinished(() => opened.close());
    const { state, stateDetail } = await opened.status();
    return [state, stateDetail];
  }

  it('is running, stopped, finished or frozen, and asking leaves the lock in place', async () => {
    const web = await serveWeb({ 'a.test': tree('a', 300) });
    const options = { dir: scratch(), dns: web.dns, delay: 0 };
    for await (const _page of crawl(web.url('a.test'), options)) {
      expect(await stateIn(options.dir)).toEqual(['running', null]);
      expect(() => lockFolder(options.dir)).toThrow('in use');
      break;
    }
    expect(await stateIn(options.dir)).toEqual(['stopped', null]);
    for await (const _page of crawl([], options));
    expect(await stateIn(options.dir)).toEqual(['finished', null]);

    onTestFinished(lockFolder(options.dir));
    const opened = await open(options.dir);
    onTestFinished(() => opened.close());
    fs.utimesSync(path.join(options.dir, 'lock'), 0, 0);
    expect((await opened.status()).state).toBe('frozen');
  });

  it('says why nothing was fetched', async () => {
    const web = await serveWeb({ 'a.test': {} });
    const dir = scratch();
    for await (const _page of crawl(web.url('typo.test'), { dir, dns: web.dns }));
    expect(await stateIn(dir)).toEqual(['finished', 'nothing was fetched (The name did not resolve)']);
  });
});

describe('the time left', () => {
  const host = (origin, queued, fetched, rest = {}) => ({ origin, address: origin, queued, fetched, due: 0, crawlDelay: null, ...rest });
  const NO_LIMIT = Number.POSITIVE_INFINITY;

  /** Watches for 20 s. `hostsAt` gives the hosts at each second. */
  function watched(hostsAt, delay = 0) {
    const timeLeft = new TimeLeft();
    for (let second = 0; second <= 20; second++) timeLeft.observe(hostsAt(second), { delay, ipDelay: null }, 1000 * second);
    return (rate, queued, allowed = NO_LIMIT) => timeLeft.estimate({ rate, queued, allowed });
  }

  it('is that of the slowest host, by its answers or by its Crawl-delay', () => {
    const fast = (second) => host('fast', 500, 10 * second);
    expect(watched((second) => [fast(second)])(10, 500)).toBe(50_000);
    expect(watched((second) => [fast(second), host('slow', 100, Math.floor(second / 4))])(10, 600)).toBe(400_000);
    expect(watched((second) => [fast(second), host('polite', 50, 1, { crawlDelay: 60_000, due: 30_000 })])(10, 550)).toBe(3_010_000);
  });

  it('adds up the hosts that share an address', () => {
    const hosts = ['a', 'b', 'c'].map((name) => host(name, 10, 0, { address: 'shared' }));
    expect(watched(() => hosts, 60_000)(0, 30)).toBe(1_800_000);
  });

  it('ends at the page limit, and is unknown with no work', () => {
    const estimate = watched((second) => [host('fast', 500, 10 * second), host('polite', 50, 1, { crawlDelay: 60_000 })]);
    expect([estimate(10, 550, 100), estimate(10, 550, 0), watched(() => [])(0, 0)]).toEqual([10_000, null, null]);
  });
});
