// Saves a run's seeds and options, and brings the frontier in line with them. Every step may be repeated after a crash:
// the new options are saved last, so until then the next run still sees the difference.
import { UsageError } from '../../base/errors.ts';
import { hashText } from '../../base/hash.ts';
import type { SeedBatch, SeedFile } from '../../corpus/seed-file.ts';
import type { Seed } from '../../corpus/seed-list.ts';
import { hostnameOf } from '../../store/rows.ts';
import { SeedListWriter } from '../../store/seed-lists.ts';
import { recountSeedPages } from '../../store/seed-pages.ts';
import type { Store } from '../../store/store.ts';
import type { StoredRobots } from '../frontier/frontier.ts';
import { checkTogether, type Given, mergeOptions, type Saved, settingsFrom } from '../options/settings.ts';
import type { Settings } from '../options/table.ts';
import { isLoggedIn } from '../policy/logout.ts';
import type { LoopPlugin } from '../policy/plugins.ts';
import { Priority } from '../policy/priority.ts';
import { Rules } from '../policy/rules.ts';
import { sitemapsOf } from '../policy/sitemaps.ts';
import { KNOWS_HTTP_SEEDS, recallHttpSeeds } from './http-seeds.ts';
import { SeedBacklog } from './seed-backlog.ts';
import { Seeder } from './seeding.ts';
import { gainsSitemaps, wideningOf } from './widening.ts';

/** Set in a crawl that may have pages before it has seeds. */
export const HAS_IMPORTS = 'imported';

export interface Wishes {
  given: Given;
  seeds: { batches: AsyncIterable<SeedBatch>; file: Pick<SeedFile, 'name' | 'columns'> | null } | null;
  /** Undefined if they were not mentioned. */
  plugins: LoopPlugin[] | undefined;
  /** Where the crawl is, for messages. */
  where: string;
  /** A refresh starts again, even if the last one was left unfinished. */
  restartsRefresh?: boolean;
  /** False for seeds that came over HTTP, whose hosts may not be private and get no secrets. */
  namesSeeds?: boolean;
}

export interface Configuration {
  settings: Settings;
  /** The seeds that came with a password. */
  accounts: Seed[];
  /** The options that differ from those saved. */
  changed: Set<string>;
  /** As the seeds left them, which spares the run reading millions of roots back. The run takes them away. */
  rules?: Rules;
}

async function plant(
  store: Store,
  settings: Settings,
  { seeds, where, namesSeeds = true }: Wishes,
  accounts: Seed[],
): Promise<Rules | undefined> {
  if (!seeds) {
    if (await store.recall('seeding')) throw new UsageError('The last run stopped while it was reading its seeds. Give them again.');
    return;
  }
  const seeder = await Seeder.open(store, settings);
  const resumed = !seeder.isEmpty;
  const hasPages = resumed || (await store.recall(HAS_IMPORTS)) === true;
  // Seeds are held back until one shows that they belong to this crawl.
  let belongs = !resumed;
  const held: SeedBatch[] = [];
  const list = await SeedListWriter.open(store.database);
  const backlog = new SeedBacklog(store, (seed, foundAt) => seeder.discoveryOf(seed, foundAt));
  for await (const batch of seeds.batches) {
    held.push(batch);
    belongs ||= batch.seeds.some((seed) => seeder.knowsHostOf(seed));
    if (!belongs) continue;
    await store.remember('seeding', true);
    for (const some of held.splice(0)) {
      for (const seed of some.seeds) if (seed.credentials) accounts.push(seed);
      const rules = seeder.rulesFor(some.seeds, { named: namesSeeds, restore: false });
      // Once the rules are stored, a run that repeats this one can no longer tell that they were new.
      if (hasPages && (seeder.addedRoots || seeder.widened.size > 0)) await store.remember('widened', true);
      await seeder.save(rules);
      if (seeds.file) await list.add(some.rows);
      await backlog.add(some.seeds);
    }
  }
  if (!belongs) {
    throw new UsageError(
      `${where} holds a crawl of ${seeder.examples}. Choose another --dir for a new crawl, or use "dragline add" to extend this one.`,
    );
  }
  await backlog.flush();
  if (seeds.file) await list.close(seeds.file);
  await store.remember('seeding', false);
  return settings.scope === 'prefix' ? seeder.rules : undefined;
}

/** Brings back what the old options left out and the new ones may let in. */
async function widen(store: Store, before: Settings, { settings: after, accounts }: Configuration, changed: Set<string>): Promise<void> {
  const now = Date.now();
  const { reasons, replay } = wideningOf(changed, before, after);
  if (isLoggedIn(after, accounts)) reasons.delete('logout');
  const newSeeds = (await store.recall('widened')) === true;
  if (newSeeds) reasons.add('scope').add('private');
  if (after.refresh || after.retryFailed) reasons.add('robots');

  if (changed.has('userAgent') || after.refresh || after.retryFailed) await store.forgetRobots();
  if (reasons.size > 0) await store.rework({ task: 'reconsider', reasons: [...reasons] }, now);
  if (newSeeds || replay === 'pages') await store.rework({ task: 'replay' }, now);
  else if (replay === 'sitemaps') await store.rework({ task: 'replay', only: 'sitemap' }, now);
  if (newSeeds) await store.remember('widened', false);
  if (gainsSitemaps(before, after)) await queueSitemaps(store, after);
}

