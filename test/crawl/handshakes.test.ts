import { once } from 'node:events';
import net from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { crawl } from '../../src/index.ts';
import { scratch } from '../support/scratch.ts';

const alert = (code) => Buffer.from([21, 3, 3, 0, 2, 2, code]);

it.each([
  ['denies access', alert(49), 1, 'tls'],
  ['hangs up', '', 2, 'reset'],
])('a server that %s in the TLS handshake is not dialled again and again', async (_, answer, dials, error) => {
  let connections = 0;
  const server = net.createServer((socket) => {
    connections++;
    socket.on('error', () => {}).once('data', () => socket.end(answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const errors = [];
  for await (const page of crawl(`https://127.0.0.1:${server.address().port}/`, { dir: scratch(), delay: 0 })) errors.push(page.error);
  expect({ connections, errors }).toEqual({ connections: dials, errors: [error] });
});
