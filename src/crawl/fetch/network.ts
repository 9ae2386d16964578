import net from 'node:net';
import { UsageError } from '../../base/errors.ts';
import type { Seed } from '../../corpus/seed-list.ts';
import { readText } from '../../corpus/text-file.ts';
import { type Exchange, HttpClient, type HttpRequest } from '../../net/client.ts';
import { Resolver } from '../../net/resolver.ts';
import type { NameService, Probes } from '../frontier/frontier.ts';
import type { Settings } from '../options/table.ts';

const PROBE_TIMEOUT = 5000;

export interface Network extends NameService, Probes {
  send(request: HttpRequest): Promise<Exchange>;
  close(): void;
}

function connects(address: string, origin: string): Promise<boolean> {
  const { port, protocol } = new URL(origin);
  return new Promise((resolve) => {
    const socket = net.connect({ host: address, port: Number(port || (protocol === 'https:' ? 443 : 80)), timeout: PROBE_TIMEOUT });
    const end = (connected: boolean) => (): void => {
      socket.destroy();
      resolve(connected);
    };
    socket.on('connect', end(true)).on('error', end(false)).on('timeout', end(false));
  });
}

export async function openNetwork(settings: Settings, accounts: Seed[]): Promise<Network> {
  const { userAgent, timeout, insecure, allowPrivate } = settings;
  const ca = settings.ca === null ? undefined : await readText(settings.ca);
  if (ca !== undefined && !ca.includes('-----BEGIN ')) throw new UsageError(`--ca: ${settings.ca} holds no certificate in PEM form.`);
  const cookieFile = settings.cookies === null ? undefined : await readText(settings.cookies);
  const resolver = new Resolver({ servers: settings.dns, timeout });
  const proxy = settings.proxy ?? undefined;
  const client = new HttpClient({ userAgent, timeout, headers: settings.header, cookieFile, ca, insecure, proxy, resolver, allowPrivate });
  for (const { url, credentials } of accounts)
    if (credentials) client.authorize(new URL(url).origin, credentials.user, credentials.password);
  return {
    resolve: (hostname) => resolver.resolve(hostname),
    send: (request) => client.send(request),
    proxied: (url) => client.proxied(url),
    resolvesAfresh: (hostname) => resolver.resolvesAfresh(hostname),
    connects,
    close() {
      client.close();
      resolver.close();
    },
  };
}
