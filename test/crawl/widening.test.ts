// A resume with wider options ends with what a fresh crawl with those options would have, and asks for no page twice.
import { expect, it } from 'vitest';
import { crawlOf } from '../support/crawl.ts';
import { scratchFile } from '../support/scratch.ts';
import { html, serveWeb } from '../support/web.ts';

const plugin = (word) => ['--plugin', scratchFile('plugin.mjs', `export default { follow: ({ url }) => !url.includes('${word}') };`)];
const FOR_OTHERS = '<meta name="dragline" content="nofollow">';

it.each([
  ['without its plugin', '/print', () => [plugin('print'), ['--plugin', 'none']]],
  ['with another plugin', '/print', () => [plugin('print'), plugin('nothing')]],
  [
    'without its login',
    '/logout',
    () => [
      ['--header', 'Cookie: a=1'],
      ['--header', 'none'],
    ],
  ],
  [
    'with a header that is no login',
    '/logout',
    () => [
      ['--header', 'Cookie: a=1'],
      ['--header', 'From: me'],
    ],
  ],
  [
    'without --max-depth',
    '/listed',
    () => [
      ['--max-depth', 3],
      ['--max-depth', 'none'],
    ],
  ],
  ['with --sitemaps', '/listed', () => [['--no-sitemaps'], ['--sitemaps']]],
  ['under another name', '/behind', () => [[], ['--user-agent', 'other/1']]],
])('goes on %s to %s', async (_name, gained, flags) => {
  const web = await serveWeb({
    'a.test': {
      '/': html('home', ['/print', '/logout', '/map.xml', '/shy']),
      '/map.xml': () => `<urlset><url><loc>${web.url('a.test', '/listed')}</loc></url></urlset>`,
      '/shy': html('shy', ['/behind'], FOR_OTHERS),
      ...Object.fromEntries(['/print', '/logout', '/listed', '/behind'].map((path) => [path, html(path)])),
    },
  });
  const { crawl } = crawlOf(web);
  const [narrow, wide] = flags();
  await crawl(web.url('a.test'), ...narrow);
  const before = web.paths();
  await crawl(...wide);
  expect(before).not.toContain(gained);
  expect(web.paths().slice(before.length)).toEqual([gained]);
});
