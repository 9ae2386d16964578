import { Robots, type RobotsRules } from '../../scan/robots.ts';
import { hostnameOf, partitionOf } from '../../store/rows.ts';
import type { Refusal } from '../policy/reasons.ts';
import { Backoff } from './backoff.ts';
import type { FailingPages } from './failing-pages.ts';
import { HostQueue } from './host-queue.ts';
import type { BackQueue } from './politeness.ts';

const DAY = 86_400_000;
const NO_RULES: RobotsRules = { rules: [], sitemaps: [], crawlDelay: null };
const ROBOTS_LIFE = DAY;
const LONGEST_CRAWL_DELAY = 365 * DAY;

/** What becomes of a host's queued URLs. Its side requests go out in any state. */
export type HostState =
  /** They wait while its address and its robots.txt are fetched. */
  | 'preparing'
  /** They fail or are skipped without a request, until the verdict lapses. */
  | 'given up'
  /** They wait in the store until a set time. */
  | 'parked'
  /** They wait for a share of `--max-pages`. */
  | 'unpaid'
  /** Its address or its robots.txt is missing or stale, or it must show that it lives. The next URL starts `preparing`. */
  | 'unprepared'
  /** They are sent as politeness allows. */
  | 'ready';

/** What becomes of every URL of a host that cannot be crawled. */
export interface Verdict extends Refusal {
  state: 'failed' | 'skipped';
  until: number;
  /** It has https, so a seed with no scheme is not tried over http. */
  badCertificate?: boolean;
}

/** A host's robots.txt as it is stored, with the time when it was fetched. */
export interface StoredRobots {
  rules: RobotsRules;
  at: number;
}

class Dns {
  /** None behind a proxy. */
  addresses: string[] = [];
  expires = 0;
  lookup: Promise<void> | null = null;
  /** This node has moved the host to another node's address. */
  passedOn = false;
}

class Health {
  readonly backoff = new Backoff();
  /** In this run or an earlier one. */
  hasAnswered = false;
  /** Rounds in a row in which the host as a whole has failed. */
  failures = 0;
  failedAt = 0;
  /** Many pages have failed, so robots.txt is to show whether the host lives. */
  suspect = false;
  verdict: Verdict | null = null;
  /** Made when the first page fails. */
  pages: FailingPages | null = null;
}

/** An origin that the frontier has in memory. */
export class Host implements BackQueue {
  readonly hostname: string;
  /** 0 until the store has given the host's row. */
  id = 0;
  /** The one in use, or its name while it has none. Only `Hosts.move` changes it and the partition. */
  address: string;
  partition: number;
  crawlDelay = 0;
  readyAt = 0;
  slot = -1;

  readonly queue: HostQueue;
  readonly dns = new Dns();
  readonly health = new Health();
  robots: { rules: RobotsRules; matcher: Robots; expires: number } | null = null;
  /** What the store knows about it has been read. */
  metadataLoaded = false;

  inFlight = 0;
  usedAt = 0;
  /** Requests since it last waited in the store. */
  turns = 0;
  parkedUntil = 0;
  private pendingPreparation: Promise<void> | null = null;
  private waitsForBudget = false;

  constructor(
    readonly origin: string,
    private readonly changed: (host: Host) => void,
  ) {
    this.hostname = hostnameOf(origin);
    this.address = this.hostname;
    this.partition = partitionOf(this.hostname);
    this.queue = new HostQueue(() => changed(this));
  }

  /** It is worked out and not stored, since time alone ends most states. */
  state(now: number): HostState {
    if (this.pendingPreparation) return 'preparing';
    if (this.verdictAt(now)) return 'given up';
    if (this.parkedUntil > now) return 'parked';
    if (this.waitsForBudget) return 'unpaid';
    return this.isPrepared(now) ? 'ready' : 'unprepared';
  }

  isPrepared(now: number): boolean {
    return this.dns.expires > now && this.robotsAt(now) !== null && !this.health.suspect;
  }

  verdictAt(now: number): Verdict | null {
    const { verdict } = this.health;
    return verdict && verdict.until > now ? verdict : null;
  }

  robotsAt(now: number): Robots | null {
    return this.robots && this.robots.expires > now ? this.robots.matcher : null;
  }

  /** It has a use for its turn at its address. */
  get wantsTurn(): boolean {
    return this.queue.hasSideRequests || (this.queue.hasEntries && !this.pendingPreparation && !this.waitsForBudget);
  }

  /** Something of its is under way or uncommitted. */
  get isBusy(): boolean {
    const { queue, dns } = this;
    return queue.uncommitted > 0 || queue.hasSideRequests || this.inFlight > 0 || this.pendingPreparation !== null || dns.lookup !== null;
  }

  get preparation(): Promise<void> | null {
    return this.pendingPreparation;
  }

  setPreparation(preparation: Promise<void> | null): void {
    this.pendingPreparation = preparation;
    this.changed(this);
  }

  setUnpaid(unpaid: boolean): void {
    if (unpaid === this.waitsForBudget) return;
    this.waitsForBudget = unpaid;
    this.changed(this);
  }

  setRobots({ rules, at }: StoredRobots, ignoreRobots: boolean): void {
    this.robots = { rules, matcher: new Robots(rules), expires: at + ROBOTS_LIFE };
    this.crawlDelay = ignoreRobots ? 0 : Math.min(Math.ceil(rules.crawlDelay ?? 0), LONGEST_CRAWL_DELAY);
  }

  /** While robots.txt cannot be read. With no old rules, nothing is forbidden. */
  keepRobotsUntil(expires: number): void {
    const rules = this.robots?.rules ?? NO_RULES;
    this.robots = { rules, matcher: new Robots(rules), expires };
  }
}
