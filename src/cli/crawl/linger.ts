import { setTimeout as sleep } from 'node:timers/promises';
import type { Server } from '../../server/index.ts';
import { interruption } from '../interruption.ts';
import { tell } from '../output.ts';

/** A script is held up no longer than this by a tab that someone has left open. */
const WITHOUT_TERMINAL = 60_000;

/** Keeps the dashboard of a crawl that has ended, for as long as it is open or runs a crawl of its own. */
export async function linger(server: Server): Promise<void> {
  if (!server.isWatched()) return;
  const until = process.stderr.isTTY ? Number.POSITIVE_INFINITY : performance.now() + WITHOUT_TERMINAL;
  tell(`The dashboard stays until its tab is closed${process.stderr.isTTY ? '' : ', for a minute at most'}. Press Ctrl-C to leave now.`);
  const interrupted = interruption();
  const isWanted = (): boolean => server.isCrawling() || (server.isWatched() && performance.now() < until);
  while (isWanted() && !interrupted.aborted) await sleep(100);
}
