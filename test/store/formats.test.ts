// formats/N is a crawl of the sample site as the released format N stored it, stopped at six pages. Those files never change.
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { dragline, draglineRows } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';

it.each(fs.readdirSync(new URL('formats', import.meta.url)))('opens a crawl of format %s, whole', async (format) => {
  const dir = scratch();
  fs.cpSync(new URL(`formats/${format}`, import.meta.url), dir, { recursive: true });
  fs.writeFileSync(path.join(dir, 'state.sqlite'), gunzipSync(fs.readFileSync(path.join(dir, 'state.sqlite.gz'))));
  expect(await draglineRows('status', '--dir', dir, '--json')).toMatchObject([{ fetched: 6, queued: 3 }]);
  const pages = await draglineRows('export', 'pages', '--dir', dir, '--fields', 'url,depth,text');
  expect(pages).toContainEqual({ url: 'http://127.0.0.1:8000/manual/bowline', depth: 1, text: expect.stringContaining('A fixed loop') });
  expect((await dragline('crawl', '--dir', dir)).stderr).toContain('Reached --max-pages 6');
  await dragline('check', '--dir', dir);
});
