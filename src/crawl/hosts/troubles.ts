import net from 'node:net';
import { formatDuration } from '../../base/units.ts';
import { backoffAfter } from '../../frontier/backoff.ts';
import type { FetchError } from '../../net/errors.ts';
import type { Refusal } from '../../store/batch.ts';
import type { Context } from '../context.ts';
import type { Gate } from './gate.ts';
import type { Site, Verdict } from './site.ts';
import type { Sites } from './sites.ts';

const WITNESSES = 4;
/** A host with no other to compare it with gets this many more rounds, since the fault may be on our side. */
const ROUNDS_OF_DOUBT = 2;
const LONGEST_OUTAGE_PAUSE = 15_000;
const VERDICT_LIFE = 600_000;

/**
 * Decides what the failure of a whole host means. It is given up, with all its URLs, only on evidence that the network works:
 * another host has answered since, or still can be reached. Otherwise this is an outage, and its URLs stay queued.
 */
export class Troubles {
  /** Set when waiting any longer is of no use. */
  hopeless = false;
  answers = 0;
  /** The last host failure, for the message of a run in which nobody answered. */
  lastFailure: string | null = null;
  /** When the latest answered request was sent. An answer may be on its way as the network goes down, so its arrival proves less. */
  private workedAt = 0;
  private outageSince: number | null = null;
  /** The hosts that answered last, the latest first. */
  private witnesses: Site[] = [];
  private readonly failing = new Set<Site>();
  private probes = new Map<string, { at: number; works: Promise<boolean | null> }>();

  constructor(
    private readonly context: Context,
    private readonly sites: Sites,
    private readonly gate: Gate,
    /** Asks a host for its robots.txt, and tells whether it answered. */
    private readonly ping: (site: Site) => Promise<boolean>,
  ) {}

  answered(site: Site, startedAt: number): void {
    this.answers++;
    this.workedAt = Math.max(this.workedAt, startedAt);
    site.known = true;
    if (this.witnesses[0] !== site) this.witnesses = [site, ...this.witnesses.filter((other) => other !== site)].slice(0, WITNESSES);
    if (this.failing.size > 0 && this.failing.delete(site)) this.outageSince = null;
  }

  recovered(site: Site): void {
    site.failures = 0;
    site.verdict = null;
  }

  giveUp(site: Site, state: Verdict['state'], refusal: Refusal): void {
    const { clock, settings } = this.context;
    const life = settings.continuous ? Math.min(VERDICT_LIFE, Math.max(5000, settings.minRevisit)) : VERDICT_LIFE;
    site.verdict = { ...refusal, state, until: clock.now() + life };
    site.failures = 0;
    this.failing.delete(site);
    this.gate.screen(site);
    this.sites.update(site);
  }

  /** Counts one more round of failure. True if the host has retries left, and has been parked until the next. */
  retry(site: Site, why: string, extraRounds = 0): boolean {
    const now = this.context.clock.now();
    site.failedAt = now;
    if (site.failures >= this.context.settings.retries + extraRounds) return false;
    site.failures++;
    this.sites.park(site, Math.max(now + backoffAfter(site.failures), this.sites.politeness.freeAt(site)), why);
    return true;
  }

  /** A page's last try, begun at `startedAt`, was lost. If nobody has answered since the try before, the host must show that it lives. */
  async isPageAtFault(site: Site, startedAt: number): Promise<boolean> {
    return this.workedAt > startedAt - backoffAfter(1) || this.ping(site);
  }

  /** The host's name did not resolve, it took no connection, or it did not answer for robots.txt. */
  async hostFailed(site: Site, error: FetchError, startedAt: number): Promise<void> {
    const refusal = { reason: error.reason, detail: error.message };
    if (error.reason === 'private') return this.giveUp(site, 'skipped', refusal);
    const fallsBack = !site.known && error.reason !== 'dns' && site.head.length > 0 && site.head.every(({ notes }) => notes.httpFallback);
    if (fallsBack && error.reason !== 'local') return this.giveUp(site, 'failed', refusal);
    this.lastFailure = error.message.includes(site.hostname) ? error.message : `${site.origin}: ${error.message}`;
    // Requests that were in flight together are one round.
    if (startedAt < site.failedAt) return;
    if (error.reason === 'local') return this.sites.park(site, this.context.clock.now() + 1000, error.message);

    // A captive network denies even names that worked a moment ago.
    const final = !error.retryable && !(error.reason === 'dns' && site.known);
    if (final) return this.giveUp(site, 'failed', refusal);

    if (site.known) this.failing.add(site);
    const failedBefore = site.failedAt;
    const why = `a retry (${error.message})`;
    if (this.retry(site, why)) return;
    const works = error.reason !== 'dns' && failedBefore > 0 && this.workedAt > failedBefore ? true : await this.probe(site, error);
    if (works === true && this.outageSince === null) return this.giveUp(site, 'failed', refusal);
    if (works === true) {
      // The outage has just ended, so the host gets its retries afresh.
      [this.outageSince, site.failures] = [null, 0];
      return this.sites.park(site, this.context.clock.now(), null);
    }
    if (works === false || this.failing.size > 1) return this.waitOut(site, error);

    // There is nothing to compare with. A host that refuses or hangs up has at least been reached.
    const reached = error.connected || error.reason === 'refused';
    if ((site.known || !reached) && this.retry(site, why, ROUNDS_OF_DOUBT)) return;
    if (reached || (!site.known && this.answers > 0)) return this.giveUp(site, 'failed', refusal);
    this.hopeless ||= !site.known;
    this.waitOut(site, error);
  }

  private waitOut(site: Site, error: FetchError): void {
    const { clock, settings, notify } = this.context;
    const now = clock.now();
    this.outageSince ??= now;
    const limit = settings.continuous ? '' : `, for up to ${formatDuration(settings.maxWait)} (--max-wait)`;
    if (!this.hopeless) notify('outage', `The network seems to be down (${this.lastFailure}). Waiting for it${limit}; nothing is lost.`);
    this.hopeless ||= !settings.continuous && now - this.outageSince >= settings.maxWait;
    this.sites.park(site, now + Math.min(LONGEST_OUTAGE_PAUSE, 1000 + (now - this.outageSince) / 4), `the network (${error.reason})`);
  }

  /** Whether a host that answered earlier still gets as far as the step that failed; null if there is none to try. */
  private probe(site: Site, error: FetchError): Promise<boolean | null> {
    const { clock, network, tenure } = this.context;
    const step = error.reason === 'dns' ? 'resolve' : error.connected || site.addresses.length === 0 ? 'ask' : 'connect';
    const recent = this.probes.get(step);
    if (recent && clock.now() - recent.at < 1000) return recent.works;
    const witnesses = this.witnesses.filter(
      (other) =>
        other !== site &&
        !other.verdict &&
        (step === 'resolve'
          ? !net.isIP(other.hostname) && other.hostname !== site.hostname
          : !this.failing.has(other) && tenure.holds(other.part)),
    );
    if (witnesses.length === 0) return Promise.resolve(null);
    const works = (async (): Promise<boolean> => {
      for (const other of witnesses) {
        if (step === 'resolve' && (await network.resolvesAfresh(other.hostname))) return true;
        if (step === 'connect' && (await network.connects(other.address, other.origin))) return true;
        if (step === 'ask' && (await this.ping(other))) return true;
      }
      return false;
    })();
    this.probes.set(step, { at: clock.now(), works });
    return works;
  }
}
