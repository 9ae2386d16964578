import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { WARCParser } from 'warcio';
import { checkCrawl } from '../../src/api/check.ts';
import { repairCrawl } from '../../src/api/repair.ts';
import { readRecords } from '../../src/archive/reader.ts';
import { payloadDigest } from '../../src/archive/records.ts';
import { openCorpus } from '../../src/corpus/open.ts';
import { withDownloads } from '../../src/crawl/fetch/download.ts';
import { exportCrawl } from '../../src/export/index.ts';
import { crawl, open } from '../../src/index.ts';
import { BodyFile } from '../../src/net/body-file.ts';
import { parseResponse } from '../../src/net/message.ts';
import { sharedDatabase } from '../cluster/support.ts';
import { connect } from '../net/support.ts';
import { crawlOf, eventually } from '../support/crawl.ts';
import { havePostgres } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb } from '../support/web.ts';

const VIDEO = randomBytes(3e6);
const OTHER = randomBytes(3e6);
const STILL_CLOCK = { now: () => 0 };
const typed = (type, body, headers = {}) => ({ headers: { 'content-type': type, 'content-length': body.length, ...headers }, body });

async function all(items) {
  const taken = [];
  for await (const item of items) taken.push(item);
  return taken;
}

/** A crawl in this process, which can be run again. */
async function site(table) {
  const web = await serveWeb({ 'a.test': table });
  const dir = scratch();
  const seed = web.url('a.test', Object.keys(table)[0]);
  async function using(work) {
    const corpus = await openCorpus({ dir });
    return work(corpus).finally(() => corpus.close());
  }
  return {
    web,
    dir,
    run: (options = {}) => all(crawl(seed, { dir, dns: web.dns, delay: 0, connections: 4, sitemaps: false, ...options })),
    damage: () => using((corpus) => all(checkCrawl(corpus))),
    async exported(what, out = scratch()) {
      const said = [];
      const say = (line) => said.push(line);
      await using((corpus) => exportCrawl(corpus, { what, out }, { warn: say, tell: say }));
      return { out, said: said.join('\n'), fileOf: (name) => path.join(out, `a.test_${web.port}`, name) };
    },
    ranges: () => web.requests.filter((seen) => seen.path === '/film.mp4').map(({ headers }) => headers.range),
  };
}

/** A server of one file that heeds Range. Each answer ends as `plan` says: after so many bytes, or with 'stall', halfway and never. */
function ranged(plan, state = { body: VIDEO, etag: '"1"' }, { heedsIfRange = true } = {}) {
  return (request) => ({
    socket(socket) {
      const { body, etag } = state;
      const isCurrent = !heedsIfRange || request.headers['if-range'] === etag;
      const from = isCurrent ? Number(/\d+/.exec(request.headers.range ?? '0')[0]) : 0;
      const status = from > 0 ? `206 Partial\r\ncontent-range: bytes ${from}-${body.length - 1}/${body.length}` : '200 OK';
      socket.write(
        `HTTP/1.1 ${status}\r\ncontent-type: video/mp4\r\netag: ${etag}\r\ncontent-length: ${body.length - from}\r\nconnection: close\r\n\r\n`,
      );
      const step = plan.shift() ?? body.length;
      if (step === 'stall') socket.write(body.subarray(from, body.length / 2));
      else socket.end(body.subarray(from, from + step));
      state.afterwards?.();
    },
  });
}

