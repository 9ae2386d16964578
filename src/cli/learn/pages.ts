// The pages that `learn` works from: named files, URLs read from the crawl or else fetched, or a sample of the crawl.
import { UsageError } from '../../base/errors.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { openCorpus } from '../../corpus/open.ts';
import type { Page } from '../../extract/learn/from-examples.ts';
import { spread } from '../../extract/learn/from-pages.ts';
import type { PageSource } from '../../extract/page-view.ts';
import { isJsonType } from '../../scan/json-types.ts';
import { mayBeHtml } from '../../scan/kinds.ts';
import type { StoredPage } from '../../store/reader.ts';
import { resolveUrl } from '../../url/parse.ts';
import { compilePattern } from '../../url/pattern.ts';
import { type CommonFlags, placeOf } from '../common.ts';
import { type FetchFlags, readSources } from '../sources.ts';
import type { PageBudget } from './page-budget.ts';

export interface LearnFlags extends CommonFlags, FetchFlags {
  out: string;
  examples?: string;
  only?: string[];
}

const MOST_REDIRECTS = 10;
/** A sample is drawn from this many of the crawl's first matching pages. */
const SAMPLED_FROM = 20_000;

export const isUrl = (source: string): boolean => /^https?:\/\//i.test(source);
const isUsable = ({ status, contentType }: StoredPage): boolean => status === 200 && (mayBeHtml(contentType) || isJsonType(contentType));

/** Null if there is no crawl, which is no fault while the pages can be fetched. */
export async function openCrawlIfAny(flags: LearnFlags): Promise<Corpus | null> {
  try {
    return await openCorpus(placeOf(flags));
  } catch (error) {
    if (error instanceof UsageError && !flags.db) return null;
    throw error;
  }
}

async function archivedPage(corpus: Corpus, source: string): Promise<PageSource | null> {
  let url = resolveUrl(source);
  for (let hop = 0; url && hop <= MOST_REDIRECTS; hop++) {
    const stored = (await corpus.store.lookup([url]))[0]?.page;
    const content = stored && isUsable(stored) ? await corpus.content(stored) : null;
    if (stored && content) return { url: stored.url, ...content };
    url = stored?.redirect ?? null;
  }
  return null;
}

/** By source. Throws if one cannot be read, since a schema learnt from the rest would mislead. */
export async function readPages(
  sources: string[],
  corpus: Corpus | null,
  flags: LearnFlags,
  budget: PageBudget,
): Promise<Map<string, Page>> {
  const pages = new Map<string, Page>();
  const unread = new Set(sources);
  const add = (source: string, response: PageSource): void => {
    const page = budget.pageOf(source, response);
    if (page) pages.set(source, page);
    unread.delete(source);
  };
  for (const source of [...unread].filter(isUrl)) {
    const response = corpus && (await archivedPage(corpus, source));
    if (response) add(source, response);
  }
  for await (const result of readSources([...unread], flags)) {
    if ('error' in result) throw result.error;
    add(result.source, result);
  }
  return pages;
}

/** Up to `count` of the crawl's HTML and JSON pages that match one of `patterns`, or any if there are none. */
export async function sampleCrawl(corpus: Corpus, patterns: string[], count: number, budget: PageBudget): Promise<Page[]> {
  const matchers = patterns.map((pattern) => compilePattern(pattern));
  const isWanted = ({ url }: StoredPage): boolean => matchers.length === 0 || matchers.some((matches) => matches(url));
  const stored: StoredPage[] = [];
  for await (const batch of corpus.store.pages({ kinds: ['page'] })) {
    stored.push(...batch.filter((page) => isUsable(page) && isWanted(page)));
    if (stored.length >= SAMPLED_FROM) break;
  }
  const pages: Page[] = [];
  for (const page of spread(stored, count)) {
    const content = await corpus.content(page);
    const read = content && budget.pageOf(page.url, { url: page.url, ...content });
    if (read) pages.push(read);
  }
  return pages;
}
