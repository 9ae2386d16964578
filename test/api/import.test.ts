import { createHash, randomBytes, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { makeZip } from 'client-zip';
import { describe, expect, it } from 'vitest';
import { checkCrawl } from '../../src/api/check.ts';
import { importFiles } from '../../src/api/import.ts';
import { repairCrawl } from '../../src/api/repair.ts';
import { payloadDigest } from '../../src/archive/records.ts';
import { readSources } from '../../src/cli/sources.ts';
import { openCorpus } from '../../src/corpus/open.ts';
import { crawl, open } from '../../src/index.ts';
import { sharedDatabase } from '../cluster/support.ts';
import { launch } from '../support/command.ts';
import { havePostgres } from '../support/postgres.ts';
import { scratch, scratchFile } from '../support/scratch.ts';
import { html, serveWeb, words } from '../support/web.ts';

const SITE = 'http://a.test';
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const sha256 = (body) => `sha256:${createHash('sha256').update(body).digest('hex')}`;
const gzipped = (records) => Buffer.concat(records.map((one) => zlib.gzipSync(one, { level: 1 })));

function record(type, url, block, fields = {}) {
  const all = { 'WARC-Type': type, 'WARC-Target-URI': url.replace(/^\//, `${SITE}/`), 'WARC-Date': '2020-01-01T00:00:00Z', ...fields };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return bytes(
    `WARC/1.0\r\n${lines.join('')}WARC-Record-ID: <urn:uuid:${randomUUID()}>\r\nContent-Length: ${Buffer.byteLength(block)}\r\n\r\n`,
    block,
    '\r\n\r\n',
  );
}

function response(
  url,
  body,
  { status = 200, head = 'Content-Type: text/html', type = 'response', ...fields }: Record<string, unknown> = {},
) {
  return record(type, url, bytes(`HTTP/1.1 ${status} X\r\n${head}\r\n\r\n`, body), fields);
}

async function all(items) {
  const taken = [];
  for await (const item of items) taken.push(item);
  return taken;
}

function crawlAt(place: { dir: string; db?: string; name?: string } = { dir: scratch() }) {
  const warnings = [];
  return {
    ...place,
    warnings,
    add: (...files) =>
      importFiles(
        files.map((file) => (Buffer.isBuffer(file) ? scratchFile('x.warc', file) : file)),
        place,
        { warn: (text) => warnings.push(text) },
      ),
    /** By path, after a check of the crawl. */
    async pages() {
      const corpus = await openCorpus(place);
      expect(await all(checkCrawl(corpus)).finally(() => corpus.close())).toEqual([]);
      const stored = await open(place);
      const pages = await all(stored.pages());
      const read = async (page) => [
        new URL(page.url).pathname,
        { ...page, body: Buffer.from(await page.body()), headers: await page.headers() },
      ];
      return Object.fromEntries(await Promise.all(pages.map(read)).finally(() => stored.close()));
    },
    archived: () =>
      Buffer.concat(fs.readdirSync(path.join(place.dir, 'archive')).map((name) => fs.readFileSync(path.join(place.dir, 'archive', name)))),
  };
}

const SMALL_SITE = [
  record('warcinfo', '', 'software: other'),
  record('response', 'dns:a.test', '127.0.0.1'),
  record('request', `<${SITE}/>`, 'GET / HTTP/1.1\r\nCookie: session=hunter2\r\nAccept: */*\r\n\r\n'),
  response(`<${SITE}/>`, html('Home', ['/old', '/unfetched'], '<img src="/logo">'), {
    head: 'Content-Type: text/html\r\nSet-Cookie: a=hunter2',
  }),
  response('/old', '', { status: 301, head: 'Location: /new' }),
  response('/new', html('New')),
  response('/logo', 'GIF89a', { head: 'Content-Type: image/gif' }),
  response('/robots.txt', 'User-agent: *', { head: 'Content-Type: text/plain' }),
  record('resource', 'metadata://gnu.org/software/wget/warc/wget.log', 'log'),
];

async function importsSmallSite(place) {
  const imported = crawlAt(place);
  expect((await imported.add(gzipped(SMALL_SITE))).fates).toMatchObject({ added: 5, known: 0 });
  expect((await imported.add(bytes(...SMALL_SITE))).fates).toMatchObject({ added: 0, known: 5 });
  expect(await imported.pages()).toMatchObject({
    '/': { title: 'Home', depth: 0, fetchedAt: '2020-01-01T00:00:00.000Z' },
    '/old': { redirect: `${SITE}/new`, via: `${SITE}/` },
    '/new': { depth: 1, via: `${SITE}/old`, seed: `${SITE}/` },
    '/logo': { contentType: 'image/gif' },
  });
  const stored = await open(place);
  expect(await stored.status().finally(() => stored.close())).toMatchObject({ fetched: 3, assets: 1, queued: 0 });
  return imported;
}

it('makes a crawl of a file, with no secret of it, adds nothing the second time, and can be rebuilt', async () => {
  const imported = await importsSmallSite({ dir: scratch() });
  expect(fs.readdirSync(path.join(imported.dir, 'archive'))).toHaveLength(1);
  expect(zlib.gunzipSync(imported.archived()).includes('hunter2')).toBe(false);
  for (const name of fs.readdirSync(imported.dir)) if (name.startsWith('state')) fs.rmSync(path.join(imported.dir, name));
  await all(repairCrawl({ dir: imported.dir }));
  expect(Object.keys(await imported.pages())).toEqual(['/', '/old', '/new', '/logo']);
  const stored = await open(imported.dir);
  expect(await stored.status().finally(() => stored.close())).toMatchObject({ fetched: 3, queued: 0 });
});

describe.skipIf(!havePostgres())('in PostgreSQL', () => {
  const database = sharedDatabase();
  it('does the same', () => importsSmallSite({ dir: scratch(), db: database.url(), name: 'imported' }));
});

it('trusts a body over the headers that it is stored under', async () => {
  const [page, video] = [html('Page'), randomBytes(1.5e6)];
  const chunk = (data) => bytes(`${data.length.toString(16)}\r\n`, data, '\r\n');
  const chunked = 'Content-Type: text/plain\r\nTransfer-Encoding: chunked';
  const imported = crawlAt();
  const { fates } = await imported.add(
    bytes(
      response('/decoded', page, { head: 'Content-Encoding: br\r\nTransfer-Encoding: chunked\r\nContent-Length: 9000' }),
      response('/packed', bytes(chunk(zlib.gzipSync(page)), '0\r\n\r\n'), { head: `${chunked}\r\nContent-Encoding: gzip` }),
      response('/numbers', '12\n345\n6789\n1011\n121314\n15\n', { head: chunked }),
      response('/video', bytes(chunk(video.subarray(0, 1e6)), chunk(video.subarray(1e6)), '0\r\n\r\n'), { head: chunked }),
      response('/whole', video, { status: 206, head: 'Content-Range: bytes 0-1499999/1500000' }),
      response('/part', 'abc', { status: 206, head: 'Content-Range: bytes 5-7/100' }),
      response('/short', page, { head: 'Content-Length: 9000' }),
      response('/unended', chunk('abc'), { head: chunked }),
      response('/cut', page, { 'WARC-Truncated': 'length' }),
      record('resource', '/resource', page, { 'Content-Type': 'text/html' }),
    ),
  );
  const pages = await imported.pages();
  expect(fates).toMatchObject({ added: 9, 'no page': 1 });
  expect(Object.keys(pages).filter((name) => pages[name].truncated)).toEqual(['/short', '/unended', '/cut']);
  expect(pages['/decoded'].headers).toEqual({ 'content-length': String(page.length) });
  for (const name of ['/decoded', '/packed', '/resource']) expect(pages[name].body.toString(), name).toBe(page);
  expect(pages['/numbers'].body.toString()).toBe('12\n345\n6789\n1011\n121314\n15\n');
  expect([pages['/video'].digest, pages['/whole'].digest, pages['/whole'].status]).toEqual([
    payloadDigest(video),
    payloadDigest(video),
    200,
  ]);
  expect(fs.existsSync(path.join(imported.dir, 'downloads'))).toBe(false);
});

it('gives a revisit its body, from any file or from the crawl, and keeps versions in order', async () => {
  const [one, two] = [html('One'), html('Two')];
  const revisit = (url, fields) => response(url, '', { type: 'revisit', 'WARC-Date': '2021-01-01T00:00:00Z', ...fields });
  const later = bytes(
    revisit('/sha1', { 'WARC-Payload-Digest': payloadDigest(Buffer.from(one)) }),
    revisit('/sha256', { 'WARC-Payload-Digest': sha256(two) }),
    revisit('/lost', { 'WARC-Payload-Digest': sha256('lost'), 'WARC-Refers-To-Target-URI': `${SITE}/one` }),
    revisit('/one', { 'WARC-Profile': 'http://netpreserve.org/warc/1.0/revisit/server-not-modified', status: 304 }),
    response('/two', html('Two again'), { 'WARC-Date': '2021-01-01T00:00:00Z' }),
    response('/two', html('Two at last'), { 'WARC-Date': '2021-01-01T00:00:00Z' }),
  );
  const earlier = bytes(response('/one', one), response('/two', two, { 'WARC-Payload-Digest': sha256(two) }));
  const imported = crawlAt();
  expect(await imported.add(later, earlier)).toMatchObject({
    fates: { added: 6, known: 1, 'no body': 1 },
    examples: { 'no body': `${SITE}/lost` },
  });
  expect((await imported.add(earlier, later)).fates.added).toBe(0);
  await imported.add(revisit('/named', { 'WARC-Payload-Digest': sha256(one), 'WARC-Refers-To-Target-URI': `<${SITE}/one>` }));
  const titles = Object.entries(await imported.pages()).map(([name, page]: [string, Record<string, unknown>]) => [name, page.title]);
  expect(Object.fromEntries(titles)).toEqual({ '/one': 'One', '/two': 'Two at last', '/sha1': 'One', '/sha256': 'Two', '/named': 'One' });
});

it('keeps the answers to POSTs apart, without their passwords', async () => {
  const post = (body) => [response('/api', html(body.slice(0, 3))), record('request', '/api', `POST /api HTTP/1.1\r\n\r\n${body}`)];
  const imported = crawlAt();
  const file = bytes(response('/api', html('Got')), ...post('q=1'), ...post('q=2'), ...post('password=hunter2'));
  expect([(await imported.add(file)).fates.added, (await imported.add(file)).fates.added]).toEqual([4, 0]);
  expect(zlib.gunzipSync(imported.archived()).toString()).toMatch(/^(?!.*hunter2).*q=2/s);
});

const NUMBERED = [0, 1, 2, 3].map((n) => {
  const body = html(`Page ${n}`, [], words(n, 300));
  return response(`/${n}`, body, { 'WARC-Payload-Digest': payloadDigest(Buffer.from(body)) });
});
const [first, second, ...rest] = NUMBERED;
const spoilt = (whole) => Buffer.from(whole).fill(7, whole.length - 300, whole.length - 280);
const long = response('/long', randomBytes(2e6));

it.each([
  ['a spoilt member', bytes(gzipped([first]), spoilt(gzipped([second])), gzipped(rest)), '0 2 3'],
  ['a member cut short', bytes(gzipped([first]), gzipped([second]).subarray(0, 700), gzipped(rest)), '0 2 3'],
  ['a long spoilt member', bytes(gzipped([first]), spoilt(gzipped([long])), gzipped(rest)), '0 2 3'],
  ['a lost end', gzipped(NUMBERED).subarray(0, -500), '0 1 2'],
  ['a lost end of one long member', zlib.gzipSync(bytes(...NUMBERED, long)).subarray(0, -500), '0 1 2 3'],
  ['a plain record cut short', bytes(first, second.subarray(0, 900), ...rest), '0 2 3'],
  ['a long plain record cut short', bytes(first, long.subarray(0, 1.5e6), ...rest), '0 2 3'],
  ['a spoilt plain header', bytes(first, 'XX', second.subarray(2), ...rest), '0 2 3'],
  ['a spoilt plain body', bytes(first, spoilt(second), ...rest), '0 2 3'],
])('reads on after %s, and says so once', async (_, file, expected) => {
  const imported = crawlAt();
  const { fates, damagedStretches } = await imported.add(file);
  expect(
    Object.keys(await imported.pages())
      .join(' ')
      .replaceAll('/', ''),
  ).toBe(expected);
  expect([fates.damaged + damagedStretches, imported.warnings.length]).toEqual([1, damagedStretches]);
});

it('refuses what is no web archive before it makes a crawl', async () => {
  const imported = crawlAt({ dir: path.join(scratch(), 'crawl') });
  await expect(imported.add(scratchFile('page.html', html('Page')))).rejects.toThrow(/neither a WARC nor a WACZ/);
  await expect(imported.add(scratchFile('old.arc.gz', zlib.gzipSync('filedesc://old.arc')))).rejects.toThrow(/an ARC file/);
  await expect(imported.add('missing.warc')).rejects.toThrow(/There is no file/);
  expect(fs.existsSync(imported.dir)).toBe(false);
});

it('adds to a crawl, which goes on from the imported pages without fetching them', async () => {
  const web = await serveWeb({ 'a.test': { '/': html('Live', ['/kept']), '/kept': html('Kept'), '/beyond': html('Beyond') } });
  const imported = crawlAt();
  const run = (options) => all(crawl(web.url('a.test'), { dir: imported.dir, dns: web.dns, delay: 0, ...options }));
  await run({ maxPages: 1 });
  const file = bytes(
    response(web.url('a.test'), html('Old')),
    response(web.url('a.test', '/kept'), html('Kept', ['/beyond', 'http://b.test/'])),
  );
  expect((await imported.add(file)).fates).toMatchObject({ added: 1, known: 1 });
  await run({ maxPages: 10 });
  expect(web.paths()).toEqual(['/', '/beyond']);
  expect(await imported.pages()).toMatchObject({ '/': { title: 'Live' }, '/kept': { depth: 1 }, '/beyond': { depth: 2 } });
});

it('reads a WACZ, and gives "extract" a source for each response', async () => {
  const files = [
    { name: 'archive/a.warc.gz', input: gzipped(SMALL_SITE) },
    { name: 'archive/b.warc', input: response('/packed', zlib.gzipSync(html('Packed')), { head: 'Content-Encoding: gzip' }) },
    { name: 'datapackage.json', input: '{}' },
  ];
  const wacz = scratchFile('site.wacz', Buffer.concat(await all(makeZip(files))));
  expect((await crawlAt().add(wacz)).fates.added).toBe(6);
  const sources = await all(readSources([wacz]));
  expect(sources.map(({ source, status }) => `${source.replace(SITE, '')} ${status}`)).toEqual([
    '/ 200',
    '/old 301',
    '/new 200',
    '/logo 200',
    '/robots.txt 200',
    '/packed 200',
  ]);
  expect(sources.at(-1).body.toString()).toBe(html('Packed'));
});

it('takes a pipe on the command line', async () => {
  const input = gzipped(NUMBERED) as never;
  const [imported, extracted] = await Promise.all([
    launch(['import', '-', '--dir', scratch(), '--json'], { input }).ended,
    launch(['extract', '-', '--fields', 'title', '--format', 'csv'], { input }).ended,
  ]);
  expect([imported.code, JSON.parse(imported.stdout)]).toEqual([0, { added: 4, known: 0, skipped: 0, damaged: 0 }]);
  expect(extracted.stdout.trim().split(/\r?\n/).slice(1)).toEqual([0, 1, 2, 3].map((n) => `${SITE}/${n},Page ${n}`));
});
