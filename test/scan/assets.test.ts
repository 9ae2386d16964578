import { expect, it } from 'vitest';
import { scanDocument } from '../../src/scan/document.ts';
import { toLink } from '../../src/url/parse.ts';

function scan(body, { type = 'text/html', url = 'http://a.test/dir/page', ...wanted } = {}) {
  const facts = scanDocument({ url, headers: { 'content-type': type }, body: Buffer.from(body), maxSize: 1e6, agent: 'x', ...wanted });
  return (wanted.assets ? facts.assets : facts.links).map((link) => link.url.replace('http://a.test', ''));
}

it.each([
  ['<img src="data:," data-src=a.png data-srcset="b.png 2x, c_{width}.png 3x">', ['/dir/a.png', '/dir/b.png']],
  ['<picture><source data-lazy-srcset=/a.webp><img data-original=/b></picture>', ['/a.webp', '/b']],
  ['<div data-bg="url(/a.jpg)"></div><div data-background=/b.jpg></div><p data-bg=dark data-src=/not-a-picture>', ['/a.jpg', '/b.jpg']],
  ['<img data-src="/{{image}}"><img data-src=1.5>', []],
  ['<script type=module>import "./a.js"; import b from "bare"; import("/c.js"); // import "./d.js"</script>', ['/dir/a.js', '/c.js']],
  ['<script type=importmap>{"imports": {"a": "\\/a.js", "b/": "/b/"}}</script><script type=text/plain>import "./c.js"</script>', ['/a.js']],
  ['<link rel=modulepreload href=/index.md.Ab-1.lean.js>', ['/index.md.Ab-1.lean.js', '/index.md.Ab-1.js']],
])('finds the assets of %s', (html, assets) => {
  expect(scan(html, { assets: true })).toEqual(assets);
});

it('finds what a module loads', () => {
  const source = `export * from '../a.js'; import('./b' + x); new Worker(new URL('w.js', import.meta.url)); const s = "import './c.js'"`;
  expect(scan(source, { type: 'application/javascript', assets: true })).toEqual(['/a.js', '/dir/w.js']);
  expect(scan('import "./a.js"; `', { type: 'text/javascript', assets: true })).toEqual([]);
});

it.each([
  ['from the script', '["./a.js","../css/a.css"]', ['/shop/css/a.css']],
  ["from the site's base", '["js/shared.js", "js/a.js", "css/a.css", "b.css"]', ['/shop/css/a.css', '/shop/b.css']],
  ['but not in a list of other files', '["js/other.js","css/a.css"]', []],
])('finds the style sheets that are listed beside a lazy module, %s', (_, list, styles) => {
  const source = `const files = ${list}; preload(() => import("./a.js"), files)`;
  const url = 'http://a.test/shop/js/main.js';
  expect(scan(source, { url, type: 'text/javascript', assets: true })).toEqual(['/shop/js/a.js', ...styles]);
});

it('takes routes for pages only when asked', () => {
  const html = ['#/', '#!', '#top', '#/a b#part', '#!/c', '/else#/d?id=5'].map((href) => `<a href="${href}">x</a>`).join('');
  const url = 'http://a.test/app#/x/y';
  expect(scan(html)).toEqual(['/else']);
  expect(scan(html, { url, routes: true })).toEqual(['/else', '/app', '/app#/a%20b', '/app#!/c', '/else#/d?id=5']);
  expect(scan('<script>$docsify = {}</script><a href="#/a?id=x"></a><a href="#/?id=y"></a>', { url, routes: true })).toEqual([
    '/app#/a',
    '/app',
  ]);
  expect(toLink('http://a.test/?utm_source=x#/list?b=1&a=2').key).toBe('/#/list?a=2&b=1');
});
