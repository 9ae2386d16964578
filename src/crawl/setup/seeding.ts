// Changing the frontier from outside the loop. It works the same whether a crawl is running or not.
import type { Seed } from '../../corpus/seed-list.ts';
import type { Discovery, Rule } from '../../store/batch.ts';
import { hostnameOf } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { type Link, toLink } from '../../url/parse.ts';
import { routeIn } from '../../url/route.ts';
import { rootOfLink } from '../../url/scope.ts';
import type { Settings } from '../options/table.ts';
import { nameOf, Trust, trustOf } from '../policy/roots.ts';
import { Rules, trustedName } from '../policy/rules.ts';

interface Source {
  /** The seeds come from the user, not from the HTTP API. */
  named: boolean;
  /** They override earlier removals. */
  restore: boolean;
}

export class Seeder {
  /** The sites whose scope has grown, though they were in it before. */
  readonly widened = new Set<string>();
  /** The patterns of the removals that seeds have overridden. */
  readonly overridden = new Set<string>();
  /** Some seed has added to the scope. */
  addedRoots = false;
  /** Apart from `rules`, so that a pattern counts as matched only once the crawl has met a match. */
  private readonly priorities: Rules;
  private readonly takesRoutes: boolean;

  private constructor(
    private readonly store: Store,
    settings: Settings,
    /** With the seeds so far, and always by folder, since a crawl's scope may be changed to that. */
    readonly rules: Rules,
  ) {
    this.priorities = new Rules(settings);
    this.takesRoutes = settings.render !== 'never';
  }

  static async open(store: Store, settings: Settings): Promise<Seeder> {
    const byFolder: Settings = settings.scope === 'prefix' ? settings : { ...settings, scope: 'prefix' };
    return new Seeder(store, settings, await Rules.load(store, byFolder));
  }

  get isEmpty(): boolean {
    return this.rules.roots.hosts.size === 0;
  }

  /** Some of the hosts that the crawl has, to name in a message. */
  get examples(): string {
    const [first, second] = this.rules.roots.hosts.names();
    return [first, second].filter(Boolean).join(', ') + (this.rules.roots.hosts.size > 2 ? ' and others' : '');
  }

  knowsHostOf({ url }: Seed): boolean {
    const link = toLink(url);
    return [trustedName(hostnameOf(link.origin)), nameOf(rootOfLink(link))].some((name) => this.rules.roots.hosts.get(name) !== undefined);
  }

  private linkOf({ url, typed }: Seed): Link {
    return toLink(this.takesRoutes ? url + routeIn(typed) : url);
  }

  /** The rules that these seeds add. They count as stored from now on, and must be before the seeds are queued. */
  rulesFor(seeds: Seed[], { named, restore }: Source): Rule[] {
    const rules: Rule[] = [];
    const add = (rule: Rule): void => {
      rules.push(rule);
      this.rules.absorb(rule);
    };
    for (const seed of seeds) {
      const link = this.linkOf(seed);
      const name = trustedName(hostnameOf(link.origin));
      const rule = { root: rootOfLink(link), named: named ? name : undefined, http: (named && seed.url.startsWith('http:')) || undefined };
      const trust = this.rules.roots.hosts.get(name);
      const covered = trust !== undefined && this.rules.inScope(link);
      const widens = !covered || (named && trust === Trust.none);
      if (widens && trust !== undefined) this.widened.add(link.origin);
      this.addedRoots ||= !covered;
      if (!covered || trustOf(rule) > trust) add(rule);
      const override = restore && this.rules.removals.overrideFor(seed.url);
      if (override) add(override);
    }
    return rules;
  }

  /** If no other process has added rules meanwhile, these need not be read back. */
  async save(added: Rule[]): Promise<void> {
    if (added.length === 0) return;
    const revision = await this.store.addRules(added);
    if (revision === this.rules.revision + 1) this.rules.revision = revision;
  }

  discoveryOf(seed: Seed, foundAt?: number): Discovery {
    const notes = { seed: seed.typed, chosen: true, httpFallback: seed.httpFallback || undefined };
    const lane = this.priorities.seedPriority(seed.url);
    return { link: this.linkOf(seed), kind: 'page', depth: 0, lane, via: null, root: null, notes, foundAt };
  }

  /** Stores seeds with their rules, all or none. */
  async add(seeds: Seed[], source: Source): Promise<void> {
    const rules = this.rulesFor(seeds, source);
    await this.store.apply({ discoveries: seeds.map((seed) => this.discoveryOf(seed)), rules }, Date.now());
    const overrides = rules.filter((rule) => 'restore' in rule);
    for (const pattern of overrides.flatMap(({ only = [] }) => only)) this.overridden.add(pattern);
    for (const origin of new Set(overrides.map((rule) => toLink(rule.restore).origin))) {
      await this.store.rework(this.rules.removals.requeueing(origin), Date.now());
    }
  }
}

/** Returns the patterns of the removals that the seeds override. */
export async function addSeeds(store: Store, settings: Settings, seeds: Seed[], named: boolean): Promise<string[]> {
  const seeder = await Seeder.open(store, settings);
  await seeder.add(seeds, { named, restore: true });
  for (const origin of seeder.widened) await store.rework({ task: 'replay', origin }, Date.now());
  const origins = [...new Set(seeds.map(({ url }) => toLink(url).origin))];
  await store.apply({ rules: origins.map((added) => ({ added })) }, Date.now());
  for (const origin of origins) {
    await store.rework({ task: 'reconsider', reasons: named ? ['private', 'scope'] : ['scope'], origin }, Date.now());
  }
  return [...seeder.overridden];
}
