import { Alarm } from '../base/clock.ts';
import { patiently } from '../store/patience.ts';
import type { Demand, FrontierActivity } from './frontier/frontier.ts';
import type { Task } from './frontier/task.ts';
import { assemble, type Parts, type Surroundings } from './parts.ts';

/** Why a run ended. `outdated` means that another node has saved other options. */
export type Ending = 'done' | 'limit' | 'time' | 'waiting' | 'stopped' | 'outdated';

type RunState =
  | { is: 'running' }
  /** The database is away. Nothing is sent, since it may give this node's lease away before the node hears of it. */
  | { is: 'suspended' }
  /** What is in flight may finish, and is committed. */
  | { is: 'stopping'; ending: Ending }
  | { is: 'failed'; error: unknown };

/** Whoever takes the pages as they are committed. The crawl waits for it, and does not end before it. */
export interface Consumer {
  /** The id of the last version that it has finished with. */
  readonly delivered: number;
  committed(lastVisit: number): void;
}

/** What a run has done so far, beyond what the store counts. */
export interface Activity extends FrontierActivity {
  outOfScope: number;
}

const NEVER = Number.POSITIVE_INFINITY;
/** No page is requested while any of these limits is reached. */
const BACKLOG = { batches: 1.5, undeliveredPages: 64, pagesInBrowser: 8 };
/** A slow hand-over holds up another node. */
const COMMIT_WHEN_HANDING_OVER = 50;
const TURN_WHEN_STOPPING = 50;

/**
 * Tasks move on their own, as sockets and politeness allow: see `process`. Beside them the loop takes turns at the store,
 * to commit what has come in and to bring in what is due: see `takeTurn`. No part sets a timer. Each says when it next
 * needs one, and `setTimers` reads that after every change.
 */
export class Loop {
  private readonly parts: Parts;
  private state: RunState = { is: 'running' };
  private tasks = 0;
  /** The tasks that have their response, and are not yet in the batch. */
  private downloads = 0;
  private readonly dispatchTimer: Alarm;
  private readonly turnTimer: Alarm;
  /** Set while the loop sleeps between two turns. */
  private beginTurn: (() => void) | null = null;
  private timersAreStale = false;
  /** Since when there has been nothing to do. Null until the store has been asked whether that is the end. */
  private idleSince: number | null = null;

  constructor(
    private readonly world: Surroundings,
    private readonly consumer?: Consumer,
  ) {
    this.dispatchTimer = new Alarm(world.clock, () => this.dispatch());
    this.turnTimer = new Alarm(world.clock, () => this.beginTurn?.());
    this.parts = assemble(world, { isStopping: () => this.isStopping, wake: () => this.wake(), abort: (error) => this.abort(error) });
  }

  async run(): Promise<Ending> {
    const turn = (): Promise<Ending | null> => this.takeTurn();
    try {
      for (;;) {
        const ending = await patiently(this.world.clock, turn, (error) => this.suspend(error));
        if (ending) return ending;
        await this.sleepUntilNextTurn();
      }
    } finally {
      this.stop('stopped');
      this.dispatchTimer.close();
      this.turnTimer.close();
    }
  }

  /** Starts every request that may leave now. */
  private dispatch(): void {
    for (let demand = this.demand(); demand; demand = this.demand()) {
      const task = this.parts.frontier.next(this.world.clock.now(), demand);
      if (!task) break;
      this.process(task).catch((error) => this.abort(error));
    }
    this.wake();
  }

  /** One request's whole way: fetch, parse, record. */
  private async process(task: Task): Promise<void> {
    const { frontier, fetcher, session, parser, browser, batch } = this.parts;
    this.tasks++;
    const download = frontier.release(task, await fetcher.fetch(task));
    if (download) {
      this.downloads++;
      // The next requests of all this round's responses leave first, so that the servers work while the pages are parsed.
      this.dispatch();
      await Promise.resolve();
      try {
        let parsed = await parser.parse(download.entry, download.exchange);
        const loggedOut = session.signOf(download, parsed);
        if (loggedOut) parsed = await session.recover(download, parsed, loggedOut);
        batch.add(download, parsed, browser && (await browser.render(download, parsed)));
      } catch (error) {
        frontier.reject(download, error);
      }
      this.downloads--;
    }
    this.tasks--;
    this.wake();
  }

  private async takeTurn(): Promise<Ending | null> {
    const { frontier, batch, committer, replayer } = this.parts;
    if (this.state.is === 'failed') throw this.state.error;
    if (committer.isUnfinished || this.commitAt() <= this.world.clock.now()) await this.commit();
    frontier.handOver();
    if (this.world.rules.outdated) this.stop('outdated');
    if (frontier.isCutOff) this.stop('waiting');
    if (this.state.is === 'stopping') return this.isQuiet() && batch.isEmpty ? this.state.ending : null;

    await replayer.replayInto(batch);
    await frontier.refill();
    if (this.state.is === 'suspended') this.state = { is: 'running' };
    this.dispatch();
    return this.isIdle() ? this.ending() : null;
  }

  private async commit(): Promise<void> {
    const { frontier, parser, batch, committer, replayer } = this.parts;
    const { finished, hosts, replays } = await committer.commit(batch);
    frontier.committed(finished, hosts);
    parser.expect(hosts.reduce((sum, { queued }) => sum + queued, 0));
    if (replays) replayer.expectWork();
    this.consumer?.committed(committer.lastVisit);
  }

