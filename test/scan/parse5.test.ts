import fc from 'fast-check';
import { expect, it } from 'vitest';
import { byParse5, byScanner, PAGE_URL, scanHtml } from '../../scripts/conformance/html-reference.ts';
import { badNesting, hrefs, tagSoup } from '../../scripts/conformance/html-samples.ts';
import { scanAnchors } from '../../src/scan/anchors.ts';
import { Base } from '../../src/url/base.ts';
import { resolveUrl } from '../../src/url/parse.ts';

const forAll = (inputs, numRuns, check) => fc.assert(fc.property(inputs, check), { seed: 1, numRuns });
const agrees = (page) => void expect(byScanner(page)).toEqual(byParse5(page));

it('finds what parse5 finds in tag soup', () => forAll(tagSoup, 1000, agrees));

it('finds what parse5 finds in badly nested pages', () => forAll(badNesting, 1500, agrees));

it('finds what parse5 finds wherever a page is cut', () => {
  forAll(tagSoup, 10, (page) => {
    for (let end = 0; end < page.length; end++) agrees(page.slice(0, end));
  });
});

it('lists as anchors the links that it finds', () => {
  forAll(tagSoup, 500, (page) => {
    const anchors = scanAnchors({ url: PAGE_URL, headers: { 'content-type': 'text/html; charset=utf-8' }, body: Buffer.from(page) });
    expect([...new Set(anchors.map(({ to }) => to))].sort()).toEqual(byScanner(page).links);
  });
});

it('prints the same text wherever it lies in memory, and whatever was scanned before', () => {
  forAll(fc.tuple(tagSoup, fc.nat(70)), 500, ([page, shift]) => {
    expect(scanHtml(`<!--${'x'.repeat(shift)}-->${page}`).text).toEqual(scanHtml(page).text);
  });
});

it('counts the words that a regular expression counts', () => {
  const text = fc.string({ unit: fc.constantFrom(...'abcZ9_éЖ𝐀  .—'), maxLength: 300, size: 'max' });
  forAll(text, 1000, (page) => void expect(scanHtml(page).text.words).toBe(page.match(/[\p{L}\p{N}_]+/gu)?.length ?? 0));
});

it('joins plain hrefs as the URL parser does', () => {
  forAll(fc.tuple(hrefs, hrefs), 10_000, ([baseHref, href]) => {
    const base = resolveUrl(baseHref, PAGE_URL) ?? PAGE_URL;
    return new Base(base, 'utf-8').resolve(href) === resolveUrl(href, base);
  });
});
