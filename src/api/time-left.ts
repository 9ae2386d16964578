// A crawl lasts as long as its slowest host, however fast the others make it look.
import type { Settings } from '../crawl/options/table.ts';
import type { HostRow } from '../store/rows.ts';

/** A host's pace is measured over one to two of these. */
const WINDOW = 30_000;
/** Fewer responses than this say less of a host's pace than its delay does. */
const ENOUGH_RESPONSES = 5;

export type BusyHost = Pick<HostRow, 'origin' | 'address' | 'queued' | 'fetched' | 'due' | 'crawlDelay'>;
type Pacing = Pick<Settings, 'delay' | 'ipDelay'>;

interface Mark {
  at: number;
  fetched: number;
}

/** The URLs of a host or an address, which go out one each `interval` once `wait` is over. */
interface Backlog {
  queued: number;
  interval: number;
  wait: number;
}

export class TimeLeft {
  private marks = new Map<string, [older: Mark, newer: Mark]>();
  private hosts: Backlog[] = [];
  private addresses: Backlog[] = [];

  /** To be called every few seconds, with the hosts that have work. */
  observe(hosts: BusyHost[], { delay, ipDelay }: Pacing, now: number): void {
    const addresses = new Map<string, Backlog>();
    this.marks = new Map(hosts.map((host) => [host.origin, this.marksOf(host, now)]));
    this.hosts = hosts.map(({ origin, address, queued, fetched, due, crawlDelay }) => {
      const [since] = this.marks.get(origin) as [Mark, Mark];
      const responses = fetched - since.fetched;
      const wait = Math.max(0, Number(due) - now);
      if (responses >= ENOUGH_RESPONSES) return { queued, wait, interval: (now - since.at) / responses };
      const shared = addresses.get(address ?? origin) ?? { queued: 0, interval: ipDelay ?? delay, wait: 0 };
      addresses.set(address ?? origin, { ...shared, queued: shared.queued + queued });
      return { queued, wait, interval: Math.max(delay, crawlDelay ?? 0, (now - since.at) / (responses + 1)) };
    });
    this.addresses = [...addresses.values()];
  }

  /** The time that a host is made to wait says nothing of its pace. */
  private marksOf({ origin, fetched, due }: BusyHost, now: number): [Mark, Mark] {
    const mark = { at: now, fetched };
    const known = this.marks.get(origin);
    if (!known || Number(due) > now) return [mark, mark];
    return now - known[1].at >= WINDOW ? [known[1], mark] : known;
  }

  /** In milliseconds. `rate` is the whole crawl's pages a second, and `allowed` is what is left of `--max-pages`. */
  estimate({ rate, queued, allowed }: { rate: number; queued: number; allowed: number }): number | null {
    const atThisRate = rate > 0 ? (1000 * Math.min(queued, allowed)) / rate : 0;
    const slowest = Math.max(0, ...[...this.hosts, ...this.addresses].map((one) => one.wait + one.queued * one.interval));
    const pagesAMillisecond = this.hosts.reduce((sum, { interval }) => sum + 1 / interval, 0);
    const toTheLimit = allowed < queued ? allowed / pagesAMillisecond : Number.POSITIVE_INFINITY;
    return allowed > 0 ? Math.round(Math.max(atThisRate, Math.min(slowest, toTheLimit))) || null : null;
  }
}
