import type { Clock } from '../../base/clock.ts';
import type { Discovery, Entry, Rule } from '../../store/batch.ts';
import type { Rendering } from '../fetch/browser.ts';
import { ContentMemory } from '../fingerprint/memory.ts';
import type { Frontier, FrontierChanges } from '../frontier/frontier.ts';
import type { Download } from '../frontier/task.ts';
import type { ParseResult } from '../parse/parse.ts';
import type { TrapDetector } from '../policy/traps/trap-detector.ts';
import { type FetchedPage, fingerprint } from './page.ts';

const RESULTS_PER_COMMIT = 1000;
const LINKS_PER_COMMIT = 40_000;
/** Pages are judged as they are committed, so a fast host could otherwise run far into a trap between two commits. */
const DOUBTFUL_PER_COMMIT = 24;

/** A commit is due when its oldest result is this old, or its results take this many bytes. */
export interface CommitEvery {
  ms: number;
  bytes: number;
}

/** What following links brings: URLs, and the widening of the scope by a seed's redirect. */
export interface Findings {
  discoveries: Discovery[];
  rules: Rule[];
}

class Results {
  readonly pages: FetchedPage[] = [];
  /** Entries whose archived links have been followed again, and what that brought. */
  readonly replayed: Entry[] = [];
  readonly findings: Findings = { discoveries: [], rules: [] };
  bytes = 0;
  links = 0;
  /** Pages from families of URLs that may be traps. */
  doubtful = 0;
  since = Number.POSITIVE_INFINITY;
}

export interface TakenBatch extends Pick<Results, 'pages' | 'replayed' | 'findings'> {
  changes: FrontierChanges;
}

interface Needs {
  clock: Clock;
  commitEvery: CommitEvery;
  frontier: Pick<Frontier, 'uncommitted' | 'takeChanges'>;
  traps: TrapDetector;
}

/** All that waits for the next commit: fetched pages, replayed links, and what the frontier has decided. */
export class Batch {
  private results = new Results();
  private readonly memory = new ContentMemory();

  constructor(private readonly needs: Needs) {}

  /** When its first item came. */
  get since(): number {
    return Math.min(this.results.since, this.needs.frontier.uncommitted.since);
  }

  get isEmpty(): boolean {
    return this.since === Number.POSITIVE_INFINITY;
  }

  get pages(): number {
    return this.results.pages.length;
  }

  get hasReplays(): boolean {
    return this.results.replayed.length > 0;
  }

  /** 1 when it holds as much as a commit should. An archive that is synced seldom, as in S3, allows more. */
  get fullness(): number {
    const { pages, bytes, links, doubtful } = this.results;
    const { failed, outcomes, bytes: sideBytes } = this.needs.frontier.uncommitted;
    const { commitEvery } = this.needs;
    return Math.max(
      (pages.length + failed.length + outcomes.length) / Math.max(RESULTS_PER_COMMIT, commitEvery.ms),
      (bytes + sideBytes) / commitEvery.bytes,
      links / Math.max(LINKS_PER_COMMIT, 50 * commitEvery.ms),
      doubtful / Math.max(DOUBTFUL_PER_COMMIT, commitEvery.ms / 10),
    );
  }

  add(download: Download, parsed: ParseResult, rendering: Rendering | null): void {
    const page = fingerprint(this.memory, download, parsed, rendering);
    const { links, assets, entries } = page.facts;
    const results = this.open();
    results.pages.push(page);
    results.bytes += parsed.bytes;
    results.links += links.length + assets.length + entries.length;
    if (this.needs.traps.doubts(page.entry)) results.doubtful++;
  }

  addReplay(entry: Entry, { discoveries, rules }: Findings): void {
    const results = this.open();
    results.replayed.push(entry);
    results.links += discoveries.length;
    for (const discovery of discoveries) results.findings.discoveries.push(discovery);
    results.findings.rules.push(...rules);
  }

  take(): TakenBatch {
    const { pages, replayed, findings } = this.results;
    this.results = new Results();
    return { pages, replayed, findings, changes: this.needs.frontier.takeChanges(pages.map(({ entry }) => entry)) };
  }

  private open(): Results {
    this.results.since = Math.min(this.results.since, this.needs.clock.now());
    return this.results;
  }
}
