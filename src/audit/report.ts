// What a site's owner wants to know of a crawl. The faults are held in memory, and beside them each page's title and description.
import type { Corpus } from '../corpus/corpus.ts';
import { duplicatesOf } from './duplicates.ts';
import type { Report } from './findings.ts';
import { LinkJudge } from './link-faults.ts';
import { readLocations } from './locations.ts';
import { PageJudge } from './page-faults.ts';
import { FactsTable } from './read/facts-table.ts';
import { redirectChainsOf } from './redirect-chains.ts';
import { Mark, Site } from './site.ts';
import { surveyCrawl } from './survey.ts';

function isOnlyInSitemap(site: Site, id: number): boolean {
  const { failures, redirects } = site.survey;
  return site.is(id, Mark.inSitemap) && !site.is(id, Mark.linked | Mark.root) && !failures.has(id) && !redirects.has(id);
}

export async function buildReport(corpus: Corpus): Promise<Report> {
  const { store } = corpus;
  const { queued } = await store.status();
  const { userAgent = 'dragline', ignoreNofollow } = (await store.settings()) ?? {};
  return FactsTable.using(corpus, String(userAgent), async (table) => {
    const site = await Site.walk(table, await surveyCrawl(corpus, table), { ignoreNofollow: ignoreNofollow === true });
    const linkJudge = await LinkJudge.of(site, store, await readLocations(corpus, site));
    const pageJudge = new PageJudge(site);
    const sitemapOnly: string[] = [];
    let pages = 0;
    for await (const page of site.pages()) {
      if (page.isHtml) pages++;
      pageJudge.judge(page, linkJudge.blame(page));
      if (page.isPage && isOnlyInSitemap(site, page.id)) sitemapOnly.push(page.url);
    }
    return {
      queued,
      seeds: [...site.survey.seeds],
      pages,
      ...linkJudge.result(),
      pageFaults: pageJudge.result(),
      redirectChains: redirectChainsOf(site),
      sitemapOnly: sitemapOnly.sort(),
      duplicates: duplicatesOf(site),
    };
  });
}
