// Which findings the user wants to hear of, and which of those fail a run.
import { UsageError } from '../base/errors.ts';
import { compilePattern } from '../url/pattern.ts';
import { type FaultyLink, type FindingType, PAGE_PROBLEMS, type PageProblem, type Report, TYPES } from './findings.ts';

/** What `--fail-on` takes: a type, or one of the problems of the type `page`. */
export type Topic = FindingType | PageProblem;

/** What a visitor runs into, and an audit fails on. */
export const ERRORS: Topic[] = ['broken', 'malformed', 'fragment'];

const TOPICS: readonly Topic[] = [...TYPES, ...PAGE_PROBLEMS];
const DETAIL_IS_URL: PageProblem[] = ['no-alt', 'broken-canonical', 'insecure-link'];

/** Each of `lists` has names with commas between them. */
export function parseTopics(lists: string[]): Topic[] {
  return lists
    .flatMap((list) => list.split(','))
    .map((name) => {
      const topic = TOPICS.find((known) => known.toLowerCase() === name.trim().toLowerCase());
      if (!topic) throw new UsageError(`--fail-on knows no "${name}". It takes ${TOPICS.join(', ')}.`);
      return topic;
    });
}

/** Gives what takes the findings about these URLs out of a report. It is apart so that a bad pattern is refused before any work. */
export function ignoring(patterns: string[]): (report: Report) => Report {
  const matchers = patterns.map(compilePattern);
  const isIgnored = (url: string | null): boolean =>
    url !== null && matchers.some((matches) => matches(url) || matches(url.replace(/#.*/s, '')));
  // The user knows the address on the page, and need not know where it redirects.
  const isKept = ({ url, links }: FaultyLink): boolean => !isIgnored(url) && (links.length === 0 || links.some(({ to }) => !isIgnored(to)));
  return (report) => ({
    ...report,
    broken: report.broken.filter(isKept),
    malformed: report.malformed.filter(isKept),
    fragments: report.fragments.filter(isKept),
    unverified: report.unverified.filter(isKept),
    unchecked: report.unchecked.filter(isKept),
    pageFaults: report.pageFaults.filter(
      ({ url, problem, detail }) => !isIgnored(url) && !(DETAIL_IS_URL.includes(problem) && isIgnored(detail)),
    ),
    redirectChains: report.redirectChains.filter(({ url }) => !isIgnored(url)),
    sitemapOnly: report.sitemapOnly.filter((url) => !isIgnored(url)),
    duplicates: report.duplicates
      .map(({ url, copies }) => [url, ...copies].filter((one) => !isIgnored(one)))
      .flatMap(([url, ...copies]) => (copies.length > 0 ? [{ url, copies }] : [])),
  });
}

/** No visitor can follow a canonical link, so an audit gives a broken one only as a problem of its page. */
export function withoutBrokenCanonicals(report: Report): Report {
  const isFollowed = ({ links }: FaultyLink): boolean => links.length === 0 || links.some(({ role }) => role !== 'canonical');
  return { ...report, broken: report.broken.filter(isFollowed) };
}
