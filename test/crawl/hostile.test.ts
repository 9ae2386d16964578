// Whatever a site sends, the crawl commits it and goes on, and both stores hold the same.
import { createHash } from 'node:crypto';
import net from 'node:net';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { crawl, open } from '../../src/index.ts';
import { sharedDatabase } from '../cluster/support.ts';
import { listen } from '../net/support.ts';
import { havePostgres } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';

/** It does not compress, which is what PostgreSQL's limit on index entries is about. */
const noise = (length) =>
  Array.from({ length: Math.ceil(length / 64) }, (_, i) => createHash('sha256').update(`${i}`).digest('hex'))
    .join('')
    .slice(0, length);

const odd = fc.constantFrom(
  '\0',
  '%00',
  '&#0;',
  '\\u0000',
  '&#xD800;',
  '\xed\xa0\x80',
  '\xff\xfe',
  '"',
  '\\',
  '{',
  ',',
  'NULL',
  "'",
  ' ',
  '\xf0\x9f\x98\x80',
);
const long = fc.constantFrom(250, 399, 1999, 3000, 9000).map(noise);
const text = fc.array(fc.oneof(odd, odd, long, fc.string({ maxLength: 5 })), { maxLength: 4 }).map((parts) => parts.join(''));
const number = fc.oneof(text, fc.constantFrom('0.0005', '-1', 'NaN', '1e400', '99999999999999999999', '0.0015', '9007199254740'));
const date = fc.oneof(number, fc.constantFrom('+275760-09-13', '0000-00-00', '9999-12-31T23:59:59Z', '1900-01-01'));
const url = fc.oneof(
  text.map((path) => `/${path}`),
  text.map((query) => `/?${query}`),
  fc.oneof(long, text).map((host) => `http://${host}.test/`),
  long.map((label) => `http://${label.replace(/.{50}/g, '$&.')}x.test/`),
);
const header = fc.oneof(
  fc.tuple(fc.constantFrom('ETag', 'Content-Type', 'X-Robots-Tag', 'Set-Cookie', 'Content-Encoding', 'Server'), text),
  fc.tuple(fc.constantFrom('Last-Modified', 'Retry-After', 'Date'), date),
  fc.tuple(
    fc.constant('Refresh'),
    url.map((to) => `0; url=${to}`),
  ),
);
const page = fc.tuple(text, url, url, fc.array(url, { maxLength: 4 })).map(
  ([title, base, canonical, links]) =>
    `<html><title>${title}</title><base href="${base}"><link rel=canonical href="${canonical}">
      ${links.map((to) => `<a href="${to}">${title}</a><img src="${to}">`)}`,
);
const sitemap = fc
  .array(fc.tuple(url, date, number), { maxLength: 4 })
  .map(
    (entries) =>
      `<urlset>${entries.map(([to, at, priority]) => `<url><loc>${to}</loc><lastmod>${at}</lastmod><priority>${priority}</priority></url>`)}</urlset>`,
  );
const robots = fc
  .tuple(text, number, url)
  .map(([rule, delay, map]) => `User-agent: *\nDisallow: /x${rule}\nCrawl-delay: ${delay}\nSitemap: ${map}`);
const response = (body, statuses) =>
  fc
    .tuple(fc.constantFrom(...statuses), text, url, fc.array(header, { maxLength: 3 }), body)
    .map(
      ([status, phrase, location, headers, content]) =>
        `HTTP/1.0 ${status} ${phrase}\r\nLocation: ${location}\r\n${headers.map((pair) => `${pair.join(': ')}\r\n`).join('')}\r\n${content}`,
    );
const site = fc.record({
  '/': response(fc.oneof(page, page, sitemap), [200, 200, 200, 302, 304, 403, 503, 999]),
  '/robots.txt': response(robots, [200, 200, 200, 200, 301, 404]),
  '/sitemap.xml': response(sitemap, [200]),
});

describe.skipIf(!havePostgres())('data from a site', () => {
  const database = sharedDatabase();
  let crawls = 0;

  it('never makes a commit fail', { timeout: 600_000 }, async () => {
    let sites = [];
    // Every request goes to this proxy, whatever host a page names.
    const { port } = await listen(
      net.createServer((socket) =>
        socket.once('data', (request) => {
          const [, index, path] = /^GET http:\/\/h(\d+)\.test(\S*)/.exec(request) ?? [];
          socket.end(sites[index]?.[path] ?? 'HTTP/1.0 404 No\r\n\r\n', 'latin1');
        }),
      ),
    );
    vi.stubEnv('no_proxy', '').stubEnv('NO_PROXY', '');
    onTestFinished(() => vi.unstubAllEnvs());
    const options = { proxy: `http://127.0.0.1:${port}`, scope: 'any', assets: true, delay: 0, retries: 0, maxWait: 0, maxTime: '1s' };

    async function titlesIn(place) {
      const seeds = ['http://sound.test/', ...sites.map((_, i) => `http://h${i}.test/`)];
      for await (const _ of crawl(seeds, { ...options, ...place }));
      const stored = await open(place);
      try {
        const titles = new Map();
        for await (const { url, title } of stored.pages()) titles.set(url, title);
        return titles;
      } finally {
        await stored.close();
      }
    }

    const property = fc.asyncProperty(fc.array(site, { minLength: 1, maxLength: 60, size: 'max' }), async (generated) => {
      sites = generated;
      const places = [{ dir: scratch() }, { dir: scratch(), db: database.url(), name: `hostile${++crawls}` }];
      const [inSqlite, inPostgres] = await Promise.all(places.map(titlesIn));
      for (const [url, title] of inPostgres) if (inSqlite.has(url)) expect(title).toBe(inSqlite.get(url));
    });
    // Set DRAGLINE_RUNS for a longer search, from a new seed.
    const runs = process.env.DRAGLINE_RUNS ? { numRuns: Number(process.env.DRAGLINE_RUNS) } : { numRuns: 4, seed: 1 };
    await fc.assert(property, { ...runs, endOnFailure: true });
  });
});
