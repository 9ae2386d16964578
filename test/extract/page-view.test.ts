import { describe, expect, it } from 'vitest';
import { PageView } from '../../src/extract/page-view.ts';
import { chooseSamples, Templates } from '../../src/extract/templates.ts';
import { words } from '../support/web.ts';

const view = (body, type = 'text/html', headers = {}) =>
  new PageView({ url: 'https://a.test/x', headers: { 'content-type': type, ...headers }, body: Buffer.from(body) });

describe('PageView', () => {
  it('decodes, selects and lists links', () => {
    const page = view(Buffer.from('<title>Café</title><p class=a><a href=y>thé</a>', 'latin1'), 'text/html; charset=windows-1252');
    expect([page.title(), page.text(), page.select('p.a').length]).toEqual(['Café', 'thé', 1]);
    expect(page.links()).toEqual([{ to: 'https://a.test/y', text: 'thé', nofollow: false }]);
    expect(() => page.select('p[')).toThrow(/not a CSS selector/);
  });

  it('takes plain text as it is, and finds no content in a picture', () => {
    expect(view('<b>a</b>\r\n  b\n', 'text/plain').markdown()).toBe('```\n<b>a</b>\n  b\n```');
    expect([view('<p>a', 'image/png').text(), view('<p>a', 'image/png').product()]).toEqual(['', null]);
  });
});

describe('Templates', () => {
  const stored = (url) => ({ url, status: 200, contentType: 'text/html', duplicateOf: null, bytes: 1 });
  const pages = [...Array.from({ length: 40 }, (_, n) => stored(`https://a.test/${n}`)), stored('https://b.test/')];
  const storeOf = (...batches) => ({
    async *pages() {
      yield* batches;
    },
  });
  const bodyOf = (url) => Buffer.from(`<title>${url}</title><div><p>${words(url)}</div><div><p>${words('notice')}</div>`);

  it('samples the same pages in whatever order they were crawled', async () => {
    const samples = await chooseSamples(storeOf(pages));
    expect([...samples].map(([origin, chosen]) => [origin, chosen.length])).toEqual([['https://a.test', 12]]);
    expect(await chooseSamples(storeOf(pages.toReversed()))).toEqual(samples);
  });

  it("learns each site's template once, and from that site alone", async () => {
    let reads = 0;
    const content = async ({ url }) => {
      if (reads++ === 0) throw new Error('damaged');
      return { status: 200, headers: {}, body: bodyOf(url) };
    };
    const templates = Templates.of({ store: storeOf(pages), content });
    const urls = ['https://a.test/1', 'https://a.test/2', 'https://b.test/'];
    const views = await Promise.all(
      urls.map(async (url) => new PageView({ url, headers: {}, body: bodyOf(url) }, await templates.for(url))),
    );
    expect(views.map((page) => page.text().includes(words('notice')))).toEqual([false, false, true]);
    expect(reads).toBe(12);
  });
});
