import { describe, expect, it } from 'vitest';
import { PageView } from '../../src/extract/page-view.ts';

const meta = (body, url = 'https://daily-news.test/x', headers = {}) =>
  new PageView({ url, headers: { 'content-type': 'text/html', ...headers }, body: Buffer.from(body) }).meta();
const script = (json) => `<script type="application/ld+json">${JSON.stringify(json)}</script>`;
const PROSE = `<p>${'The river rose in the night, and the town woke to find its meadows under water. '.repeat(25)}</p>`;
const article = (byline, after = '', language = 'en') =>
  meta(`<html lang=${language}><title>The river rises | Daily News</title><h1>The river rises</h1>${byline}${PROSE}${after}`);

it('reads structured data, meta tags and the language of the response', () => {
  const work = { '@type': 'NewsArticle', author: [{ '@id': '#a' }, { name: 'Bo' }], datePublished: '2024-05-31T23:00:00-07:00' };
  const page = `<meta name=author content=Site><meta name=Description content=" On  webs "><title>Webs</title>
    ${script({ '@graph': [work, { '@type': 'Person', '@id': '#a', name: 'Ann Lee' }] })}`;
  expect(meta(page, undefined, { 'content-language': 'de, en' })).toEqual({
    headline: 'Webs',
    author: 'Ann Lee, Bo',
    date: '2024-05-31',
    language: 'de',
    description: 'On webs',
  });
});

describe('headline', () => {
  it.each([
    ['the heading that the title agrees with', '<title>Rain at last - Blog</title><h1><a href="/">Blog</a></h1><h2>Rain at last</h2>'],
    ['a heading without its permalink', '<title>Rain at last — Manual 3.1</title><h1>Rain at last<a href="#rain">¶</a></h1>'],
    ['a heading without its kicker', '<title>Wet week</title><h1><span class="roofline">Weather</span> Rain at last</h1>'],
    ['a title without the name of the host', '<title>Daily News: home</title><meta property=og:title content="Daily News | Rain at last">'],
    [
      "a page's heading and not its manual's",
      '<title>Rain at last | Gauge v1.2.3 Documentation</title><h1>Gauge v1.2.3 documentation</h1><h2>Rain at last</h2>',
    ],
    ['a title without its last part', '<title>Rain at last | The Courier</title><p>Text'],
    ['the only heading', `<title>Daily News</title><nav><h1>Menu</h1></nav><h1>Rain at last</h1>${PROSE}`],
  ])('is %s', (_, page) => expect(meta(page).headline).toBe('Rain at last'));

  it('is no notice about scripts', () => {
    const page = `<title>Rain at last</title><body><noscript><h1>Search needs JavaScript</h1></noscript>${PROSE}`;
    expect(meta(page).headline).toBe('Rain at last');
  });

  it('keeps a dash of its own', () => {
    expect(meta('<title>os — Interfaces — Manual</title><h1><code>os</code> — Interfaces</h1>').headline).toBe('os — Interfaces');
  });
});

