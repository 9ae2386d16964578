import zlib from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { scanAnchors } from '../../src/scan/anchors.ts';
import { scanDocument } from '../../src/scan/document.ts';
import { HtmlPage } from '../../src/scan/html.ts';

const ORIGIN = 'http://a.test';
const bytes = (text) => Buffer.from(text, 'latin1');
const paths = (links) => links.map(({ url }) => url.replace(ORIGIN, ''));
const scan = (body, headers = {}, rest = {}) =>
  scanDocument({
    url: `${ORIGIN}/dir/page?q`,
    headers: { 'content-type': 'text/html', ...headers },
    body: Buffer.from(body),
    maxSize: 2e7,
    assets: false,
    agent: 'Dragline/1.0 (+http://a.test)',
    ...rest,
  });

describe('links', () => {
  it.each([
    ['<a href=x><base target=t><base href="/b/"><base href="/c/"><a href="#top">', ['/b/x', '/b/']],
    ['<base href="http://[">  <a href=x>', ['/dir/x']],
    [
      '<a href=""><a href="#top"><a href="x#1"><a href="x#2"><a href=./x><a href="x #3"><a href=?r>',
      ['/dir/x', '/dir/x%20', '/dir/page?r'],
    ],
    ['<a href="&#x2F;a?b&amp;c&copy=1&eacute;&#35;d">', ['/a?b&c&copy=1%E9']],
    [
      `<A HREF=/1><a class='x>y' href = '/2'><a href="/3" href="/no"><a/href="/4"><a data-href="/no"><a href="/no`,
      ['/1', '/2', '/3', '/4'],
    ],
    ['<!--><a href=/1><!-- <a href=/no> --!><a href=/2><!-- > <a href=/no>', ['/1', '/2']],
    ['<script><!--<script></script><a href=/no></script><a href=/1>', ['/1']],
    ['<textarea><a href=/no></textarea ><iframe src=/1><a href=/no></iframe><plaintext></plaintext><a href=/no>', ['/1']],
    ['<svg><title/><a xlink:href=/1 /><![CDATA[ > <a href=/no>]]><style><a href=/2></svg><title/><a href=/no>', ['/1', '/2']],
    ['<div><svg></div><style><a href=/no></style><svg><desc><xmp><a href=/no></xmp><area href=/1>', ['/1']],
    ['<svg><desc><![CDATA[><a href=/1></a></svg><math><a href=/no></a><annotation-xml><svg><a href=/2>', ['/1', '/2']],
    ['<span><noscript><svg></span><style/><a href=/1>', ['/1']],
    ['<noscript><a href=/1></noscript><template><a href=/no></template><template shadowrootmode=open><a href=/2>', ['/1', '/2']],
    ['<link rel=Next href=/1><link rel="alternate stylesheet" href=/no><link rel=author href=/no><frame src=/2>', ['/1', '/2']],
    [`<meta http-equiv=REFRESH content="0; URL = '/1'x"><meta http-equiv=refresh content=5><meta content="0;/no">`, ['/1']],
    ['<a href="javascript:go()"><a href="http://[x/"><a href=//B.test>', ['http://b.test/']],
  ])('%s', (html, expected) => expect(paths(scan(html).links)).toEqual(expected));

  it('follows the Refresh header of any response', () => {
    for (const type of ['text/html', 'text/plain']) {
      expect(paths(scan('<base href=/b/>', { 'content-type': type, refresh: '1,next' }).links)).toEqual(['/dir/next']);
    }
  });

  it('reads XHTML as XML', () => {
    const page = '<html xmlns="http://www.w3.org/1999/xhtml"><script src="s"/><![CDATA[><a href="/no">]]><a href="/1"/></html>';
    for (const type of ['application/xhtml+xml', 'text/xml']) expect(paths(scan(page, { 'content-type': type }).links)).toEqual(['/1']);
    expect(scan(page).links).toEqual([]);
  });

  it('resolves one href afresh wherever its meaning differs', () => {
    const html = bytes('<a href=x><a href=/y><a href=?z><a href=http:?w><a href="http://c.test/?\xe9">');
    const from = (url, charset) => paths(scan(html, { 'content-type': `text/html;charset=${charset}` }, { url }).links).join(' ');
    expect(from(`${ORIGIN}/d/1`, 'latin1')).toBe('/d/x /y /d/1?z /d/1?w http://c.test/?%E9');
    expect(from(`${ORIGIN}/d/2?a/b`, 'utf-8')).toBe('/d/x /y /d/2?z /d/2?w http://c.test/?%EF%BF%BD');
    expect(from('https://b.test/', 'latin1')).toBe('https://b.test/x https://b.test/y https://b.test/?z http://c.test/?%E9');
  });

  it('lists anchors with their text', () => {
    const body = Buffer.from('<nav><a href=/1 rel="ugc NOFOLLOW"> A &amp;\n<b>b</b><p>c</a>d</nav><a href=#t>t</a><a href=/1>e<a href=/2>');
    expect(scanAnchors({ url: `${ORIGIN}/`, headers: { 'content-type': 'text/html' }, body })).toEqual([
      { to: `${ORIGIN}/1`, text: 'A & b c', nofollow: true },
      { to: `${ORIGIN}/1`, text: 'e', nofollow: false },
      { to: `${ORIGIN}/2`, text: '', nofollow: false },
    ]);
  });
});

