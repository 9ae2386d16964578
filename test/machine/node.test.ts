// What differs between releases of Node. CI also runs this file on the oldest release of each line.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { builtFile } from '../../src/base/built.ts';
import { checkNodeVersion } from '../../src/base/node-version.ts';
import { Resolver } from '../../src/net/resolver.ts';
import { openSqlite } from '../../src/store/sqlite/driver.ts';
import { crawlOf } from '../support/crawl.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb } from '../support/web.ts';

it('crawls, exports, searches, ranks and checks, with a page in a legacy encoding', async () => {
  const japanese = {
    headers: { 'content-type': 'text/html; charset=shift_jis' },
    body: Buffer.from('<title>\x93\xfa\x96\x7b</title>', 'latin1'),
  };
  const web = await serveWeb({ 'a.test': { '/': html('aardvark', ['/jp']), '/jp': japanese } });
  const { crawl, pages, rows, run } = crawlOf(web);
  await crawl(web.url('a.test'));
  expect((await pages('--fields', 'url,title,markdown'))['/jp'].title).toBe('日本');
  expect(await rows('search', 'aardvark')).toMatchObject([{ url: web.url('a.test') }]);
  expect(await rows('rank')).toHaveLength(2);
  expect((await run('check')).stderr).toMatch(/^Checked .* all is whole/);
});

it('binds numbered parameters, and asks macOS for a true sync', () => {
  const sqlite = openSqlite(path.join(scratch(), 'a.sqlite'));
  onTestFinished(() => sqlite.close());
  expect(sqlite.prepare("SELECT ?2 || '?1' || ?1 || ? || ?2 AS text").all('a', 'b', 'c')).toEqual([{ text: 'b?1acb' }]);
  expect(sqlite.prepare('PRAGMA fullfsync').all()).toEqual([{ fullfsync: 1 }]);
});

it('asks DNS anew when told to, past any cache that Node has', async () => {
  const web = await serveWeb({ 'a.test': {} });
  const resolver = new Resolver({ servers: [web.dns], timeout: 1000 });
  onTestFinished(() => resolver.close());
  await resolver.resolve('a.test');
  web.namesDown = true;
  expect(await resolver.resolvesAfresh('a.test')).toBe(false);
});

it('knows which releases it runs on', () => {
  for (const version of ['20.19.0', '22.12.0', '24.0.0', '26.1.0']) expect(() => checkNodeVersion(version)).not.toThrow();
  for (const version of ['18.20.5', '20.18.1', '21.7.3', '22.11.0'])
    expect(() => checkNodeVersion(version)).toThrow(`This is Node ${version}`);
});

it('refuses another release before it does anything', () => {
  const pretend = 'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "22.11.0" })';
  const result = spawnSync(process.execPath, ['--import', pretend, builtFile('dragline.js'), '--help'], { encoding: 'utf8' });
  expect(result).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/^Dragline needs Node 22\.12/) });
});
