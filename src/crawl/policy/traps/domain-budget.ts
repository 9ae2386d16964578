import { hashText } from '../../../base/hash.ts';
import { RecentMap } from '../../../base/recent-map.ts';
import { hostnameOf } from '../../../store/rows.ts';
import { registeredDomain } from '../../../url/domain.ts';
import { FIRST_PAGES } from '../../fingerprint/memory.ts';

interface Domain {
  name: string;
  /** Short hashes of the other domains that link to this one. */
  linkers: number[];
  /** Hosts admitted on the budget. */
  spent: number;
  /** Hosts that a hub listed, which cost nothing. */
  listed: number;
  /** Up for a host that shows nothing its siblings had not, down for one that does. */
  barren: number;
}
type Saved = [spent: number, listed: number, barren: number, ...linkers: number[]];

// A host's entry: flags, and a count of its first pages.
const PAGE_COUNT = 0x0f;
const LINKED = 0x10;
const HUB = 0x20;
const LISTED = 0x40;
const ADMITTED = 0x80;
const FRESH = 0x100;
/** A host that comes up with no link noted was queued before a restart, or long ago. */
const PAID_FOR = LINKED | ADMITTED;

const MOST_LINKERS = 32;
const HOSTS = { atFirst: 2000, forEachLinker: 1000, forEachListed: 2 };
const BARREN_HOSTS = { atFirst: 100, forEachLinker: 20 };
const FRESH_CREDIT = 3;
const MOST_CREDIT = 100;

/**
 * Ends endless subdomains and link farms. Their hosts are known only from each other, whereas a real site's are listed by a hub: a
 * seed, or a domain's main host. Hosts that no hub lists draw on a budget, which grows with the other domains that link to theirs.
 */
export class DomainBudget {
  private readonly hosts = new RecentMap<number, number>(2 ** 17);
  private readonly names = new RecentMap<string, string>(4096);
  private readonly domains = new RecentMap<string, Domain>(16_384);
  private readonly changed = new Map<string, Domain>();

  noteLink(fromOrigin: string, toOrigin: string): void {
    const [from, to] = [keyOf(fromOrigin), keyOf(toOrigin)];
    const source = this.nameOf(fromOrigin);
    let fromEntry = this.hosts.get(from) ?? 0;
    if ((fromEntry & (LINKED | HUB)) === 0 || isMainHost(fromOrigin, source)) fromEntry |= HUB;
    this.hosts.set(from, fromEntry);
    this.hosts.set(to, (this.hosts.get(to) ?? 0) | (fromEntry & HUB ? LINKED | LISTED : LINKED));

    if (source === this.nameOf(toOrigin)) return;
    const domain = this.domainOf(toOrigin);
    const linker = hashText(source) & 0xffff;
    if (domain.linkers.length >= MOST_LINKERS || domain.linkers.includes(linker)) return;
    domain.linkers.push(linker);
    this.changed.set(domain.name, domain);
  }

  /** Takes note of a page fetched. A host is barren until one of its first pages is fresh. */
  record(origin: string, { fresh }: { fresh: boolean }): void {
    const host = keyOf(origin);
    const entry = this.hosts.get(host) ?? 0;
    const pages = entry & PAGE_COUNT;
    if (entry & FRESH || pages >= FIRST_PAGES) return;
    this.hosts.set(host, (entry + 1) | (fresh ? FRESH : 0));
    if (entry & LISTED || (pages > 0 && !fresh)) return;
    const domain = this.domainOf(origin);
    domain.barren = fresh ? Math.max(-MOST_CREDIT, domain.barren - FRESH_CREDIT) : domain.barren + 1;
    this.changed.set(domain.name, domain);
  }

  /** Why the host is not worth a visit, or null. It may be asked again: a host that has not been visited yet can still be refused. */
  admit(origin: string): string | null {
    const host = keyOf(origin);
    const entry = this.hosts.get(host) ?? PAID_FOR;
    if (entry & PAGE_COUNT) return null;
    const domain = this.domainOf(origin);
    const exempt = (entry & LISTED) !== 0 || isMainHost(origin, domain.name);
    const linkers = domain.linkers.length;
    if (!exempt && domain.barren >= BARREN_HOSTS.atFirst + linkers * BARREN_HOSTS.forEachLinker) {
      return `the subdomains of ${domain.name} have stopped bringing new content`;
    }
    if (entry & ADMITTED) {
      this.hosts.set(host, entry);
      return null;
    }
    if (!exempt && domain.spent >= HOSTS.atFirst + linkers * HOSTS.forEachLinker + domain.listed * HOSTS.forEachListed) {
      return `${domain.name} has more subdomains than the links to it justify`;
    }
    domain[exempt ? 'listed' : 'spent']++;
    this.hosts.set(host, entry | ADMITTED);
    this.changed.set(domain.name, domain);
    return null;
  }

  /** From 0 to 1, by how many other domains link to the host's. A domain's own subdomains cost it nothing, and so do not count. */
  importance(origin: string): number {
    return Math.log1p(this.domains.get(this.nameOf(origin))?.linkers.length ?? 0) / Math.log1p(MOST_LINKERS);
  }

  takeChanges(): { domain: string; saved: string }[] {
    const rows = [...this.changed.values()].map(({ name, spent, listed, barren, linkers }) => ({
      domain: name,
      saved: JSON.stringify([spent, listed, barren, ...linkers] satisfies Saved),
    }));
    this.changed.clear();
    return rows;
  }

  load(rows: Iterable<{ domain: string; saved: string }>): void {
    for (const { domain: name, saved } of rows) {
      const [spent, listed, barren, ...linkers]: Saved = JSON.parse(saved);
      this.domains.set(name, { name, spent, listed, barren, linkers });
    }
  }

  private nameOf(origin: string): string {
    return this.names.obtain(origin, () => registeredDomain(hostnameOf(origin)));
  }

  private domainOf(origin: string): Domain {
    return this.domains.obtain(this.nameOf(origin), (name) => ({ name, linkers: [], spent: 0, listed: 0, barren: 0 }));
  }
}

const keyOf = (origin: string): number => hashText(origin) | 0;

function isMainHost(origin: string, domain: string): boolean {
  const hostname = hostnameOf(origin);
  return hostname === domain || hostname === `www.${domain}`;
}
