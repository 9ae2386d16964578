import { RecentMap } from '../../../base/recent-map.ts';
import type { Novelty } from '../../fingerprint/novelty.ts';
import { DailyFigures } from './daily-figures.ts';
import { type Family, hasEdition, isDated, type Lineage, lineageOf } from './families.ts';

export interface Verdict {
  action: 'follow' | 'demote' | 'cut';
  /** The shape of URL that is to blame; empty with `follow`. */
  family: string;
}

export interface Visit {
  fresh: boolean;
  ledToUnseen: boolean;
  /** From `ContentMemory.read`. Without it, a calendar that writes out its dates passes for fresh. */
  novelty?: Novelty;
  /** From `ContentMemory.read`. A member's page may hold nothing but a name that the list has shown. */
  distinct?: boolean;
  /** From `ContentMemory.read`. Without it, daily tables of figures pass for an empty calendar. */
  signature?: Uint8Array | null;
  /** The keys of the unseen pages on this host that it links to. Without them, a long index with no text of its own passes for a trap. */
  leadsTo?: string[];
}

interface Tally {
  /** Up for a stale page that leads to unseen URLs, down for a fresh page. */
  score: number;
  /** The same, counting only the first pages of each narrower family: high where families themselves are endless. */
  strays: number;
  pages: number;
  /** The count that has reached its limit in this run. */
  cutBy?: 'score' | 'strays';
}
/** The nearest first. A list may lead to its documents through a page for each. */
type Referrers = Family[][];
type Saved = [editions: string[], tallies: [name: string, score: number, strays: number, pages: number][]];

const FOLLOW: Verdict = { action: 'follow', family: '' };
const DEMOTE_AT = 30;
const MOST_CREDIT = 100;
/** A family with this score is followed whatever its relatives do. */
const PROVEN = -2;
/** A family is new for this many pages. */
const TRIAL_PAGES = 3;
/** When a wide family is over its limit, its members are cut at this share of that limit. */
const MEMBER_SHARE = 1 / 25;
const MOST_FAMILIES = 256;
const MOST_SAVED = 32;
const MOST_EDITIONS = 64;
const MOST_REFERRALS = 1024;
const REFERRALS_A_PAGE = 4;
const USUAL_FINDS = 2;
const MOST_FINDS = 6;

/**
 * What a page that leads to unseen URLs costs its families; at 0 it earns them a point. Dates differ from page to page, so they are no
 * sign of life, whereas a few words may be all that a catalogue has to say of an item.
 */
const COSTS: Record<Novelty, Record<Lineage['subject'], number>> = {
  rich: { item: 0, other: 0, past: 0, future: 0 },
  scraps: { item: 0, other: 0, past: 0.4, future: 1 },
  faint: { item: 0.1, other: 0.6, past: 1, future: 1 },
  none: { item: 1, other: 1, past: 1, future: 1 },
};

const tens = (value: number): number => Math.floor(value / 10) * 10;
const weightOf = ({ score, strays }: Tally): number => Math.max(Math.abs(score), strays);

/** Learns which shapes of URL have stopped bringing one host's crawl anything new. */
export class HostYield {
  /** A family that was cut has since been repaid, so what was skipped should be judged again. The detector resets it. */
  isRevived = false;
  /** Empty until the host shows a stale page, a query or an edition, so that a healthy host costs next to nothing. */
  private tallies: Map<string, Tally> | null = null;
  /** For some URLs that stale pages led to, the families of those pages and of the pages before them. They are repaid if the URL brings anything. */
  private referrers: RecentMap<string, Referrers> | null = null;
  /** URLs that are fetched even after a cut, since they may undo it: all the pages of a wide index can come before the first of its files. */
  private witnesses: RecentMap<string, true> | null = null;
  private dailyFigures: DailyFigures | null = null;
  private editions: string[] = [];
  private suspect = false;
  /** It was suspect when it was loaded. What led to its queued URLs is forgotten, so those of a trap would pass for an index's. */
  private readonly wasSuspect: boolean = false;
  private changed = false;
  private readonly thisYear: number;

  constructor(
    private saved: string | null,
    now = Date.now(),
  ) {
    this.thisYear = new Date(now).getUTCFullYear();
    if (saved === null) return;
    const [editions, tallies]: Saved = JSON.parse(saved);
    this.editions = editions;
    this.tallies = new Map(tallies.map(([name, score, strays, pages]) => [name, { score, strays, pages }]));
    this.suspect = tallies.some(([, score, strays]) => Math.max(score, strays) >= DEMOTE_AT);
    this.wasSuspect = this.suspect;
  }

