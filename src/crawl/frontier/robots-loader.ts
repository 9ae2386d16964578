import type { Clock } from '../../base/clock.ts';
import { FetchError } from '../../net/errors.ts';
import { isRetryableStatus } from '../../net/status.ts';
import { parseRobots } from '../../scan/robots.ts';
import { StoreUnavailable } from '../../store/database.ts';
import type { Store } from '../../store/store.ts';
import type { Settings } from '../options/table.ts';
import { Abandoned, brokeOff } from '../policy/failures.ts';
import { PluginError } from '../policy/plugins.ts';
import { redirectTarget } from '../policy/redirects.ts';
import { readsSitemaps, sitemapsOf } from '../policy/sitemaps.ts';
import type { Host, StoredRobots } from './host.ts';
import type { HostHealth } from './host-health.ts';
import type { Hosts } from './hosts.ts';
import type { Journal } from './journal.ts';
import type { Locator } from './locator.ts';
import { robotsRequest, type SideRequests } from './side-requests.ts';
import type { LoopHandle } from './task.ts';
import type { UrlFilter } from './url-filter.ts';

const MOST_REDIRECTS = 5;
/** How long old rules are kept while robots.txt cannot be read, before it is asked for again. */
const STALE_ROBOTS_LIFE = 3_600_000;

/** In the terms of RFC 9309, a file that is unavailable is an empty one, and one that is unreachable forbids all. */
type RobotsFile = { body: Buffer } | { unreachable: string };
const UNAVAILABLE = { body: Buffer.alloc(0) };

interface Needs {
  settings: Settings;
  clock: Clock;
  store: Store;
  loop: LoopHandle;
  hosts: Hosts;
  journal: Journal;
  filter: UrlFilter;
  locator: Locator;
  sideRequests: SideRequests;
  health: HostHealth;
}

/** Gets a host ready for its pages: its address, then its robots.txt and the sitemaps named there. */
export class RobotsLoader {
  /** How many hosts are being prepared. */
  pending = 0;

  constructor(private readonly needs: Needs) {}

  /** Never rejects. Afterwards the host is ready, parked, given up, or another node's. */
  prepare(host: Host): Promise<void> {
    if (host.preparation) return host.preparation;
    const { loop, hosts, filter } = this.needs;
    this.pending++;
    const preparation = this.load(host)
      .catch((error) => (error instanceof Abandoned || error instanceof StoreUnavailable ? host.queue.clear() : loop.abort(error)))
      .finally(() => {
        this.pending--;
        host.setPreparation(null);
        filter.screen(host);
        // Or else an address with a thousand hosts would serve a thousand robots.txt files before its first page.
        hosts.politeness.putFirst(host);
      });
    host.setPreparation(preparation);
    return preparation;
  }

  private async load(host: Host): Promise<void> {
    const { clock, loop, hosts, locator, health } = this.needs;
    const startedAt = clock.now();
    try {
      if (!host.metadataLoaded) await hosts.loadMetadata([host]);
      await locator.locate(host);
      if (!hosts.owns(host)) return host.queue.clear();
      if (!host.robotsAt(clock.now()) || host.health.suspect) await this.renewRobots(host);
      this.queueSitemaps(host);
      hosts.rest(host, 0, 'its delay');
    } catch (error) {
      if (error instanceof PluginError) return health.giveUp(host, 'failed', { reason: 'plugin', detail: `robots.txt: ${error.message}` });
      if (!(error instanceof FetchError)) throw error;
      if (!loop.isStopping()) await health.hostFailed(host, error, startedAt);
    }
  }

  private async renewRobots(host: Host): Promise<void> {
    const { settings } = this.needs;
    const needed = !settings.ignoreRobots || readsSitemaps(settings) || host.health.suspect;
    if (!needed) return host.setRobots(this.parse(UNAVAILABLE.body), true);
    const file = await this.fetchRobots(host);
    if ('body' in file) await this.adopt(host, this.parse(file.body));
    else this.doWithout(host, file.unreachable);
  }

  private parse(body: Buffer): StoredRobots {
    return { rules: parseRobots(body, this.needs.settings.userAgent), at: this.needs.clock.now() };
  }

  private async adopt(host: Host, robots: StoredRobots): Promise<void> {
    const { settings, store, hosts, journal, health } = this.needs;
    const before = host.robots?.rules;
    host.setRobots(robots, settings.ignoreRobots);
    health.provedAlive(host);
    if (host.crawlDelay > 0) hosts.politeness.hold(host, robots.at + host.crawlDelay);
    journal.save({ subject: host.origin, topic: 'robots', value: JSON.stringify(robots) });
    journal.changeHost(host, { crawlDelay: host.crawlDelay || null });
    const changed = before && JSON.stringify(before.rules) !== JSON.stringify(robots.rules.rules);
    if (changed) await store.rework({ task: 'reconsider', reasons: ['robots'], origin: host.origin }, robots.at);
  }

  private doWithout(host: Host, why: string): void {
    const { settings, clock, health } = this.needs;
    if (health.retryLater(host, why)) return;
    if (host.health.suspect) {
      health.giveUp(host, 'failed', { reason: 'http', detail: `its pages keep failing, and ${why}` });
    } else if (host.robots || settings.ignoreRobots) {
      host.keepRobotsUntil(clock.now() + STALE_ROBOTS_LIFE);
      health.recovered(host);
    } else {
      health.giveUp(host, 'skipped', { reason: 'robots', detail: `${why}, which forbids all` });
    }
  }

  /** Throws if the host itself gives no response. */
  private async fetchRobots(host: Host): Promise<RobotsFile> {
    let url = `${host.origin}/robots.txt`;
    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      try {
        const response = await this.needs.sideRequests.send(robotsRequest(url));
        if (isRetryableStatus(response.status)) return { unreachable: `robots.txt answers ${response.status}` };
        if (response.status < 300) return brokeOff(response) ? { unreachable: 'robots.txt breaks off' } : response;
        const target = redirectTarget(url, response);
        if (target === null) break;
        url = target;
      } catch (error) {
        if (hops > 0 && error instanceof Abandoned) this.waitWith(host, url);
        if (hops === 0 || !(error instanceof FetchError)) throw error;
        // A private address is one that we will not go to, and not one that fails.
        return error.reason === 'private' ? UNAVAILABLE : { unreachable: `robots.txt redirects to ${url}: ${error.message}` };
      }
    }
    return UNAVAILABLE;
  }

  /** The host's robots.txt redirects to `url`, whose host may have asked for a long pause. */
  private waitWith(host: Host, url: string): void {
    const { hosts, clock } = this.needs;
    const { origin } = new URL(url);
    const until = hosts.get(origin)?.parkedUntil ?? 0;
    if (until > clock.now()) hosts.park(host, until, `${origin}, which holds its robots.txt`);
  }

  private queueSitemaps({ origin, robots, queue }: Host): void {
    const { settings, journal } = this.needs;
    const pages = queue.entries.filter(({ kind }) => kind === 'page');
    if (!readsSitemaps(settings) || !robots || pages.length === 0) return;
    const seed = pages.find(({ notes }) => notes.seed !== undefined)?.notes.seed;
    for (const found of sitemapsOf(origin, robots.rules, seed !== undefined))
      journal.discover({ ...found, root: pages[0].root, notes: { seed } });
  }
}
