import { describe, expect, it } from 'vitest';
import { bandsOf, changedMuch, isNearCopy } from '../../src/crawl/fingerprint/likeness.ts';
import { ContentMemory } from '../../src/crawl/fingerprint/memory.ts';
import { html, words } from '../support/web.ts';
import { paragraphs, range, scan, templated } from './pages.ts';

function reader() {
  const memory = new ContentMemory();
  return (page, origin = 'http://a.test', revisit = false) => {
    const { text, title } = scan(page);
    return { title, ...memory.read(origin, { text, title, revisit }) };
  };
}

/** As the crawl finds copies: through a band, and then by comparing. */
const found = (a, b, canonicalHint = false) =>
  bandsOf(a.signature).some((band) => bandsOf(b.signature).includes(band)) && isNearCopy(a, b, { canonicalHint });
const anyCopies = (pages) => pages.some((a, i) => pages.slice(0, i).some((b) => isNearCopy(a, b, { canonicalHint: false })));

describe('novelty', () => {
  it('is graded by what a page adds to its host', () => {
    const read = reader();
    const pages = [
      [templated('Home', paragraphs('home', 2)), 'rich'],
      [templated('Home', paragraphs('home', 2)), 'none'],
      [templated('Home', `${paragraphs('home', 2)}<p>Served at 10:42:07</p>`), 'none'],
      [templated('Home', `${paragraphs('home', 2)}<p>Tuesday, 3 May</p>`), 'faint'],
      [templated('Hat 7', '<p>$12.50</p><p>SKU 9917</p>'), 'scraps'],
      [templated('Home', '<img src="/photo/2.jpg">'), 'rich'],
      [templated('Home', '<img src="/photo/2.jpg">'), 'none'],
    ];
    expect(pages.map(([page]) => read(page).novelty)).toEqual(pages.map(([, novelty]) => novelty));
    expect(read(pages[0][0], 'http://b.test').fresh).toBe(true);
  });

  it("compares a subdomain's first pages with those of its siblings", () => {
    const read = reader();
    const welcome = (n) => read(templated(`Welcome to n${n}`, paragraphs('spam', 2)), `http://n${n}.farm.test`).fresh;
    expect(range(3).map(welcome)).toEqual([true, false, false]);
    expect(read(templated('Blog', paragraphs('own', 1)), 'http://real.farm.test').fresh).toBe(true);
  });
});

