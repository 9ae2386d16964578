import { ContentMemory } from '../../frontier/content/memory.ts';
import type { Exchange } from '../../net/client.ts';
import type { Discovery, Entry, HostChange, Lesson, Outcome, Refusal, Rule } from '../../store/batch.ts';
import type { Context } from '../context.ts';
import type { Site } from '../hosts/site.ts';
import type { Reading } from '../read/reading.ts';
import type { Rendering } from '../send/browser.ts';
import { type Appraised, appraise } from './appraisal.ts';

const RESULTS_PER_COMMIT = 1000;
const LINKS_PER_COMMIT = 40_000;
/** Pages are judged as they are committed, so a fast host could otherwise run far into a trap between two commits. */
const DOUBTFUL_PER_COMMIT = 24;

export interface Fetched {
  site: Site;
  entry: Entry;
  /** Its bytes may be gone: they are in the reading's records. */
  exchange: Exchange;
  reading: Reading;
  rendering: Rendering | null;
}

export interface Failed {
  site: Site;
  entry: Entry;
  refusal: Refusal;
  asked: boolean;
}

/** All that has happened since the last commit. */
export class Draft {
  fetched: Appraised[] = [];
  failed: Failed[] = [];
  outcomes: Outcome[] = [];
  /** Exchanges that belong in the archive but have no row, such as robots.txt. */
  exchanges: Exchange[] = [];
  discoveries: Discovery[] = [];
  replayed: Entry[] = [];
  hosts = new Map<string, HostChange>();
  lessons: Lesson[] = [];
  rules: Rule[] = [];
  /** The hosts whose due time is to be worked out again if their heads are empty. */
  settling = new Set<Site>();
  bytes = 0;
  links = 0;
  /** Pages from families of URLs that may be traps. */
  doubtful = 0;
  /** When its first item came. */
  since: number | null = null;
}

/** Where results wait for the next commit. Each addition sees to it that one comes. */
export class Outbox {
  private draft = new Draft();
  private readonly memory = new ContentMemory();

  constructor(private readonly context: Context) {}

  get isEmpty(): boolean {
    return this.draft.since === null;
  }

  get hosts(): ReadonlyMap<string, HostChange> {
    return this.draft.hosts;
  }

  get hasReplays(): boolean {
    return this.draft.replayed.length > 0;
  }

  get pages(): number {
    return this.draft.fetched.length;
  }

  /** 1 when it holds as much as a commit should. */
  get fullness(): number {
    const { fetched, failed, outcomes, bytes, links, doubtful } = this.draft;
    const { commitEvery } = this.context;
    const results = (fetched.length + failed.length + outcomes.length) / Math.max(RESULTS_PER_COMMIT, commitEvery.ms);
    const doubt = doubtful / Math.max(DOUBTFUL_PER_COMMIT, commitEvery.ms / 10);
    return Math.max(results, doubt, bytes / commitEvery.bytes, links / Math.max(LINKS_PER_COMMIT, 50 * commitEvery.ms));
  }

  get dueAt(): number {
    const { since } = this.draft;
    if (since === null) return Number.POSITIVE_INFINITY;
    return this.fullness >= 1 ? since : since + this.context.commitEvery.ms;
  }

  take(): Draft {
    const { draft } = this;
    this.draft = new Draft();
    return draft;
  }

  private open(site?: Site): Draft {
    const { draft } = this;
    draft.since ??= this.context.clock.now();
    if (site) draft.settling.add(site);
    this.context.syncBy(this.dueAt);
    return draft;
  }

  fetched(result: Fetched, bytes: number): void {
    const { links, assets, entries } = result.reading.facts;
    if (result.site.yield.judge(result.entry.key).action !== 'follow') this.draft.doubtful++;
    this.draft.bytes += bytes;
    this.draft.links += links.length + assets.length + entries.length;
    this.open(result.site).fetched.push(appraise(this.memory, result));
  }

  /** A failure for good. */
  fail(site: Site, entry: Entry, refusal: Refusal, asked: boolean): void {
    this.open(site).failed.push({ site, entry, refusal, asked });
  }

  /** What has been fetched or has failed stays so, and only loses its next visit. */
  skip(site: Site, entry: Entry, refusal: Refusal): void {
    const state = entry.state === 'queued' ? 'skipped' : entry.state;
    this.open(site).outcomes.push({ entry, state, refusal, due: null, tries: 0, asked: false });
  }

  /** `asked` says that a request was sent, and uses up a try. */
  postpone(site: Site, entry: Entry, due: number, refusal: Refusal | undefined, asked: boolean): void {
    const state = entry.state === 'fetched' ? 'fetched' : 'queued';
    this.open(site).outcomes.push({ entry, state, refusal, due, tries: entry.tries + (asked ? 1 : 0), asked });
  }

  keep(exchange: Exchange): void {
    this.draft.bytes += exchange.wire.length;
    this.open().exchanges.push(exchange);
  }

  discover(discovery: Discovery): void {
    this.open().discoveries.push(discovery);
  }

  replayed(entry: Entry, discoveries: Discovery[], rules: Rule[]): void {
    const draft = this.open();
    draft.replayed.push(entry);
    draft.links += discoveries.length;
    for (const discovery of discoveries) draft.discoveries.push(discovery);
    draft.rules.push(...rules);
  }

  learn(lesson: Lesson): void {
    this.open().lessons.push(lesson);
  }

  /** Only a host's owner writes to its row, so a host that is here for an errand alone is left out. */
  changeHost(site: Site, change: HostChange): void {
    if (site.id !== 0) this.open().hosts.set(site.origin, { ...this.draft.hosts.get(site.origin), ...change });
  }

  settle(site: Site): void {
    if (site.id !== 0) this.open(site);
  }
}
