import fc from 'fast-check';
import { parse } from 'parse5';
import { describe, expect, it } from 'vitest';
import { Hint } from '../../src/extract/flat/hints.ts';
import { Flag, TAG_NAMES, Tag } from '../../src/extract/flat/names.ts';
import { parseBody, parseMarkup } from '../../src/extract/flat/parse.ts';
import { selectElements } from '../../src/extract/flat/select.ts';
import * as protocol from '../../src/scan/assembly/tree/protocol.ts';

function outline(document, node) {
  if (document.tag[node] === Tag.text) return document.textOf(node).replaceAll(' ', '');
  let inner = '';
  for (let child = node + 1; child < document.end[node]; child = document.end[child]) inner += outline(document, child);
  return `${document.nameOf(node)}(${inner})`;
}

const browserOutline = (node) =>
  node.tagName ? `${node.tagName}(${node.childNodes.map(browserOutline).join('')})` : (node.value?.replace(/\s/g, '') ?? '');

function expectBrowsersTree(html) {
  const document = parseMarkup(html);
  expect(outline(document, document.body)).toBe(browserOutline(parse(`<!doctype html>${html}`).childNodes[1].childNodes[1]));
}

const tree = { ...protocol };
const textOf = (html) => parseMarkup(html).textOf(0);

describe('the tree', () => {
  it('numbers tags and flags as the builder does', () => {
    const known = TAG_NAMES.slice(0, Tag.form + 1);
    expect(known.map((name) => tree[name.toUpperCase()])).toEqual([...known.keys()]);
    const { block, holdsBlock, hidden, href, shadowRoot, keepsSpaces, raised, lowered, unselectable, hasSigns, struck, setApart } = Flag;
    const names =
      'IS_BLOCK HOLDS_BLOCK IS_HIDDEN HAS_HREF IS_SHADOW_ROOT KEEPS_SPACES IS_RAISED IS_LOWERED IS_UNSELECTABLE HAS_SIGNS IS_STRUCK IS_SET_APART';
    const flags = [block, holdsBlock, hidden, href, shadowRoot, keepsSpaces, raised, lowered, unselectable, hasSigns, struck, setApart];
    expect(flags).toEqual(names.split(' ').map((name) => tree[name]));
  });

  it.each([
    '<title>t</title><meta charset=utf-8>a<p>b<p>c<div>d</div></p>',
    '<ul><li>a<ul><li>b</ul><li><div>c<li>d</ul>',
    '<dl><dt>a<dd>b<dl><dt>c</dl><dt>d</dl>',
    '<table><caption>a<tr><th>b<td><table><td>c</table><tr><td><div>d<td>e</div><tfoot><tr><td>f</table>g',
    '<h1>a<h2>b</h1>c<td>d',
    '<a href=1>a<a href=2>b</a><span><div>c</span>d</div>',
    '<p>a<!-- <b> -->b &notin; &notit; &#x1F600; a < b <x-y>c</X-Y>d</br>',
    '<p><math><mi>a</mi><mspace/><p>b',
  ])('is the one that a browser builds: %s', expectBrowsersTree);

  it('is so for any soup of blocks, lists and text', () => {
    const names = ['div', 'p', 'ul', 'li', 'dl', 'dt', 'dd', 'h1', 'h2', 'span', 'section', 'blockquote', 'button', 'x-y'];
    const piece = fc.constantFrom(...names.flatMap((name) => [`<${name}>`, `</${name}>`]), '<br>', '<hr>', 'a', '&amp;', 'é😀', ' ');
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 14, size: 'max' }), (pieces) => expectBrowsersTree(`<body>${pieces.join('')}`)),
      { seed: 1, numRuns: 3000 },
    );
  });

  it('collapses white space, except in preformatted text', () => {
    expect(parseMarkup(`<p> a \n <b> b</b>&nbsp;${' '.repeat(40)}c</p><pre> d\r\n\te </pre>`).text).toBe('a b c\n d\n\te \n');
  });

  it('flags just the texts that have a sign', () => {
    const flagged = (code) => parseMarkup(`<pre>${'a'.repeat(code % 40)}&#${code};a</pre>*`).flags[4] !== 0;
    const signs = Array.from({ length: 0x500 }, (_, code) => code).filter(flagged);
    expect(String.fromCharCode(...signs)).toBe('\t\n\r!$&*<[\\]_`|~');
  });

  it('has no text of scripts, drawings and inert templates', () => {
    expect(textOf('a<script>b</script><svg><text>c</text></svg><template><p>d</template><select><option>e</select>f')).toBe('af');
  });

  it('closes XML elements that close themselves', () => {
    const document = parseBody(
      Buffer.from('<html><head><script/></head><body><a id="x"/>a<![CDATA[<b>]]></body></html>'),
      'text/xml',
      true,
    );
    expect(outline(document, document.body)).toBe('body(a()a<b>)');
  });

  it('gives attributes, hints and selectors', () => {
    const document = parseMarkup('<div class="has-footer leftsidebar" DATA-X="a&amp;b" data-x=c><p id=http.cookies>a<p>b</div>');
    const [div] = document.all(Tag.div);
    expect([document.attribute(div, 'data-x'), document.hints[div], document.hints[div + 1]]).toEqual(['a&b', Hint.sidebar, 0]);
    expect(selectElements(document, 'html div[data-x] > p:last-child').map((node) => document.textOf(node))).toEqual(['b']);
  });
});

describe('parts that a browser moves', () => {
  it('puts what was streamed late in the place of its stand-in', () => {
    const late = '<div hidden id="S:0"><p>b<template id="P:1"></template></div><div hidden id="S:1">c</div>';
    expect(textOf(`<p>a</p><!--$?--><template id="B:0"></template><!--$-->Wait<!--/$-->…<!--/$--><p>d</p>${late}`)).toBe('a bc d');
  });

  it('fills the slots of a shadow tree', () => {
    const shadow = '<template shadowrootmode=open><h2><slot name=title>none</slot></h2><slot></slot><p><slot name=end>d</slot></template>';
    expect(textOf(`<x-y>${shadow}<p>b</p><b slot=title>a</b><p>c</p></x-y>`)).toBe('a b c d');
  });
});

describe('limits', () => {
  it('makes siblings of what is nested too deep', () => expect(textOf(`${'<div><b>'.repeat(50_000)}deep`)).toBe('deep'));

  it('reads a page that is too large for the shared builder, and keeps it while others are read', () => {
    const large = parseMarkup('<i>a</i>'.repeat(200_000));
    parseMarkup('<p>b');
    expect([large.all(Tag.i).length, large.textOf(large.size - 1)]).toEqual([200_000, 'a']);
  });

  it('names the limit that a page is past', () => {
    expect(() => parseMarkup('<br>a'.repeat(2_600_000))).toThrow(/limit of 5,000,000 elements/);
  });
});
