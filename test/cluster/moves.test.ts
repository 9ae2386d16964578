import { describe, expect, it, onTestFinished } from 'vitest';
import { systemClock } from '../../src/base/clock.ts';
import { assembleFrontier } from '../../src/crawl/frontier/parts.ts';
import { settingsFrom } from '../../src/crawl/options/settings.ts';
import { Rules } from '../../src/crawl/policy/rules.ts';
import { LeaseLost } from '../../src/store/database.ts';
import { openStore } from '../../src/store/open.ts';
import { partitionOf } from '../../src/store/rows.ts';
import { crawlOf, eventually } from '../support/crawl.ts';
import { havePostgres } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb, tree } from '../support/web.ts';
import { ADDRESSES, cluster, codesOf, NAMES, sharedDatabase } from './support.ts';

const robots = (body) => ({ headers: { 'content-type': 'text/plain' }, body });

it('keeps a host that is sent back by a node whose name server gives another address', async () => {
  const [ours, theirs] = ['127.0.10.1', '127.0.10.2'];
  const settings = settingsFrom({ allowPrivate: true });
  const { hosts, locator, journal } = assembleFrontier({
    settings,
    clock: systemClock,
    rules: new Rules(settings),
    network: { proxied: () => false, resolve: async () => ({ addresses: [theirs], expires: 0 }) },
    lease: { holds: (part) => part !== partitionOf(theirs), heldSince: () => 0 },
    loop: { wake() {} },
  });
  const host = Object.assign(hosts.obtain('http://a.test'), { id: 1 });
  await locator.locate(host);
  expect(journal.take().hosts.get(host.origin)).toMatchObject({ address: theirs });
  hosts.move(host, ours, partitionOf(ours));
  await locator.locate(host);
  expect([host.address, journal.take().hosts.size]).toEqual([ours, 0]);
});

describe.skipIf(!havePostgres())('nodes that come and go', { timeout: 120_000 }, () => {
  const database = sharedDatabase();

  /** Two nodes that have shared the partitions before any host is resolved, so that half the hosts change hands. */
  async function twoWaitingNodes({ start, web, status, run, seeds }, ...flags) {
    const nodes = ['a', 'b'].map((name) =>
      start(web.url('idle.test'), '--continuous', '--connections', 1, '--node', name, '--header', `X-Node: ${name}`, ...flags),
    );
    await eventually(() => web.requests.length > 0);
    await eventually(async () => (await status()).nodes.filter(({ partitions }) => partitions > 300).length === 2);
    await run('add', ...seeds);
    return nodes;
  }

  it('keep the Crawl-delay of a host that comes back to the node that resolved it', async () => {
    const siteOf = (name) => (request) =>
      request.url === '/robots.txt' ? robots('User-agent: *\nCrawl-delay: 2') : tree(name, 3)(request);
    const crawl = await cluster(database.place(), siteOf, { ...ADDRESSES, 'idle.test': '127.0.10.99' });
    const [, b] = await twoWaitingNodes(crawl, '--no-sitemaps');
    await eventually(() => NAMES.every((name) => crawl.web.paths(name).length > 0));
    b.child.kill('SIGINT');
    await eventually(() => NAMES.every((name) => crawl.web.paths(name).length >= 3));
    for (const name of NAMES) {
      const requests = crawl.web.requests.filter(({ host }) => host === name);
      expect(requests.map(({ path }) => path).sort()).toEqual(['/', '/1', '/2', '/robots.txt']);
      expect(crawl.web.shortestPause(requests)).toBeGreaterThan(1995);
    }
  });

  it('wait out a delay from the last run, not from the start of this one', async () => {
    const site = { '/robots.txt': robots('User-agent: *\nCrawl-delay: 3'), '/': html('home') };
    const { web, node } = await cluster(database.place(), () => site, { 'h0.test': '127.0.10.1' });
    const run = async () => (await codesOf(node('a', '--max-wait', '500ms', '--no-sitemaps')))[0];
    expect(await run()).toBe(3);
    const stopped = performance.now();
    await eventually(() => performance.now() > stopped + 3000);
    expect([await run(), web.paths()]).toEqual([0, ['/']]);
  });

  it('agree on an archive when none is named, and refuse one that is mistyped', async () => {
    const web = await serveWeb({ 'a.test': tree('a', 3) });
    const place = database.place();
    const [a, b] = [crawlOf(web, place), crawlOf(web, place)];
    await Promise.all([a, b].map(({ crawl }) => crawl(web.url('a.test'))));
    expect(await a.start('--archive', scratch()).ended).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('WARC files are not in'),
    });
    await b.run('check');
  });

  it('give no share of --max-pages to a writer that has been fenced', async () => {
    const store = await openStore({ dir: '', db: database.url(), name: 'grants' }, { create: true });
    onTestFinished(() => store.close());
    const fenced = await store.claimOnlyWriter(1);
    await store.claimOnlyWriter(2);
    await expect(store.claimPages(fenced, 10, 5)).rejects.toThrow(LeaseLost);
  });
});
