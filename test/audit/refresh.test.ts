import fc from 'fast-check';
import { expect, it } from 'vitest';
import { crawl, open } from '../../src/index.ts';
import { scratch } from '../support/scratch.ts';
import { serveWeb } from '../support/web.ts';
import { bothStores, linksTo, redirect, sitemapOf, sound } from './support.ts';

const PATHS = ['/a', '/b', '/c', '/d', '/e', '/f'];
const PICTURES = ['/1.png', '/2.png'];
/** Set PROPERTY_RUNS for a longer search, from a new seed. */
const RUNS = Number(process.env.PROPERTY_RUNS ?? 5);

const path = fc.constantFrom(...PATHS);
const href = fc.oneof(
  { weight: 5, arbitrary: path },
  path.map((to) => `${to}#part`),
  fc.constant('htp://typo'),
);
const page = fc.record({
  hrefs: fc.array(href, { minLength: 1, maxLength: 4 }),
  pictures: fc.subarray(PICTURES),
  hasPart: fc.boolean(),
  isCopy: fc.boolean(),
  nofollow: fc.constantFrom(false, false, false, true),
});
const answer = fc.oneof(
  { weight: 4, arbitrary: page },
  { weight: 2, arbitrary: path.map(redirect) },
  fc.record({ status: fc.constantFrom(404, 500) }),
);
const parts = {
  '/': page,
  ...Object.fromEntries(PATHS.map((one) => [one, answer])),
  ...Object.fromEntries(PICTURES.map((one) => [one, fc.record({ status: fc.constantFrom(200, 404), body: fc.constant(one) })])),
  '/sitemap.xml': fc.subarray(PATHS, { maxLength: 2 }),
};

function serve(url, model) {
  if (url === '/sitemap.xml') return sitemapOf(model);
  if (!model?.hrefs) return model;
  const { hrefs, pictures, hasPart, isCopy, nofollow } = model;
  const menu = `<nav${hasPart ? ' id="part"' : ''}>${linksTo(...hrefs)}${pictures.map((src) => `<img src="${src}" alt="">`).join('')}</nav>`;
  return sound(isCopy ? 'copy' : url, menu, nofollow ? '<meta name="robots" content="nofollow">' : '');
}

function placeFrom([, db, , name]) {
  return { dir: scratch(), db, name };
}

/** The links of a page that says nofollow are left out: only a crawl that once followed them knows which are redirects. */
async function viewsOf(place, site, urls = undefined) {
  const stored = await open(place);
  try {
    const { duplicates, ...report } = await stored.report();
    const reached = urls ?? [];
    if (!urls)
      for await (const { url, status } of stored.pages()) if (status === 200 && !site[new URL(url).pathname].nofollow) reached.push(url);
    const links = {};
    for (const url of reached) links[url] = await stored.links(url);
    // Which of a group was met first is chance.
    return { report, duplicates: duplicates.map(({ url, copies }) => [url, ...copies].sort()).sort(), links };
  } finally {
    await stored.close();
  }
}

it.each(bothStores())(
  'after any changes and a refresh, the report and the links are those of a fresh crawl, in %s',
  async (_, flags) => {
    let site = {};
    const web = await serveWeb({ 'a.test': ({ url }) => serve(url, site[url]) });
    async function visit(place, refresh) {
      const options = { ...place, dns: web.dns, delay: 0, connections: 8, retries: 0, assets: true, refresh };
      for await (const _ of crawl(web.url('a.test'), options));
    }
    const changes = fc.array(fc.record(parts, { requiredKeys: [] }), { minLength: 1, maxLength: 2 });
    const property = fc.asyncProperty(fc.record(parts), changes, async (first, days) => {
      const [kept, fresh] = [placeFrom(flags()), placeFrom([])];
      site = first;
      await visit(kept, false);
      for (const changed of days) {
        await viewsOf(kept, site);
        site = { ...site, ...changed };
        await visit(kept, true);
      }
      await visit(fresh, false);
      const expected = await viewsOf(fresh, site);
      expect(await viewsOf(kept, site, Object.keys(expected.links))).toEqual(expected);
    });
    await fc.assert(property, { numRuns: RUNS, endOnFailure: true, ...(process.env.PROPERTY_RUNS ? {} : { seed: 1 }) });
  },
  RUNS * 30_000,
);
