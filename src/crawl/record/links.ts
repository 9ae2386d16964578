import { messageOf } from '../../base/errors.ts';
import { hashText } from '../../base/hash.ts';
import { RecentMap } from '../../base/recent-map.ts';
import { Priority } from '../../frontier/front-queues.ts';
import { SeenFilter } from '../../frontier/seen-filter.ts';
import type { Facts } from '../../scan/document.ts';
import type { ListingEntry } from '../../scan/listing.ts';
import type { Discovery, Entry, Rule } from '../../store/batch.ts';
import type { Kind } from '../../store/reader.ts';
import { CHORE_LANE, type Notes } from '../../store/rows.ts';
import { type Link, toLink } from '../../url/parse.ts';
import { rootOf } from '../../url/scope.ts';
import type { Context } from '../context.ts';
import type { Gate } from '../hosts/gate.ts';
import type { Sites } from '../hosts/sites.ts';

const RECENT_LINKS = 20_000;
const SALTS: Record<Kind, number> = { page: 0, asset: 1, sitemap: 2, check: 3, resource: 4 };
const DEEP = 10;
const RECENTLY = 2 * 86_400_000;

/** The version whose links are followed, and where to put what is found. */
export interface Source {
  entry: Entry;
  id: number;
  /** Its content was seen before, so its links go last. */
  duplicate: boolean;
  discoveries: Discovery[];
  rules: Rule[];
}

/** Turns the links of a page into discoveries: scope, the seen test, the rules, traps and priority. */
export class Links {
  /** Distinct links that were outside the scope, roughly. They are not stored. */
  outOfScope = 0;
  /** Hosts whose sitemaps were read before a seed's redirect widened the scope. */
  readonly widened = new Set<string>();
  private readonly seen = new SeenFilter();
  /** For the links of menus, which are on every page: the least depth at which each was met. */
  private readonly recent = { page: new RecentMap<string, number>(RECENT_LINKS), asset: new RecentMap<string, number>(RECENT_LINKS / 4) };
  /** By host, the greatest depth given to a page. A repeated link can only be a shorter way if it is above that. */
  private readonly deepest = new Uint16Array(2 ** 16);
  private rulesChanges = 0;
  /** The new pages that the page in hand has led to. */
  private unseen: Link[] = [];

  constructor(
    private readonly context: Context,
    private readonly sites: Sites,
    private readonly gate: Gate,
  ) {}

  /** Returns the page's links that had not been seen, and will be fetched. */
  followAll(source: Source, facts: Facts): Link[] {
    const { entry } = source;
    const { settings, rules } = this.context;
    if (rules.changes !== this.rulesChanges) {
      this.rulesChanges = rules.changes;
      this.recent.page.clear();
    }
    if (entry.kind === 'page' || (entry.kind === 'asset' && facts.format === 'css')) {
      for (const link of facts.assets) this.followOnce(source, link, 'asset', entry.depth + 1);
    }
    const unseen: Link[] = [];
    this.unseen = unseen;
    if (entry.kind === 'page' && !facts.nofollow) {
      for (const link of facts.links) this.followOnce(source, link, 'page', entry.depth + 1);
    }
    const site = facts.format === 'sitemap' ? this.sites.get(entry.origin) : undefined;
    if (site) site.sitemapRead = true;
    const linkedSitemap = facts.format === 'sitemap' && !entry.notes.chosen && (!settings.sitemaps || settings.maxDepth !== null);
    if ((entry.kind === 'page' || entry.kind === 'sitemap') && !linkedSitemap) {
      for (const listed of facts.entries) this.followListed(source, listed, facts.format === 'sitemap');
    }
    return unseen;
  }

  /** A hop adds no depth. Where a seed redirects, the scope takes in the target. */
  followRedirect(source: Source, { link, chain, returns }: { link: Link; chain: string[]; returns: boolean }): void {
    const { entry } = source;
    const { seed, data, chosen, listedBySeed, fromSitemap } = entry.notes;
    if (seed !== undefined && entry.kind === 'page') {
      const [from, root] = [rootOf(entry.url), rootOf(link.url)];
      if (root.site !== from.site || !root.prefix.startsWith(from.prefix)) {
        if (!this.context.rules.inScope(link)) this.noteWidening(entry.origin, link.origin);
        source.rules.push({ root });
        this.context.rules.absorb({ root });
      }
    }
    if (entry.kind === 'resource') return;
    const notes = { chain, seed, data, chosen, listedBySeed, fromSitemap };
    const lane = entry.kind === 'page' ? Math.min(entry.lane, Priority.seed) : undefined;
    const found = this.follow(source, link, entry.kind, entry.depth, { notes, lane, always: returns || chosen === true });
    if (found && returns) found.again = true;
  }

  private noteWidening(...origins: string[]): void {
    for (const origin of origins) if (this.sites.get(origin)?.sitemapRead) this.widened.add(origin);
  }

