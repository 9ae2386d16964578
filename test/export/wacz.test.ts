import { hash } from 'node:crypto';
import fs from 'node:fs';
import { expect, it } from 'vitest';
import { WARCParser } from 'warcio';
import { sortKey } from '../../src/export/wacz/index-line.ts';
import { html } from '../support/web.ts';
import { crawled, typed } from './crawled.ts';

/** The files of a small ZIP, by its central directory. They must be stored as they are. */
function unzipped(zip) {
  const files = {};
  for (let at = zip.readUInt32LE(zip.length - 6); zip.readUInt32LE(at) === 0x02014b50; at += 46 + zip.readUInt16LE(at + 28)) {
    expect(zip.readUInt16LE(at + 10)).toBe(0);
    const name = zip.toString('utf8', at + 46, at + 46 + zip.readUInt16LE(at + 28));
    const start = zip.readUInt32LE(at + 42) + 30 + name.length;
    files[name] = zip.subarray(start, start + zip.readUInt32LE(at + 24));
  }
  return files;
}

const linesOf = (file) => String(file).trim().split('\n');

it.each([
  ['https://www.Example.org/A/?b=2&a-b=3&a=1', 'org,example)/a?a=1&a-b=3&b=2'],
  ['http://a.b.test:8080/', 'test,b,a:8080)/'],
  ['http://a.test//%7Ex/caf%C3%A9%20b/', 'test,a)/~x/caf%c3%a9%20b'],
])('sorts %s as pywb does', (url, key) => {
  expect(sortKey(url)).toBe(key);
});

it.each(['gzip', 'none'])('packs a revisited crawl that was archived with compression %s', async (compress) => {
  const bodies = { '/': html('home', ['/z'], '<img src="/a.png">'), '/a.png': 'picture', '/z': html('last') };
  const { exported, crawl, url } = await crawled(
    { ...bodies, '/a.png': typed('image/png', 'picture') },
    '--assets',
    '--compress',
    compress,
  );
  await crawl('--refresh');
  const files = unzipped(fs.readFileSync((await exported('wacz')).out));

  const { resources, ...about } = JSON.parse(files['datapackage.json']);
  expect(about).toMatchObject({ profile: 'data-package', wacz_version: '1.1.1', mainPageUrl: url() });
  expect(resources).toHaveLength(3);
  for (const entry of [...resources, JSON.parse(files['datapackage-digest.json'])])
    expect(entry.hash).toBe(`sha256:${hash('sha256', files[entry.path])}`);
  expect(linesOf(files['pages/pages.jsonl']).map((line) => JSON.parse(line).title)).toEqual(['All Pages', 'home', 'last']);

  const replayed = [];
  for (const line of linesOf(files['indexes/index.cdx'])) {
    const { filename, offset, length } = JSON.parse(line.slice(line.indexOf('{')));
    const record = await WARCParser.parse([files[`archive/${filename}`].subarray(+offset, +offset + +length)]);
    replayed.push([record.warcTargetURI, await record.contentText()]);
  }
  expect(replayed).toEqual(Object.entries(bodies).map(([at, body]) => [url(at), body]));

  const types = [];
  for await (const record of new WARCParser([files['archive/data.warc.gz']])) types.push(record.warcType);
  expect(types.join(' ')).toBe(`warcinfo${' response request'.repeat(3)}`);
});
