// A host's state in a word, with its cause. Red is kept for what has gone wrong.
import type { HostSummary, Mishap } from '../../control/shapes.ts';
import type { Overview } from '../../shapes.ts';
import { formatCount, formatDuration, plural, type Tone } from '../format.ts';
import { meaningOf } from '../reasons.ts';

/** The stored causes of a wait that mean that the host as a whole has failed, with the error. */
const FAILURE = /^(?:a retry|the network) \((.*)\)$/s;
const ASKED_TO_WAIT = ['Retry-After', 'status 429', 'errors', 'a slow server'];
/** A few pages that fail say nothing about their host. */
const MANY_RETRIES = 3;
/** Beside the request's timeout, a retry takes its turn and a lookup. */
const TIME_TO_RETRY = 20_000;

export interface HostState {
  label: string;
  tone: Tone;
  why: string;
  /** The error or the rule, in full. */
  detail?: string | null;
}

export const delayOf = (host: HostSummary, { settings }: Overview): number => Math.max(host.crawlDelay ?? 0, settings.delay);

function blaming({ reason, detail }: Mishap, label: string, tone: Tone, prefix = ''): HostState {
  const meaning = reason === 'http' ? detail : meaningOf(reason);
  return { label, tone, why: prefix + (meaning || reason), detail };
}

function whenDone({ fetched, others, failed, skipped }: HostSummary): HostState {
  if (failed && fetched === 0) return blaming(failed, 'Failed', 'bad');
  if (skipped?.reason === 'removed')
    return {
      label: fetched > 0 ? 'Done' : 'Removed',
      tone: 'quiet',
      why: `${plural(skipped.count, 'URL')} skipped, most as removed`,
      detail: skipped.detail,
    };
  if (skipped && fetched === 0) return blaming(skipped, 'Skipped', skipped.reason === 'https' ? 'quiet' : 'warn');
  if (failed) return blaming(failed, 'Done', failed.count > fetched ? 'bad' : 'quiet', `${formatCount(failed.count)} failed: `);
  return { label: 'Done', tone: 'quiet', why: fetched === 0 && others?.fetched ? 'only linked to' : '' };
}

function inTrouble(host: HostSummary, { now, settings }: Overview): HostState | null {
  const { retrying, failed, fetched, waitingFor, notBefore } = host;
  const error = FAILURE.exec(waitingFor ?? '')?.[1];
  if (error && now < notBefore + settings.timeout + TIME_TO_RETRY) return { label: 'Failing', tone: 'bad', why: error };
  const mishap = retrying ?? failed;
  const isToldToWait = notBefore > now && (waitingFor === 'Retry-After' || waitingFor === 'status 429');
  if (!mishap || isToldToWait) return null;
  if (fetched === 0 && (host.queued > 0 || !host.others?.fetched)) return blaming(mishap, 'Failing', 'bad');
  return retrying && retrying.count >= MANY_RETRIES ? blaming(retrying, 'Retrying', 'warn', `${plural(retrying.count, 'URL')}: `) : null;
}

function atWork(host: HostSummary, crawl: Overview): HostState {
  const { now, settings } = crawl;
  const { due, notBefore, waitingFor, queued, fetched, others, retrying } = host;
  const waiting = (until: number, cause: string): HostState => ({
    label: 'Waiting',
    tone: ASKED_TO_WAIT.includes(cause) ? 'warn' : 'info',
    why: `${formatDuration(Math.ceil((until - now) / 1000) * 1000)} more, for ${cause}`,
  });
  if (notBefore > now) return waiting(notBefore, waitingFor ?? 'its turn');
  if (Number(due) > now) return waiting(Number(due), queued > 0 || retrying ? 'a retry' : 'a revisit');
  if (fetched === 0 && !others?.fetched) return { label: 'Starting', tone: 'info', why: 'no page has come yet' };
  const pace = delayOf(host, crawl) > settings.delay ? 'paced by its Crawl-delay' : settings.delay > 0 ? 'paced by --delay' : '';
  return { label: 'Crawling', tone: 'good', why: pace };
}

export function stateOf(host: HostSummary, crawl: Overview): HostState {
  const { state } = crawl.run;
  if (host.paused) return { label: 'Paused', tone: 'warn', why: 'until it is resumed' };
  if (host.due === null && host.queued === 0) return whenDone(host);
  if (host.due === null || state === 'finished') return { label: 'Held', tone: 'quiet', why: 'by the page limit' };
  if (state === 'unknown') return { label: 'Unknown', tone: 'quiet', why: 'the server does not answer' };
  if (state === 'stopped' || state === 'frozen') {
    const error = FAILURE.exec(host.waitingFor ?? '')?.[1];
    return { label: 'Stopped', tone: 'quiet', why: error ? `it last failed: ${error}` : `the crawl is ${state}` };
  }
  return inTrouble(host, crawl) ?? atWork(host, crawl);
}
