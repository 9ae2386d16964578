import { describe, expect, it } from 'vitest';
import { featureNames } from '../../bench/content/examples.ts';
import { selectionOf } from '../../src/extract/content/choose/index.ts';
import { layOut } from '../../src/extract/content/choose/layout.ts';
import model from '../../src/extract/content/choose/model.json' with { type: 'json' };
import { selectLines } from '../../src/extract/content/choose/select.ts';
import { survey } from '../../src/extract/content/choose/survey.ts';
import { SiteTemplate, sampleOf } from '../../src/extract/content/choose/template.ts';
import { contentOf as chosenContent } from '../../src/extract/content/index.ts';
import { parseMarkup } from '../../src/extract/flat/parse.ts';
import { PageView } from '../../src/extract/page-view.ts';
import { words } from '../support/web.ts';

const paragraph = (key) => `<p>${words(key, 40)}.</p>`;
const links = (name, count) =>
  `<ul>${Array.from({ length: count }, (_, i) => `<li><a href="/${name}/${i}">${name} ${i}</a>`).join('')}</ul>`;
const framed = (body, head = '') => `<title>Orb weavers | Site</title>${head}
  <header><a href="/">Site</a><nav>${links('menu', 8)}</nav></header>
  <div class="cookie-banner">We use cookies to improve your visit. <button>Accept cookies</button></div>
  ${body}<aside class="related">${links('teaser', 5)}</aside><footer>© Site. All rights reserved.</footer>`;
const FRAME = /menu \d|cookies|teaser|rights reserved/;
const contentOf = (html, template?) =>
  new PageView({ url: 'https://a.test/x', headers: { 'content-type': 'text/html' }, body: Buffer.from(html) }, template);

