import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { readRecords } from '../../src/archive/reader.ts';
import { openSqlite } from '../../src/store/sqlite/driver.ts';
import { cluster, codesOf, sharedDatabase } from '../cluster/support.ts';
import { haveChromium } from '../support/chromium.ts';
import { launch } from '../support/command.ts';
import { crawlOf } from '../support/crawl.ts';
import { havePostgres } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb, tree } from '../support/web.ts';

const warcsIn = (dir) =>
  fs
    .readdirSync(path.join(dir, 'archive'))
    .filter((name) => /\.warc(\.gz)?$/.test(name))
    .map((name) => path.join(dir, 'archive', name));

function loseStore(dir) {
  for (const name of fs.readdirSync(dir)) if (name.startsWith('state.sqlite')) fs.rmSync(path.join(dir, name));
}

describe('repairing the archive', () => {
  const middleOf = (bytes) => bytes.length >> 1;

  it.each([
    ['zeros in the middle', 'gzip', (bytes) => bytes.fill(0, middleOf(bytes), middleOf(bytes) + 2500)],
    ['a changed word, with no gzip to show it', 'none', (bytes) => bytes.fill('A', bytes.indexOf('<h1>a 3'), bytes.indexOf('<h1>a 3') + 5)],
    ['a lost end', 'gzip', (bytes) => bytes.subarray(0, middleOf(bytes))],
    ['a lost file', 'gzip', () => null],
  ])('after %s, fetches again only what was lost, and leaves valid files', async (_, compress, damage) => {
    const web = await serveWeb({ 'a.test': tree('a', 20) });
    const { dir, where, crawl, pages, run, rows } = crawlOf(web);
    await crawl(web.url('a.test'), '--compress', compress);
    const before = await pages('--fields', 'url,html');
    const [file] = warcsIn(dir);
    const damaged = damage(fs.readFileSync(file));
    if (damaged) fs.writeFileSync(file, damaged);
    else fs.rmSync(file);
    const { code, stdout } = await launch(['check', ...where]).ended;
    const lost = [...stdout.matchAll(/^http:\/\/[^/]+(\/\d*):/gm)].map(([, path]) => path);
    expect([code, lost.length > 0]).toEqual([1, true]);

    expect(await rows('check', '--repair')).toContainEqual(expect.objectContaining({ remedy: 'It is queued again.' }));
    await crawl();
    expect(web.paths().slice(20).sort()).toEqual(lost.sort());
    expect(await pages('--fields', 'url,html')).toEqual(before);
    expect((await run('check')).stderr).toContain('all is whole');
    for (const name of warcsIn(dir)) {
      const bytes = fs.readFileSync(name);
      expect([...readRecords(compress === 'gzip' ? zlib.gunzipSync(bytes) : bytes)].length).toBeGreaterThan(0);
    }
  });
});

