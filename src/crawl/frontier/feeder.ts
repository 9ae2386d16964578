import type { Clock } from '../../base/clock.ts';
import type { Lease } from '../../cluster/lease.ts';
import type { Entry, TouchedHost } from '../../store/batch.ts';
import type { HostRow } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import type { Settings } from '../options/table.ts';
import { Priority } from '../policy/priority.ts';
import type { Rules } from '../policy/rules.ts';
import type { Budget } from './budget.ts';
import { Evictor } from './evictor.ts';
import type { Host } from './host.ts';
import type { Hosts } from './hosts.ts';
import type { Journal } from './journal.ts';
import type { RobotsLoader } from './robots-loader.ts';
import type { UrlFilter } from './url-filter.ts';

const HOSTS_AT_ONCE = 1000;
const ENTRIES_IN_MEMORY = 40_000;
const SWEEP_EVERY = 250;

/** What the store had due for one host: up to `limit` entries from each lane. */
interface Refill {
  due: Entry[];
  limit: number;
}

interface Needs {
  settings: Settings;
  clock: Clock;
  random(): number;
  store: Store;
  lease: Lease;
  rules: Rules;
  hosts: Hosts;
  journal: Journal;
  filter: UrlFilter;
  robots: RobotsLoader;
  budget: Budget;
}

/** Brings due work from the store into memory. It never runs during a commit, so it cannot read what that has just finished. */
export class Feeder {
  /** When the store is next asked which hosts are due. That is how the work of other processes, and of the future, arrives. */
  sweepAt = 0;
  private sweptTo: HostRow | null = null;
  /** What a sweep takes, in ms. They are spaced by a multiple of it. */
  private sweepCost = 0;
  private leaseRevision = 0;
  private rulesChanges = 0;
  private readonly evictor: Evictor;

  constructor(private readonly needs: Needs) {
    this.evictor = new Evictor(needs.settings, needs.hosts);
  }

  sweepBy(time: number): void {
    this.sweepAt = Math.min(this.sweepAt, time);
  }

  /** Takes in the hosts that a commit has touched. */
  absorb(touched: TouchedHost[]): void {
    const { clock, hosts } = this.needs;
    const now = clock.now();
    for (const row of touched) {
      if (row.due === null) continue;
      if (row.due > now) this.sweepBy(Math.max(row.due, now + 20 * this.sweepCost));
      // Hosts that were waiting for room come first, and only a sweep knows their order.
      else if (!this.evictor.crowded || hosts.get(row.origin)) this.admit(row, row.gained);
    }
  }

  async feed(): Promise<void> {
    const { clock, rules, store, lease } = this.needs;
    const sweeps = clock.now() >= this.sweepAt || lease.revision !== this.leaseRevision;
    this.leaseRevision = lease.revision;
    if (sweeps) await this.sweep();
    const refills = await this.readHeads();
    // Rules are read after the URLs, so none is judged without the seed that brought it into scope.
    if (sweeps || refills.size > 0) await rules.catchUp(store);
    for (const [host, refill] of refills) this.refill(host, refill);
    if (rules.changes !== this.rulesChanges) this.applyNewRules();
    if (rules.hasLiftedRemovals) await this.requeueRestored();
  }

  /** Whoever lifted a removal has queued its URLs again, but not those that this loop refused before it heard of that. */
  private async requeueRestored(): Promise<void> {
    const { store, rules, clock } = this.needs;
    await store.rework(rules.removals.requeueing(), clock.now());
    rules.hasLiftedRemovals = false;
  }

  /** False if there is no room for the host. */
  private admit(row: HostRow, gainedLane: number): boolean {
    const { hosts, lease, clock } = this.needs;
    if (row.paused || !lease.holds(row.part)) return true;
    if (!this.evictor.hasRoomFor(row.origin)) {
      this.evictor.crowded = true;
      return false;
    }
    const host = hosts.obtain(row.origin);
    const movedByAnother = host.partition !== row.part && hosts.isSettled(host);
    if (host.id === 0 || movedByAnother) this.adoptRow(host, row);

    // A host stays due in the store while its URLs are in memory, which alone is no reason to read them again. Revisits are not counted.
    const { queue } = host;
    const hasUnread = gainedLane > 0 || row.queued > queue.entries.length + queue.uncommitted;
    const isDry = !queue.hasEntries && !host.preparation;
    if ((hasUnread || isDry) && host.parkedUntil <= clock.now() && hosts.owns(host)) queue.announce(gainedLane);
    return true;
  }

