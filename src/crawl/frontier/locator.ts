import net from 'node:net';
import type { Clock } from '../../base/clock.ts';
import type { Lease } from '../../cluster/lease.ts';
import { FetchError } from '../../net/errors.ts';
import { isPrivateAddress } from '../../net/guard.ts';
import { partitionOf } from '../../store/rows.ts';
import type { Settings } from '../options/table.ts';
import type { Rules } from '../policy/rules.ts';
import type { Host } from './host.ts';
import type { Hosts } from './hosts.ts';
import type { Journal } from './journal.ts';
import type { Route } from './task.ts';

/** How long a known address is kept while DNS fails, before it is asked again. */
const STALE_ADDRESS_LIFE = 30_000;
const SHORTEST_ADDRESS_LIFE = 1000;

interface Resolution {
  addresses: string[];
  expires: number;
}

export interface NameService {
  resolve(hostname: string): Promise<Resolution>;
  /** The proxy resolves the names of such URLs. */
  proxied(url: string): boolean;
}

interface Needs {
  settings: Settings;
  clock: Clock;
  network: NameService;
  lease: Lease;
  rules: Rules;
  hosts: Hosts;
  journal: Journal;
  notify(topic: string, message: string): void;
}

/** Every node and every twin of a host must pick the same address from the same list, in whatever order it came. */
function preferredOf(addresses: string[]): string | undefined {
  return addresses.filter((address) => address.includes(':') === addresses[0].includes(':')).sort()[0];
}

/** Finds each host's address, which decides whose turn it shares and which node it belongs to. */
export class Locator {
  constructor(private readonly needs: Needs) {}

  routeTo(host: Host): Route {
    const { rules, settings, notify } = this.needs;
    const { origin, hostname } = host;
    const named = rules.isNamed(hostname);
    const anonymous = origin.startsWith('http:') && rules.keepsSecretsFrom(hostname);
    if (anonymous && named)
      notify('http', `Your headers and cookies are not sent to ${origin} in the clear. To allow that, give it as a seed.`);
    return { address: host.dns.addresses.length > 0 ? host.address : null, named, anonymous, allowPrivate: named || settings.allowPrivate };
  }

  /** It has an address, or needs none. */
  isLocated(host: Host): boolean {
    return host.dns.addresses.length > 0 || this.needs.network.proxied(`${host.origin}/`);
  }

  async locate(host: Host): Promise<void> {
    const { dns } = host;
    if (dns.expires > this.needs.clock.now()) return;
    dns.lookup ??= this.lookUp(host).finally(() => {
      dns.lookup = null;
    });
    await dns.lookup;
  }

  /** After a failure to connect. */
  tryNextAddress(host: Host, { reason }: FetchError): void {
    const { addresses } = host.dns;
    if (addresses.length < 2) return;
    // Many machines have an IPv6 address that leads nowhere. It must not use up a host's retries, nor hide why IPv4 failed.
    const lacksIpv6 = reason === 'unreachable' && net.isIPv6(host.address) && net.isIPv4(addresses[0]);
    const inTurn = addresses.map((_, step) => addresses[(addresses.indexOf(host.address) + 1 + step) % addresses.length]);
    if (lacksIpv6) host.dns.addresses = addresses.filter((address) => net.isIPv4(address));
    this.settleAt(host, inTurn.find((address) => host.dns.addresses.includes(address)) as string);
  }

  private async resolve({ origin, hostname, dns }: Host): Promise<Resolution> {
    const { network, clock } = this.needs;
    if (network.proxied(`${origin}/`)) return { addresses: [], expires: Number.POSITIVE_INFINITY };
    try {
      return await network.resolve(hostname);
    } catch (error) {
      const passing = error instanceof FetchError && error.retryable;
      if (!passing || dns.addresses.length === 0) throw error;
      return { addresses: dns.addresses, expires: clock.now() + STALE_ADDRESS_LIFE };
    }
  }

  private async lookUp(host: Host): Promise<void> {
    const { dns } = host;
    const { addresses, expires } = await this.resolve(host);
    // Nodes may be given different addresses for one name. A host that was sent back keeps the other node's, or it would never settle.
    const sentBack = dns.passedOn && net.isIP(host.address) !== 0 && !addresses.includes(host.address);
    const listed = sentBack ? [host.address, ...addresses] : addresses;
    dns.passedOn = false;
    const allowed = this.routeTo(host).allowPrivate ? listed : listed.filter((address) => !isPrivateAddress(address));
    if (allowed.length === 0 && addresses.length > 0) {
      const message = `${host.hostname} is at the private address ${addresses[0]}; --allow-private lets it through`;
      throw new FetchError('private', message, { retryable: false });
    }
    dns.addresses = allowed;
    dns.expires = Math.max(expires, this.needs.clock.now() + SHORTEST_ADDRESS_LIFE);
    this.settleAt(host, allowed.includes(host.address) ? host.address : (preferredOf(allowed) ?? host.hostname));
  }

  private settleAt(host: Host, address: string): void {
    const { hosts, lease } = this.needs;
    // Only a host's owner moves its row. A host that came here for a side request alone has no row of ours.
    const movesRow = address !== host.address && hosts.owns(host) && host.id !== 0;
    hosts.move(host, address, partitionOf(address));
    if (movesRow) this.recordMove(host);
    if (hosts.owns(host)) {
      hosts.politeness.assumeResponseAt(host, lease.heldSince(host.partition));
      return;
    }
    // Should the host come back, its metadata is read again and its delays are waited out.
    host.dns.expires = 0;
    host.dns.passedOn = movesRow;
    host.metadataLoaded = false;
    hosts.drop(host);
  }

  private recordMove(host: Host): void {
    const { hosts, journal, clock, settings } = this.needs;
    journal.changeHost(host, { address: host.address, part: host.partition });
    if (hosts.owns(host) || !host.health.hasAnswered) return;
    const afterFlights = host.inFlight > 0 ? clock.now() + settings.timeout + settings.delay : 0;
    journal.changeHost(host, { notBefore: Math.ceil(Math.max(hosts.politeness.freeAt(host), afterFlights)) });
  }
}
