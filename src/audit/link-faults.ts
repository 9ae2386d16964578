// Judges each reference once, however many pages hold it, and then learns which pages do.
import { RecentMap } from '../base/recent-map.ts';
import type { StoredPage, StoreReader, UrlStatus } from '../store/reader.ts';
import { type BrokenLink, byUrl, compareText, type FaultyLink, type HeldLink, type LinkFaults, ROLES } from './findings.ts';
import type { Locations } from './locations.ts';
import { NOWHERE, type PageRow, type ReferenceRow } from './read/facts-table.ts';
import { fragmentOf, leadsNowhere } from './read/hrefs.ts';
import { Mark, type Site } from './site.ts';

const LOOKUPS_AT_ONCE = 500;
const PAGES_OF_IDS_KEPT = 2000;
/** The reasons to pass over a URL that the user did not ask for. The others are only counted. */
const UNEXPECTED_SKIPS = ['private', 'robots', 'trap', 'logout', 'action'];
/** 999 is LinkedIn's answer to robots. */
const TURNED_AWAY = /\b(?:429|999)$/;

/** Which hop of a loop the crawl gave up at depends on where it came in, so the stored error does not serve. */
const LOOPS = {
  circle: { error: 'redirects', detail: 'the redirects go in a circle' },
  entry: { error: 'loop', detail: 'it redirects into a loop' },
};

type Outcome = Pick<StoredPage, 'status' | 'error' | 'detail'>;

function isTurnedAway({ status, error, detail }: Outcome): boolean {
  if (error === 'challenge' || (error === 'login' && (status ?? 0) < 400)) return true;
  return TURNED_AWAY.test(status === null && error === 'http' ? String(detail) : String(status));
}

/** The fault is this machine's, as on a CI runner with no network, and says nothing of the link. */
function wasCutOff({ error, detail }: Outcome): boolean {
  return error === 'local' || (error === 'dns' && String(detail).endsWith('the name server could not be reached'));
}

const unheld = (url: string): FaultyLink => ({ url, linkedFrom: [], links: [] });

function brokenLink(url: string, { status, error, detail }: Outcome, external: boolean): BrokenLink {
  return { url, status, error, detail, external, linkedFrom: [], links: [] };
}

function byPlace(a: HeldLink, b: HeldLink): number {
  return compareText(a.page, b.page) || compareText(a.href, b.href) || compareText(a.text, b.text) || compareText(a.role, b.role);
}

export class LinkJudge {
  private readonly faults: LinkFaults = { broken: [], malformed: [], fragments: [], unverified: [], unchecked: [], unrequested: 0 };
  private readonly byDestination = new Map<number, FaultyLink>();
  private readonly byAddress = new Map<string, FaultyLink>();
  private readonly byReference = new Map<number, { link: Omit<HeldLink, 'page'>; fault: FaultyLink; isBroken: boolean }>();
  private readonly broken = new Set<FaultyLink>();
  private readonly ids = new RecentMap<number, Set<string> | null>(PAGES_OF_IDS_KEPT);

  private constructor(
    private readonly site: Site,
    private readonly locations: Locations,
  ) {}

  static async of(site: Site, store: StoreReader, locations: Locations): Promise<LinkJudge> {
    const judge = new LinkJudge(site, locations);
    for (const [id, detail] of locations.deadEnds) judge.deadEnd(id, detail);
    for (const root of site.survey.roots) judge.faultAt(site.destinationOf(root));
    await judge.explainUnanswered(store);
    for (const reference of site.table.allReferences()) if (site.holds(reference.position)) judge.judge(reference);
    return judge;
  }

  /** Adds the page to the faults of its links. Returns its canonical URL, if that is broken. */
  blame(page: PageRow): string | null {
    let brokenCanonical: string | null = null;
    for (const reference of page.references) {
      const faulty = this.byReference.get(reference);
      faulty?.fault.links.push({ page: page.url, ...faulty.link });
      if (faulty?.isBroken && faulty.link.role === 'canonical') brokenCanonical = faulty.link.to;
    }
    return brokenCanonical;
  }

  /** Once every page has been blamed. */
  result(): LinkFaults {
    const { broken, malformed, fragments, unverified, unchecked } = this.faults;
    for (const list of [broken, malformed, fragments, unverified, unchecked]) {
      for (const fault of list.sort(byUrl)) {
        const linking = fault.links.sort(byPlace).filter(({ role }) => role !== 'listing');
        const holders = new Set((linking.length > 0 ? linking : fault.links).map(({ page }) => page));
        if (holders.size > 0) fault.linkedFrom = [...holders];
      }
    }
    return this.faults;
  }

  private judge({ position, target, role, href, text, url }: ReferenceRow): void {
    const link = { role: ROLES[role], href, to: url, text };
    const fault = target === NOWHERE ? this.named(href, this.faults.malformed) : this.faultOfLink(target, link);
    if (fault) this.byReference.set(position, { link, fault, isBroken: this.broken.has(fault) });
  }

