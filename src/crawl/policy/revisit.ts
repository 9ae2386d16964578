// When to look at a page again. Changes are taken to arrive at random, at a rate that is estimated from the page's own visits.

/** When the page was last visited, for how long it has been watched, and how many changes that time is thought to hold. */
export type History = [visitedAt: number, watched: number, changes: number];

export interface Revisit {
  now: number;
  changed: boolean;
  /** The shortest and the longest interval, in milliseconds. */
  min: number;
  max: number;
  /** From a sitemap, a feed or a header. They count at the first visit only: after that the page speaks for itself. */
  lastModified?: number | null;
  changeEvery?: number | null;
  /** From 0 to 1. The most important pages are visited twice as often. */
  importance?: number;
}

/** Each change fades what came before, so that a page whose habits change is soon seen for what it now is. */
const FADE = 0.85;
const MOST_CHANGES_A_VISIT = 4;
/** Half a change is assumed, so that a page that has never changed still has a rate. */
const ASSUMED_CHANGES = 0.5;
/** A page is visited at most about this often for each change that is expected. */
const MOST_VISITS_A_CHANGE = 40;

const timeBetweenChanges = (watched: number, changes: number): number => watched / (changes + ASSUMED_CHANGES);

function firstHistory({ now, max, lastModified, changeEvery }: Revisit): History {
  // Sites claim more than they know, so a hint weighs as one change and is capped.
  const hint = lastModified && lastModified < now ? now - lastModified : changeEvery;
  return hint ? [now, Math.round(Math.min(hint, max)), 1 - ASSUMED_CHANGES] : [now, 0, 0];
}

function updated([visitedAt, watched, changes]: History, { now, changed }: Revisit): History {
  const interval = Math.max(1, now - visitedAt);
  if (!changed) return [now, watched + interval, changes];
  // A visit sees one change however many there were. This is their expected number, given that there was at least one.
  const expected = interval / timeBetweenChanges(watched + interval, changes + 1);
  const found = Math.min(MOST_CHANGES_A_VISIT, expected / -Math.expm1(-expected));
  return [now, Math.round(watched * FADE + interval), Math.round((changes * FADE + found) * 100) / 100];
}

/**
 * The interval grows with the square root of the time between changes. For a given number of requests that keeps a copy freshest:
 * visiting in plain proportion to the rate spends nearly everything on pages that are stale again at once.
 */
export function planRevisit(history: History | undefined, visit: Revisit): { history: History; due: number } {
  const { now, min, max, importance = 0 } = visit;
  if (history === undefined) return { history: firstHistory(visit), due: now + min };
  const next = updated(history, visit);
  const between = timeBetweenChanges(next[1], next[2]);
  const interval = Math.max(Math.sqrt(min * between), between / MOST_VISITS_A_CHANGE) / (1 + importance);
  return { history: next, due: now + Math.round(Math.max(min, Math.min(max, interval))) };
}
