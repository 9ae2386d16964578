import { Alarm, Signal } from '../base/clock.ts';
import { patiently } from '../store/patience.ts';
import type { Context, Surroundings } from './context.ts';
import { assemble, type Parts } from './parts.ts';

/** Why a run ended. `outdated` means that another node has saved other options. */
export type Ending = 'done' | 'limit' | 'time' | 'waiting' | 'stopped' | 'outdated';

/** Whoever takes the pages as they are committed. The crawl waits for it, and does not end before it. */
export interface Consumer {
  /** The id of the last version that it has finished with. */
  readonly delivered: number;
  committed(lastVisit: number): void;
}

const UNDELIVERED_PAGES = 64;
const PAGES_IN_BROWSER = 8;

/**
 *     store ─▶ feeder ─▶ sender ─▶ visitor ─▶ outbox ─▶ committer ─▶ archive + store
 *
 * Requests and their answers move on their own, as sockets and politeness allow. This loop takes turns at the store:
 * it commits what has come in, and brings in what is due.
 */
export class Loop {
  readonly parts: Parts;
  private readonly context: Context;
  private readonly turn = new Signal();
  private readonly alarms: Record<'sync' | 'send', Alarm>;
  private stopping: Ending | null = null;
  private failure: { error: unknown } | null = null;
  private hurried = false;
  private lastWork: number;

  constructor(
    surroundings: Surroundings,
    private readonly consumer?: Consumer,
  ) {
    const { clock } = surroundings;
    this.alarms = { sync: new Alarm(clock, () => this.turn.raise()), send: new Alarm(clock, () => this.parts.sender.dispatch()) };
    this.context = {
      ...surroundings,
      syncBy: (time) => this.alarms.sync.by(time),
      sendBy: (time) => this.alarms.send.by(time),
      abort: (error) => {
        this.failure ??= { error };
        this.turn.raise();
      },
    };
    this.parts = assemble(this.context, { congested: () => this.isCongested(), visited: () => this.afterVisit() });
    this.lastWork = clock.now();
  }

  async run(): Promise<Ending> {
    try {
      for (;;) {
        const ending = await patiently(
          this.context.clock,
          () => this.takeTurn(),
          (error) => this.patienceWith(error),
        );
        if (ending) return ending;
        this.context.syncBy(Math.min(this.parts.outbox.dueAt, this.stopping ? this.context.clock.now() + 50 : this.parts.feeder.sweepAt));
        await this.turn.wait();
        this.alarms.sync.cancel();
      }
    } finally {
      this.stop('stopped');
      for (const alarm of Object.values(this.alarms)) alarm.close();
    }
  }

  private async takeTurn(): Promise<Ending | null> {
    const { committer, feeder, replayer, sender, outbox, troubles } = this.parts;
    const { clock, tenure, rules } = this.context;
    if (this.failure) throw this.failure.error;
    tenure.check();

    if (committer.isUnfinished || (!outbox.isEmpty && (this.hurried || this.isQuiet() || outbox.dueAt <= clock.now()))) {
      this.hurried = false;
      const receipt = await committer.commit();
      this.consumer?.committed(committer.lastVisit);
      this.context.readers.expect(receipt.hosts.reduce((sum, { queued }) => sum + queued, 0));
      replayer.wanted ||= receipt.replays || this.parts.links.widened.size > 0;
      if (!this.stopping) feeder.absorb(receipt);
    }
    this.handOver();
    if (rules.outdated) this.stop('outdated');
    if (troubles.hopeless) this.stop('waiting');
    if (this.stopping) return this.isQuiet() && outbox.isEmpty ? this.stopping : this.again(outbox.isEmpty ? 50 : 0);

    replayer.wanted ||= clock.now() >= feeder.sweepAt;
    if (replayer.wanted && !outbox.hasReplays && (await replayer.replay())) this.hurry(0);
    await this.renewBudget();
    await feeder.feed();
    sender.suspended = this.stopping !== null;
    sender.dispatch();
    if (this.parts.sites.hungry.size > 0) this.again(1);
    return this.ending();
  }

  /** Lets the requests in flight finish, commits them, and ends. */
  stop(ending: Ending): void {
    const { sender, errands, sites } = this.parts;
    this.stopping ??= ending;
    sender.suspended = true;
    errands.closed = true;
    for (const site of sites.all()) sites.drop(site);
    this.turn.raise();
  }

