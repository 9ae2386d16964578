import type { Exchange } from '../../net/client.ts';
import type { Entry, TouchedHost } from '../../store/batch.ts';
import type { Outlook } from '../../store/queue.ts';
import { failureOfError } from '../policy/failures.ts';
import type { Demand } from './dispatcher.ts';
import type { FrontierChanges } from './journal.ts';
import { assembleFrontier, type FrontierNeeds, type FrontierParts } from './parts.ts';
import type { Subresources } from './subresources.ts';
import type { Download, FetchResult, SideRequest, Task } from './task.ts';

export type { StoredRobots } from './host.ts';
export type { FailedEntry } from './journal.ts';
export type { NameService } from './locator.ts';
export type { Probes } from './outage-detector.ts';
export type { Demand, FrontierChanges, Subresources };

/** With this many hosts at work, those that run short can wait a moment and be read in one query. */
const PLENTY_OF_HOSTS = 64;
const PAUSE_BEFORE_REFILL = { withPlenty: 25, unpaid: 20, handingOver: 50 };

export interface FrontierActivity {
  requests: number;
  responses: number;
  inFlight: number;
  waitsForSharedAddress: number;
  lastFailure: string | null;
}

/** Decides which request is next. It sends nothing and sets no timer: it hands out tasks, and says when it next needs a turn. */
export class Frontier {
  /** Partitions are on their way to another node, and wait for their work here to be committed. */
  isHandingOver = false;
  private readonly parts: FrontierParts;
  private refilledAt = 0;

  constructor(private readonly needs: FrontierNeeds) {
    this.parts = assembleFrontier(needs);
  }

  // Tasks

  /** When `next` may have a task. */
  nextAt(demand: Demand): number {
    return this.hasRoom() ? this.parts.dispatcher.nextAt(demand) : Number.POSITIVE_INFINITY;
  }

  next(now: number, demand: Demand): Task | null {
    return this.hasRoom() ? this.parts.dispatcher.next(now, demand) : null;
  }

  /** Takes a task back, and gives the response if it is one to record. Retries and failures stay here. */
  release(task: Task, result: FetchResult): Download | null {
    return this.parts.dispatcher.release(task, result);
  }

  /** The response could not be parsed or rendered after all. */
  reject({ entry, exchange }: Download, error: unknown): void {
    const { hosts, retrier } = this.parts;
    exchange.file?.release();
    retrier.treat({ host: hosts.obtain(entry.origin), entry, startedAt: exchange.startedAt }, failureOfError(error), error);
  }

  /** A request that goes before its host's pages, and that the caller records or not. Null if the host is another node's. */
  sendUnarchived(request: SideRequest): Promise<Exchange | null> {
    return this.parts.sideRequests.sendUnarchived(request);
  }

  get subresources(): Subresources {
    return this.parts.subresources;
  }

  private hasRoom(): boolean {
    return this.parts.dispatcher.inFlight < this.needs.settings.concurrency && this.needs.lease.maySend();
  }

  // Commits

  get uncommitted(): Readonly<FrontierChanges> {
    return this.parts.journal.changes;
  }

  /** For a commit that also holds the pages of these entries. */
  takeChanges(fetched: Entry[]): FrontierChanges {
    const { journal, hosts, budget } = this.parts;
    const changes = journal.take();
    for (const { origin } of fetched) changes.settling.add(origin);
    for (const origin of changes.settling) {
      if (!hosts.get(origin)?.queue.hasEntries) changes.hosts.set(origin, { ...changes.hosts.get(origin), settleFrom: budget.firstLane });
    }
    return changes;
  }

  committed(finished: Entry[], touched: TouchedHost[]): void {
    const { hosts, budget, feeder } = this.parts;
    for (const entry of finished) {
      hosts.get(entry.origin)?.queue.committed(entry);
      budget.committed(entry);
    }
    if (!this.needs.loop.isStopping()) feeder.absorb(touched);
  }

  // Turns at the store

  /** When `refill` is next needed. */
  get wakeAt(): number {
    const { feeder, remote } = this.parts;
    return Math.min(feeder.sweepAt, remote.wakeAt, this.refilledAt + this.pauseBeforeRefill());
  }

