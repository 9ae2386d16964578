import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { describe, expect, it } from 'vitest';
import { endpointOf } from '../../src/net/endpoint.ts';
import { proxyChooser } from '../../src/net/proxy.ts';
import { Resolver } from '../../src/net/resolver.ts';
import { scratchFile } from '../support/scratch.ts';
import { connect, echoServer, listen, pem } from './support.ts';

const CREDENTIALS = `Basic ${Buffer.from('me:p@ss').toString('base64')}`;

/** Answers plain requests itself, and tunnels to the test's own site whatever it is asked for. */
async function startProxy(sitePort, scheme = 'http') {
  const asked = [];
  const admits = (request) => asked.push(`${request.method} ${request.url}`) && request.headers['proxy-authorization'] === CREDENTIALS;
  const server = scheme === 'http' ? http.createServer() : https.createServer({ key: pem('key'), cert: pem('valid') });
  server.on('request', (request, response) => response.writeHead(admits(request) ? 200 : 407).end('relayed'));
  server.on('connect', (request, socket) => {
    if (!admits(request)) return socket.end('HTTP/1.1 407 Who?\r\n\r\n');
    socket.on('error', () => {}).write('HTTP/1.0 200 Connection established\r\n\r\n');
    socket.pipe(net.connect(sitePort, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  const { port } = await listen(server);
  return { asked, server, url: `${scheme}://me:p%40ss@localhost:${port}` };
}

describe.each(['http', 'https'])('an %s proxy', (scheme) => {
  it('is asked for whole URLs, with credentials that are not recorded', async () => {
    const proxy = await startProxy(0, scheme);
    const { client, send } = connect({ proxy: proxy.url, ca: pem('authority') });
    expect(client.proxied('http://a.test/x')).toBe(true);
    const exchange = await send('http://a.test/x?y', { address: null, allowPrivate: false });
    expect([`${exchange.body}`, exchange.address, proxy.asked]).toEqual(['relayed', null, ['GET http://a.test/x?y']]);
    expect(exchange.request).not.toContain('Basic');
  });

  it('gives a tunnel that is kept and verified, and that its credentials do not enter', async () => {
    const proxy = await startProxy((await echoServer('valid')).port, scheme);
    const { echoed } = connect({ proxy: proxy.url, ca: pem('authority') });
    for (const url of ['/1', '/2']) {
      const seen = await echoed(`https://a.test${url}`);
      expect([seen.url, seen.servername, seen.headers['proxy-authorization']]).toEqual([url, 'a.test', undefined]);
    }
    expect(proxy.asked).toEqual(['CONNECT a.test:443']);
    await expect(echoed('https://b.test/')).rejects.toMatchObject({ reason: 'tls' });
  });
});

describe('a proxy', () => {
  it('is blamed when it wants a password or is down', async () => {
    const proxy = await startProxy(0);
    const { send } = connect({ proxy: proxy.url.replace('p%40ss', 'SECRET') });
    for (const url of ['http://a.test/', 'https://a.test/']) {
      await expect(send(url)).rejects.toMatchObject({ reason: 'proxy', retryable: false, message: expect.not.stringContaining('SECRET') });
    }
    proxy.server.close();
    await expect(send('https://a.test/')).rejects.toMatchObject({ reason: 'proxy', retryable: true, connected: false });
  });

  it('is tried at each of its addresses', async () => {
    const proxy = await startProxy((await echoServer('valid')).port);
    const hostsFile = scratchFile('hosts', '127.0.0.2 proxy.test\n127.0.0.1 proxy.test\n');
    const resolver = new Resolver({ servers: [], timeout: 1000, hostsFile });
    const { send } = connect({ proxy: proxy.url.replace('localhost', 'proxy.test'), ca: pem('authority'), resolver });
    expect([(await send('http://a.test/')).status, (await send('https://a.test/')).status]).toEqual([200, 200]);
  });

  it('is not asked for an address that is private on its face', async () => {
    const proxy = await startProxy(0);
    const { send } = connect({ proxy: proxy.url });
    for (const host of ['127.0.0.1', '[::1]', 'localhost', 'app.localhost', '0x7f.1']) {
      await expect(send(`http://${host}/`, { address: null, allowPrivate: false })).rejects.toMatchObject({ reason: 'private' });
    }
    expect(proxy.asked).toEqual([]);
  });

  const choose = (url, env, option = undefined) => proxyChooser(option, env)(endpointOf(new URL(url)));

  it('comes from the option, or else from the variable for the scheme', () => {
    const env = { http_proxy: 'one:1', HTTPS_PROXY: 'http://two:2/', ALL_PROXY: 'three:3' };
    const hosts = [choose('http://a.test', env), choose('https://a.test', env), choose('https://a.test', env, 'own:4')].map(
      ({ host }) => host,
    );
    expect(hosts).toEqual(['one:1', 'two:2', 'own:4']);
    expect([choose('http://127.0.0.9', env), choose('http://[::1]', env), choose('http://localhost', env)]).toEqual([null, null, null]);
  });

  it.each([
    ['*', 'http://a.test', true],
    ['b.test, A.test', 'http://www.a.test', true],
    ['.a.test', 'http://a.test', true],
    ['*.a.test', 'http://x.a.test', true],
    ['a.test', 'http://data.test', false],
    ['a.test:8080', 'http://a.test', false],
    ['a.test:80', 'http://a.test', true],
    ['10.0.0.0/8', 'http://10.2.3.4', true],
    ['10.0.0.0/8,1.2.3.4/99', 'http://11.2.3.4', false],
    ['fd00::1', 'http://[fd00::1]', true],
  ])('with no_proxy=%s, is left out for %s: %s', (list, url, exempt) => {
    expect(choose(url, { http_proxy: 'one:1', NO_PROXY: list }) === null).toBe(exempt);
  });

  it('of an unknown kind is refused, without quoting it', () => {
    expect(() => choose('http://a.test', {}, 'socks5://me:SECRET@one:1')).toThrow(/^--proxy (?!.*SECRET).*SOCKS/);
    expect(choose('http://a.test', { http_proxy: 'http://me:SECRET@:x' }).fault).toMatch(/^http_proxy (?!.*SECRET)/);
  });
});