describe('assets', () => {
  const html = `<link rel=stylesheet href=/1><img src=/2 srcset="/2, /7 2x"><script src=/3></script><img src=""><img src="data:,">
    <video poster=/4><source src=/5></video><svg><use href="/6#icon"/><use href="#own"/></svg>
    <p style="background:url(&quot;/8&quot;);fill:url(#own)"><style>@import "/9";</style><a href=/2>`;

  it('are found when asked for', () => {
    const facts = scan(html, {}, { assets: true });
    expect([paths(facts.assets).join(''), paths(facts.links)]).toEqual(['/1/2/3/4/5/6/7/8/9', ['/2']]);
    expect(scan(html).assets).toEqual([]);
  });

  it('are found in style sheets', () => {
    const facts = scan('a{b:url(../x) url(/x) url(#y)}', { 'content-type': 'text/css' }, { assets: true });
    expect([facts.format, paths(facts.assets)]).toEqual(['css', ['/x']]);
  });
});

describe('facts', () => {
  it('has the first title and canonical URL, and survives cloning', () => {
    const facts = scan(`<svg><title>no</title></svg><title>\n A &lt; <b>&#8212;&hearts; </title><title>no</title>
      <link rel=canonical href=c><script></script><script type=module></script><script type=application/ld+json></script><input type=PASSWORD>`);
    expect(facts).toMatchObject({ title: 'A < <b>—♥', canonical: `${ORIGIN}/dir/c`, scripts: 2, passwordField: true });
    expect(structuredClone(facts)).toEqual(facts);
  });

  it.each([
    ['<meta name=ROBOTS content="index,NoFollow">', undefined, [false, true]],
    ['<meta name=dragline content=none>', undefined, [true, true]],
    ['<meta name=otherbot content=none><meta name=robots content="max-image-preview: none">', undefined, [false, false]],
    ['', 'max-image-preview: none, unavailable_after: Friday, 25 Jun 2030 15:00:00 GMT, noindex', [true, false]],
    ['', 'otherbot: noindex, nofollow', [false, false]],
    ['', 'otherbot: noindex, Dragline: nofollow', [false, true]],
  ])('obeys %j with the header %j', (html, header, expected) => {
    const { noindex, nofollow } = scan(html, { 'x-robots-tag': header });
    expect([noindex, nofollow]).toEqual(expected);
  });

  it.each([
    ['utf-16', Buffer.from('\ufeff<title>表</title><a href=?表>', 'utf16le').swap16(), '%E8%A1%A8'],
    ['shift_jis', bytes('<title>\x95\x5c</title><a href=?\x95\x5c>'), '%95\\'],
    ['iso-2022-jp', bytes('<title>\x1b$BI=\x1b(B</title>\x1b$B<!\x1b(B<a href=?a>'), 'a'],
  ])('reads %s', (charset, body, query) => {
    const facts = scan(body, { 'content-type': `text/html; charset=${charset}` });
    expect([facts.title, paths(facts.links)]).toEqual(['表', [`/dir/page?${query}`]]);
  });

  it('takes only HTML for HTML', () => {
    const formatOf = (type) => scan('<html><a href=x>', { 'content-type': type }).format;
    expect([undefined, 'text/plain', 'image/png'].map(formatOf)).toEqual(['html', 'other', 'other']);
  });

  it('keeps the start of a page that unpacks to too much', () => {
    const facts = scan(zlib.gzipSync(`<a href=/1>${' '.repeat(5000)}<a href=/no>`), { 'content-encoding': 'gzip' }, { maxSize: 1000 });
    expect([facts.truncated, paths(facts.links)]).toEqual([true, ['/1']]);
  });

  it('knows a sitemap by its content, and reads it past the size limit', () => {
    const sitemap = `<urlset>${`<url><loc>${ORIGIN}/a</loc></url>`.repeat(500)}</urlset>`;
    const facts = scan(zlib.gzipSync(sitemap), { 'content-encoding': 'gzip' }, { maxSize: 1000 });
    expect(facts).toMatchObject({ format: 'sitemap', listed: 500, truncated: false, text: null });
  });
});

