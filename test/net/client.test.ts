import { once } from 'node:events';
import { describe, expect, it, vi } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { connect, echoServer, pem, rawServer } from './support.ts';

const HELLO = 'HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello';
const open = (sockets) => sockets.filter((socket) => !socket.destroyed).length;

describe('connections', () => {
  it('are kept, and bodies do not share memory', async () => {
    const site = await rawServer((socket, number) =>
      socket.write(`HTTP/1.1 200 OK\r\nContent-Length: 500000\r\n\r\n${`${number}`.repeat(5e5)}`),
    );
    const { send } = connect();
    const [first, second] = [await send(site.url), await send(site.url)];
    expect(`${first.body}${second.body}`).toBe('0'.repeat(5e5) + '1'.repeat(5e5));
    expect(first.wire).toBe(first.body);
    expect(site.sockets).toHaveLength(1);
  });

  it.each([
    ['says so', HELLO.replace('OK', 'OK\r\nConnection: Close')],
    ['speaks HTTP/1.0', HELLO.replace('1.1', '1.0')],
    ['sends more than it promised', `${HELLO}HTTP/1.1 500 Stray\r\n\r\n`],
  ])('are not kept when the server %s', async (_, response) => {
    const site = await rawServer((socket) => socket.write(response));
    const { send } = connect();
    expect([(await send(site.url)).status, (await send(site.url)).status, site.sockets.length]).toEqual([200, 200, 2]);
  });

  it.each([
    ['closed', (socket) => socket.end()],
    ['reset', (socket) => socket.resetAndDestroy()],
    ['timed out', (socket) => socket.end('HTTP/1.1 408 Timeout\r\nContent-Length: 0\r\n\r\n')],
    ['left with the tail of a page', (socket) => socket.write(`</html>${HELLO}`)],
  ])('that the server has %s are replaced, and the request sent again', async (_, drop) => {
    const site = await rawServer((socket, number) => (number === 0 ? socket.write(HELLO) : drop(socket)));
    const { send } = connect();
    await send(site.url);
    expect(`${(await send(site.url)).body}`).toBe('hello');
    expect(site.sockets).toHaveLength(2);
  });

  it('send a request again only once, and never after its response began', async () => {
    const answers = [HELLO, null, null, HELLO, 'HTTP/1.1 2'];
    const site = await rawServer((socket) => {
      const answer = answers.shift();
      return answer === HELLO ? socket.write(answer) : socket.end(answer);
    });
    const { send } = connect();
    for (const connections of [2, 3]) {
      await send(site.url);
      await expect(send(site.url)).rejects.toMatchObject({ reason: 'reset', retryable: true, connected: true });
      expect(site.sockets).toHaveLength(connections);
    }
  });

  it('level off however many hosts are visited, and close when idle', async () => {
    const site = await rawServer((socket) => socket.write(HELLO));
    const { send } = connect();
    for (let i = 0; i < 1100; i++) await send(site.url.replace('a.test', `host${i}.test`));
    await vi.waitUntil(() => open(site.sockets) <= 1024);
    expect([site.sockets[0].destroyed, site.sockets.at(-1).destroyed]).toEqual([true, false]);

    const later = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 16_000);
    await vi.waitUntil(() => open(site.sockets) === 0, 10_000).finally(() => later.mockRestore());
  });

  it('name a refusal', async () => {
    const site = await rawServer(() => {});
    await once(site.server.close(), 'close');
    await expect(connect().send(site.url)).rejects.toMatchObject({ reason: 'refused', retryable: true, connected: false });
  });

  it('end with the client, and none is opened afterwards', async () => {
    const { client, send } = connect();
    const site = await rawServer((socket, number) => (number === 0 ? socket.write(HELLO) : client.close()));
    await send(site.url);
    await expect(send(site.url)).rejects.toMatchObject({ reason: 'local' });
    expect(site.sockets).toHaveLength(1);
  });

  it('are not made to a private address without leave, nor reused', async () => {
    const site = await echoServer();
    const { send } = connect();
    await send(site.at());
    for (const address of ['127.0.0.1', '::ffff:127.0.0.1', 'localhost', null]) {
      const refused = send(site.at(address ? 'a.test' : 'localhost'), { address, allowPrivate: false });
      await expect(refused).rejects.toMatchObject({ reason: 'private', retryable: false, connected: false });
    }
    expect(site.sockets).toHaveLength(1);
  });
});

