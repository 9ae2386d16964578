// Records other tools' responses as if they had just been fetched, each under its own date. They are written anew into the crawl's
// archive, so the crawl does not depend on the files that they came from.
import net from 'node:net';
import type { ForeignCapture } from '../../archive/foreign/captures.ts';
import { type ForeignResponse, headIn, responseIn, sizeOfBody } from '../../archive/foreign/response.ts';
import { packConversion } from '../../archive/records.ts';
import type { BodyFile } from '../../net/body-file.ts';
import type { Exchange } from '../../net/client.ts';
import { scanDocument } from '../../scan/document.ts';
import type { Entry } from '../../store/batch.ts';
import { entriesAt } from '../../store/queue.ts';
import type { VisitRow } from '../../store/rows.ts';
import { type Link, toLink } from '../../url/parse.ts';
import type { Rendering } from '../fetch/browser.ts';
import { ContentMemory } from '../fingerprint/memory.ts';
import { type ParseJob, type ParseResult, parse } from '../parse/parse.ts';
import { mayBeLarge, parseLarge } from '../parse/parse-large.ts';
import { brokeOff } from '../policy/failures.ts';
import { Priority } from '../policy/priority.ts';
import { redirectTarget } from '../policy/redirects.ts';
import { fingerprint } from '../record/page.ts';
import { largestUnpacked } from './limit.ts';
import { kindOf, Lineage } from './lineage.ts';
import { type ImportedRequest, requestOf, unsendable } from './request.ts';
import { Revisits, referredUrlOf } from './revisits.ts';
import { type Destination, Round } from './round.ts';

/** What becomes of a capture. */
export type Fate =
  | 'added'
  /** The crawl has the same answer for its URL, or a later one. */
  | 'known'
  /** A revisit whose body is in none of the files, nor in the crawl. */
  | 'no body'
  /** A part of a file, or the answer to a HEAD or an OPTIONS. */
  | 'no page'
  | 'damaged';

const MOST_DEFERRED = 50_000;
const VERSIONS_COMPARED = 100;
const NO_BYTES = Buffer.alloc(0);

const idOf = ({ origin, key }: Link): string => origin + key;

function exchangeOf({ url, date, record }: ForeignCapture, request: ImportedRequest, response: ForeignResponse): Exchange {
  const { head, file, truncated } = response;
  const body = file ? NO_BYTES : response.body;
  const address = net.isIP(record.headers['warc-ip-address'] ?? '') ? record.headers['warc-ip-address'] : null;
  const about = { url, address, startedAt: date, elapsed: 0, request: request.text, label: request.tag.slice(1), isImported: true };
  return { ...about, status: head.status, headers: head.headers, head: head.text, wire: body, body, file, truncated };
}

/** The version that a capture must be later than. What was only checked as a link, or never answered, or is lost, stands in no way. */
function rivalOf(known: Entry | undefined, link: Link): VisitRow | null {
  return known?.previous?.record && !isPromoted(known, link) ? known.previous : null;
}

function isPromoted({ kind }: Entry, link: Link): boolean {
  return (kind === 'check' || kind === 'resource') && link.key !== '/robots.txt';
}

function isSameAnswer(version: Pick<VisitRow, 'status' | 'digest' | 'redirect'>, exchange: Exchange, { digest }: ParseResult): boolean {
  return version.status === exchange.status && version.digest === digest && version.redirect === redirectTarget(exchange.url, exchange);
}

export class Importer {
  private readonly memory = new ContentMemory();
  private readonly lineage = new Lineage();
  private readonly revisits: Revisits;
  private readonly round: Round;
  /** Revisits whose bodies may be in a later file. */
  private readonly deferred: ForeignCapture[] = [];

  constructor(
    private readonly to: Destination,
    spool: () => BodyFile,
    private readonly report: (capture: ForeignCapture, fate: Fate, cutAt?: number) => void,
  ) {
    this.revisits = new Revisits(to.crawl, spool);
    this.round = new Round(to);
  }

  async take(capture: ForeignCapture): Promise<void> {
    const fate = await this.fateOf(capture);
    if (fate !== 'added') capture.record.file?.release();
    if (fate === 'no body' && this.deferred.length < MOST_DEFERRED) this.deferred.push(capture);
    else if (fate !== 'added') this.report(capture, fate);
  }

  async finish(): Promise<void> {
    await this.round.commit();
    for (const capture of this.deferred.splice(0)) {
      const fate = await this.fateOf(capture);
      if (fate !== 'added') this.report(capture, fate);
    }
    await this.round.commit();
  }

