import { Strain } from '../../frontier/backoff.ts';
import { HostQueue } from '../../frontier/host-queue.ts';
import { HostYield } from '../../frontier/traps/host-yield.ts';
import type { Exchange, HttpRequest } from '../../net/client.ts';
import { Robots, type RobotsRules } from '../../scan/robots.ts';
import type { Lesson, Refusal } from '../../store/batch.ts';

const ROBOTS_LIFE = 86_400_000;

/** A request that is not for a queued URL: robots.txt, a login, or one that a page in the browser makes. It goes first. */
export interface Errand {
  request: Pick<HttpRequest, 'url' | 'method' | 'headers' | 'body' | 'maxSize' | 'anonymous'>;
  resolve(exchange: Exchange): void;
  reject(error: unknown): void;
}

/** The crawl is stopping, or the host is no longer this node's. The work is dropped, and stays due in the store. */
export class Abandoned extends Error {}

/** What becomes of every URL of a host that cannot be crawled. */
export interface Verdict extends Refusal {
  state: 'failed' | 'skipped';
  until: number;
}

export interface RobotsLesson {
  rules: RobotsRules;
  at: number;
}

/** A host that the loop is working on: its queue, and all that is known about it. */
export class Site extends HostQueue {
  /** Its addresses, of which `address` is in use. None behind a proxy. */
  addresses: string[] = [];
  addressUntil = 0;
  /** This node has moved it to another's address. */
  passedOn = false;
  robots: { lesson: RobotsLesson; matcher: Robots } | null = null;
  robotsUntil = 0;
  yield = new HostYield(null);
  /** What the store knows about it has been read. */
  taught = false;
  sitemapRead = false;

  errands: Errand[] = [];
  inFlight = 0;
  locating: Promise<void> | null = null;
  preparing: Promise<void> | null = null;
  /** Its next URL waits for a share of `--max-pages`. */
  stalled = false;
  /** Its queue is left to the store until then. */
  parkedUntil = 0;
  usedAt = 0;
  /** Requests since it was last let in, and when its head was last filled. */
  turns = 0;
  filledAt = 0;

  readonly strain = new Strain();
  /** It has answered, in this run or an earlier one. */
  known = false;
  /** Rounds in a row in which the host as a whole has failed. */
  failures = 0;
  failedAt = 0;
  /** Many pages have failed, so robots.txt is to show whether the host lives. */
  suspect = false;
  verdict: Verdict | null = null;

  /** Pages may be sent. */
  isOpen(now: number): boolean {
    return this.addressUntil > now && this.robotsUntil > now && !this.suspect;
  }

  /** Something of its is under way or uncommitted. */
  get isBusy(): boolean {
    return this.out.size > 0 || this.inFlight > 0 || this.errands.length > 0 || this.preparing !== null || this.locating !== null;
  }

  obey(lesson: RobotsLesson, ignore: boolean): void {
    this.robots = { lesson, matcher: new Robots(lesson.rules) };
    this.robotsUntil = lesson.at + ROBOTS_LIFE;
    this.crawlDelay = ignore ? 0 : Math.min(Math.ceil(lesson.rules.crawlDelay ?? 0), 365 * ROBOTS_LIFE);
  }

  learn({ topic, lesson }: Lesson, ignoreRobots: boolean): void {
    if (topic === 'robots') this.obey(JSON.parse(lesson), ignoreRobots);
    if (topic === 'yield') this.yield = new HostYield(lesson);
  }
}
