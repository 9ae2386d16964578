// Queues very many URLs at once, in the way that suits each database.
import type { BandIndex } from './bands.ts';
import type { Discovery } from './batch.ts';
import { applyChanges } from './commit.ts';
import { breathe, type Database } from './database.ts';
import { OUTSIDER } from './ledger.ts';

/** Few enough that their rows fit the CPU's cache, and die young. */
const AT_ONCE_IN_SQLITE = 500;
/** Many, since each statement is a round trip; but running nodes wait for the hosts that a transaction has locked. */
const AT_ONCE_IN_POSTGRES = 8000;

function* inParts<Item>(items: Iterable<Item>, size: number): Generator<Item[]> {
  let part: Item[] = [];
  for (const item of items) {
    if (part.push(item) < size) continue;
    yield part;
    part = [];
  }
  if (part.length > 0) yield part;
}

/** A stop may leave some of them queued, and queueing those again does no harm. It is fastest if they come roughly by origin. */
export async function queueInBulk(database: Database, bands: BandIndex, all: Iterable<Discovery>, now: number): Promise<void> {
  if (database.dialect === 'postgres') {
    for (const discoveries of inParts(all, AT_ONCE_IN_POSTGRES)) {
      await database.transaction((sql) => applyChanges(sql, bands, { discoveries }, OUTSIDER, now));
    }
    return;
  }
  // One transaction writes each page once for all parts. SQLite has no deadlocks, so it never needs `all` a second time.
  await database.transaction(async (sql) => {
    for (const discoveries of inParts(all, AT_ONCE_IN_SQLITE)) {
      await applyChanges(sql, bands, { discoveries }, OUTSIDER, now);
      await breathe();
    }
  });
}
