import fs from 'node:fs';

/** Node's own, the store, the archive, DNS, the threads and the browser. */
const OTHER_FILES = 96;
const FEWEST_SOCKETS = 4;

let limit: number | undefined;

function readLimit(): number {
  try {
    const files = /^Max open files\s+(\d+)/m.exec(fs.readFileSync('/proc/self/limits', 'latin1'))?.[1];
    return files ? Number(files) : Number.POSITIVE_INFINITY;
  } catch {
    // Only Linux has the file. Elsewhere Node raises the limit at its start to many thousands.
    return Number.POSITIVE_INFINITY;
  }
}

/** How many files and sockets this process may have open. */
export function openFileLimit(): number {
  limit ??= readLimit();
  return limit;
}

export function mostIdleSockets(): number {
  return Math.floor(openFileLimit() / 4);
}

export function mostBusySockets(): number {
  return Math.max(FEWEST_SOCKETS, Math.floor(openFileLimit() * 0.75) - OTHER_FILES);
}
