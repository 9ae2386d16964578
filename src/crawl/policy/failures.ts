// What can go wrong with one URL's request, and what is done about it.

import { messageOf } from '../../base/errors.ts';
import { SpoolFailure } from '../../net/body-file.ts';
import type { Exchange } from '../../net/client.ts';
import { FetchError } from '../../net/errors.ts';
import { isRetryableStatus } from '../../net/status.ts';
import { PluginError } from './plugins.ts';
import type { Refusal } from './reasons.ts';
import { CredentialsLost } from './requests.ts';

/** The crawl is stopping, or the host is no longer this node's. The work is dropped, and stays due in the store. */
export class Abandoned extends Error {
  /** `until` is for work that is of no use before then. */
  constructor(readonly until?: number) {
    super();
  }
}

export type Remedy =
  /** Queue it again after a backoff, which uses up a try. */
  | 'retry'
  /** Queue it again at once, with no try used. */
  | 'requeue'
  /** The same, but the request has reached the server and so counts as a try. */
  | 'requeue as tried'
  /** Queue it again at once to fetch the rest of its body, with no try used. */
  | 'continue'
  /** End the run, since no other URL would fare better. */
  | 'end the run'
  /** Store the response as it is. */
  | 'record'
  | 'fail'
  /** Fail it only if its host shows that it lives. */
  | 'fail if host lives'
  /** The URL keeps its tries, and the host's health decides. */
  | 'blame host';

interface Treatment {
  withTriesLeft: Remedy;
  onLastTry: Remedy;
  /** After this many pages in a row have failed, the host itself is in doubt. */
  doubtHostAfter?: number;
  /** When many pages in a row fail like this, the others like them are given up. */
  countsAgainstHost?: true;
}

export const TREATMENTS = {
  'server error': { withTriesLeft: 'retry', onLastTry: 'record', doubtHostAfter: 8, countsAgainstHost: true },
  'asked to wait': { withTriesLeft: 'retry', onLastTry: 'record', doubtHostAfter: 8 },
  'body broke off': { withTriesLeft: 'retry', onLastTry: 'record', doubtHostAfter: 8 },
  'body broke off further on': { withTriesLeft: 'continue', onLastTry: 'continue' },
  'no room for the body': { withTriesLeft: 'end the run', onLastTry: 'end the run' },
  'no response': { withTriesLeft: 'retry', onLastTry: 'fail if host lives', doubtHostAfter: 3, countsAgainstHost: true },
  'unusable response': { withTriesLeft: 'fail', onLastTry: 'fail', doubtHostAfter: 3, countsAgainstHost: true },
  'never sent': { withTriesLeft: 'blame host', onLastTry: 'blame host' },
  'cut off by us': { withTriesLeft: 'requeue as tried', onLastTry: 'requeue as tried' },
  abandoned: { withTriesLeft: 'requeue', onLastTry: 'requeue' },
  'our code threw': { withTriesLeft: 'fail', onLastTry: 'fail' },
} satisfies Record<string, Treatment>;

export interface Failure extends Treatment {
  refusal: Refusal;
  /** The server turned the request away without acting on it. */
  isUnprocessed?: boolean;
}

const UNPROCESSED_STATUSES = [408, 429, 503];

export function brokeOff({ truncated }: Pick<Exchange, 'truncated'>): boolean {
  return truncated === 'time' || truncated === 'disconnect';
}

/** Null for a response that stands, whatever its status. */
export function failureOfResponse(exchange: Pick<Exchange, 'status' | 'truncated'> & Partial<Exchange>): Failure | null {
  if (brokeOff(exchange)) {
    const reason = exchange.truncated === 'time' ? 'timeout' : 'reset';
    const kind = exchange.madeHeadway ? 'body broke off further on' : 'body broke off';
    return { ...TREATMENTS[kind], refusal: { reason, detail: 'the response broke off' } };
  }
  if (!isRetryableStatus(exchange.status)) return null;
  const kind = exchange.status === 429 || exchange.headers?.['retry-after'] ? 'asked to wait' : 'server error';
  const isUnprocessed = UNPROCESSED_STATUSES.includes(exchange.status);
  return { ...TREATMENTS[kind], isUnprocessed, refusal: { reason: 'http', detail: `status ${exchange.status}` } };
}

function kindOf(error: unknown): keyof typeof TREATMENTS {
  if (error instanceof Abandoned) return 'abandoned';
  if (error instanceof SpoolFailure) return 'no room for the body';
  if (!(error instanceof FetchError)) return 'our code threw';
  if (!error.connected && error.reason !== 'protocol') return 'never sent';
  if (error.reason === 'local') return 'cut off by us';
  return error.retryable ? 'no response' : 'unusable response';
}

function reasonOf(error: unknown): Refusal['reason'] {
  if (error instanceof FetchError) return error.reason;
  if (error instanceof CredentialsLost) return 'login';
  return error instanceof PluginError ? 'plugin' : 'scan';
}

export function failureOfError(error: unknown): Failure {
  return { ...TREATMENTS[kindOf(error)], refusal: { reason: reasonOf(error), detail: messageOf(error) } };
}

/** For a request that is sent once: the failure without its retries, unless the server has said that it did nothing. */
export function withoutRepeat(failure: Failure): Failure {
  if (failure.withTriesLeft !== 'retry' || failure.isUnprocessed) return failure;
  const remedy = failure.onLastTry === 'record' ? 'record' : 'fail';
  const detail = `${failure.refusal.detail}; the request may have arrived, so only --retry-failed sends it again`;
  return { ...failure, withTriesLeft: remedy, onLastTry: remedy, refusal: { ...failure.refusal, detail } };
}
