// Fills an empty store from the archive, by recording its responses as if they had just been fetched.
import { buffer } from 'node:stream/consumers';
import type { Archive } from '../../archive/open.ts';
import { blockOf, payloadOf } from '../../archive/record-stream.ts';
import { systemClock } from '../../base/clock.ts';
import type { Exchange } from '../../net/client.ts';
import { type ParsedResponse, parseResponse } from '../../net/message.ts';
import { scanDocument } from '../../scan/document.ts';
import type { Discovery, Entry, Rule, Writer } from '../../store/batch.ts';
import { entriesAt } from '../../store/queue.ts';
import { packOriginal, packPlace, placesOf, type VisitRow } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { type Link, toLink } from '../../url/parse.ts';
import type { Rendering } from '../fetch/browser.ts';
import { ContentMemory } from '../fingerprint/memory.ts';
import { largestUnpacked } from '../import/limit.ts';
import type { Settings } from '../options/table.ts';
import { parse } from '../parse/parse.ts';
import { examineLarge, mayBeLarge } from '../parse/parse-large.ts';
import { LinkHooks } from '../policy/plugins.ts';
import { nextHop, redirectTarget } from '../policy/redirects.ts';
import { Rules } from '../policy/rules.ts';
import { maxSizeOf } from '../policy/sitemaps.ts';
import { TrapDetector } from '../policy/traps/trap-detector.ts';
import type { Archiver, Places } from '../record/archiver.ts';
import { bandsFor, DuplicateIndex } from '../record/duplicate-index.ts';
import { LinkFollower } from '../record/link-follower.ts';
import { type FetchedPage, fingerprint } from '../record/page.ts';
import { Recorder } from '../record/recorder.ts';
import { type ArchivedFetch, isImported } from './captures.ts';
import { Orphans } from './orphans.ts';
import { linkOf } from './queued-request.ts';

const WINDOW = { fetches: 200, bytes: 16e6 };

const NO_RECORDS = { response: [], request: [] };

const idOf = ({ origin, key }: Link): string => origin + key;

/** The records are in the archive already. */
class KnownPlaces implements Archiver {
  readonly places = new WeakMap<FetchedPage, Places>();
  sideRequest(): void {}
  failedRevisit(): void {}
  unchanged(): void {}

  version(page: FetchedPage): Places {
    return this.places.get(page) as Places;
  }
}

/** The pages of one commit. */
class Round {
  readonly pages: FetchedPage[] = [];
  /** The rows and rules of orphans, which must be stored before their pages. */
  readonly adopted: { discoveries: Discovery[]; rules: Rule[] } = { discoveries: [], rules: [] };
  readonly fetched = new Set<string>();
  /** What these pages lead to, which has no row until they are committed. */
  readonly linked = new Set<string>();
}

interface Needs {
  store: Store;
  archive: Archive;
  writer: Writer;
  settings: Settings;
  /** The settings are the defaults, since the crawl's own are lost. */
  guessesOptions: boolean;
}

export class Rebuilder {
  private readonly memory = new ContentMemory();
  private readonly archiver = new KnownPlaces();
  private readonly orphans: Orphans;
  private readonly links: LinkFollower;
  private readonly recorder: Recorder;
  private commits = 0;

  constructor(private readonly needs: Needs) {
    const { settings, writer, guessesOptions } = needs;
    const [clock, rules] = [systemClock, new Rules(settings)];
    const traps = new TrapDetector(settings, rules);
    this.links = new LinkFollower({ settings, clock, rules, traps, hooks: new LinkHooks([], () => {}) });
    this.orphans = new Orphans(settings, rules, guessesOptions);
    this.recorder = new Recorder({ settings, clock, archiver: this.archiver, links: this.links, traps }, writer.lastVisit);
  }

  async rebuild(fetches: AsyncIterable<ArchivedFetch>): Promise<void> {
    const window: ArchivedFetch[] = [];
    const isFull = (): boolean =>
      window.length >= WINDOW.fetches || window.reduce((sum, one) => sum + one.response.block.length, 0) >= WINDOW.bytes;
    for await (const fetch of fetches) {
      window.push(fetch);
      while (isFull()) window.splice(0, await this.commitSome(window));
    }
    while (window.length > 0) window.splice(0, await this.commitSome(window));
    const { store, archive } = this.needs;
    await this.commit(new Round(), await archive.list());
    for (const origin of [...this.orphans.earlySitemaps, ...this.links.widened])
      await store.rework({ task: 'replay', origin }, systemClock.now());
  }

  /** Commits the fetches up to the first that depends on one of them, and says how many those were. */
  private async commitSome(fetches: ArchivedFetch[]): Promise<number> {
    const { store } = this.needs;
    const entries = new Map((await entriesAt(store.database, fetches.map(linkOf))).map((entry) => [idOf(entry), entry]));
    const round = new Round();
    let taken = 0;
    for (const fetch of fetches) {
      const id = idOf(linkOf(fetch));
      const entry = entries.get(id);
      if (round.fetched.has(id) || (!entry && round.linked.has(id))) break;
      const holder = fetch.response.type === 'revisit' ? await this.holderOf(fetch, entry) : null;
      if (holder === 'unknown' && round.pages.length > 0) break;
      if (holder !== 'unknown' && holder !== 'unchanged') await this.take(round, fetch, entry, holder);
      taken++;
    }
    await this.commit(round, []);
    return taken;
  }

