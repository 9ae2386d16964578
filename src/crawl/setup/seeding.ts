// Changing the frontier from outside the loop. It works the same whether a crawl is running or not.
import type { Seed } from '../../corpus/seed-list.ts';
import type { Discovery, Rule } from '../../store/batch.ts';
import { hostnameOf } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { NameMap } from '../../url/name-map.ts';
import { toLink } from '../../url/parse.ts';
import { routeIn } from '../../url/route.ts';
import { type Root, rootOfLink, Scope } from '../../url/scope.ts';
import type { Settings } from '../options/table.ts';
import { Rules, trustedName } from '../policy/rules.ts';

const nameOf = ({ site }: Root): string => site.replace(/:\d+$/, '');

const Trust = { none: 0, named: 1, namedWithHttp: 2 };

function trustOf({ named, http }: { named?: string; http?: boolean }): number {
  if (named === undefined) return Trust.none;
  return http ? Trust.namedWithHttp : Trust.named;
}

export class Seeder {
  /** The sites whose scope has grown, though they were in it before. */
  readonly widened = new Set<string>();
  /** The patterns of the removals that seeds have overridden. */
  readonly overridden = new Set<string>();
  /** Some seed has added to the scope. */
  addedRoots = false;
  private readonly folders = new Scope('prefix');
  /** The hosts of the roots, each with how far it is trusted. */
  private readonly names = new NameMap<number>();
  /** For removals and priorities. It is not given the roots, which may be millions. */
  private readonly rules: Rules;
  private readonly takesRoutes: boolean;

  private constructor(
    private readonly store: Store,
    settings: Settings,
  ) {
    this.rules = new Rules({ ...settings, scope: 'any' });
    this.takesRoutes = settings.render !== 'never';
  }

  static async open(store: Store, settings: Settings): Promise<Seeder> {
    const seeder = new Seeder(store, settings);
    for await (const { rules } of store.rulesAfter(0)) for (const rule of rules) seeder.absorb(rule);
    return seeder;
  }

  private absorb(rule: Rule): void {
    if ('root' in rule) {
      this.folders.add(rule.root);
      const name = rule.named ?? nameOf(rule.root);
      this.names.merge(name, trustOf(rule), Math.max);
    } else {
      this.rules.absorb(rule);
    }
  }

  get isEmpty(): boolean {
    return this.names.size === 0;
  }

  /** Some of the hosts that the crawl has, to name in a message. */
  get examples(): string {
    const [first, second] = this.names.names();
    return [first, second].filter(Boolean).join(', ') + (this.names.size > 2 ? ' and others' : '');
  }

  knowsHostOf({ url }: Seed): boolean {
    const link = toLink(url);
    return [trustedName(hostnameOf(link.origin)), nameOf(rootOfLink(link))].some((name) => this.names.get(name) !== undefined);
  }

  /** A `named` seed comes from the user, not from the HTTP API. With `restore` it overrides an earlier removal. */
  async add(seeds: Seed[], { named, restore }: { named: boolean; restore: boolean }): Promise<void> {
    const rules: Rule[] = [];
    const add = (rule: Rule): void => {
      rules.push(rule);
      this.absorb(rule);
    };
    const discoveries = seeds.map((seed): Discovery => {
      const link = toLink(this.takesRoutes ? seed.url + routeIn(seed.typed) : seed.url);
      const name = trustedName(hostnameOf(link.origin));
      const rule = { root: rootOfLink(link), named: named ? name : undefined, http: (named && seed.url.startsWith('http:')) || undefined };
      const trust = this.names.get(name);
      const covered = trust !== undefined && this.folders.contains(link);
      const widens = !covered || (named && trust === Trust.none);
      if (widens && trust !== undefined) this.widened.add(link.origin);
      this.addedRoots ||= !covered;
      if (!covered || trustOf(rule) > trust) add(rule);
      const override = restore && this.rules.removals.overrideFor(seed.url);
      if (override) add(override);
      const notes = { seed: seed.typed, chosen: true, httpFallback: seed.httpFallback || undefined };
      return { link, kind: 'page', depth: 0, lane: this.rules.seedPriority(seed.url), via: null, root: null, notes };
    });
    await this.store.apply({ discoveries, rules }, Date.now());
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
