import type dns from 'node:dns/promises';
import net from 'node:net';
import { requireLazily } from '../base/built.ts';
import { codeOf, messageOf, UsageError } from '../base/errors.ts';
import { RecentMap } from '../base/recent-map.ts';
import { FetchError, stopped } from './errors.ts';
import { isLoopbackName } from './guard.ts';
import { ipv4First, readHostsFile, SYSTEM_HOSTS_FILE } from './hosts-file.ts';

export interface ResolverOptions {
  /** `IP[:PORT]` each. With none, the system's servers are asked. */
  servers: string[];
  timeout: number;
  hostsFile?: string;
}

export interface Resolution {
  addresses: string[];
  /** On the clock of `Date.now()`. */
  expires: number;
}

const MIN_TTL = 1000;
const MAX_TTL = 3_600_000;
/** For names that do not exist, and for answers that come with no TTL. */
const DEFAULT_TTL = 60_000;
const MAX_TIMEOUT = 15_000;
const CACHE_SIZE = 20_000;
/** More questions at once overflow a socket's buffer, and each lost packet costs a timeout. */
const MAX_LOOKUPS = 128;

/** Names that only the system may know, through search domains, mDNS or a VPN. */
const INTRANET_NAME = /^[^.]+$|\.(?:local|internal|lan|corp|home|svc)$/;
const NO_SUCH_NAME = new Set(['ENOTFOUND', 'ENODATA', 'EBADNAME']);
const FAILURES: Record<string, string> = {
  ETIMEOUT: 'the name server did not answer',
  ESERVFAIL: 'the name server failed',
  EREFUSED: 'the name server refused to answer',
  ECONNREFUSED: 'the name server could not be reached',
};

const loadDns = (): typeof dns => requireLazily('node:dns/promises');

function checkServer(server: string): void {
  const [, bracketed, plain, port = '53'] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(server) ?? [];
  if (net.isIP(bracketed ?? plain ?? server) && Number(port) > 0 && Number(port) < 65536) return;
  throw new UsageError(`--dns takes an IP address with an optional port, such as 192.0.2.53 or [::1]:5353, not "${server}".`);
}

/** Asks name servers directly, because `dns.lookup` blocks the thread pool that file writes need and tells no TTL. */
export class Resolver {
  /** No addresses means that the name does not exist. */
  private readonly cache = new RecentMap<string, Resolution>(CACHE_SIZE);
  private readonly pending = new Map<string, Promise<Resolution>>();
  private readonly waiting = new Set<() => void>();
  private running = 0;
  private closed = false;
  private hosts: Map<string, string[]> | undefined;
  private channel: dns.Resolver | undefined;

  constructor(private readonly options: ResolverOptions) {
    options.servers.forEach(checkServer);
  }

  async resolve(hostname: string): Promise<Resolution> {
    const name = hostname.toLowerCase().replace(/^\[|[\].]$/g, '');
    const known = this.knownLocally(name);
    if (known) return { addresses: known, expires: Date.now() + MAX_TTL };
    const cached = this.cache.get(name);
    const resolution = cached && cached.expires > Date.now() ? cached : await (this.pending.get(name) ?? this.startLookup(name));
    if (resolution.addresses.length === 0) throw new FetchError('dns', `${name} has no address in DNS`, { retryable: false });
    return resolution;
  }

  close(): void {
    this.closed = true;
    this.channel?.cancel();
  }

  private knownLocally(name: string): string[] | undefined {
    if (net.isIPv4(name) || (name.includes(':') && net.isIPv6(name))) return [name];
    this.hosts ??= readHostsFile(this.options.hostsFile ?? SYSTEM_HOSTS_FILE);
    return this.hosts.get(name) ?? (isLoopbackName(name) ? ['127.0.0.1', '::1'] : undefined);
  }

  private startLookup(name: string): Promise<Resolution> {
    const lookup = this.lookUpInTurn(name).finally(() => this.pending.delete(name));
    this.pending.set(name, lookup);
    return lookup;
  }

  private async lookUpInTurn(name: string): Promise<Resolution> {
    if (this.running < MAX_LOOKUPS) this.running++;
    else await new Promise<void>((resume) => this.waiting.add(resume));
    let timer: NodeJS.Timeout | undefined;
    try {
      const overdue = new Promise<never>((_, reject) => {
        timer = setTimeout(reject, Math.min(this.options.timeout, MAX_TIMEOUT), { code: 'ETIMEOUT' });
      });
      const resolution = await Promise.race([this.lookUp(name), overdue]);
      this.cache.set(name, resolution);
      return resolution;
    } catch (error) {
      if (this.closed) throw stopped();
      throw new FetchError('dns', `${name} could not be looked up: ${FAILURES[codeOf(error) ?? ''] ?? messageOf(error)}`);
    } finally {
      clearTimeout(timer);
      const [next] = this.waiting;
      if (this.waiting.delete(next)) next();
      else this.running--;
    }
  }

  private async lookUp(name: string): Promise<Resolution> {
    if (this.closed) throw stopped();
    try {
      return await (this.options.servers.length === 0 && INTRANET_NAME.test(name) ? this.askSystem(name) : this.askServers(name));
    } catch (error) {
      if (!NO_SUCH_NAME.has(codeOf(error) ?? '')) throw error;
      return { addresses: [], expires: Date.now() + DEFAULT_TTL };
    }
  }

  private async askServers(name: string): Promise<Resolution> {
    this.channel ??= this.openChannel();
    const channel = this.channel;
    let records = await channel.resolve4(name, { ttl: true }).catch((error) => (codeOf(error) === 'ENODATA' ? [] : Promise.reject(error)));
    if (records.length === 0 && !this.closed) records = await channel.resolve6(name, { ttl: true });
    const ttl = Math.min(MAX_TTL, ...records.map((record) => record.ttl * 1000));
    return { addresses: records.map((record) => record.address), expires: Date.now() + Math.max(MIN_TTL, ttl) };
  }

  private async askSystem(name: string): Promise<Resolution> {
    const records = await loadDns().lookup(name, { all: true });
    return { addresses: ipv4First(records.map((record) => record.address)), expires: Date.now() + DEFAULT_TTL };
  }

  private openChannel(): dns.Resolver {
    const channel = new (loadDns().Resolver)({ timeout: Math.ceil(Math.min(this.options.timeout / 4, 2000)), tries: 4 });
    if (this.options.servers.length > 0) channel.setServers(this.options.servers);
    return channel;
  }
}
