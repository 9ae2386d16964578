// The whole loop on a real store, with a fake clock, web and disk. SCHEDULES=5000 makes a longer run, and FIRST_SCHEDULE=n repeats one.
import { expect, it } from 'vitest';
import { Archive } from '../../src/archive/open.ts';
import { readRecords } from '../../src/archive/reader.ts';
import { soleLease } from '../../src/cluster/lease.ts';
import { readContent } from '../../src/corpus/content.ts';
import { parseSeed } from '../../src/corpus/seed-list.ts';
import { Loop } from '../../src/crawl/loop.ts';
import { settingsFrom } from '../../src/crawl/options/settings.ts';
import { ParserPool } from '../../src/crawl/parse/parser-pool.ts';
import { Rules } from '../../src/crawl/policy/rules.ts';
import { Seeder } from '../../src/crawl/setup/seeding.ts';
import { auditStore } from '../../src/store/audit.ts';
import { storeIn } from '../../src/store/open.ts';
import { SqliteDatabase } from '../../src/store/sqlite/database.ts';
import { seeded } from '../support/random.ts';
import { depthsIn, FakeClock, fakeNetwork, inventWeb, memoryVolume } from './world.ts';

export function inSchedules(usual, name, simulate) {
  const count = Number(process.env.SCHEDULES ?? usual);
  const first = Number(process.env.FIRST_SCHEDULE ?? 0);
  it(`${name}, in ${count} schedules`, { timeout: 60_000 + count * 1000 }, async () => {
    for (let seed = first; seed < first + count; seed++) {
      await simulate(seeded(seed)).catch((error) => {
        throw Object.assign(error, { message: `FIRST_SCHEDULE=${seed}: ${error.message}` });
      });
    }
  });
}

export const someLimits = (random) => random.pick([{}, {}, { maxDepth: 1 + random.below(3) }, { maxPages: 1 + random.below(8) }]);

/** A seeded store, and the world around it. */
export async function newCrawl(random, options = {}, web = inventWeb(random)) {
  const clock = new FakeClock();
  clock.time = Date.now() + 1000;
  const pace = { delay: random.pick([0, 0, 100]), connections: random.pick([1, 4]), concurrency: random.pick([1, 3, 256]) };
  const settings = settingsFrom({ scope: 'any', compress: 'none', threads: 1, ...pace, ...options });
  const store = await storeIn(new SqliteDatabase(':memory:'), true);
  await (await Seeder.open(store, settings)).add([parseSeed(web.seed)], { named: true, restore: false });
  return { store, settings, web, clock, random, files: new Map(), log: [] };
}

/** One process. `step` is awaited around each write to the disk. */
export async function runLoop(crawl, { store = crawl.store, step = async () => {}, lease, delivery, parser } = {}) {
  const { settings, web, clock, random, files, log } = crawl;
  lease ??= soleLease(store.crawlId, await store.claimOnlyWriter(clock.now()), clock.now());
  const disk = new Archive(memoryVolume(files, step));
  const committed = await store.files();
  await disk.recover(lease.prefix, committed);
  const surroundings = {
    settings,
    store,
    lease,
    clock,
    random,
    archive: disk.writer({ prefix: lease.prefix, compress: false, firstNumber: committed.length + 1, rollAt: 6000 }),
    commitEvery: disk.commitEvery,
    readBack: (records) => readContent(disk, records),
    isIntact: async () => true,
    network: fakeNetwork(web, clock, random, log),
    rules: await Rules.load(store, settings),
    parser: parser ?? new ParserPool(settings),
    renderer: null,
    plugins: [],
    notify() {},
  };
  const loop = new Loop(surroundings, delivery);
  delivery?.attach(lease.writer, loop);
  return loop.run();
}

/** Lets time pass until `work` is done, and gives its result; or until the process is `dead`, and gives nothing. */
export async function passTime({ clock, log }, work, dead = () => false) {
  let end = null;
  work.then(
    (result) => (end = { result }),
    (failure) => (end = { failure }),
  );
  await clock.run(() => end || dead());
  if (end?.failure) throw end.failure;
  clock.timers = [];
  for (const request of log) request.ended ??= clock.now();
  log.push({ restart: true });
  return end?.result;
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

/** Every page is stored once and at its least depth, the archive agrees with the store, and every request was polite. */
export async function expectWhole({ store, settings, web, files, log }, { refetched = false } = {}) {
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
  if (!refetched) expect(log.filter(({ url, status }) => web.pages.has(url) && status !== null && status < 400).length).toBe(pages.length);
  expect(await auditStore(store.database)).toEqual([]);
  await store.close();
}
