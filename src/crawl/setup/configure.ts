// Saves a run's seeds and options, and brings the frontier in line with them. Every step may be repeated after a crash:
// the new options are saved last, so until then the next run still sees the difference.
import { UsageError } from '../../base/errors.ts';
import type { Seed } from '../../corpus/seed-list.ts';
import { Priority } from '../../frontier/front-queues.ts';
import { hostnameOf } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { sitemapsOf } from '../hosts/sitemaps.ts';
import { checkTogether, type Given, mergeOptions, type Saved, settingsFrom } from '../options/settings.ts';
import type { Settings } from '../options/table.ts';
import { Rules } from '../rules.ts';
import { Seeder } from './seeding.ts';

export interface Wishes {
  given: Given;
  seeds: AsyncIterable<Seed[]> | null;
  /** Whether plugins were given, or undefined if they were not mentioned. */
  plugins: boolean | undefined;
  /** Where the crawl is, for messages. */
  where: string;
}

export interface Configuration {
  settings: Settings;
  /** The seeds that came with a password. */
  accounts: Seed[];
  /** The options that differ from those saved. */
  changed: Set<string>;
}

const SCOPES = ['prefix', 'host', 'domain', 'any'];
/** For each option, the reasons of the refusals that it may have caused. */
const REFUSALS: Partial<Record<keyof Settings, string[]>> = {
  scope: ['scope', 'trap'],
  include: ['excluded'],
  exclude: ['excluded'],
  maxDepth: ['depth', 'scope'],
  assets: ['scope'],
  checkLinks: ['scope'],
  sitemaps: ['scope'],
  trapDetection: ['trap'],
  priority: ['trap'],
  allowPrivate: ['private'],
  proxy: ['private'],
  ignoreRobots: ['robots'],
  userAgent: ['robots'],
};

async function plant(store: Store, settings: Settings, { seeds, where }: Wishes, accounts: Seed[]): Promise<void> {
  if (!seeds) {
    if (await store.recall('seeding')) throw new UsageError('The last run stopped while it was reading its seeds. Give them again.');
    return;
  }
  const seeder = await Seeder.open(store, settings);
  const resumed = !seeder.isEmpty;
  // Seeds are held back until one shows that they belong to this crawl.
  let belongs = !resumed;
  const held: Seed[][] = [];
  for await (const batch of seeds) {
    held.push(batch);
    belongs ||= batch.some((seed) => seeder.knowsHostOf(seed));
    if (!belongs) continue;
    await store.remember('seeding', true);
    for (const some of held.splice(0)) {
      accounts.push(...some.filter(({ credentials }) => credentials));
      await seeder.add(some, { named: true, restore: false });
    }
    if (resumed && (seeder.addedRoots || seeder.widened.size > 0)) await store.remember('widened', true);
  }
  if (!belongs) {
    throw new UsageError(
      `${where} holds a crawl of ${seeder.examples}. Choose another --dir for a new crawl, or use "dragline add" to extend this one.`,
    );
  }
  await store.remember('seeding', false);
}

async function adapt(store: Store, before: Settings, after: Settings, changed: Set<string>): Promise<void> {
  const now = Date.now();
  const gained = (name: 'assets' | 'checkLinks' | 'sitemaps'): boolean => after[name] && !before[name];
  const widened = (await store.recall('widened')) === true;
  const reasons = [...changed].flatMap((name) => REFUSALS[name as keyof Settings] ?? []);
  if (widened) reasons.push('scope', 'private');
  if (after.refresh || after.retryFailed) reasons.push('robots');

  if (changed.has('userAgent') || after.refresh || after.retryFailed) await store.forgetRobots();
  if (reasons.length > 0) await store.rework({ task: 'reconsider', reasons }, now);
  const wider = SCOPES.indexOf(after.scope) > SCOPES.indexOf(before.scope);
  if (widened || wider || gained('assets') || gained('checkLinks')) await store.rework({ task: 'replay' }, now);
  if (widened) await store.remember('widened', false);
  if (changed.has('priority')) await store.rework({ task: 'rank', laneOf: lanesBy(before, after) }, now);
  if (gained('sitemaps') || (before.maxDepth !== null && after.maxDepth === null)) await queueSitemaps(store, after);
  if (after.retryFailed) await store.rework({ task: 'retry' }, now);

  if (before.continuous && !after.continuous) await store.rework({ task: 'cancelRevisits' }, now);
  if (after.continuous && (changed.has('continuous') || changed.has('minRevisit') || changed.has('maxRevisit'))) {
    await store.rework({ task: 'revisit', at: now + after.minRevisit }, now);
  }
  // An interrupted pass goes on, and does not start again.
  const pass = await store.recall<string>('refresh');
  if (pass === 'queueing' || (after.refresh && (pass !== 'running' || after.continuous))) {
    await store.remember('refresh', 'queueing');
    await store.rework({ task: 'revisit', at: now }, now);
    await store.remember('refresh', 'running');
  }
  if (changed.has('maxPages')) await store.wakeHosts();
}

/** A host's sitemaps are queued when it is opened for its pages, which a finished host will not be again. */
async function queueSitemaps(store: Store, settings: Settings): Promise<void> {
  const rules = await Rules.load(store, settings);
  for (let after = ''; settings.sitemaps && settings.maxDepth === null; ) {
    const origins = (await store.hosts({ after, limit: 1000 })).map(({ origin }) => origin);
    if (origins.length === 0) return;
    const named = origins.filter((origin) => rules.isNamed(hostnameOf(origin)));
    const lessons = (await store.lessonsAbout(named)).filter(({ topic }) => topic === 'robots');
    const discoveries = lessons.flatMap(({ subject, lesson }) => sitemapsOf(subject, JSON.parse(lesson), true));
    await store.apply({ discoveries }, Date.now());
    after = origins[origins.length - 1];
  }
}

function lanesBy(before: Settings, after: Settings): (url: string) => number | undefined {
  const [old, current] = [new Rules(before), new Rules(after)];
  return (url) => current.priorityOf(url) ?? (old.priorityOf(url) === undefined ? undefined : Priority.usual);
}

export function configure(store: Store, wishes: Wishes): Promise<Configuration> {
  return store.database.exclusively(async () => {
    const saved = await store.recall<Saved>('settings');
    const merge = (password: boolean | undefined): Saved => {
      const others = Object.entries({ plugin: wishes.plugins, password }).filter(([, mentioned]) => mentioned !== undefined);
      return mergeOptions(saved ?? {}, wishes.given, Object.fromEntries(others) as Record<string, boolean>);
    };
    const settings = settingsFrom(merge(wishes.seeds ? true : undefined), wishes.given);
    checkTogether(settings);
    // A new crawl's options go first, so that a run that is killed at once resumes with them.
    if (!saved && wishes.seeds) await store.remember('seeding', true);
    if (!saved) await store.remember('settings', merge(undefined));

    const accounts: Seed[] = [];
    await plant(store, settings, wishes, accounts);
    const next = merge(wishes.seeds ? accounts.length > 0 : undefined);
    const differs = (name: string): boolean => JSON.stringify(saved?.[name as keyof Saved]) !== JSON.stringify(next[name as keyof Saved]);
    const changed = new Set(Object.keys({ ...saved, ...next }).filter(differs));
    if (saved) await adapt(store, settingsFrom(saved), settings, changed);
    if (changed.size > 0) await store.remember('settings', next);
    if (saved && changed.size > 0) await store.apply({ rules: [{ settings: true }] }, Date.now());
    return { settings, accounts, changed };
  });
}
