import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openSearch } from '../../src/search/index.ts';
import { crawled, redirect } from '../graph/crawled.ts';
import { draglineRows, launch } from '../support/command.ts';
import { html, tree, words } from '../support/web.ts';

async function searchable(site) {
  const crawl = await crawled(site);
  const index = await openSearch(await crawl.open());
  onTestFinished(() => index.close());
  const find = async (query, options = undefined) => (await index.search(query, options)).map((result) => crawl.pathOf(result.url));
  return { ...crawl, index, find };
}

const page = (title, text = '') => html(title, [], `<p>${text} ${words(title + text)}</p>`);
const padded = (answer) => answer && { body: `${answer.body}<!--${' '.repeat(12_000)}-->` };
const menu = (links) => `${html('home')}<nav>${links}</nav>`;

describe('search', () => {
  it('finds pages by title, text and links to them, and takes any query as text', async () => {
    const story = `<p>A tale of zebras. ${words('story', 300)}</p>`;
    const pages = {
      '/title': page('Spiders'),
      '/text': page('Notes', 'The café keeps a spider in 東京都の庭, 서울에서 &lt;script&gt; \x1b[31m.'),
      '/old': redirect('/described'),
      '/hidden': `<meta name="robots" content="noindex">${page('Spider secrets')}`,
      '/missing': { status: 404, body: page('No spider here') },
      '/plain': { headers: { 'content-type': 'text/plain; charset=latin1' }, body: Buffer.from('Crème <brûlée>\0', 'latin1') },
      '/story': html('story', [], story),
      '/copy': html('story', [], story),
    };
    const links = Object.keys(pages).map((to) => `<a href="${to}">${to === '/old' ? 'walrus' : 'more'}</a>`);
    const { index, find, dir } = await searchable({
      ...pages,
      '/': menu(`${links.join(' ')} <a href="/title" rel="nofollow">spam</a>`),
      '/described': page('Untitled'),
    });
    expect(await find('spider')).toEqual(['/title', '/text']);
    expect(await find('spider', { limit: 1, offset: 1 })).toEqual(['/text']);
    for (const query of ['CAFE', '東京', '서울', '"keeps a spider"', 'cafe keeping unicorn'])
      expect(await find(query), query).toEqual(['/text']);
    for (const query of ['"spider keeps"', '京東', 'cafe unicorn', 'secrets']) expect(await find(query), query).toEqual([]);
    expect(await find('walrus')).toContain('/described');
    expect(await find('spam')).not.toContain('/title');
    expect([await find('brulee'), (await find('zebra')).length]).toEqual([['/plain'], 1]);

    const [{ snippet, highlights }] = await index.search('script');
    expect(highlights.map(([start, end]) => snippet.slice(start - 1, end + 1))).toEqual(['<script>']);
    expect(snippet).not.toContain('\x1b');

    const syntax = fc.constantFrom(...'"*^:(){}-+#\0\ud800\' '.split(''), ' NEAR', ' OR ', 'title', 'spider');
    const query = fc.oneof(fc.string({ unit: syntax }), fc.string({ unit: 'binary' }));
    await fc.assert(
      fc.asyncProperty(query, async (typed) => Array.isArray(await find(typed))),
      { seed: 6, numRuns: 150 },
    );
    await expect(index.search('spider', { limit: -1 })).rejects.toThrow(/limit/);
    expect(await draglineRows('search', '--walrus', '--dir', dir, '--json')).not.toEqual([]);
  });

  it('puts the better-linked of two equal pages first, and follows a refresh page by page', async () => {
    const site = {
      '/': menu('<a href="/a">x</a> <a href="/b">x</a> <a href="/c">x</a> <a href="/d">otter</a> <a href="/e">x</a>'),
      '/a': page('Heron a'),
      '/b': page('Heron b'),
      '/c': `${page('Badger')}<nav><a href="/b"></a></nav>`,
      '/d': page('Unchanged'),
      '/e': page('Stoat'),
    };
    const { index, find, refresh, read } = await searchable(site);
    expect(await find('heron')).toEqual(['/b', '/a']);
    expect(await find('otter')).toContain('/d');

    Object.assign(site, {
      '/': site['/'].replace('otter', 'beaver').replace('<h1>', '<h1>New '),
      '/c': `${page('Weasel')}<nav><a href="/a"></a></nav>`,
      '/e': undefined,
    });
    await refresh();
    await index.update();
    expect(await Promise.all(['badger', 'stoat', 'otter', 'weasel', 'heron'].map((query) => find(query)))).toEqual([
      [],
      [],
      [],
      ['/c'],
      ['/a', '/b'],
    ]);
    expect(await find('beaver')).toContain('/d');
    read.length = 0;
    await index.update();
    expect(read).toEqual([]);
  });

  it('shows the original for its copies, until it changes', async () => {
    const story = html('Lynx', [], `<p>${words('story', 300)}</p>`);
    const site = { '/': `${story}<nav><a href="/copy"></a></nav>`, '/copy': story };
    const { index, find, refresh } = await searchable(site);
    expect(await find('lynx')).toEqual(['/']);
    site['/'] = page('Lynx, rewritten');
    await refresh();
    await index.update();
    expect((await find('lynx')).sort()).toEqual(['/', '/copy']);
  });

  it('gives the same results after a kill, with two commands at once', async () => {
    const { dir } = await crawled((request) => padded(tree('tree', 200)(request)));
    const args = ['search', 'tree', '--limit', 1000, '--dir', dir, '--json'];
    const victim = launch(args);
    const log = path.join(dir, 'index', 'search.db-wal');
    await vi.waitFor(() => expect(fs.statSync(log).size).toBeGreaterThan(0), { timeout: 30_000, interval: 10 });
    victim.child.kill('SIGKILL');
    await victim.ended;
    const [first, second] = await Promise.all([draglineRows(...args), draglineRows(...args)]);
    expect(new Set(first.map((row) => row.url)).size).toBe(200);
    expect(second).toEqual(first);
  });
});
