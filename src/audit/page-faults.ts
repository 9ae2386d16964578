// What is amiss on the pages themselves.
import { toLink } from '../url/parse.ts';
import { byUrl, compareText, type PageFault, type PageProblem, ROLES } from './findings.ts';
import type { PageRow } from './read/facts-table.ts';
import { Mark, type Site } from './site.ts';

/** Browsers count these as secure, and manuals are full of them. */
const LOCAL = /^http:\/\/(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])[:/]/;

export class PageJudge {
  private readonly faults: PageFault[] = [];
  /** By problem, origin and text: the one page that has it so far, or null once it is known to be repeated. */
  private readonly firstWith = new Map<string, string | null>();
  /** By reference, the plain http URLs. Read when the first https page is met. */
  private insecure: Map<number, string> | undefined;

  constructor(private readonly site: Site) {}

  judge(page: PageRow, brokenCanonical: string | null): void {
    const { url, outline } = page;
    const add = (problem: PageProblem, detail: string | null = null): void => {
      this.faults.push({ url, problem, detail });
    };
    if (brokenCanonical) add('broken-canonical', brokenCanonical);
    if (page.noindex && this.site.is(page.id, Mark.inSitemap)) add('noindex-in-sitemap');
    if (page.isHtml && url.startsWith('https:')) for (const target of this.insecureLinksOf(page)) add('insecure-link', target);
    if (!outline) return;
    if (outline.title === null) add('no-title');
    if (outline.description === null) add('no-description');
    if (!outline.hasHeading) add('no-h1');
    for (const picture of outline.withoutAlt) add('no-alt', picture || null);
    // A page that names another as its canonical is expected to repeat it.
    if (page.isAlias) return;
    if (outline.title !== null) this.noteText(url, 'repeated-title', outline.title);
    if (outline.description !== null) this.noteText(url, 'repeated-description', outline.description);
  }

  result(): PageFault[] {
    return this.faults.sort((a, b) => byUrl(a, b) || compareText(a.problem, b.problem) || compareText(a.detail ?? '', b.detail ?? ''));
  }

  private noteText(url: string, problem: PageProblem, detail: string): void {
    const name = `${problem} ${toLink(url).origin} ${detail}`;
    const first = this.firstWith.get(name);
    this.firstWith.set(name, first === undefined ? url : null);
    if (first) this.faults.push({ url: first, problem, detail });
    if (first !== undefined) this.faults.push({ url, problem, detail });
  }

  private insecureLinksOf({ references }: PageRow): Set<string> {
    this.insecure ??= this.readInsecure();
    return new Set(references.flatMap((reference) => this.insecure?.get(reference) ?? []));
  }

  private readInsecure(): Map<number, string> {
    const insecure = new Map<number, string>();
    for (const { position, url, role } of this.site.table.allReferences()) {
      if (url?.startsWith('http:') && ROLES[role] !== 'listing' && !LOCAL.test(url)) insecure.set(position, url);
    }
    return insecure;
  }
}