  private pauseBeforeRefill(): number {
    const { hosts, budget, seedBudgets } = this.parts;
    if (hosts.hungry.size > 0) return hosts.working.size > PLENTY_OF_HOSTS ? PAUSE_BEFORE_REFILL.withPlenty : 1;
    if (budget.isAwaited || seedBudgets.isAwaited) return PAUSE_BEFORE_REFILL.unpaid;
    return this.isHandingOver ? PAUSE_BEFORE_REFILL.handingOver : Number.POSITIVE_INFINITY;
  }

  /** Brings in what is due. */
  async refill(): Promise<void> {
    const { clock } = this.needs;
    await this.renewBudget();
    await this.parts.feeder.feed();
    if (this.parts.seedBudgets.isAwaited) await this.payFromSeeds();
    await this.parts.remote.pollIfDue(clock.now());
    this.refilledAt = clock.now();
  }

  /** Something else has queued URLs in the store. */
  expectWork(): void {
    this.parts.feeder.sweepBy(0);
  }

  private async renewBudget(): Promise<void> {
    const { hosts, budget, journal } = this.parts;
    const change = await budget.renew(!this.hasWork);
    if (change === 'no change') return;
    for (const host of [...hosts.working]) {
      host.setUnpaid(false);
      if (change === 'room') continue;
      // Its retries and assets go on, and may be behind the pages in its head.
      host.queue.clear({ readAgain: true });
      journal.settle(host);
    }
  }

  private async payFromSeeds(): Promise<void> {
    const { seedBudgets, filter } = this.parts;
    for (const host of await seedBudgets.pay()) {
      host.setUnpaid(false);
      filter.screen(host);
    }
  }

  /** Gives up each partition that is leaving, once all that was begun there is committed. Throws if the lease is lost. */
  handOver(): void {
    const { lease } = this.needs;
    const { hosts } = this.parts;
    lease.check();
    const ready = new Set(lease.leaving());
    this.isHandingOver = ready.size > 0;
    if (!this.isHandingOver) return;
    for (const host of [...hosts.all()].filter((one) => !hosts.owns(one))) {
      hosts.drop(host);
      if (hosts.isSettled(host)) hosts.forget(host);
      else ready.delete(host.partition);
    }
    lease.release([...ready]);
  }

  /** Fetched pages of this node's hosts whose links are to be followed again. */
  dueReplays(limit: number): Promise<Entry[]> {
    return this.needs.store.dueReplays(limit, this.needs.lease.partitions());
  }

  // The end

  /** Some host has something to send, now or after a pause, or more to read from the store. */
  get hasWork(): boolean {
    const { working, hungry } = this.parts.hosts;
    return working.size > 0 || hungry.size > 0;
  }

  /** Since when it has had no work. */
  get drySince(): number {
    return this.hasWork ? Number.POSITIVE_INFINITY : this.parts.hosts.workedUntil;
  }

  /** A host is being prepared, or a failure judged. A crawl that is stopping need not wait for DNS. */
  get isBusy(): boolean {
    const { retrier, robots } = this.parts;
    return retrier.pending > 0 || (robots.pending > 0 && !this.needs.loop.isStopping());
  }

  /** The network has been down for too long to wait. */
  get isCutOff(): boolean {
    return this.parts.outages.hopeless;
  }

  get isAtLimit(): boolean {
    return this.parts.budget.exhausted;
  }

  /** What the store has due, on any node. The frontier wakes for it. */
  async outlook(): Promise<Outlook> {
    const { store, clock, lease } = this.needs;
    const outlook = await store.outlook();
    // In a cluster it is most often another node's, and stays due for as long as that node works on it.
    if (outlook.due !== null) this.parts.feeder.sweepBy(Math.max(outlook.due, clock.now() + (lease.nodes > 1 ? 100 : 10)));
    return outlook;
  }

  /** Leaves every queue to the store. */
  abandonAll(): void {
    const { hosts, remote } = this.parts;
    for (const host of hosts.all()) hosts.drop(host);
    remote.abandonAll();
  }

  get activity(): FrontierActivity {
    const { dispatcher, outages, hosts } = this.parts;
    const { requests, inFlight } = dispatcher;
    const { responses, lastFailure } = outages;
    return { requests, responses, inFlight, lastFailure, waitsForSharedAddress: hosts.politeness.waitsForSharedAddress };
  }
}
