// How a URL's row changes. Each function is pure, and returns the row that it was given when nothing changes.
import type { Link } from '../url/parse.ts';
import type { Discovery, Entry, Outcome } from './batch.ts';
import { CHORE_LANE, notesOf, packNotes, REVISIT_LANE, type UrlRow } from './rows.ts';

function spellingOf({ url, origin, key }: Link): string | null {
  return url.length === origin.length + key.length && url.endsWith(key) ? null : url.slice(origin.length);
}

function firstSight(host: number, found: Discovery, now: number): UrlRow {
  const { link, refusal } = found;
  return {
    host,
    key: link.key,
    path: spellingOf(link),
    kind: found.kind,
    state: refusal ? 'skipped' : 'queued',
    reason: refusal?.reason ?? null,
    lane: found.lane,
    due: refusal ? null : now,
    depth: found.depth,
    via: found.via,
    root: found.root,
    tries: 0,
    asked: 0,
    visit: null,
    replay: 0,
    notes: packNotes(refusal ? { ...found.notes, detail: refusal.detail } : found.notes),
  };
}

/** Back into the frontier. A fetched page keeps its state, and is revisited. */
export function requeued(row: UrlRow, now: number): UrlRow {
  const fetched = row.state === 'fetched';
  const lane = fetched ? REVISIT_LANE : row.asked ? CHORE_LANE : row.lane;
  const notes = packNotes({ ...notesOf(row), detail: undefined });
  return { ...row, state: fetched ? 'fetched' : 'queued', reason: null, lane, due: now, tries: 0, notes };
}

/** Out of the frontier. What has been fetched stays so. */
export function refused(row: UrlRow, reason: string, detail: string): UrlRow {
  const state = row.state === 'queued' ? 'skipped' : row.state;
  return { ...row, state, reason, due: null, notes: packNotes({ ...notesOf(row), detail }) };
}

/** True when the URL is now wanted for more than it was fetched for, so that what is stored will not do. */
function isPromoted(row: UrlRow, found: Discovery): boolean {
  if (found.refusal || found.kind === row.kind || found.kind === 'check') return false;
  if (row.kind === 'check' || row.kind === 'resource' || row.state === 'skipped') return found.kind !== 'sitemap';
  if (row.kind === 'sitemap') return found.kind === 'page' && !notesOf(row).listing;
  return false;
}

/** A request that failed for want of a login is queued again by a program, with other credentials. */
function bringsCredentials(row: UrlRow, { notes }: Discovery): boolean {
  const id = notes?.request?.withheld?.id;
  return id !== undefined && row.state === 'failed' && row.reason === 'login' && id !== notesOf(row).request?.withheld?.id;
}

export function discovered(row: UrlRow | undefined, host: number, found: Discovery, now: number): UrlRow {
  if (!row) return firstSight(host, found, now);
  // A link on a page that says nofollow only holds a place, until one comes that may be followed.
  if (found.refusal?.reason === 'nofollow') return row;
  if (row.state === 'skipped' && row.reason === 'nofollow') return firstSight(host, found, now);
  if (isPromoted(row, found)) return { ...firstSight(host, found, now), visit: row.visit };
  if (found.kind !== row.kind && !found.again) return row;

  let next = row;
  const nearer = found.depth < row.depth;
  if (nearer) {
    const replay = row.state === 'fetched' && row.kind === 'page' ? 1 : 0;
    next = { ...next, depth: found.depth, via: found.via, root: found.root, replay };
  }
  if (found.refusal) return next;

  const { notes } = found;
  const chosen = notes?.chosen === true;
  if (row.state === 'skipped' && (chosen || (nearer && row.reason === 'depth'))) next = requeued(next, now);
  if (bringsCredentials(row, found)) next = requeued(next, now);
  if (found.again) next = { ...requeued(next, now), path: spellingOf(found.link), state: 'queued', lane: CHORE_LANE };
  if (next.state === 'queued' && next.lane < found.lane) next = { ...next, lane: found.lane };
  if (notes && (chosen || found.again)) {
    // A seed stays its own, though another spelling of it comes later, or another seed redirects to it.
    const known = notesOf(next);
    next = { ...next, notes: packNotes({ ...known, ...notes, seed: known.seed ?? notes.seed }) };
  } else if (notes?.lastModified !== undefined) {
    const known = notesOf(next);
    if (notes.lastModified === known.lastModified) return next;
    // A sitemap's newer date brings a planned revisit forward.
    const sooner = next.lane === REVISIT_LANE && next.due !== null && notes.lastModified > (known.lastModified ?? Number.POSITIVE_INFINITY);
    next = { ...next, due: sooner ? now : next.due, notes: packNotes({ ...known, lastModified: notes.lastModified }) };
  }
  return next;
}

export function concluded(row: UrlRow, outcome: Outcome): UrlRow {
  const { entry, refusal, state, due } = outcome;
  const listing = outcome.notes?.listing === true;
  // It was promoted while in flight, so it stays due.
  if (row.kind !== entry.kind && !listing) return { ...row, visit: outcome.visit?.id ?? row.visit };

  const waits = state === 'queued';
  const lane = waits ? (outcome.asked ? CHORE_LANE : (outcome.lane ?? row.lane)) : due === null ? row.lane : REVISIT_LANE;
  const refunded = state === 'skipped' && !entry.asked ? { paidBy: undefined } : null;
  const untouched = row.notes === null && !outcome.notes && !refusal;
  return {
    ...row,
    kind: listing ? 'sitemap' : row.kind,
    state,
    reason: refusal?.reason ?? null,
    lane,
    due,
    tries: outcome.tries,
    asked: outcome.asked ? 1 : row.asked,
    visit: outcome.visit?.id ?? row.visit,
    replay: outcome.visit && state === 'fetched' ? (row.kind === 'page' && row.depth < entry.depth ? 1 : 0) : row.replay,
    notes: untouched
      ? null
      : packNotes({
          ...notesOf(row),
          ...outcome.notes,
          ...refunded,
          detail: refusal?.detail,
          ...(waits ? {} : { chain: outcome.notes?.chain }),
        }),
  };
}

export function replayed(row: UrlRow, entry: Entry): UrlRow {
  return row.depth < entry.depth ? row : { ...row, replay: 0 };
}