  judge(key: string): Verdict {
    if (!this.suspect) return FOLLOW;
    const { families, facets } = lineageOf(key, this.thisYear);
    // There are too many mixtures of a shop's filters to give each its trial.
    const staleMixture = facets.length > 1 && facets.every((facet) => this.isOverLimit(facet));
    let verdict = FOLLOW;
    let member: Tally | undefined;
    for (const [level, { name, limit }] of families.entries()) {
      const tally = this.tallies?.get(name);
      if (tally !== undefined) {
        if (tally.score <= PROVEN) break;
        const { score = 0, pages = 0 } = member ?? {};
        const shares = level === 0 || score >= limit * MEMBER_SHARE || (staleMixture && score >= 0);
        const blame = shares ? tally.score : pages < TRIAL_PAGES ? tally.strays : 0;
        if (blame >= limit && !this.witnesses?.get(key)) return { action: 'cut', family: name };
        if (blame >= DEMOTE_AT && verdict === FOLLOW) verdict = { action: 'demote', family: name };
      }
      member = tally;
    }
    return verdict;
  }

  record(key: string, { fresh, ledToUnseen, novelty: found = fresh ? 'rich' : 'none', distinct, signature, leadsTo = [] }: Visit): void {
    const novelty = found === 'none' && distinct && !ledToUnseen ? 'faint' : found;
    const referrers = this.referrers?.get(key);
    if (!fresh && !ledToUnseen && !referrers && !this.suspect) return;
    if (novelty === 'rich' && this.tallies === null && !key.includes('?') && !hasEdition(key)) return;
    const { families, facets, edition, subject } = lineageOf(key, this.thisYear);
    if (edition !== null && this.editions.length < MOST_EDITIONS && !this.editions.includes(edition)) this.editions.push(edition);
    // A day that comes again, in another order or under a filter, brings nothing, not even its date.
    const isNewDay = subject === 'past' && (found === 'faint' || found === 'scraps');
    const isDayOfData = isNewDay && this.hasDailyFigures(key, signature);
    const cost = isDayOfData ? 0 : COSTS[novelty][subject];
    // Each fresh page may come again, stale, in every other edition: so credit has no limit there, and the editions share the cost.
    const [floor, sharers] = edition === null ? [-MOST_CREDIT, 1] : [Number.NEGATIVE_INFINITY, this.editions.length];

    if (cost === 0 && (this.tallies !== null || edition !== null || facets.length > 0)) {
      this.credit(families, 1, floor);
      for (const facet of facets) this.credit([facet], 1, floor);
    }
    if (cost > 0 && (ledToUnseen || this.isWithinCut(key, families))) {
      // A catalogue runs out of items, and a trap does not: so items pay for each URL that they find.
      const finds = novelty === 'faint' && subject === 'item' ? Math.min(leadsTo.length || USUAL_FINDS, MOST_FINDS) : 1;
      this.charge(families, (cost * finds) / sharers);
      for (const tally of this.talliesOf(facets)) this.move(tally, (cost * finds) / sharers, false);
      this.refer(leadsTo, families, referrers);
    }
    if (!referrers || cost >= 1) return;
    const isEntry = cost > 0 && !ledToUnseen && (subject === 'item' || subject === 'other') && !this.isOverLimit(families[0]);
    // Stale pages that lead to each other must not keep each other alive, and a fresh page has paid its own families.
    const others = (some: Family[]): Family[] => some.filter(({ name }) => !families.some((family) => family.name === name));
    if (isEntry) this.credit(referrers[0], 1 - cost, floor);
    else if (cost === 0) for (const some of referrers) this.credit(others(some), 1, floor);
    else if (subject === 'item') this.credit(others(referrers[0]), 1 - cost, floor);
  }

  /** A calendar may offer each empty day as a file too, but from a script: so dated pages are repaid only for files with plain paths. */
  recordDocument(key: string): void {
    for (const families of this.referrers?.get(key) ?? []) {
      if (!(key.includes('?') && isDated(families[0]))) this.credit(families, 1, -MOST_CREDIT);
    }
  }

  /** The target repays the pages that led to the redirect. */
  recordRedirect(key: string, target: string): void {
    const referrers = this.referrers?.get(key);
    if (referrers) this.referrers?.set(target, referrers);
  }

