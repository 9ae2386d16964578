import zlib from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { looksLikeListing, parseListing } from '../../src/scan/listing.ts';

const A = 'http://a.test';
const parse = (body) => parseListing(Buffer.from(body), `${A}/map`);
const paths = (body) => parse(body).entries.map(({ url }) => url.replace(A, ''));
const urlset = (...urls) => `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;
const clean = urlset(`${A}/a?x=1&amp;y`, `${A}/é`);

describe('a sitemap', () => {
  it.each(
    Object.entries({
      clean,
      'packed three times': zlib.gzipSync(zlib.gzipSync(zlib.gzipSync(clean))),
      'packed, with a wrong checksum': Buffer.concat([zlib.gzipSync(clean).subarray(0, -8), Buffer.alloc(8)]),
      'after a warning from PHP': `\ufeff\n<br /><b>Warning</b>: 1 < 2<br />\n<?xml version="1.0"?><!-- <html> -->${clean}`,
      'in UTF-16': Buffer.from(`\ufeff${clean}`, 'utf16le'),
      'in UTF-16 with no mark': Buffer.from(clean, 'utf16le').swap16(),
      'in Latin-1': Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${clean}`, 'latin1'),
      'with CDATA, padding and references': urlset(`\n <![CDATA[${A}/a?x=1&y]]> `, ` ${A}/&#xe9;\n`),
      'with a bare ampersand and relative URLs': urlset('/a?x=1&y', 'é'),
      'with a prefix': clean.replace(/<(\/?)/g, '<$1sm:'),
      'with no end tags': `<URLSET><url><loc>${A}/a?x=1&y<url><loc>${A}/é</loc><url><loc>${A}/cut`,
      'with pictures': clean.replaceAll('<loc>', '<image:image><image:loc>/p.png</image:loc></image:image><loc>'),
      'as plain text': `\ufeff${A}/a?x=1&y\r\n\r\n# more\r\n ${A}/é `,
    }),
  )('%s', (_, written) => {
    const body = Buffer.from(written);
    expect(looksLikeListing(body, 'text/html')).toBe(true);
    expect(paths(body)).toEqual(['/a?x=1&y', '/%C3%A9']);
  });

  it('gives dates, priorities and rates, and counts what it cannot use', () => {
    const full = '<url><lastmod>2024-03-01T10:00:00</lastmod><loc>/a</loc><priority>0.8</priority><changefreq>Daily</changefreq></url>';
    expect(parse(`<urlset>${full}<url><loc>mailto:a@a.test</loc></url><url></url></urlset>`)).toEqual({
      format: 'sitemap',
      entries: [{ url: `${A}/a`, sitemap: false, lastModified: Date.UTC(2024, 2, 1, 10), priority: 0.8, changeEvery: 86_400_000 }],
      listed: 3,
      truncated: false,
    });
  });

  it("marks an index's children", () => {
    const { entries } = parse('<sitemapindex><sitemap><loc>/1</loc></sitemap><sitemap><url>/2</url></sitemap></sitemapindex>');
    expect(entries).toEqual([1, 2].map((n) => ({ url: `${A}/${n}`, sitemap: true })));
  });

  it('expands no entity', () => {
    expect(paths(`<!DOCTYPE urlset [<!ENTITY a "b"><!ENTITY c SYSTEM "secret.txt">]>${urlset('/&a;&c;')}`)).toEqual(['/&a;&c;']);
  });

  it('keeps the start of one that unpacks past the limit', () => {
    const padding = zlib.gzipSync(Buffer.alloc(1 << 20, ' '));
    const body = Buffer.concat([zlib.gzipSync(urlset('/a')), ...Array(80).fill(padding), zlib.gzipSync(urlset('/b'))]);
    expect(parse(body)).toMatchObject({ listed: 1, truncated: true });
  });

  it.each(['<', '<a ', '<!--', '<url>', '<![CDATA[', '&#', '<link a="'])('reads a flood of %s', (junk) => {
    expect(paths(urlset('/a') + junk.repeat(100_000))).toEqual(['/a']);
  });

  it('never throws on a damaged file', () => {
    const damaged = fc.property(fc.constantFrom(Buffer.from(clean), zlib.gzipSync(clean)), fc.nat(), fc.nat(255), (sound, at, byte) => {
      const body = Buffer.from(sound).fill(byte, at % sound.length, (at % sound.length) + 1);
      expect(parse(body) !== null).toBe(looksLikeListing(body, null));
    });
    fc.assert(damaged, { seed: 1, numRuns: 500 });
  });
});

describe('a feed', () => {
  it.each([
    `<rss><channel><link>/home</link><image><url>/logo</url></image><item><guid>7</guid><link>/a</link></item><item><guid>${A}/b</guid></item>`,
    `<rdf:RDF xmlns="http://purl.org/rss/1.0/"><items><rdf:li/></items><item><link>/a</link></item><item rdf:about="${A}/b"></item>`,
    `<feed><link href="/home"/><entry><link rel="edit" href="/e"/><link href="/a"/></entry>
      <entry><source><link href="/other"/></source><link rel='alternate' href='/b'></link></entry></feed>`,
  ])('gives its items %#', (body) => {
    expect([parse(body).format, ...paths(body)]).toEqual(['feed', '/a', '/b']);
  });
});

it.each([
  '',
  '<!DOCTYPE html><pre><urlset></urlset></pre>',
  '<title>Feeds</title><rss>',
  '<svg><rdf:RDF xmlns="http://purl.org/rss/1.0/">',
  '<rdf:RDF><item/></rdf:RDF>',
  `${A}/home\nis where the notes are kept,\nand this is one of them.`,
])('does not take %j for a listing', (body) => {
  expect([looksLikeListing(Buffer.from(body), null), parse(body)]).toEqual([false, null]);
});

it('stops at 64 million characters of URLs, however short the entries are', () => {
  const listing = parseListing(
    Buffer.from(`<urlset>${'<url><loc>a</loc></url>'.repeat(20_000)}</urlset>`),
    `http://a.test/${'x'.repeat(7984)}/m`,
  );
  expect([listing.entries.length, listing.truncated]).toEqual([8001, true]);
});
