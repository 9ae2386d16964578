import http from 'node:http';
import { Duplex } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FetchError } from '../../src/net/errors.ts';
import { parseResponse } from '../../src/net/message.ts';
import { ResponseReader } from '../../src/net/response-reader.ts';

const bytes = (text) => Buffer.from(text, 'latin1');
const RUNS = Number(process.env.FUZZ_RUNS ?? 60);
const SEED = Number(process.env.FUZZ_SEED ?? 1);

/** Feeds the pieces through one buffer that is spoilt after each, as a socket does, and then closes. */
function read(pieces, { maxSize = 1e6, method = 'GET' } = {}) {
  const reader = new ResponseReader(method, maxSize);
  let reply = null;
  try {
    for (const piece of pieces) {
      const buffer = bytes(`${piece}\r\n\r\n`);
      reply ??= reader.push(buffer, piece.length);
      buffer.fill(0);
    }
    reply ??= reader.interrupt('end');
  } catch (error) {
    if (error instanceof FetchError) return { error: error.message };
    throw error;
  }
  if (!reply) return { error: 'no response' };
  const { head, content } = reply;
  const [body, wire] = [content.body, content.wire].map((buffer) => buffer.toString('latin1'));
  return { status: head.status, headers: head.headers, head: head.text, body, wire, truncated: content.truncated };
}

/** Reads a message whole, byte by byte, and cut in two at every place, and insists on one result. */
function readEveryWay(message, options = {}) {
  const whole = read([message], options);
  const cuts = [[...message], ...Array.from(message, (_, at) => [message.slice(0, at), message.slice(at)])];
  const expected = JSON.stringify(whole);
  const odd = cuts.find((pieces) => JSON.stringify(read(pieces, options)) !== expected);
  if (odd) expect(read(odd, options), JSON.stringify(odd)).toEqual(whole);
  return whole;
}

function readWithNode(message) {
  return new Promise((resolve, reject) => {
    const socket = new Duplex({ read() {}, write: (_data, _encoding, done) => done() });
    const request = http.get({ createConnection: () => socket }, (response) => {
      const { statusCode: status, headers } = response;
      response.toArray().then((parts) => resolve({ status, headers, body: Buffer.concat(parts).toString('latin1') }), reject);
    });
    request.on('error', reject).on('finish', () => socket.push(bytes(message)) && socket.push(null));
  });
}

/** What is archived must be well formed, and must read back as it was first read. */
function expectArchivable({ status, headers, head, wire, body }) {
  expect(head).toMatch(/^HTTP\/1\.[01] \d{3}[^\r\n]*\r\n(?:[^\s:]+:[^\r\n]*\r\n)*\r\n$/);
  const archived = parseResponse(bytes(head + wire));
  expect([archived.status, archived.body.toString('latin1'), archived.headers.location]).toEqual([status, body, headers.location]);
  let payload = wire;
  if (/^transfer-encoding:\s*chunked/im.test(head)) {
    payload = '';
    for (let rest = wire, size = 1; size > 0; ) {
      const [line] = /^[\da-f]+(?:;.*)?\r\n/i.exec(rest) ?? expect.unreachable(`bad framing in ${JSON.stringify(wire)}`);
      size = Number.parseInt(line, 16);
      payload += rest.slice(line.length, line.length + size);
      rest = rest.slice(line.length + size + 2);
    }
  }
  expect(payload).toBe(body);
}

