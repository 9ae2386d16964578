// An agent pays for every character that it is given, so each answer has a bounded size and says how to get the rest.
import { setTimeout as sleep } from 'node:timers/promises';

/** In characters. */
export const LONGEST_ANSWER = 16_000;
const LONGEST_LABEL = 200;
/** Clients commonly give up on a call after a minute. */
export const PATIENCE = 25_000;

/** A title or a link's text, on one line. */
export function label(text: string): string {
  const line = text.slice(0, 2 * LONGEST_LABEL).replace(/[\s\p{Cc}]+/gu, ' ');
  return line.length <= LONGEST_LABEL ? line : `${line.slice(0, LONGEST_LABEL).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** The first of the lines that fit, and at least one. */
export function fitting(lines: string[], room: number): string[] {
  let length = 0;
  const tooMany = lines.findIndex((line) => {
    length += line.length + 1;
    return length > room;
  });
  return tooMany < 0 ? lines : lines.slice(0, Math.max(1, tooMany));
}

/** Undefined if the work takes longer. It goes on all the same. */
export async function within<Value>(milliseconds: number, work: Promise<Value>): Promise<Value | undefined> {
  const done = new AbortController();
  try {
    return await Promise.race([work, sleep(milliseconds, undefined, { signal: done.signal })]);
  } finally {
    done.abort();
  }
}
