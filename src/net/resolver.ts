import type { RecordWithTtl } from 'node:dns';
import type dns from 'node:dns/promises';
import net from 'node:net';
import { requireLazily } from '../base/built.ts';
import { systemClock } from '../base/clock.ts';
import { codeOf, messageOf, UsageError } from '../base/errors.ts';
import { RecentMap } from '../base/recent-map.ts';
import { FetchError, stopped } from './errors.ts';
import { inDiallingOrder, ownFamilies } from './families.ts';
import { isLoopbackName } from './guard.ts';
import { readHostsFile, SYSTEM_HOSTS_FILE } from './hosts-file.ts';

export interface ResolverOptions {
  /** `IP[:PORT]` each. With none, the system's servers are asked. */
  servers: string[];
  timeout: number;
  hostsFile?: string;
}

export interface Resolution {
  addresses: string[];
  /** On `systemClock`. */
  expires: number;
}

const MIN_TTL = 1000;
const MAX_TTL = 3_600_000;
/** For names that do not exist, and for answers that come with no TTL. */
const DEFAULT_TTL = 60_000;
const MAX_TIMEOUT = 15_000;
const CACHE_SIZE = 20_000;
/** More questions at once overflow a socket's buffer, and each lost packet costs a timeout. A lookup asks up to two. */
const MAX_LOOKUPS = 100;
/** Some name servers drop the question for one family. Once the other has its addresses, it is given this much longer. */
const SECOND_ANSWER_WAIT = 200;
/** The system's resolver takes two questions at a time. A list of dead names must not keep every lookup waiting for it. */
const MAX_SECOND_OPINIONS = 32;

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

/** An alias with no address behind it gives an empty answer, and not an error. */
function someRecords(records: RecordWithTtl[]): RecordWithTtl[] {
  if (records.length === 0) throw Object.assign(new Error('no records'), { code: 'ENODATA' });
  return records;
}

/** Fails only if neither family has records, and then with the cause that a retry might cure, if there is one. */
async function bothFamilies(ipv4: Promise<RecordWithTtl[]>, ipv6: Promise<RecordWithTtl[]>): Promise<RecordWithTtl[]> {
  const records: RecordWithTtl[] = [];
  const answers = [ipv4, ipv6].map(async (question) => records.push(...(await question)));
  // Some servers deny the whole name when it merely has no IPv6 address (RFC 4074), so only the other denial counts as an answer.
  const denial = ipv4.catch((error) => (codeOf(error) === 'ENOTFOUND' ? [] : Promise.reject(error)));
  await Promise.any([...answers, denial]).catch(({ errors }: AggregateError) => {
    throw errors.find((error) => !NO_SUCH_NAME.has(codeOf(error) ?? '')) ?? errors[0];
  });
  await new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, SECOND_ANSWER_WAIT);
    void Promise.allSettled(answers).then(() => resolve(clearTimeout(timer)));
  });
  return someRecords(records);
}