const anyBytes = fc.string({ unit: fc.constantFrom(...'ab0<\r\n\0\xff\xa0 :;'), maxLength: 40 });
const wellFormed = fc
  .record({
    interim: fc.constantFrom('', 'HTTP/1.1 100 Continue\r\n\r\n', 'HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n'),
    status: fc.constantFrom('200 OK', '301 Moved Permanently', '404 ', '503 Busy, sorry', '999 Denied'),
    headers: fc.array(
      fc.tuple(fc.constantFrom('X-A', 'x-a', 'Vary', 'X-B_c'), fc.stringMatching(/^[ \t]?[a-z,;:"\xa0\xe9][ a-z\xa0]{0,9}$/)),
    ),
    framing: fc.constantFrom('length', 'chunks', 'close'),
    chunks: fc.array(fc.tuple(anyBytes.filter(Boolean), fc.constantFrom('', ';a=b')), { maxLength: 4 }),
    trailer: fc.constantFrom('', 'X-Sum: 1\r\n'),
  })
  .map(({ interim, status, headers, framing, chunks, trailer }) => {
    const plain = chunks.map(([data]) => data).join('');
    const framed = `${chunks.map(([data, extension]) => `${data.length.toString(16)}${extension}\r\n${data}\r\n`).join('')}0\r\n${trailer}\r\n`;
    const last = { length: `Content-Length: ${plain.length}`, chunks: 'Transfer-Encoding: chunked', close: 'Connection: close' }[framing];
    const head = `HTTP/1.1 ${status}\r\n${headers.map(([name, value]) => `${name}:${value}\r\n`).join('')}${last}\r\n\r\n`;
    return { interim, head, wire: framing === 'chunks' ? framed : plain };
  });

describe('any response', () => {
  it('that is well formed reads as in node:http and keeps its bytes, wherever it is cut', async () => {
    const property = fc.asyncProperty(wellFormed, async ({ interim, head, wire }) => {
      const message = interim + head + wire;
      expect(readEveryWay(message)).toEqual({ ...(await readWithNode(message)), head, wire, truncated: null });
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS });
  });

  it('that is damaged gives one result wherever it is cut, and one that can be archived', () => {
    const insert = fc.constantFrom('', '\n', '\r', '\r\n', ' ', '\0', '0', 'f', ':', '<', '\xa0', '\r\nTransfer-Encoding: chunked\r\n');
    const edits = fc.array(fc.tuple(fc.nat(400), fc.constantFrom(0, 0, 1, 2, 999), insert), { minLength: 1, maxLength: 4 });
    const property = fc.property(wellFormed, edits, fc.constantFrom(1e6, 20), ({ interim, head, wire }, changes, maxSize) => {
      let message = interim + head + wire;
      for (const [place, dropped, added] of changes) {
        const at = place % (message.length + 1);
        message = message.slice(0, at) + added + message.slice(at + dropped);
      }
      const result = readEveryWay(message, { maxSize });
      if (result.error) return;
      expect(result.body.length).toBeLessThanOrEqual(maxSize);
      expectArchivable(result);
    });
    fc.assert(property, { seed: SEED, numRuns: 2 * RUNS });
  });
});

const OK = 'HTTP/1.1 200 OK\r\n';
const CHUNKED = `${OK}Transfer-Encoding: chunked\r\n\r\n`;

describe('a sloppy response', () => {
  it.each([
    ['bare line feeds', 'HTTP/1.0 200 OK\nServer: old\n\nhello'],
    ['mixed line ends', `${OK}A: b\n\r\nhello`],
    ['no reason phrase', 'HTTP/1.1 200\r\n\r\nhello'],
    ['no status code', 'HTTP/1.1 OK\r\n\r\nhello'],
    ['no version', 'HTTP 200 OK\r\n\r\nhello'],
    ['lower case and extra spaces', 'http/1.1   200\tfine\r\n\r\nhello'],
    ['a version that it does not speak', 'HTTP/2 200 \r\n\r\nhello'],
    ['a radio stream', 'ICY 200 OK\r\n\r\nhello'],
    ['junk before the status line', `\r\n\xef\xbb\xbf\0 ${OK}\r\nhello`],
    ['lines that are no headers', `${OK}Warning in line 3\r\n: x\r\nA B: c\r\nHTTP/1.1 200 OK\r\n\r\nhello`],
    ['control characters', `${OK}X-A: a\x01\0b\r\nSet-Cookie: t=a\x01b\r\n\r\nhello`],
    ['names that objects have', `${OK}__proto__: a\r\nconstructor: b\r\n\r\nhello`],
    ['the length twice', `${OK}Content-Length: 5\r\nContent-Length: 05, 5\r\n\r\nhello!`],
    ['a length that is no number', `${OK}Content-Length: -1\r\n\r\nhello`],
    ['a space before a colon', `${OK}Content-Length : 5\r\n\r\nhello!`],
    ['many interim responses', `${'HTTP/1.1 102 Processing\n\n'.repeat(3)}${OK}\r\nhello`],
    ['both a length and chunks', `${OK}Content-Length: 2\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n0\r\n\r\n`],
    ['an odd way to say chunked', `${OK}Transfer-Encoding : identity, Chunked\r\n\r\n5\r\nhello\r\n0\r\n\r\n`],
    ['padded chunk sizes', `${CHUNKED}2  \r\nhe\r\n 0x3\r\nllo\r\n000\r\n\r\n`],
    ['bare line feeds in chunks', `${CHUNKED}5\nhello\n0\n\n`],
    ['missing and extra breaks between chunks', `${CHUNKED}\r\n2\r\nhe3\r\nllo\r\n\r\n0\r\n\r\n`],
    ['no blank line after the last chunk', `${CHUNKED}5\r\nhello\r\n0\r\n`],
    ['chunks promised and not sent', `${CHUNKED}hello`],
  ])('with %s gives its page', (_, message) => {
    const result = readEveryWay(message);
    expect(result).toMatchObject({ status: 200, body: 'hello', truncated: null });
    expectArchivable(result);
  });

  it('with no head is a page if it is markup, and otherwise an error', () => {
    expect(readEveryWay('\n<p>old</p>')).toMatchObject({ status: 200, body: '<p>old</p>' });
    expect(readEveryWay('SSH-2.0-OpenSSH\r\n').error).toMatch(/not HTTP/);
  });

  it.each([
    ['a short body', `${OK}Content-Length: 9\r\n\r\nhel`, 'disconnect'],
    ['half a chunk', `${CHUNKED}5\r\nhel`, 'disconnect'],
    ['no last chunk', `${CHUNKED}3\r\nhel\r\n`, 'disconnect'],
    ['a wrong chunk size', `${CHUNKED}3\r\nhello\r\n0\r\n\r\n`, 'disconnect'],
    ['a long body', `${OK}Content-Length: 5\r\n\r\nhello`, 'length'],
    ['a long body of no stated length', `${OK}\r\nhello`, 'length'],
    ['long chunks', `${CHUNKED}2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n`, 'length'],
    ['a body just at the limit', `${OK}\r\nhel`, null],
    ['chunks just at the limit', `${CHUNKED}3\r\nhel\r\n0\r\n\r\n`, null],
  ])('with %s is marked rightly', (_, message, truncated) => {
    const result = readEveryWay(message, { maxSize: truncated === 'disconnect' ? 99 : 3 });
    expect(result).toMatchObject({ body: 'hel', truncated });
    expectArchivable(result);
  });

  it.each([
    ['Content-Type: text/plain\r\nContent-Type: text/html', 'content-type', 'text/html'],
    ['Content-Type: text/html;charset=gbk\r\nContent-Type: text/html', 'content-type', 'text/html;charset=gbk'],
    ['Content-Type: text/plain;charset=gbk, text/html', 'content-type', 'text/html'],
    ['Content-Type: text/html\r\nContent-Type: */*\r\nContent-Type:', 'content-type', 'text/html'],
    ['Content-Type: text/html; x="a,b/c"', 'content-type', 'text/html; x="a,b/c"'],
    ['Content-Type: text/html;\r\n\tcharset=gbk', 'content-type', 'text/html; charset=gbk'],
    ['Location: /a\r\nLocation: /b', 'location', '/a'],
    ['Location: /caf\xe9 ', 'location', '/caf%E9'],
    ['Location: /voil\xc3\xa0', 'location', '/voil%C3%A0'],
    ['X-Robots-Tag: noindex\r\nx-robots-tag: nofollow', 'x-robots-tag', 'noindex, nofollow'],
  ])('with %j is read as a browser reads it', (lines, name, value) => {
    expect(read([`${OK}${lines}\r\n\r\n`]).headers[name]).toBe(value);
  });

  it('with lengths that disagree is refused', () => {
    expect(read([`${OK}Content-Length: 1\r\nContent-Length: 2\r\n\r\nab`]).error).toMatch(/disagree/);
  });

  it('that ends in its head counts only if it needs no body', () => {
    expect(readEveryWay('HTTP/1.1 302 Found\r\nLocation: /x\r\n')).toMatchObject({ status: 302, body: '' });
    expect(readEveryWay(`${OK}Server: x\r\n`).error).toBe('no response');
  });

  it('has no body after 204, 304 or HEAD, whatever its headers say', () => {
    const noContent = read(['HTTP/1.1 204 No Content\r\nTransfer-Encoding: chunked\r\n\r\n']);
    expectArchivable(noContent);
    const others = [read(['HTTP/1.1 304 Same\r\nContent-Length: 9\r\n\r\n']), read([`${OK}Content-Length: 9\r\n\r\n`], { method: 'HEAD' })];
    for (const result of [noContent, ...others]) expect(result).toMatchObject({ body: '', truncated: null });
  });

  it('keeps no cookie, however it is written', () => {
    const head = `${OK}set-cookie : a=SECRET;\r\n more=SECRET\rSet-Cookie2: b=SECRET\r\nTransfer-Encoding: chunked\r\n\r\n`;
    const result = read([`${head}1\r\na\r\n0\r\nSet-Cookie: c=SECRET\r\n\r\n`]);
    expect(result.body).toBe('a');
    expect(JSON.stringify(result)).not.toContain('SECRET');
  });
});

describe('a hostile response', () => {
  // Quadratic work on any of these would take minutes.
  it.each([
    ['header', OK, 'a'],
    ['list of headers', OK, 'a: b\r\n'],
    ['run of blank lines', '', '\r\n'],
    ['run of interim responses', '', 'HTTP/1.1 100 Continue\r\n\r\n'],
    ['chunk size', CHUNKED, '1'],
    ['chunk extension', `${CHUNKED}1\r\na\r\n1;`, 'x'],
    ['run of tiny chunks', CHUNKED, '1\r\na\r\n'],
    ['gap between chunks', CHUNKED, '\r\n'],
    ['trailer', `${CHUNKED}0\r\n`, 'a: b\r\n'],
    ['body of huge stated length', `${OK}Content-Length: 999999999999999\r\n\r\n`, 'a'],
  ])('with an endless %s is cut off', (_, start, filler) => {
    const result = read([start, ...Array(6000).fill(filler.repeat(Math.ceil(100 / filler.length)))], { maxSize: 100_000 });
    if (result.error) expect(result.error).toMatch(/256 KB/);
    else expect(result.wire.length).toBeLessThan(100_100);
  });

  it.each([' ', '\t x', ',', '"', ';', '\r', '1,', '; charset'])('with 250 KB of %j in a line is read in linear time', (filler) => {
    const run = filler.repeat(250_000 / filler.length);
    for (const line of ['', 'X:', 'X:a', 'Content-Type:a/b,', 'Content-Length:', 'Transfer-Encoding:chunked']) {
      expect(read([`${OK}${line}${run}x\n\n`]).status).toBe(200);
    }
  });
});
