// Indexes may be built in the process that serves the dashboard or runs the crawl, so long loops take turns with the event loop.
import { setImmediate } from 'node:timers/promises';

const TURN_MILLISECONDS = 20;
let turnBegan = 0;

export async function giveWay(): Promise<void> {
  if (performance.now() - turnBegan < TURN_MILLISECONDS) return;
  await setImmediate();
  turnBegan = performance.now();
}

/** Calls `visit` for each item, giving way now and then. */
export async function forEachPaced<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % 256 === 0) await giveWay();
  }
}

const UNDER_WAY = 16;

/** Yields each item with its result, in order. Several are under way at once, which hides the distance to a bucket or a thread. */
export async function* overlapping<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>): AsyncGenerator<[Item, Result]> {
  const underWay: Promise<Result>[] = [];
  try {
    for (let done = 0; done < items.length; done++) {
      for (const item of items.slice(done + underWay.length, done + UNDER_WAY)) {
        underWay.push(work(item));
        // A failure is thrown when its turn comes.
        underWay[underWay.length - 1].catch(() => {});
      }
      yield [items[done], await underWay[0]];
      underWay.shift();
      await giveWay();
    }
  } finally {
    await Promise.allSettled(underWay);
  }
}
