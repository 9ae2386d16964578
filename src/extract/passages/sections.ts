// A page's Markdown, cut at its headings.
import type { OutlinedMarkdown, OutlineHeading } from '../content/write/sections.ts';
import { type Block, blocksOf } from './blocks.ts';

export interface Section {
  /** Null for what stands above the first heading. */
  heading: OutlineHeading | null;
  /** 0 without a heading. */
  level: number;
  /** The headings above it, and its own. */
  path: string[];
  /** The fragment of the nearest of those headings that has one. */
  anchor: string | null;
  /** Its heading, and all up to the next of any level. */
  blocks: Block[];
}

const HEADING = /^(#{1,6}) +(.*)/;

export function sectionsOf({ markdown, headings }: OutlinedMarkdown): Section[] {
  const unmet = new Map<string, OutlineHeading[]>();
  for (const heading of headings.toReversed())
    unmet
      .set(heading.markdown, unmet.get(heading.markdown) ?? [])
      .get(heading.markdown)
      ?.push(heading);

  const sections: Section[] = [];
  let open: Section[] = [];
  for (const block of blocksOf(markdown)) {
    const [, marks, text] = (block.type === 'heading' && HEADING.exec(block.markdown)) || [];
    if (marks !== undefined) {
      const heading = unmet.get(text)?.pop() ?? { markdown: text, text, slug: '', anchor: null };
      open = open.filter(({ level }) => level < marks.length);
      const parent = open.at(-1);
      // The page's own URL leads to its title.
      const anchor = sections.length === 0 && marks.length === 1 ? null : (heading.anchor ?? parent?.anchor ?? null);
      open.push({ heading, level: marks.length, path: [...(parent?.path ?? []), heading.text], anchor, blocks: [] });
      sections.push(open[open.length - 1]);
    } else if (sections.length === 0) {
      sections.push({ heading: null, level: 0, path: [], anchor: null, blocks: [] });
    }
    sections[sections.length - 1].blocks.push(block);
  }
  return sections;
}

export function urlOfSection(url: string, { anchor }: Section): string {
  return anchor === null ? url : url + new URL(`#${anchor}`, 'http://page.invalid/').hash;
}
