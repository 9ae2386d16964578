import net from 'node:net';
import type { Connection } from './connection.ts';
import type { Endpoint } from './endpoint.ts';
import { FetchError } from './errors.ts';
import type { ProxyServer } from './proxy.ts';
import type { Resolver } from './resolver.ts';
import { ResponseReader } from './response-reader.ts';
import type { TlsConnector } from './tls.ts';

export function proxyRefusal(proxy: ProxyServer, status: number): FetchError {
  const why = status === 407 ? 'wants a user name and password that it knows, as in http://user:password@proxy' : `answered ${status}`;
  return new FetchError('proxy', `the proxy ${proxy.host} ${why}`, { retryable: status >= 500 || status === 429 });
}

/** Gives a connection its socket: straight to an address, or by way of a proxy. */
export class Dialler {
  constructor(
    private readonly tls: TlsConnector,
    private readonly resolver: Resolver,
  ) {}

  async direct(connection: Connection, site: Endpoint, address: string): Promise<net.Socket> {
    const transport = { host: address, port: site.port, onread: connection.onread };
    const socket = site.secure ? this.tls.connect(site, transport) : net.connect(transport);
    await connection.open(socket, site.secure);
    return socket;
  }

  /** An https site gets a tunnel. For an http site, the proxy itself is sent the requests. */
  async through(connection: Connection, site: Endpoint, proxy: ProxyServer): Promise<void> {
    const socket = await this.reach(connection, proxy);
    if (!site.secure) return;
    const authority = `${site.host.replace(/:\d+$/, '')}:${site.port}`;
    const credentials = proxy.credentials ? `Proxy-Authorization: ${proxy.credentials}\r\n` : '';
    const request = `CONNECT ${authority} HTTP/1.1\r\nHost: ${authority}\r\n${credentials}\r\n`;
    const { head } = await connection.exchange(request, new ResponseReader('CONNECT', 0)).catch((error) => blame(proxy, error));
    if (head.status >= 300) throw proxyRefusal(proxy, head.status);
    if (connection.closed) blame(proxy, new FetchError('reset', 'the tunnel was closed at once'));
    await connection.open(this.tls.connect(site, { socket }), true);
  }

  private async reach(connection: Connection, proxy: ProxyServer): Promise<net.Socket> {
    try {
      const { addresses } = await this.resolver.resolve(proxy.hostname);
      return await this.direct(connection, proxy, addresses[0]);
    } catch (error) {
      return blame(proxy, error);
    }
  }
}

function blame(proxy: ProxyServer, error: unknown): never {
  if (!(error instanceof FetchError) || error.reason === 'local') throw error;
  throw new FetchError('proxy', `the proxy ${proxy.host} failed: ${error.message}`, { retryable: error.retryable });
}
