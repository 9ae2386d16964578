import { packExchange, packRevisit, payloadDigest } from '../../archive/records.ts';
import { changedMuch } from '../../frontier/content/likeness.ts';
import { type History, planRevisit } from '../../frontier/revisit.ts';
import type { Entry, Outcome, Refusal } from '../../store/batch.ts';
import { type Notes, packPlace, type VisitRow } from '../../store/rows.ts';
import type { Context } from '../context.ts';
import type { Gate } from '../hosts/gate.ts';
import { nextHop, redirectTarget } from '../redirects.ts';
import type { Appraised } from './appraisal.ts';
import { type Copies, signatureOf } from './copies.ts';
import type { Links } from './links.ts';
import type { Draft, Failed, Fetched } from './outbox.ts';
import { changeFrom, failedVersion, fetchedVersion } from './versions.ts';

/** A smaller body is shorter than the record that would refer to it. */
const SMALLEST_SHARED_BODY = 128;

/** Writes results down: the records into the archive, and the versions, outcomes and links into the draft of a commit. */
export class Scribe {
  lastVisit: number;
  private readonly compress: boolean;

  constructor(
    private readonly context: Context,
    private readonly links: Links,
    private readonly gate: Gate,
  ) {
    this.lastVisit = context.tenure.writer.lastVisit;
    this.compress = context.settings.compress === 'gzip';
  }

  write(draft: Draft, copies: Copies): void {
    for (const exchange of draft.exchanges)
      this.append(packExchange(exchange, { digest: payloadDigest(exchange.body), compress: this.compress }));
    for (const failed of draft.failed) draft.outcomes.push(this.writeFailure(failed));
    for (const result of draft.fetched) draft.outcomes.push(this.writeResponse(result, draft, copies));
  }

  private append({ response, request }: { response: Uint8Array[]; request: Uint8Array[] }): string {
    const place = packPlace(this.context.archive.append(response));
    this.context.archive.append(request);
    return place;
  }

  private appendRevisit({ exchange, reading }: Fetched, original: VisitRow | null): string {
    const refersTo = original && { url: original.url, date: original.fetchedAt };
    return this.append(packRevisit(exchange, { digest: reading.digest, compress: this.compress, original: refersTo }));
  }

  private writeFailure({ entry, refusal, asked }: Failed): Outcome {
    if (entry.state === 'fetched') return this.outcome(entry, { state: 'fetched', refusal, asked }, false);
    const visit = this.number(failedVersion(entry, refusal, this.context.clock.now()), entry);
    return this.outcome(entry, { state: 'failed', refusal, asked, visit }, false);
  }

