import type { X509Certificate } from 'node:crypto';
import net from 'node:net';
import type tls from 'node:tls';
import type { Connection } from './connection.ts';
import type { Endpoint } from './endpoint.ts';
import { FetchError, stopped } from './errors.ts';
import type { Pool } from './pool.ts';
import type { ProxyServer } from './proxy.ts';
import type { Resolver } from './resolver.ts';
import { ResponseReader } from './response-reader.ts';
import { isRetryableStatus } from './status.ts';
import { lastCertificateOf, type TlsConnector, type Transport } from './tls.ts';

/** The way to a site, for one request. */
export interface Route {
  site: Endpoint;
  /** A proxy, or the site's own address. */
  via: ProxyServer | string;
  /** What the pool keeps the connection under. */
  key: string;
  deadline: number;
}

interface Opened {
  connection: Connection;
  socket: net.Socket;
}

type Handshake = (site: Endpoint, transport: Transport) => tls.TLSSocket;

export function proxyRefusal(proxy: ProxyServer, status: number): FetchError {
  const why = status === 407 ? 'wants a user name and password that it knows, as in http://user:password@proxy' : `answered ${status}`;
  return new FetchError('proxy', `the proxy ${proxy.host} ${why}`, { retryable: isRetryableStatus(status) });
}

/** Opens connections: straight to an address, or by way of a proxy. */
export class Dialler {
  /** For each proxy, the address that last took a connection. */
  private readonly proxyAddresses = new Map<ProxyServer, string>();
  private readonly verified: Handshake = (site, transport) => this.tls.connect(site, transport);

  constructor(
    private readonly pool: Pool,
    private readonly tls: TlsConnector,
    private readonly resolver: Resolver,
  ) {}

  async connect(route: Route): Promise<Connection> {
    return (await this.open(route, this.verified)).connection;
  }

  /** The last certificate in the chain that a site shows, whether or not it is sound. No request is sent. */
  async inspect(route: Route): Promise<X509Certificate | null> {
    const { connection, socket } = await this.open(route, (site, transport) => this.tls.connectUnverified(site, transport));
    try {
      return lastCertificateOf(socket as tls.TLSSocket);
    } finally {
      connection.abandon();
    }
  }

  /** Through a proxy, an https site gets a tunnel. For an http site, the proxy itself is sent the requests. */
  private async open(route: Route, handshake: Handshake): Promise<Opened> {
    const { site, via } = route;
    if (typeof via === 'string') return this.direct(route, site, via, handshake);
    const { connection, socket } = await this.reach(route, via).catch((error) => blame(via, error));
    if (!site.secure) return { connection, socket };
    try {
      await askForTunnel(connection, site, via);
      const secure = handshake(site, { socket });
      await connection.open(secure, true);
      return { connection, socket: secure };
    } catch (error) {
      connection.abandon();
      throw error;
    }
  }

  private async direct({ key, deadline }: Route, endpoint: Endpoint, address: string, handshake: Handshake): Promise<Opened> {
    if (this.pool.closed) throw stopped();
    const connection = this.pool.create(key, deadline);
    try {
      const transport = { host: address, port: endpoint.port, onread: connection.onread };
      const socket = endpoint.secure ? handshake(endpoint, transport) : net.connect(transport);
      await connection.open(socket, endpoint.secure);
      return { connection, socket };
    } catch (error) {
      connection.abandon();
      throw error;
    }
  }

  /** Tries the proxy's addresses in turn. Each gets its share of the time, so that a silent one leaves some for the next. */
  private async reach(route: Route, proxy: ProxyServer): Promise<Opened> {
    const { addresses } = await this.resolver.resolve(proxy.hostname);
    const proven = this.proxyAddresses.get(proxy);
    const ordered = addresses.toSorted((a, b) => Number(b === proven) - Number(a === proven));
    let firstError: unknown;
    for (const [tried, address] of ordered.entries()) {
      const now = performance.now();
      const deadline = now + (route.deadline - now) / (ordered.length - tried);
      try {
        const opened = await this.direct({ ...route, deadline }, proxy, address, this.verified);
        opened.connection.deadline = route.deadline;
        this.proxyAddresses.set(proxy, address);
        return opened;
      } catch (error) {
        if (!(error instanceof FetchError) || error.reason === 'local') throw error;
        firstError ??= error;
      }
    }
    throw firstError;
  }
}

async function askForTunnel(connection: Connection, site: Endpoint, proxy: ProxyServer): Promise<void> {
  const authority = `${site.host.replace(/:\d+$/, '')}:${site.port}`;
  const credentials = proxy.credentials ? `Proxy-Authorization: ${proxy.credentials}\r\n` : '';
  const request = `CONNECT ${authority} HTTP/1.1\r\nHost: ${authority}\r\n${credentials}\r\n`;
  const { head } = await connection.exchange(request, new ResponseReader('CONNECT', 0)).catch((error) => blame(proxy, error));
  if (head.status >= 300) throw proxyRefusal(proxy, head.status);
  if (connection.closed) blame(proxy, new FetchError('reset', 'the tunnel was closed at once'));
}

function blame(proxy: ProxyServer, error: unknown): never {
  if (!(error instanceof FetchError) || error.reason === 'local') throw error;
  throw new FetchError('proxy', `the proxy ${proxy.host} failed: ${error.message}`, { retryable: error.retryable });
}
