import { expect, it } from 'vitest';
import { findCssUrls } from '../../src/scan/css.ts';
import { findSrcsetUrls } from '../../src/scan/srcset.ts';

const urls = (spans) => spans.map(({ url }) => url);

it.each([
  [`a{b:URL( x.png ) url("y).png") url('z')}`, ['x.png', 'y).png', 'z']],
  [`@import "a.css" print; @import/**/url(b.css); a{content:"c"}`, ['a.css', 'b.css']],
  [`/* url(a) */ a{content:"url(b)"; c:myurl(d)} /* url(e)`, []],
  [`a{b:image-set("a" 1x type("image/png"), url(b) 2x, 'c' 3x) "d"}`, ['a', 'b', 'c']],
  [String.raw`a{b:url(a\).png) url("\62 \"") url(c d) url()}`, ['a).png', 'b"']],
  ['@namespace svg url(http://www.w3.org/2000/svg); a{b:url(c', ['c']],
])('finds the URLs of %s', (css, expected) => expect(urls(findCssUrls(css))).toEqual(expected));

it.each([
  ['a.png, b.png 2x,c.png 100w', ['a.png', 'b.png', 'c.png']],
  [' ,/w_1,h_2/a.png 1x (a, b), data:,x,,', ['/w_1,h_2/a.png', 'data:,x']],
])('finds the URLs of srcset="%s"', (text, expected) => expect(urls(findSrcsetUrls(text))).toEqual(expected));

it('marks the text that a mirror replaces', () => {
  expect(findCssUrls(String.raw`url( "\61" ) url( b )`)).toEqual([
    { url: 'a', start: 6, end: 9 },
    { url: 'b', start: 18, end: 19 },
  ]);
  expect(findSrcsetUrls(' a, b 2x').map(({ start, end }) => [start, end])).toEqual([
    [1, 2],
    [4, 5],
  ]);
});

it.each(['url(', 'url( ', '"\\', '/*', '(', ', ', ' '])('reads %j repeated in linear time', (piece) => {
  const text = piece.repeat(300_000);
  expect(findCssUrls(text).length + findSrcsetUrls(text).length).toBeLessThanOrEqual(2);
});
