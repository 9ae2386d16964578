import type { Entry, Metadata } from '../../../store/batch.ts';
import { hostnameOf, type Notes } from '../../../store/rows.ts';
import { registeredDomain } from '../../../url/domain.ts';
import type { Link } from '../../../url/parse.ts';
import type { ContentNews } from '../../fingerprint/memory.ts';
import type { Settings } from '../../options/table.ts';
import type { Refusal } from '../reasons.ts';
import type { Rules } from '../rules.ts';
import { DomainBudget } from './domain-budget.ts';
import { isReordered } from './folder-listing.ts';
import { HostYield } from './host-yield.ts';
import { shapeRefusal } from './shape.ts';
import { type Sample, SideKindFinder, SideSamples } from './side-pages.ts';

/** Tells endless spaces of URLs from real sites: by a URL's shape, by what its family has yielded, and by its domain's budget. */
export class TrapDetector {
  /** The origins where URLs were skipped that have since turned out to be worth fetching. The replayer empties it. */
  readonly revived = new Set<string>();
  /** Hosts that nobody named can come into scope, so their domains need a budget. */
  private readonly watchesDomains: boolean;
  private readonly domains = new DomainBudget();
  /** By origin, for the hosts that the frontier has in memory. */
  private readonly yields = new Map<string, HostYield>();
  private readonly unsaved = new Map<string, HostYield>();
  private readonly sideKinds = new SideKindFinder();
  private readonly sideSamples = new Map<string, SideSamples>();
  private readonly unsavedSamples = new Map<string, SideSamples>();

  constructor(
    private readonly settings: Settings,
    private readonly rules: Rules,
  ) {
    this.watchesDomains = settings.trapDetection && (settings.scope === 'domain' || settings.scope === 'any');
  }

  /** Whether a page's URL is to be refused, fetched last, or (with null) treated like any other. The link may be in the listing of a `folder`. */
  judge(link: Link, notes: Notes | undefined, folder: string | null = null): Refusal | 'demote' | null {
    if (this.isExempt(link, notes)) return null;
    if (folder !== null && isReordered(link.key, folder)) return { reason: 'trap', detail: 'it lists the same folder in another order' };
    const shape = shapeRefusal(link.key, link.url.length);
    return shape === null ? this.judgeByExperience(link, notes) : { reason: 'trap', detail: shape };
  }

  /** For a URL that has passed `judge`. Its shape has not changed since. */
  judgeAgain(link: Link, notes: Notes | undefined): Refusal | 'demote' | null {
    return this.isExempt(link, notes) ? null : this.judgeByExperience(link, notes);
  }

  private isExempt({ url }: Link, notes: Notes = {}): boolean {
    return !this.settings.trapDetection || notes.chosen || notes.fromSitemap || this.rules.priorityOf(url) !== undefined;
  }

  private judgeByExperience(link: Link, notes: Notes | undefined): Refusal | 'demote' | null {
    // The target of a side page's redirect counts as a sample of its kind, but it may be an article.
    if (notes?.sideKind !== undefined && !notes.chain && this.sideSamples.get(link.origin)?.isLeft(notes.sideKind, link.key)) {
      return { reason: 'trap', detail: `a sample of URLs like ${notes.sideKind} was marked noindex or nofollow, and had nothing new` };
    }
    const judged = this.yields.get(link.origin)?.judge(link.key);
    if (judged?.action === 'cut') return { reason: 'trap', detail: `URLs like ${judged.family} have stopped bringing new content` };
    const overBudget = this.hasBudget(link.origin) ? this.domains.admit(link.origin) : null;
    if (overBudget !== null) return { reason: 'trap', detail: overBudget };
    return judged?.action === 'demote' ? 'demote' : null;
  }

  /** The URL's family may be a trap. */
  doubts({ origin, key, notes }: Entry): boolean {
    if (notes.sideKind !== undefined && this.isOnTrial(origin, notes.sideKind)) return true;
    return (this.yields.get(origin)?.judge(key).action ?? 'follow') !== 'follow';
  }

