import fs from 'node:fs';

/** A limit that `ulimit` sets, by its name in Linux. Infinite if there is none. */
export function processLimit(name: 'open files' | 'address space'): number {
  try {
    const limit = new RegExp(`^Max ${name}\\s+(\\d+)`, 'm').exec(fs.readFileSync('/proc/self/limits', 'latin1'))?.[1];
    return limit ? Number(limit) : Number.POSITIVE_INFINITY;
  } catch {
    // Only Linux has the file. Elsewhere Node raises the limit on open files at its start to many thousands.
    return Number.POSITIVE_INFINITY;
  }
}