describe('the deadline', () => {
  it('ends a silent server and a silent handshake', async () => {
    const site = await rawServer(() => {});
    const { send } = connect({ timeout: 300 });
    await expect(send(site.url)).rejects.toMatchObject({ reason: 'timeout', connected: true });
    await expect(send(site.url.replace('http', 'https'))).rejects.toMatchObject({ reason: 'timeout', connected: false });
  });

  it('covers the whole of a dripping response, and keeps what came', async () => {
    const site = await rawServer((socket) => {
      socket.write('HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n');
      const timer = setInterval(() => socket.write('1\r\nx\r\n'), 20);
      socket.on('close', () => clearInterval(timer));
    });
    const { truncated, wire } = await connect({ timeout: 500 }).send(site.url);
    expect(truncated).toBe('time');
    expect(`${wire}`).toMatch(/^[\da-f]+\r\nx+\r\n0\r\n\r\n$/);
  });
});

describe('requests', () => {
  it('send the path as it was linked, and escape what cannot be sent', async () => {
    const site = await echoServer();
    const { echoed } = connect();
    expect((await echoed(site.at('a.test', '/i.php?/x%2f&z=|&a'))).url).toBe('/i.php?/x%2f&z=|&a');
    expect((await echoed(site.at('me:pw@a.test', '/é x\r\nA: b#part'))).url).toBe('/%C3%A9%20xA:%20b');
  });

  it("carry the user's headers only to named hosts, and credentials only to their origin", async () => {
    const site = await echoServer();
    const { client, echoed } = connect({ headers: Object.entries({ 'X-Key': 'k', accept: 'text/x-own', 'Content-Length': '9' }) });
    client.authorize(site.at('a.test', ''), 'me', 'pä:ss');
    const authorization = `Basic ${Buffer.from('me:pä:ss').toString('base64')}`;
    expect((await echoed(site.at())).headers).toMatchObject({ 'x-key': 'k', accept: 'text/x-own', authorization });
    const { headers } = await echoed(site.at('b.test'), { named: false });
    expect(Object.keys(headers)).toEqual(['host', 'user-agent', 'accept', 'accept-encoding']);
  });

  it('that are anonymous neither carry nor change who the user is', async () => {
    const site = await echoServer();
    const { client, echoed } = connect({ headers: [['X-Key', 'k']], cookieFile: 'a.test\tFALSE\t/\tFALSE\t0\tid\t1' });
    client.authorize(site.at(), 'me', 'pass');
    const { headers } = await echoed(site.at('a.test', '/?set=id=2'), { anonymous: true });
    expect(Object.keys(headers)).toEqual(['host', 'user-agent', 'accept', 'accept-encoding']);
    expect((await echoed(site.at())).headers.cookie).toBe('id=1');
  });

  it('are recorded without their secrets', async () => {
    const site = await echoServer();
    const { client, send } = connect({ headers: [['X-Mine', 'SECRET']], cookieFile: 'a.test\tFALSE\t/\tFALSE\t0\tid\tSECRET' });
    client.authorize(site.at(), 'me', 'SECRET');
    const headers = { 'x-csrf-token': 'SECRET', 'if-none-match': '"v1"' };
    const exchange = await send(site.at(), { method: 'POST', headers, body: Buffer.from('pass=SECRET') });
    expect(JSON.parse(`${exchange.body}`)).toMatchObject({
      method: 'POST',
      body: 'pass=SECRET',
      headers: { ...headers, cookie: 'id=SECRET' },
    });
    expect(exchange.request).not.toMatch(/SECRET|Basic/);
    expect(exchange.request).toMatch(/if-none-match: "v1".*Content-Length: 8\r\n\r\n\[masked\]$/s);
  });

  it('cannot be split by a header, a method or an agent', async () => {
    const site = await echoServer();
    for (const options of [{ headers: [['A', 'b\r\nC: d']] }, { headers: [['A b', 'c']] }, { userAgent: 'a\nb' }]) {
      expect(() => connect(options)).toThrow(UsageError);
    }
    const { send, echoed } = connect();
    for (const request of [{ headers: { a: 'b\nc: d' } }, { headers: { 'a: b\r\nc': 'd' } }, { method: 'GET / HTTP/1.1\r\n' }]) {
      await expect(send(site.at(), request)).rejects.toMatchObject({ reason: 'protocol', retryable: false });
    }
    expect(site.sockets).toHaveLength(0);
    // Cut down to one byte each, these two characters would be a line break.
    expect((await echoed(site.at(), { headers: { a: 'b\u010d\u010ac: d' } })).headers.c).toBeUndefined();
  });
});