  private adoptRow(host: Host, row: HostRow): void {
    host.id = row.id;
    host.dns.expires = 0;
    host.health.hasAnswered ||= row.fetched > 0;
    // It holds until robots.txt has been read again, and so for that very request.
    if (!host.robots && !this.needs.settings.ignoreRobots) host.crawlDelay = row.crawlDelay ?? 0;
    this.needs.hosts.move(host, row.address ?? host.hostname, row.part);
  }

  private async sweep(): Promise<void> {
    const { store, clock, lease, hosts } = this.needs;
    const began = clock.now();
    this.evictor.evictIfDue(began);
    const rows = await store.dueHosts(began, this.sweptTo, HOSTS_AT_ONCE, lease.partitions());
    const firstLeftOut = rows.findIndex((row) => !this.admit(row, 0));
    const now = clock.now();
    this.sweepCost = 0.8 * this.sweepCost + 0.2 * Math.min(now - began, 50);
    if (firstLeftOut >= 0) {
      // The sweep goes on from here once there is room, which lets hosts in by turns.
      this.sweptTo = rows[firstLeftOut - 1] ?? this.sweptTo;
      this.sweepAt = now + 200;
    } else if (rows.length === HOSTS_AT_ONCE) {
      this.sweptTo = rows[rows.length - 1];
      this.sweepAt = now + (hosts.working.size >= HOSTS_AT_ONCE ? 20 * this.sweepCost : 0);
    } else {
      this.sweptTo = null;
      this.evictor.crowded = false;
      this.sweepAt = now + Math.max(SWEEP_EVERY, 40 * this.sweepCost);
    }
  }

  private async readHeads(): Promise<Map<Host, Refill>> {
    const { store, clock, hosts, budget } = this.needs;
    const now = clock.now();
    const refills = new Map<Host, Refill>();
    const byLimit = new Map<number, Host[]>();
    for (const host of hosts.hungry) {
      if (refills.size === HOSTS_AT_ONCE) break;
      const limit = host.queue.planRefill(now, ENTRIES_IN_MEMORY / hosts.size);
      refills.set(host, { due: [], limit });
      const group = byLimit.get(limit) ?? [];
      group.push(host);
      byLimit.set(limit, group);
    }
    for (const [limit, group] of byLimit) {
      const dueOf = new Map(group.map((host) => [host.origin, refills.get(host)?.due]));
      for (const entry of await store.dueEntries(group, budget.firstLane, limit, now)) dueOf.get(entry.origin)?.push(entry);
    }
    await hosts.loadMetadata([...refills].filter(([host, { due }]) => !host.metadataLoaded && due.length > 0).map(([host]) => host));
    return refills;
  }

  private refill(host: Host, { due, limit }: Refill): void {
    const { settings, clock, random, hosts, filter, journal, robots } = this.needs;
    const { queue } = host;
    // It may have been parked or handed over while the store was asked.
    if (!hosts.owns(host)) queue.clear();
    if (!queue.hasMoreInStore) return;
    queue.refill(due, limit, clock.now(), settings.maxPagesPerSeed === null ? random : null);
    host.setUnpaid(false);
    filter.screen(host);
    if (!queue.hasEntries && queue.uncommitted === 0) journal.settle(host);
    if (queue.hasEntries && !host.isPrepared(clock.now())) void robots.prepare(host);
  }

  private applyNewRules(): void {
    const { rules, hosts, filter } = this.needs;
    this.rulesChanges = rules.changes;
    for (const host of hosts.all()) {
      if (host.health.verdict?.reason === 'private' && rules.isNamed(host.hostname)) host.health.verdict = null;
      if (rules.paused.has(host.origin)) hosts.drop(host);
    }
    for (const host of [...hosts.working]) {
      if (rules.added.has(host.origin) && host.queue.hasEntries) host.queue.announce(Priority.first);
      filter.screen(host);
    }
    rules.added.clear();
  }
}
