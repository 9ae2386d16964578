import { once } from 'node:events';
import http from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { codeOf, DraglineError, messageOf, UsageError } from '../base/errors.ts';
import { parseCount } from '../base/units.ts';
import type { Place } from '../corpus/corpus.ts';
import type { OpenCrawl } from '../corpus/open.ts';
import { createApp } from './app.ts';
import { dashboardApi } from './dashboard-api.ts';
import { isLoopback } from './guard.ts';
import { History, sampleOf } from './history.ts';
import { publicApi } from './public-api.ts';
import { Views } from './views/threads.ts';

export interface ServeOptions {
  /** 0 takes any free port. */
  port: number | string;
  /** The address to listen on. Any but loopback needs a token. */
  host?: string;
  /** `DRAGLINE_TOKEN` by default. */
  token?: string;
  /** Where the server's threads open the crawl. Needed when it is in PostgreSQL. */
  place?: Place;
}

export interface Server {
  url: string;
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

async function watch({ store }: OpenCrawl, history: History, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    // While the database is away the charts stand still, and each request says why.
    const status = await store.status().catch(() => null);
    if (status) history.add(sampleOf(status, Date.now()));
    await sleep(1000, null, { signal }).catch(() => {});
  }
}

/** Serves the dashboard and the API. This thread may be the crawl's, so it reads only counters, and leaves the rest to `Views`. */
export async function serve(crawl: OpenCrawl, options: ServeOptions): Promise<Server> {
  const { host: typedHost = '127.0.0.1', token = process.env.DRAGLINE_TOKEN || undefined } = options;
  const host = typedHost.replace(/^\[(.*)\]$/, '$1');
  const port = parseCount(options.port, '--port', 0, 65_535);
  checkAccess(host, token);

  const { db, name: schema } = options.place ?? {};
  const views = new Views({ dir: path.resolve(crawl.dir), archive: crawl.archive, db, name: schema });
  const name = db ? (schema ?? 'dragline') : path.basename(path.resolve(crawl.dir));
  const history = new History();
  const app = createApp([...publicApi(crawl.store, views), ...dashboardApi(name, crawl.store, history, views)], token);
  // The adapter would otherwise replace the global Request and Response of a program that uses the library.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = http.createServer({ requestTimeout: 30_000, headersTimeout: 10_000, maxHeaderSize: 65_536 }, listener);
  server.maxConnections = 256;

  const url = await listen(server, port, host);
  const closing = new AbortController();
  void watch(crawl, history, closing.signal);
  return {
    url,
    async close() {
      closing.abort();
      server.close().closeAllConnections();
      await views.close();
    },
  };
}
