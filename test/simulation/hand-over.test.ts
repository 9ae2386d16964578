// Two nodes share one store, and their partitions are dealt again and again while requests are in flight.
import { expect } from 'vitest';
import { hashText } from '../../src/base/hash.ts';
import { PARTITIONS } from '../../src/store/rows.ts';
import { claimWriter } from '../../src/store/writers.ts';
import { expectWhole, inSchedules, newCrawl, passTime, runLoop, someLimits } from './simulation.ts';

const EVERY_PARTITION = Array.from({ length: PARTITIONS }, (_, partition) => partition);

/** Leases as the roster gives them: a partition passes to its next owner some time after the last has released it. */
async function twoLeases({ store, clock, random }) {
  let deal = 0;
  const targetOf = (partition) => leases[hashText(`${partition}`, deal) % 2];
  const grant = (partitions, freedAt) => {
    for (const partition of partitions) targetOf(partition).held.set(partition, freedAt);
    for (const lease of leases) lease.revision++;
  };
  const leaseOf = async (id) => {
    const [held, draining] = [new Map(), new Set()];
    return {
      held,
      draining,
      writer: await claimWriter(store.database, id, clock.now()),
      prefix: `node${id}`,
      nodes: 2,
      revision: 0,
      partitions: () => [...held.keys()],
      holds: (partition) => held.has(partition),
      heldSince: (partition) => held.get(partition),
      maySend: () => true,
      leaving: () => [...draining],
      release(partitions) {
        const freedAt = clock.now();
        for (const partition of partitions) draining.delete(partition);
        if (partitions.length > 0) clock.at(freedAt + random.below(100), () => grant(partitions, freedAt));
      },
      check() {},
    };
  };
  const leases = [await leaseOf(0), await leaseOf(1)];
  const dealAgain = () => {
    deal++;
    for (const lease of leases) {
      for (const partition of lease.partitions().filter((one) => targetOf(one) !== lease)) {
        lease.held.delete(partition);
        lease.draining.add(partition);
      }
      lease.revision++;
    }
    if (deal < 8) clock.at(clock.now() + 50 + random.below(900), dealAgain);
  };
  grant(EVERY_PARTITION, 0);
  clock.at(clock.now() + random.below(500), dealAgain);
  return leases;
}

inSchedules(40, 'hands hosts between nodes with no page lost or fetched twice, and no pause cut short', async (random) => {
  const crawl = await newCrawl(random, someLimits(random));
  const leases = await twoLeases(crawl);
  const endings = await passTime(crawl, Promise.all(leases.map((lease) => runLoop(crawl, { lease }))));
  for (const ending of endings) expect(['done', 'limit']).toContain(ending);
  await expectWhole(crawl);
});