  private faultOfLink(target: number, { role, href }: Pick<HeldLink, 'role' | 'href'>): FaultyLink | undefined {
    const { site } = this;
    if (!site.is(target, Mark.reached)) {
      const detail = 'only pages that say nofollow link to it; --ignore-nofollow follows their links';
      return this.byDestination.get(target) ?? this.unchecked(target, site.table.urlOf(target), 'nofollow', detail);
    }
    const destination = site.destinationOf(target);
    const fault = this.faultAt(destination);
    if (fault || role !== 'link') return fault;
    const fragment = this.fragmentAtEnd(target, destination, href);
    if (fragment === '') return undefined;
    const ids = this.idsOn(destination);
    return ids && leadsNowhere(fragment, ids)
      ? this.named(`${site.table.urlOf(destination)}#${fragment}`, this.faults.fragments)
      : undefined;
  }

  /** A browser keeps a link's fragment through redirects, until a `Location` has one of its own. */
  private fragmentAtEnd(target: number, destination: number, href: string): string {
    let fragment = fragmentOf(href);
    for (let id = target; id !== destination; id = this.site.survey.redirects.get(id)?.to ?? destination) {
      fragment = this.locations.fragments.get(id) ?? fragment;
    }
    return fragment;
  }

  /** It is not `broken`, so that `report --fail` keeps its meaning. */
  private deadEnd(id: number, detail: string): void {
    const { url, via } = this.site.survey.unfollowed.get(id) as StoredPage;
    const fault = { url, detail, linkedFrom: via === null ? [] : [via], links: [] };
    this.faults.malformed.push(fault);
    this.byDestination.set(id, fault);
  }

  private faultAt(destination: number): FaultyLink | undefined {
    const { failures, redirects } = this.site.survey;
    const page = failures.get(destination) ?? redirects.get(destination)?.page;
    // Most sites have no sitemap at the usual place, and that is no broken link.
    if (!page || page.kind === 'sitemap' || this.byDestination.has(destination)) return this.byDestination.get(destination);
    if (page.kind !== 'page' && wasCutOff(page)) return this.unchecked(destination, page.url, String(page.error), page.detail);
    const loop = this.site.loopAt(destination);
    const fault = brokenLink(page.url, loop ? { status: page.status, ...LOOPS[loop] } : page, page.kind === 'check');
    if (page.via !== null) fault.linkedFrom.push(page.via);
    this.byDestination.set(destination, fault);
    if (isTurnedAway(page)) {
      this.faults.unverified.push(fault);
    } else {
      this.faults.broken.push(fault);
      this.broken.add(fault);
    }
    return fault;
  }

  private async explainUnanswered(store: StoreReader): Promise<void> {
    for (const unanswered of this.site.table.urlsWhere((id) => this.site.isUnanswered(id), LOOKUPS_AT_ONCE)) {
      const known = await store.lookup(unanswered.map(({ url }) => url));
      for (const [i, { id }] of unanswered.entries()) this.explain(id, known[i]);
    }
  }

  private explain(id: number, known: UrlStatus | null): void {
    if (known?.state === 'skipped' && UNEXPECTED_SKIPS.includes(known.reason ?? '')) {
      this.unchecked(id, known.url, String(known.reason), known.detail);
    } else if (known?.state === 'queued' && known.reason === 'http' && TURNED_AWAY.test(String(known.detail))) {
      const outcome = { status: Number(TURNED_AWAY.exec(String(known.detail))?.[0]), error: known.reason, detail: known.detail };
      const fault = brokenLink(known.url, outcome, known.kind === 'check');
      this.faults.unverified.push(fault);
      this.byDestination.set(id, fault);
    } else if (known?.state === 'queued' && known.kind !== 'page') {
      // Queued pages are not listed, since the report says that the crawl is unfinished.
      this.unchecked(id, known.url, 'queued', known.detail);
    } else {
      this.faults.unrequested++;
    }
  }

  private unchecked(id: number, url: string, reason: string, detail: string | null): FaultyLink {
    const fault = { url, reason, detail, linkedFrom: [], links: [] };
    this.faults.unchecked.push(fault);
    this.byDestination.set(id, fault);
    return fault;
  }

  private named(address: string, list: FaultyLink[]): FaultyLink {
    const known = this.byAddress.get(address);
    if (known) return known;
    const fault = unheld(address);
    list.push(fault);
    this.byAddress.set(address, fault);
    return fault;
  }

  private idsOn(page: number): Set<string> | null {
    const known = this.ids.get(page);
    if (known !== undefined) return known;
    const ids = this.site.table.idsOn(page);
    this.ids.set(page, ids);
    return ids;
  }
}
