import type { Clock } from '../../base/clock.ts';
import { hashText } from '../../base/hash.ts';
import { RecentMap } from '../../base/recent-map.ts';
import type { Facts } from '../../scan/document.ts';
import type { ListingEntry } from '../../scan/listing.ts';
import type { Discovery, Entry } from '../../store/batch.ts';
import type { Kind } from '../../store/reader.ts';
import { CHORE_LANE, type Notes } from '../../store/rows.ts';
import { type Link, toLink } from '../../url/parse.ts';
import { rootOf } from '../../url/scope.ts';
import type { Settings } from '../options/table.ts';
import type { LinkHooks } from '../policy/plugins.ts';
import { Priority, priorityAtDepth, priorityOfListed } from '../policy/priority.ts';
import type { Refusal } from '../policy/reasons.ts';
import type { Hop } from '../policy/redirects.ts';
import { isSentOnce } from '../policy/requests.ts';
import type { Rules } from '../policy/rules.ts';
import { readsSitemaps } from '../policy/sitemaps.ts';
import { SoughtLinks } from '../policy/sought-links.ts';
import { listedFolder } from '../policy/traps/folder-listing.ts';
import { kindOfListed, nameOfPage } from '../policy/traps/side-pages.ts';
import type { TrapDetector } from '../policy/traps/trap-detector.ts';
import type { Findings } from './batch.ts';
import { SeenFilter } from './seen-filter.ts';
import { Finds } from './yield.ts';

const RECENT_LINKS = 20_000;
const SALTS: Record<Kind, number> = { page: 0, asset: 1, sitemap: 2, check: 3, resource: 4 };
const HELD_BACK_SALT = 5;
/** With the priority added, so that a link can rise once for each. */
const SOUGHT_SALT = 10;
const NOFOLLOW: Refusal = { reason: 'nofollow', detail: 'the page that links to it says nofollow; --ignore-nofollow follows its links' };

/** The version whose links are followed, and where to put what is found. */
export interface Source {
  entry: Entry;
  id: number;
  /** Its content was seen before, so its links go last. */
  duplicate: boolean;
  findings: Findings;
}

/** What a redirect or a listing knows about a URL, beyond what a plain link does. */
interface Referral {
  notes: Notes;
  lane?: number;
  /** It goes to the store even if it has been seen. */
  always: boolean;
}

interface Needs {
  settings: Settings;
  clock: Clock;
  rules: Rules;
  traps: TrapDetector;
  hooks: LinkHooks;
}

/** Turns the links of a page into discoveries: scope, the seen test, the rules, traps and priority. */
export class LinkFollower {
  /** Distinct links that were outside the scope, roughly. They are not stored. */
  outOfScope = 0;
  /** Hosts whose sitemaps may have been read before a seed's redirect widened the scope. */
  readonly widened = new Set<string>();
  private readonly seen = new SeenFilter();
  /** For the links of menus, which are on every page: the least depth at which each was met. */
  private readonly recent = { page: new RecentMap<string, number>(RECENT_LINKS), asset: new RecentMap<string, number>(RECENT_LINKS / 4) };
  /** By host, the greatest depth given to a page. A repeated link can only be a shorter way if it is above that. */
  private readonly deepest = new Uint16Array(2 ** 16);
  private rulesChanges = 0;
  /** The new pages that the page in hand has led to. */
  private finds = new Finds();
  /** Of the page in hand: the name that its side pages would hold, if it may have any, and its links that say `nofollow`. */
  private name = '';
  private nofollowLinks: Set<string> | null = null;

  private readonly sought: SoughtLinks | null;

  constructor(private readonly needs: Needs) {
    this.sought = needs.settings.lookFor.length > 0 ? new SoughtLinks(needs.settings.lookFor) : null;
  }

  followLinks(source: Source, facts: Facts): Finds {
    const { kind, depth, notes } = source.entry;
    const { settings, rules } = this.needs;
    if (notes.seed !== undefined && kind === 'page') this.widenScope(source);
    if (rules.changes !== this.rulesChanges) {
      this.rulesChanges = rules.changes;
      this.recent.page.clear();
    }
    this.finds = new Finds();
    // Where a site says noindex of its very content, that is no sign of anything.
    this.name = facts.noindex && notes.sideKind === undefined ? '' : nameOfPage(source.entry.key);
    this.finds.folder = listedFolder(source.entry, facts);
    this.nofollowLinks = settings.ignoreNofollow ? null : facts.nofollowLinks;
    if (kind === 'page' || (kind === 'asset' && facts.format !== 'html')) {
      for (const link of facts.assets) this.followLink(source, link, 'asset', depth + 1);
    }
    if (kind === 'page' && !settings.followLinks) {
      this.followWithoutLinks(source, facts);
    } else if (kind === 'page' && facts.nofollow && !settings.ignoreNofollow) {
      for (const link of facts.links) this.holdBack(source, link, depth + 1);
    } else if (kind === 'page') {
      for (const link of facts.links) this.followLink(source, link, 'page', depth + 1);
      if (this.sought) this.raiseSought(source, facts.links, depth + 1, facts.linkTexts);
    }
    const isSitemap = facts.format === 'sitemap';
    const readsListing = isSitemap ? notes.chosen || readsSitemaps(settings) : settings.followLinks;
    if ((kind === 'page' || kind === 'sitemap') && readsListing) {
      for (const listed of facts.entries) this.followListed(source, listed, isSitemap);
      if (this.sought) {
        const pages = facts.entries.filter(({ sitemap }) => !sitemap).map(({ url }) => toLink(url));
        this.raiseSought(source, pages, isSitemap || kind === 'sitemap' ? 0 : depth + 1);
      }
    }
    return this.finds;
  }

