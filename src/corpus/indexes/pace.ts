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
