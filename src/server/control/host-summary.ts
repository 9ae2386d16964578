import { type UrlGroup, urlGroupsOf } from '../../store/hosts.ts';
import type { HostStatus } from '../../store/reader.ts';
import type { Store } from '../../store/store.ts';
import type { HostSummary, Mishap } from './shapes.ts';

/** The URLs that are read for one slice of the list, the smallest hosts first. */
const MOST_URLS_READ = 300_000;
/** Of a host beyond that, these show what goes wrong. */
const SAMPLE = 1000;

const total = (groups: UrlGroup[]): number => groups.reduce((sum, { count }) => sum + count, 0);

function mishapOf(groups: UrlGroup[]): Mishap | null {
  const [commonest] = groups.toSorted((a, b) => b.count - a.count);
  return commonest?.reason ? { count: total(groups), reason: commonest.reason, detail: commonest.detail } : null;
}

function summaryOf(host: HostStatus, groups: UrlGroup[], isWhole: boolean): HostSummary {
  const pages = groups.filter(({ kind }) => kind === 'page');
  const [queued, fetched] = ['queued', 'fetched'].map((wanted) => total(pages.filter(({ state }) => state === wanted)));
  const others = (wanted: string): number => total(groups.filter(({ kind, state }) => kind !== 'page' && state === wanted));
  // A host that is only linked to has no pages, and what became of its links then speaks for it.
  const telling = pages.length > 0 ? pages : groups;
  return {
    ...host,
    ...(isWhole ? { queued, fetched, others: { queued: others('queued'), fetched: others('fetched') } } : { others: null }),
    retrying: mishapOf(groups.filter(({ isDue, reason }) => isDue && reason !== null)),
    failed: mishapOf(telling.filter(({ state }) => state === 'failed')),
    skipped: mishapOf(telling.filter(({ state }) => state === 'skipped')),
  };
}

export async function summariesOf({ database }: Store, hosts: HostStatus[]): Promise<HostSummary[]> {
  const sizeOf = ({ queued, fetched }: HostStatus): number => queued + fetched;
  const summaries = new Map<HostStatus, HostSummary>();
  let left = MOST_URLS_READ;
  for (const host of hosts.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    const limit = sizeOf(host) < left ? Math.max(SAMPLE, left) : SAMPLE;
    const groups = await urlGroupsOf(database, host.origin, limit);
    left -= total(groups);
    summaries.set(host, summaryOf(host, groups, total(groups) < limit));
  }
  return hosts.map((host) => summaries.get(host) as HostSummary);
}
