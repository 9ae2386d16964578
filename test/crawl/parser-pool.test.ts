import { setImmediate } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { Piscina } from 'piscina';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startThreads } from '../../src/base/threads.ts';
import { settingsFrom } from '../../src/crawl/options/settings.ts';
import { ParserPool } from '../../src/crawl/parse/parser-pool.ts';
import { Abandoned } from '../../src/crawl/policy/failures.ts';
import { FakeClock } from '../simulation/world.ts';
import { scratchFile } from '../support/scratch.ts';

vi.mock(import('../../src/base/threads.ts'), { spy: true });

const PROSE = Array.from({ length: 1500 }, (_, n) => `<p>Paragraph ${n} tells of ${(n * 7919).toString(36)}.</p>`).join('');

const ENTRY = { kind: 'page', key: '/a/page', notes: {} };

function exchangeOf(markup, { chunked = false } = {}) {
  const body = Buffer.from(`<!doctype html><title>Tides</title>${markup}${PROSE}`);
  const wire = chunked ? Buffer.from(`${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`) : body;
  return {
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
}

/** Every record has an id of its own. */
function comparable({ records, ...rest }) {
  const text = (record) => `${gunzipSync(Buffer.concat(record))}`.replace(/urn:uuid:[\w-]+/g, '');
  return { ...rest, response: text(records.response), request: text(records.request) };
}

describe('parsing on another thread', () => {
  const poolOf = (threads) => new ParserPool(settingsFrom({ threads, assets: true }));
  const pool = poolOf(2);
  afterAll(() => pool.close());

  /** Keeps the main thread busy until the page is handed over. */
  async function parseElsewhere(makeExchange, on = pool) {
    for (;;) {
      on.expect(1e6);
      const parsed = on.parse(ENTRY, makeExchange());
      if (parsed instanceof Promise) return parsed;
      await setImmediate();
    }
  }
  beforeAll(() => parseElsewhere(() => exchangeOf('')), 60_000);

  it.each([
    ['no links', '', {}],
    ['links and assets', '<a href="b?y=2&x=1">b</a><a href="//bücher.test/%7Eé">c</a><a href="b?y=2&x=1#top">b</a><img src="/i.png">', {}],
    ['links that an earlier page had', '<a href="/i.png">i</a><a href="b?y=2&x=1">b</a><link rel=canonical href="/c">', {}],
    ['chunk framing', '<a href="/next">next</a>', { chunked: true }],
  ])('gives what the main thread would, for a page with %s', async (_name, markup, framing) => {
    const expected = comparable(poolOf(1).parse(ENTRY, exchangeOf(markup, framing)));
    expect(comparable(await parseElsewhere(() => exchangeOf(markup, framing)))).toEqual(expected);
  });

  it('fails the page that hangs a thread, fetches again those behind it, and gives the next a new thread', async () => {
    const filename = scratchFile('hangs.cjs', 'module.exports = () => new Promise(() => {});');
    vi.mocked(startThreads).mockResolvedValueOnce(new Piscina({ filename, minThreads: 1, maxThreads: 1, concurrentTasksPerWorker: 48 }));
    const clock = new FakeClock();
    const hanging = new ParserPool(settingsFrom({ threads: 2 }), clock);
    onTestFinished(() => hanging.close());
    const jobs = [];
    for (const count of [1, 2]) {
      jobs.push(parseElsewhere(() => exchangeOf(''), hanging).catch((error) => error));
      await vi.waitUntil(() => clock.timers.length === count, { timeout: 30_000 });
    }
    clock.timers[0].callback();
    expect(await Promise.all(jobs)).toMatchObject([{ message: 'parsing the page took too long' }, expect.any(Abandoned)]);
    expect((await parseElsewhere(() => exchangeOf(''), hanging)).facts.title).toBe('Tides');
  });

  it('keeps every page here when the browser will need its body', async () => {
    const rendering = new ParserPool(settingsFrom({ threads: 2, render: 'auto' }));
    for (const until = performance.now() + 1500; performance.now() < until; await setImmediate()) {
      rendering.expect(1e6);
      expect(rendering.parse(ENTRY, exchangeOf(''))).not.toBeInstanceOf(Promise);
    }
  });
});
