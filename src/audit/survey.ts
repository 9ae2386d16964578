// One pass over the store: it brings the facts up to date, and notes the few URLs that are more than a healthy page.

import { plural } from '../base/units.ts';
import type { Corpus } from '../corpus/corpus.ts';
import type { Kind, StoredPage } from '../store/reader.ts';
import { identityOf } from '../url/request-tag.ts';
import { type FactsTable, isServed } from './read/facts-table.ts';

const KINDS: Kind[] = ['page', 'asset', 'check', 'sitemap'];
const SEEDS_NAMED = 3;
/** 300 is not among them, since it needs no `Location`. */
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/** URLs are known by their numbers in the facts table. */
export interface Survey {
  /** What is wanted whether or not anything links to it. */
  roots: number[];
  seeds: Set<string>;
  failures: Map<number, StoredPage>;
  redirects: Map<number, { page: StoredPage; to: number }>;
  /** Redirects that gave no web URL. */
  unfollowed: Map<number, StoredPage>;
  /** Each duplicate, with the page that it repeats. */
  originals: Map<string, string>;
}

/** A seed, a sitemap that robots.txt names, or a URL that a program queued. The hops of a seed and a sitemap's parts count as chosen too. */
function isRoot({ via, chosen, kind, root, id }: StoredPage): boolean {
  return via === null || (chosen === true && kind === 'page' && root !== id);
}

export async function surveyCrawl(corpus: Corpus, table: FactsTable): Promise<Survey> {
  const survey: Survey = {
    roots: [],
    seeds: new Set(),
    failures: new Map(),
    redirects: new Map(),
    unfollowed: new Map(),
    originals: new Map(),
  };
  const until = await corpus.store.cursor();

  function note(pages: StoredPage[]): void {
    const ids = table.numbersOf(pages.map(identityOf));
    const targets = table.numbersOf(pages.flatMap(({ redirect, tag }) => (redirect && !tag ? redirect : [])));
    let redirected = 0;
    pages.forEach((page, i) => {
      if (isRoot(page)) survey.roots.push(ids[i]);
      if (page.seed && survey.seeds.size < SEEDS_NAMED) survey.seeds.add(page.seed);
      // What a POST is sent on to is a root of its own.
      if (page.redirect && page.tag) return;
      if (page.redirect) survey.redirects.set(ids[i], { page, to: targets[redirected++] });
      else if (isServed(page) && page.kind === 'page' && page.duplicateOf) survey.originals.set(page.url, page.duplicateOf);
      else if (!isServed(page) && (page.error !== null || (page.status ?? 400) >= 400)) survey.failures.set(ids[i], page);
      else if (REDIRECT_STATUSES.includes(page.status ?? 0)) survey.unfollowed.set(ids[i], page);
    });
  }

  async function* noted(): AsyncGenerator<StoredPage[]> {
    for await (const pages of corpus.store.pages({ until, kinds: KINDS })) {
      note(pages);
      yield pages;
    }
  }

  const { damaged, unread } = await table.update(noted(), until);
  if (damaged.length > 0) {
    const pages = `${plural(damaged.length, 'damaged page')}, such as ${damaged[0]}`;
    corpus.warn(`The links of ${pages}, are left out. Run "dragline check --repair", and crawl again.`);
  }
  // What was found through a page that cannot be read now must not drop out of the report with it.
  for await (const pages of unread.size > 0 ? corpus.store.pages({ until, kinds: KINDS }) : []) {
    survey.roots.push(...table.numbersOf(pages.filter(({ via }) => unread.has(via ?? '')).map(identityOf)));
  }
  return survey;
}
