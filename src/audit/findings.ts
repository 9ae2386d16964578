// What a report holds. These shapes are also the rows of `report --json`, so a field may be added but never changed.

/** How a page refers to a URL. `listing` is an entry of a sitemap or a feed. */
export const ROLES = ['link', 'asset', 'canonical', 'listing'] as const;
export type Role = (typeof ROLES)[number];

/** One place where a faulty link stands. */
export interface HeldLink {
  /** The page, style sheet or sitemap that holds it. */
  page: string;
  role: Role;
  /** As it is written there. */
  href: string;
  /** Where that leads, before any redirect. Null for a malformed link. */
  to: string | null;
  /** The link's text, or a picture's alt text. */
  text: string;
}

export interface FaultyLink {
  url: string;
  /** The pages that link to it, directly or through redirects; failing those, the page or sitemap that led to it. */
  linkedFrom: string[];
  links: HeldLink[];
}

export interface BrokenLink extends FaultyLink {
  status: number | null;
  /** The cause in one word, where there is no status to blame, with more in `detail`. */
  error: string | null;
  detail: string | null;
  /** True for a link outside the scope, which `--check-links` tried. */
  external: boolean;
}

export interface MalformedLink extends FaultyLink {
  /** Only for a redirect that leads nowhere: what is wrong with it. */
  detail?: string;
}

export interface UncheckedLink extends FaultyLink {
  /** One word, as `why` gives it, or `queued`. */
  reason: string;
  detail: string | null;
}

export const PAGE_PROBLEMS = [
  'no-title',
  'repeated-title',
  'no-description',
  'repeated-description',
  'no-h1',
  'no-alt',
  'broken-canonical',
  'noindex-in-sitemap',
  'insecure-link',
] as const;
export type PageProblem = (typeof PAGE_PROBLEMS)[number];

export interface PageFault {
  url: string;
  problem: PageProblem;
  /** The repeated text, or the URL of the picture, the canonical or the link. */
  detail: string | null;
}

export interface RedirectChain {
  url: string;
  /** Each URL that follows, to the last. In a loop, the last is one that came before. */
  hops: string[];
  loop: boolean;
}

export interface DuplicateGroup {
  url: string;
  copies: string[];
}

export interface LinkFaults {
  broken: BrokenLink[];
  /** `url` is the address as it is written, or the URL whose redirect leads nowhere. */
  malformed: MalformedLink[];
  /** `url` ends in a fragment that its page does not have. */
  fragments: FaultyLink[];
  /** The site turned the crawler away, so the link may well work in a browser. */
  unverified: BrokenLink[];
  unchecked: UncheckedLink[];
  /** How many more URLs are linked to and were not requested, as the options or the queue have it. */
  unrequested: number;
}

export interface Report extends LinkFaults {
  /** URLs that are still to be fetched. Unless this is 0, the report covers only a part of the site. */
  queued: number;
  /** The first few seeds, as they were typed. */
  seeds: string[];
  /** The HTML pages that the report covers: those that the seeds and the sitemaps still lead to. */
  pages: number;
  pageFaults: PageFault[];
  /** Chains of two redirects or more. */
  redirectChains: RedirectChain[];
  /** Pages that a sitemap or a feed lists and that no other page links to. */
  sitemapOnly: string[];
  duplicates: DuplicateGroup[];
}

export const TYPES = [
  'broken',
  'malformed',
  'fragment',
  'unverified',
  'unchecked',
  'page',
  'redirectChain',
  'sitemapOnly',
  'duplicates',
] as const;
export type FindingType = (typeof TYPES)[number];

export function findingsByType(report: Report): Record<FindingType, { url: string }[]> {
  return {
    broken: report.broken,
    malformed: report.malformed,
    fragment: report.fragments,
    unverified: report.unverified,
    unchecked: report.unchecked,
    page: report.pageFaults,
    redirectChain: report.redirectChains,
    sitemapOnly: report.sitemapOnly.map((url) => ({ url })),
    duplicates: report.duplicates,
  };
}

export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);
export const byUrl = (a: { url: string }, b: { url: string }): number => compareText(a.url, b.url);
