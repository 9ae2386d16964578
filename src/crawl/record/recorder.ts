import type { Clock } from '../../base/clock.ts';
import { isRetryableStatus } from '../../net/status.ts';
import type { Changes, Entry, Outcome } from '../../store/batch.ts';
import { changeFrom } from '../../store/change.ts';
import { hasLostRecords, withoutRecords } from '../../store/damage.ts';
import type { Notes, VisitRow } from '../../store/rows.ts';
import { tagIn } from '../../url/request-tag.ts';
import type { FailedEntry } from '../frontier/frontier.ts';
import type { Settings } from '../options/table.ts';
import { brokeOff } from '../policy/failures.ts';
import type { Refusal } from '../policy/reasons.ts';
import { type Hop, nextHop, redirectTarget } from '../policy/redirects.ts';
import { type History, planRevisit } from '../policy/revisit.ts';
import type { TrapDetector } from '../policy/traps/trap-detector.ts';
import type { Archiver } from './archiver.ts';
import type { Findings, TakenBatch } from './batch.ts';
import { type DuplicateIndex, LIKENESS } from './duplicate-index.ts';
import type { LinkFollower } from './link-follower.ts';
import type { FetchedPage } from './page.ts';
import { differsMuch, failedVersion, fetchedVersion } from './versions.ts';
import { Finds, noteYield } from './yield.ts';

interface Needs {
  settings: Settings;
  clock: Clock;
  archiver: Archiver;
  /** Both are null for imported pages, which queue nothing and say nothing of which URLs are traps. */
  links: LinkFollower | null;
  traps: TrapDetector | null;
}

/** Why a response does not count as the page, if it does not. */
function refusalOf({ exchange, parsed, rendering }: FetchedPage, hop: Hop | { error: string } | null): Refusal | null {
  if (parsed.blockPage) return parsed.blockPage;
  if (isRetryableStatus(exchange.status)) return { reason: 'http', detail: `status ${exchange.status}` };
  if (hop && 'error' in hop) return { reason: 'redirects', detail: hop.error };
  return rendering && 'error' in rendering ? { reason: 'render', detail: rendering.error } : null;
}

function isUnchanged({ exchange, parsed, rendering }: FetchedPage, good: VisitRow): boolean {
  if (exchange.status === 304) return true;
  // The same compressed bytes may be cut by one size limit and whole under another.
  if (good.truncated && !exchange.truncated && !parsed.facts.truncated) return false;
  return exchange.status === 200 && good.status === 200 && good.digest === parsed.digest && !rendering;
}

/** The stored version that a response says is still good, so that the page's content rests on its records. */
export function confirmedVersion(page: FetchedPage): VisitRow | null {
  const { state, previous } = page.entry;
  return state === 'fetched' && previous?.record && isUnchanged(page, previous) ? previous : null;
}

function notesOf({ entry, facts }: FetchedPage, hop: Hop | null): Notes | undefined {
  if (facts.format === 'sitemap') return { listing: true };
  // A cookie gate keeps its chain, so that on a revisit it lets the page behind it through again.
  return hop?.returns && hop.link.key !== entry.key ? { chain: entry.notes.chain } : undefined;
}

/** Writes a batch down: its records into the archive, and its versions, outcomes and links as changes for the store. */
export class Recorder {
  constructor(
    private readonly needs: Needs,
    /** The id of the last version. */
    public lastVisit: number,
  ) {}

  record({ pages, replayed, findings, changes }: TakenBatch, duplicates: DuplicateIndex): Changes {
    for (const exchange of changes.exchanges) this.needs.archiver.sideRequest(exchange);
    const failures = changes.failed.map((failed) => this.recordFailure(failed));
    const responses = pages.map((page) => this.recordPage(page, findings, duplicates));
    return {
      outcomes: changes.outcomes.concat(failures, responses),
      discoveries: changes.discoveries.concat(findings.discoveries),
      rules: findings.rules,
      replayed,
      hosts: changes.hosts,
      metadata: changes.metadata.concat(this.needs.traps?.takeChanges() ?? []),
      bands: duplicates.taken,
      likeness: LIKENESS,
    };
  }

  /** For pages that come from no frontier. */
  recordPages(pages: FetchedPage[], duplicates: DuplicateIndex): Changes {
    const findings: Findings = { discoveries: [], rules: [] };
    const outcomes = pages.map((page) => this.recordPage(page, findings, duplicates));
    return { outcomes, ...findings, metadata: this.needs.traps?.takeChanges() ?? [], bands: duplicates.taken, likeness: LIKENESS };
  }

  private recordFailure({ entry, refusal, asked }: FailedEntry): Outcome {
    const visit = this.number(failedVersion(entry, refusal, this.needs.clock.now()), entry);
    return this.outcome(entry, { state: 'failed', refusal, asked, visit, unlike: entry.state === 'fetched' });
  }