  /** Under `--no-follow-links`, what `--check-links` asks for is still done. */
  private followWithoutLinks(source: Source, { links }: Facts): void {
    const { settings, rules } = this.needs;
    if (!settings.checkLinks) return;
    for (const link of links) if (!rules.inScope(link)) this.followLink(source, link, 'page', source.entry.depth + 1);
  }

  /** A hop adds no depth. */
  followRedirect(source: Source, { link, chain, returns, request }: Hop): void {
    const { entry } = source;
    const { seed, data, chosen, listedBySeed, fromSitemap, sideKind, nofollow } = entry.notes;
    if (entry.kind === 'resource') return;
    const notes = { chain, seed, data, chosen, listedBySeed, fromSitemap, request, sideKind, nofollow };
    // Under a budget the target is paid for, and its links should be known before more is spent.
    // What a POST has put in the session may be gone after the next one.
    const isUrgent = this.needs.settings.maxPagesPerSeed !== null || isSentOnce(entry);
    const pageLane = isUrgent ? Priority.first : Math.min(entry.lane, Priority.seed);
    const lane = entry.kind === 'page' ? pageLane : undefined;
    const found = this.followReferral(source, link, entry.kind, entry.depth, { notes, lane, always: returns || chosen === true });
    if (found) this.needs.traps.noteRedirect(entry, link);
    if (found && returns) found.again = true;
  }

  /** Where a seed's redirects end in a page, the scope takes in its folder. The hops on the way, such as a sign-on host, add nothing. */
  private widenScope({ entry, findings }: Source): void {
    const { rules, settings } = this.needs;
    const seed = entry.notes.chain?.[0];
    const root = rootOf(entry.url);
    const from = seed === undefined ? null : rootOf(seed);
    // A last hop that failed at first has lost its chain by the time that it works.
    const worksAtLast = (entry.previous?.status ?? 400) >= 400 || Boolean(entry.previous?.error);
    const widens = from ? root.site !== from.site || !root.prefix.startsWith(from.prefix) : worksAtLast && !rules.inScope(entry);
    if (!widens) return;
    if (readsSitemaps(settings) && !rules.inScope(entry)) this.widened.add(toLink(seed ?? entry.url).origin).add(entry.origin);
    findings.rules.push({ root });
    rules.absorb({ root });
  }

  private followLink(source: Source, link: Link, kind: 'page' | 'asset', depth: number): void {
    const met = this.recent[kind].get(link.url);
    if (met !== undefined && met <= depth) return;
    const { rules, settings } = this.needs;
    const outside = kind === 'page' && !rules.inScope(link);
    if (!outside && !this.pluginsAllow(source, link, depth)) return;
    this.recent[kind].set(link.url, outside || kind === 'asset' ? 0 : depth);
    if (outside) this.outOfScope++;
    if (!outside || settings.checkLinks) this.discover(source, link, outside ? 'check' : kind, depth);
  }

  /** Moves the links that `--look-for` wants up the queue, whether they are new or an earlier page has queued them. */
  private raiseSought(source: Source, links: Link[], depth: number, texts?: Facts['linkTexts']): void {
    const inScope = links.filter((link) => this.needs.rules.inScope(link));
    for (const [link, lane] of this.sought?.among(inScope, texts) ?? []) {
      if (!this.seen.add(link.origin, link.key, SOUGHT_SALT + lane) || !this.pluginsAllow(source, link, depth)) continue;
      this.discover({ ...source, duplicate: false }, link, 'page', depth, { notes: {}, lane, always: true });
    }
  }

  /** Stores the link as skipped, so that the summary and `why` can tell of it. A link that may be followed takes its place. */
  private holdBack({ entry, id, findings }: Source, link: Link, depth: number): void {
    if (!this.needs.rules.inScope(link) || link.key === '/robots.txt' || !this.seen.add(link.origin, link.key, HELD_BACK_SALT)) return;
    const root = entry.notes.seed === undefined ? entry.root : id;
    findings.discoveries.push({ link, kind: 'page', depth, lane: priorityAtDepth(depth), via: id, root, refusal: NOFOLLOW });
  }

