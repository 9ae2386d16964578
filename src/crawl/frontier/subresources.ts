import type { Clock } from '../../base/clock.ts';
import { resolveUrl, toLink } from '../../url/parse.ts';
import type { Settings } from '../options/table.ts';
import { Abandoned } from '../policy/failures.ts';
import type { Rules } from '../policy/rules.ts';
import type { Host } from './host.ts';
import type { Hosts } from './hosts.ts';
import type { Locator } from './locator.ts';
import type { RobotsLoader } from './robots-loader.ts';
import type { SideRequests, SideResponse } from './side-requests.ts';
import type { LoopHandle, SideRequest } from './task.ts';

interface Needs {
  settings: Settings;
  clock: Clock;
  loop: LoopHandle;
  rules: Rules;
  hosts: Hosts;
  locator: Locator;
  robots: RobotsLoader;
  sideRequests: SideRequests;
}

/** The requests that a page makes in the browser. They pass the same rules, robots.txt and politeness as the crawl's own. */
export class Subresources {
  constructor(private readonly needs: Needs) {}

  /** The crawl is stopping, or the host has been paused or is on its way to another node. */
  hasLeft(origin: string): boolean {
    const { loop, rules, hosts } = this.needs;
    return loop.isStopping() || rules.paused.has(origin) || !hosts.owns(hosts.obtain(origin));
  }

  async fetch(request: SideRequest, pageOrigin: string): Promise<SideResponse> {
    const { rules, hosts, sideRequests } = this.needs;
    // Asking the address's next owner would wait for ever: it takes over only when this page is done.
    if (this.hasLeft(pageOrigin)) throw new Abandoned();
    const url = resolveUrl(request.url);
    if (url === null) throw new Error('not an HTTP URL');
    const link = toLink(url);
    const refusal = rules.refusal(link, 'resource', 0);
    if (refusal || rules.paused.has(link.origin)) throw new Error(refusal?.detail ?? 'the host is paused');
    const host = hosts.obtain(link.origin);
    await this.checkRobots(host, url);
    try {
      return await sideRequests.send({ ...request, url });
    } catch (error) {
      const handedOverMeanwhile = error instanceof Abandoned && !hosts.owns(host) && !this.hasLeft(pageOrigin);
      if (!handedOverMeanwhile) throw error;
      return sideRequests.send({ ...request, url });
    }
  }

  private async checkRobots(host: Host, url: string): Promise<void> {
    const { settings, clock, hosts, locator, robots } = this.needs;
    const state = host.state(clock.now());
    if (state !== 'parked' && state !== 'given up' && !host.isPrepared(clock.now())) await robots.prepare(host);
    // Another node's host is judged by that node.
    if (!hosts.owns(host) && locator.isLocated(host)) return;
    const matcher = host.robotsAt(clock.now());
    if (!matcher) throw new Error(host.health.verdict?.detail ?? `${host.origin} cannot be reached`);
    if (!settings.ignoreRobots && !matcher.check(url).allowed) throw new Error('robots.txt forbids it');
  }
}
