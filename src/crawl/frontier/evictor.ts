import type { Settings } from '../options/table.ts';
import type { Host } from './host.ts';
import { type Hosts, PAUSE_OF_TWIN } from './hosts.ts';

const IDLE_LIFE = 60_000;
/** While other hosts wait to be let in, a host gets this many requests at a time. */
const TURNS_WHEN_CROWDED = 100;
/** An address then keeps the hosts that it can ask in this time, within these bounds. */
const KEPT_WHEN_CROWDED = { time: 5000, least: 16, most: 256 };
const THINNING_PAUSE = 10_000;

/** Bounds the number of hosts in memory, and lets them in by turns when there are more. */
export class Evictor {
  /** Hosts wait in the store for room, so those that have had their turn make way. */
  crowded = false;
  private readonly capacity: number;
  /** The least time that an address takes for each host. */
  private readonly pace: number;
  private evictAt = 0;
  private thinAt = 0;

  constructor(
    private readonly settings: Settings,
    private readonly hosts: Hosts,
  ) {
    this.pace = Math.max(1, settings.ipDelay ?? settings.delay);
    // At the default delay, each connection can keep some forty hosts going.
    this.capacity = Math.max(4096, 40 * settings.concurrency);
  }

  hasRoomFor(origin: string): boolean {
    return this.hosts.size < this.capacity || this.hosts.get(origin) !== undefined;
  }

  evictIfDue(now: number): void {
    if (now < this.evictAt) return;
    const { hosts, crowded } = this;
    this.evictAt = now + (crowded ? 200 : 2000);
    // At a quick pace the hosts that make way are soon back, and moving them often would cost more than fetching them.
    const thins = crowded && now >= this.thinAt;
    if (thins) this.thinAt = now + THINNING_PAUSE / this.pace;

    const perAddress = new Map<string, number>();
    for (const host of hosts.all()) {
      if (hosts.working.has(host)) hosts.rest(host, 0, PAUSE_OF_TWIN);
      if (!host.queue.hasEntries && !host.queue.hasMoreInStore) {
        if (this.mayForget(host, now)) hosts.forget(host);
      } else if (crowded && !host.dns.lookup) {
        const ahead = perAddress.get(host.address) ?? 0;
        perAddress.set(host.address, ahead + 1);
        this.makeWay(host, thins ? ahead : 0, now);
      }
    }
    hosts.politeness.prune(now);
  }

  /** A host's failures are counted only in memory, so it stays until they have come to a verdict. */
  private mayForget(host: Host, now: number): boolean {
    const { failures, verdict } = host.health;
    if (host.isBusy) return false;
    return this.crowded ? failures === 0 || verdict !== null : failures === 0 && now - host.usedAt > IDLE_LIFE;
  }

  /** A host with too many `ahead` of it at its address waits in the store, to return before the address can run dry. */
  private makeWay(host: Host, ahead: number, now: number): void {
    const { time, least, most } = KEPT_WHEN_CROWDED;
    const beyond = ahead - Math.min(most, Math.max(least, time / this.pace));
    if (beyond >= 0 && host.inFlight === 0) {
      if (host.preparation) host.queue.abandonSideRequests();
      this.hosts.park(host, now + Math.min(beyond * this.pace, this.settings.maxWait / 2), 'its address');
    } else if (host.turns >= TURNS_WHEN_CROWDED && !host.preparation) {
      this.hosts.park(host, now, null);
    }
  }
}
