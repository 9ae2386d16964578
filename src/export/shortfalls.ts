// Pages whose content came out empty or nearly so. Nobody reads every file, so the summary points to them.
import { plural } from '../base/units.ts';
import type { ContentChoice } from '../extract/content/choice.ts';
import { DOCUMENT_FAULTS, type DocumentFault } from '../extract/documents/conversion.ts';
import type { PageView } from '../extract/page-view.ts';
import type { StoredPage } from '../store/reader.ts';

/** `scripts` is for a page that a browser would probably fill. */
export type Shortfall = 'scripts' | 'empty' | DocumentFault;

const MOST_NAMED = 3;

/** A page that has been rendered gets no advice to render it. */
export function shortfallOfPage({ rendered }: StoredPage, view: PageView, choice: ContentChoice): Shortfall | null {
  const shortfall = view.shortfall(choice);
  return shortfall === 'scripts' && rendered !== null ? 'empty' : shortfall;
}

export class Shortfalls {
  private readonly found = new Map<Shortfall, { count: number; first: string[] }>();

  /** `renderAdvice` says how to have pages rendered, in the command at hand. */
  constructor(
    private readonly choice: ContentChoice,
    private readonly renderAdvice = 'Crawl with --render auto, into a new --dir.',
  ) {}

  note(url: string, shortfall: Shortfall | null): void {
    if (shortfall === null) return;
    const pages = this.found.get(shortfall) ?? { count: 0, first: [] };
    this.found.set(shortfall, pages);
    if (++pages.count <= MOST_NAMED) pages.first.push(url);
  }

  summary(): string[] {
    return Array.from(this.found, ([shortfall, { count, first }]) => {
      const names = [...first, ...(count > first.length ? ['…'] : [])].map((name) => `\n  ${name}`).join('');
      if (shortfall !== 'scripts' && shortfall !== 'empty')
        return `Text is missing from ${plural(count, 'document')}: ${DOCUMENT_FAULTS[shortfall]}.${names}`;
      return `${plural(count, 'page')} came out empty or nearly so. ${this.advice(shortfall)}${names}`;
    });
  }

  private advice(shortfall: 'scripts' | 'empty'): string {
    const { content, omit } = this.choice;
    const unmatched = content === undefined ? '' : `--content "${content}" matches little or nothing there.`;
    if (shortfall === 'scripts') return `${unmatched} Scripts seem to draw the content. ${this.renderAdvice}`.trim();
    return unmatched || (omit === undefined ? 'If there is more, --content CSS says where.' : `--omit "${omit}" may take too much.`);
  }
}