  private writeResponse(result: Appraised, draft: Draft, copies: Copies): Outcome {
    const { site, entry, exchange, reading, rendering, facts, news, bands } = result;
    const signature = news?.signature ?? null;
    const { status } = exchange;
    const target = redirectTarget(entry.url, exchange);
    const hop = target === null ? null : nextHop(entry, target);
    const refusal = this.faultOf(result, hop && 'error' in hop ? hop.error : null);
    const good = entry.state === 'fetched' ? entry.previous : null;
    const page = fetchedVersion(result, target, refusal);

    if (good && (refusal || exchange.truncated === 'time' || exchange.truncated === 'disconnect')) {
      // A passing failure on a revisit keeps the last good version.
      this.append(reading.records);
      return this.outcome(entry, { state: 'fetched', refusal: refusal ?? undefined, asked: true }, false);
    }
    if (good && (status === 304 || (status === 200 && good.status === 200 && good.digest === page.digest && !rendering))) {
      this.appendRevisit(result, status === 304 ? null : good);
      const retagged = status === 200 && (page.etag !== good.etag || page.lastModified !== good.lastModified);
      const visit = retagged ? { ...good, etag: page.etag, lastModified: page.lastModified } : undefined;
      return this.outcome(entry, { state: 'fetched', asked: true, visit }, false);
    }

    const twin = bands.length > 0 ? copies.sameBytes(reading.digest, bands) : undefined;
    const shared = twin && reading.bytes >= SMALLEST_SHARED_BODY && twin.original === null;
    page.record = shared ? this.appendRevisit(result, twin) : this.append(reading.records);
    page.original = shared ? twin.record : null;
    if (rendering && 'record' in rendering) page.rendered = packPlace(this.context.archive.append(rendering.record));
    page.signature = signature && Buffer.from(signature.buffer, signature.byteOffset, signature.length).toString('base64');
    const unlike = entry.previous !== null && page.essence !== entry.previous.essence && this.differsMuch(entry.previous, page, signature);
    this.number(page, entry);
    if (bands.length > 0) {
      const alike = rendering || twin?.rendered ? undefined : twin;
      if (entry.kind === 'page') page.copyOf = copies.originalOf(page, signature, bands, alike, entry.previous);
      copies.add(page, bands, twin);
    }

    const source = { entry, id: page.id, duplicate: page.copyOf !== null, discoveries: draft.discoveries, rules: draft.rules };
    if (hop && 'link' in hop) this.links.followRedirect(source, hop);
    const unseen = status < 300 && !reading.wall ? this.links.followAll(source, facts) : [];
    if (news && !good && this.context.settings.trapDetection) {
      const { fresh, novelty } = news;
      const leadsTo = unseen.filter(({ origin }) => origin === entry.origin).map(({ key }) => key);
      site.yield.record(entry.key, { fresh, novelty, ledToUnseen: unseen.length > 0, leadsTo });
      if (this.gate.watchesDomains && !this.context.rules.isNamed(site.hostname)) this.gate.domains.record(site.origin, { fresh });
    }
    // A cookie gate keeps its chain, so that on a revisit it lets the page behind it through again.
    const gate = hop && 'link' in hop && hop.returns && hop.link.key !== entry.key ? { chain: entry.notes.chain } : undefined;
    const notes: Notes | undefined = facts.format === 'sitemap' ? { listing: true } : gate;
    return this.outcome(
      entry,
      { state: refusal ? 'failed' : 'fetched', refusal: refusal ?? undefined, asked: true, visit: page, unlike, notes },
      unlike,
    );
  }

  private differsMuch(previous: VisitRow, page: VisitRow, signature: Uint8Array | null): boolean {
    const before = signatureOf(previous);
    return previous.status !== page.status || (!before && !signature) || changedMuch(before, signature);
  }

  private faultOf({ exchange, reading, rendering }: Fetched, redirectError: string | null): Refusal | null {
    const { status } = exchange;
    if (reading.wall) return reading.wall;
    if (status >= 500 || status === 429) return { reason: 'http', detail: `status ${status}` };
    if (redirectError !== null) return { reason: 'redirects', detail: redirectError };
    return rendering && 'error' in rendering ? { reason: 'render', detail: rendering.error } : null;
  }

  /** A page whose text is as it was keeps its version, and only points to the newer bytes. Any other gets the next id. */
  private number(page: VisitRow, { previous, asked }: Entry): VisitRow {
    if (previous && previous.essence === page.essence && (asked || previous.status === null)) {
      const { id, change, fetchedAt } = previous;
      return Object.assign(page, { id, change, fetchedAt, previous: previous.previous });
    }
    return Object.assign(page, { id: ++this.lastVisit, change: changeFrom(previous, page) });
  }

  /** Adds the next visit, if the crawl is continuous. */
  private outcome(entry: Entry, result: Omit<Outcome, 'entry' | 'due' | 'tries'>, changed: boolean): Outcome {
    const { settings, clock } = this.context;
    const outcome: Outcome = { entry, due: null, tries: 0, ...result };
    if (!settings.continuous || entry.kind === 'check' || entry.kind === 'resource') return outcome;
    const { history, lastModified, changeEvery } = entry.notes;
    const importance = Math.max(entry.notes.importance ?? 0, this.gate.watchesDomains ? this.gate.domains.importance(entry.origin) : 0);
    const limits = { min: settings.minRevisit, max: settings.maxRevisit };
    const plan = planRevisit(history as History | undefined, {
      now: clock.now(),
      changed,
      ...limits,
      lastModified,
      changeEvery,
      importance,
    });
    return { ...outcome, due: Math.ceil(plan.due), notes: { ...result.notes, history: plan.history } };
  }
}
