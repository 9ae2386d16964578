import { expect, it } from 'vitest';
import { crawl } from '../../src/index.ts';
import { range } from '../frontier/pages.ts';
import { scratch } from '../support/scratch.ts';
import { html, serveWeb, words } from '../support/web.ts';

const robots = (says, page) => page.replace('<title>', `<meta name="robots" content="${says}"><title>`);
const NAMES = range(50).map((n) => words(`topic ${n}`, 1));

async function crawled(serve) {
  const web = await serveWeb({ 'a.test': ({ url }) => (/^\/(robots|sitemap)\./.test(url) ? undefined : serve(url)) });
  const pages = [];
  for await (const page of crawl(web.url('a.test'), { dir: scratch(), dns: web.dns, delay: 0, threads: 1 })) pages.push(page);
  return { pages, count: (pattern) => web.paths().filter((path) => pattern.test(path)).length };
}

/** Articles at /w/NAME, each with the links that `beside` gives for it. */
function wiki(beside, others) {
  return (url) => {
    if (url === '/')
      return html(
        'home',
        NAMES.map((name) => `/w/${name}`),
      );
    const name = /^\/w\/(\w+)$/.exec(url)?.[1];
    return name
      ? html(name) + beside(name)
      : others(
          url,
          NAMES.findIndex((one) => url.includes(one)),
        );
  };
}

it('leaves edit, history and login pages after a sample, and fetches the side pages that have content', async () => {
  const beside = (name) => `<a href="/x?do=edit&title=${name}">e</a> <a href="/x?do=edit&title=no${name}">missing</a>
    <a rel="nofollow" href="/history/${name}">h</a> <a rel="nofollow" href="/login?back=%2Fw%2F${name}">l</a>
    <a rel="nofollow" href="/talk/${name}">t</a> <a href="/notes/${name}">n</a> <a href="/w/${name}?page=2">2</a> <a href="/${name}.pdf">p</a>`;
  const { count } = await crawled(
    wiki(beside, (url) => {
      if (url.endsWith('.pdf')) return { headers: { 'content-type': 'application/pdf', 'x-robots-tag': 'noindex, nofollow' }, body: url };
      if (url.startsWith('/talk/')) return html(url);
      return robots('noindex,nofollow', /notes|page=/.test(url) ? html(url) : html(url, [], '<p>A form</p>'));
    }),
  );
  expect([/^\/w\/\w+$/, /talk/, /notes/, /page=2/, /pdf/].map(count)).toEqual([50, 50, 50, 50, 50]);
  // Of 200. Samples count once they are committed, some two dozen at a time, so how many go out first depends on timing.
  expect(count(/edit|history|login/)).toBeLessThan(130);
});

it("samples the side pages of a blog's posts together, whatever their month", async () => {
  const posts = range(200).map((n) => `/${2000 + (n % 25)}/${1 + (n % 12)}/${words(`post ${n}`, 1)}/`);
  const { count } = await crawled((url) => {
    if (url === '/') return html('home', posts);
    const [post, query] = url.split('?');
    return query ? robots('noindex', html(post)) : `${html(post)}<a rel="nofollow" href="${post}?reply=1">Reply</a>`;
  });
  expect(count(/\d\/\w+\/$/)).toBe(200);
  expect(count(/reply/)).toBeLessThan(100);
});

it('comes back to a kind of page that is noindex only while it is empty', async () => {
  const reviews = (url, n) => (n < 30 ? robots('noindex', html('Reviews', [], '')) : html(url));
  const names = NAMES.toSorted();
  const { count } = await crawled(
    wiki(
      (name) => `<a href="/reviews/${name}">r</a>`,
      (url) => reviews(url, names.indexOf(url.slice(9))),
    ),
  );
  expect(count(/reviews/)).toBe(50);
});

it('takes no article for a copy of a page that says noindex', async () => {
  const { pages } = await crawled((url) => (url === '/' ? robots('noindex', html('Bread', ['/bread'])) : html('Bread', ['/'])));
  expect(pages.map(({ duplicateOf }) => duplicateOf)).toEqual([null, null]);
});

it('follows a wordless list to its end when all its pages are queued at once, and its files are behind redirects', async () => {
  const { count } = await crawled((url) => {
    const n = /\d+/.exec(url)?.[0];
    if (url === '/')
      return html(
        'home',
        range(200).map((page) => `/list?page=${page}`),
      );
    if (url.startsWith('/list')) return html('Downloads', [`/get/${n}`], '');
    if (url.startsWith('/get')) return { status: 302, headers: { location: `/files/${n}.pdf` } };
    return { headers: { 'content-type': 'application/pdf' }, body: `%PDF-1.4 ${n}` };
  });
  expect(count(/pdf/)).toBe(200);
});
