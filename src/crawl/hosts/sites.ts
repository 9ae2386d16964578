import { Politeness } from '../../frontier/politeness.ts';
import type { Context } from '../context.ts';
import type { Outbox } from '../record/outbox.ts';
import { Abandoned, Site } from './site.ts';

/** A longer wait is spent in the store, where it takes no memory and outlasts a restart. */
const LONGEST_WAIT_IN_MEMORY = 5000;
const TWIN = 'a pause that its host asked for';
const IDLE_LIFE = 60_000;
/** While other hosts wait to be let in, a host gets this many requests at a time. */
const TURNS_WHEN_CROWDED = 100;
/** An address then keeps the hosts that it can ask in this time, within these bounds. */
const KEPT_WHEN_CROWDED = { time: 5000, least: 16, most: 256 };
const THINNING_PAUSE = 10_000;

/** The hosts that are in memory, and the politeness that orders them. */
export class Sites {
  readonly politeness: Politeness<Site>;
  /** Those whose heads are to be filled from the store. */
  readonly hungry = new Set<Site>();
  /** Those that have something to send, now or later. */
  readonly working = new Set<Site>();
  readonly capacity: number;
  private readonly longestWait: number;
  /** The least time that an address takes for each host. */
  private readonly pace: number;
  private thinAt = 0;
  private readonly byOrigin = new Map<string, Site>();

  constructor(
    private readonly context: Context,
    private readonly outbox: Outbox,
  ) {
    const { delay, ipDelay, connections, concurrency, maxWait } = context.settings;
    this.longestWait = Math.max(delay, Math.min(LONGEST_WAIT_IN_MEMORY, maxWait));
    this.pace = Math.max(1, ipDelay ?? delay);
    this.politeness = new Politeness({ delay, ipDelay: ipDelay ?? delay, connections });
    // At the default delay, each connection can keep some forty hosts going.
    this.capacity = Math.max(4096, 40 * concurrency);
  }

  get size(): number {
    return this.byOrigin.size;
  }

  all(): Iterable<Site> {
    return this.byOrigin.values();
  }

  get(origin: string): Site | undefined {
    return this.byOrigin.get(origin);
  }

  obtain(origin: string): Site {
    const site = this.byOrigin.get(origin) ?? new Site(origin);
    this.byOrigin.set(origin, site);
    site.usedAt = this.context.clock.now();
    return site;
  }

  /** Brings the heaps and sets in line with the site. Call it after any change to what the site has to send. */
  update(site: Site): void {
    if (site.errands.length > 0 || (site.head.length > 0 && !site.preparing && !site.stalled)) {
      this.politeness.offer(site, this.context.clock.now());
    } else {
      this.politeness.withdraw(site);
    }
    if (site.head.length > 0 || site.errands.length > 0) this.working.add(site);
    else this.working.delete(site);
    if (site.needsRefill) this.hungry.add(site);
  }

  /** Leaves a host alone for `pause` ms, or for as long as its delays say if that is longer. */
  rest(site: Site, pause: number, why: string): void {
    const now = this.context.clock.now();
    if (pause > 0) this.politeness.hold(site, now + pause);
    const wait = this.politeness.freeAt(site) - now;
    if (wait > this.longestWait) {
      // A wait that is already stored keeps its reason when another response comes in.
      if (now + wait > site.parkedUntil || site.errands.length > 0)
        this.park(site, now + wait, wait <= pause ? why : site.crawlDelay > 0 ? 'Crawl-delay' : TWIN);
    } else if (pause >= 1000) {
      this.outbox.changeHost(site, { notBefore: Math.ceil(now + wait), waitingFor: why });
      this.context.syncBy(now);
    }
  }

  /** Hands a host's queue back to the store. It returns when it is due. */
  park(site: Site, until: number, why: string | null): void {
    const { clock, settings } = this.context;
    site.parkedUntil = Math.max(site.parkedUntil, Math.ceil(until));
    site.turns = 0;
    site.empty();
    if (until - clock.now() > settings.maxWait) this.cancelErrands(site);
    this.outbox.changeHost(site, { notBefore: site.parkedUntil, waitingFor: why });
    this.outbox.settle(site);
    this.update(site);
  }

  /** Stops all work on a host, and writes nothing. */
  drop(site: Site): void {
    site.empty();
    this.cancelErrands(site);
    this.update(site);
  }

  forget(site: Site): void {
    this.drop(site);
    this.hungry.delete(site);
    this.byOrigin.delete(site.origin);
  }

  private cancelErrands(site: Site): void {
    for (const { reject } of site.errands.splice(0)) reject(new Abandoned());
  }

  /** Forgets idle hosts. When `crowded`, hosts wait in the store for room, so those that have had their turn make way. */
  prune(crowded: boolean): void {
    const now = this.context.clock.now();
    const perAddress = new Map<string, number>();
    // At a quick pace the hosts that make way are soon back, and moving them often would cost more than fetching them.
    const thins = crowded && now >= this.thinAt;
    if (thins) this.thinAt = now + THINNING_PAUSE / this.pace;
    for (const site of this.byOrigin.values()) {
      // Pauses go by name, so one may have come from another port or scheme of the host.
      if (this.working.has(site)) this.rest(site, 0, TWIN);
      if (site.head.length === 0 && !site.more) {
        const stale = now - site.usedAt > IDLE_LIFE && site.failures === 0;
        if (!site.isBusy && (stale || (crowded && (site.failures === 0 || site.verdict)))) this.forget(site);
      } else if (crowded && !site.locating) {
        const ahead = perAddress.get(site.address) ?? 0;
        perAddress.set(site.address, ahead + 1);
        this.makeWay(site, thins ? ahead : 0, now);
      }
    }
    this.politeness.prune(now);
  }

  /** A host with too many `ahead` of it at its address waits in the store, to return before the address can run dry. */
  private makeWay(site: Site, ahead: number, now: number): void {
    const { pace } = this;
    const { maxWait } = this.context.settings;
    const { time, least, most } = KEPT_WHEN_CROWDED;
    const beyond = ahead - Math.min(most, Math.max(least, time / pace));
    if (beyond >= 0 && site.inFlight === 0) {
      if (site.preparing) this.cancelErrands(site);
      this.park(site, now + Math.min(beyond * pace, maxWait / 2), 'its address');
    } else if (site.turns >= TURNS_WHEN_CROWDED && !site.preparing) {
      this.park(site, now, null);
    }
  }
}