it.each(['gzip', 'none'])('takes large bodies of every framing through the archive, in %s, and out again', async (compress) => {
  const table = Buffer.from('sku,price\n'.repeat(1e6));
  const bodies = {
    'film.mp4': VIDEO,
    'twin.mp4': VIDEO,
    'chunked.bin': randomBytes(9e6),
    'table.csv': table,
    'packed.csv': table,
    'packed.bin': OTHER,
  };
  const { dir, run, damage, exported } = await site({
    '/': html('Long', [], `<!--${' '.repeat(26e6)}-->${Object.keys(bodies).map((name) => `<a href="${name}">file</a>`)}`),
    '/film.mp4': typed('video/mp4', VIDEO),
    '/twin.mp4': typed('video/mp4', VIDEO),
    '/chunked.bin': { headers: { 'content-type': 'application/x-thing' }, body: bodies['chunked.bin'] },
    '/table.csv': typed('text/csv', table),
    '/packed.csv': typed('text/csv', zlib.deflateSync(table), { 'content-encoding': 'deflate' }),
    '/packed.bin': typed('application/x-thing', zlib.gzipSync(OTHER, { level: 1 }), { 'content-encoding': 'gzip' }),
  });
  const [home, ...files] = await run({ compress, maxSize: '2GB' });
  expect([home.title, files.length, files.some(({ truncated }) => truncated)]).toEqual(['Long', 6, false]);
  for (const page of files) expect(bodies[path.basename(page.url)].equals(await page.body()), page.url).toBe(true);
  expect([await damage(), fs.existsSync(path.join(dir, 'downloads'))]).toEqual([[], false]);

  const read = {};
  for await (const record of new WARCParser(fs.createReadStream(path.join(dir, 'archive', fs.readdirSync(path.join(dir, 'archive'))[0])))) {
    if (record.warcType === 'response') read[path.basename(record.warcTargetURI)] = payloadDigest(await record.readFully(true));
  }
  for (const name of ['chunked.bin', 'table.csv']) expect(read[name]).toBe(payloadDigest(bodies[name]));

  for (const name of fs.readdirSync(dir)) if (name.startsWith('state')) fs.rmSync(path.join(dir, name));
  await all(repairCrawl({ dir }));
  expect(await damage()).toEqual([]);
  const { out, fileOf } = await exported('mirror');
  for (const [name, body] of Object.entries(bodies)) expect(fs.readFileSync(fileOf(name)).equals(body), name).toBe(true);
  expect((await exported('mirror', out)).said).toContain('0 written, 7 unchanged');

  const wacz = fs.readFileSync((await exported('wacz', path.join(scratch(), 'a.wacz'))).out);
  const records = wacz.subarray(30 + wacz.readUInt16LE(26) + wacz.readUInt16LE(28));
  const lines = wacz
    .toString('latin1', wacz.length - 20_000)
    .match(/\{"url":[^\n]*"offset"[^\n]*\}/g)
    .map((line) => JSON.parse(line));
  for (const [name, body] of Object.entries(bodies)) {
    const { offset, length } = lines.find(({ url }) => url.endsWith(`/${name}`));
    const [record] = readRecords(records.subarray(Number(offset), Number(offset) + Number(length)));
    const response = parseResponse(record.block);
    expect((response.headers['content-encoding'] ? zlib.gunzipSync(response.body) : response.body).equals(body), name).toBe(true);
  }
});

it('names a text that unpacks to more than views read, and still mirrors all of it', async () => {
  const text = Buffer.alloc(65 * 2 ** 20, 'line\n');
  const { run, exported } = await site({ '/log.txt': typed('text/plain', zlib.gzipSync(text), { 'content-encoding': 'gzip' }) });
  const [page] = await run({ maxSize: '1GB' });
  expect([page.truncated, (await page.body()).length]).toEqual([false, text.length]);
  await expect(page.text()).rejects.toThrow(/unpacked, and at most/);
  expect(fs.statSync((await exported('mirror')).fileOf('log.txt')).size).toBe(text.length);
});

it('waits for a download that keeps a fair pace, through a plugin too, and not for a trickle', async () => {
  const paced = (piece) => ({
    socket(socket) {
      socket.write(`HTTP/1.1 200 OK\r\ncontent-length: ${30 * piece}\r\nconnection: close\r\n\r\n`);
      const timer = setInterval(() => socket.write(VIDEO.subarray(0, piece)), 80);
      socket.on('close', () => clearInterval(timer));
    },
  });
  const { run } = await site({ '/': html('Home', ['/fair', '/slow']), '/fair': paced(50_000), '/slow': paced(10) });
  const pages = await run({ timeout: '1s', retries: 0, plugins: [{ fetch: (request, next) => next(request) }] });
  const cut = Object.fromEntries(pages.map(({ url, truncated, error }) => [new URL(url).pathname, error ?? truncated]));
  expect(cut).toEqual({ '/': false, '/fair': false, '/slow': true });
});

it('lets a plugin read and change a large body', async () => {
  const { run } = await site({ '/film.mp4': typed('video/mp4', VIDEO) });
  const fetch = async (request, next) => ((response) => ({ ...response, body: response.body.subarray(1) }))(await next(request));
  const [page] = await run({ plugins: [{ fetch }] });
  expect(page.digest).toBe(payloadDigest(VIDEO.subarray(1)));
});

it('continues a broken download, for as long as it makes headway', async () => {
  const { run, ranges, damage, dir } = await site({ '/film.mp4': ranged([20_000, 100_000, 1.5e6, 100_000]) });
  const [page] = await run({ retries: 1 });
  expect(page).toMatchObject({ status: 200, bytes: 3e6, truncated: false, digest: payloadDigest(VIDEO) });
  expect(await page.headers()).toMatchObject({ 'content-length': '3000000' });
  expect(ranges()).toEqual([undefined, 'bytes=20000-', 'bytes=120000-', 'bytes=1620000-', 'bytes=1720000-']);
  expect([await damage(), fs.existsSync(path.join(dir, 'downloads'))]).toEqual([[], false]);
});

