import { expect, it } from 'vitest';
import { Abandoned, failureOfError, failureOfResponse } from '../../src/crawl/policy/failures.ts';
import { PluginError } from '../../src/crawl/policy/plugins.ts';
import { FetchError, stopped } from '../../src/net/errors.ts';

const response = (status, truncated = null) => failureOfResponse({ status, truncated });
const error = (reason, how = {}) => failureOfError(new FetchError(reason, 'it failed', how));

it.each([
  ['a 503', response(503), 'http', 'retry', 'record'],
  ['a 429', response(429), 'http', 'retry', 'record'],
  ['a body that stalls', response(200, 'time'), 'timeout', 'retry', 'record'],
  ['a body that is cut off', response(200, 'disconnect'), 'reset', 'retry', 'record'],
  ['a timeout after the request', error('timeout', { connected: true }), 'timeout', 'retry', 'fail if host lives'],
  ['an answer that is not HTTP', error('protocol', { connected: true, retryable: false }), 'protocol', 'fail', 'fail'],
  ['a request that cannot be written', error('protocol', { retryable: false }), 'protocol', 'fail', 'fail'],
  ['a refused connection', error('refused'), 'refused', 'blame host', 'blame host'],
  ['a bad certificate', error('tls', { retryable: false }), 'tls', 'blame host', 'blame host'],
  ['no file to open a socket with', error('local'), 'local', 'blame host', 'blame host'],
  ['the end of the run', failureOfError(stopped()), 'local', 'requeue as tried', 'requeue as tried'],
  ['a hand-over while it renders', failureOfError(new Abandoned()), 'scan', 'requeue', 'requeue'],
  ['a plugin that throws', failureOfError(new PluginError('no')), 'plugin', 'fail', 'fail'],
  ['a parser that throws', failureOfError(new RangeError('no')), 'scan', 'fail', 'fail'],
])('knows what to do after %s', (_name, failure, reason, withTriesLeft, onLastTry) => {
  expect(failure).toMatchObject({ refusal: { reason }, withTriesLeft, onLastTry });
});

it('lets any other response stand, even one that was cut at --max-size', () => {
  expect([response(200), response(301), response(404), response(200, 'length')]).toEqual([null, null, null, null]);
});