  private recordPage(page: FetchedPage, findings: Findings, duplicates: DuplicateIndex): Outcome {
    const { links } = this.needs;
    const { entry, exchange, parsed } = page;
    if (page.confirmsDamaged && entry.previous) {
      entry.previous = withoutRecords(entry.previous);
      // A 304 has no body to store, so the page is asked for again, with no conditions.
      const again = { due: this.needs.clock.now(), tries: 0, asked: true };
      if (exchange.status === 304) return { entry, state: 'fetched', visit: entry.previous, ...again };
    }
    const target = redirectTarget(entry.url, exchange);
    const next = target === null ? null : nextHop(entry, target, exchange.status);
    const refusal = refusalOf(page, next) ?? undefined;
    const good = entry.state === 'fetched' ? entry.previous : null;
    const isLongerPart = good?.truncated && parsed.bytes > Number(good.bytes);
    if (good && !refusal && brokeOff(exchange) && !isLongerPart) {
      // Half a page would pass for a change.
      this.needs.archiver.failedRevisit(page);
      return this.outcome(entry, { state: 'fetched', asked: true });
    }
    const visit = fetchedVersion(page, target, refusal ?? null);
    if (good && !refusal && isUnchanged(page, good)) return this.recordUnchanged(page, good, visit);

    const unlike = entry.previous !== null && differsMuch(entry.previous, visit);
    this.storeVersion(page, visit, duplicates);
    const hop = next && 'link' in next && parsed.blockPage?.reason !== 'login' ? next : null;
    const source = { entry, id: visit.id, duplicate: visit.copyOf !== null, findings };
    if (hop) links?.followRedirect(source, hop);
    const finds = links && exchange.status < 300 && !parsed.blockPage ? links.followLinks(source, page.facts) : new Finds();
    if (!good && this.needs.traps) noteYield(this.needs.traps, page, finds, source.duplicate);
    return this.outcome(entry, { state: refusal ? 'failed' : 'fetched', refusal, asked: true, visit, unlike, notes: notesOf(page, hop) });
  }

  private recordUnchanged(page: FetchedPage, good: VisitRow, { status, etag, lastModified }: VisitRow): Outcome {
    this.needs.archiver.unchanged(page, good);
    const retagged = status === 200 && (etag !== good.etag || lastModified !== good.lastModified);
    return this.outcome(page.entry, { state: 'fetched', asked: true, visit: retagged ? { ...good, etag, lastModified } : undefined });
  }

  /** Gives the version its place in the archive, its id, and the version that it is a duplicate of. */
  private storeVersion(page: FetchedPage, visit: VisitRow, duplicates: DuplicateIndex): void {
    const { entry, parsed, rendering, news, bands } = page;
    const twin = bands.length > 0 ? duplicates.sameBytes(parsed.digest, bands) : undefined;
    // The twin of a page whose record was lost may be lost with it.
    Object.assign(visit, this.needs.archiver.version(page, entry.previous && hasLostRecords(entry.previous) ? undefined : twin));
    this.number(visit, entry);
    if (bands.length === 0) return;
    // The same bytes need not render alike.
    const sameContent = rendering || twin?.rendered ? undefined : twin;
    if (entry.kind === 'page') visit.copyOf = duplicates.originalOf(visit, news?.signature ?? null, bands, sameContent, entry.previous);
    duplicates.add(visit, bands, twin);
  }

  /**
   * The very same answer keeps its version. Any other bytes get the next id and their own time: the loop cannot know every field
   * that a view may read, so the views judge whether the page has changed.
   */
  private number(visit: VisitRow, entry: Entry): VisitRow {
    // What was only checked as a link, or asked for by a browser, is no earlier version of the page.
    const previous = entry.asked || entry.previous?.status === null ? entry.previous : null;
    const readsAlike = previous !== null && previous.contentHash === visit.contentHash;
    if (readsAlike && previous.digest === visit.digest && !previous.rendered && !visit.rendered) {
      const { id, change, fetchedAt } = previous;
      return Object.assign(visit, { id, change, fetchedAt, previous: previous.previous });
    }
    visit.id = ++this.lastVisit;
    visit.previous = previous?.id ?? null;
    visit.change = readsAlike ? previous.change : changeFrom(previous, visit);
    return visit;
  }

  /** Adds the next visit, if the crawl is continuous. */
  private outcome(entry: Entry, result: Omit<Outcome, 'entry' | 'due' | 'tries'>): Outcome {
    const { settings, clock, traps } = this.needs;
    const outcome: Outcome = { entry, due: null, tries: 0, ...result };
    if (!settings.continuous || entry.kind === 'check' || entry.kind === 'resource' || tagIn(entry.key)) return outcome;
    const { history, lastModified, changeEvery, importance = 0 } = entry.notes;
    const plan = planRevisit(history as History | undefined, {
      now: clock.now(),
      changed: result.unlike === true && entry.state === 'fetched' && result.state === 'fetched',
      min: settings.minRevisit,
      max: settings.maxRevisit,
      lastModified,
      changeEvery,
      importance: Math.max(importance, traps?.importanceOf(entry.origin) ?? 0),
    });
    // A failure may be a passing one, and the page is missing from the views until it has answered again.
    const due = entry.state === 'fetched' && result.state === 'failed' ? clock.now() + settings.minRevisit : plan.due;
    return { ...outcome, due: Math.ceil(due), notes: { ...result.notes, history: plan.history } };
  }
}