  private followOnce(source: Source, link: Link, kind: 'page' | 'asset', depth: number): void {
    const met = this.recent[kind].get(link.url);
    if (met !== undefined && met <= depth) return;
    const { rules, settings, plugins } = this.context;
    const outside = kind === 'page' && !rules.inScope(link);
    if (!outside && plugins.length > 0 && !this.pluginsAllow(source, link, depth)) return;
    this.recent[kind].set(link.url, outside || kind === 'asset' ? 0 : depth);
    if (outside) this.outOfScope++;
    if (!outside || settings.checkLinks) this.follow(source, link, outside ? 'check' : kind, depth);
  }

  private followListed(source: Source, listed: ListingEntry, sitemap: boolean): void {
    const { entry } = source;
    const { settings, clock } = this.context;
    const link = toLink(listed.url);
    const { lastModified, changeEvery, priority = 0.5 } = listed;
    if (listed.sitemap) {
      this.follow(source, link, 'sitemap', 0, { notes: { chosen: entry.notes.chosen, lastModified }, always: settings.continuous });
      return;
    }
    const depth = sitemap || entry.kind === 'sitemap' ? 0 : entry.depth + 1;
    if (this.context.plugins.length > 0 && !this.pluginsAllow(source, link, depth)) return;
    const listedBySeed = entry.notes.chosen && rootOf(link.url).site === rootOf(entry.url).site ? true : undefined;
    const recent = lastModified !== undefined && clock.now() - lastModified < RECENTLY;
    const lane = priority <= 0.2 ? Priority.low : priority >= 0.8 || recent ? Priority.high : Priority.usual;
    const notes = { fromSitemap: sitemap || undefined, listedBySeed, lastModified, changeEvery };
    this.follow(source, link, 'page', depth, { notes, lane, always: settings.continuous && lastModified !== undefined });
  }

  private follow(
    source: Source,
    link: Link,
    kind: Kind,
    depth: number,
    how?: { notes: Notes; lane?: number; always: boolean },
  ): Discovery | null {
    const { rules, settings } = this.context;
    const notes = how?.notes;
    if (link.key === '/robots.txt' && !notes?.chosen) return null;
    if (how && kind === 'page' && !how.notes.chosen && !how.notes.listedBySeed && !rules.inScope(link)) {
      this.outOfScope++;
      return settings.checkLinks && how.notes.chain ? this.follow(source, link, 'check', depth, how) : null;
    }
    const crosses = this.gate.watchesDomains && link.origin !== source.entry.origin;
    if (crosses && kind === 'page') this.gate.domains.noteLink(source.entry.origin, link.origin);

    const isNew = this.seen.add(link.origin, link.key, SALTS[kind]);
    const slot = hashText(link.origin) & 0xffff;
    if (!isNew && !how?.always && (kind !== 'page' || depth >= this.deepest[slot])) return null;
    if (kind === 'page' && depth > this.deepest[slot]) this.deepest[slot] = Math.min(depth, 0xffff);

    let refusal = rules.refusal(link, kind, depth, notes);
    const trap = kind === 'page' && !refusal ? this.gate.judgeTrap(link, this.sites.get(link.origin), notes) : null;
    if (trap !== 'demote') refusal ??= trap;
    if (isNew && kind === 'page' && !refusal && !how) this.unseen.push(link);

    let lane: number = kind === 'sitemap' ? Priority.high : CHORE_LANE;
    if (kind === 'page') {
      const usual = how?.lane ?? (depth <= 1 ? Priority.high : depth >= DEEP ? Priority.low : Priority.usual);
      const favoured = crosses && usual < Priority.high && this.gate.domains.importance(link.origin) >= 0.5;
      const judged = trap === 'demote' || source.duplicate ? Priority.last + 1 : usual + (favoured ? 1 : 0);
      lane = this.pluginPriority(source, link, depth) ?? rules.priorityOf(link.url) ?? judged;
    }
    const root = source.entry.notes.seed === undefined ? source.entry.root : source.id;
    const discovery: Discovery = { link, kind, depth, lane, via: source.id, root, refusal: refusal ?? undefined, notes };
    source.discoveries.push(discovery);
    return discovery;
  }

  private ask(hook: 'follow' | 'priority', { entry }: Source, { url }: Link, depth: number): unknown[] {
    return this.context.plugins.map((plugin) => {
      try {
        const answer = plugin[hook]?.({ url, via: entry.url, depth });
        if (!(answer instanceof Promise)) return answer;
        answer.catch(() => {});
        throw new Error('it must not be async');
      } catch (error) {
        this.context.notify(
          `plugin ${hook}`,
          `A plugin's ${hook}() failed on ${url}, and is passed over where it fails: ${messageOf(error)}`,
        );
        return undefined;
      }
    });
  }

  private pluginsAllow(source: Source, link: Link, depth: number): boolean {
    return !this.ask('follow', source, link, depth).includes(false);
  }

  private pluginPriority(source: Source, link: Link, depth: number): number | undefined {
    if (this.context.plugins.length === 0) return undefined;
    const level = this.ask('priority', source, link, depth).find((answer) => Number.isFinite(answer));
    return level === undefined ? undefined : Math.min(Priority.first, Math.max(Priority.last, Math.round(level as number)));
  }
}
