// What can go wrong with one URL's request, and what is done about it.
import { messageOf } from '../../base/errors.ts';
import type { Exchange } from '../../net/client.ts';
import { FetchError } from '../../net/errors.ts';
import { isRetryableStatus } from '../../net/status.ts';
import { PluginError } from './plugins.ts';
import type { Refusal } from './reasons.ts';

/** The crawl is stopping, or the host is no longer this node's. The work is dropped, and stays due in the store. */
export class Abandoned extends Error {}

export type Remedy =
  /** Queue it again after a backoff, which uses up a try. */
  | 'retry'
  /** Queue it again at once, with no try used. */
  | 'requeue'
  /** The same, but the request has reached the server and so counts as a try. */
  | 'requeue as tried'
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
  'no response': { withTriesLeft: 'retry', onLastTry: 'fail if host lives', doubtHostAfter: 3, countsAgainstHost: true },
  'unusable response': { withTriesLeft: 'fail', onLastTry: 'fail', doubtHostAfter: 3, countsAgainstHost: true },
  'never sent': { withTriesLeft: 'blame host', onLastTry: 'blame host' },
  'cut off by us': { withTriesLeft: 'requeue as tried', onLastTry: 'requeue as tried' },
  abandoned: { withTriesLeft: 'requeue', onLastTry: 'requeue' },
  'our code threw': { withTriesLeft: 'fail', onLastTry: 'fail' },
} satisfies Record<string, Treatment>;

export interface Failure extends Treatment {
  refusal: Refusal;
}

export function brokeOff({ truncated }: Pick<Exchange, 'truncated'>): boolean {
  return truncated === 'time' || truncated === 'disconnect';
}

/** Null for a response that stands, whatever its status. */
export function failureOfResponse(exchange: Pick<Exchange, 'status' | 'truncated'> & Partial<Exchange>): Failure | null {
  if (brokeOff(exchange)) {
    const reason = exchange.truncated === 'time' ? 'timeout' : 'reset';
    return { ...TREATMENTS['body broke off'], refusal: { reason, detail: 'the response broke off' } };
  }
  if (!isRetryableStatus(exchange.status)) return null;
  const kind = exchange.status === 429 || exchange.headers?.['retry-after'] ? 'asked to wait' : 'server error';
  return { ...TREATMENTS[kind], refusal: { reason: 'http', detail: `status ${exchange.status}` } };
}

function kindOf(error: unknown): keyof typeof TREATMENTS {
  if (error instanceof Abandoned) return 'abandoned';
  if (!(error instanceof FetchError)) return 'our code threw';
  if (!error.connected && error.reason !== 'protocol') return 'never sent';
  if (error.reason === 'local') return 'cut off by us';
  return error.retryable ? 'no response' : 'unusable response';
}

export function failureOfError(error: unknown): Failure {
  const reason = error instanceof FetchError ? error.reason : error instanceof PluginError ? 'plugin' : 'scan';
  return { ...TREATMENTS[kindOf(error)], refusal: { reason, detail: messageOf(error) } };
}
