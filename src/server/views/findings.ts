// The audit's report, as the Problems screen and a page's drawer list it.
import type { FaultyLink, Report } from '../../audit/findings.ts';
import { type Summary, summarize } from '../../audit/formats/sections.ts';
import { ERRORS, type Topic } from '../../audit/verdict.ts';
import { plural } from '../../base/units.ts';
import type { Audit, Finding, FindingKind, FindingPlace } from '../shapes.ts';

const RELATED_SHOWN = 3;

export interface FindingQuery {
  kind: FindingKind;
  topic?: string;
  url?: string;
}

interface Entry extends Omit<Finding, 'kind' | 'related'> {
  places: Pick<FindingPlace, 'page' | 'href' | 'text'>[];
}

const KIND_OF: Partial<Record<Topic, FindingKind>> = {
  broken: 'broken',
  malformed: 'broken',
  fragment: 'broken',
  unverified: 'unverified',
  unchecked: 'unverified',
  redirectChain: 'redirects',
  duplicates: 'duplicates',
  sitemapOnly: 'orphans',
};

const kindOf = (topic: Topic): FindingKind => KIND_OF[topic] ?? 'pages';
const pagesOf = ({ places }: Entry): string[] => [...new Set(places.flatMap(({ page }) => page ?? []))];

function entriesOf(report: Report): Entry[] {
  const entry = (topic: Topic, url: string, pages: string[], rest: Partial<Entry> = {}): Entry => ({
    ...{ topic, url, status: null, error: null, detail: null },
    places: pages.map((page) => ({ page })),
    ...rest,
  });
  function link(
    topic: Topic,
    { url, links, linkedFrom }: FaultyLink,
    { status = null, error = null, detail = null }: Partial<Entry>,
  ): Entry {
    const places = links.map(({ page, href, text }) => ({ page, href, text }));
    return entry(topic, url, linkedFrom, { status, error, detail, ...(places.length > 0 && { places }) });
  }
  const entries = [
    ...report.broken.map((one) => link('broken', one, one)),
    ...report.malformed.map((one) => link('malformed', one, { ...one, error: 'malformed' })),
    ...report.fragments.map((one) => link('fragment', one, { error: 'fragment' })),
    ...report.unverified.map((one) => link('unverified', one, one)),
    ...report.unchecked.map((one) => link('unchecked', one, { ...one, error: one.reason })),
    ...report.pageFaults.map(({ url, problem, detail }) => entry(problem, url, [], { error: problem, detail })),
    ...report.redirectChains.map(({ url, hops, loop }) => entry('redirectChain', url, hops, { error: loop ? 'loop' : null })),
    ...report.duplicates.map(({ url, copies }) => entry('duplicates', url, copies)),
    ...report.sitemapOnly.map((url) => entry('sitemapOnly', url, [])),
  ];
  const reach = new Map(entries.map((one) => [one, pagesOf(one).length]));
  return entries.sort((a, b) => (reach.get(b) ?? 0) - (reach.get(a) ?? 0));
}

export function findingOf(entry: Entry): Finding {
  const { places: _, ...rest } = entry;
  const pages = pagesOf(entry);
  return { ...rest, kind: kindOf(entry.topic), related: { first: pages.slice(0, RELATED_SHOWN), total: pages.length } };
}

function placesOf({ topic, url, status, error, detail, places }: Entry): FindingPlace[] {
  const problem = error && (status ?? 0) < 400 ? error : status && String(status);
  const finding = { type: kindOf(topic) === 'pages' ? 'page' : topic, problem: problem || null, url, detail };
  return places.length === 0 ? [finding] : places.map((place) => ({ ...finding, ...place }));
}

export class Findings {
  private readonly entries: Entry[];
  /** The last list of places, since a download reads it a slice at a time. */
  private listed: { query: string; places: FindingPlace[] } | undefined;

  constructor(readonly report: Report) {
    this.entries = entriesOf(report);
  }

  summary(): Summary {
    const { queued } = this.report;
    return summarize(
      this.report,
      ERRORS,
      queued > 0 ? `The report is of a part of the site, with ${plural(queued, 'URL')} still queued.` : null,
    );
  }

  audit(): Audit {
    const { sections, coverage, shortfall } = this.summary();
    const topics = sections.map(({ type, problem, title, advice, fails }) => {
      const topic = problem ?? type;
      return { topic, kind: kindOf(topic), title, advice, isError: fails, count: this.entries.filter((one) => one.topic === topic).length };
    });
    return { topics, coverage: [coverage, shortfall].filter(Boolean).join(' ') };
  }

  matching({ kind, topic, url }: FindingQuery): Entry[] {
    return this.entries.filter((one) => kindOf(one.topic) === kind && (topic ?? one.topic) === one.topic && (url ?? one.url) === one.url);
  }

  /** A row for each place to edit. */
  places({ kind, topic, url }: FindingQuery): FindingPlace[] {
    const query = JSON.stringify([kind, topic, url]);
    if (this.listed?.query !== query) this.listed = { query, places: this.matching({ kind, topic, url }).flatMap(placesOf) };
    return this.listed.places;
  }

  /** What is wrong with a URL, and then what is wrong on it. */
  about(url: string): Entry[] {
    const own = this.entries.filter((one) => one.url === url);
    return [...own, ...this.entries.filter((one) => one.url !== url && one.places.some(({ page }) => page === url))];
  }
}
