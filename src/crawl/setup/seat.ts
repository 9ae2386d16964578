import { hostname } from 'node:os';
import { fileNumber } from '../../archive/writer.ts';
import { soleTenure, type Tenure } from '../../cluster/tenure.ts';
import type { OpenCrawl } from '../../corpus/open.ts';
import type { Settings } from '../options/table.ts';

/** A run's right to fetch and to write, and how to give it up once nothing is in flight. */
export interface Seat {
  tenure: Tenure;
  firstFile: number;
  leave(clean: boolean): Promise<void>;
}

async function sitAlone({ store, files }: OpenCrawl, loggedInAt: number, notify: (message: string) => void): Promise<Seat> {
  const writer = await store.claimOnlyWriter(Date.now());
  // After a crash the last response may have come a moment ago, so the delays are waited out from now.
  const stopped = (await store.recall<number | 'running'>('stopped')) ?? 0;
  const tenure = soleTenure(store.crawlId, writer, Math.max(loggedInAt, stopped === 'running' ? Date.now() : stopped));
  await store.remember('stopped', 'running');

  const committed = await store.files();
  for (const note of await files.recover(tenure.prefix, committed)) notify(note);
  return {
    tenure,
    firstFile: 1 + committed.reduce((last, { name }) => Math.max(last, fileNumber(name, tenure.prefix) ?? 0), 0),
    async leave(clean) {
      if (clean) await store.remember('stopped', Date.now());
      else await files.recover(tenure.prefix, await store.files());
    },
  };
}

export async function takeSeat(crawl: OpenCrawl, settings: Settings, loggedInAt: number, notify: (message: string) => void): Promise<Seat> {
  if (crawl.store.database.dialect === 'sqlite') return sitAlone(crawl, loggedInAt, notify);
  const { Membership } = await import('../../cluster/membership.ts');
  const tenure = await Membership.join(crawl.store, crawl.files, {
    name: settings.node ?? `${hostname()}:${process.pid}`,
    lease: settings.lease,
    loggedInAt,
  });
  return { tenure, firstFile: 1, leave: () => tenure.leave() };
}