  /** Small JSON for the host's row, or null if it is as it was. Scores are rounded to tens, so most pages change nothing. */
  save(): string | null {
    if (!this.changed || this.tallies === null) return null;
    this.changed = false;
    const worthKeeping = ([, { score, strays }]: [string, Tally]): boolean =>
      Math.max(score, strays) >= 10 || (score <= PROVEN && (this.suspect || this.editions.length > 1));
    const rank = ({ score, strays }: Tally): number => Math.max(score, strays, -score / 1e6);
    const tallies = [...this.tallies]
      .filter(worthKeeping)
      .sort(([, a], [, b]) => rank(b) - rank(a))
      .slice(0, MOST_SAVED)
      .map(([name, { score, strays, pages }]): Saved[1][number] => [name, tens(score), tens(strays), pages]);
    if (tallies.length === 0 && this.saved === null) return null;
    const saved = JSON.stringify([this.editions, tallies] satisfies Saved);
    if (saved === this.saved) return null;
    this.saved = saved;
    return saved;
  }

  private isOverLimit({ name, limit }: Family): boolean {
    return (this.tallies?.get(name)?.score ?? 0) >= limit;
  }

  private hasDailyFigures(key: string, signature: Visit['signature']): boolean {
    if (!signature) return false;
    this.dailyFigures ??= new DailyFigures(this.thisYear);
    return this.dailyFigures.add(key, signature);
  }

  /** There links lead nowhere because they are refused, so dead ends must count. */
  private isWithinCut(key: string, families: Family[]): boolean {
    return families.some((family) => this.isOverLimit(family)) && !this.witnesses?.get(key);
  }

  /** A stale page, with these `families` and `referrers`, has led to `children`. */
  private refer(children: string[], families: Family[], referrers: Referrers | undefined): void {
    this.referrers ??= new RecentMap(MOST_REFERRALS);
    const [index] = referrers ?? [];
    const chain = index && index[0].name !== families[0].name ? [families, index] : [families];
    for (const child of children.slice(0, REFERRALS_A_PAGE)) this.referrers.set(child, chain);
    // In a trap, one stale page leads to the next, or to many.
    if (referrers || children.length > REFERRALS_A_PAGE || this.wasSuspect) return;
    this.witnesses ??= new RecentMap(MOST_REFERRALS);
    for (const child of children) this.witnesses.set(child, true);
  }

  private charge(families: Family[], cost: number): void {
    const tallies = this.talliesOf(families);
    let stray = false;
    for (const [level, tally] of tallies.entries()) {
      const { limit } = families[level];
      const wasCut = tally.score >= limit;
      stray = this.move(tally, cost, stray);
      if (Math.max(tally.score, tally.strays) >= DEMOTE_AT) this.suspect = true;
      if (tally.strays >= limit) tally.cutBy ??= 'strays';
      if (tally.score < limit) continue;
      tally.cutBy = 'score';
      // The culprit is found, so the wider families are cleared of its share.
      if (!wasCut) for (const wider of tallies.slice(level + 1)) wider.score = Math.max(Math.min(wider.score, 0), wider.score - limit);
      return;
    }
  }

  private credit(families: Family[], amount: number, floor: number): void {
    let stray = false;
    for (const tally of this.talliesOf(families)) {
      stray = this.move(tally, tally.score > floor ? -amount : 0, stray);
      if (!tally.cutBy || tally[tally.cutBy] >= DEMOTE_AT) continue;
      tally.cutBy = undefined;
      this.isRevived = true;
    }
  }

  /** `stray` says that the page's narrower family is new, and the result that this one is. */
  private move(tally: Tally, amount: number, stray: boolean): boolean {
    const before = tens(tally.score) + tens(tally.strays);
    tally.score += amount;
    if (stray) tally.strays = Math.max(0, tally.strays + amount);
    if (tens(tally.score) + tens(tally.strays) !== before) this.changed = true;
    if (tally.pages >= TRIAL_PAGES) return false;
    tally.pages++;
    return true;
  }

  private talliesOf(families: Family[]): Tally[] {
    if (this.tallies === null || this.tallies.size >= MOST_FAMILIES) {
      const weightiest = [...(this.tallies ?? [])].sort(([, a], [, b]) => weightOf(b) - weightOf(a));
      this.tallies = new Map(weightiest.slice(0, MOST_FAMILIES / 2));
    }
    const { tallies } = this;
    return families.map(({ name }) => {
      const tally = tallies.get(name) ?? { score: 0, strays: 0, pages: 0 };
      tallies.set(name, tally);
      return tally;
    });
  }
}
