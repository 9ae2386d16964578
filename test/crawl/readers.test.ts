import { setImmediate } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Readers } from '../../src/crawl/read/readers.ts';
import { readResponse } from '../../src/crawl/read/reading.ts';

const PROSE = Array.from({ length: 1500 }, (_, n) => `<p>Paragraph ${n} tells of ${(n * 7919).toString(36)}.</p>`).join('');

function jobFor(markup, { chunked = false } = {}) {
  const body = Buffer.from(`<!doctype html><title>Tides</title>${markup}${PROSE}`);
  const wire = chunked ? Buffer.from(`${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`) : body;
  const exchange = {
    url: 'http://site.test/a/page',
    address: '127.0.0.1',
    startedAt: 0,
    elapsed: 1,
    status: 200,
    headers: { 'content-type': 'text/html; charset=utf-8' },
    request: 'GET /a/page HTTP/1.1\r\n\r\n',
    head: 'HTTP/1.1 200 OK\r\n\r\n',
    wire,
    body,
    truncated: null,
  };
  return { exchange, maxSize: 1e7, assets: true, agent: 'dragline', compress: true, chain: [] };
}

/** Every record has an id of its own. */
function comparable({ records, ...rest }) {
  const text = (record) => `${gunzipSync(Buffer.concat(record))}`.replace(/urn:uuid:[\w-]+/g, '');
  return { ...rest, response: text(records.response), request: text(records.request) };
}

describe('reading on another thread', () => {
  const readers = new Readers(2);
  afterAll(() => readers.close());

  /** Keeps the main thread busy until the page is handed over. */
  async function readElsewhere(makeJob) {
    for (;;) {
      readers.expect(1e6);
      const reading = readers.read(makeJob(), false);
      if (reading instanceof Promise) return reading;
      await setImmediate();
    }
  }
  beforeAll(() => readElsewhere(() => jobFor('')), 60_000);

  it.each([
    ['no links', '', {}],
    ['links and assets', '<a href="b?y=2&x=1">b</a><a href="//bücher.test/%7Eé">c</a><a href="b?y=2&x=1#top">b</a><img src="/i.png">', {}],
    ['links that an earlier page had', '<a href="/i.png">i</a><a href="b?y=2&x=1">b</a><link rel=canonical href="/c">', {}],
    ['chunk framing', '<a href="/next">next</a>', { chunked: true }],
  ])('gives what the main thread would, for a page with %s', async (_name, markup, framing) => {
    const expected = comparable(readResponse(jobFor(markup, framing)));
    expect(comparable(await readElsewhere(() => jobFor(markup, framing)))).toEqual(expected);
  });

  it('keeps a page whose body is needed afterwards', async () => {
    await readElsewhere(() => jobFor(''));
    const job = jobFor('');
    await readers.read(job, true);
    expect(`${job.exchange.body}`).toContain('<title>Tides');
  });
});
