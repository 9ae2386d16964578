// Web sites on loopback, with a name server that knows only them.
import dgram from 'node:dgram';
import { once } from 'node:events';
import http from 'node:http';
import { onTestFinished } from 'vitest';

/** Flags that take the politeness out of a crawl. */
export const HURRY = ['--delay', '0', '--connections', '8'];

/** `count` made-up words that depend only on `key`. */
export function words(key, count = 60) {
  let state = [...String(key)].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) % 2147483647, 7) || 1;
  const word = () => {
    state = (state * 48271) % 2147483647;
    return (state % 1e9).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
  };
  return Array.from({ length: count }, word).join(' ');
}

export function html(title, links = [], body = `<p>${words(title)}</p>`) {
  return `<!doctype html><title>${title}</title><main><h1>${title}</h1>${body}</main>${links.map((to) => `<a href="${to}">more</a>`).join('\n')}`;
}

/** A site of `size` pages: `/` and `/1` onwards, as a binary tree. */
export function tree(name, size, extra = {}) {
  return (request) => {
    const n = request.url === '/' ? 0 : Number(request.url.slice(1));
    if (!(n < size)) return undefined;
    const children = [2 * n + 1, 2 * n + 2].filter((child) => child < size).map((child) => `/${child}`);
    return { body: html(`${name} ${n}`, [...children, '/']), ...extra };
  };
}

function answerQuery(query, addresses) {
  const labels = [];
  let end = 12;
  while (query[end] > 0) {
    labels.push(query.subarray(end + 1, end + 1 + query[end]).toString());
    end += 1 + query[end];
  }
  const address = addresses[labels.join('.').toLowerCase()];
  const reply = Buffer.from(query.subarray(0, end + 5));
  reply.fill(0, 6, 12).writeUInt16BE(address ? 0x8180 : 0x8183, 2);
  if (!address || query.readUInt16BE(end + 1) !== 1) return reply;
  reply[7] = 1;
  return Buffer.concat([reply, Buffer.from('c00c000100010000003c0004', 'hex'), Buffer.from(address.split('.').map(Number))]);
}

/**
 * `sites` maps a host name to a table of paths or to a function of the request. An answer is a body,
 * `{ status, headers, body, delay }`, `{ socket: (socket) => … }`, a function of the request that gives one of those,
 * or nothing for a 404. `addresses` maps names to loopback addresses other than 127.0.0.1.
 */
export async function serveWeb(sites, addresses = {}) {
  const known = Object.fromEntries(Object.keys(sites).map((name) => [name, addresses[name] ?? '127.0.0.1']));
  const requests = [];

  async function respond(request, response) {
    const host = request.headers.host?.split(':')[0];
    const seen = { host, path: request.url, address: request.socket.localAddress, headers: request.headers, began: performance.now() };
    requests.push(seen);
    let answer = typeof sites[host] === 'function' ? sites[host] : sites[host]?.[request.url];
    while (typeof answer === 'function') answer = await answer(request);
    if (answer === undefined) answer = { status: 404, body: 'Nothing here' };
    if (typeof answer === 'string' || Buffer.isBuffer(answer)) answer = { body: answer };
    if (answer.socket) return answer.socket(request.socket.on('error', () => {}));
    if (answer.delay) await new Promise((resolve) => setTimeout(resolve, answer.delay));
    Object.assign(seen, { status: answer.status ?? 200, ended: performance.now() });
    response.writeHead(seen.status, { 'content-type': 'text/html; charset=utf-8', ...answer.headers }).end(answer.body);
  }

  let port = 0;
  const servers = new Map([...new Set(Object.values(known))].map((address) => [address, http.createServer(respond)]));
  async function up(only = [...servers.keys()]) {
    for (const address of only) {
      await once(servers.get(address).listen(port, address), 'listening');
      port = servers.get(address).address().port;
    }
  }
  function down(only = [...servers.keys()]) {
    for (const address of only) servers.get(address).close().closeAllConnections();
  }
  await up();

  const names = dgram.createSocket('udp4');
  names.on('message', (query, sender) => web.namesDown || names.send(answerQuery(query, known), sender.port, sender.address));
  await once(names.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    down();
    names.close();
  });

  const web = {
    requests,
    port,
    up,
    down,
    namesDown: false,
    /** The value for `--dns`. */
    dns: `127.0.0.1:${names.address().port}`,
    url: (host, path = '/') => `http://${host}:${port}${path}`,
    /** The paths asked for, without robots.txt and the guess at a sitemap. */
    paths: (host = undefined) =>
      requests
        .filter((seen) => (!host || seen.host === host) && !['/robots.txt', '/sitemap.xml'].includes(seen.path))
        .map((seen) => seen.path),
    /** The shortest pause between a response and the next request to the same address. */
    shortestPause(among = requests) {
      const last = new Map();
      let shortest = Number.POSITIVE_INFINITY;
      for (const seen of among) {
        if (last.has(seen.address)) shortest = Math.min(shortest, seen.began - (last.get(seen.address).ended ?? Number.POSITIVE_INFINITY));
        last.set(seen.address, seen);
      }
      return shortest;
    },
  };
  return web;
}