describe('one page', () => {
  it('gives an article without its frame, teasers or comments, and its captions only in Markdown', () => {
    const comments = [1, 2, 3, 4, 5, 6].map((n) => `<div class="comment">${paragraph(`comment ${n}`)}</div>`).join('');
    const body = `<article><h1>Orb weavers</h1>${paragraph(1)}${paragraph(2)}
      <figure><img src="/web.jpg"><figcaption>A web. Photo: Someone</figcaption></figure>
      <p>Read more: <a href="/y">Another story about spiders</a></p>${paragraph(3)}</article><div id="comments">${comments}</div>`;
    const content = contentOf(framed(body, '<meta property="og:type" content="article">'));
    expect(content.text()).toBe([1, 2, 3].map((key) => `${words(key, 40)}.`).join('\n\n'));
    expect(content.markdown()).toMatch(/^# Orb weavers\n.*!\[\]\(https:\/\/a.test\/web.jpg\)\n\nA web. Photo: Someone/s);
  });

  it('finds an article in a wrapper that is named like a sidebar, on a page whose menus have more text', () => {
    const teasers = Array.from({ length: 80 }, (_, i) => `<p>${words(`short ${i}`, 6)}</p>`).join('');
    const body = `<h1>Orb weavers</h1><p>${words('chat', 12)}.</p><div class="sidebar-wrapper"><div>${[1, 2, 3].map(paragraph).join('')}</div></div>
      <div class="related">${teasers}</div>`;
    const text = contentOf(framed(body, '<script type="application/ld+json">{"@type": "NewsArticle"}</script>')).text();
    for (const key of [1, 2, 3]) expect(text).toContain(words(key, 40));
  });

  it('drops the teasers and appeals in an article’s own paragraphs, and keeps a quotation and a table whole', () => {
    const body = `<article><h1>Orb weavers</h1>${paragraph(1)}
      <p><b>DON'T MISS</b><br><a href="/a">The ten largest spiders in the world</a><br><a href="/b">Why a web is stronger than steel</a></p>
      ${paragraph(2)}<p>Lea también: <a href="/c">Las arañas que cazan de noche en el jardín</a></p>${paragraph(3)}
      <p><a href="/d">GET OUR APP BY CLICKING RIGHT HERE</a></p><p>Image 1 of 5</p>${paragraph(4)}
      <blockquote><p>so. many. legs.</p>— The Zoo (@zoo) <a href="https://b.test/1">May 1, 2024</a></blockquote>${paragraph(5)}
      <table><tr><th>Chapter<th>Subject<tr><td>14<td>Advertisement</table>${paragraph(6)}
      <p>Follow the newsroom on Twitter at @site for more stories like this one.</p></article>`;
    const text = contentOf(framed(body, '<script type="application/ld+json">{"@type": "NewsArticle"}</script>')).text();
    expect(text).not.toMatch(/MISS|largest|stronger|arañas|APP|Image 1|Follow/);
    for (const part of ['so. many. legs.', '— The Zoo (@zoo) May 1, 2024', '14\tAdvertisement']) expect(text).toContain(part);
  });

  it.each(['article', 'website'])('keeps the tabs, notes and code amid a page of the type %s', (type) => {
    const tabs = `<ul class="nav nav-tabs"><li><a href="#a">Linux</a><li><a href="#b">Mac</a></ul>
      <div><div class=tab-pane><p>${words('apt', 12)}.</div><div class=tab-pane hidden><p>Use brew.</div></div>`;
    const code = '<div style="font-family: monospace; white-space: pre"><div>a {</div><div>  b</div></div>';
    const body = `<article><h1>Orb weavers</h1>${paragraph(1)}${paragraph(2)}${tabs}<aside class=note>Wet.</aside>${code}${paragraph(3)}</article>`;
    const markdown = contentOf(framed(body, `<meta property="og:type" content="${type}">`)).markdown();
    for (const part of ['**Linux**', '**Mac**\n\nUse brew.', '> [!NOTE]\n> Wet.', 'a {\n  b']) expect(markdown).toContain(part);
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

  it('empties no section, and drops no code between what it keeps', () => {
    const flag = '<div id=TIMESTAMP_FLAG><pre>FLAG = 1024</pre><a href=/s>Source</a> <a href=/e>Edit</a></div>';
    const body = `<h1>Orb weavers</h1>${paragraph(1)}<h3>Parts</h3><div><p>None.</div><h3>Use</h3>${paragraph(2)}${flag}${paragraph(3)}`;
    const text = contentOf(framed(`<div>${body}</div>`, '<meta property=og:title content="Orb weavers">')).text();
    expect(text).toMatch(/Parts\n\nNone\.\n\nUse.*FLAG = 1024/s);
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

  it('has a model that was trained on the present features', () => expect(model.features).toEqual(featureNames()));
});

describe('a manual', () => {
  const rows = Array.from({ length: 43 }, (_, i) => `<tr><td><a href="/m${i}">module ${i}</a><td>(2) Stable`).join('');

  it('loses nothing to a word in an id or a class', () => {
    const part = (name) =>
      `<div class="${name}" id="${name}"><h2>About ${name}</h2><dl><dt id="${name}-jar">${name}.jar()<dd>Returns it.</dl></div>`;
    const names = ['cookie', 'sidebar', 'comments', 'share', 'menu', 'footer', 'related'];
    const text = contentOf(framed(`<main><h1>Orb weavers</h1>${paragraph(1)}${names.map(part).join('')}${paragraph(2)}</main>`)).text();
    for (const name of names) expect(text).toContain(`${name}.jar()`);
  });

  it('keeps a note that stands outside its content, unless the user omits it', () => {
    const page = contentOf(`<main>${paragraph(1)}<p>a <a href=#fn1>1</a></main><footer><p id=fn1>The note.</footer>`);
    expect(page.markdown()).toMatch(/a \[\^1\]\n\n\[\^1\]: The note\.$/);
    expect(page.markdown({ omit: 'footer' })).not.toMatch(/note|\[\^/);
  });

  it('keeps every row of a table of links', () => {
    const text = contentOf(
      framed(`<div><h1>Orb weavers</h1>${paragraph(1)}<table><tr><th>API<th>Stability${rows}</table>${paragraph(2)}</div>`),
    ).text();
    expect(text.match(/Stable/g)).toHaveLength(43);
  });

  it.each([
    ['code', '<pre>&lt;ear year="2024"/></pre>'],
    ['code in a box that is named like a frame', '<div class=sidebar><pre>x = 1</pre></div>'],
    ['a sentence with a link', `<p>${words(3, 20)}, see <a href=/b>this</a>.`],
    ['a result', '<table><tr><td>5+i</table>'],
  ])('keeps %s at the end of a bare page, though the model doubts it as much as the footer', (_, last) => {
    const html = `<h3>Arcs</h3>${paragraph(1)}${paragraph(2)}<h4>Example</h4>${last}<p>Made in 2024<p><a href=/n>Next</a>`;
    const page = survey(layOut(parseMarkup(html)), true);
    expect(selectLines(page, [0.9, 0.9, 0.9, 0.2, 0.2, 0.2, 0.2])).toEqual([true, true, true, true, true, false, false]);
  });

  it('keeps the heading above the box of its text', () => {
    const html = `<div class=navigate>${links('menu', 3)}</div><h2>4.28 Misc</h2><dl><dt>set(+Option)<dd>${paragraph(1)}${paragraph(2)}</dl>`;
    expect(contentOf(html).markdown()).toMatch(/^## 4.28 Misc\n/);
  });

  it("is not taken for a publisher's page because of the names of its entries", () => {
    const entry = (name) => `<div id=${name}><code>${name} = 1</code><p>Undocumented</div>`;
    const names = ['TIMESTAMP_FLAG', 'SHARE_MODE', 'COMMENT_END', 'PRODUCT_ID', 'ITEM_SIZE'];
    const text = contentOf(`<div><h1>Flags</h1>${paragraph(1)}${names.map(entry).join('')}${paragraph(2)}</div>`).text();
    for (const name of names) expect(text).toContain(`${name} = 1\n\nUndocumented`);
  });

  it("takes its engine's word for where the content is", () => {
    const html = `<meta name=generator content="Doxygen 1.9"><div id=top>${paragraph(1)}</div><div class=title>Classes</div>
      <div class=contents><div class=levels>[detail level 1 2]</div><nav>${links('class', 1)}</nav></div>`;
    expect(contentOf(html).markdown()).toBe('# Classes\n\n- [class 0](https://a.test/class/0)');
  });
});

describe('an engine', () => {
  it('loses no page to a class that it shares with its table of contents', () => {
    const html = `<meta name=generator content="Asciidoctor 2.0"><body class="article toc2"><div id=toc class=toc2>Contents</div><p>Text`;
    expect(contentOf(html).markdown()).toBe('Text');
  });

  it('is overruled where its usual box holds little of the page', () => {
    const rest = Array.from({ length: 12 }, (_, n) => paragraph(n)).join('');
    const html = `<meta name=generator content="DocBook XSL"><div class=section><h1>One</h1>Short.</div><div class=section>${rest}</div>`;
    expect(contentOf(html).text()).toContain(words(11, 40));
  });

  it('may have several boxes in a row', () => {
    const html =
      '<meta name=generator content="DocBook XSL"><div class=refentry>a</div><div class=refentry>b</div><div class=footnotes>c</div>d';
    expect(contentOf(html).text()).toBe('a\n\nb\n\nc');
  });

  it.each([
    ['Quarto', '<meta name=generator content="quarto-1.5">', 'main id=quarto-document-content'],
    ['LaTeXML', '<!--Generated on Mon May 6 10:00:00 2024 by LaTeXML (version 0.8)-->', 'div class=ltx_page_content'],
  ])('keeps all of a paper that %s made', (_, sign, box) => {
    const paper = `<h1>Orb weavers</h1>${paragraph(1)}${paragraph(2)}<div class=related>${links('silk', 3)}</div>`;
    const text = contentOf(`${sign}<nav>${links('menu', 3)}</nav><${box}>${paper}`).text();
    expect(text).toContain('silk 2');
    expect(text).not.toContain('menu');
  });

  it('is known by its comment', () => {
    const html = `<!-- Generated by javadoc --><div class=topNav>${links('menu', 3)}</div><div class=header>Package a<h2>Class B</h2></div>C`;
    expect(contentOf(html).markdown()).toBe('Package a\n\n## Class B\n\nC');
  });
});

describe("the user's choice", () => {
  const page = contentOf(framed('<main><h1>Orb weavers</h1><p class=a>One <b class=a>two</b></p><p>Three</main>'));

  it('keeps exactly the chosen elements, each once', () =>
    expect(page.markdown({ content: '.a, footer' })).toBe('One **two**\n\n© Site. All rights reserved.'));
  it('keeps everything of the body', () => expect(page.text({ content: 'body' })).toMatch(/menu 7.*cookies.*Three.*teaser 4/s));
  it('omits elements', () => expect(page.text({ omit: 'b, h1' })).toBe('One\n\nThree'));
  it('refuses what is no selector', () => expect(() => page.text({ omit: 'p[' })).toThrow(/--omit takes a CSS selector/));

  it.each([
    ['<div id=root></div><script src=/app.js></script><noscript>You need to enable JavaScript to run this app.</noscript>', 'scripts'],
    ['<h1>The harbour office and its tides</h1><div id=app>Loading…</div><script src=/app.js></script>', 'scripts'],
    ['<img src=/scan.png>', 'empty'],
    ['<p>Closed today, and open again on Monday.<script src=/count.js></script>', null],
  ])('says when a page falls short: %#', (html, shortfall) => expect(contentOf(html).shortfall()).toBe(shortfall));
});

describe("a site's template", () => {
  const NOTICE = paragraph('notice');
  const page = (title, body, after = '') => `<title>${title}</title><div><h1>${title}</h1>${body}</div>${after}`;
  const templateOf = (make) => new SiteTemplate(Array.from({ length: 8 }, (_, n) => sampleOf(parseMarkup(make(n)))));

  it('drops repeated blocks around the content that no markup gives away, and keeps what is repeated within it', () => {
    const table = (n) => `<table><tr><td>Price<td>${n}<tr><td>Stock<td>Yes</table>`;
    const make = (n) =>
      page(`Item ${n}`, `${paragraph('warning')}${paragraph(n)}${table(n)}<p>Call us.</p>`, `<div>${NOTICE}${paragraph('more')}</div>`);
    expect(contentOf(make(20)).text()).toContain(words('notice', 40));
    const own = ['Item 20', `${words('warning', 40)}.`, `${words(20, 40)}.`, 'Price\t20\nStock\tYes', 'Call us.'];
    expect(contentOf(make(20), templateOf(make)).text()).toBe(own.join('\n\n'));
  });

  it("keeps a page's own list of chapters, though every page's menu has it", () => {
    const make = (n) =>
      `<nav>${links('chapter', 6)}</nav><main><h1>Part ${n}</h1>${paragraph(n)}${n === 0 ? links('chapter', 6) : ''}</main>`;
    expect(contentOf(make(0), templateOf(make)).text()).toContain('chapter 5');
  });

  it('leaves no last heading without its text', () => {
    const make = (n) => `<title>${n}</title><h1>Part ${n}</h1>${paragraph(n)}${paragraph(-n)}<h1>Tools</h1><p>lint(1)<p><a href=/>Up</a>`;
    expect(contentOf(make(1), templateOf(make)).text()).toMatch(/Tools\n\nlint\(1\)$/);
  });

  it('leaves a tiny page its own text', () => {
    const make = (n) => page(`Day ${n}`, `<p>Open ${n}.</p>`, `${NOTICE}${paragraph('more')}`);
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

it.each([
  [270, null],
  [400, 'Scripts are off'],
])('both finders of a headline agree on a `noscript` of %i characters', (length, expected) => {
  const html = `<body><noscript><h1>Scripts are off</h1><p>${'x'.repeat(length - 15)}</p></noscript>${paragraph(1)}`;
  const document = parseMarkup(html);
  const { headline } = survey(layOut(document), false);
  expect(headline && document.textOf(headline.box.node)).toBe(expected);
  expect(contentOf(html).meta().headline).toBe(expected);
});

describe('figures', () => {
  const HEAD = '<meta property="og:title" content="Orb weavers"><script src="https://b.test/a.js"></script>';
  const around = (figure) => framed(`<main><h1>Orb weavers</h1>${paragraph(1)}${paragraph(2)}${figure}${paragraph(3)}</main>`, HEAD);
  /** On a page that is neither an article nor a manual, where the model accepts only paragraphs. */
  const markdownOf = (figure) => {
    const document = parseMarkup(around(figure));
    const page = { ...survey(layOut(document), false), kind: 'other' as const };
    const chances = page.lines.map((line) => (line.length > 100 ? 0.9 : 0.05));
    const chosen = selectionOf(page, selectLines(page, chances), new Uint8Array(document.size));
    return chosenContent(document, 'https://a.test/x', chosen).markdown();
  };
  const ROWS = '<tr><th>Silk<th>Use<tr><td>dry<td>frame</table>';
  const TABLE = '| Silk | Use |\n| --- | --- |\n| dry | frame |';

  it.each([
    ['a picture’s caption', '<figure><img src="/w.png"><figcaption>A web</figcaption></figure>', '/w.png)\n\nA web'],
    ['a table with its caption', `<figure><figcaption>Silks</figcaption><table>${ROWS}</figure>`, `Silks\n\n${TABLE}`],
    ['a table that is named for its caption', `<table class="caption-top">${ROWS}`, TABLE],
  ])('keeps %s', (_, figure, expected) => expect(markdownOf(figure)).toContain(expected));
});

describe('references', () => {
  const NEWS = '<script type="application/ld+json">{"@type": "NewsArticle"}</script>';
  const text = `<h1>Orb weavers</h1>${paragraph(1)}<h2>Webs</h2>${paragraph(2)}${paragraph(3)}`;
  const pager = '<hr><a href="/p">Previous</a> <a href="/n">Next</a>';
  /** What stays of a manual whose every line with a link the model rejects. */
  const keptOf = (ending) => {
    const page = survey(layOut(parseMarkup(`<title>Orb weavers</title>${text}${ending}`)), true);
    const chances = page.lines.map((line) => (line.index < 5 ? 0.9 : line.linkLength > 0 ? 0.01 : 0.3));
    const kept = selectLines(page, chances);
    return page.lines.slice(5).flatMap((line) => (kept[line.index] ? page.document.text.slice(line.textStart, line.textEnd) : []));
  };

  it.each([
    ['a section', `<h2>See also</h2>${links('silk', 2)}`, ['See also', 'silk 0', 'silk 1']],
    ['a box that is named like teasers', '<div class="see-also"><h3>Siehe auch</h3><p><a href="/s">silk</a></div>', ['Siehe auch', 'silk']],
    ['a sentence', '<p>See also the <a href="/s">list of silks</a>.</p>', ['See also the list of silks.']],
    ['a list below a label', `<p>Subsections</p>${links('silk', 2)}`, ['Subsections', 'silk 0', 'silk 1']],
  ])('keeps %s at the end of a manual, and not the pager after it', (_, ending, expected) => {
    expect(keptOf(ending + pager)).toEqual(expected);
  });

  it('does not take a menu or a footer for references', () => {
    expect(keptOf(`<footer><h2>See also</h2>${links('silk', 2)}</footer>`)).toEqual([]);
    expect(keptOf(`<p>Thanks</p><nav>${links('silk', 2)}</nav>`)).toEqual(['Thanks']);
  });

  it('keeps an article’s references in its Markdown, but not teasers under the same heading', () => {
    const ending = (html) => contentOf(framed(`<article>${text}<h2>See also</h2>${html}</article>`, NEWS));
    expect(ending(links('silk', 3)).markdown()).toMatch(/## See also\n\n- \[silk 0\].*silk 2\]\S+$/s);
    expect(ending(links('silk', 3)).text()).not.toContain('silk');
    expect(ending('<div><img src="/s.png"><h3><a href="/s">silk</a></h3></div>').markdown()).not.toContain('silk');
  });
});
