import fs from 'node:fs';
import { expect, it } from 'vitest';
import { launch } from '../support/command.ts';
import { crawlOf } from '../support/crawl.ts';
import { scratchFile } from '../support/scratch.ts';
import { html, serveWeb, tree } from '../support/web.ts';

const moved = (location) => ({ status: 301, headers: { location } });
const sitemap = (urls) => `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;

it('brings refused links back from the archive as the rules widen, and fetches nothing twice', async () => {
  const web = await serveWeb({
    'a.test': {
      '/docs/': html('docs', ['1', 'old', '/blog/'], '<img src="/logo.png">'),
      '/docs/1': html('one', ['2']),
      '/docs/2': html('two'),
      '/docs/old': html('old'),
      '/blog/': html('blog'),
      '/logo.png': { headers: { 'content-type': 'image/png' }, body: 'picture' },
    },
  });
  const { crawl, why, status } = crawlOf(web);
  await crawl(web.url('a.test', '/docs/'), '--max-depth', 1, '--exclude', '*/old');
  expect(web.paths()).toEqual(['/docs/', '/docs/1']);
  expect(await status()).toMatchObject({ fetched: 2, queued: 0, skipped: 2, skippedBy: { depth: 1, excluded: 1 } });
  expect(await why(web.url('a.test', '/docs/2'))).toMatchObject({ state: 'skipped', reason: 'depth', depth: 2 });
  expect(await why(web.url('a.test', '/blog/'))).toMatchObject({ state: 'skipped', reason: 'scope' });

  await crawl('--max-depth', 'none', '--no-exclude', '--scope', 'host', '--assets');
  expect(web.paths().sort()).toEqual(['/blog/', '/docs/', '/docs/1', '/docs/2', '/docs/old', '/logo.png']);
  expect(await status()).toMatchObject({ fetched: 5, assets: 1, skipped: 0 });
  expect((await why(web.url('a.test', '/docs/2'))).chain).toEqual(['/docs/', '/docs/1', '/docs/2'].map((path) => web.url('a.test', path)));
  expect((await crawl()).stderr).toContain('--refresh');
});

it('keeps the least depth when the short way turns up late', async () => {
  const web = await serveWeb({
    'a.test': {
      '/': html('home', ['/1', '/slow']),
      '/slow': { delay: 700, body: html('slow', ['/3']) },
      ...Object.fromEntries([1, 2, 3, 4].map((n) => [`/${n}`, html(`step ${n}`, n < 4 ? [`/${n + 1}`] : [])])),
    },
  });
  const { crawl, pages } = crawlOf(web);
  await crawl(web.url('a.test'));
  expect(await pages()).toMatchObject({ '/3': { depth: 2, via: web.url('a.test', '/slow') }, '/4': { depth: 3 } });
  expect(web.paths()).toHaveLength(6);
});

it('counts --max-pages over the whole crawl, and goes on when it is raised', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 60) });
  const { crawl } = crawlOf(web);
  expect((await crawl(web.url('a.test'), '--max-pages', 10)).stderr).toContain('Reached --max-pages 10');
  await crawl();
  expect(web.paths()).toHaveLength(10);
  await crawl('--max-pages', 25);
  expect(web.paths()).toHaveLength(25);
  await crawl('--max-pages', 'none');
  expect(new Set(web.paths()).size).toBe(60);
  expect(web.paths()).toHaveLength(60);
});

it('fetches by priority, also when that is set on a resume', async () => {
  const links = ['a', 'b', 'c'].flatMap((kind) => Array.from({ length: 30 }, (_, n) => `/${kind}/${n}`));
  const web = await serveWeb({ 'a.test': ({ url }) => (url.includes('.') ? undefined : html(url, url === '/' ? links : [])) });
  const { crawl } = crawlOf(web);
  await crawl(web.url('a.test'), '--priority', '/c/=9', '--max-pages', 21, '--connections', 1);
  expect(web.paths().filter((path) => path.startsWith('/c/')).length).toBeGreaterThanOrEqual(17);
  await crawl('--priority', '/b/=9', '--max-pages', 41);
  expect(web.paths().filter((path) => path.startsWith('/b/')).length).toBeGreaterThanOrEqual(17);
});

it('crawls what a sitemap given as a seed lists, and counts the sitemap as no page', async () => {
  const web = await serveWeb({
    'a.test': {
      '/maps/all.xml': () => sitemap(['/x', '/y'].map((path) => web.url('a.test', path))),
      '/x': html('x', ['/z']),
      '/y': html('y'),
    },
  });
  const { crawl, pages, why } = crawlOf(web);
  await crawl(web.url('a.test', '/maps/all.xml'), '--max-depth', 0, '--max-pages', 2);
  expect(await pages('--fields', 'url,depth,seed')).toEqual(
    Object.fromEntries(
      ['/x', '/y'].map((path) => [path, { url: web.url('a.test', path), depth: 0, seed: web.url('a.test', '/maps/all.xml') }]),
    ),
  );
  expect((await why(web.url('a.test', '/maps/all.xml'))).listed).toBe(2);
});

it('reads sitemaps on a resume that no longer forbids them', async () => {
  const web = await serveWeb({
    'a.test': { '/': html('home'), '/sitemap.xml': () => sitemap([web.url('a.test', '/x')]), '/x': html('x') },
  });
  const { crawl } = crawlOf(web);
  await crawl(web.url('a.test'), '--no-sitemaps');
  expect(web.requests.map(({ path }) => path)).toEqual(['/robots.txt', '/']);
  await crawl('--sitemaps');
  expect(web.paths()).toEqual(['/', '/x']);
});

it('ends redirects that circle or never arrive, and follows one that only respells its URL', async () => {
  const table = {
    '/': html('home', ['/x', '/hop/0', '/q?b=1&a=2']),
    '/x': moved('/y'),
    '/y': moved('/x'),
    '/q?b=1&a=2': moved('/q?a=2&b=1'),
  };
  const web = await serveWeb({
    'a.test': ({ url }) =>
      table[url] ?? (url.startsWith('/hop/') ? moved(`/hop/${Number(url.slice(5)) + 1}`) : url[1] === 'q' ? html('q') : undefined),
  });
  const { crawl, pages } = crawlOf(web);
  await crawl(web.url('a.test'));
  expect(await pages()).toMatchObject({
    '/x': { error: 'redirects' },
    '/hop/10': { error: 'redirects', depth: 1 },
    '/q?a=2&b=1': { title: 'q' },
  });
  expect(web.paths()).not.toContain('/hop/11');
});

it('requests each outside link once with --check-links, and follows nothing there', async () => {
  const web = await serveWeb({
    'a.test': {
      '/': () => html('home', ['/1', web.url('b.test', '/gone'), web.url('b.test')]),
      '/1': () => html('one', [web.url('b.test')]),
    },
    'b.test': tree('b', 5),
  });
  const { crawl, status, rows } = crawlOf(web);
  await crawl(web.url('a.test'), '--check-links', '--allow-private');
  expect(web.paths('b.test').sort()).toEqual(['/', '/gone']);
  expect((await status()).fetched).toBe(2);
  expect(JSON.stringify(await rows('report'))).toContain(web.url('b.test', '/gone'));
});

it('removes by a stored rule, which a later add overrides', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 15) });
  const { crawl, run, status, why } = crawlOf(web);
  await crawl(web.url('a.test'), '--max-pages', 1);
  await run('remove', web.url('a.test', '/*'));
  expect(await status()).toMatchObject({ queued: 0, skippedBy: { removed: 2 } });
  expect((await why(web.url('a.test', '/9'))).reason).toBe('removed');
  await run('add', web.url('a.test'));
  await crawl('--max-pages', 'none');
  expect(web.paths()).toHaveLength(15);
});

it('refuses the seeds of another crawl, and a resume that lacks its secrets', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 3), 'b.test': tree('b', 3) });
  const { crawl, start } = crawlOf(web);
  await crawl(web.url('a.test'), '--header', 'X-Key: 1', '--max-pages', 1);
  expect(await start(web.url('b.test'), '--header', 'X-Key: 1').ended).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/--dir.*add/),
  });
  expect(await start().ended).toMatchObject({ code: 2, stderr: expect.stringContaining('Repeat --header') });
  await crawl('--header', 'none', '--max-pages', 2);
  expect(web.requests.at(-1).headers['x-key']).toBeUndefined();
  expect(web.paths('b.test')).toEqual([]);
});

it('counts a pattern as matched when another matches too, or only a seed does', async () => {
  const web = await serveWeb({ 'a.test': { '/': html('home', ['/files/a.pdf']) } });
  const patterns = ['--exclude', '*.pdf', '--exclude', '/files/', '--include', '/$', '--priority', '/=2', '--priority', '*=3'];
  expect((await crawlOf(web).crawl(web.url('a.test'), ...patterns)).stderr).not.toContain('matched no URL');
});

it('reads --config below the flags, and warns of a pattern that matched nothing', async () => {
  const web = await serveWeb({ 'a.test': tree('a', 9) });
  const config = scratchFile('options.json', `\ufeff${JSON.stringify({ maxPages: 2, exclude: 'nowhere', userAgent: 'other/1' })}`);
  const { stderr } = await crawlOf(web).crawl(web.url('a.test'), '--config', config, '--max-pages', 3);
  expect(web.paths()).toHaveLength(3);
  expect(web.requests[0].headers['user-agent']).toBe('other/1');
  expect(stderr).toContain('--exclude "nowhere" matched no URL');
});

it.each([
  [['--scope', 'planet'], '--scope takes one of'],
  [['--priority', 'x'], 'PATTERN=N'],
  [['--include', 're:('], 're:('],
  [['--form', 'a=b'], '--form needs --login'],
  [['--format', 'markdown'], 'needs --out'],
  [['--dns', 'names.test'], '--dns takes an IP address'],
])('refuses %j before it stores anything', async (flags, message) => {
  const { dir } = crawlOf({});
  const { code, stderr } = await launch(['crawl', 'http://127.0.0.1:9/', '--dir', `${dir}/new`, ...flags]).ended;
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(fs.readdirSync(dir)).toEqual([]);
});
