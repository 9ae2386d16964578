import { processLimit } from '../base/process-limit.ts';

/** Node's own, the store, the archive, DNS, the threads and the browser. */
const OTHER_FILES = 96;
const FEWEST_SOCKETS = 4;

let limit: number | undefined;

/** How many files and sockets this process may have open. */
export function openFileLimit(): number {
  limit ??= processLimit('open files');
  return limit;
}

export function mostIdleSockets(): number {
  return Math.floor(openFileLimit() / 4);
}

export function mostBusySockets(): number {
  return Math.max(FEWEST_SOCKETS, Math.floor(openFileLimit() * 0.75) - OTHER_FILES);
}
