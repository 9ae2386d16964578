// Markdown has no ids, so a link to one leads to the heading of the section that holds it, by GitHub's slug.
import type { FlatDocument, Node } from '../../flat/document.ts';
import { completeDraft } from '../draft.ts';
import { elementsById } from '../read/footnotes.ts';
import { type Run, Style } from '../read/format.ts';
import { anchorOf } from './anchors.ts';
import { slugsOf } from './slugs.ts';

function shownText({ text, style }: Run): string {
  if (style & Style.picture) return '';
  return style & (Style.formula | Style.displayFormula) ? `$${text}$` : text;
}

export interface OutlineHeading {
  /** As it is written after its marks. */
  markdown: string;
  text: string;
  slug: string;
  /** The id that leads to it in the page itself. */
  anchor: string | null;
}

/** Markdown that may be cut into parts: none of its links depends on the rest of it. */
export interface OutlinedMarkdown {
  markdown: string;
  headings: OutlineHeading[];
  /** The slug of the heading above an id of the page. */
  slugOf(id: string): string | undefined;
}

interface Heading {
  after: Node;
  element: Node;
  runs: Run[];
  draft: string;
}

export class Sections {
  private readonly headings: Heading[] = [];
  private slugs: string[] | undefined;

  constructor(private readonly document: FlatDocument) {}

  add(heading: Heading): void {
    this.headings.push(heading);
  }

  /** Undefined for an id that the page does not have, and empty for one above the first heading. To be asked once all are added. */
  slugOf(id: string): string | undefined {
    const element = elementsById(this.document).get(id);
    if (element === undefined) return undefined;
    let [low, high] = [0, this.headings.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.headings[middle].after < element) low = middle + 1;
      else high = middle;
    }
    return this.allSlugs()[low - 1] ?? '';
  }

  all(): Map<string, string> {
    const slugs = new Map<string, string>();
    for (const id of elementsById(this.document).keys()) slugs.set(id, this.slugOf(id) ?? '');
    return slugs;
  }

  outline(): OutlineHeading[] {
    return this.headings.map(({ after, element, runs, draft }, i) => ({
      markdown: completeDraft(draft),
      text: runs.map(shownText).join('').replace(/\s+/g, ' ').trim(),
      slug: this.allSlugs()[i],
      anchor: anchorOf(this.document, element, after),
    }));
  }

  private allSlugs(): string[] {
    this.slugs ??= slugsOf(this.headings.map(({ runs }) => runs.map(shownText).join('')));
    return this.slugs;
  }
}
