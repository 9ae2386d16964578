import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { chunksOf } from '../../src/export/chunks/page-chunks.ts';
import { PageView } from '../../src/extract/page-view.ts';
import { html, words } from '../support/web.ts';
import { crawled, filesIn } from './crawled.ts';

const URL = 'http://a.test/guide';

function chunked(body, size = 2000) {
  const view = new PageView({ url: URL, headers: { 'content-type': 'text/html; charset=utf-8' }, body: Buffer.from(body) });
  return chunksOf({ url: URL, title: 'Guide' }, view, { content: 'body' }, size);
}
const textsOf = (body, size) => chunked(body, size).map(({ markdown }) => markdown);
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

describe('chunks', () => {
  it('are cut at headings, and know their path and their anchor', () => {
    const chunks = chunked(`<h1 id="top">Guide</h1><p>See <a href="#x">below</a>.</p>
      <section id="set up"><span id="index-0"></span><h2>Set <code>up</code></h2><h3>First</h3><pre>a\n\n# no heading</pre></section>
      <h2><a name="use"></a>Use</h2><p id="x">Same.</p><h2>Plain</h2><p>End.</p>`);
    expect(chunks.map(({ url, headings, markdown }) => [url.slice(URL.length), headings.join('/'), markdown])).toEqual([
      ['', 'Guide', `# Guide\n\nSee [below](${URL}#x).`],
      ['#set%20up', 'Guide/Set up/First', '## Set `up`\n\n### First\n\n```\na\n\n# no heading\n```'],
      ['#use', 'Guide/Use', '## Use\n\nSame.'],
      ['', 'Guide/Plain', '## Plain\n\nEnd.'],
    ]);
  });

  it('of long code are each fenced, and those of a long table each have its header', () => {
    const lines = times(40, (n) => `  line ${n};`);
    const code = textsOf(`<pre class="language-js">begin\n${lines.join('\n')}</pre>`, 200);
    expect(code.flatMap((text) => /^```js\n([\s\S]*)\n```$/.exec(text)[1].split('\n'))).toEqual(['begin', ...lines]);
    const table = textsOf(`<table><tr><th>Knot<th>Load${times(40, (n) => `<tr><td>k${n}<td>${n}`).join('')}</table>`, 200);
    expect(table.every((text) => text.startsWith('| Knot | Load |\n| --- | --- |\n| k'))).toBe(true);
    expect(table.join('\n').match(/k\d+ \| \d+/g)).toEqual(times(40, (n) => `k${n} | ${n}`));
  });

  it('keep code whole inside a long list or quote, and cut prose between sentences', () => {
    const inner = `<p>${words('a', 20)}</p><pre>one\n\ntwo</pre><p>${words('b', 20)}</p>`;
    for (const body of [`<ol><li>${inner}<li>last</ol>`, `<blockquote>${inner}</blockquote>`])
      expect(textsOf(body, 200).join('|')).toMatch(/(^|\n|\|)```\none\n\ntwo\n```/);
    for (const text of textsOf(`<p>${times(30, (n) => `Its ${words(n, 5)}.`).join(' ')}</p>`, 200)) expect(text).toMatch(/^Its .*\.$/);
    for (const text of textsOf(`<p>${'今日は港に行きます。'.repeat(50)}</p>`, 105)) expect(text).toMatch(/^今.*。$/);
  });

  it('never pass their size, and lose no word', () => {
    const text = fc.array(fc.oneof(fc.constantFrom('W', 'W.', 'W'.repeat(150), '😀'.repeat(70), '|', '```', '-', '\n')), { maxLength: 60 });
    const tags = ['p', 'h2', 'pre', 'blockquote', 'ul><li', 'ol><li><ul><li', 'table><tr><th>a<th>b<tr><td>c<td'];
    const block = fc.tuple(fc.constantFrom(...tags), text).map(([tag, all]) => `<div><${tag}>${all.join(' ')}</${/^\w+/.exec(tag)}></div>`);
    const property = fc.property(fc.array(block, { maxLength: 8 }), fc.integer({ min: 100, max: 400 }), (blocks, size) => {
      const chunks = chunked(blocks.join(''), size);
      const count = (within) => within.match(/W|😀/gu)?.length;
      expect(chunks.filter(({ markdown }) => markdown.length > size || markdown === '')).toEqual([]);
      expect(count(chunks.map(({ markdown }) => markdown).join(' '))).toBe(count(blocks.join('')));
      expect(new Set(chunks.map(({ id }) => id)).size).toBe(chunks.length);
    });
    fc.assert(property, { numRuns: 200, seed: 1 });
  });

  it('keep their ids when text is added before them, in the same section too', () => {
    const paragraphs = times(100, (n) => `<p>${words(n, 25)}</p>`);
    const before = chunked(paragraphs.join(''), 1000).map(({ id }) => id);
    const after = chunked(paragraphs.toSpliced(3, 0, `<p>${words('new', 40)}</p>`).join(''), 1000).map(({ id }) => id);
    expect(before.length).toBeGreaterThan(15);
    expect(before.filter((id) => !after.includes(id)).length).toBeLessThan(4);
  });
});

