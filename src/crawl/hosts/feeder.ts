import { Priority } from '../../frontier/front-queues.ts';
import { LONGEST_HEAD } from '../../frontier/host-queue.ts';
import type { Entry, Receipt } from '../../store/batch.ts';
import type { HostRow } from '../../store/rows.ts';
import { registeredDomain } from '../../url/domain.ts';
import type { Context } from '../context.ts';
import type { Outbox } from '../record/outbox.ts';
import type { Budget } from '../send/budget.ts';
import type { Gate } from './gate.ts';
import type { Preparer } from './preparer.ts';
import type { Site } from './site.ts';
import type { Sites } from './sites.ts';

const HOSTS_AT_ONCE = 1000;
const ENTRIES_IN_MEMORY = 40_000;
/** A head that is used up within this time grows, and one that lasts much longer shrinks. */
const HEAD_LASTS = 2000;

/** Brings due work from the store into memory. It never runs during a commit, so it cannot read what that has just finished. */
export class Feeder {
  /** When the store is next asked which hosts are due. That is how the work of other processes, and of the future, arrives. */
  sweepAt = 0;
  private sweptTo: HostRow | null = null;
  private sweepCost = 0;
  private crowded = false;
  private pruneAt = 0;
  private seen = { rules: 0, tenure: 0 };

  constructor(
    private readonly context: Context,
    private readonly parts: { sites: Sites; outbox: Outbox; gate: Gate; preparer: Preparer; budget: Budget },
  ) {}

  /** Takes in the hosts that a commit has touched. */
  absorb({ hosts }: Receipt): void {
    const now = this.context.clock.now();
    for (const host of hosts) {
      if (host.due === null) continue;
      // Hosts that were waiting come first, and only a sweep knows their order.
      if (host.due <= now && (!this.crowded || this.parts.sites.get(host.origin))) this.admit(host, host.gained);
      else if (host.due > now) this.sweepAt = Math.min(this.sweepAt, Math.max(host.due, now + 20 * this.sweepCost));
    }
  }

  async feed(): Promise<void> {
    const { clock, rules, store, tenure } = this.context;
    const { sites, gate } = this.parts;
    if (tenure.revision !== this.seen.tenure) [this.seen.tenure, this.sweepAt] = [tenure.revision, 0];
    const sweeps = clock.now() >= this.sweepAt;
    if (sweeps) await this.sweep();
    const filled = await this.fillHeads();
    // Rules are read after the URLs, so none is judged without the seed that brought it into scope.
    if (sweeps || filled.size > 0) await rules.catchUp(store);
    for (const [site, fill] of filled) this.open(site, fill);
    if (rules.changes === this.seen.rules) return;
    this.seen.rules = rules.changes;
    for (const site of sites.all()) {
      if (site.verdict?.reason === 'private' && rules.isNamed(site.hostname)) site.verdict = null;
      if (rules.paused.has(site.origin)) sites.drop(site);
    }
    for (const site of [...sites.working]) {
      if (rules.added.has(site.origin) && site.head.length > 0) site.announce(Priority.first);
      gate.screen(site);
      sites.update(site);
    }
    rules.added.clear();
  }

  /** False if there is no room for the host. */
  private admit(host: HostRow, gained: number): boolean {
    const { sites } = this.parts;
    const { tenure, clock, settings } = this.context;
    if (host.paused || !tenure.holds(host.part)) return true;
    if (!sites.get(host.origin) && sites.size >= sites.capacity) {
      this.crowded = true;
      return false;
    }
    const site = sites.obtain(host.origin);
    if (site.id === 0 || (site.part !== host.part && !site.isBusy && !this.parts.outbox.hosts.has(site.origin))) {
      sites.politeness.withdraw(site);
      Object.assign(site, { id: host.id, part: host.part, address: host.address ?? site.hostname, addressUntil: 0 });
      site.known ||= host.fetched > 0;
      // It holds until robots.txt has been read again, and so for that very request.
      if (!site.robots && !settings.ignoreRobots) site.crawlDelay = host.crawlDelay ?? 0;
    }
    // A host stays due in the store while its URLs are in memory, which alone is no reason to read them again. Revisits are not counted.
    const unread = gained > 0 || host.queued > site.head.length + site.out.size || (site.head.length === 0 && !site.preparing);
    if (unread && site.parkedUntil <= clock.now() && tenure.holds(site.part)) site.announce(gained);
    sites.update(site);
    return true;
  }

