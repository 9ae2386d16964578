import type { Ticket } from '../../frontier/politeness.ts';
import type { Exchange, HttpRequest } from '../../net/client.ts';
import { FetchError } from '../../net/errors.ts';
import { retryAfter } from '../../net/retry-after.ts';
import type { Context } from '../context.ts';
import type { Errands } from '../hosts/errands.ts';
import type { Gate } from '../hosts/gate.ts';
import type { Preparer } from '../hosts/preparer.ts';
import type { Errand, Site } from '../hosts/site.ts';
import type { Sites } from '../hosts/sites.ts';
import type { Troubles } from '../hosts/troubles.ts';
import { wrapFetch } from '../plugins.ts';
import type { Budget } from './budget.ts';
import type { Visitor } from './visitor.ts';

/** A download this large is slow without its server being so. */
const LARGE_BODY = 1_000_000;
const LONGEST_RETRY_AFTER = 30 * 86_400_000;

interface Parts {
  sites: Sites;
  gate: Gate;
  errands: Errands;
  preparer: Preparer;
  troubles: Troubles;
  budget: Budget;
  visitor: Visitor;
  /** True while results are piling up further on. */
  congested(): boolean;
}

/** Starts every request that politeness allows. Nothing else sends. */
export class Sender {
  inFlight = 0;
  requests = 0;
  /** Set while commits fail, and for good when the crawl stops. */
  suspended = false;
  private readonly fetch: (request: HttpRequest) => Promise<Exchange>;
  /** Hosts that were passed over for congestion, which only pages wait for. */
  private readonly passedOver = new Set<Site>();

  constructor(
    private readonly context: Context,
    private readonly parts: Parts,
  ) {
    const { plugins, network, clock, settings } = context;
    this.fetch = wrapFetch(plugins, (request) => network.send(request), { clock, timeout: settings.timeout });
  }

  dispatch(): void {
    const { clock, settings, tenure, sendBy, renderer } = this.context;
    const { sites } = this.parts;
    if (this.passedOver.size > 0 && !this.parts.congested()) {
      for (const site of this.passedOver) sites.update(site);
      this.passedOver.clear();
    }
    while (this.inFlight < settings.concurrency && !this.suspended && tenure.maySend()) {
      const congested = this.parts.congested();
      // Pages in the browser are part of the congestion, and need their requests to end it.
      if (congested && !renderer) return;
      const site = sites.politeness.next(clock.now());
      if (!site) {
        sendBy(sites.politeness.nextAt());
        return;
      }
      // A resource is awaited by a page in another node's browser.
      if (congested && site.errands.length === 0 && site.head.at(-1)?.kind !== 'resource') {
        sites.politeness.withdraw(site);
        this.passedOver.add(site);
      } else {
        this.serve(site);
        sites.update(site);
      }
    }
  }

  /** Starts one request for a host whose turn it is, or else changes the host so that it gives up its turn. */
  private serve(site: Site): void {
    const { sites, gate, preparer, budget, visitor } = this.parts;
    const { tenure, clock, syncBy } = this.context;
    const [errand, entry] = [site.errands[0], site.head[site.head.length - 1]];
    if (!tenure.holds(site.part)) {
      sites.drop(site);
    } else if (errand) {
      site.errands.shift();
      this.send(site, errand.request, false).then(errand.resolve, errand.reject);
    } else if (!entry || gate.stops(site, entry)) {
      site.take();
    } else if (!site.isOpen(clock.now())) {
      void preparer.prepare(site);
    } else if (!budget.pay(entry)) {
      site.stalled = true;
      syncBy(clock.now() + 20);
    } else {
      site.take();
      void visitor.visit(site, entry, (request) => this.send(site, request, entry.tries === 0));
    }
  }

  private send(site: Site, request: Errand['request'], firstTry: boolean): Promise<Exchange> {
    const { clock, rules } = this.context;
    const ticket = this.parts.sites.politeness.start(site, clock.now());
    this.inFlight++;
    this.requests++;
    site.inFlight++;
    site.turns++;
    site.usedAt = ticket.startedAt;
    const { url, method, headers, body, maxSize, anonymous } = request;
    const address = site.addresses.length > 0 ? site.address : null;
    const [named, allowPrivate] = [rules.isNamed(site.hostname), this.parts.errands.mayBePrivate(site)];
    return this.fetch({ url, method, headers, body, maxSize, anonymous, address, named, allowPrivate }).then(
      (exchange) => {
        this.parts.troubles.answered(site, ticket.startedAt);
        this.finish(ticket, ...this.pauseAfter(site, exchange, firstTry));
        return exchange;
      },
      (error) => {
        const lost = error instanceof FetchError && error.connected;
        if (error instanceof FetchError && !lost) this.parts.errands.tryNextAddress(site);
        this.finish(ticket, lost ? site.strain.afterError(firstTry) : 0, 'errors');
        throw error;
      },
    );
  }

  private pauseAfter(site: Site, { status, headers, startedAt, elapsed, wire }: Exchange, firstTry: boolean): [number, string] {
    const { clock } = this.context;
    // Some servers put the header on every page, where it asks for nothing.
    const asked = status < 300 ? null : retryAfter(headers, clock.now());
    if (asked !== null) return [Math.min(asked, LONGEST_RETRY_AFTER), 'Retry-After'];
    if (status === 429) return [site.strain.afterRefusal(startedAt, clock.now()), 'status 429'];
    if (status >= 500) return [site.strain.afterError(firstTry), 'errors'];
    return [site.strain.afterAnswer(wire.length < LARGE_BODY ? elapsed : 0), 'a slow server'];
  }

  private finish(ticket: Ticket<Site>, pause: number, why: string): void {
    const { sites } = this.parts;
    const site = ticket.queue;
    this.inFlight--;
    site.inFlight--;
    sites.politeness.finish(ticket, this.context.clock.now());
    sites.rest(site, pause, why);
    // After an answer the next request leaves at once, and the server works while the page is read. A failure is judged first.
    if (why === 'errors') this.context.sendBy(this.context.clock.now());
    else this.dispatch();
  }
}