  /** The version whose record has the body that a revisit leaves out. */
  private async holderOf({ response, conversion }: ArchivedFetch, entry: Entry | undefined): Promise<VisitRow | 'unchanged' | 'unknown'> {
    const { 'warc-payload-digest': digest = '', 'warc-profile': profile = '' } = response.headers;
    if (profile.endsWith('server-not-modified') || (entry?.previous?.digest === digest && !conversion)) return 'unchanged';
    const [twin] = (await this.needs.store.versionsByBand(bandsFor(digest, null))).values();
    return twin?.digest === digest ? twin : 'unknown';
  }

  private async take(round: Round, fetch: ArchivedFetch, known: Entry | undefined, holder: VisitRow | null): Promise<void> {
    const { settings, archive, guessesOptions } = this.needs;
    const response = parseResponse(fetch.response.block);
    if (!known && this.orphans.isSideRequest(fetch, response)) return;
    const held = holder && (placesOf(holder).original ?? placesOf(holder).record);
    const source = held ? { ...(await archive.read(held)), place: held } : fetch.response;
    if (held) response.body = parseResponse(source.block).body;

    const entry = { ...(known ?? this.adopt(round, fetch, response)), url: fetch.url };
    const exchange = exchangeOf(fetch, response);
    const maxSize = isImported(fetch) ? largestUnpacked(source.largeSize ?? response.body.length) : maxSizeOf(entry, settings);
    const scan = { maxSize, assets: settings.assets || guessesOptions, agent: settings.userAgent };
    const job = { exchange, ...scan, compress: false, chain: entry.notes.chain ?? [] };
    const isLarge = source.largeSize !== undefined || mayBeLarge(job);
    const parsed = isLarge
      ? { ...(await examineLarge(job, () => payloadOf(archive, source.place, source))), records: NO_RECORDS }
      : parse(job);
    const headers = { 'content-type': 'text/html; charset=utf-8', 'x-robots-tag': response.headers['x-robots-tag'] ?? '' };
    const { conversion } = fetch;
    const rendering: Rendering | null = conversion
      ? {
          facts: scanDocument({
            url: fetch.url,
            headers,
            body: await buffer(blockOf(archive, conversion.place, conversion)),
            ...scan,
            routes: true,
          }),
          record: [],
        }
      : null;
    const page = fingerprint(this.memory, { entry, exchange }, parsed, rendering);
    this.archiver.places.set(page, {
      record: packPlace(fetch.response.place, fetch.date),
      original: holder && (holder.original ?? packOriginal(holder)),
      rendered: conversion ? packPlace(conversion.place) : null,
    });
    this.add(round, page);
  }

  private add(round: Round, page: FetchedPage): void {
    const { entry, facts, exchange } = page;
    this.orphans.notePage(entry, facts);
    if (!this.needs.settings.assets) facts.assets = [];
    const target = redirectTarget(entry.url, exchange);
    const named = [target ?? entry.url, ...facts.entries.map(({ url }) => url)].map(toLink);
    for (const links of [facts.links, facts.assets, named]) for (const link of links) round.linked.add(idOf(link));
    const hop = entry.notes.request && target !== null ? nextHop(entry, target, exchange.status) : null;
    if (hop && 'link' in hop) round.linked.add(idOf(hop.link));
    round.fetched.add(idOf(entry));
    round.pages.push(page);
  }

  private adopt({ adopted }: Round, fetch: ArchivedFetch, response: ParsedResponse): Entry {
    const { discovery, rule } = this.orphans.adopt(fetch, response);
    adopted.discoveries.push(discovery);
    if (rule) adopted.rules.push(rule);
    const { link, kind, lane, depth, notes = {} } = discovery;
    return { ...link, kind, state: 'queued', lane, depth, root: null, tries: 0, asked: false, notes, previous: null };
  }

  private async commit({ pages, adopted }: Round, files: { name: string; length: number }[]): Promise<void> {
    const { store, writer } = this.needs;
    if (adopted.discoveries.length > 0) await store.apply(adopted, systemClock.now());
    const duplicates = new DuplicateIndex(await store.versionsByBand(pages.flatMap(({ bands }) => bands)));
    const changes = this.recorder.recordPages(pages, duplicates);
    await store.commit({ ...changes, writer, number: ++this.commits, lastVisit: this.recorder.lastVisit, files }, systemClock.now());
  }
}

function exchangeOf({ url, date, response }: ArchivedFetch, { status, headers, body }: ParsedResponse): Exchange {
  // A revisit record is marked as truncated because it has no body, and not because the response was.
  const truncated = response.type === 'response' ? ((response.headers['warc-truncated'] ?? null) as Exchange['truncated']) : null;
  return { url, address: null, startedAt: date, elapsed: 0, status, headers, request: '', head: '', wire: body, body, truncated };
}
