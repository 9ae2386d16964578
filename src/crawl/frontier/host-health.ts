import type { Clock } from '../../base/clock.ts';
import { BadCertificate, BrokenHandshake, type FetchError } from '../../net/errors.ts';
import type { Settings } from '../options/table.ts';
import type { Refusal } from '../policy/reasons.ts';
import { backoffAfter } from './backoff.ts';
import { FailingPages } from './failing-pages.ts';
import type { Host, Verdict } from './host.ts';
import type { Hosts } from './hosts.ts';
import type { OutageDetector } from './outage-detector.ts';
import type { UrlFilter } from './url-filter.ts';

/** A host with no other to compare it with gets this many more rounds, since the fault may be on our side. */
const ROUNDS_OF_DOUBT = 2;
const VERDICT_LIFE = 600_000;
const SHORTEST_VERDICT_LIFE = 5000;
const PAUSE_AFTER_OWN_FAULT = 1000;
/** When this many hosts have no address and none has one, the resolver is more likely at fault than the list. */
const TOO_MANY_TO_BE_TYPOS = 20;

interface Needs {
  settings: Settings;
  clock: Clock;
  hosts: Hosts;
  filter: UrlFilter;
  outages: OutageDetector;
}

/**
 * Decides what the failure of a whole host means. It is given up, with all its URLs, only on evidence that the network works:
 * another host has answered since, or still can be reached. Otherwise this is an outage, and its URLs stay queued.
 */
export class HostHealth {
  constructor(private readonly needs: Needs) {}

  answered(host: Host, startedAt: number): void {
    host.health.hasAnswered = true;
    if (host.health.failures > 0) this.needs.hosts.forgetWait(host);
    this.needs.outages.answered(host, startedAt);
  }

  recovered({ health }: Host): void {
    health.failures = 0;
    health.verdict = null;
  }

  /** Its robots.txt has come, which lifts any doubt that its pages had cast on it. */
  provedAlive(host: Host): void {
    host.health.suspect = false;
    host.health.backoff.errors = 0;
    this.recovered(host);
  }

  giveUp(host: Host, state: Verdict['state'], refusal: Omit<Verdict, 'state' | 'until'>): void {
    const { outages, filter } = this.needs;
    host.health.verdict = { ...refusal, state, until: this.verdictEnd() };
    host.health.failures = 0;
    outages.disregard(host);
    filter.screen(host);
  }

  /** A page's first try has failed. With `--retry-failed`, the user has asked for each one to be tried. */
  pageFailed(host: Host, key: string, refusal: Refusal): void {
    const { settings, clock, filter } = this.needs;
    if (settings.retryFailed) return;
    host.health.pages ??= new FailingPages(settings.maxWait);
    if (host.health.pages.failed(key, refusal, clock.now(), this.verdictEnd())) filter.screen(host);
  }

  private verdictEnd(): number {
    const { clock, settings } = this.needs;
    return (
      clock.now() + (settings.continuous ? Math.min(VERDICT_LIFE, Math.max(SHORTEST_VERDICT_LIFE, settings.minRevisit)) : VERDICT_LIFE)
    );
  }

  /** Counts one more round of failure. True if the host has retries left, and has been parked until the next. */
  retryLater(host: Host, cause: string, extraRounds = 0): boolean {
    const { clock, settings, hosts } = this.needs;
    const { health } = host;
    health.failedAt = clock.now();
    if (health.failures >= settings.retries + extraRounds) return false;
    health.failures++;
    hosts.park(host, Math.max(health.failedAt + backoffAfter(health.failures), hosts.politeness.freeAt(host)), `a retry (${cause})`);
    return true;
  }

  /** A page's last try, begun at `startedAt`, was lost. If nobody has answered since the try before, the host must show that it lives. */
  async livesDespiteLoss(host: Host, startedAt: number): Promise<boolean> {
    const { outages } = this.needs;
    return outages.workedAt > startedAt - backoffAfter(1) || outages.ping(host);
  }

