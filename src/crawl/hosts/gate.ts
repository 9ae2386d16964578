import { DomainBudget } from '../../frontier/traps/domain-budget.ts';
import { shapeRefusal } from '../../frontier/traps/shape.ts';
import type { Entry, Refusal } from '../../store/batch.ts';
import { hostnameOf, type Notes } from '../../store/rows.ts';
import { type Link, toLink } from '../../url/parse.ts';
import type { Context } from '../context.ts';
import type { Outbox } from '../record/outbox.ts';
import type { Site, Verdict } from './site.ts';

/** The last check before a request. Rules, robots.txt and what is known of traps can all change while a URL waits. */
export class Gate {
  readonly domains = new DomainBudget();
  /** Hosts that nobody named can come into scope, so their domains need a budget. */
  readonly watchesDomains: boolean;

  constructor(
    private readonly context: Context,
    private readonly outbox: Outbox,
  ) {
    const { scope, trapDetection } = context.settings;
    this.watchesDomains = trapDetection && (scope === 'domain' || scope === 'any');
  }

  /** Whether a page's URL leads into an endless space. `site` is its host, if that is in memory. */
  judgeTrap(link: Link, site: Site | undefined, notes: Notes | undefined): Refusal | 'demote' | null {
    const { settings, rules } = this.context;
    if (!settings.trapDetection || notes?.chosen || notes?.fromSitemap || rules.priorityOf(link.url) !== undefined) return null;
    const shape = shapeRefusal(link.key, link.url.length);
    if (shape !== null) return { reason: 'trap', detail: shape };
    const judged = site?.yield.judge(link.key);
    if (judged?.action === 'cut') return { reason: 'trap', detail: `URLs like ${judged.family} have stopped bringing new content` };
    if (this.watchesDomains && !rules.isNamed(site?.hostname ?? hostnameOf(link.origin))) {
      const spent = this.domains.admit(link.origin);
      if (spent !== null) return { reason: 'trap', detail: spent };
    }
    return judged?.action === 'demote' ? 'demote' : null;
  }

  private refusal(site: Site, entry: Entry): Refusal | null {
    const { rules, settings, clock } = this.context;
    const refusal = rules.refusal(entry, entry.kind, entry.depth, entry.notes);
    if (refusal) return refusal;
    if (site.robots && site.robotsUntil > clock.now() && !settings.ignoreRobots) {
      const { allowed, rule } = site.robots.matcher.check(entry.url);
      if (!allowed) return { reason: 'robots', detail: rule ?? 'robots.txt' };
    }
    const trap = entry.kind === 'page' && !entry.asked ? this.judgeTrap(entry, site, entry.notes) : null;
    return trap === 'demote' ? null : trap;
  }

  /** True if the entry may not be sent. Its outcome is then in the outbox. */
  stops(site: Site, entry: Entry): boolean {
    const refusal = this.refusal(site, entry);
    if (refusal) this.outbox.skip(site, entry, refusal);
    else if (site.verdict && site.verdict.until > this.context.clock.now()) this.sentence(site, entry, site.verdict);
    else return false;
    return true;
  }

  /** Takes the entries that may not be sent off the head, without making them wait for the host's turn. */
  screen(site: Site): void {
    site.takeWhere((entry) => this.stops(site, entry));
  }

  private sentence(site: Site, entry: Entry, { state, reason, detail, until }: Verdict): void {
    const { notes } = entry;
    if (state === 'failed' && notes.httpFallback && !site.known && reason !== 'dns') {
      const link = toLink(new URL(entry.url.replace(/^https:/, 'http:')).href);
      this.outbox.skip(site, entry, { reason: 'https', detail: `${detail}; http is tried instead` });
      this.outbox.discover({
        link,
        kind: 'page',
        depth: 0,
        lane: entry.lane,
        via: null,
        root: null,
        notes: { seed: notes.seed, chosen: true },
      });
    } else if (state === 'failed') {
      this.outbox.fail(site, entry, { reason, detail }, false);
    } else if (reason === 'robots' && this.context.settings.continuous) {
      this.outbox.postpone(site, entry, until, { reason, detail }, false);
    } else {
      this.outbox.skip(site, entry, { reason, detail });
    }
  }
}
