import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { crawlOf } from '../support/crawl.ts';
import { serveWeb, tree } from '../support/web.ts';

it('leaves out the links and text of a damaged page with a warning, until its file is restored', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 7) });
  const { dir, crawl, run, rows } = crawlOf(web);
  await crawl(web.url('a.test'), '--compress', 'none');
  const file = path.join(dir, 'archive', fs.readdirSync(path.join(dir, 'archive'))[0]);
  const whole = fs.readFileSync(file);
  const record = whole.lastIndexOf('WARC/1.1', whole.indexOf('<title>a 1'));
  fs.writeFileSync(file, Buffer.from(whole).fill(0, record, record + 20));
  for (const command of ['report', 'rank'])
    expect((await run(command)).stderr).toContain(`1 damaged page, such as ${web.url('a.test', '/1')}`);
  expect(await rows('links', web.url('a.test', '/1'))).toEqual([]);

  const [word] = /(?<=<title>a 1<.*?<p>)\w+/s.exec(whole.toString());
  expect(await run('search', word)).toMatchObject({ stdout: '', stderr: expect.stringContaining('The text of 1 damaged page') });

  fs.writeFileSync(file, whole);
  expect(await rows('search', word)).toMatchObject([{ url: web.url('a.test', '/1') }]);
  expect(await rows('links', web.url('a.test', '/1'))).toHaveLength(3);
  expect((await run('report')).stderr).not.toContain('damaged');
});
