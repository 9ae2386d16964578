import type { Clock } from '../../base/clock.ts';
import type { Lease } from '../../cluster/lease.ts';
import { isLoopbackName } from '../../net/guard.ts';
import type { Store } from '../../store/store.ts';
import type { Settings } from '../options/table.ts';
import type { Rules } from '../policy/rules.ts';
import type { TrapDetector } from '../policy/traps/trap-detector.ts';
import { Host } from './host.ts';
import type { Journal } from './journal.ts';
import { type BackQueue, Politeness } from './politeness.ts';

/** A longer wait is spent in the store, where it takes no memory and outlasts a restart. */
const LONGEST_WAIT_IN_MEMORY = 5000;
/** A pause of this length is stored too, so that a restart keeps it. */
const SHORTEST_STORED_PAUSE = 1000;
/** Pauses go by name, so one may have come from another port or scheme of the host. */
export const PAUSE_OF_TWIN = 'a pause that its host asked for';

interface Needs {
  settings: Settings;
  clock: Clock;
  store: Store;
  lease: Lease;
  rules: Rules;
  traps: TrapDetector;
  journal: Journal;
  wake(): void;
}

/** The hosts that are in memory, and the politeness that orders them. */
export class Hosts {
  readonly politeness: Politeness<Host>;
  /** Those whose heads are to be filled from the store. */
  readonly hungry = new Set<Host>();
  /** Those that have something to send, now or later. */
  readonly working = new Set<Host>();
  /** When the last host stopped working. */
  workedUntil = 0;
  private readonly longestWait: number;
  private readonly byOrigin = new Map<string, Host>();

  constructor(private readonly needs: Needs) {
    const { delay, ipDelay, loopbackDelay, connections, maxWait } = needs.settings;
    this.longestWait = Math.max(delay, Math.min(LONGEST_WAIT_IN_MEMORY, maxWait));
    const isLocalSeed = ({ hostname, address }: BackQueue): boolean => isLoopbackName(address) && needs.rules.isNamed(hostname);
    this.politeness = new Politeness({ delay, ipDelay: ipDelay ?? delay, connections, isExempt: loopbackDelay ? undefined : isLocalSeed });
  }

  get size(): number {
    return this.byOrigin.size;
  }

  all(): Iterable<Host> {
    return this.byOrigin.values();
  }

  get(origin: string): Host | undefined {
    return this.byOrigin.get(origin);
  }

  obtain(origin: string): Host {
    const host = this.byOrigin.get(origin) ?? new Host(origin, this.reschedule);
    this.byOrigin.set(origin, host);
    host.usedAt = this.needs.clock.now();
    return host;
  }

  /** This node may send to it. */
  owns(host: Host): boolean {
    return this.needs.lease.holds(host.partition);
  }

  /** It has nothing under way, and nothing that waits for a commit. */
  isSettled(host: Host): boolean {
    return !host.isBusy && !this.needs.journal.changes.hosts.has(host.origin);
  }

  /** Brings the heaps and sets in line with a host. The host calls it itself whenever it changes. */
  readonly reschedule = (host: Host): void => {
    const { queue } = host;
    const { clock } = this.needs;
    if (host.wantsTurn) this.politeness.offer(host, clock.now());
    else this.politeness.withdraw(host);
    if (queue.hasEntries || queue.hasSideRequests) this.working.add(host);
    else if (this.working.delete(host)) this.workedUntil = clock.now();
    if (queue.needsRefill) this.hungry.add(host);
    else this.hungry.delete(host);
    this.needs.wake();
  };

  move(host: Host, address: string, partition: number): void {
    this.politeness.withdraw(host);
    host.address = address;
    host.partition = partition;
    this.reschedule(host);
  }

  /** Reads what the store knows about them: their robots.txt, and their scores as traps. */
  async loadMetadata(hosts: Host[]): Promise<void> {
    if (hosts.length === 0) return;
    const { store, settings, traps } = this.needs;
    const subjects = [...hosts.map(({ origin }) => origin), ...traps.domainsOf(hosts.map(({ hostname }) => hostname))];
    for (const metadata of await store.metadataOf(subjects)) {
      if (metadata.topic === 'robots') this.get(metadata.subject)?.setRobots(JSON.parse(metadata.value), settings.ignoreRobots);
      else traps.load(metadata);
    }
    // Another node adds to the metadata of a host that is its own, so that is read again if the host comes back.
    for (const host of hosts) host.metadataLoaded = this.owns(host);
  }

  /** Leaves a host alone for `pause` ms, or for as long as its delays say if that is longer. */
  rest(host: Host, pause: number, why: string): void {
    const now = this.needs.clock.now();
    if (pause > 0) this.politeness.hold(host, now + pause);
    const freeAt = this.politeness.freeAt(host);
    if (freeAt - now <= this.longestWait) {
      if (pause >= SHORTEST_STORED_PAUSE) this.needs.journal.changeHost(host, { notBefore: Math.ceil(freeAt), waitingFor: why });
      return;
    }
    // A wait that is already stored keeps its reason when another response comes in.
    if (freeAt <= host.parkedUntil && !host.queue.hasSideRequests) return;
    const otherCause = host.crawlDelay > 0 ? 'Crawl-delay' : PAUSE_OF_TWIN;
    this.park(host, freeAt, freeAt <= now + pause ? why : otherCause);
  }

  /** Hands a host's queue back to the store. It returns when it is due. */
  park(host: Host, until: number, why: string | null): void {
    const { clock, settings, journal } = this.needs;
    host.parkedUntil = Math.max(host.parkedUntil, Math.ceil(until));
    host.turns = 0;
    host.queue.clear();
    if (until - clock.now() > settings.maxWait) host.queue.abandonSideRequests();
    journal.changeHost(host, { notBefore: host.parkedUntil, waitingFor: why });
    journal.settle(host);
  }

  /** The stored cause of a wait that is over tells watchers that the host is failing, until it answers. */
  forgetWait(host: Host): void {
    if (host.parkedUntil <= this.needs.clock.now()) this.needs.journal.changeHost(host, { waitingFor: null });
  }

  /** Stops all work on a host, and writes nothing. */
  drop(host: Host): void {
    host.queue.clear();
    host.queue.abandonSideRequests();
  }

  forget(host: Host): void {
    this.drop(host);
    this.byOrigin.delete(host.origin);
    this.needs.traps.forget(host.origin);
  }
}