  private async fateOf(capture: ForeignCapture): Promise<Fate> {
    const request = requestOf(capture);
    if (request.method === 'HEAD' || request.method === 'OPTIONS') return 'no page';
    const plain = toLink(capture.url);
    const link = { ...plain, key: plain.key + request.tag };
    await this.round.settle(idOf(link));
    const known: Entry | undefined = (await entriesAt(this.to.crawl.store.database, [link]))[0];
    const rival = rivalOf(known, link);
    if (rival && capture.date < rival.fetchedAt) return 'known';

    const response = await this.responseOf(capture, rival);
    if (typeof response === 'string') return response;
    const exchange = exchangeOf(capture, request, response);
    const { settings } = this.to;
    const maxSize = largestUnpacked(sizeOfBody(response));
    const job = { exchange, maxSize, assets: true, agent: settings.userAgent, compress: settings.compress === 'gzip', chain: [] };
    const parsed = mayBeLarge(job) ? await parseLarge(job) : parse(job);
    this.revisits.note(capture, parsed.digest);
    if (rival && (await this.addsNothing(capture, rival, exchange, parsed))) {
      exchange.file?.release();
      return 'known';
    }
    await this.add(capture, link, request.method, known, job, parsed);
    this.report(capture, 'added', exchange.truncated || parsed.facts.truncated ? parsed.bytes : undefined);
    return 'added';
  }

  private async responseOf(capture: ForeignCapture, rival: VisitRow | null): Promise<ForeignResponse | Exclude<Fate, 'added'>> {
    const { record } = capture;
    const isRevisit = record.type === 'revisit';
    let status: number | null;
    try {
      status = isRevisit && record.block.length === 0 ? null : headIn(record).head.status;
    } catch {
      return 'damaged';
    }
    if (status === 304 || record.headers['warc-profile']?.endsWith('server-not-modified')) return rival ? 'known' : 'no body';
    if (isRevisit) {
      await this.round.settle(this.revisits.digestOf(capture));
      await this.round.settle(idOf(toLink(referredUrlOf(capture))));
    }
    const response = await (isRevisit ? this.revisits.responseTo(capture) : responseIn(record));
    if (!response) return isRevisit ? 'no body' : 'damaged';
    if (response.head.status >= 200 && response.head.status !== 206) return response;
    response.file?.release();
    return 'no page';
  }

  /** Judged from the store alone, so that a second import of a file, whole or after a kill, comes to the same. */
  private async addsNothing(capture: ForeignCapture, rival: VisitRow, exchange: Exchange, parsed: ParseResult): Promise<boolean> {
    const isLessThanStored = brokeOff(exchange) && rival.error === null && !(rival.truncated && parsed.bytes > Number(rival.bytes));
    if (isLessThanStored) return true;
    if (capture.date > rival.fetchedAt) return isSameAnswer(rival, exchange, parsed) && !capture.conversion;
    // Most tools date their records to the second, within which a URL may have given two answers.
    const identity = rival.url + requestOf(capture).tag;
    return (await this.to.crawl.store.versions(identity, VERSIONS_COMPARED)).some((version) => isSameAnswer(version, exchange, parsed));
  }

  private async add(
    capture: ForeignCapture,
    link: Link,
    method: string,
    known: Entry | undefined,
    job: ParseJob,
    parsed: ParseResult,
  ): Promise<void> {
    const mention = this.lineage.of(link);
    const isNew = !known || isPromoted(known, link);
    const kind = kindOf(link, parsed.facts.mediaType, mention);
    const isSeed = !mention && kind === 'page';
    const notes = { chosen: true, seed: isSeed ? link.url : undefined, request: method === 'GET' ? undefined : unsendable(method) };
    const fresh = {
      kind,
      state: 'queued',
      lane: Priority.usual,
      depth: mention?.depth ?? 0,
      root: null,
      tries: 0,
      asked: false,
      notes,
    } as const;
    const entry: Entry = isNew ? { ...link, ...fresh, previous: known?.previous ?? null } : { ...known, url: link.url };
    const page = fingerprint(this.memory, { entry, exchange: job.exchange }, parsed, renderingOf(capture, job));
    const self = { id: null, root: mention ? (mention.from.root ?? mention.from) : null };
    this.lineage.note(page, self);
    await this.round.add({ page, self, isNew, mention });
  }
}

function renderingOf({ url, date, conversion }: ForeignCapture, job: ParseJob): Rendering | null {
  if (!conversion) return null;
  const headers = { 'content-type': 'text/html; charset=utf-8', 'x-robots-tag': job.exchange.headers['x-robots-tag'] ?? '' };
  const html = conversion.block;
  return { facts: scanDocument({ ...job, url, headers, body: html, routes: true }), record: packConversion({ url, date, html }, job) };
}
