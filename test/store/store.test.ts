// One suite, on both stores.
import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { failedVersion, storable } from '../../src/crawl/record/versions.ts';
import { auditStore } from '../../src/store/audit.ts';
import { LeaseLost } from '../../src/store/database.ts';
import { openStore } from '../../src/store/open.ts';
import { CHORE_LANE } from '../../src/store/rows.ts';
import { isInShare } from '../../src/store/share.ts';
import { claimWriter } from '../../src/store/writers.ts';
import { toLink } from '../../src/url/parse.ts';
import { havePostgres, startPostgres } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';

const found = (url, more = {}) => ({ link: toLink(url), kind: 'page', depth: 1, lane: 5, via: null, root: null, ...more });

function fetched(entry, id, more = {}) {
  const visit = { ...failedVersion(entry, null, 50), id, status: 200, bytes: 10, ...more };
  return { entry, state: 'fetched', due: null, tries: 0, asked: true, visit };
}

async function due(store, now = 100, fromLane = 1, limit = 100) {
  return store.dueEntries(await store.dueHosts(now, null, 100, null), fromLane, limit, now);
}

async function urlsIn(pages) {
  const urls = [];
  for await (const batch of pages) urls.push(...batch.map(({ url }) => url));
  return urls;
}

describe.each(['SQLite', ...(havePostgres() ? ['PostgreSQL'] : [])])('%s', (name) => {
  let server = null;
  beforeAll(async () => {
    if (name === 'PostgreSQL') server = await startPostgres();
  });
  afterAll(() => server?.remove());

  const newPlace = () => ({ dir: scratch(), db: server?.url, name: `t${randomUUID()}` });
  async function opened(place = newPlace()) {
    const store = await openStore(place, { create: true });
    onTestFinished(() => store.close());
    return store;
  }
  async function seeded(...discoveries) {
    const store = await opened();
    await store.apply({ discoveries }, 10);
    const writer = await store.claimOnlyWriter(10);
    return { store, batch: (number, changes) => ({ writer, number, lastVisit: 100, files: [], ...changes }) };
  }

  it('finds the newest version of each band, however many came between, and after it is opened again', async () => {
    const place = newPlace();
    const store = await opened(place);
    await store.apply({ discoveries: ['a', 'b'].map((name) => found(`http://a.test/${name}`)) }, 1);
    const [a, b] = await due(store);
    const idsOf = async (from, bands) => Object.fromEntries([...(await from.versionsByBand(bands))].map(([band, { id }]) => [band, id]));
    const large = 2 ** 47 + 1;
    await store.apply({ outcomes: [fetched(a, 1), fetched(b, 2)], bands: new Map([1, 2, large].map((band) => [band, 1])) }, 1);
    await store.apply({ bands: new Map(Array.from({ length: 50_000 }, (_, i) => [i + 10, 2])) }, 1);
    expect(await idsOf(store, [1, 3, 10])).toEqual({ 1: 1, 10: 2 });
    await store.apply({ bands: new Map([[2, 2]]) }, 1);
    for (const from of [store, await opened(place)])
      expect(await idsOf(from, [1, 2, 3, 10, large])).toEqual({ 1: 1, 2: 2, 10: 2, [large]: 1 });
  });

  it('keeps a URL once, as first spelt, at its least depth', async () => {
    const { store } = await seeded(found('http://a.test/?b=1&a=2', { depth: 3 }), found('http://a.test/?a=2&b=1', { depth: 2 }));
    expect(await due(store)).toMatchObject([{ url: 'http://a.test/?b=1&a=2', depth: 2 }]);
    expect(await store.status()).toMatchObject({ queued: 1, hosts: 1 });
  });

  it('gives the head of each lane, oldest first, and nothing before its time', async () => {
    const { store } = await seeded(found('http://a.test/z'), found('http://a.test/logo', { kind: 'asset', lane: CHORE_LANE }));
    await store.apply({ discoveries: [found('http://a.test/a')] }, 20);
    expect((await due(store, 100, 1, 1)).map(({ key }) => key).sort()).toEqual(['/logo', '/z']);
    expect((await due(store, 100, CHORE_LANE)).map(({ key }) => key)).toEqual(['/logo']);
    expect(await due(store, 15)).toHaveLength(2);
    const [{ part }] = await store.dueHosts(100, null, 10, null);
    expect([await store.dueHosts(100, null, 10, [part + 1]), await store.dueHosts(100, null, 10, [part])]).toMatchObject([[], [{ part }]]);
  });

  it('applies a batch once however often it is sent, and only for the present epoch', async () => {
    const { store, batch } = await seeded(found('http://a.test/'));
    const [entry] = await due(store);
    const first = batch(1, {
      outcomes: [fetched(entry, 1)],
      discoveries: [found('http://b.test/')],
      files: [{ name: 'f', length: 2 ** 33 }],
    });
    await store.commit(first, 60);
    await store.commit(first, 60);
    expect(await store.status()).toMatchObject({ fetched: 1, queued: 1, bytes: 10, hosts: 2, statuses: { 200: 1 } });
    expect(await store.files()).toEqual([{ name: 'f', length: 2 ** 33 }]);
    await expect(store.commit(batch(3, {}), 70)).rejects.toThrow(LeaseLost);
    await store.claimOnlyWriter(10);
    await expect(store.commit(batch(2, {}), 70)).rejects.toThrow(LeaseLost);
    expect(await auditStore(store.database)).toEqual([]);
  });

  it('reads a share of the pages, by the hash of their URLs', async () => {
    const { store, batch } = await seeded(...Array.from({ length: 1100 }, (_, n) => found(`http://a.test/${n}`)));
    const outcomes = (await due(store, 100, 1, 2000)).map((entry, i) => fetched(entry, i + 1));
    await store.commit(batch(1, { outcomes, lastVisit: 1100 }), 60);
    const all = await urlsIn(store.pages());
    expect(all).toHaveLength(1100);
    for (const share of [1, 2].map((number) => ({ number, of: 2 }))) {
      const pages = store.pages({ share, until: await store.cursor(), replacedLater: true });
      expect(await urlsIn(pages)).toEqual(all.filter((url) => isInShare(url, share)));
    }
  });

  it('says when the crawl is next due, waits included', async () => {
    const { store, batch } = await seeded(found('http://a.test/'));
    const [entry] = await due(store);
    const retry = { entry, state: 'queued', due: 500, tries: 1, asked: true };
    await store.commit(batch(1, { outcomes: [retry], hosts: new Map([[entry.origin, { settleFrom: 1, notBefore: 900 }]]) }), 60);
    expect(await store.outlook()).toEqual({ due: 900, paused: false, replays: false });
    await store.pauseHost(entry.origin, true);
    expect(await store.outlook()).toMatchObject({ due: null, paused: true });
    await store.commit(batch(2, { outcomes: [fetched(entry, 1)], hosts: new Map([[entry.origin, { settleFrom: 1 }]]) }), 950);
    expect(await store.outlook()).toEqual({ due: null, paused: false, replays: false });
  });

  it('marks a fetched page for replay when its depth falls', async () => {
    const { store, batch } = await seeded(found('http://a.test/', { depth: 4 }));
    await store.commit(batch(1, { outcomes: [fetched((await due(store))[0], 1)] }), 60);
    expect((await store.apply({ discoveries: [found('http://a.test/', { depth: 2 })] }, 70)).replays).toBe(true);
    const replayed = await store.dueReplays(10, null);
    expect(replayed).toMatchObject([{ depth: 2, previous: { id: 1 } }]);
    await store.commit(batch(2, { replayed }), 80);
    expect(await store.dueReplays(10, null)).toEqual([]);
  });

  it('keeps versions and hostile text, and reads on from a cursor', async () => {
    const { store, batch } = await seeded(found('http://a.test/1'), found(`http://a.test/${'x'.repeat(5000)}`));
    const title = storable(`'); DROP TABLE urls; -- \0 \ud800 \\u0000 😀`);
    const entries = (await due(store)).sort((a, b) => a.url.length - b.url.length);
    await store.commit(batch(1, { outcomes: entries.map((entry, i) => fetched(entry, i + 1, { title })), lastVisit: 2 }), 60);
    const cursor = await store.cursor();
    expect(await store.rework({ task: 'revisit', at: 70 }, 70)).toBe(2);
    const again = (await due(store)).find(({ key }) => key === '/1');
    await store.commit(batch(2, { outcomes: [fetched(again, 3, { title: 'second' })], lastVisit: 3 }), 80);
    expect(await urlsIn(store.pages({ since: cursor }))).toEqual(['http://a.test/1']);
    expect(await urlsIn(store.pages())).toEqual([entries[1].url, 'http://a.test/1']);
    expect((await store.versions('http://a.test/%31')).map((page) => page.title)).toEqual(['second', title]);
    expect(await store.browse({ limit: 5, urlContains: 'XXX' })).toHaveLength(1);
    expect(await store.status()).toMatchObject({ fetched: 2, bytes: 20 });
  });

  it('keeps text that looks like the syntax of a batch', async () => {
    const titles = ['NULL', null, '', ' a ', '{"a",b}', '\\', '\\"', '"],["', '$& $1', 'a\n\tb'];
    const { store, batch } = await seeded(...titles.map((_, n) => found(`http://a.test/${n}`)));
    const outcomes = (await due(store)).map((entry, i) => fetched(entry, i + 1, { title: titles[entry.key.slice(1)] }));
    await store.commit(batch(1, { outcomes }), 60);
    const stored = await Promise.all(titles.map((_, n) => store.versions(`http://a.test/${n}`)));
    expect(stored.map(([{ title }]) => title)).toEqual(titles);
  });

  it('gives the replays of the partitions that are asked for', async () => {
    const { store, batch } = await seeded(found('http://a.test/'));
    const [{ part }] = await store.dueHosts(100, null, 10, null);
    await store.commit(batch(1, { outcomes: [fetched((await due(store))[0], 1)] }), 60);
    await store.rework({ task: 'replay' }, 70);
    const replays = await Promise.all([[], [part + 1], [part + 1, part]].map((partitions) => store.dueReplays(10, partitions)));
    expect(replays.map(({ length }) => length)).toEqual([0, 0, 1]);
  });

  it('removes and restores more URLs than one transaction holds', async () => {
    const { store } = await seeded(...Array.from({ length: 4500 }, (_, n) => found(`http://h${n % 3}.test/${n}`)));
    expect(await store.rework({ task: 'remove', pattern: '*', matches: (url) => !url.includes('h0') }, 20)).toBe(3000);
    expect(await store.skipped({ reason: 'removed', limit: 1 })).toMatchObject([{ detail: '*' }]);
    const first = await store.urls({ states: ['skipped'], reason: 'removed', limit: 2000 });
    const rest = await store.urls({ states: ['skipped'], after: first.next, limit: 2000 });
    expect([new Set([...first.urls, ...rest.urls].map(({ url }) => url)).size, rest.next]).toEqual([3000, null]);
    expect((await store.urls({ states: ['failed', 'queued'], contains: 'TEST/449', limit: 9 })).urls).toHaveLength(3);
    await store.rework({ task: 'reconsider', reasons: ['removed'], origin: 'http://h1.test' }, 30);
    expect((await store.hosts({ limit: 5 })).map(({ queued }) => queued)).toEqual([1500, 1500, 0]);
    expect(await auditStore(store.database)).toEqual([]);
  });

  it('moves important pages up, and adds no host for an outside page', async () => {
    const { store } = await seeded(found('http://a.test/1'), found('http://a.test/2'));
    await store.saveImportance(['http://a.test/2', 'http://outside.test/'].map((url) => ({ url, importance: 1 })));
    expect(Object.fromEntries((await due(store)).map(({ key, lane }) => [key, lane]))).toEqual({ '/1': 5, '/2': 7 });
    expect((await store.status()).hosts).toBe(1);
  });

  it('never grants more pages than the limit', async () => {
    const store = await opened();
    const [a, b] = await store.database.transaction(async (sql) => [await claimWriter(sql, 0, 1), await claimWriter(sql, 1, 1)]);
    const grants = await Promise.all([store.claimPages(a, 10, 7), store.claimPages(b, 10, 7)]);
    expect(grants.map(({ granted }) => granted).sort()).toEqual([3, 7]);
    await store.claimPages(a, 10, 0);
    expect((await store.claimPages(b, 10, 99)).granted).toBe(10);
  });

  it('is created once by openers that race, and takes their overlapping batches', async () => {
    const place = newPlace();
    const stores = await Promise.all([1, 2, 3].map(() => opened(place)));
    const discoveries = Array.from({ length: 300 }, (_, n) => found(`http://h${n % 30}.test/${n}`));
    await Promise.all(stores.map((store, i) => store.apply({ discoveries: i % 2 ? discoveries.toReversed() : discoveries }, 10)));
    expect(new Set(stores.map(({ crawlId }) => crawlId)).size).toBe(1);
    expect(await stores[0].status()).toMatchObject({ queued: 300, hosts: 30 });
  });
});
