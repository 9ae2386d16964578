import { expect, test } from 'vitest';
import { parseMarkup } from '../../src/extract/flat/parse.ts';
import { structuredData } from '../../src/extract/structured/index.ts';

const read = (html) => structuredData(parseMarkup(html), 'https://shop.test/a/');
const jsonLd = (text) => read(`<script type="application/ld+json">${text}</script>`).jsonLd;

test.each([
  ['comments', '// a {note}\n{"name": "a // b", /* c */ "n": 1} <!-- end -->', [{ name: 'a // b', n: 1 }]],
  ['an HTML comment around it', '<!--\n{"name": "a"}\n-->', [{ name: 'a' }]],
  ['CDATA', '//<![CDATA[\n{"name": "a"}\n//]]>', [{ name: 'a' }]],
  ['bare CDATA', '<![CDATA[{"name": "a"}]]>', [{ name: 'a' }]],
  ['line breaks in a string', '{"name": "a\n\tb"}', [{ name: 'a\n\tb' }]],
  ['wrong escapes', String.raw`{"name": "it\'s C:\dir"}`, [{ name: "it's C:\\dir" }]],
  ['trailing commas and a semicolon', '{"tags": ["a",],};', [{ tags: ['a'] }]],
  ['an extra brace', '{"name": "a"}}', [{ name: 'a' }]],
  ['objects one after another', '{"@type": "A"} {"@type": "B"}', [{ '@type': 'A' }, { '@type': 'B' }]],
  ['quotes in a string', '{"name": "The "Big" one", "n": 1}', [{ name: 'The "Big" one', n: 1 }]],
  ['an inch mark', '{"name": "27" monitor", "n": 1}', [{ name: '27" monitor', n: 1 }]],
  ['a missing comma', '{"name": "a"\n"n": 1}', [{ name: 'a', n: 1 }]],
  ['a missing value', '{"price": , "n": 1}', [{ price: null, n: 1 }]],
  ['single quotes', "{'name': 'a'}", [{ name: 'a' }]],
  ['escaped quotes', '{&quot;name&quot;: &quot;a&quot;}', [{ name: 'a' }]],
  ['no end', '{"offer": {"price": 5}, "name": "a', [{ offer: { price: 5 }, name: 'a' }]],
  ['nothing in it', '[null, {}]', []],
  ['no JSON at all', 'undefined', []],
])('JSON-LD with %s', (_, text, expected) => {
  expect(jsonLd(text)).toEqual(expected);
});

test('JSON-LD that nests without end can still be printed', () => {
  expect(JSON.stringify(jsonLd(`${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}`)).length).toBeLessThan(1000);
  expect(jsonLd('['.repeat(50_000))).toEqual([]);
});

test('microdata nests, repeats, follows itemref and resolves links', () => {
  const { microdata } = read(`
    <div itemscope itemtype="https://schema.org/Product" itemid="#it" itemref="more">
      <h1 itemprop="name alternateName">Blue <b>kettle</b></h1><img itemprop="image" src="1.jpg"><img itemprop="image" src="/2.jpg">
      <p itemprop="offers" itemscope><span itemprop="price" content="9.50">9,50</span><time itemprop="validFrom" datetime="2024-03-05">March</time>
    </div><p id="more" itemprop="__proto__">plain</p>`);
  expect(JSON.stringify(microdata)).toBe(
    JSON.stringify([
      {
        '@type': 'https://schema.org/Product',
        '@id': 'https://shop.test/a/#it',
        name: 'Blue kettle',
        alternateName: 'Blue kettle',
        image: ['https://shop.test/a/1.jpg', 'https://shop.test/2.jpg'],
        offers: { price: '9.50', validFrom: '2024-03-05' },
        ['__proto__']: 'plain',
      },
    ]),
  );
});

test('microdata that refers to itself, or doubles at each level, ends', () => {
  const level = (i) => `<p id="n${i}" itemprop="a b" itemscope itemref="n${i + 1} n0"></p>`;
  const { microdata } = read(`<div itemscope itemref="n0"></div>${Array.from({ length: 50 }, (_, i) => level(i)).join('')}`);
  expect(JSON.stringify(microdata).length).toBeLessThan(5_000_000);
});

test('Open Graph keeps repeats and reads `name` too', () => {
  const html =
    '<meta name="og:title" content="A"><meta property="og:image" content="1"><meta property="og:image" content="2"><meta name="x" content="y">';
  expect(read(html).openGraph).toEqual({ 'og:title': 'A', 'og:image': ['1', '2'] });
});
