import net from 'node:net';
import type { Clock } from '../../base/clock.ts';
import { formatDuration } from '../../base/units.ts';
import type { FetchError } from '../../net/errors.ts';
import { isLoopbackName } from '../../net/guard.ts';
import type { Settings } from '../options/table.ts';
import type { Host } from './host.ts';
import type { Hosts } from './hosts.ts';
import { robotsRequest, type SideRequests } from './side-requests.ts';

const WITNESSES = 4;
const PROBE_LIFE = 1000;
const LONGEST_PAUSE = 15_000;

/** For telling a dead host from an outage: does a name resolve with no cache, and does an origin take a connection? */
export interface Probes {
  resolvesAfresh(hostname: string): Promise<boolean>;
  connects(address: string, origin: string): Promise<boolean>;
}

type Step = 'resolve' | 'connect' | 'ask';
export type NetworkState = 'works' | 'down' | 'unknown';

interface Needs {
  settings: Settings;
  clock: Clock;
  network: Probes;
  hosts: Hosts;
  sideRequests: SideRequests;
  notify(topic: string, message: string): void;
}

const isInDns = ({ hostname }: Host): boolean => !net.isIP(hostname.replace(/^\[|\]$/g, '')) && !isLoopbackName(hostname);

/** Keeps the evidence on whether this machine's network works: who has answered lately, and who still can be reached. */
export class OutageDetector {
  responses = 0;
  /** The last failure, for the message of a run in which nobody answered. */
  lastFailure: string | null = null;
  /** Set when waiting any longer is of no use. */
  hopeless = false;
  /** When the latest answered request was sent. A response may be on its way as the network goes down, so its arrival proves less. */
  workedAt = 0;
  private downSince: number | null = null;
  /** The hosts that answered last, the latest first. */
  private witnesses: Host[] = [];
  /** Hosts that used to answer, and now do not. */
  private readonly silent = new Set<Host>();
  private readonly probes = new Map<Step, { at: number; state: Promise<NetworkState> }>();
  /** The last probe of names to have been asked for, and whether it has yet to begin. */
  private nameProbe: { state: Promise<NetworkState>; waits: boolean } | null = null;
  private namesWereDown = false;

  constructor(private readonly needs: Needs) {}

  answered(host: Host, startedAt: number): void {
    this.responses++;
    this.workedAt = Math.max(this.workedAt, startedAt);
    if (this.witnesses[0] !== host) this.witnesses = [host, ...this.witnesses.filter((other) => other !== host)].slice(0, WITNESSES);
    if (this.silent.delete(host)) this.downSince = null;
  }

  fellSilent(host: Host): void {
    this.silent.add(host);
  }

  /** The host is given up, so its silence says no more about the network. */
  disregard(host: Host): void {
    this.silent.delete(host);
  }

  /** The network is known to work. True if that ends an outage. */
  endOutage(): boolean {
    const wasDown = this.downSince !== null;
    this.downSince = null;
    return wasDown;
  }

  /** The network is taken to be down. Gives the time at which to try again. */
  waitOut(): number {
    const { clock, settings, notify } = this.needs;
    const now = clock.now();
    this.downSince ??= now;
    const limit = settings.continuous ? '' : `, for up to ${formatDuration(settings.maxWait)} (--max-wait)`;
    if (!this.hopeless) notify('outage', `The network seems to be down (${this.lastFailure}). Waiting for it${limit}; nothing is lost.`);
    this.hopeless ||= !settings.continuous && now - this.downSince >= settings.maxWait;
    return now + Math.min(LONGEST_PAUSE, 1000 + (now - this.downSince) / 4);
  }

  /** Asks a host for its robots.txt, and tells whether it answered. */
  ping({ origin }: Host): Promise<boolean> {
    return this.needs.sideRequests.send(robotsRequest(`${origin}/robots.txt`)).then(Boolean, () => false);
  }

  /** Whether a host that answered earlier still gets as far as the step at which this one failed. */
  async probe(failed: Host, error: FetchError): Promise<NetworkState> {
    const asks = error.connected || failed.dns.addresses.length === 0;
    const step = error.reason === 'dns' ? 'resolve' : asks ? 'ask' : 'connect';
    const now = this.needs.clock.now();
    const recent = this.probes.get(step);
    if (recent && now - recent.at < PROBE_LIFE) return recent.state;

    const witnesses = this.witnesses.filter((witness) => this.canTestify(witness, failed, step));
    const othersAreSilent = this.silent.size > (this.silent.has(failed) ? 1 : 0);
    if (witnesses.length === 0) return othersAreSilent ? 'down' : 'unknown';
    const state = this.tryEach(witnesses, step);
    this.probes.set(step, { at: now, state });
    return state;
  }

  /** Whether names that resolved earlier still do. Only a probe that begins after the call will do, so callers share the next one. */
  probeNames(denied: Host): Promise<NetworkState> {
    if (!this.witnesses.some((witness) => this.canTestify(witness, denied, 'resolve'))) return Promise.resolve('unknown');
    if (this.nameProbe?.waits) return this.nameProbe.state;
    const state = Promise.resolve(this.nameProbe?.state).then(async () => {
      probe.waits = false;
      const found = await this.tryEach(this.witnesses.filter(isInDns), 'resolve');
      if (found === 'works' && this.namesWereDown) this.endOutage();
      this.namesWereDown = found === 'down';
      return found;
    });
    const probe = { state, waits: true };
    this.nameProbe = probe;
    return state;
  }

  resolvesAfresh({ hostname }: Host): Promise<boolean> {
    return this.needs.network.resolvesAfresh(hostname);
  }

  private canTestify(witness: Host, failed: Host, step: Step): boolean {
    if (witness === failed || witness.health.verdict) return false;
    if (step === 'resolve') return isInDns(witness) && witness.hostname !== failed.hostname;
    return !this.silent.has(witness) && this.needs.hosts.owns(witness);
  }

  private async tryEach(witnesses: Host[], step: Step): Promise<NetworkState> {
    const { network } = this.needs;
    for (const witness of witnesses) {
      if (step === 'resolve' && (await network.resolvesAfresh(witness.hostname))) return 'works';
      if (step === 'connect' && (await network.connects(witness.address, witness.origin))) return 'works';
      if (step === 'ask' && (await this.ping(witness))) return 'works';
    }
    return 'down';
  }
}