describe('near copies', () => {
  it('are found with a counter and an advertisement, on the same host or in the template of another', () => {
    const read = reader();
    const elsewhere = (title, body) => read(html(title, [], paragraphs('other template', 10) + body), 'http://b.test');
    read(templated('Home', paragraphs('home', 1)));
    elsewhere('Home', paragraphs('front', 1));
    const pairs = range(40).flatMap((n) => {
      const [title, story] = [`The story of number ${n}`, paragraphs(`story ${n}`, 8)];
      const original = read(templated(`${title} | A`, story));
      const near = read(templated(`${title} | A`, `<p>Viewed ${n * 37} times</p>${story}<p>${words(`ad ${n}`, 8)}</p>`));
      return [found(original, near), found(original, elsewhere(`${title} - B`, story))];
    });
    expect(pairs.filter(Boolean).length).toBeGreaterThanOrEqual(78);
  });

  it('are found among very many copies and revisits of one page', () => {
    const read = reader();
    const version = (extra) => templated('Story', paragraphs('story', 8) + extra);
    const first = read(version(''));
    for (const n of range(20)) read(version(paragraphs(`comment ${n}`, 1)), 'http://a.test', true);
    expect(range(100).every((n) => found(first, read(version(`<p>Visit ${n}</p><p>${words(`ad ${n}`, 10)}</p>`))))).toBe(true);
  });

  it("are not pages that share only a heavy template, from a host's first page on", () => {
    for (const title of [(n) => `Note ${n}`, () => 'Acme', (n) => (n ? `Acme | Note ${n}` : 'Acme')]) {
      const read = reader();
      expect(anyCopies(range(12).map((n) => read(templated(title(n), paragraphs(`note ${n}`, 1, 30)))))).toBe(false);
    }
  });

  it('are not products that differ in name and price, or photos under one caption', () => {
    const read = reader();
    const names = ['Phone 15', 'Phone 15 Pro', 'Phone 16', 'Shirt (red)', 'Shirt (blue)', 'Shirt - XL'];
    expect(anyCopies(names.map((name, n) => read(templated(`${name} | Shop`, `<p>$${n}9</p>${paragraphs('terms', 5)}`))))).toBe(false);
    const show = reader();
    expect(anyCopies(range(6).map((n) => show(templated('Gallery', `<img src="/${n}.jpg">`))))).toBe(false);
  });

  it.each(['Re: Vacuum', '[dev] Re: Vacuum', 'AW: Vacuum'])('are not replies that quote a whole message, titled %s', (title) => {
    const read = reader();
    const quoted = paragraphs('question', 8);
    const replies = ['Thanks, that works.', 'No, please revert it.'].map((line) => html(title, [], `<p>${line}</p>${quoted}`));
    expect(anyCopies([html('Vacuum', [], quoted), ...replies].map((page) => read(page)))).toBe(false);
  });

  it('are not pages with figures of their own, even where one is canonical for the other', () => {
    const variants = [
      (n) => `<p>SKU ${'ABCDEFGHIJKLMNOPQRSTUVWXYZ'[n]}-100</p><p>$19.99</p>`,
      (n) => `<p>Order online for €${n + 5}</p>`,
      (n) => `<ul>${range(6).map((ball) => `<li>${(n * 2 + ball * ball) % 49}`)}</ul>`,
      (n) => `<p>${words('intro', 40)} the prize was ${n * 1000} ${words('rest', 40)}</p>`,
    ];
    for (const own of variants) {
      const read = reader();
      const pages = range(20).map((n) => read(html('Result', [], paragraphs('terms', 6) + own(n))));
      expect(pages.slice(1).some((page) => isNearCopy(page, pages[0], { canonicalHint: true }))).toBe(false);
    }
  });

  it('may differ in a clock, a counter or the id of a request, and be compared with a signature of release 0.1', () => {
    const stamps = [
      (n) => `<p>It is now 10:42:0${n}</p>`,
      (n) => `<table><tr><td>Views:<td>${n * 37}</table>`,
      (n) => `<p>${n}f1c9a2e-77b0-4c1d-9e55-0a1b2c3d4e5f</p><p>Page generated in 0.0${n} seconds</p>`,
    ];
    for (const stamp of stamps) {
      const read = reader();
      const [a, b] = [1, 2].map((n) => read(html('Story', [], `${paragraphs('story', 8)}<p>Chapter 3</p>${stamp(n)}`)));
      expect([found(a, b), found(b, { ...a, signature: a.signature.subarray(0, 96) }), b.novelty]).toEqual([true, true, 'none']);
    }
  });

  it('may have another title where one is canonical for the other', () => {
    const read = reader();
    const [a, b, c] = [
      ['Bread', 'bread'],
      ['Print view', 'bread'],
      ['Cake', 'cake'],
    ].map(([title, key]) => read(html(title, [], paragraphs(key, 8))));
    expect([found(a, b), found(a, b, true), found(a, c, true)]).toEqual([false, true, false]);
  });

  it('have a few small bands, or none where there is too little to judge', () => {
    const read = reader();
    const bands = bandsOf(read(html('Long')).signature);
    expect(bands.filter((band) => Number.isInteger(band) && band >= 0 && band < 2 ** 47)).toHaveLength(5);
    expect(bandsOf(read('<p>Hello').signature)).toEqual([]);
    expect(read('<img src="a.png">').signature).toBeNull();
  });
});

describe('changedMuch', () => {
  // Each version is read by a memory of its own, as after a restart.
  const differ = (before, after) => changedMuch(reader()(before).signature, reader()(after).signature);
  const list = (from, to) =>
    `<ul>${range(to - from)
      .map((n) => `<li>${words(`item ${to - n}`, 3)}`)
      .join('')}</ul>`;

  it.each([
    ['short', (body) => `<p>Status</p>${body}`],
    ['long', (body) => templated('Page', body)],
  ])('on a %s page', (_, page) => {
    for (const n of range(25)) {
      const clock = (time) => page(`<p>Made on ${new Date(time).toUTCString()} for you</p><p>${time % 977} views</p>`);
      expect(differ(clock(n * 1e9), clock(n * 1e9 + 4_000_123))).toBe(false);
      expect(differ(page(list(n, n + 10)), page(list(n, n + 11)))).toBe(true);
      expect(differ(page(list(n, n + 10)), page(list(n + 1, n + 11)))).toBe(true);
      expect(differ(page(paragraphs(n, 1, 30)), page(paragraphs(`new ${n}`, 1, 30)))).toBe(true);
    }
  });

  it('counts any change where there is no text', () => {
    expect(changedMuch(null, null)).toBe(true);
  });
});