  private async sweep(): Promise<void> {
    const { store, clock, tenure } = this.context;
    const began = clock.now();
    if (began >= this.pruneAt) {
      this.parts.sites.prune(this.crowded);
      this.pruneAt = began + (this.crowded ? 200 : 2000);
    }
    const hosts = await store.dueHosts(began, this.sweptTo, HOSTS_AT_ONCE, tenure.partitions());
    const full = hosts.findIndex((host) => !this.admit(host, 0));
    const took = clock.now() - began;
    this.sweepCost = 0.8 * this.sweepCost + 0.2 * Math.min(took, 50);
    if (full >= 0) {
      // The sweep goes on from here once there is room, which lets hosts in by turns.
      this.sweptTo = hosts[full - 1] ?? this.sweptTo;
      this.sweepAt = clock.now() + 200;
    } else if (hosts.length === HOSTS_AT_ONCE) {
      this.sweptTo = hosts[hosts.length - 1];
      this.sweepAt = clock.now() + (this.parts.sites.working.size >= HOSTS_AT_ONCE ? 20 * this.sweepCost : 0);
    } else {
      [this.sweptTo, this.crowded] = [null, false];
      this.sweepAt = clock.now() + Math.max(250, 40 * this.sweepCost);
    }
  }

  private async fillHeads(): Promise<Map<Site, { due: Entry[]; limit: number }>> {
    const { store, clock } = this.context;
    const { sites, budget } = this.parts;
    const now = clock.now();
    const byLimit = new Map<number, Site[]>();
    const filled = new Map<Site, { due: Entry[]; limit: number }>();
    for (const site of sites.hungry) {
      if (!site.needsRefill) sites.hungry.delete(site);
      if (!site.needsRefill || filled.size >= HOSTS_AT_ONCE) continue;
      const age = now - site.filledAt;
      if (age < HEAD_LASTS || age > 8 * HEAD_LASTS) site.resize(age < HEAD_LASTS ? 'fast' : 'slow', ENTRIES_IN_MEMORY / sites.size);
      // Entries that are out are still due in the store, and come first there. Few limits make few queries.
      const limit =
        site.length +
        (site.out.size === 0 ? 0 : 2 ** Math.ceil(Math.log2(Math.max(site.out.size, Math.min(site.length, LONGEST_HEAD / 8)))));
      filled.set(site, { due: [], limit });
      if (!byLimit.get(limit)?.push(site)) byLimit.set(limit, [site]);
    }
    for (const [limit, group] of byLimit) {
      const dueOf = new Map(group.map((site) => [site.origin, filled.get(site)?.due]));
      for (const entry of await store.dueEntries(group, budget.firstLane, limit, now)) dueOf.get(entry.origin)?.push(entry);
    }
    await this.teach([...filled].filter(([site, { due }]) => !site.taught && due.length > 0).map(([site]) => site));
    return filled;
  }

  private async teach(pupils: Site[]): Promise<void> {
    if (pupils.length === 0) return;
    const { store, settings, tenure } = this.context;
    const { gate, sites } = this.parts;
    const domains = gate.watchesDomains ? new Set(pupils.map(({ hostname }) => registeredDomain(hostname))) : [];
    const lessons = await store.lessonsAbout([...pupils.map(({ origin }) => origin), ...domains]);
    for (const lesson of lessons) sites.get(lesson.subject)?.learn(lesson, settings.ignoreRobots);
    gate.domains.load(lessons.filter(({ topic }) => topic === 'domain').map(({ subject, lesson }) => ({ domain: subject, saved: lesson })));
    // A host that has passed to another node meanwhile will have more to teach if it comes back.
    for (const site of pupils) site.taught = tenure.holds(site.part);
  }

  private open(site: Site, { due, limit }: { due: Entry[]; limit: number }): void {
    const { clock, random, tenure } = this.context;
    const { sites, gate, outbox, preparer } = this.parts;
    sites.hungry.delete(site);
    // It may have been parked or handed over while the store was asked.
    if (!site.more || !tenure.holds(site.part)) return;
    site.refill(due, limit, random);
    site.filledAt = clock.now();
    site.stalled = false;
    gate.screen(site);
    if (site.head.length === 0 && site.out.size === 0) outbox.settle(site);
    if (site.head.length > 0 && !site.isOpen(clock.now())) void preparer.prepare(site);
    sites.update(site);
  }
}
