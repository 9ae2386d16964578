import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { layOut } from '../../src/extract/content/layout.ts';
import { writeMarkdown } from '../../src/extract/content/markdown.ts';
import { writeText } from '../../src/extract/content/text.ts';
import { findElements, parseHtml, textOf } from '../../src/extract/dom.ts';

function markdown(html, options = {}) {
  const layout = layOut(parseHtml(html));
  return writeMarkdown(layout, new Set(layout.lines), { base: 'https://a.test/docs/', ...options });
}

describe('structure', () => {
  it.each([
    ['headings', '<h2>Use <code>x</code><a class="headerlink" href="#u">¶</a></h2>', '## Use `x`'],
    ['emphasis', '<p>a<b> b </b><i>c</i> <del>d</del> snake_case', 'a **b** *c* ~~d~~ snake_case'],
    ['line breaks', '<p>a<br>b<br><br>c', 'a  \nb\n\nc'],
    ['nested lists', '<ol start=9><li>a<ul><li>b<li>c</ul><li>d</ol>', '9. a\n   - b\n   - c\n10. d'],
    ['a list directly in a list', '<ul><li>a</li><ul><li>b</ul></ul>', '- a\n  - b'],
    ['a table of contents', '<dl><dt>a<dd><dl><dt>b</dl><dt>c</dl>', '- a\n  - b\n- c'],
    ['definitions', '<dl><dt>a<dd>b</dl>', 'a\n\nb'],
    ['quotes', '<blockquote><p>a<p>b</blockquote>', '> a\n>\n> b'],
    ['code', '<pre><code class="language-js">if (a &lt; b) {\n  c();\n}\n</code></pre>', '```js\nif (a < b) {\n  c();\n}\n```'],
    ['a language on a wrapper', '<div class="highlight-python3"><div><pre>x</pre></div></div>', '```python3\nx\n```'],
    ['code with a line to an element', '<pre><div>a</div><div>  b</div></pre>', '```\na\n  b\n```'],
    ['code that holds a fence', '<pre>```\nx</pre>', '````\n```\nx\n````'],
    ['code in a list', '<ul><li>a<pre>b\nc</pre></ul>', '- a\n\n  ```\n  b\n  c\n  ```'],
    [
      'links',
      '<a href="x (1).html#y">a</a> <a href="mailto:b@a.test">b</a>',
      '[a](https://a.test/docs/x%20%281%29.html#y) [b](mailto:b@a.test)',
    ],
    ['a link around a card', '<a href="/x"><h3>a</h3><p>b</p></a>', '### [a](https://a.test/x)\n\n[b](https://a.test/x)'],
    [
      'a lazy picture',
      '<img src="data:," data-src="/p.png" alt="A"><noscript><img src="/p.png" alt="A"></noscript>',
      '![A](https://a.test/p.png)',
    ],
    ['a tracking pixel', '<p>a<img src="/t.gif" width=1>', 'a'],
    ['tables', '<table><tr><th>a<th>b<tr><td>c|d<td><p>e<p>f</table>', '| a | b |\n| --- | --- |\n| c\\|d | e f |'],
    [
      'spans',
      '<table><tr><td rowspan=2>a<td>b<tr><td>c<tr><td colspan=2>d</table>',
      '|  |  |\n| --- | --- |\n| a | b |\n|  | c |\n| d |  |',
    ],
    ['a table for layout', '<table><tr><td><h1>a</h1><td><p>b</table>', '# a\n\nb'],
    ['a table with only a caption', '<table><caption>a</caption></table>', 'a'],
  ])('writes %s', (_, html, expected) => expect(markdown(html)).toBe(expected));

  it('lets the caller redirect links, but not pictures', () => {
    const rewriteLink = (url) => `${url.split('/').at(-1)} 2.md`;
    expect(markdown('<a href="x"><img src="p.png"></a>', { rewriteLink })).toBe('[![](https://a.test/docs/p.png)](x%202.md)');
  });

  it('grows with the page, however deep its lists and wide its spans', () => {
    const html = `${'<ul><li>a'.repeat(100)}<table><tr><td colspan=99999999 rowspan=99999999>b<td>c<tr><td>d</table>`;
    expect(markdown(html).length).toBeLessThan(6000);
  });

  it('parts cells with tabs and paragraphs with empty lines in plain text', () => {
    const { lines } = layOut(parseHtml('<p>a<ul><li>b<li>c</ul><p>d<table><tr><td>e<td>f<tr><td>g<td>h</table>'));
    expect(writeText(lines)).toBe('a\n\nb\nc\n\nd\n\ne\tf\ng\th');
  });
});

describe('hostile text', () => {
  const reader = new MarkdownIt({ html: true });
  reader.validateLink = () => true;
  const asHtml = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const SIGNS = ['<xss>', '[a](javascript:1)', '[a]: b', '&lt;', '```', '~~~', '---', '1.', '    ', '\n', 'a', ...'\\`*_[]()!#>|=-+~ '];
  const text = fc.array(fc.constantFrom(...SIGNS), { minLength: 1, maxLength: 6 }).map((signs) => signs.join(''));

  it('reads back as the same text', () => {
    fc.assert(
      fc.property(text, fc.constantFrom('p', 'h2', 'li', 'pre', 'code', 'blockquote'), (written, tag) => {
        const html = `<${tag}>${asHtml(written)}</${tag}>`;
        expect(textOf(parseHtml(reader.render(markdown(html))))).toBe(textOf(parseHtml(html)));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it('never becomes an element or a script link, among any markup', () => {
    const tags = fc.constantFrom(
      ...'<code> </code> <b> </b> <i> </i> <s> <br> <p> <pre> </pre> <h2> <ul><li> <li> <blockquote> </a> <th> <tr><td> </table>'.split(
        ' ',
      ),
      ...[
        '<a href="/x">',
        '<a href=" java\tscript:1">',
        '<img src="javascript:1">',
        '<img src="/p" alt="]<xss>`">',
        '<table><tr><th>a<th>',
      ],
    );
    fc.assert(
      fc.property(fc.array(fc.oneof(tags, text.map(asHtml)), { minLength: 4, maxLength: 16, size: 'max' }), (pieces) => {
        const shown = parseHtml(reader.render(markdown(pieces.join(''))));
        const isUnsafe = ({ name, attribs }) => name === 'xss' || !(attribs.href ?? attribs.src ?? 'https:').startsWith('https:');
        expect(findElements(shown, isUnsafe).map((element) => element.name)).toEqual([]);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it('loses control characters', () => {
    expect(markdown('<p>a\x1b[2Jb\u202e</p><pre>c&#13;d\x07</pre>')).toBe('a\\[2Jb\n\n```\nc\nd\n```');
  });
});
