// Node 24 turns some names into Punycode that it then refuses to read. Older releases read it, so there the host is merely unknown.
import fs from 'node:fs';
import path from 'node:path';
import Database from 'libsql';
import { expect, it } from 'vitest';
import { resolveUrl } from '../../src/url/parse.ts';
import { crawlOf } from '../support/crawl.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb } from '../support/web.ts';

it.each(['ßxn--.test', '%C3%9Fxn--.test', 'a.ßXN--.test'])('resolves %s to no URL that cannot be parsed again', (host) => {
  const url = resolveUrl(`https://${host}/`);
  expect(url === null || URL.canParse(url)).toBe(true);
});

it('crawls the rest of a list that has such a name', async () => {
  const web = await serveWeb({ 'a.test': { '/': html('Home') } });
  const list = path.join(scratch(), 'list.txt');
  fs.writeFileSync(list, `${`${web.url('a.test')}\n`.repeat(10)}${'ßxn--.test\n'.repeat(600)}`);
  const { crawl, status } = crawlOf(web);
  await crawl('--seeds', list);
  expect(await status()).toMatchObject({ fetched: 1, queued: 0 });
});

it('resumes a crawl in which another release of Node has stored such a name', async () => {
  const web = await serveWeb({ 'a.test': { '/': html('Home'), '/more': html('More') } });
  const { crawl, status, dir } = crawlOf(web);
  await crawl(web.url('a.test'), 'unknown.test');
  const database = new Database(path.join(dir, 'state.sqlite'));
  const renamed = (column) => `${column} = replace(${column}, 'unknown.test', 'xn--xn---una.test')`;
  database.exec(`UPDATE hosts SET ${renamed('origin')}; UPDATE rules SET ${renamed('rule')}; UPDATE urls SET ${renamed('notes')}`);
  database.close();
  await crawl('--retry-failed', web.url('a.test', '/more'));
  expect(await status()).toMatchObject({ fetched: 2, failed: 1, queued: 0 });
});
