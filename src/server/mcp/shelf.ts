// The pages that an agent is reading, each cut into its sections. The last few are kept, since a long PDF takes seconds to convert.
import { explain } from '../../api/why.ts';
import { DraglineError } from '../../base/errors.ts';
import { RecentMap } from '../../base/recent-map.ts';
import type { OpenCrawl } from '../../corpus/open.ts';
import { isSuccess } from '../../export/selection.ts';
import { plainContent } from '../../extract/content/index.ts';
import type { DocumentFault } from '../../extract/documents/conversion.ts';
import { PageView } from '../../extract/page-view.ts';
import { type Section, sectionsOf } from '../../extract/passages/sections.ts';
import { mayBeJson } from '../../scan/json-types.ts';
import { possibleKindOf } from '../../scan/kinds.ts';
import type { StoredPage } from '../../store/reader.ts';
import { PageReader } from '../views/page-reader.ts';

export interface NamedSection extends Section {
  /** What `read` takes for it. No other section of the page has it. */
  name: string;
}

export interface OpenPage {
  url: string;
  title: string | null;
  fault: DocumentFault | null;
  sections: NamedSection[];
  /** The slug of the heading above an id of the page. */
  slugOf(id: string): string | undefined;
}

const PAGES_KEPT = 16;
const MOST_REDIRECTS = 10;
const LONGEST_NAME = 80;

/** The page's own id for a heading is what its links use, and is shorter than the slug of a signature. */
function named(sections: Section[]): NamedSection[] {
  const taken = new Set<string>();
  return sections.map((section, i) => {
    const { anchor, slug } = section.heading ?? { anchor: 'top', slug: '' };
    const isFree = (name?: string | null): boolean => Boolean(name) && !taken.has(name ?? '') && !name?.startsWith('page=');
    const name = [anchor, slug].map((name) => name?.slice(0, LONGEST_NAME)).find(isFree) ?? `section ${i + 1}`;
    taken.add(name);
    return { ...section, name };
  });
}

export class Shelf {
  private readonly kept = new RecentMap<number, Promise<OpenPage>>(PAGES_KEPT);
  private readonly reader: PageReader;

  constructor(private readonly crawl: OpenCrawl) {
    this.reader = new PageReader(crawl);
  }

  /** The page that a URL leads to, through any redirects. */
  async find(typed: string): Promise<StoredPage> {
    let url = typed;
    for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
      const page = (await this.crawl.store.lookup([url]))[0]?.page;
      if (!page) {
        const { state, reason } = await explain(this.crawl.store, url);
        throw new DraglineError(`${url} has not been fetched in this crawl: it is ${state}${reason ? ` (${reason})` : ''}.`);
      }
      if (page.redirect === null && !isSuccess(page))
        throw new DraglineError(`${url} has no content: ${page.error ?? `status ${page.status}`}.`);
      if (page.redirect === null) return page;
      url = page.redirect;
    }
    throw new DraglineError(`${typed} redirects in a loop.`);
  }

  async open(typed: string): Promise<OpenPage> {
    const page = await this.find(typed);
    const opened = this.kept.get(page.id)?.catch(() => this.read(page)) ?? this.read(page);
    this.kept.set(page.id, opened);
    return opened;
  }

  private async read(page: StoredPage): Promise<OpenPage> {
    const { url, contentType } = page;
    const content = possibleKindOf(page) || mayBeJson(contentType) ? await this.crawl.content(page) : null;
    const view = content && (await PageView.open({ ...content, url }, await this.reader.templateFor(url)));
    if (!view || !(view.kind || mayBeJson(contentType))) throw new DraglineError(`${url} is ${contentType ?? 'empty'}, which has no text.`);
    const outlined = (view.kind ? view : plainContent(view.html())).outlinedMarkdown();
    return { url, title: page.title ?? view.title(), fault: view.fault, sections: named(sectionsOf(outlined)), slugOf: outlined.slugOf };
  }
}
