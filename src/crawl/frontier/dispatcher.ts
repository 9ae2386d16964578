import type { Clock } from '../../base/clock.ts';
import type { Exchange } from '../../net/client.ts';
import { FetchError } from '../../net/errors.ts';
import type { Entry } from '../../store/batch.ts';
import { failureOfError, failureOfResponse } from '../policy/failures.ts';
import type { Budget } from './budget.ts';
import type { Host } from './host.ts';
import type { HostHealth } from './host-health.ts';
import type { WaitingSideRequest } from './host-queue.ts';
import type { Hosts } from './hosts.ts';
import type { Locator } from './locator.ts';
import type { Ticket } from './politeness.ts';
import type { Retrier } from './retrier.ts';
import type { RobotsLoader } from './robots-loader.ts';
import type { SeedBudgets } from './seed-budgets.ts';
import type { Download, FetchResult, Task } from './task.ts';
import type { UrlFilter } from './url-filter.ts';

/** How much the loop can take on. `urgent` is what the pages that hold it up wait for: a browser's requests, or a login. */
export type Demand = 'any' | 'urgent';

/** What the dispatcher remembers of a task that is out. */
type Flight = { ticket: Ticket<Host> } & ({ entry: Entry } | { waiting: WaitingSideRequest });

interface Needs {
  clock: Clock;
  hosts: Hosts;
  filter: UrlFilter;
  locator: Locator;
  robots: RobotsLoader;
  health: HostHealth;
  retrier: Retrier;
  budget: Budget;
  seedBudgets: SeedBudgets;
}

/** A resource is awaited by a page in another node's browser. */
const hasUrgentWork = ({ queue }: Host): boolean => queue.hasSideRequests || queue.peek()?.kind === 'resource';

/** Turns a host's turn into a task, and a task's result into the host's next pause. */
export class Dispatcher {
  requests = 0;
  private readonly flights = new Map<Task, Flight>();
  /** Hosts that lost their turn because they had nothing urgent. */
  private readonly passedOver = new Set<Host>();

  constructor(private readonly needs: Needs) {}

  get inFlight(): number {
    return this.flights.size;
  }

  nextAt(demand: Demand): number {
    return demand === 'any' && this.passedOver.size > 0 ? 0 : this.needs.hosts.politeness.nextAt();
  }

  next(now: number, demand: Demand): Task | null {
    const { hosts } = this.needs;
    if (demand === 'any' && this.passedOver.size > 0) {
      for (const host of this.passedOver) hosts.reschedule(host);
      this.passedOver.clear();
    }
    for (let host = hosts.politeness.next(now); host; host = hosts.politeness.next(now)) {
      if (demand === 'urgent' && !hasUrgentWork(host)) {
        hosts.politeness.withdraw(host);
        this.passedOver.add(host);
        continue;
      }
      const task = this.serve(host, now);
      if (task) return task;
    }
    return null;
  }

  /** Gives a task for a host whose turn it is, or else changes the host so that the turn goes on to something else. */
  private serve(host: Host, now: number): Task | null {
    const { hosts, robots, filter } = this.needs;
    if (!hosts.owns(host)) {
      hosts.drop(host);
      return null;
    }
    if (host.queue.hasSideRequests) return this.startSideRequest(host, now);
    const state = host.state(now);
    if (state === 'ready') return this.startEntry(host, now);
    if (state === 'unprepared') void robots.prepare(host);
    else if (state === 'given up') filter.screen(host);
    else host.queue.clear();
    return null;
  }

  private startSideRequest(host: Host, now: number): Task {
    const ticket = this.takeConnection(host, now);
    const waiting = host.queue.takeSideRequest();
    const task = { route: this.needs.locator.routeTo(host), sideRequest: waiting.request };
    this.flights.set(task, { ticket, waiting });
    return task;
  }

  private startEntry(host: Host, now: number): Task | null {
    const { filter, budget, seedBudgets, locator } = this.needs;
    const entry = host.queue.peek() as Entry;
    if (filter.holdsBack(entry)) {
      host.queue.takeNext();
      return null;
    }
    if (!seedBudgets.admits(host, entry) || !budget.pay(entry)) {
      host.setUnpaid(true);
      return null;
    }
    const ticket = this.takeConnection(host, now);
    host.queue.takeNext();
    const task = { route: locator.routeTo(host), entry };
    this.flights.set(task, { ticket, entry });
    return task;
  }

  private takeConnection(host: Host, now: number): Ticket<Host> {
    this.requests++;
    host.inFlight++;
    host.turns++;
    host.usedAt = now;
    return this.needs.hosts.politeness.start(host, now);
  }

  /** Frees the task's connection. Null if there is nothing to record: a retry, a failure or a side request ends here. */
  release(task: Task, result: FetchResult): Download | null {
    const { health, retrier } = this.needs;
    const flight = this.flights.get(task) as Flight;
    const { queue: host, startedAt } = flight.ticket;
    this.flights.delete(task);
    host.inFlight--;
    this.needs.hosts.politeness.finish(flight.ticket, this.needs.clock.now());
    const firstTry = 'entry' in flight && flight.entry.tries === 0;
    if ('error' in result) this.pauseAfterError(host, result.error, firstTry);
    else this.pauseAfterResponse(flight.ticket, result.exchange, firstTry);

    if ('waiting' in flight) {
      if ('error' in result) flight.waiting.reject(result.error);
      else flight.waiting.resolve(result.exchange);
      return null;
    }
    const { entry } = flight;
    if ('error' in result) {
      retrier.treat({ host, entry, startedAt }, failureOfError(result.error), result.error);
      return null;
    }
    if (host.health.failures > 0) health.recovered(host);
    const failure = failureOfResponse(result.exchange);
    if (!failure) host.health.pages?.succeeded();
    const stands = !failure || retrier.treat({ host, entry, startedAt }, failure) === 'record';
    if (!stands) result.exchange.file?.release();
    return stands ? { entry, exchange: result.exchange } : null;
  }

  private pauseAfterResponse({ queue: host, startedAt }: Ticket<Host>, exchange: Exchange, firstTry: boolean): void {
    const { clock, hosts, health } = this.needs;
    health.answered(host, startedAt);
    const { pause, why } = host.health.backoff.afterResponse(exchange, firstTry, clock.now());
    hosts.rest(host, pause, why);
  }

  private pauseAfterError(host: Host, error: unknown, firstTry: boolean): void {
    const { hosts, locator } = this.needs;
    const lost = error instanceof FetchError && error.connected;
    if (error instanceof FetchError && !lost) locator.tryNextAddress(host, error);
    hosts.rest(host, lost ? host.health.backoff.afterError(firstTry) : 0, 'errors');
  }
}
