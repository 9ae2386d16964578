// Lists of seeds that take several batches and rounds, on both stores.
import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseSeed } from '../../src/corpus/seed-list.ts';
import { Rules } from '../../src/crawl/policy/rules.ts';
import { configure } from '../../src/crawl/setup/configure.ts';
import { addSeeds } from '../../src/crawl/setup/seeding.ts';
import { auditStore } from '../../src/store/audit.ts';
import { openStore } from '../../src/store/open.ts';
import { dueEntries } from '../../src/store/queue.ts';
import { toLink } from '../../src/url/parse.ts';
import { havePostgres, startPostgres } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';

const batchOf = (texts) => ({ seeds: texts.map(parseSeed), rows: [] });
const sites = (from, to) => Array.from({ length: to - from }, (_, i) => `site${((from + i) * 7919) % 100_003}.test`);

async function* listOf(...batches) {
  for (const texts of batches) yield batchOf(texts);
}

const plant = (store, batches, given = {}) =>
  configure(store, { given, seeds: { batches, file: null }, plugins: undefined, where: 'here' });

async function contentsOf(store) {
  const urls = await store.database.all(
    'SELECT h.origin, h.part, h.queued, u.key, u.path, u.lane, u.notes FROM urls u JOIN hosts h ON h.id = u.host ORDER BY h.origin, u.key',
  );
  const rules = [];
  for await (const some of store.rulesAfter(0)) rules.push(...some.rules.filter((rule) => 'root' in rule));
  return { urls, rules };
}

describe.each(['SQLite', ...(havePostgres() ? ['PostgreSQL'] : [])])('%s', (name) => {
  let server = null;
  beforeAll(async () => {
    if (name === 'PostgreSQL') server = await startPostgres();
  });
  afterAll(() => server?.remove());

  async function opened() {
    const store = await openStore({ dir: scratch(), db: server?.url, name: `t${randomUUID()}` }, { create: true });
    onTestFinished(() => store.close());
    return store;
  }

  it('stores what adding all the seeds at once does, with the first spelling of each', async () => {
    const pages = (query) => Array.from({ length: 1200 }, (_, i) => `http://site5.test/${i % 7}/${i}?${query}`);
    const batches = [[...pages('b&a'), ...sites(0, 900)], [], [...sites(800, 2000), ...pages('a&b'), 'https://site0.test/', 'bücher.test']];
    const [listed, added] = [await opened(), await opened()];
    await plant(listed, listOf(...batches));
    const { settings } = await plant(added, listOf());
    await addSeeds(added, settings, batches.flat().map(parseSeed), true);
    const contents = await contentsOf(listed);
    expect(contents.urls).toHaveLength(3201);
    expect(contents).toEqual(await contentsOf(added));
    expect(await auditStore(listed.database)).toEqual([]);
  });

  it('has the top of a long list due first', async () => {
    const store = await opened();
    await plant(store, listOf(sites(0, 16_000), sites(16_000, 17_000)));
    const first = await store.dueHosts(Date.now(), null, 16_000, null);
    expect(first.map(({ origin }) => origin.slice('https://'.length)).sort()).toEqual(sites(0, 16_000).sort());
  });

  it('keeps the order of batches that share a round, among hosts and within one', async () => {
    const store = await opened();
    const pages = (...paths) => paths.map((path) => `one.test/${path}`);
    await plant(store, listOf([...sites(0, 1500), ...pages('y', 'z')], [...sites(1000, 3000), ...pages('a', 'b', 'z')]));
    const first = await store.dueHosts(Number.MAX_SAFE_INTEGER, null, 1501, null);
    expect(first.map(({ origin }) => origin.slice('https://'.length)).sort()).toEqual([...sites(0, 1500), 'one.test'].sort());
    const one = first.filter(({ origin }) => origin === 'https://one.test');
    const head = await dueEntries(store.database, one, 1, 2, Number.MAX_SAFE_INTEGER);
    expect(head.map(({ key }) => key).sort()).toEqual(['/y', '/z']);
  });

  it('asks for the seeds again after a stop between their rules and their rows, and then has them all', async () => {
    async function* broken() {
      yield batchOf(sites(0, 10));
      throw new Error('stopped');
    }
    const [stopped, whole] = [await opened(), await opened()];
    await expect(plant(stopped, broken())).rejects.toThrow('stopped');
    await expect(configure(stopped, { given: {}, seeds: null, plugins: undefined, where: 'here' })).rejects.toThrow('Give them again');
    for (const store of [stopped, whole]) await plant(store, listOf(sites(0, 20)));
    expect(await contentsOf(stopped)).toEqual(await contentsOf(whole));
  });

  it('hands the run rules that miss nothing which another process added meanwhile', async () => {
    const store = await opened();
    async function* interrupted() {
      yield batchOf(['a.test']);
      await store.apply({ rules: [{ root: { site: 'other.test', prefix: '/' } }, { remove: 'https://a.test/gone' }] }, 1);
      yield batchOf(['http://b.test/docs/']);
    }
    const { settings, rules: begun } = await plant(store, interrupted());
    const rules = await Rules.load(store, settings, begun);
    expect(rules).toBe(begun);
    const urls = ['a.test/x', 'a.test/gone', 'other.test/x', 'b.test/docs/x', 'b.test/x'];
    const reasons = urls.map((url) => rules.refusal(toLink(`https://${url}`), 'page', 1)?.reason);
    expect(reasons).toEqual([undefined, 'removed', undefined, undefined, 'scope']);
    expect(['a.test', 'other.test', 'b.test'].map((host) => rules.isNamed(host))).toEqual([true, false, true]);
  });

  it.runIf(name === 'PostgreSQL')('misses no root where the database goes away in the middle of a revision', async () => {
    const store = await opened();
    const { settings, rules: begun } = await plant(store, listOf(['a.test']));
    // More than are read at once.
    const roots = sites(0, 100_001).map((site) => ({ root: { site, prefix: '/' } }));
    await store.addRules(roots);
    const { rulesAfter } = store;
    vi.spyOn(store, 'rulesAfter').mockImplementationOnce(async function* (revision) {
      const rows = rulesAfter.call(store, revision);
      yield (await rows.next()).value;
      server.crash();
      yield* rows;
    });
    await expect(Rules.load(store, settings, begun).finally(server.start)).rejects.toThrow('Cannot reach PostgreSQL');
    const rules = await vi.waitFor(() => Rules.load(store, settings, begun), 30_000);
    expect(rules.roots.hosts.size).toBe(1 + roots.length);
  });

  it('hands the run no rules of another scope', async () => {
    const store = await opened();
    const { settings, rules: begun } = await plant(store, listOf(['a.test/docs/']), { scope: 'host' });
    expect((await Rules.load(store, settings, begun)).inScope(toLink('https://a.test/x'))).toBe(true);
  });
});
