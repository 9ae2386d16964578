import { packLongExchange } from '../../src/archive/long-records.ts';
import { packExchange, payloadDigest } from '../../src/archive/records.ts';
import { BodyFile } from '../../src/net/body-file.ts';
import { scratchFile } from '../support/scratch.ts';

export function exchangeOf(body, extra = {}) {
  return {
    url: 'http://a.test/p?q=1',
    address: '127.0.0.1',
    startedAt: Date.UTC(2024, 0, 2, 3, 4, 5, 6),
    headers: { 'content-type': 'text/html' },
    request: 'GET /p?q=1 HTTP/1.1\r\nHost: a.test\r\n\r\n',
    head: 'HTTP/1.1 200 OK\r\nX-Note: caf\xe9\r\n\r\n',
    wire: Buffer.from(body),
    truncated: null,
    ...extra,
  };
}

export function packed(body, compress = 'gzip', extra = {}) {
  const exchange = exchangeOf(body, extra);
  return packExchange(exchange, { digest: payloadDigest(exchange.wire), compress });
}

/** The body of an archived response. */
export const bodyOf = ({ block }) => block.subarray(block.indexOf('\r\n\r\n') + 4);

/** Bytes that do not compress, and depend only on `seed`. */
export function noise(length, seed = 1) {
  let state = seed;
  return Buffer.alloc(length).map(() => {
    state = (state * 48271) % 2147483647;
    return state >> 8;
  });
}

/** The record of a response whose body is in a file. */
export async function packedLong(body, compress = 'gzip', extra = {}) {
  const file = new BodyFile(scratchFile('body', body), body.length);
  const packing = { digest: payloadDigest(body), compress: compress === 'gzip' };
  return (await packLongExchange(exchangeOf('', extra), file, packing)).response;
}