  /** The host's name did not resolve, it took no connection, or it did not answer for robots.txt. */
  async hostFailed(host: Host, error: FetchError, startedAt: number): Promise<void> {
    const { clock, hosts, outages } = this.needs;
    const { health } = host;
    if (error.reason === 'private') return this.giveUp(host, 'skipped', refusalOf(error));
    if (fallsBackToHttp(host, error)) return this.giveUp(host, 'failed', refusalOf(error));
    outages.lastFailure = error.message.includes(host.hostname) ? error.message : `${host.origin}: ${error.message}`;
    // Requests that were in flight together are one round.
    if (startedAt < health.failedAt) return;
    if (error.reason === 'local') return hosts.park(host, clock.now() + PAUSE_AFTER_OWN_FAULT, error.message);

    const isDenied = error.reason === 'dns' && !error.retryable;
    if (isDenied && (await this.judgeDenial(host, error))) return;
    if (!error.retryable && !isDenied) return this.giveUp(host, 'failed', refusalOf(error));
    if (health.hasAnswered) outages.fellSilent(host);
    const othersAnswered = error.reason !== 'dns' && health.failedAt > 0 && outages.workedAt > health.failedAt;
    const hadItsRetry = refusesHandshake(host, error) && health.failures > 0;
    if (!hadItsRetry && this.retryLater(host, error.message)) return;

    const network = othersAnswered ? 'works' : await outages.probe(host, error);
    if (network === 'works') this.blameHost(host, error);
    else if (network === 'down') this.blameNetwork(host, error);
    else this.judgeAlone(host, error);
  }

  /**
   * A captive network, or a resolver that is restarting, denies every name. So a denial stands only if another name resolves
   * after it, and it is then repeated. False for a host that has answered before, which gets the usual retries first.
   */
  private async judgeDenial(host: Host, error: FetchError): Promise<boolean> {
    const { clock, hosts, outages } = this.needs;
    const names = await outages.probeNames(host);
    if (names === 'down') this.blameNetwork(host, error);
    else if (await outages.resolvesAfresh(host)) hosts.park(host, clock.now(), null);
    else if (host.health.hasAnswered) return false;
    else if (names === 'works' || hosts.size === 1) this.giveUp(host, 'failed', refusalOf(error));
    else if (this.retryLater(host, error.message)) return true;
    else if (hosts.size >= TOO_MANY_TO_BE_TYPOS) this.judgeAlone(host, error);
    else this.giveUp(host, 'failed', refusalOf(error));
    return true;
  }

  private blameHost(host: Host, error: FetchError): void {
    const { clock, hosts, outages } = this.needs;
    if (outages.endOutage()) {
      // Its retries were spent on the outage, so it gets them afresh.
      host.health.failures = 0;
      hosts.park(host, clock.now(), null);
    } else {
      this.giveUp(host, 'failed', refusalOf(error));
    }
  }

  private blameNetwork(host: Host, error: FetchError): void {
    this.needs.hosts.park(host, this.needs.outages.waitOut(), `the network (${error.reason})`);
  }

  /** There is no host to compare it with. One that refuses or hangs up has at least been reached. */
  private judgeAlone(host: Host, error: FetchError): void {
    const { outages } = this.needs;
    const { hasAnswered } = host.health;
    const reached = error.connected || error.reason === 'refused' || refusesHandshake(host, error);
    if ((hasAnswered || !reached) && this.retryLater(host, error.message, ROUNDS_OF_DOUBT)) return;
    if (reached || (!hasAnswered && outages.responses > 0)) {
      this.giveUp(host, 'failed', refusalOf(error));
    } else {
      outages.hopeless ||= !hasAnswered;
      this.blameNetwork(host, error);
    }
  }
}

function refusalOf(error: FetchError): Omit<Verdict, 'state' | 'until'> {
  return { reason: error.reason, detail: error.message, badCertificate: error instanceof BadCertificate };
}

/** A host that has never answered and keeps breaking off the handshake does not want our TLS, so it gets one retry only. */
function refusesHandshake({ health }: Host, error: FetchError): boolean {
  return error instanceof BrokenHandshake && !health.hasAnswered;
}

/** All that the host has queued is seeds with no scheme, which need no retries over https. */
function fallsBackToHttp({ health, queue }: Host, { reason }: FetchError): boolean {
  if (health.hasAnswered || reason === 'dns' || reason === 'local') return false;
  return queue.hasEntries && queue.entries.every(({ notes }) => notes.httpFallback);
}
