import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { onTestFinished } from 'vitest';
import { HttpClient } from '../../src/net/client.ts';
import { Resolver } from '../../src/net/resolver.ts';

export const pem = (name) => fs.readFileSync(new URL(`fixtures/${name}.pem`, import.meta.url), 'utf8');

/** Starts a server on loopback. `sockets` holds every connection that it has had. */
export async function listen(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { server, sockets, port: server.address().port };
}

/** Calls `answer(socket, number)` for each request, numbered from 0 on each connection. */
export async function rawServer(answer) {
  const site = await listen(
    net.createServer((socket) => {
      let number = 0;
      socket.on('data', () => answer(socket, number++));
    }),
  );
  return { ...site, url: `http://a.test:${site.port}/` };
}

/** Answers with a description of the request, and sets the cookies that the query lists. */
async function echo(request, response) {
  const { url, method, headers, socket } = request;
  const body = Buffer.concat(await request.toArray()).toString();
  response.setHeader('set-cookie', new URL(url, 'http://a.test').searchParams.getAll('set'));
  response.end(JSON.stringify({ url, method, headers, body, servername: socket.servername, resumed: socket.isSessionReused?.() }));
}

export async function echoServer(certificate = undefined, options = {}) {
  const site = await listen(
    certificate ? https.createServer({ key: pem('key'), cert: pem(certificate), ...options }, echo) : http.createServer(echo),
  );
  return { ...site, at: (host = 'a.test', path = '/') => `${certificate ? 'https' : 'http'}://${host}:${site.port}${path}` };
}

export function connect(options = {}) {
  const resolver = new Resolver({ servers: [], timeout: 5000 });
  const client = new HttpClient({ userAgent: 'dragline/test', timeout: 20_000, headers: [], resolver, ...options });
  onTestFinished(() => client.close());
  const send = (url, request = {}) => client.send({ url, address: '127.0.0.1', named: true, allowPrivate: true, maxSize: 1e6, ...request });
  return { client, send, echoed: async (url, request = {}) => JSON.parse((await send(url, request)).body.toString()) };
}