it('chunks and llms.txt leave out what is not indexable, and follow a site that changes', async () => {
  const page = (name, body) =>
    `<title>${name} | Ropewalk</title><meta name="description" content="Rope by the coil."><main><h1>${name}</h1>${body}</main>`;
  const knot = (last) =>
    page(
      'Bowline [1]',
      `<p>A loop that holds under any load, e.g. a boat's. ${words('b')}</p><h2>Uses</h2><p>${last} <a href="../care">Care</a></p><pre>[x](y)</pre>`,
    );
  const site = {
    '/': page(
      'Home',
      `<p>${words('home')}</p>${['/knots/', '/knots/bowline', '/care', '/hidden', '/old'].map((to) => `<a href="${to}">see</a>`)}`,
    ),
    '/knots/': page('All knots', `<p>${words('knots')}</p>`),
    '/knots/bowline': knot('Mooring.'),
    '/care': html('Care'),
    '/hidden': `<meta name="robots" content="noindex">${html('Hidden')}`,
    '/old': html('Old'),
  };
  const { exported, crawl, url, host } = await crawled(site);
  const first = await exported('chunks');
  expect(
    first
      .rows()
      .map(({ title }) => title)
      .sort(),
  ).toEqual(['All knots | Ropewalk', 'Bowline [1] | Ropewalk', 'Bowline [1] | Ropewalk', 'Care', 'Home | Ropewalk', 'Old']);
  const { out } = await exported('llms');

  Object.assign(site, { '/knots/bowline': knot('Rescue.'), '/old': undefined });
  await crawl('--refresh');
  const changed = (await exported('chunks', { since: first.cursor })).rows();
  const isKnown = ({ id }) => first.rows().some((row) => row.id === id);
  expect(changed.filter((row) => row.url === url('/knots/bowline')).map(isKnown)).toEqual([true, false]);
  expect(changed.filter((row) => row.url !== url('/knots/bowline'))).toEqual([
    { id: null, url: url('/old'), title: null, headings: [], markdown: null },
  ]);

  const llms = await exported('llms', { out, since: first.cursor });
  expect(llms.read('llms.txt').replaceAll(host, 'H')).toBe(`# Ropewalk

> Rope by the coil.

## Pages

- [Home](H/index.md)
- [Care](H/care.md)

## All knots

- [All knots](H/knots/index.md)
- [Bowline (1)](H/knots/bowline.md): A loop that holds under any load, e.g. a boat's.
`);
  expect(filesIn(out).filter((name) => name.endsWith('.md'))).toHaveLength(4);
  const full = llms.read('llms-full.txt');
  expect(full.match(/^Source: .*/gm)).toEqual(['/', '/care', '/knots/', '/knots/bowline'].map((at) => `Source: <${url(at)}>`));
  expect(full).toContain(`Rescue. [Care](${host}/care.md)\n\n\`\`\`\n[x](y)\n\`\`\``);
  await expect(exported('chunks', { size: 5 })).rejects.toThrow('--size');
});
