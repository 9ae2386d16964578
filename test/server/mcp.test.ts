import { expect, it } from 'vitest';
import { crawled, typed } from '../export/crawled.ts';
import { connectAgent } from '../support/agent.ts';
import { launch } from '../support/command.ts';
import { at, LOCKED_PDF, PDF, pdf } from '../support/documents.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb, words } from '../support/web.ts';

const rowsIn = (text) => text.split('\n').map((line) => JSON.parse(line));

it('an agent searches a crawl, and reads it by section in answers of a bounded size', async () => {
  const chapter = (n) =>
    `<h2 id="c${n}">Chapter ${n}</h2><p>${words(n, 300)}</p><h3>Notes</h3><p id="n${n}">On ${n === 17 ? 'barnacles' : 'rope'}, note ${n}.</p>`;
  const { dir, url } = await crawled({
    '/': html('home', ['/old', '/tides.pdf', '/locked.pdf', '/gone', '/logo.png']),
    '/old': { status: 301, headers: { location: '/book' } },
    '/book': html('Book', [], Array.from({ length: 20 }, (_, n) => chapter(n)).join('')),
    '/tides.pdf': typed(PDF, pdf([[at(100, 'Neaps are weak.')]], { title: 'Tides' })),
    '/locked.pdf': typed(PDF, LOCKED_PDF),
    '/logo.png': typed('image/png', 'x'),
  });
  const { call, tools } = await connectAgent('mcp', '--dir', dir);
  expect(await tools()).toEqual(['search', 'read', 'links', 'status']);
  expect(JSON.parse(await call('status'))).toMatchObject({ state: 'finished', someSites: [url().slice(0, -1)] });

  const [found] = rowsIn(await call('search', { query: 'barnacle' }));
  expect(found).toMatchObject({ url: url('/book'), title: 'Book', heading: 'Notes' });
  const note = `Title: Book\nURL: ${url('/book')}\nSection: Book > Chapter 17 > Notes\n\n### Notes\n\nOn barnacles, note 17.`;
  expect(await call('read', { url: found.url, section: found.section })).toBe(note);
  expect(await call('read', { url: url('/old#n17') })).toBe(note);
  expect(await call('read', { url: url('/book'), section: 'chapter 17 > notes' })).toBe(note);
  expect(await call('read', { url: url('/book'), section: 'Chapter 1' })).toMatch(
    /\n## Chapter 1\n\n[a-z ]+\n\n### Notes\n\nOn rope, note 1\.$/,
  );
  await expect(call('read', { url: url('/book'), section: 'Index' })).rejects.toThrow(/no section "Index"[\s\S]*- c19: Chapter 19/);

  const parts = [await call('read', { url: url('/book') })];
  expect(parts[0]).toContain('- c19: Chapter 19');
  while (parts.at(-1).includes('For the next')) parts.push(await call('read', { url: url('/book'), part: parts.length + 1 }));
  expect(Math.max(...parts.map(({ length }) => length))).toBeLessThan(16_000);
  expect(parts.join('\n').match(/, note \d+/g)).toEqual(Array.from({ length: 20 }, (_, n) => `, note ${n}`));

  expect(await call('read', { url: url('/tides.pdf') })).toContain('# Tides\n\nNeaps are weak.');
  expect(await call('read', { url: url('/locked.pdf') })).toContain('encrypted');
  await expect(call('read', { url: url('/gone') })).rejects.toThrow('status 404');
  await expect(call('read', { url: url('/logo.png') })).rejects.toThrow('image/png, which has no text');
  await expect(call('read', { url: url('/never') })).rejects.toThrow('has not been fetched');
  expect(rowsIn(await call('links', { url: url(), offset: 4 }))).toEqual([{ url: url('/logo.png'), text: 'more', fetched: true }]);
  expect(rowsIn(await call('links', { url: url('/tides.pdf'), incoming: true }))).toEqual([{ url: url(), title: 'home' }]);
});

it('an agent adds to a crawl, but reaches no private host that its owner did not name', async () => {
  const web = await serveWeb(
    { 'a.test': { '/': html('a'), '/more': html('more') }, 'inner.test': { '/': html('inner') } },
    { 'inner.test': '127.0.0.2' },
  );
  const dir = scratch();
  await launch(['crawl', web.url('a.test'), '--dir', dir, '--dns', web.dns, '--delay', '0']).ended;
  const { call } = await connectAgent('mcp', '--dir', dir, '--allow-crawl');
  await expect(call('crawl', { url: web.url('inner.test') })).rejects.toThrow('inner.test is on a private network');
  await expect(call('crawl', { url: 'file:///etc/hosts' })).rejects.toThrow('Nothing was added');
  await call('crawl', { url: web.url('a.test', '/more') });
  expect(await call('read', { url: web.url('a.test', '/more') })).toContain('# more');
  expect(web.requests.filter(({ host }) => host === 'inner.test')).toEqual([]);
});

it('starts a crawl where there is none, at a private address only if that is allowed', async () => {
  const web = await serveWeb({ '127.0.0.1': { '/': html('here') } });
  const dir = scratch();
  expect(await launch(['mcp', '--dir', dir]).ended).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('no crawl') });
  const guarded = await connectAgent('mcp', '--dir', dir, '--allow-crawl');
  await expect(guarded.call('search', { query: 'here' })).rejects.toThrow('Nothing has been crawled');
  await expect(guarded.call('crawl', { url: web.url('127.0.0.1') })).rejects.toThrow('private network');
  expect(web.requests).toEqual([]);

  const trusted = await connectAgent('mcp', '--dir', dir, '--allow-crawl', '--allow-private');
  expect(JSON.parse(await trusted.call('crawl', { url: web.url('127.0.0.1') }))).toMatchObject({ state: 'finished' });
  expect(await trusted.call('read', { url: web.url('127.0.0.1') })).toContain('# here');
});
