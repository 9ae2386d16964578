// A loopback web, and nodes that crawl it.
import { afterAll, beforeAll } from 'vitest';
import { crawlOf } from '../support/crawl.ts';
import { startPostgres } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { serveWeb } from '../support/web.ts';

export const NAMES = Array.from({ length: 24 }, (_, i) => `h${i}.test`);
/** Two hosts share each address, so owning by host name alone would be impolite. */
export const ADDRESSES = Object.fromEntries(NAMES.map((name, i) => [name, `127.0.10.${1 + (i % 12)}`]));

/** One server for a suite, used by a role that only owns its database. `place()` gives the flags of a new crawl in it. */
export function sharedDatabase() {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  let crawls = 0;
  beforeAll(async () => {
    server = await startPostgres({ settings: '-F' });
    server.execute('CREATE ROLE crawler LOGIN', 'CREATE DATABASE crawls OWNER crawler');
  });
  afterAll(() => server?.remove());
  const url = () => `postgres://crawler@127.0.0.1:${server.port}/crawls`;
  return { url, place: () => ['--db', url(), '--name', `crawl${++crawls}`] };
}

export async function cluster(place, siteOf, addresses = ADDRESSES) {
  const web = await serveWeb(Object.fromEntries(Object.keys(addresses).map((name) => [name, siteOf(name)])), addresses);
  const archive = scratch();
  const commands = crawlOf(web, [...place, '--archive', archive]);
  const seeds = NAMES.filter((name) => name in addresses).map((name) => web.url(name));
  const flags = ['--lease', '3s', '--delay', '100ms', '--connections', 1];
  const node = (name, ...more) => commands.start(...seeds, ...flags, '--node', name, '--header', `X-Node: ${name}`, ...more);
  const sentBy = (name) => web.requests.filter(({ headers }) => headers['x-node'] === name).length;
  return { web, archive, seeds, node, sentBy, ...commands };
}

/** Each node's exit code, or what it said if that is 1. */
export async function codesOf(...nodes) {
  return (await Promise.all(nodes.map(({ ended }) => ended))).map(({ code, stderr }) => (code === 1 ? stderr : code));
}