it('sends an ETag back byte for byte', async () => {
  const etag = '"caf\xc3\xa9 \xff"';
  const site = await echoServer();
  expect((await connect().echoed(site.at(), { headers: { 'If-None-Match': etag } })).headers['if-none-match']).toBe(etag);
});

describe('TLS', () => {
  const ca = pem('authority');

  it.each(['TLSv1.2', 'TLSv1.3'])('names the host and resumes its session under %s', async (maxVersion) => {
    const site = await echoServer('valid', { maxVersion });
    site.server.prependListener('request', (_, response) => response.setHeader('connection', 'close'));
    const { echoed, send } = connect({ ca });
    expect(await echoed(site.at())).toMatchObject({ servername: 'a.test', resumed: false });
    expect([(await echoed(site.at())).resumed, (await echoed(site.at())).resumed]).toEqual([true, true]);
    await expect(send(site.at('b.test'))).rejects.toMatchObject({ reason: 'tls' });
  });

  it('checks the certificate again when a server declines the session', async () => {
    const site = await echoServer('valid');
    site.server.prependListener('request', (_, response) => response.setHeader('connection', 'close'));
    const { echoed, send } = connect({ ca });
    expect([(await echoed(site.at())).resumed, (await echoed(site.at())).resumed]).toEqual([false, true]);
    site.server.setSecureContext({ key: pem('key'), cert: pem('expired'), ticketKeys: Buffer.alloc(48, 1) });
    await expect(send(site.at())).rejects.toMatchObject({ reason: 'tls', message: expect.stringMatching(/has expired/) });
  });

  it.each(['x.wild.test', 'a.test.', '127.0.0.1'])('accepts the certificate for %s', async (host) => {
    const site = await echoServer('valid');
    expect((await connect({ ca }).send(site.at(host))).status).toBe(200);
  });

  it.each([
    ['expired', 'a.test', ca, /has expired/],
    ['self-signed', 'a.test', ca, /self-signed.*--ca/],
    ['valid', 'a.test', undefined, /issuer is unknown/],
    ['valid', 'b.test', ca, /for .*a\.test.*not for b\.test/],
    ['valid', 'x.y.wild.test', ca, /not for x\.y\.wild\.test/],
    ['valid', 'wild.test', ca, /not for wild\.test/],
    ['valid', '127.0.0.2', ca, /not for 127\.0\.0\.2/],
  ])('says what is wrong with a certificate that is %s, at %s', async (certificate, host, authority, message) => {
    const site = await echoServer(certificate);
    const requested = vi.fn();
    site.server.on('request', requested);
    const { send } = connect({ ca: authority });
    const failure = { reason: 'tls', retryable: false, connected: false, message: expect.stringMatching(message) };
    for (const _ of ['first', 'with any session that the first left']) await expect(send(site.at(host))).rejects.toMatchObject(failure);
    expect(requested).not.toHaveBeenCalled();
    expect((await connect({ insecure: true }).send(site.at(host))).status).toBe(200);
  });

  it.each(['P-256', 'P-384', 'P-521'])('reaches a server that has only %s', async (ecdhCurve) => {
    const site = await echoServer('valid', { ecdhCurve });
    expect((await connect({ ca }).send(site.at())).status).toBe(200);
  });

  it('does not ask to try again a server with no cipher in common', async () => {
    const site = await echoServer('valid', { ecdhCurve: 'X448' });
    await expect(connect({ ca }).send(site.at())).rejects.toMatchObject({ retryable: false, message: expect.stringMatching(/no cipher/) });
  });

  it('says when a port speaks plain HTTP, or --ca is no certificate', async () => {
    const site = await echoServer();
    await expect(connect().send(site.at().replace('http', 'https'))).rejects.toThrow(/does not speak TLS/);
    expect(() => connect({ ca: pem('key') })).toThrow(/PEM certificates/);
  });

  it('reaches a server of the last decade only when insecure', async () => {
    const site = await echoServer('valid', { minVersion: 'TLSv1', maxVersion: 'TLSv1', ciphers: 'DEFAULT:@SECLEVEL=0' });
    await expect(connect({ ca }).send(site.at())).rejects.toThrow(/older than 1\.2/);
    expect((await connect({ insecure: true }).send(site.at())).status).toBe(200);
  });
});
