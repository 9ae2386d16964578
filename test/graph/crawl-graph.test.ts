import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { buildReport } from '../../src/audit/report.ts';
import { importedGraph, importGraph } from '../../src/graph/imported-graph.ts';
import { openGraph } from '../../src/graph/index.ts';
import { dragline, draglineRows, launch } from '../support/command.ts';
import { scratchFile } from '../support/scratch.ts';
import { html, tree, words } from '../support/web.ts';
import { crawled, redirect } from './crawled.ts';

describe('the graph of a crawl', () => {
  it('merges spellings and redirects, follows a refresh, and scans each version of a page once', async () => {
    const site = {
      '/': html('home', ['/a?y=2&x=1', '/old', '/', 'http://elsewhere.test/']),
      '/a?y=2&x=1': html('a', ['/new#part']),
      '/old': redirect('/older'),
      '/older': redirect('/new'),
      '/new': html('new', ['/a?x=1&y=2&utm_source=new']),
    };
    const { open, url, pathOf, read, refresh } = await crawled(site);
    const corpus = await open();
    const saved = vi.spyOn(corpus.store, 'saveImportance');
    const graph = await openGraph(corpus);
    expect(graph.stats).toMatchObject({ nodes: 4, links: 6 });
    expect(graph.links(url('/')).map(pathOf)).toEqual(['/', '/a?y=2&x=1', '/new', 'http://elsewhere.test/']);
    expect(graph.links(url('/old'), { incoming: true }).map(pathOf)).toEqual(['/', '/a?y=2&x=1']);
    expect(graph.links(url('/a?x=1&y=2#top').replace('http://', '')).map(pathOf)).toEqual(['/new']);
    expect([graph.links(url('/absent')), graph.links('no url')]).toEqual([[], []]);
    expect(saved.mock.calls[0][0].map(({ importance }) => importance)).toEqual([1, 1, expect.any(Number), 0]);

    expect(await openGraph(corpus)).toBe(graph);
    expect((await openGraph(await open())).top(9)).toEqual(graph.top(9));
    expect(read).toHaveLength(3);

    Object.assign(site, { '/older': html('older', ['/']), '/new': undefined });
    await refresh();
    const later = await openGraph(corpus);
    expect(later.links(url('/'), { incoming: true }).map(pathOf)).toEqual(['/', '/older']);
    expect([later.links(url('/new')), later.links(url('/new'), { incoming: true }).map(pathOf)]).toEqual([[], ['/a?y=2&x=1']]);
  });

  it('is built once when asked for twice at a time, and again when its files are damaged or belong to another crawl', async () => {
    const { open, dir, read } = await crawled(tree('a', 20));
    const [first, second] = await Promise.all([openGraph(await open()), openGraph(await open())]);
    expect([first.stats.links, second.top(20), read.length]).toEqual([39, first.top(20), 20]);

    const index = path.join(dir, 'index');
    const other = await crawled(tree('b', 3));
    await openGraph(await other.open());
    fs.rmSync(index, { recursive: true });
    fs.cpSync(path.join(other.dir, 'index'), index, { recursive: true });
    expect(await draglineRows('rank', '--dir', dir, '--json')).toEqual(first.top(20));

    for (const name of fs.readdirSync(index)) if (!name.endsWith('.lock')) fs.writeFileSync(path.join(index, name), words(name, 900));
    expect(await draglineRows('rank', '--dir', dir, '--json')).toEqual(first.top(20));

    await importGraph(dir, scratchFile('arcs', '0\t1'));
    expect(await draglineRows('graph', '--dir', dir, '--json')).toEqual([first.stats]);
    expect(await importedGraph(dir)).toBeNull();
  });
});

describe('the report', () => {
  it('finds broken links, chains, loops, unlinked pages and duplicates', async () => {
    const story = `<p>${words('story', 300)}</p>`;
    const at = (request, host, path) => `http://${request.headers.host.replace('a.test', host)}${path}`;
    const site = {
      '/': (request) =>
        html('home', [
          '/a',
          '/gone',
          '/one',
          '/ping',
          '/single',
          '/story',
          '/copy',
          at(request, 'a.test', '/listed'),
          'http://nowhere.test/',
        ]),
      '/a': html('a', ['/moved']),
      '/moved': redirect('/gone'),
      '/one': redirect('/two'),
      '/two': redirect('/three'),
      '/three': redirect('/a'),
      '/single': redirect('/a'),
      '/ping': redirect('/pong'),
      '/pong': redirect('/ping'),
      '/story': html('story', [], story),
      '/copy': html('story', [], story),
      '/listed': html('listed'),
      '/orphan': html('orphan', ['/orphan']),
      '/sitemap.xml': (request) => ({
        headers: { 'content-type': 'application/xml' },
        body: `<urlset>${['/listed', '/orphan'].map((path) => `<url><loc>${at(request, 'a.test', path)}</loc></url>`).join('')}</urlset>`,
      }),
    };
    const { open, dir, url, pathOf } = await crawled(site, { flags: ['--check-links', '--retries', 0] });
    const report = await buildReport(await open());
    expect(report.broken.map((link) => [pathOf(link.url), link.external, link.linkedFrom.map(pathOf)])).toEqual([
      ['/gone', false, ['/', '/a']],
      ['/ping', false, ['/']],
      ['http://nowhere.test/', true, ['/']],
    ]);
    expect(report.redirectChains.map((chain) => [...[chain.url, ...chain.hops].map(pathOf), chain.loop])).toEqual([
      ['/one', '/two', '/three', '/a', false],
      ['/ping', '/pong', '/ping', true],
    ]);
    expect(report.sitemapOnly).toEqual([url('/orphan')]);
    expect(report.duplicates.map((group) => [group.url, ...group.copies].map(pathOf).sort())).toEqual([['/copy', '/story']]);
    expect(await launch(['report', '--fail', '--dir', dir]).ended).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`404 ${url('/gone')}`),
    });
  });

  it('fails for an unfinished crawl, and passes once it is finished', async () => {
    const { dir } = await crawled(tree('a', 5), { flags: ['--max-pages', 2] });
    expect(await launch(['report', '--fail', '--dir', dir]).ended).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('unfinished'),
    });
    await dragline('crawl', '--dir', dir, '--max-pages', 'none');
    expect((await draglineRows('report', '--fail', '--json', '--dir', dir)).filter(({ type }) => type !== 'page')).toEqual([]);
  });
});