describe('date', () => {
  it.each([
    ['<p>3 March 2021</p>', 'en'],
    ['<p>Veröffentlicht am 3. März 2021 von Jo</p>', 'de'],
    ['<p>Berlin, 03.03.2021 – Der Fluss stieg in der Nacht, und die Stadt fand am Morgen ihre Wiesen unter Wasser wieder.</p>', 'de'],
    ['<p>Publié le 3 mars 2021</p>', 'fr'],
    ['<p>3 marca 2021</p>', 'pl'],
    ['<p>3. března 2021</p>', 'cs'],
    ['<p>Updated <time datetime="2022-01-01">later</time></p><p>Published <time datetime="2021-03-03">then</time></p>', 'en'],
    ['<meta property="article:published_time" content="2021-03-04T02:30:00Z"><p class="date">March 3, 2021</p>', 'en'],
    ['<script>state = {"publishedAt":"2021-03-03T10:00:00Z"}</script>', 'en'],
  ])('is read from %s', (byline, language) => expect(article(byline, '', language).date).toBe('2021-03-03'));

  const changed = '<meta property="article:modified_time" content="2022-01-05T10:00:00Z">';
  const time = (day) => `<time datetime="${day}">${day}</time>`;
  it.each([
    '<p>Updated 5 January 2022 · Published 3 March 2021</p>',
    '<p class="last-updated">Updated Jan 5, 2022, 10:30 a.m. ET | Originally published March 3, 2021</p>',
    '<p>Aktualisiert am 05.01.2022, veröffentlicht am Mittwoch, 03.03.2021</p>',
    `<p>Updated ${time('2022-01-05')} Published ${time('2021-03-03')}</p>`,
    '<p>Updated <time datetime="2022-01-05">lately</time> Published <time datetime="2021-03-03">last year</time></p>',
    `${changed}<p>Updated 5 January 2022 · Published 3 March 2021</p>`,
    `${changed}<p>Published ${time('2021-03-03')} · Updated ${time('2022-01-05')}</p>`,
  ])('is not that of the update in %s', (byline) => expect(article(byline).date).toBe('2021-03-03'));

  it.each([
    'Updated 5 January 2022',
    'Updated 5 January 2022 · Event date: 3 March 2021',
    'Updated 5 January 2022 · Photo created 3 March 2021',
    'Updated 5 January 2022 | Account created 3 March 2021',
    'Updated 5 January 2022<p>The council acted, and published it on 3 March 2021 after a long debate among its members and their advisers.',
  ])('is the last change where the page says %s', (line) => expect(article(`<p>${line}</p>`).date).toBe('2022-01-05'));

  it('is read from the address', () => expect(meta('<h1>Rain</h1>', 'https://a.test/2021/03/03/rain').date).toBe('2021-03-03'));

  it.each([
    ['a sentence', '<p>The format was changed for all users of the library on 3 March 2021, after a long discussion among them.</p>'],
    ['code', '<pre>2021-03-03</pre>'],
    ['a comment', '<div class="comments"><p><time datetime="2021-03-03">3 March 2021</time></p></div>'],
    ['the footer', '<div class="footer">© 2021 Daily News. Last updated on March 3, 2021.</div>'],
    ['a day that does not exist', '<meta property="article:published_time" content="2021-02-31">'],
  ])('is not taken from %s', (_, after) => expect(article('', after).date).toBeNull());
});

describe('author', () => {
  it.each([
    ['<p class="byline">By Ann Lee | 3 March 2021</p>', 'Ann Lee'],
    ['<p>Von Ann Lee und Bo Berg, 3. März 2021</p>', 'Ann Lee und Bo Berg'],
    ['<p class="byline"><a href="/author/ann">Ann Lee</a><span>Staff Writer</span></p>', 'Ann Lee'],
    ['<p>Posted by <a href="/u/7">annie84</a> in Rivers</p>', 'annie84'],
    ['<p>03.03.2021 | Uta Berg</p>', 'Uta Berg'],
    ['<dl><dt>Author<span>:</span><dd>Ann Lee &lt;ann@a.test&gt;</dl>', 'Ann Lee'],
    ['<meta name=citation_author content="Lee, Ann"><meta name=citation_author content="Berg, Bo">', 'Ann Lee, Bo Berg'],
  ])('is read from %s', (byline, author) => expect(article(byline).author).toBe(author));

  it.each([
    ["the site's name", '<meta name=author content="Daily News">'],
    ['a company', '<meta name=author content="Nordlicht Verlag GmbH">'],
    ['an address', '<meta property=article:author content="https://a.test/ann">'],
    ['a comment', '<div class="comment"><p class="author">Ann Lee</p></div>'],
    ['a picture', '<p>Photo by Ann Lee</p>'],
    ['further reading', '<dl><dt><a href="/book">Rivers</a><dd>By Ann Lee. (ISBN 123)</dl>'],
    ['a sentence', '<p>The module was written by Ann Lee.</p>'],
  ])('is not taken from %s', (_, after) => expect(article('', after).author).toBeNull());
});

it('takes no date or author from the text of a manual', () => {
  const text = '<p class="author">Ann Lee</p><p class="pubdate">3 March 2021</p>';
  expect(article(text)).toMatchObject({ author: 'Ann Lee', date: '2021-03-03' });
  expect(article(`<meta name="generator" content="DocBook XSL">${text}`)).toMatchObject({
    headline: 'The river rises',
    author: null,
    date: null,
  });
});

it.each([
  ['fa', '۱۵ دی ۱۴۰۲'],
  ['fa', '1402/10/15'],
  ['th', '5 ม.ค. 2567'],
  ['ar', '٥ يناير ٢٠٢٤'],
  ['bn', '৫ জানুয়ারী, ২০২৪'],
  ['ja', '令和6年1月5日'],
  ['ko', '24.01.05'],
  ['vi', 'Ngày 5 tháng 1 năm 2024'],
])('reads the day of publication on a page in %s: %s', (language, date) => {
  expect(article(`<p class="date">${date}</p>`, '', language).date).toBe('2024-01-05');
});

it('converts a year of the Thai calendar in markup', () => {
  expect(meta(script({ '@type': 'Article', datePublished: '2567-01-05T10:00:00+07:00' })).date).toBe('2024-01-05');
});