it('counts that headway where a plugin changes the response', async () => {
  const { run } = await site({ '/film.mp4': ranged([1.5e6, 100_000, 100_000]) });
  const fetch = (request, next) => next(request).then((response) => ({ ...response, headers: { ...response.headers, 'x-seen': '1' } }));
  const [page] = await run({ retries: 1, plugins: [{ fetch }] });
  expect(page).toMatchObject({ truncated: false, digest: payloadDigest(VIDEO) });
});

it.each([
  ['asks again', (request, next) => next(request).then(() => next(request))],
  ['throws', (request, next) => next(request).then(({ status }) => (status === 200 ? Promise.reject(new Error('no')) : { status }))],
])('leaves no download behind where a plugin %s', async (_, fetch) => {
  const { run, dir } = await site({ '/film.mp4': ranged([]) });
  await run({ plugins: [{ fetch }] });
  expect(fs.existsSync(path.join(dir, 'downloads'))).toBe(false);
});

it.each([
  ['says so', true, 2],
  ['ignores If-Range', false, 3],
])('never joins parts of two files, where the server %s', async (_, heedsIfRange, requests) => {
  const state = { body: VIDEO, etag: '"1"', afterwards: () => Object.assign(state, { body: OTHER, etag: '"2"' }) };
  const { run, ranges } = await site({ '/film.mp4': ranged([2e6], state, { heedsIfRange }) });
  await run({ retries: 0 });
  const [page] = await run({ retryFailed: true });
  expect([page.digest, page.truncated, ranges().length]).toEqual([payloadDigest(OTHER), false, requests]);
});

it('starts again where the file has no strong validator', async () => {
  const { run, ranges } = await site({ '/film.mp4': ranged([2e6], { body: VIDEO, etag: 'W/"1"' }) });
  expect(await run({ retries: 0 })).toMatchObject([{ bytes: 2e6, truncated: true }]);
  expect(await run({ retryFailed: true })).toMatchObject([{ bytes: 3e6, truncated: false }]);
  expect(ranges()).toEqual([undefined, undefined]);
});

it('names what was cut, keeps it out of a mirror, and fetches it again under a larger limit', async () => {
  const packed = zlib.gzipSync(Buffer.alloc(3e6));
  const { web, dir, run, exported } = await site({
    '/': html('Home', ['/film.mp4', '/zeros.bin']),
    '/film.mp4': typed('video/mp4', VIDEO),
    '/zeros.bin': typed('application/x-thing', packed, { 'content-encoding': 'gzip' }),
  });
  const { stderr } = await crawlOf(web, ['--dir', dir]).crawl(web.url('a.test'), '--max-size', '2MB');
  expect(stderr).toMatch(/2 files were cut short.*--max-size[\s\S]*film\.mp4 \(cut at 2 MB\)/);
  const { out, said, fileOf } = await exported('mirror');
  expect(said).toMatch(/left out of the mirror[\s\S]*film\.mp4/);
  expect(fs.readdirSync(fileOf(''))).toEqual(['index.html']);
  expect(fs.readFileSync(fileOf('index.html'), 'utf8')).toContain(web.url('a.test', '/film.mp4'));
  expect((await exported('wacz', path.join(scratch(), 'a.wacz'))).said).toMatch(/2 files were cut short/);

  expect((await run({ maxSize: '3MB' })).slice(-2)).toMatchObject([{ truncated: false }, { truncated: false }]);
  expect((await exported('mirror', out)).said).not.toContain('cut');
  expect(['film.mp4', 'zeros.bin'].map((name) => fs.statSync(fileOf(name)).size)).toEqual([3e6, 3e6]);
  expect(web.paths().filter((asked) => asked === '/')).toHaveLength(1);
});

it('keeps large pages in memory while there is room, and gives the room back', async () => {
  const chunked = { headers: { 'content-type': 'text/html' }, body: 'b'.repeat(3e6) };
  const web = await serveWeb({ 'a.test': { '/stated': typed('text/html', Buffer.alloc(10e6, 'a')), '/chunked': chunked } });
  const { send } = connect();
  const folder = { take() {}, create: () => new BodyFile(path.join(scratch(), 'body')) };
  const download = withDownloads(folder, ({ url, ...request }) => send(url, request), STILL_CLOCK);
  async function placesOf(...paths) {
    const exchanges = await Promise.all(paths.map((at) => download({ url: web.url('a.test', at), maxSize: 20e6 })));
    return exchanges.map(({ file, body }) => (file ? `file ${file.length}` : `memory ${body.length}`)).sort();
  }
  for (let round = 0; round < 3; round++) expect(await placesOf('/stated', '/stated')).toEqual(['memory 10000000', 'memory 10000000']);
  expect(await placesOf('/chunked')).toEqual(['memory 3000000']);
});

