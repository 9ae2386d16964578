import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { builtFile } from '../../src/base/built.ts';
import { launch } from '../support/command.ts';
import { crawlOf } from '../support/crawl.ts';
import { html, serveWeb, tree } from '../support/web.ts';

it.skipIf(process.platform !== 'linux')('keeps within the limit on open files', async () => {
  const paths = Array.from({ length: 300 }, (_, n) => `/${n}`);
  const web = await serveWeb({ 'a.test': ({ url }) => (url === '/' ? html('home', paths) : { body: html(url), delay: 200 }) });
  const { where, status } = crawlOf(web);
  const command = [
    builtFile('dragline.js'),
    'crawl',
    web.url('a.test'),
    ...where,
    '--dns',
    web.dns,
    '--delay',
    '0',
    '--connections',
    '300',
  ];
  const { stderr } = await promisify(execFile)('sh', ['-c', 'ulimit -n 200; exec "$@"', 'sh', process.execPath, ...command]);
  expect(stderr).toContain('allows only 54 requests at once');
  expect(await status()).toMatchObject({ queued: 0, failed: 0 });
});

it.skipIf(process.platform !== 'linux' || process.arch !== 'x64')('writes a large commit under a limit on address space', async () => {
  const web = await serveWeb({ 'a.test': { '/': html('Long', [], `<!--${' '.repeat(3e6)}-->`) } });
  const { where, status } = crawlOf(web);
  const command = [builtFile('dragline.js'), 'crawl', web.url('a.test'), ...where, '--dns', web.dns, '--delay', '0', '--compress', 'none'];
  // 15 GiB has room for one WebAssembly memory, which is the scanner's.
  await promisify(execFile)('sh', ['-c', `ulimit -v ${15 * 2 ** 20}; exec "$@"`, 'sh', process.execPath, ...command]);
  expect(await status()).toMatchObject({ fetched: 1, failed: 0 });
});

/** For NODE_OPTIONS: the time of day is `shift` ms off, from `after` ms into the process on. */
const clockShifted = (shift, after = 0) => {
  const code = `const now = Date.now; Date.now = () => now() + (performance.now() > ${after} ? ${shift} : 0);`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(code)}` };
};

it('goes on when the clock is set back an hour, during a run and between two', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 30) });
  const { where, status } = crawlOf(web);
  const crawl = ['crawl', web.url('a.test'), ...where, '--dns', web.dns, '--delay', '100ms'];
  expect(await launch([...crawl, '--max-pages', 20], { env: clockShifted(-3_600_000, 1500) }).ended).toMatchObject({ code: 0 });
  expect(await launch([...crawl, '--max-pages', 'none'], { env: clockShifted(-3_600_000) }).ended).toMatchObject({ code: 0 });
  expect((await status()).fetched).toBe(30);
});
