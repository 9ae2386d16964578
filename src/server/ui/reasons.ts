import { wordingOf } from '../../crawl/policy/reasons.ts';

const COMMON_STATUSES = new Map(
  Object.entries({
    400: 'Bad request',
    401: 'Needs a login',
    403: 'Forbidden',
    404: 'Not found',
    405: 'Method not allowed',
    410: 'Gone',
    429: 'Too many requests',
    500: 'Server error',
    502: 'Bad gateway',
    503: 'Service unavailable',
    504: 'Gateway timeout',
  }),
);

/** A one-word reason, or an HTTP status, in plain words. */
export const meaningOf = (reason: string): string => wordingOf(reason)?.meaning ?? COMMON_STATUSES.get(reason) ?? '';
