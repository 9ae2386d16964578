import { parse, serialize } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { describe, expect, it } from 'vitest';
import { describeLines } from '../../src/extract/content/features.ts';
import { mainContent } from '../../src/extract/content/index.ts';
import { layOut } from '../../src/extract/content/layout.ts';
import model from '../../src/extract/content/model.json' with { type: 'json' };
import { survey } from '../../src/extract/content/survey.ts';
import { SiteTemplate } from '../../src/extract/content/template.ts';
import { parseHtml } from '../../src/extract/dom.ts';
import { words } from '../support/web.ts';

const paragraph = (key) => `<p>${words(key, 40)}.</p>`;
const links = (name, count) =>
  `<ul>${Array.from({ length: count }, (_, i) => `<li><a href="/${name}/${i}">${name} ${i}</a>`).join('')}</ul>`;
const framed = (body, head = '') => `<title>Orb weavers | Site</title>${head}
  <header><a href="/">Site</a><nav>${links('menu', 8)}</nav></header>
  <div class="cookie-banner">We use cookies to improve your visit. <button>Accept cookies</button></div>
  ${body}<aside class="related">${links('teaser', 5)}</aside><footer>© Site. All rights reserved.</footer>`;
const FRAME = /menu \d|cookies|teaser|rights reserved/;
const contentOf = (html, template?) => mainContent(parseHtml(html), { url: 'https://a.test/x', template });

describe('one page', () => {
  it('gives an article without its frame, captions, teasers or comments', () => {
    const comments = [1, 2, 3, 4, 5, 6].map((n) => `<div class="comment">${paragraph(`comment ${n}`)}</div>`).join('');
    const body = `<article><h1>Orb weavers</h1>${paragraph(1)}${paragraph(2)}
      <figure><img src="/web.jpg"><figcaption>A web. Photo: Someone</figcaption></figure>
      <p>Read more: <a href="/y">Another story about spiders</a></p>${paragraph(3)}</article><div id="comments">${comments}</div>`;
    const content = contentOf(framed(body, '<meta property="og:type" content="article">'));
    expect(content.text()).toBe([1, 2, 3].map((key) => `${words(key, 40)}.`).join('\n\n'));
    expect(content.markdown()).toMatch(/^# Orb weavers\n.*!\[\]\(https:\/\/a.test\/web.jpg\)/s);
  });

  it.each(['main', 'div', 'article'])('keeps all of a manual page in a %s', (tag) => {
    const body = `<${tag}><h1>Orb weavers</h1>${paragraph(1)}<h2>Options</h2><table><tr><th>Name<th>Default<tr><td>size<td>1</table>
      <pre>spin()</pre><ul><li>one<ul><li>two</ul></ul>${paragraph(2)}<aside class="footnote">A note.</aside>
      <h2>See also</h2><p><a href="/z">Wolf spiders</a></p></${tag}>`;
    const markdown = contentOf(framed(body)).markdown();
    for (const part of ['# Orb', '## Options', '| size | 1 |', 'spin()', '  - two', 'A note.', 'Wolf spiders'])
      expect(markdown).toContain(part);
    expect(markdown).not.toMatch(FRAME);
  });

  it.each([5, 200])('keeps an index of %i links', (count) => {
    const text = contentOf(framed(`<div><h1>Index</h1>${links('entry', count)}</div>`)).text();
    expect(text.match(/entry \d+/g)).toHaveLength(count);
    expect(text).not.toMatch(FRAME);
  });

  it('keeps every post of a thread', () => {
    const posts = [1, 2, 3, 4].map((n) => `<div class="comment"><div class="author">user${n}</div>${paragraph(n)}</div>`);
    const text = contentOf(framed(`<div><h1>Orb weavers</h1>${posts.join('')}</div>`)).text();
    for (const n of [1, 2, 3, 4]) expect(text).toContain(words(n, 40));
  });

  it.each([
    ['ok', 'ok'],
    [framed('<p>Closed today.</p>'), 'Closed today.'],
    ['<nav><a href="/a">Only a menu</a></nav>', 'Only a menu'],
    ['<div class="sidebar-layout"><p>東京都の庭</p></div>', '東京都の庭'],
    [`${'<div>'.repeat(3000)}deep`, 'deep'],
    ['', ''],
    ['<frameset><frame src="/a"></frameset>', ''],
  ])('keeps the little that a page has: %#', (html, text) => expect(contentOf(html).text()).toBe(text));

  it('leaves the document as it was', () => {
    const html = framed(`${paragraph(1)}<script>a < b && "c"\r\n</script><p title="x &amp; y\r">a &lt; 😀 b\r\nc<style>p > b {}</style>`);
    const document = parseHtml(html);
    mainContent(document, { url: 'https://a.test/' }).markdown();
    expect(serialize(document, { treeAdapter: adapter })).toBe(serialize(parse(html)));
  });

  it('has a model that was trained on the present features', () => {
    const document = parseHtml('a');
    expect(model.features).toEqual(Object.keys(describeLines(survey(document, layOut(document)))));
  });
});

describe("a site's template", () => {
  const NOTICE = paragraph('notice');
  const page = (title, body) => `<title>${title}</title><div><h1>${title}</h1>${body}</div>`;
  function templateOf(make) {
    const template = new SiteTemplate();
    for (let n = 0; n < 8; n++) template.add(parseHtml(make(n)));
    return template;
  }

  it('drops repeated blocks that no markup gives away, and keeps repeated labels', () => {
    const table = (n) => `<table><tr><td>Price<td>${n}<tr><td>Stock<td>Yes</table>`;
    const make = (n) => page(`Item ${n}`, `${NOTICE}${paragraph(n)}<h2>Details</h2>${table(n)}<p>Call us.</p>`);
    expect(contentOf(make(20)).text()).toContain(words('notice', 40));
    expect(contentOf(make(20), templateOf(make)).text()).toBe(`Item 20\n\n${words(20, 40)}.\n\nDetails\n\nPrice\t20\nStock\tYes`);
  });

  it('leaves a tiny page its own text', () => {
    const make = (n) => page(`Day ${n}`, `<p>Open ${n}.</p>${NOTICE}${paragraph('more')}`);
    expect(contentOf(make(3), templateOf(make)).text()).toBe('Day 3\n\nOpen 3.');
  });

  it.each([
    ['exact copies', () => page('Same', NOTICE)],
    ['copies with a counter', (n) => page('Same', `${NOTICE}<p>Visitor ${n}</p>`)],
    ['copies under other titles', (n) => page(`Page ${n}`, NOTICE)],
  ])('does not erase %s', (_, make) => {
    expect(contentOf(make(1), templateOf(make)).text()).toContain(words('notice', 40));
  });
});