/** Brings the order and the times of what is queued in line with the new options. */
async function reschedule(store: Store, before: Settings, { settings: after, changed }: Configuration): Promise<void> {
  const now = Date.now();
  if (changed.has('priority')) await store.rework({ task: 'rank', laneOf: lanesBy(before, after) }, now);
  if (after.retryFailed) await store.rework({ task: 'retry' }, now);
  if (after.retryFailed || after.maxSize > before.maxSize) await store.rework({ task: 'complete', repeatsPosts: after.retryFailed }, now);

  if (before.continuous && !after.continuous) await store.rework({ task: 'cancelRevisits' }, now);
  if (after.continuous && (changed.has('continuous') || changed.has('minRevisit') || changed.has('maxRevisit'))) {
    await store.rework({ task: 'revisit', at: now + after.minRevisit }, now);
  }
  // An interrupted pass goes on, and does not start again.
  const pass = await store.recall<string>('refresh');
  if (pass === 'queueing' || (after.refresh && (pass !== 'running' || after.continuous))) {
    await store.saveCursor('refresh', await store.cursor());
    await store.remember('refresh', 'queueing');
    await store.rework({ task: 'revisit', at: now }, now);
    await store.remember('refresh', 'running');
  }
  if (before.maxPagesPerSeed === null && after.maxPagesPerSeed !== null) await recountSeedPages(store.database);
  if (changed.has('maxPages')) await store.wakeHosts();
}

/** A host's sitemaps are queued when it is opened for its pages, which a finished host will not be again. */
async function queueSitemaps(store: Store, settings: Settings): Promise<void> {
  const rules = await Rules.load(store, settings);
  for (let after = ''; ; ) {
    const origins = (await store.hosts({ after, limit: 1000 })).map(({ origin }) => origin);
    if (origins.length === 0) return;
    const named = origins.filter((origin) => rules.isNamed(hostnameOf(origin)));
    const robots = (await store.metadataOf(named)).filter(({ topic }) => topic === 'robots');
    const discoveries = robots.flatMap(({ subject, value }) => sitemapsOf(subject, (JSON.parse(value) as StoredRobots).rules, true));
    await store.apply({ discoveries }, Date.now());
    after = origins[origins.length - 1];
  }
}

function lanesBy(before: Settings, after: Settings): (url: string) => number | undefined {
  const [old, current] = [new Rules(before), new Rules(after)];
  return (url) => current.priorityOf(url) ?? (old.priorityOf(url) === undefined ? undefined : Priority.usual);
}

/** Plugins are never saved, so a hash of their source is what tells that they may now follow other links. */
function followHooksOf(plugins: LoopPlugin[]): number {
  return hashText(plugins.map(({ follow }) => follow?.toString() ?? '').join(''));
}

/** Secrets cannot be compared with the last run's, so each that it had counts as changed. */
async function unsavedChanges(store: Store, { needs = [] }: Saved, followHooks: number): Promise<string[]> {
  const sameHooks = (await store.recall<number>('followHooks')) === followHooks;
  return needs.filter((name) => name !== 'plugin' || !sameHooks);
}

export function configure(store: Store, wishes: Wishes): Promise<Configuration> {
  return store.database.exclusively(async () => {
    const saved = await store.recall<Saved>('settings');
    const merge = (password: boolean | undefined): Saved => {
      const others = Object.entries({ plugin: wishes.plugins && wishes.plugins.length > 0, password }).filter(
        ([, mentioned]) => mentioned !== undefined,
      );
      return mergeOptions(saved ?? {}, wishes.given, Object.fromEntries(others) as Record<string, boolean>);
    };
    const settings = settingsFrom(merge(wishes.seeds ? true : undefined), wishes.given);
    checkTogether(settings);
    // A new crawl's options go first, so that a run that is killed at once resumes with them.
    if (!saved && wishes.seeds) await store.remember('seeding', true);
    if (!saved) await store.remember('settings', merge(undefined));
    await (saved ? recallHttpSeeds(store, settings) : store.remember(KNOWS_HTTP_SEEDS, true));

    const accounts: Seed[] = [];
    const rules = await plant(store, settings, wishes, accounts);
    const next = merge(wishes.seeds ? accounts.length > 0 : undefined);
    const differs = (name: string): boolean => JSON.stringify(saved?.[name as keyof Saved]) !== JSON.stringify(next[name as keyof Saved]);
    const changed = new Set(Object.keys({ ...saved, ...next }).filter(differs));
    const configuration = { settings, accounts, changed, rules };
    const followHooks = followHooksOf(wishes.plugins ?? []);
    if (wishes.restartsRefresh) await store.remember('refresh', null);
    if (saved) {
      const before = settingsFrom(saved);
      await widen(store, before, configuration, new Set([...changed, ...(await unsavedChanges(store, saved, followHooks))]));
      await reschedule(store, before, configuration);
    }
    await store.remember('followHooks', followHooks);
    if (changed.size > 0) await store.remember('settings', next);
    if (saved && changed.size > 0) await store.apply({ rules: [{ settings: true }] }, Date.now());
    return configuration;
  });
}