describe('rebuilding the store', () => {
  const FIELDS = ['--fields', 'url,status,title,depth,via,seed,redirect,duplicateOf,fetchedAt,change,html'];

  async function richSite() {
    const site = {
      '/robots.txt': { body: 'Sitemap: /map.xml', headers: { 'content-type': 'text/plain' } },
      '/map.xml': { body: '<urlset><url><loc>/docs/listed</loc></url></urlset>', headers: { 'content-type': 'application/xml' } },
      '/start': { status: 301, headers: { location: '/docs/' } },
      '/docs/': () => html('home', ['one', 'copy', 'missing', 'print', web.url('b.test')], '<img src="/logo.png">'),
      '/docs/one': html('one', ['two']),
      '/docs/copy': html('one', ['two']),
      '/docs/two': html('two', ['three']),
      '/docs/three': html('three'),
      '/docs/listed': html('listed'),
      '/logo.png': { body: 'picture', headers: { 'content-type': 'image/png' } },
    };
    const web = await serveWeb({ 'a.test': site, 'b.test': tree('b', 3) });
    const flags = ['--assets', '--check-links', '--allow-private', '--exclude', '*/print', '--connections', 1];
    return { site, web, flags, ...crawlOf(web) };
  }

  it.each([
    ['is lost', loseStore],
    ['is no database', (dir) => fs.writeFileSync(path.join(dir, 'state.sqlite'), 'rubbish'.repeat(999))],
  ])('that %s gives back its pages, versions and options', async (_, ruin) => {
    const { site, web, flags, dir, where, crawl, pages, run, status } = await richSite();
    await crawl(web.url('a.test', '/start'), ...flags);
    site['/docs/two'] = html('two, rewritten', ['three']);
    await crawl('--refresh');
    const before = [await pages(...FIELDS), await status()];
    ruin(dir);
    expect((await launch(['status', ...where]).ended).stderr).toContain('check --repair');

    await run('check', '--repair');
    expect([await pages(...FIELDS), await status()]).toEqual(before);
    const parts = [await pages('--part', '1/2'), await pages('--part', '2/2')];
    expect(parts.flatMap(Object.keys).sort()).toEqual(Object.keys(before[0]).sort());
    expect(Object.keys(await pages('--since', 'c0.5'))).toHaveLength(Object.keys(before[0]).length);
    expect((await run('check')).stderr).toContain('all is whole');
  });

  it('lets an unfinished crawl go on, with no page fetched twice', async () => {
    const web = await serveWeb({ 'a.test': tree('a', 30) });
    const { dir, crawl, run } = crawlOf(web);
    await crawl(web.url('a.test'), '--max-pages', 10);
    loseStore(dir);
    await run('check', '--repair');
    await run('crawl', '--max-pages', 'none');
    expect([web.paths().length, new Set(web.paths()).size]).toEqual([30, 30]);
  });

  it.skipIf(!haveChromium())("takes neither a browser's requests nor a sitemap that came first for pages", async () => {
    const script = { body: 'document.body.append("drawn")', headers: { 'content-type': 'text/javascript' } };
    const web = await serveWeb({ 'a.test': { '/app/': '<body><script src="/app/s.js"></script>', '/app/s.js': script } });
    const { dir, crawl, run, pages } = crawlOf(web);
    await crawl(web.url('a.test', '/app/'), '--render', 'always');
    loseStore(dir);
    await run('check', '--repair');
    expect(await pages('--fields', 'url,text')).toEqual({ '/app/': { url: web.url('a.test', '/app/'), text: 'drawn' } });
    expect((await run('export', 'pages', '--fields', 'text')).stderr).not.toContain('--render');
  });

  it('is begun again if it was killed, and until then nothing uses the store', async () => {
    const web = await serveWeb({ 'a.test': tree('a', 5) });
    const { dir, where, crawl, run, status } = crawlOf(web);
    await crawl(web.url('a.test'));
    const sqlite = openSqlite(path.join(dir, 'state.sqlite'));
    sqlite.exec("INSERT INTO meta VALUES ('rebuilding', 'true'); DELETE FROM files");
    sqlite.close();
    expect(await launch(['crawl', ...where]).ended).toMatchObject({ code: 1, stderr: expect.stringContaining('being rebuilt') });
    await run('check', '--repair');
    expect((await status()).fetched).toBe(5);
  });

  it('works on the archive of release 0.1, which holds no options', async () => {
    const [kept, lost] = [scratch(), scratch()];
    const stored = new URL('../store/formats/1/', import.meta.url);
    for (const dir of [kept, lost]) fs.cpSync(new URL('archive', stored), path.join(dir, 'archive'), { recursive: true });
    fs.writeFileSync(path.join(kept, 'state.sqlite'), zlib.gunzipSync(fs.readFileSync(new URL('state.sqlite.gz', stored))));
    expect((await launch(['check', '--repair', '--dir', lost]).ended).stderr).toContain("does not hold the crawl's options");
    const exported = async (dir) => (await launch(['export', 'pages', '--dir', dir, '--fields', 'url,status,html']).ended).stdout;
    expect((await exported(lost)).split('\n').sort()).toEqual((await exported(kept)).split('\n').sort());
  });

  it('keeps no secret, and no way in, in the archive', async () => {
    const web = await serveWeb({ 'a.test': tree('a', 1) });
    const { dir, where, crawl, run } = crawlOf(web);
    await crawl(web.url('a.test'), '--compress', 'none', '--header', 'X-Pass: secret', '--proxy', `http://127.0.0.1:${web.port}`);
    expect(fs.readFileSync(warcsIn(dir)[0], 'latin1')).not.toMatch(/secret|"proxy":/);
    loseStore(dir);
    await run('check', '--repair');
    expect((await launch(['crawl', ...where]).ended).stderr).toMatch(/Repeat --header.*--proxy/);
  });

  describe.skipIf(!havePostgres())('of a cluster', () => {
    const database = sharedDatabase();

    it("merges the nodes' files into a new schema", async () => {
      const original = await cluster(database.place(), (name) => tree(name, 4));
      const { web, archive, node } = original;
      expect(await codesOf(node('one'), node('two'))).toEqual([0, 0]);
      const rebuilt = crawlOf(web, [...database.place(), '--archive', archive]);
      await rebuilt.run('check', '--repair');
      const sorted = async ({ rows }) => (await rows('export', 'pages', ...FIELDS)).sort((a, b) => a.url.localeCompare(b.url));
      expect(await sorted(rebuilt)).toEqual(await sorted(original));
    });
  });
});