  private followListed(source: Source, listed: ListingEntry, inSitemap: boolean): void {
    const { entry } = source;
    const { settings, clock } = this.needs;
    const link = toLink(listed.url);
    const { lastModified, changeEvery } = listed;
    if (listed.sitemap) {
      this.discover(source, link, 'sitemap', 0, { notes: { chosen: entry.notes.chosen, lastModified }, always: settings.continuous });
      return;
    }
    const depth = inSitemap || entry.kind === 'sitemap' ? 0 : entry.depth + 1;
    if (!this.pluginsAllow(source, link, depth)) return;
    const listedBySeed = entry.notes.chosen && rootOf(link.url).site === rootOf(entry.url).site ? true : undefined;
    const sideKind = inSitemap || listedBySeed ? undefined : (kindOfListed(link.key) ?? undefined);
    const notes = { fromSitemap: inSitemap || undefined, listedBySeed, sideKind, lastModified, changeEvery };
    const isAside = sideKind !== undefined && this.needs.traps.isOnTrial(link.origin, sideKind);
    const lane = isAside ? Priority.aside : priorityOfListed(listed, clock.now());
    const always = settings.continuous && lastModified !== undefined;
    this.followReferral(source, link, 'page', depth, { notes, lane, always });
  }

  private followReferral(source: Source, link: Link, kind: Kind, depth: number, referral: Referral): Discovery | null {
    const { rules, settings } = this.needs;
    const { chosen, listedBySeed, chain } = referral.notes;
    const outside = kind === 'page' && !chosen && !listedBySeed && !rules.inScope(link);
    if (!outside) return this.discover(source, link, kind, depth, referral);
    this.outOfScope++;
    return settings.checkLinks && chain ? this.discover(source, link, 'check', depth, referral) : null;
  }

  private discover(source: Source, link: Link, kind: Kind, depth: number, referral?: Referral): Discovery | null {
    const { rules, traps } = this.needs;
    const { entry } = source;
    if (link.key === '/robots.txt' && !referral?.notes.chosen) return null;
    if (kind === 'page' && link.origin !== entry.origin) traps.noteLinkBetween(entry.origin, link.origin);

    const isNew = this.seen.add(link.origin, link.key, SALTS[kind]);
    const mayBeNearer = kind === 'page' && this.noteDepth(link, depth);
    if (!isNew && !mayBeNearer && !referral?.always) return null;

    const isPlainLink = kind === 'page' && !referral;
    const nofollow = isPlainLink && this.nofollowLinks?.has(link.url) === true;
    const notes = isPlainLink ? this.sideNotesOf(entry, link, nofollow) : referral?.notes;
    const folder = isPlainLink ? this.finds.folder : null;
    const judged = rules.refusal(link, kind, depth, notes) ?? (kind === 'page' ? traps.judge(link, notes, folder) : null);
    const refusal = judged === 'demote' || judged === null ? undefined : judged;
    const isAside =
      nofollow || (isPlainLink && notes?.sideKind !== undefined && link.key.includes('?') && traps.isOnTrial(link.origin, notes.sideKind));
    if (isNew && isPlainLink && !refusal) {
      this.finds.unseen.push(link);
      if (notes) this.finds.sidePages++;
      else if (nofollow) this.finds.otherNofollow++;
    }

    const otherLane = kind === 'sitemap' ? Priority.high : CHORE_LANE;
    const lane =
      kind === 'page' ? this.laneOf(source, link, depth, isAside ? Priority.aside : referral?.lane, judged === 'demote') : otherLane;
    const root = entry.notes.seed === undefined ? entry.root : source.id;
    const discovery: Discovery = { link, kind, depth, lane, via: source.id, root, refusal, notes };
    source.findings.discoveries.push(discovery);
    return discovery;
  }

  private sideNotesOf({ origin }: Entry, link: Link, nofollow: boolean): Notes | undefined {
    const sideKind = this.name === '' || link.origin !== origin ? null : this.needs.traps.sideKindOf(link, this.name, nofollow);
    return sideKind === null ? undefined : { sideKind, nofollow: nofollow || undefined };
  }

  /** True if some page of the link's host has been given a greater depth. */
  private noteDepth({ origin }: Link, depth: number): boolean {
    const slot = hashText(origin) & 0xffff;
    if (depth < this.deepest[slot]) return true;
    this.deepest[slot] = Math.min(depth, 0xffff);
    return false;
  }

  private laneOf({ entry, duplicate }: Source, link: Link, depth: number, proposed: number | undefined, doubtful: boolean): number {
    const { hooks, rules, traps } = this.needs;
    const byPlugin = hooks.isEmpty ? undefined : hooks.priorityOf({ url: link.url, via: entry.url, depth });
    const byUser = byPlugin ?? rules.priorityOf(link.url);
    if (byUser !== undefined) return byUser;
    if (doubtful || duplicate) return Priority.doubtful;
    const usual = proposed ?? priorityAtDepth(depth);
    const favoured = usual < Priority.high && link.origin !== entry.origin && traps.importanceOf(link.origin) >= 0.5;
    return favoured ? usual + 1 : usual;
  }

  private pluginsAllow({ entry }: Source, { url }: Link, depth: number): boolean {
    const { hooks } = this.needs;
    return hooks.isEmpty || hooks.allow({ url, via: entry.url, depth });
  }
}
