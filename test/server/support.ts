import http from 'node:http';
import https from 'node:https';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';
import { serve } from '../../src/server/index.ts';
import { listen, pem } from '../net/support.ts';
import { crawlOf, eventually } from '../support/crawl.ts';
import { html, serveWeb, words } from '../support/web.ts';

export const HOSTILE = '<img src=x onerror=alert(1)><script>alert(2)</script>';
const escaped = HOSTILE.replaceAll('<', '&lt;');

/** A small site with one of each kind of fault, and `extra` plain pages. */
export function faultySite(extra = 0) {
  const plain = Array.from({ length: extra }, (_, i) => `/plain/${i}`);
  const endless = '/a/b'.repeat(40);
  const moved = (location) => ({ status: 301, headers: { location } });
  const attack = `<p>${escaped} wombat ${words('hostile')} <a href="javascript:alert(3)">run</a> <img src="/pixel" alt="a pixel"></p>`;
  return {
    '/robots.txt': { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /secret' },
    '/': html('Home', ['/guide', '/copy', '/hostile', '/missing', '/down', '/old', '/secret', ...plain]),
    '/guide': html('Guide', ['/missing', '/deep']),
    '/copy': html('Guide', ['/missing', '/deep']),
    '/deep': html('Deep', ['/', `${endless}/1`, `${endless}/2`], `<p>Quokka habits. ${words('deep')}</p>`),
    '/hostile': html(escaped, [], `${attack}<script>alert(4)</script>`),
    '/down': { status: 500, body: 'Down' },
    '/old': moved('/older'),
    '/older': moved('/deep'),
    ...Object.fromEntries(plain.map((path) => [path, html(`Plain ${path}`)])),
  };
}

export async function crawled(site = faultySite()) {
  const web = await serveWeb({ 'a.test': site, 'b.test': { '/': html('Other') } });
  const crawl = crawlOf(web);
  await crawl.crawl(web.url('a.test'), '--retries', '0');
  return { web, crawl };
}

/** Where a command that was launched serves its dashboard. */
export function addressOf({ output }) {
  return eventually(() => /Dashboard: (\S+)\n/.exec(output.stderr)?.[1]);
}

/** Requests to one server. Unlike `fetch`, it can send any Host. With `body` it is a POST. */
export function clientOf(base) {
  return (path, { headers = {}, body = undefined, method = body === undefined ? 'GET' : 'POST' } = {}) =>
    new Promise((resolve, reject) => {
      const request = http.request(new URL(path, base), { method, headers, agent: false }, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        const isJson = response.headers['content-type']?.startsWith('application/json');
        resolve({ status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(text) : text });
      });
      request.on('error', reject).end(typeof body === 'object' ? JSON.stringify(body) : body);
    });
}

/** Serves a crawl, or a place for one, from this process until the test ends. */
export async function served(place, options = {}) {
  const server = await serve(place, { port: 0, ...options });
  onTestFinished(() => server.close());
  const ask = clientOf(server.url);
  return { ...server, ask, get: async (path, query = {}) => (await ask(`${path}?${new URLSearchParams(query)}`)).body };
}

/** The address of a TLS proxy before a server. It passes the Host header on. */
export async function behindTls({ url }) {
  const proxy = https.createServer({ key: pem('key'), cert: pem('valid') }, (request, response) => {
    const { method, headers } = request;
    const passed = http.request(new URL(request.url, url), { method, headers }, (answer) =>
      pipeline(answer, response.writeHead(answer.statusCode, answer.headers), () => {}),
    );
    request.pipe(passed).on('error', () => (response.headersSent ? response.destroy() : response.writeHead(502).end('Bad gateway')));
  });
  return `https://127.0.0.1:${(await listen(proxy)).port}/`;
}
