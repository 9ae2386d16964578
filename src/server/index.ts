import { once } from 'node:events';
import http from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import path from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { codeOf, DraglineError, messageOf, UsageError } from '../base/errors.ts';
import { parseCount } from '../base/units.ts';
import type { Place } from '../corpus/corpus.ts';
import { createApp } from './app.ts';
import { Audience } from './control/audience.ts';
import { Launcher } from './control/launcher.ts';
import { controlRoutes } from './control/routes.ts';
import { dashboardApi } from './dashboard-api.ts';
import { Downloads } from './downloads/downloads.ts';
import { downloadRoutes, sendFile } from './downloads/routes.ts';
import { isLoopback } from './guard.ts';
import { Monitor } from './monitor.ts';
import { pagesApi } from './pages-api.ts';
import { publicApi } from './public-api.ts';
import { ServedCrawl } from './served-crawl.ts';
import { teachApi } from './teach-api.ts';
import { Views } from './views/threads.ts';

export interface ServeOptions {
  /** 0 takes any free port. */
  port: number | string;
  /** The address to listen on. Any but loopback needs a token. */
  host?: string;
  /** `DRAGLINE_TOKEN` by default. */
  token?: string;
  /** Seeds that come over HTTP may have private addresses. */
  allowPrivate?: boolean;
  /** It is the server of `crawl --port`, which needs to know whether its dashboard is open. */
  endsWithCrawl?: boolean;
}

export interface Server {
  url: string;
  isWatched(): boolean;
  /** A crawl that the dashboard started is running. `close` stops it. */
  isCrawling(): boolean;
  close(): Promise<void>;
}

function checkAccess(host: string, token: string | undefined): void {
  if (host === '') throw new UsageError('--host takes an address of this machine, such as 0.0.0.0 for all of them.');
  if (token !== undefined && !/^[!-~]+$/.test(token)) throw new UsageError('The token must be ASCII text with no spaces, and not empty.');
  if (token === undefined && !isLoopback(host)) {
    throw new UsageError(`--host "${host}" lets other machines steer the crawl, so it needs a token. Set DRAGLINE_TOKEN, or give --token.`);
  }
}

async function listen(server: http.Server, port: number, host: string): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const code = codeOf(error);
    if (code === 'EADDRINUSE') throw new DraglineError(`Port ${port} is in use. Choose another with --port, or --port 0 for any free one.`);
    if (code === 'EACCES') throw new DraglineError(`You may not listen on port ${port}. Choose a --port above 1023.`);
    throw new UsageError(`Cannot listen on ${host} (${messageOf(error)}). --host takes an address of this machine.`);
  }
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`;
}

/** Serves the dashboard and the API, for a crawl that may be running, stopped or not yet there. */
export async function serve({ dir, db, name, archive }: Place, options: ServeOptions): Promise<Server> {
  const { host: typedHost = '127.0.0.1', token = process.env.DRAGLINE_TOKEN || undefined } = options;
  const { allowPrivate = false, endsWithCrawl = false } = options;
  const host = typedHost.replace(/^\[(.*)\]$/, '$1');
  const port = parseCount(options.port, '--port', 0, 65_535);
  checkAccess(host, token);

  const crawl = new ServedCrawl({ dir, db, name, archive });
  const views = new Views({ ...crawl.place, dir: path.resolve(dir) });
  const launcher = new Launcher();
  const audience = new Audience();
  const monitor = new Monitor(crawl, launcher, { allowsPrivate: allowPrivate, endsWithCrawl });
  const downloads = new Downloads();
  const endpoints = [
    ...publicApi(crawl, views, allowPrivate),
    ...dashboardApi(monitor, audience, views),
    ...controlRoutes({ crawl, views, launcher, allowPrivate }),
    ...pagesApi(views),
    ...teachApi(views),
  ];
  const app = createApp([...endpoints, ...downloadRoutes(downloads, views, endpoints)], token, sendFile(downloads));
  // The adapter would otherwise replace the global Request and Response of a program that uses the library.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = http.createServer({ requestTimeout: 30_000, headersTimeout: 10_000, maxHeaderSize: 65_536 }, listener);
  server.maxConnections = 256;

  await crawl.storeIfAny();
  const url = await listen(server, port, host).catch((error) => crawl.close().then(() => Promise.reject(error)));
  const closing = new AbortController();
  const watching = monitor.watch(closing.signal);
  return {
    url,
    isWatched: () => audience.isPresent,
    isCrawling: () => launcher.isRunning,
    async close() {
      closing.abort();
      await launcher.close();
      await audience.dismiss();
      server.close().closeAllConnections();
      await downloads.close();
      await Promise.all([views.close(), watching.then(() => crawl.close())]);
    },
  };
}