const plainName = (hostname: string): string => hostname.toLowerCase().replace(/^\[|[\].]$/g, '');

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
  private secondOpinions = 0;
  private closed = false;
  private hosts: Map<string, string[]> | undefined;
  private channel: dns.Resolver | undefined;
  /** For `resolvesAfresh`, with the names that it has been asked. */
  private spare: { channel: dns.Resolver; asked: Set<string> } | undefined;
  /** Those that await an answer, which `close` must cancel. */
  private readonly questions = new Set<{ channel: dns.Resolver }>();

  constructor(private readonly options: ResolverOptions) {
    options.servers.forEach(checkServer);
  }

  async resolve(hostname: string): Promise<Resolution> {
    const name = plainName(hostname);
    const known = this.knownLocally(name);
    if (known) return { addresses: known, expires: systemClock.now() + MAX_TTL };
    const cached = this.cache.get(name);
    const resolution = cached && cached.expires > systemClock.now() ? cached : await (this.pending.get(name) ?? this.startLookup(name));
    if (resolution.addresses.length === 0) throw new FetchError('dns', `${name} has no address in DNS`, { retryable: false });
    return resolution;
  }

  /** Asks again, whatever the cache holds. Only an address is remembered, since a denial may come from an outage. */
  async resolvesAfresh(hostname: string): Promise<boolean> {
    const name = plainName(hostname);
    if (this.knownLocally(name)) return true;
    const resolution = await this.lookUpInTurn(name, true).catch(() => null);
    if (!resolution?.addresses.length) return false;
    this.cache.set(name, resolution);
    return true;
  }

  close(): void {
    this.closed = true;
    for (const { channel } of this.questions) channel.cancel();
  }

  private knownLocally(name: string): string[] | undefined {
    if (net.isIPv4(name) || (name.includes(':') && net.isIPv6(name))) return [name];
    this.hosts ??= readHostsFile(this.options.hostsFile ?? SYSTEM_HOSTS_FILE);
    const listed = this.hosts.get(name);
    if (listed) return isLoopbackName(name) ? listed : inDiallingOrder(listed, ownFamilies());
    return isLoopbackName(name) ? ['127.0.0.1', '::1'] : undefined;
  }

  private startLookup(name: string): Promise<Resolution> {
    const lookup = this.lookUpInTurn(name)
      .then((resolution) => {
        this.cache.set(name, resolution);
        return resolution;
      })
      .finally(() => this.pending.delete(name));
    this.pending.set(name, lookup);
    return lookup;
  }

  private async lookUpInTurn(name: string, afresh = false): Promise<Resolution> {
    if (this.running < MAX_LOOKUPS) this.running++;
    else await new Promise<void>((resume) => this.waiting.add(resume));
    let timer: NodeJS.Timeout | undefined;
    try {
      const overdue = new Promise<never>((_, reject) => {
        timer = setTimeout(reject, Math.min(this.options.timeout, MAX_TIMEOUT), { code: 'ETIMEOUT' });
      });
      return await Promise.race([this.lookUp(name, afresh), overdue]);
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

  private async lookUp(name: string, afresh: boolean): Promise<Resolution> {
    if (this.closed) throw stopped();
    try {
      if (this.options.servers.length > 0) return await this.askServers(name, afresh);
      if (INTRANET_NAME.test(name)) return await this.askSystem(name);
      return await this.askServers(name, afresh).catch((error) => this.secondOpinion(name, error));
    } catch (error) {
      if (!NO_SUCH_NAME.has(codeOf(error) ?? '')) throw error;
      return { addresses: [], expires: systemClock.now() + DEFAULT_TTL };
    }
  }

  /** Some releases of Node, such as 20.19 and 22.12, keep a cache in each channel. So none is asked afresh for one name twice. */
  private channelFor(name: string, afresh: boolean): dns.Resolver {
    this.channel ??= this.openChannel();
    if (!afresh) return this.channel;
    if (!this.spare || this.spare.asked.has(name)) this.spare = { channel: this.openChannel(), asked: new Set() };
    this.spare.asked.add(name);
    return this.spare.channel;
  }

  private async askServers(name: string, afresh: boolean): Promise<Resolution> {
    const channel = this.channelFor(name, afresh);
    const ask = async (type: 'resolve4' | 'resolve6'): Promise<RecordWithTtl[]> => {
      const question = { channel };
      this.questions.add(question);
      return someRecords(await channel[type](name, { ttl: true }).finally(() => this.questions.delete(question)));
    };
    const own = ownFamilies();
    // With only IPv4, the other question serves just to tell a host that is out of reach from one that does not exist.
    const records = await (own.ipv4 && !own.ipv6
      ? ask('resolve4').catch((error) => (codeOf(error) === 'ENODATA' && !this.closed ? ask('resolve6') : Promise.reject(error)))
      : bothFamilies(ask('resolve4'), ask('resolve6')));
    const ttl = Math.min(MAX_TTL, ...records.map((record) => record.ttl * 1000));
    const addresses = records.map((record) => record.address);
    return { addresses: inDiallingOrder(addresses, own), expires: systemClock.now() + Math.max(MIN_TTL, ttl) };
  }

  /** A VPN or a search domain may give the system a name that its name servers deny. If not, their `verdict` stands. */
  private async secondOpinion(name: string, verdict: unknown): Promise<Resolution> {
    if (this.closed || this.secondOpinions === MAX_SECOND_OPINIONS) throw verdict;
    this.secondOpinions++;
    try {
      return await this.askSystem(name);
    } catch {
      throw verdict;
    } finally {
      this.secondOpinions--;
    }
  }

  private async askSystem(name: string): Promise<Resolution> {
    const records = await loadDns().lookup(name, { all: true });
    return {
      addresses: inDiallingOrder([...new Set(records.map((record) => record.address))], ownFamilies()),
      expires: systemClock.now() + DEFAULT_TTL,
    };
  }

  private openChannel(): dns.Resolver {
    const channel = new (loadDns().Resolver)({ timeout: Math.ceil(Math.min(this.options.timeout / 4, 2000)), tries: 4 });
    if (this.options.servers.length > 0) channel.setServers(this.options.servers);
    return channel;
  }
}