  /** There may be work in the store that the loop has not put there, or room for more. */
  nudge(newWork: boolean): void {
    if (newWork) this.parts.feeder.sweepAt = 0;
    if (newWork || this.consumer?.delivered === this.parts.committer.lastVisit) this.hurry(0);
    this.context.sendBy(this.context.clock.now());
  }

  private again(wait: number): null {
    this.context.syncBy(this.context.clock.now() + wait);
    return null;
  }

  /** Commit without waiting for more. */
  private hurry(wait: number): void {
    this.hurried = true;
    this.again(wait);
  }

  private afterVisit(): void {
    const { sites, sender } = this.parts;
    // With nothing left to send, the next requests depend on the links that are waiting in the outbox.
    if (sites.working.size === 0 && sites.hungry.size === 0) this.hurry(sender.inFlight === 0 ? 0 : this.context.commitEvery.ms / 20);
    else if (sites.hungry.size > 0) this.again(sites.working.size > 64 ? 25 : 0);
  }

  /** No request, reading or preparation is under way. */
  private isQuiet(): boolean {
    const { sender, visitor, preparer, sites } = this.parts;
    // A crawl that is stopping need not wait for DNS.
    return sender.inFlight === 0 && visitor.busy === 0 && (this.stopping !== null || (preparer.busy === 0 && sites.working.size === 0));
  }

  private isCongested(): boolean {
    const { outbox, visitor, browser, committer } = this.parts;
    const undelivered = this.consumer ? committer.lastVisit - this.consumer.delivered + outbox.pages : 0;
    if (undelivered >= UNDELIVERED_PAGES && outbox.pages >= UNDELIVERED_PAGES / 2) this.hurry(0);
    const backlog = outbox.fullness + visitor.bytes / this.context.commitEvery.bytes;
    return backlog >= 1.5 || browser.busy >= PAGES_IN_BROWSER || undelivered >= UNDELIVERED_PAGES;
  }

  private async renewBudget(): Promise<void> {
    const { budget, sites, outbox } = this.parts;
    if (this.context.settings.maxPages === null || budget.exhausted) return;
    await budget.renew(sites.working.size === 0 && sites.hungry.size === 0);
    for (const site of budget.exhausted || budget.hasRoom ? [...sites.working] : []) {
      site.stalled = false;
      if (budget.exhausted) {
        site.head = [];
        site.more = true;
        outbox.settle(site);
      }
      sites.update(site);
    }
  }

  /** A partition goes to its next owner only when all that was begun there has been committed. */
  private handOver(): void {
    const { tenure } = this.context;
    const { sites, outbox } = this.parts;
    const ready = new Set(tenure.leaving());
    if (ready.size === 0) return;
    for (const site of [...sites.all()].filter(({ part }) => !tenure.holds(part))) {
      sites.drop(site);
      if (site.isBusy || outbox.hosts.has(site.origin)) ready.delete(site.part);
      else sites.forget(site);
    }
    tenure.release([...ready]);
    this.hurry(50);
  }

  /** The crawl ends when the store has nothing due, never because a counter in memory says so. */
  private async ending(): Promise<Ending | null> {
    const { store, clock, settings } = this.context;
    const { outbox, committer, feeder, replayer, budget, sites } = this.parts;
    const busy = (): boolean => !this.isQuiet() || sites.hungry.size > 0 || (this.consumer?.delivered ?? Infinity) < committer.lastVisit;
    if (busy()) this.lastWork = clock.now();
    if (busy()) return null;
    if (!outbox.isEmpty) return this.again(0);
    const { due, paused, replays } = await store.outlook();
    const now = clock.now();
    replayer.wanted ||= replays;
    if (due !== null) feeder.sweepAt = Math.min(feeder.sweepAt, Math.max(due, now + (this.context.tenure.nodes > 1 ? 100 : 10)));
    if (replays || busy() || settings.continuous) return null;
    if (due !== null && due <= now + Math.max(settings.maxWait, settings.delay)) return null;
    if (paused && now < this.lastWork + settings.maxWait) return null;
    return due !== null || paused ? 'waiting' : budget.exhausted ? 'limit' : 'done';
  }

  /** A node sends nothing while its commits fail: the database may give its lease away before it hears of it. */
  private patienceWith({ message }: Error): number {
    const { settings, notify } = this.context;
    this.parts.sender.suspended = true;
    notify('database', `${message} The crawl waits for it.`);
    return this.stopping ? settings.lease : settings.continuous ? Number.POSITIVE_INFINITY : settings.maxWait;
  }
}
