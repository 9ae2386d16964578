import { hostname } from 'node:os';
import { fileNumber } from '../../archive/writer.ts';
import { systemClock } from '../../base/clock.ts';
import { type Lease, soleLease } from '../../cluster/lease.ts';
import type { OpenCrawl } from '../../corpus/open.ts';
import { Bookmark } from '../../store/bookmark.ts';
import { followClock } from '../../store/clock.ts';
import type { Settings } from '../options/table.ts';

/** A run's right to fetch and to write, and how to give it up once nothing is in flight. */
export interface HeldLease {
  lease: Lease;
  firstFile: number;
  leave(clean: boolean): Promise<void>;
}

async function acquireAlone({ dir, store, files }: OpenCrawl, loggedInAt: number, notify: (message: string) => void): Promise<HeldLease> {
  await Bookmark.recover(dir, store);
  const writer = await store.claimOnlyWriter(systemClock.now());
  await followClock(store.database, systemClock.now());
  // After a crash the last response may have come a moment ago, so the delays are waited out from now.
  const stopped = (await store.recall<number | 'running'>('stopped')) ?? 0;
  const lease = soleLease(
    store.crawlId,
    writer,
    Math.max(loggedInAt, stopped === 'running' ? systemClock.now() : Math.min(stopped, systemClock.now())),
  );
  await store.remember('stopped', 'running');

  const committed = await store.files();
  for (const note of await files.recover(lease.prefix, committed)) notify(note);
  return {
    lease,
    firstFile: 1 + committed.reduce((last, { name }) => Math.max(last, fileNumber(name, lease.prefix) ?? 0), 0),
    async leave(clean) {
      if (clean) await store.remember('stopped', systemClock.now());
      else await files.recover(lease.prefix, await store.files());
    },
  };
}

export async function acquireLease(
  crawl: OpenCrawl,
  settings: Settings,
  loggedInAt: number,
  notify: (message: string) => void,
): Promise<HeldLease> {
  if (crawl.store.database.dialect === 'sqlite') return acquireAlone(crawl, loggedInAt, notify);
  const { Membership } = await import('../../cluster/membership.ts');
  const lease = await Membership.join(crawl.store, crawl.files, {
    name: settings.node ?? `${hostname()}:${process.pid}`,
    lease: settings.lease,
    loggedInAt,
  });
  return { lease, firstFile: 1, leave: () => lease.leave() };
}