  /** From 0 to 1, by how many other domains link to the host's. */
  importanceOf(origin: string): number {
    return this.watchesDomains ? this.domains.importance(origin) : 0;
  }

  noteLinkBetween(fromOrigin: string, toOrigin: string): void {
    if (this.watchesDomains) this.domains.noteLink(fromOrigin, toOrigin);
  }

  /** A page has been fetched for the first time, and has led to these `unseen` pages. */
  notePage({ origin, key }: Entry, { fresh, novelty, distinct, signature }: ContentNews, unseen: Link[], ledToUnseen: boolean): void {
    if (!this.settings.trapDetection) return;
    const hostYield = this.yields.get(origin) ?? new HostYield(null);
    const leadsTo = unseen.filter((link) => link.origin === origin).map((link) => link.key);
    hostYield.record(key, { fresh, novelty, distinct, signature, ledToUnseen, leadsTo });
    this.yields.set(origin, hostYield);
    this.unsaved.set(origin, hostYield);
    if (this.hasBudget(origin)) this.domains.record(origin, { fresh });
  }

  noteRedirect({ origin, key }: Entry, target: Link): void {
    if (target.origin === origin) this.yields.get(origin)?.recordRedirect(key, target.key);
  }

  /** A file has been fetched, with bytes not met before. That repays the pages that led to it. */
  noteDocument({ origin, key }: Entry): void {
    const hostYield = this.yields.get(origin);
    if (!hostYield) return;
    hostYield.recordDocument(key);
    this.unsaved.set(origin, hostYield);
  }

  /** The link's kind, if it leads to a side page of the page with this `name`. */
  sideKindOf(link: Link, name: string, nofollow: boolean): string | null {
    return this.settings.trapDetection ? this.sideKinds.find(link, name, nofollow) : null;
  }

  /** No page of the kind has shown content lately. */
  isOnTrial(origin: string, kind: string): boolean {
    return this.sideSamples.get(origin)?.isOnTrial(kind) ?? true;
  }

  noteSample(origin: string, kind: string, sample: Sample): void {
    const samples = this.sideSamples.get(origin) ?? new SideSamples(null);
    this.sideSamples.set(origin, samples);
    const change = samples.record(kind, sample);
    if (change !== null) this.unsavedSamples.set(origin, samples);
    if (change === 'revived') this.revived.add(origin);
  }

  /** The domains whose metadata `load` needs, besides that of the hosts themselves. */
  domainsOf(hostnames: string[]): string[] {
    return this.watchesDomains ? [...new Set(hostnames.map((hostname) => registeredDomain(hostname)))] : [];
  }

  load({ subject, topic, value }: Metadata): void {
    if (topic === 'yield') this.yields.set(subject, new HostYield(value));
    if (topic === 'side') this.sideSamples.set(subject, new SideSamples(value));
    if (topic === 'domain') this.domains.load([{ domain: subject, saved: value }]);
  }

  forget(origin: string): void {
    this.yields.delete(origin);
    this.sideSamples.delete(origin);
  }

  takeChanges(): Metadata[] {
    const changes = this.domains.takeChanges().map(({ domain, saved }): Metadata => ({ subject: domain, topic: 'domain', value: saved }));
    for (const [origin, hostYield] of this.unsaved) {
      if (hostYield.isRevived) this.revived.add(origin);
      hostYield.isRevived = false;
      const value = hostYield.save();
      if (value !== null) changes.push({ subject: origin, topic: 'yield', value });
    }
    for (const [origin, samples] of this.unsavedSamples) changes.push({ subject: origin, topic: 'side', value: samples.save() });
    this.unsaved.clear();
    this.unsavedSamples.clear();
    return changes;
  }

  private hasBudget(origin: string): boolean {
    return this.watchesDomains && !this.rules.isNamed(hostnameOf(origin));
  }
}
