import type { Clock } from '../../base/clock.ts';
import type { Exchange } from '../../net/client.ts';
import type { Discovery, Entry, HostChange, Metadata, Outcome } from '../../store/batch.ts';
import { Priority } from '../policy/priority.ts';
import type { Refusal } from '../policy/reasons.ts';
import type { Host } from './host.ts';

/** A URL that has failed for good. */
export interface FailedEntry {
  entry: Entry;
  refusal: Refusal;
  /** A request for it was sent. */
  asked: boolean;
}

/** What the frontier has decided since the last commit. */
export class FrontierChanges {
  readonly outcomes: Outcome[] = [];
  readonly failed: FailedEntry[] = [];
  /** Those of side requests, which belong in the archive but have no row. */
  readonly exchanges: Exchange[] = [];
  readonly discoveries: Discovery[] = [];
  readonly metadata: Metadata[] = [];
  readonly hosts = new Map<string, HostChange>();
  /** The origins whose due time is to be worked out again if their heads are empty. */
  readonly settling = new Set<string>();
  bytes = 0;
  /** When the first change came. */
  since = Number.POSITIVE_INFINITY;
}

/** The frontier writes here and not to the store. The next commit takes it all. */
export class Journal {
  changes = new FrontierChanges();

  constructor(
    private readonly clock: Clock,
    private readonly wake: () => void,
  ) {}

  take(): FrontierChanges {
    const { changes } = this;
    this.changes = new FrontierChanges();
    return changes;
  }

  fail(entry: Entry, refusal: Refusal, { asked }: { asked: boolean }): void {
    this.open(entry.origin).failed.push({ entry, refusal, asked });
  }

  /** What has been fetched or has failed stays so, and only loses its next visit. */
  skip(entry: Entry, refusal: Refusal): void {
    const state = entry.state === 'queued' ? 'skipped' : entry.state;
    this.open(entry.origin).outcomes.push({ entry, state, refusal, due: null, tries: 0, asked: false });
  }

  /** `asked` says that a request was sent, which as a rule uses up a try. */
  postpone(entry: Entry, due: number, { refusal, asked, usesTry = asked }: { refusal?: Refusal; asked: boolean; usesTry?: boolean }): void {
    const state = entry.state === 'fetched' ? 'fetched' : 'queued';
    this.open(entry.origin).outcomes.push({ entry, state, refusal, due, tries: entry.tries + (usesTry ? 1 : 0), asked });
  }

  /** Sends a URL that has not been asked for to the back of the queue. */
  demote(entry: Entry): void {
    const due = Math.floor(this.clock.now());
    this.open(entry.origin).outcomes.push({ entry, state: 'queued', due, lane: Priority.doubtful, tries: entry.tries, asked: false });
  }

  archive(exchange: Exchange): void {
    this.open().exchanges.push(exchange);
    this.changes.bytes += exchange.wire.length;
  }

  discover(discovery: Discovery): void {
    this.open().discoveries.push(discovery);
  }

  save(metadata: Metadata): void {
    this.open().metadata.push(metadata);
  }

  /** Only a host's owner writes to its row, so a host that is here for a side request alone is left out. */
  changeHost({ id, origin }: Host, change: HostChange): void {
    if (id !== 0) this.open().hosts.set(origin, { ...this.changes.hosts.get(origin), ...change });
  }

  settle({ id, origin }: Host): void {
    if (id !== 0) this.open(origin);
  }

  private open(settling?: string): FrontierChanges {
    const { changes } = this;
    changes.since = Math.min(changes.since, this.clock.now());
    if (settling) changes.settling.add(settling);
    this.wake();
    return changes;
  }
}