  // Run state

  get activity(): Activity {
    return { ...this.parts.frontier.activity, outOfScope: this.parts.links.outOfScope };
  }

  private get isStopping(): boolean {
    return this.state.is === 'stopping' || this.state.is === 'failed';
  }

  /** Lets the requests in flight finish, commits them, and ends. */
  stop(ending: Ending): void {
    if (!this.isStopping) this.state = { is: 'stopping', ending };
    this.parts.frontier.abandonAll();
    this.wake();
  }

  private abort(error: unknown): void {
    if (this.state.is !== 'failed') this.state = { is: 'failed', error };
    this.wake();
  }

  /** Gives how long to wait for the database. */
  private suspend({ message }: Error): number {
    const { settings, notify } = this.world;
    notify('database', `${message} The crawl waits for it.`);
    if (this.isStopping) return settings.lease;
    this.state = { is: 'suspended' };
    return settings.continuous ? NEVER : settings.maxWait;
  }

  /** Nothing will come in unless more is read from the store. */
  private isQuiet(): boolean {
    const { frontier } = this.parts;
    return this.tasks === 0 && !frontier.isBusy && (this.isStopping || !frontier.hasWork);
  }

  private isIdle(): boolean {
    return this.isQuiet() && this.parts.batch.isEmpty && this.undelivered() === 0;
  }

  /** The crawl ends when the store has nothing due, never because a counter in memory says so. */
  private async ending(): Promise<Ending | null> {
    const { frontier, replayer } = this.parts;
    const { clock, settings } = this.world;
    this.idleSince ??= clock.now();
    const { idleSince } = this;
    const { due, paused, replays } = await frontier.outlook();
    if (replays) replayer.expectWork();
    if (replays || settings.continuous || !this.isIdle()) return null;
    if (due !== null && due <= clock.now() + Math.max(settings.maxWait, settings.delay)) return null;
    if (paused && (clock.now() < idleSince + settings.maxWait || this.world.isAttended?.())) return null;
    if (due !== null || paused) return 'waiting';
    return frontier.isAtLimit ? 'limit' : 'done';
  }

  // Back-pressure

  /** Which requests may leave, if any. */
  private demand(): Demand | null {
    if (this.state.is !== 'running') return null;
    const { batch, parser, browser, session } = this.parts;
    if (session.waiting > 0) return 'urgent';
    const batches = batch.fullness + parser.pendingBytes / this.world.commitEvery.bytes;
    const browserIsFull = browser !== null && browser.pending >= BACKLOG.pagesInBrowser;
    const congested = batches >= BACKLOG.batches || browserIsFull || this.undelivered() >= BACKLOG.undeliveredPages;
    if (!congested) return 'any';
    return browser ? 'urgent' : null;
  }

  /** The pages that have come in, at whatever stage they are, and that the consumer has not finished with. */
  private undelivered(): number {
    if (!this.consumer) return 0;
    const { committer, batch } = this.parts;
    const uncommitted = this.downloads + batch.pages + committer.pages;
    return uncommitted + committer.lastVisit - this.consumer.delivered;
  }

  /** The consumer has taken a page, and may have queued URLs for it. */
  delivered(queuedUrls: boolean): void {
    if (queuedUrls) this.parts.frontier.expectWork();
    this.wake();
  }

  // Timers

  private commitAt(): number {
    const { frontier, batch } = this.parts;
    const { since } = batch;
    const { ms } = this.world.commitEvery;
    const holdsUpConsumer = this.undelivered() >= BACKLOG.undeliveredPages && batch.pages >= BACKLOG.undeliveredPages / 2;
    if (batch.fullness >= 1 || batch.hasReplays || holdsUpConsumer || this.isQuiet()) return since;
    if (frontier.isHandingOver) return since + COMMIT_WHEN_HANDING_OVER;
    // With nothing left to send, the next requests depend on this batch's links. The responses in flight get a moment to join it.
    return Math.min(since + ms, Math.max(since, frontier.drySince) + ms / 20);
  }

  private turnAt(now: number): number {
    if (this.state.is === 'failed') return now;
    if (this.state.is === 'stopping') return this.isQuiet() ? now : Math.min(this.commitAt(), now + TURN_WHEN_STOPPING);
    if (this.isIdle() && this.idleSince === null) return now;
    return Math.min(this.commitAt(), this.parts.frontier.wakeAt);
  }

  /** Changes come in bursts, so the timers are set once the code that made them has run. */
  private wake(): void {
    if (this.timersAreStale) return;
    this.timersAreStale = true;
    void Promise.resolve().then(() => this.setTimers());
  }

  private setTimers(): void {
    this.timersAreStale = false;
    if (!this.isIdle()) this.idleSince = null;
    const demand = this.demand();
    if (demand) this.dispatchTimer.by(this.parts.frontier.nextAt(demand));
    if (this.beginTurn) this.turnTimer.by(this.turnAt(this.world.clock.now()));
  }

  private async sleepUntilNextTurn(): Promise<void> {
    await new Promise<void>((resolve) => {
      this.beginTurn = resolve;
      this.wake();
    });
    this.beginTurn = null;
  }
}
