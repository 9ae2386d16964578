// Whether a crawl is running, as any process can tell.
import { formatDuration, plural } from '../base/units.ts';
import type { OpenCrawl } from '../corpus/open.ts';
import type { Settings } from '../crawl/options/table.ts';
import { wordingOf } from '../crawl/policy/reasons.ts';
import { pausedHosts } from '../store/hosts.ts';
import { silenceOfNodes } from '../store/postgres/roster.ts';
import type { Status } from '../store/reader.ts';
import { silenceOfLockHolder } from '../store/sqlite/lock.ts';
import { readCounters } from '../store/status.ts';
import type { Store } from '../store/store.ts';
import { type LastRun, lastRunOf } from './run-record.ts';
import { savedSettings } from './why.ts';

/** The pulse comes each second, but a busy machine or a long transaction may hold up a few. */
const FROZEN_AFTER = 10_000;

export interface RunState {
  /** A crawl is `frozen` when its process is there and shows no sign of life. */
  state: 'running' | 'waiting' | 'frozen' | 'stopped' | 'finished';
  /** For people to read: what it waits for, or why it has stopped. */
  stateDetail: string | null;
}

export type CrawlStatus = RunState & Status;

export const hasProcess = ({ state }: RunState): boolean => state !== 'stopped' && state !== 'finished';

/** Names the paused hosts that have URLs waiting, as in "https://example.org is paused". */
export async function describePauses(store: Store): Promise<string | null> {
  const { first, count } = await pausedHosts(store.database);
  if (first === null) return null;
  return count === 1 ? `${first} is paused` : `${first} and ${plural(count - 1, 'other host')} are paused`;
}

async function whileAlive(store: Store, { continuous }: Settings): Promise<RunState> {
  const [next] = await store.dueHosts(Number.MAX_SAFE_INTEGER, null, 1, null);
  const now = Date.now();
  if (next?.due && next.due > now) {
    const cause = (next.notBefore >= next.due && next.waitingFor) || (next.queued > 0 ? 'a retry' : 'a revisit');
    const wait = formatDuration(Math.ceil((next.due - now) / 1000) * 1000);
    return { state: 'waiting', stateDetail: `${wait} more for ${cause}, at ${next.origin}` };
  }
  const pauses = await describePauses(store);
  if (next) return { state: 'running', stateDetail: pauses };
  if (pauses) return { state: 'waiting', stateDetail: pauses };
  return continuous ? { state: 'waiting', stateDetail: 'for new URLs' } : { state: 'running', stateDetail: null };
}

function causeOfStop(last: LastRun | null): string | null {
  if (last?.error) return last.error;
  if (last && !last.ending) return 'its process was killed, and nothing is lost';
  if (last?.ending === 'time') return 'it reached --max-time';
  if (last?.ending === 'waiting') return 'its hosts kept it waiting for longer than --max-wait';
  return last?.ending === 'done' || last?.ending === 'limit' ? 'URLs have been queued since it finished' : null;
}

function whyEmpty({ fetched, failedBy, skippedBy }: Status): string | null {
  const commonest = (counts: Record<string, number>): string | undefined => Object.keys(counts).sort((a, b) => counts[b] - counts[a])[0];
  const reason = commonest(failedBy) ?? commonest(skippedBy);
  return fetched > 0 || reason === undefined ? null : `nothing was fetched (${wordingOf(reason)?.meaning ?? reason})`;
}

async function whileGone(store: Store, settings: Settings): Promise<RunState> {
  if (await store.recall('seeding')) return { state: 'stopped', stateDetail: 'it had not read all its seeds' };
  const [last, { due, paused, replays }] = [await lastRunOf(store), await store.outlook()];
  const maxPages = settings.maxPages ?? Number.POSITIVE_INFINITY;
  const counters = await readCounters(store.database);
  const isAtLimit = (counters.get('asked') ?? 0) >= maxPages && Boolean(counters.get('page queued'));
  const hasWork = due !== null || paused || replays;
  if (isAtLimit && (!hasWork || last?.ending === 'limit')) {
    return { state: 'finished', stateDetail: `at its limit of ${plural(maxPages, 'page')}` };
  }
  if (!hasWork) return { state: 'finished', stateDetail: whyEmpty(await store.status()) };
  const onlyPausesHold = due === null && paused && !last?.error;
  return { state: 'stopped', stateDetail: onlyPausesHold ? await describePauses(store) : causeOfStop(last) };
}

export async function runStateOf({ dir, store }: Pick<OpenCrawl, 'dir' | 'store'>): Promise<RunState> {
  const { database } = store;
  const settings = await savedSettings(store);
  const silence = database.dialect === 'sqlite' ? silenceOfLockHolder(dir) : await silenceOfNodes(database, settings.lease);
  if (silence === null) return whileGone(store, settings);
  if (silence < FROZEN_AFTER) return whileAlive(store, settings);
  return { state: 'frozen', stateDetail: `its process has shown no sign of life for ${formatDuration(silence)}` };
}

/** The state is read first, so that the counts of a finished crawl are its last. */
export async function statusOf(crawl: Pick<OpenCrawl, 'dir' | 'store'>): Promise<CrawlStatus> {
  return { ...(await runStateOf(crawl)), ...(await crawl.store.status()) };
}
