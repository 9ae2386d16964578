// The tool `search`: the best pages, each with the section that is most worth reading.

import { DraglineError } from '../../base/errors.ts';
import type { OpenCrawl } from '../../corpus/open.ts';
import { openSearch, type SearchIndex } from '../../search/index.ts';
import { readQuery } from '../../search/query.ts';
import { termsOf } from '../../search/terms.ts';
import { identityOf } from '../../url/request-tag.ts';
import { fitting, LONGEST_ANSWER, label, PATIENCE, within } from './answers.ts';
import type { NamedSection, Shelf } from './shelf.ts';

/** After this many milliseconds, the remaining results go without a section. */
const TIME_FOR_SECTIONS = 5000;
const HEADING_WEIGHT = 1.5;
/** In terms. A section of this length needs two mentions to count as much as one in a short section. */
const USUAL_LENGTH = 200;

/** A term counts for more where few of the page's sections have it, and in a heading. */
function bestSection(sections: NamedSection[], terms: string[]): NamedSection | undefined {
  const counted = sections.map(({ blocks, heading }) => {
    const all = blocks.flatMap(({ markdown }) => termsOf(markdown.replace(/\]\(\S*?\)/g, ' ')));
    const inHeading = termsOf(heading?.text ?? '');
    return terms.map((term) => {
      const count = all.filter((one) => one === term).length;
      return (
        count / (count + 0.5 + (0.5 * all.length) / USUAL_LENGTH) + (inHeading.includes(term) ? HEADING_WEIGHT + 1 / inHeading.length : 0)
      );
    });
  });
  const rarity = terms.map((_, i) => Math.log(1 + sections.length / (1 + counted.filter((weights) => weights[i] > 0).length)));
  const scores = counted.map((weights) => weights.reduce((sum, weight, i) => sum + weight * rarity[i], 0));
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return best > 0 ? sections[scores.indexOf(best)] : undefined;
}

export class Searcher {
  private index: SearchIndex | undefined;
  private updating: Promise<SearchIndex> | undefined;
  private share = 0;

  constructor(
    private readonly crawl: OpenCrawl,
    private readonly shelf: Shelf,
  ) {}

  async search({ query, limit, offset }: { query: string; limit: number; offset: number }): Promise<string> {
    this.updating ??= this.update().finally(() => {
      this.updating = undefined;
    });
    const index = await within(PATIENCE, this.updating);
    if (!index) throw new DraglineError(`The index is still being built (${Math.floor(100 * this.share)}%). Ask again shortly.`);
    const results = await index.search(query, { limit, offset });
    if (results.length === 0) return 'No page matches. Try fewer or other words.';

    const terms = [...new Set(readQuery(query)[0].phrases.flat())];
    const end = performance.now() + TIME_FOR_SECTIONS;
    const lines: string[] = [];
    for (const result of results) {
      const { title, snippet } = result;
      const url = identityOf(result);
      // `read` says what is wrong with a page that cannot be opened.
      const page = performance.now() < end ? await within(end - performance.now(), this.shelf.open(url)).catch(() => undefined) : undefined;
      const best = page && page.sections.length > 1 ? bestSection(page.sections, terms) : undefined;
      lines.push(
        JSON.stringify({
          url,
          title: title && label(title),
          section: best?.name,
          heading: best?.heading ? label(best.heading.text) : undefined,
          snippet,
        }),
      );
    }
    return fitting(lines, LONGEST_ANSWER).join('\n');
  }

  private async update(): Promise<SearchIndex> {
    const progress = ({ share }: { share: number }): void => {
      this.share = Math.min(share, 0.99);
    };
    await this.index?.update();
    this.index ??= await openSearch({ ...this.crawl, progress });
    return this.index;
  }
}
