// Markdown has no ids, so a link to one leads to the heading of the section that holds it, by GitHub's slug.
import GithubSlugger from 'github-slugger';
import type { FlatDocument, Node } from '../../flat/document.ts';
import { elementsById } from '../read/footnotes.ts';
import { type Run, Style } from '../read/format.ts';

function shownText({ text, style }: Run): string {
  if (style & Style.picture) return '';
  return style & (Style.formula | Style.displayFormula) ? `$${text}$` : text;
}

export class Sections {
  private readonly headings: { after: Node; runs: Run[] }[] = [];
  private slugs: string[] | undefined;

  constructor(private readonly document: FlatDocument) {}

  add(after: Node, runs: Run[]): void {
    this.headings.push({ after, runs });
  }

  /** Undefined for an id that the page does not have, and empty for one above the first heading. To be asked once all are added. */
  slugOf(id: string): string | undefined {
    const element = elementsById(this.document).get(id);
    if (element === undefined) return undefined;
    const slugger = this.slugs ? null : new GithubSlugger();
    this.slugs ??= this.headings.map(({ runs }) => slugger?.slug(runs.map(shownText).join('')) ?? '');
    let [low, high] = [0, this.headings.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.headings[middle].after < element) low = middle + 1;
      else high = middle;
    }
    return this.slugs[low - 1] ?? '';
  }

  all(): Map<string, string> {
    const slugs = new Map<string, string>();
    for (const id of elementsById(this.document).keys()) slugs.set(id, this.slugOf(id) ?? '');
    return slugs;
  }
}
