// A report in words. Every format but JSON is made from this, so they all say the same.
import { formatCount, plural } from '../../base/units.ts';
import type { BrokenLink, FaultyLink, FindingType, PageFault, PageProblem, Report } from '../findings.ts';
import type { Topic } from '../verdict.ts';

export interface Place {
  url: string;
  /** The address as it is written there, and the link's text. */
  href?: string;
  text?: string;
}

export interface Entry {
  /** A URL, or the text that pages share. */
  subject: string;
  /** A status, or one word. */
  cause?: string;
  note?: string;
  places: Place[];
}

export interface Section {
  type: FindingType;
  problem?: PageProblem;
  title: string;
  advice: string;
  /** How an entry stands to its places, as in "on" a page. */
  relation: string;
  entries: Entry[];
  fails: boolean;
}

export interface Summary {
  sections: Section[];
  /** How much the report covers. */
  coverage: string;
  /** Why the run fails, apart from its findings. */
  shortfall: string | null;
}

const PAGE_WORDING: Record<PageProblem, [title: string, advice: string]> = {
  'broken-canonical': ['Canonical URLs that lead to an error', 'Search engines may drop these pages.'],
  'noindex-in-sitemap': ['Pages in a sitemap that say noindex', 'The sitemap asks for them to be indexed, and they refuse.'],
  'insecure-link': ['http links on https pages', 'Browsers warn of these, and block those that are styles or scripts.'],
  'no-title': ['Pages with no title', 'Tabs, bookmarks and search results show the title.'],
  'repeated-title': ['Repeated titles', 'Readers cannot tell these pages apart in tabs or in search results.'],
  'no-description': ['Pages with no description', 'Search results show the meta description under the title.'],
  'repeated-description': ['Repeated descriptions', 'Search results show the same text for these pages.'],
  'no-h1': ['Pages with no h1', 'Screen readers jump to the main heading.'],
  'no-alt': ['Pictures with no alt text', 'Screen readers need one. For a decoration, write alt="".'],
};

function placesOf({ links, linkedFrom }: FaultyLink): Place[] {
  if (links.length === 0) return linkedFrom.map((url) => ({ url }));
  return links.map(({ page, href, text, role }) => ({ url: page, href, text: role === 'canonical' ? 'rel=canonical' : text }));
}

function linkEntry(link: FaultyLink): Entry {
  return { subject: link.url, places: placesOf(link) };
}

function failureEntry(link: BrokenLink): Entry {
  const { status, error, detail, external } = link;
  const isPlainStatus = error === null || (error === 'http' && status !== null);
  const notes = [external && 'external', !isPlainStatus && detail].filter(Boolean);
  return { ...linkEntry(link), cause: String(isPlainStatus ? status : error), note: notes.join(': ') };
}

/** One entry for each picture, link or text, with its pages. A fault with no detail is its page. */
function pageEntries(faults: PageFault[]): Entry[] {
  const entries = new Map<string, Entry>();
  for (const { url, detail } of faults) {
    const subject = detail ?? url;
    const entry = entries.get(subject) ?? { subject, places: [] };
    entries.set(subject, entry);
    if (detail !== null) entry.places.push({ url });
  }
  return [...entries.values()].sort((a, b) => b.places.length - a.places.length);
}

function sectionsOf(report: Report): Omit<Section, 'fails'>[] {
  const section = (type: FindingType, title: string, advice: string, entries: Entry[], relation = 'on'): Omit<Section, 'fails'> => ({
    type,
    title,
    advice,
    entries,
    relation,
  });
  const places = (urls: string[]): Place[] => urls.map((url) => ({ url }));
  const ownFirst = report.broken.toSorted((a, b) => Number(a.external) - Number(b.external));
  const malformed = report.malformed.map((link) => ({ ...linkEntry(link), note: link.detail }));
  const unchecked = report.unchecked.map((link) => ({ ...linkEntry(link), cause: link.reason, note: link.detail ?? '' }));
  const chains = report.redirectChains.map(({ url, hops, loop }) => ({ subject: url, note: loop ? 'a loop' : '', places: places(hops) }));
  const unlinked = report.sitemapOnly.map((url) => ({ subject: url, places: [] }));
  const duplicates = report.duplicates.map(({ url, copies }) => ({ subject: url, places: places(copies) }));
  const problems = Object.entries(PAGE_WORDING).map(([problem, [title, advice]]) => ({
    ...section('page', title, advice, pageEntries(report.pageFaults.filter((fault) => fault.problem === problem))),
    problem: problem as PageProblem,
  }));
  return [
    section('broken', 'Broken links', 'Pages, pictures, styles and scripts that cannot be had.', ownFirst.map(failureEntry)),
    section('malformed', 'Malformed links', 'No browser can follow these.', malformed),
    section(
      'fragment',
      'Fragments that lead nowhere',
      'The page is there, and nothing on it has this id.',
      report.fragments.map(linkEntry),
    ),
    section(
      'unverified',
      'Unverified links',
      'The site turned the crawler away. Try them in a browser.',
      report.unverified.map(failureEntry),
    ),
    section('unchecked', 'Links that were not checked', 'Nothing is known of these.', unchecked),
    section('redirectChain', 'Redirect chains', 'Link to the last address, and spare visitors the hops.', chains, 'to'),
    section('sitemapOnly', 'Pages known only from a sitemap', 'No other page links to them.', unlinked),
    section('duplicates', 'Pages with duplicates', 'The main content is the same, or nearly.', duplicates, 'again at'),
    ...problems,
  ];
}

export function summarize(report: Report, failOn: Topic[], shortfall: string | null): Summary {
  const { pages, unrequested } = report;
  const sections = sectionsOf(report).map((section) => ({
    ...section,
    fails: failOn.some((topic) => topic === section.type || topic === section.problem),
  }));
  const others = `${formatCount(unrequested)} more ${unrequested === 1 ? 'URL is' : 'URLs are'} linked to and not checked`;
  const rest = unrequested > 0 ? ` ${others}: outside the scope, left out by an option, or still queued.` : '';
  return { sections, coverage: `The report covers ${plural(pages, 'page')}.${rest}`, shortfall };
}

/** The sections whose findings fail the run. */
export function failuresOf({ sections }: Summary): Section[] {
  return sections.filter(({ fails, entries }) => fails && entries.length > 0);
}

export function headingOf({ title, entries }: Section): string {
  return `${title}: ${entries.length > 0 ? formatCount(entries.length) : 'none'}`;
}

export function entryLine({ cause, subject, note }: Entry): string {
  return [cause, subject, note && `(${note})`].filter(Boolean).join(' ');
}

export function placeLine({ relation }: Section, { url, href, text }: Place): string {
  return [relation, url, href !== undefined && `as ${href}`, text && `"${text}"`].filter(Boolean).join(' ');
}
