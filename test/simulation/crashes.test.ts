// The whole loop on a real store, with a fake clock, web and disk. It is killed at random steps, also while it recovers,
// and its database loses commits and the answers to commits. SCHEDULES=5000 makes a longer run.
import { expect, it } from 'vitest';
import { Archive } from '../../src/archive/open.ts';
import { readRecords } from '../../src/archive/reader.ts';
import { soleTenure } from '../../src/cluster/tenure.ts';
import { readContent } from '../../src/corpus/content.ts';
import { parseSeed } from '../../src/corpus/seed-list.ts';
import { Loop } from '../../src/crawl/loop.ts';
import { settingsFrom } from '../../src/crawl/options/settings.ts';
import { readResponse } from '../../src/crawl/read/reading.ts';
import { Rules } from '../../src/crawl/rules.ts';
import { Seeder } from '../../src/crawl/setup/seeding.ts';
import { auditStore } from '../../src/store/audit.ts';
import { StoreUnavailable } from '../../src/store/database.ts';
import { storeIn } from '../../src/store/open.ts';
import { SqliteDatabase } from '../../src/store/sqlite/database.ts';
import { seeded } from '../support/random.ts';
import { depthsIn, FakeClock, fakeNetwork, inventWeb, memoryVolume } from './world.ts';

const SCHEDULES = Number(process.env.SCHEDULES ?? 150);
const FIRST = Number(process.env.FIRST_SCHEDULE ?? 0);

/** One process, until it ends or is killed. */
async function live({ store, settings, web, clock, random, files, log }, mortal) {
  const fate = { dead: false, ending: undefined, failure: undefined };
  const step = async () => {
    fate.dead ||= mortal && random() < 0.03;
    if (fate.dead) await new Promise(() => {});
  };
  const flaky = Object.assign(Object.create(store), {
    async commit(batch, now) {
      await step();
      if (random() < 0.03) throw new StoreUnavailable('the commit was lost');
      const receipt = await store.commit(batch, now);
      await step();
      if (random() < 0.03) throw new StoreUnavailable('its answer was lost');
      return receipt;
    },
  });
  const disk = new Archive(memoryVolume(files, step));
  async function crawl() {
    const tenure = soleTenure(store.crawlId, await store.claimOnlyWriter(clock.now()), clock.now());
    const committed = await store.files();
    await disk.recover(tenure.prefix, committed);
    const archive = disk.writer({ prefix: tenure.prefix, compress: false, firstNumber: committed.length + 1, rollAt: 6000 });
    const outside = { clock, random, network: fakeNetwork(web, clock, random, log), readBack: (records) => readContent(disk, records) };
    const tools = {
      readers: { read: readResponse, expect() {} },
      renderer: null,
      plugins: [],
      notify() {},
      rules: await Rules.load(store, settings),
    };
    return new Loop({ settings, store: flaky, archive, commitEvery: disk.commitEvery, tenure, ...outside, ...tools }).run();
  }
  if (mortal) clock.at(clock.now() + random.below(4000), () => Object.assign(fate, { dead: true }));
  crawl().then(
    (ending) => Object.assign(fate, { ending }),
    (failure) => Object.assign(fate, { failure }),
  );
  await clock.run(() => fate.dead || fate.ending || fate.failure);
  if (fate.failure) throw fate.failure;
  clock.timers = [];
  for (const request of log) request.ended ??= clock.now();
  log.push({ restart: true });
  return fate.ending;
}

function rudeness(log, { delay, connections }) {
  const [byAddress, byHost] = [new Map(), new Map()];
  for (const request of log) {
    // What a host asked for in the instant before a kill is lost with the commit. The plain delays still hold.
    if (request.restart) byHost.clear();
    if (request.restart) continue;
    const earlier = byAddress.get(request.address) ?? [];
    if (earlier.filter(({ ended }) => ended > request.began).length >= connections) return `too many connections for ${request.url}`;
    const from = (before) => (connections === 1 ? before.ended : before.began);
    if (earlier.length > 0 && request.began < from(earlier.at(-1)) + delay) return `${request.url} came too soon for its address`;
    const own = byHost.get(request.host) ?? [];
    if (own.length > 0 && request.began < from(own.at(-1)) + request.host.crawlDelay) return `${request.url} ignored Crawl-delay`;
    const refusal = own.find(({ headers, ended }) => headers?.['retry-after'] && request.began > ended && request.began < ended + 7000);
    if (refusal) return `${request.url} ignored Retry-After`;
    byAddress.set(request.address, [...earlier, request]);
    byHost.set(request.host, [...own, request]);
  }
  return null;
}

async function simulate(seed) {
  const random = seeded(seed);
  const [web, clock, files, log] = [inventWeb(random), new FakeClock(), new Map(), []];
  clock.time = Date.now() + 1000;
  const limits = random.pick([{}, {}, { maxDepth: 1 + random.below(3) }, { maxPages: 1 + random.below(8) }]);
  const pace = { delay: random.pick([0, 0, 100]), connections: random.pick([1, 4]), concurrency: random.pick([1, 3, 256]) };
  const settings = settingsFrom({ scope: 'any', compress: 'none', ...limits, ...pace });
  const store = await storeIn(new SqliteDatabase(':memory:'), true);
  await (await Seeder.open(store, settings)).add([parseSeed(web.seed)], { named: true, restore: false });

  const kills = random.below(4);
  for (let life = 0; !(await live({ store, settings, web, clock, random, files, log }, life < kills)); life++);

  const depths = depthsIn(web, settings.maxDepth ?? Number.POSITIVE_INFINITY);
  const pages = [];
  for await (const batch of store.pages()) pages.push(...batch);
  const found = new Map(pages.map(({ url, depth }) => [url, depth]));
  if (settings.maxPages === null) expect(found).toEqual(depths);
  else expect(pages.length).toBe(Math.min(settings.maxPages, depths.size));
  expect(pages.filter(({ error }) => error)).toEqual([]);

  const committed = (await store.files()).map(({ name, length }) => [name, length]);
  expect([...files].map(([name, { length }]) => [name, length]).sort()).toEqual(committed);
  const responses = [...files.values()].flatMap((bytes) => [...readRecords(bytes)]).filter(({ type }) => type === 'response');
  const archived = responses.map(({ headers }) => headers['warc-target-uri']).filter((url) => web.pages.has(url));
  expect(archived.sort()).toEqual(pages.map(({ url }) => url).sort());

  expect(rudeness(log, settings)).toBeNull();
  expect(log.filter(({ url }) => url?.endsWith('/secret'))).toEqual([]);
  if (kills === 0) expect(log.filter(({ url, status }) => web.pages.has(url) && status !== null && status < 400).length).toBe(pages.length);
  expect(await auditStore(store.database)).toEqual([]);
  await store.close();
}

it(`loses nothing, stores nothing twice and stays polite, in ${SCHEDULES} schedules`, { timeout: SCHEDULES * 1000 }, async () => {
  for (let seed = FIRST; seed < FIRST + SCHEDULES; seed++) {
    await simulate(seed).catch((error) => {
      throw Object.assign(error, { message: `FIRST_SCHEDULE=${seed}: ${error.message}` });
    });
  }
});