describe('the text print', () => {
  const print = (html) => scan(html).text;

  it('has a shingle for each four words of a block, and one for a shorter block', () => {
    const { words, blocks, shingles } = print('<p>a b c d a b c d</p><li><a href=x>one two</a>!<p> ... </p>');
    expect([words, shingles.length, new Set(shingles).size]).toEqual([10, 6, 5]);
    expect([blocks[1], blocks[2], blocks[4], blocks[5]]).toEqual([5, 0, 6, 1]);
  });

  it.each([
    ['Hello, <b>W</b>orld', '“hello”&nbsp;WORLD'],
    ['ÉTÉ ΟΔΟΣ Привет', '&eacute;t&#xe9; οδος привет'],
    ['a b fjord x', 'a&nbspb &fjlig;ord &#x'],
    ['<p>title<p>by', '<header>site<main><header>title</header><aside>ad</aside></main><article>no</article></header><article><footer>by'],
    ['日本語のtext', '日 本 語、の TEXT'],
    ['one two', '<title>t</title><nav>x</nav><div><footer>y</div>one<script>z</script><br>two<svg><desc>d</svg>'],
    [`${'Long'.repeat(30)} a_word_of_more_than_16`, `«${'long'.repeat(30)}» «A_word_of_more_than_16»`],
  ])('finds the same words in %j and %j', (one, other) => {
    expect(print(one).shingles).toEqual(print(other).shingles);
    expect(print(one).blocks).toEqual(print(other).blocks);
  });

  it('has a digest that any change of the text changes', () => {
    const texts = ['$5.00', '$5,00', '€5.00', '$5.01', 'a b', 'A b', 'b a', 'ab', '<p>a<p>b'];
    expect(new Set(texts.map((text) => print(text).digest)).size).toBe(texts.length);
    expect(print('<p class=x>\n a <i> &#32;b</i>\t</p><!-- 12:00 -->').digest).toBe(print('a b').digest);
    expect(Number.isSafeInteger(print('a b').digest)).toBe(true);
  });

  it('has the pictures of the content', () => {
    const { pictures } = print('<header><img src=logo></header><img src=a><img src=blank data-src=a><img width=1 src=pixel><video src=b>');
    expect([pictures.length, new Set(pictures).size]).toEqual([3, 2]);
  });
});

describe('hostile pages', () => {
  // At these sizes, work that grew with the square of the length would outlast the test.
  it.each([
    '<div>',
    '</x>',
    '<b></p>',
    '<svg><style>',
    '<a b ',
    '<a b=c',
    '<a b="',
    '<!--',
    '<!-- >',
    '<script><!--<script>',
    '<title></titl',
  ])('%j over and over', (piece) =>
    expect(paths(scan(`<a href=/1>${piece.repeat(1e6 / piece.length)}`, {}, { assets: true }).links)).toEqual(['/1']),
  );

  it.each(['a', 'é', '&', '&#1', '&a', '<', ' ', '\0', '<meta charset '])('text of %j over and over', (piece) => {
    expect(paths(scan(`${piece.repeat(1e6 / piece.length)}><a href=/1>`).links)).toEqual(['/1']);
  });

  it('prints the start of a very long text, and counts all of it', () => {
    const [one, other] = ['a', 'b'].map((last) => scan(`${'a é '.repeat(150_000)}<p>${last}`).text);
    expect([one.words, one.shingles.length, one.blocks.length]).toEqual([300_001, 250_000, 3]);
    expect(one.digest).not.toBe(other.digest);
    expect(scan('<p>a'.repeat(60_000)).text.blocks).toHaveLength(150_000);
  });

  it('gives back the memory that a huge page took', () => {
    const scannerFor = (length) => new HtmlPage(`${ORIGIN}/`, Buffer.alloc(length, ' '), 'text/html; charset=utf-8', 0).scanner;
    expect(scannerFor(1e7).room).toBeGreaterThanOrEqual(1e7);
    for (let i = 0; i < 100; i++) scannerFor(10);
    expect(scannerFor(10).room).toBeLessThan(2e6);
    expect(paths(scan('<a href=/1>').links)).toEqual(['/1']);
  });

  it('keeps to the limits on links, and is none the worse for it', () => {
    const many = (count) => Array.from({ length: count }, (_, i) => `<a href=p${i}>w</a> `).join('');
    expect(scan(many(250_100)).links).toHaveLength(250_000);
    expect(scan(`<a href=/${'x'.repeat(8192)}>`).links).toEqual([]);
    const amplifier = `<base href=/${'x'.repeat(8000)}/>`;
    expect(scan(amplifier + many(9000)).links.length).toBeLessThan(2100);
    expect(scan(`${amplifier}<a href=p8999>`).links).toHaveLength(1);
  });
});
