// Ports for servers that run as programs of their own.
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';

/** Such a server binds its ports seconds later. They lie below 32768, where the kernel gives none to another test meanwhile. */
export async function unusedPorts(count: number, host = '127.0.0.1') {
  const ports: number[] = [];
  for (let port = randomInt(20_000, 30_000); ports.length < count; port++) {
    const probe = net.createServer().listen(port, host);
    try {
      await once(probe, 'listening');
      await once(probe.close(), 'close');
      ports.push(port);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    }
  }
  return ports;
}
