import { FetchError } from '../../net/errors.ts';
import { parseRobots } from '../../scan/robots.ts';
import { StoreUnavailable } from '../../store/database.ts';
import type { Context } from '../context.ts';
import { PluginError } from '../plugins.ts';
import type { Outbox } from '../record/outbox.ts';
import { redirectTarget } from '../redirects.ts';
import type { Errands } from './errands.ts';
import type { Gate } from './gate.ts';
import { Abandoned, type Site } from './site.ts';
import { sitemapsOf } from './sitemaps.ts';
import type { Sites } from './sites.ts';
import type { Troubles } from './troubles.ts';

const ROBOTS_REDIRECTS = 5;
export const ROBOTS_SIZE = 1_000_000;
const NO_RULES = Buffer.alloc(0);
/** How long old rules are kept while robots.txt cannot be read, before it is asked for again. */
const STALE_ROBOTS_LIFE = 3_600_000;

/** Gets a host ready for its pages: its address, then its robots.txt and the sitemaps named there. */
export class Preparer {
  /** How many hosts are being prepared. */
  busy = 0;

  constructor(
    private readonly context: Context,
    private readonly parts: { sites: Sites; outbox: Outbox; gate: Gate; errands: Errands; troubles: Troubles },
  ) {}

  /** Never rejects. Afterwards the site is open, parked, given up, or another node's. */
  prepare(site: Site): Promise<void> {
    if (site.preparing) return site.preparing;
    const { sites, gate } = this.parts;
    const { clock, abort, sendBy, syncBy } = this.context;
    this.busy++;
    site.preparing = this.open(site)
      .catch((error) => (error instanceof Abandoned || error instanceof StoreUnavailable ? site.empty() : abort(error)))
      .finally(() => {
        this.busy--;
        site.preparing = null;
        gate.screen(site);
        sites.update(site);
        // Or else an address with a thousand hosts would serve a thousand robots.txt files before its first page.
        sites.politeness.putFirst(site);
        sendBy(clock.now());
        syncBy(clock.now() + (site.head.length === 0 ? 5 : 100));
      });
    sites.update(site);
    return site.preparing;
  }

  private async open(site: Site): Promise<void> {
    const { clock, tenure, settings, store } = this.context;
    const { errands, troubles, sites } = this.parts;
    const startedAt = clock.now();
    try {
      if (!site.taught) for (const lesson of await store.lessonsAbout([site.origin])) site.learn(lesson, settings.ignoreRobots);
      site.taught = true;
      await errands.locate(site);
      if (!tenure.holds(site.part)) return site.empty();
      if (site.robotsUntil <= clock.now() || site.suspect) await this.renewRobots(site);
      this.queueSitemaps(site);
      sites.rest(site, 0, 'its delay');
    } catch (error) {
      if (error instanceof PluginError)
        return troubles.giveUp(site, 'failed', { reason: 'plugin', detail: `robots.txt: ${error.message}` });
      if (!(error instanceof FetchError)) throw error;
      if (!errands.closed) await troubles.hostFailed(site, error, startedAt);
    }
  }

  private async renewRobots(site: Site): Promise<void> {
    const { clock, settings, store } = this.context;
    const { troubles, outbox, sites } = this.parts;
    const unneeded = settings.ignoreRobots && !site.suspect && (!settings.sitemaps || settings.maxDepth !== null);
    const body = unneeded ? NO_RULES : await this.fetchRobots(site);
    if (typeof body === 'string') {
      if (troubles.retry(site, `a retry (${body})`)) return;
      if (site.suspect) return troubles.giveUp(site, 'failed', { reason: 'http', detail: `its pages keep failing, and ${body}` });
      if (!site.robots && !settings.ignoreRobots)
        return troubles.giveUp(site, 'skipped', { reason: 'robots', detail: `${body}, which forbids all` });
      site.robotsUntil = clock.now() + STALE_ROBOTS_LIFE;
      return troubles.recovered(site);
    }

    const before = site.robots?.lesson.rules;
    const lesson = { rules: parseRobots(body, settings.userAgent), at: clock.now() };
    site.obey(lesson, settings.ignoreRobots);
    site.suspect = false;
    site.strain.errors = 0;
    if (unneeded) return;
    troubles.recovered(site);
    if (site.crawlDelay > 0) sites.politeness.hold(site, lesson.at + site.crawlDelay);
    outbox.learn({ subject: site.origin, topic: 'robots', lesson: JSON.stringify(lesson) });
    outbox.changeHost(site, { crawlDelay: site.crawlDelay || null });
    if (before && JSON.stringify(before.rules) !== JSON.stringify(lesson.rules.rules)) {
      await store.rework({ task: 'reconsider', reasons: ['robots'], origin: site.origin }, clock.now());
    }
  }

  /** The file's bytes, none if RFC 9309 calls it unavailable, or in words why it is unreachable. */
  private async fetchRobots(site: Site): Promise<Buffer | string> {
    let url = `${site.origin}/robots.txt`;
    for (let hops = 0; hops <= ROBOTS_REDIRECTS; hops++) {
      const answer = await this.parts.errands.run({ url, maxSize: ROBOTS_SIZE }).catch((error) => {
        if (hops > 0 && error instanceof Abandoned) this.waitWith(site, url);
        if (hops === 0 || !(error instanceof FetchError)) throw error;
        return error;
      });
      if (answer instanceof FetchError) return answer.retryable ? `robots.txt redirects to ${url}: ${answer.message}` : NO_RULES;
      const { status, truncated } = answer;
      if (status >= 500 || status === 429) return `robots.txt answers ${status}`;
      if (status < 300) return truncated === 'time' || truncated === 'disconnect' ? 'robots.txt breaks off' : answer.body;
      const target = redirectTarget(url, answer);
      if (target === null) break;
      url = target;
    }
    return NO_RULES;
  }

  /** The site's robots.txt redirects to `url`, whose host may have asked for a long pause. */
  private waitWith(site: Site, url: string): void {
    const { sites } = this.parts;
    const { origin } = new URL(url);
    const until = sites.get(origin)?.parkedUntil ?? 0;
    if (until > this.context.clock.now()) sites.park(site, until, `${origin}, which holds its robots.txt`);
  }

  private queueSitemaps(site: Site): void {
    const { settings } = this.context;
    const pages = site.head.filter(({ kind }) => kind === 'page');
    if (!settings.sitemaps || settings.maxDepth !== null || !site.robots || pages.length === 0) return;
    const seed = pages.find(({ notes }) => notes.seed !== undefined)?.notes.seed;
    for (const found of sitemapsOf(site.origin, site.robots.lesson, seed !== undefined)) {
      this.parts.outbox.discover({ ...found, root: pages[0].root, notes: { seed } });
    }
  }
}
