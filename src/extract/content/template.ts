// What one page cannot tell: text that stands on many of a site's pages belongs to the site, and not to any of them.
import { hashText } from '../../base/hash.ts';
import type { Document } from '../dom.ts';
import { pageTitle } from '../meta.ts';
import { type Box, isBox, isHeading, type Layout, type Line, layOut } from './layout.ts';

/** A line is template when this many pages have it, and this share of them. */
export const LEAST_PAGES = 3;
const LEAST_SHARE = 0.5;
/** Pages with one title that share this much of their text are copies, and count once. */
const COPY_SHARE = 0.9;
/** Amid a page's own content, repeated text shorter than this is a label, such as "Price" or "Returns". */
const LONGEST_LABEL = 80;
/** These make no sense apart from their neighbours, so they go only when all of their table or list does. */
const DEPENDENT = new Set(['li', 'dt', 'dd', 'tr', 'td', 'th', 'thead', 'tbody', 'pre']);

interface Sample {
  title: string | null;
  /** The length of each line, by its hash. */
  lines: Map<number, number>;
}

const keyOf = (line: Line): number => hashText(line.text || (line.runs.find((run) => run.image)?.image?.attribs.src ?? ''));

function sharedPart(page: Sample, other: Sample): number {
  let [shared, total] = [0, 0];
  for (const [key, length] of page.lines) {
    total += length;
    if (other.lines.has(key)) shared += length;
  }
  return total === 0 ? 1 : shared / total;
}

export class SiteTemplate {
  private readonly samples: Sample[] = [];
  private readonly pagesWith = new Map<number, number>();

  add(document: Document): void {
    const lines = layOut(document)?.lines ?? [];
    const title = pageTitle(document);
    const page = { title: title && Buffer.from(title).toString(), lines: new Map(lines.map((line) => [keyOf(line), line.length])) };
    if (this.samples.some((other) => other.title === page.title && sharedPart(page, other) >= COPY_SHARE)) return;
    this.samples.push(page);
    for (const key of page.lines.keys()) this.pagesWith.set(key, (this.pagesWith.get(key) ?? 0) + 1);
  }

  repeats(line: Line): boolean {
    return (this.pagesWith.get(keyOf(line)) ?? 0) >= Math.max(LEAST_PAGES, LEAST_SHARE * this.samples.length);
  }

  /** The lines without those of the site's template, or null if that would leave nothing but headings. */
  strip(layout: Layout, lines: Line[]): Line[] | null {
    const own = lines.filter((line) => line.length > 0 && !this.repeats(line));
    if (own.every((line) => isHeading(line.box))) return null;
    const [first, last] = [own[0].index, own[own.length - 1].index];
    const ownBefore = [0];
    const isOwn = new Set(own);
    for (const line of layout.lines) ownBefore.push(ownBefore[line.index] + Number(isOwn.has(line)));

    const dropped = new Set<Line>();
    const visit = (part: Box | Line): void => {
      const [start, end] = isBox(part) ? [part.start, part.end] : [part.index, part.index + 1];
      if (ownBefore[end] > ownBefore[start]) {
        if (isBox(part)) part.parts.forEach(visit);
        return;
      }
      const box = isBox(part) ? part : part.box;
      const isLong = part.length > LONGEST_LABEL;
      const introducesOwn = isHeading(box) && end === first;
      const isDependent = (isBox(part) ? DEPENDENT.has(box.element.name) : DEPENDENT.has(box.element.name) && !isLong) || introducesOwn;
      if (isDependent || (!isLong && start > first && end <= last)) return;
      for (const line of layout.lines.slice(start, end)) if (line.length > 0 || this.repeats(line)) dropped.add(line);
    };
    visit(layout.root);
    return lines.filter((line) => !dropped.has(line));
  }
}
