// What one page cannot tell: text that stands on many of a site's pages, around their content, belongs to the site.
import { hashText } from '../../../base/hash.ts';
import type { FlatDocument } from '../../flat/document.ts';
import { titleOf } from '../../flat/head.ts';
import { Hint } from '../../flat/hints.ts';
import { type Line, layOut } from './layout.ts';

/** A line is template when this many pages have it, and this share of them. */
export const LEAST_PAGES = 3;
const LEAST_SHARE = 0.5;
/** Pages with one title that share this much of their text are copies, and count once. */
const COPY_SHARE = 0.9;
const MOST_LINES = 1000;

export interface Sample {
  title: number;
  /** The length of each line, by its key. */
  lines: Map<number, number>;
}

/** A menu that every page has makes no template of the same words in a page's own text. */
const keyOf = ({ wording, box }: Line): number => (box.hintsAround & Hint.navigation ? ~wording.key : wording.key);

function sharedPart(page: Sample, other: Sample): number {
  let [shared, total] = [0, 0];
  for (const [key, length] of page.lines) {
    total += length;
    if (other.lines.has(key)) shared += length;
  }
  return total === 0 ? 1 : shared / total;
}

export function sampleOf(document: FlatDocument): Sample {
  const lines = layOut(document).lines.filter((line) => line.length > 0);
  return { title: hashText(titleOf(document) ?? ''), lines: new Map(lines.map((line) => [keyOf(line), line.length])) };
}

export class SiteTemplate {
  /** Those of the repeated lines. Nothing else is kept, so the templates of thousands of sites fit in memory. */
  private readonly keys = new Set<number>();

  constructor(samples: Sample[]) {
    const distinct: Sample[] = [];
    for (const page of samples) {
      if (!distinct.some((other) => other.title === page.title && sharedPart(page, other) >= COPY_SHARE)) distinct.push(page);
    }
    const pagesWith = new Map<number, number>();
    for (const page of distinct) for (const key of page.lines.keys()) pagesWith.set(key, (pagesWith.get(key) ?? 0) + 1);
    const needed = Math.max(LEAST_PAGES, LEAST_SHARE * distinct.length);
    for (const [key, pages] of pagesWith) if (pages >= needed && this.keys.size < MOST_LINES) this.keys.add(key);
  }

  repeats(line: Line): boolean {
    return this.keys.has(keyOf(line));
  }
}
