import type { Clock } from '../../base/clock.ts';
import type { Lease } from '../../cluster/lease.ts';
import type { ArchivedRecords } from '../../corpus/content.ts';
import type { Content } from '../../corpus/corpus.ts';
import type { Store } from '../../store/store.ts';
import type { Settings } from '../options/table.ts';
import type { Rules } from '../policy/rules.ts';
import type { TrapDetector } from '../policy/traps/trap-detector.ts';
import { Budget } from './budget.ts';
import { Dispatcher } from './dispatcher.ts';
import { Feeder } from './feeder.ts';
import { HostHealth } from './host-health.ts';
import { Hosts } from './hosts.ts';
import { Journal } from './journal.ts';
import { Locator, type NameService } from './locator.ts';
import { OutageDetector, type Probes } from './outage-detector.ts';
import { RemoteRequests } from './remote-requests.ts';
import { Retrier } from './retrier.ts';
import { RobotsLoader } from './robots-loader.ts';
import { SeedBudgets } from './seed-budgets.ts';
import { SideRequests } from './side-requests.ts';
import { Subresources } from './subresources.ts';
import type { LoopHandle } from './task.ts';
import { UrlFilter } from './url-filter.ts';

export interface FrontierNeeds {
  settings: Settings;
  clock: Clock;
  random(): number;
  store: Store;
  lease: Lease;
  network: NameService & Probes;
  rules: Rules;
  traps: TrapDetector;
  loop: LoopHandle;
  readBack(records: ArchivedRecords): Promise<Content | null>;
  notify(topic: string, message: string): void;
}

export interface FrontierParts {
  journal: Journal;
  hosts: Hosts;
  budget: Budget;
  seedBudgets: SeedBudgets;
  filter: UrlFilter;
  locator: Locator;
  remote: RemoteRequests;
  outages: OutageDetector;
  retrier: Retrier;
  robots: RobotsLoader;
  feeder: Feeder;
  dispatcher: Dispatcher;
  sideRequests: SideRequests;
  subresources: Subresources;
}

/** Each part is given only those made before it, so none can call in a circle. */
export function assembleFrontier(needs: FrontierNeeds): FrontierParts {
  const { settings, clock, random, store, lease, network, rules, traps, loop, readBack, notify } = needs;
  const journal = new Journal(clock, loop.wake);
  const hosts = new Hosts({ settings, clock, store, lease, rules, traps, journal, wake: loop.wake });
  const seedBudgets = new SeedBudgets(settings.maxPagesPerSeed, store);
  const filter = new UrlFilter({ settings, clock, rules, traps, journal, seedBudgets, notify });
  const budget = new Budget(settings.maxPages, store, lease);

  const locator = new Locator({ settings, clock, network, lease, rules, hosts, journal, notify });
  const remote = new RemoteRequests({ settings, clock, store, loop, readBack });
  const sideRequests = new SideRequests({ loop, hosts, locator, remote, journal });

  const outages = new OutageDetector({ settings, clock, network, hosts, sideRequests, notify });
  const health = new HostHealth({ settings, clock, hosts, filter, outages });
  const retrier = new Retrier({ settings, clock, loop, journal, health, outages });
  const robots = new RobotsLoader({ settings, clock, store, loop, hosts, journal, filter, locator, sideRequests, health });

  const feeder = new Feeder({ settings, clock, random, store, lease, rules, hosts, journal, filter, robots, budget });
  const dispatcher = new Dispatcher({ clock, hosts, filter, locator, robots, health, retrier, budget, seedBudgets });
  const subresources = new Subresources({ settings, clock, loop, rules, hosts, locator, robots, sideRequests });
  return {
    journal,
    hosts,
    budget,
    seedBudgets,
    filter,
    locator,
    remote,
    outages,
    retrier,
    robots,
    feeder,
    dispatcher,
    sideRequests,
    subresources,
  };
}
