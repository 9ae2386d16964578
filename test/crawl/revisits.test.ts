import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { readRecords } from '../../src/archive/reader.ts';
import { crawlOf } from '../support/crawl.ts';
import { html, serveWeb } from '../support/web.ts';

const filesIn = (dir) => fs.readdirSync(path.join(dir, 'archive')).map((name) => path.join(dir, 'archive', name));
const tagged = (body) => (request) => (request.headers['if-none-match'] === '"1"' ? { status: 304 } : { body, headers: { etag: '"1"' } });

it('names, in each revisit record, the very capture that holds its body', async () => {
  const site = { '/': html('home', ['/tagged', '/copy', '/restyled']), '/tagged': tagged(html('same')), '/copy': tagged(html('same')) };
  const web = await serveWeb({ 'a.test': site });
  const { dir, crawl } = crawlOf(web);
  for (const [run, markup] of ['<!-- 1 -->', '<!-- 2 -->', '<!-- 2 -->'].entries()) {
    site['/restyled'] = html('restyled') + markup;
    await crawl(web.url('a.test'), '--no-sitemaps', ...(run > 0 ? ['--refresh'] : []));
  }
  const records = filesIn(dir).flatMap((file) => [...readRecords(fs.readFileSync(file))]);
  const ofType = (wanted) => records.filter(({ type }) => type === wanted).map(({ headers }) => headers);
  const captures = ofType('response').map((fields) => [fields['warc-target-uri'], fields['warc-date'], fields['warc-payload-digest']]);
  expect(ofType('revisit')).toHaveLength(8);
  for (const fields of ofType('revisit')) {
    expect(captures).toContainEqual([fields['warc-refers-to-target-uri'], fields['warc-refers-to-date'], fields['warc-payload-digest']]);
    expect(fields['warc-truncated']).toBe(fields['warc-profile'].endsWith('not-modified') ? undefined : 'length');
  }
});

it('fetches in full, on a refresh, the unchanged pages whose records are damaged', async () => {
  const site = { '/': html('home', ['/tagged', '/copy']), '/tagged': tagged(html('same')), '/copy': tagged(html('same')) };
  const web = await serveWeb({ 'a.test': site });
  const { dir, crawl, pages } = crawlOf(web);
  await crawl(web.url('a.test'));
  const before = await pages('--fields', 'url,html');
  const [file] = filesIn(dir);
  fs.writeFileSync(file, fs.readFileSync(file).fill(0));
  await crawl('--refresh');
  expect(await pages('--fields', 'url,html')).toEqual(before);
});