it('counts both copies of a chunked page against the room in memory', async () => {
  const web = await serveWeb({ 'a.test': { '/': { headers: { 'content-type': 'text/html' }, body: 'b'.repeat(13e6) } } });
  const { send } = connect();
  const folder = { take() {}, create: () => new BodyFile(path.join(scratch(), 'body')) };
  const download = withDownloads(folder, ({ url, ...request }) => send(url, request), STILL_CLOCK);
  expect((await download({ url: web.url('a.test'), maxSize: 20e6 })).file?.length).toBe(13e6);
});

it('continues a slow page after a kill', async () => {
  const page = Buffer.from(html('Long', [], `<!--${' '.repeat(3e6)}-->`));
  const trickle = (socket) => {
    socket.write(`HTTP/1.1 200 OK\r\ncontent-type: text/html\r\netag: "1"\r\ncontent-length: ${page.length}\r\n\r\n`);
    let sent = 100_000;
    socket.write(page.subarray(0, sent));
    const timer = setInterval(() => socket.write(page.subarray(sent, ++sent)), 50);
    socket.on('close', () => clearInterval(timer));
  };
  const rest = ranged([], { body: page, etag: '"1"' });
  const web = await serveWeb({ 'a.test': { '/': (request) => (request.headers.range ? rest(request) : { socket: trickle }) } });
  const { dir, start, crawl, pages } = crawlOf(web);
  const folder = path.join(dir, 'downloads');
  const filesIn = () => fs.readdirSync(folder, { recursive: true }).map((name) => fs.statSync(path.join(folder, name)));
  const { child, ended } = start(web.url('a.test'), '--timeout', '10m');
  await eventually(() => fs.existsSync(folder) && filesIn().some(({ size }) => size >= 100_000));
  child.kill('SIGKILL');
  await ended;
  await crawl();
  expect((await pages())['/']).toMatchObject({ title: 'Long', truncated: false, digest: payloadDigest(page) });
  expect(web.requests.filter((seen) => seen.path === '/').map(({ headers }) => 'range' in headers)).toEqual([false, true]);
});

it('sends large pages to disk once the room is taken', async () => {
  const head = { status: 200, headers: { 'content-type': 'text/html' } };
  const spools = [];
  const download = withDownloads({ take() {} }, ({ spool }) => new Promise((_, fail) => spools.push({ spool, fail })), STILL_CLOCK);
  const ends = [1, 2, 3].map(() => download({ url: 'http://a.test/' }).catch(() => {}));
  const [first, second, third] = spools;
  expect([first, second, third].map(({ spool }) => spool.mayHold(head, 10e6))).toEqual([true, true, false]);
  first.fail(new Error('reset'));
  await ends[0];
  expect(third.spool.mayHold({ headers: { 'content-type': 'video/mp4' } }, 2e6)).toBe(false);
  expect([second.spool.mayHold(head, 20e6), second.spool.mayHold(head, 30e6), third.spool.mayHold(head, 20e6)]).toEqual([
    true,
    false,
    true,
  ]);
});

it('ends the run, and blames no page, when a download cannot be kept', async () => {
  function blocked() {
    fs.writeFileSync(path.join(dir, 'downloads'), '');
    return typed('video/mp4', VIDEO);
  }
  const { dir, run } = await site({ '/film.mp4': blocked });
  await expect(run()).rejects.toThrow(/Cannot keep a download in/);
  const stored = await open(dir);
  expect(await stored.status()).toMatchObject({ queued: 1, failed: 0 });
  await stored.close();
});

async function survivesKill(place) {
  const web = await serveWeb({ 'a.test': { '/film.mp4': ranged(['stall']) } });
  const { dir, start, crawl: resume, pages, run } = crawlOf(web, place);
  const killed = start(web.url('a.test', '/film.mp4'), '--lease', '1s');
  const sizes = () =>
    fs.readdirSync(dir, { recursive: true }).flatMap((name) => (name.endsWith('.part') ? fs.statSync(path.join(dir, name)).size : []));
  await eventually(() => sizes()[0] === 1.5e6);
  killed.child.kill('SIGKILL');
  await killed.ended;
  await resume();
  expect(web.requests.findLast((seen) => seen.path === '/film.mp4').headers.range).toBe('bytes=1500000-');
  expect((await pages())['/film.mp4']).toMatchObject({ truncated: false, digest: payloadDigest(VIDEO) });
  await run('check');
  expect(sizes()).toEqual([]);
}

it('continues a download after SIGKILL', () => survivesKill(undefined));

describe.skipIf(!havePostgres())('in PostgreSQL', () => {
  const database = sharedDatabase();
  it('continues a download after SIGKILL', () => survivesKill(database.place()));
});
