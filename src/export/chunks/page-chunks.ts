// One page as chunks for a vector store.
import { createHash } from 'node:crypto';
import type { ContentChoice } from '../../extract/content/choice.ts';
import type { PageView } from '../../extract/page-view.ts';
import type { Block } from '../../extract/passages/blocks.ts';
import { steadyPassages } from '../../extract/passages/passages.ts';
import { sectionsOf, urlOfSection } from '../../extract/passages/sections.ts';
import type { StoredPage } from '../../store/reader.ts';
import { identityOf } from '../../url/request-tag.ts';
import type { Row } from '../fields.ts';

/** A UUID of version 8, since some vector stores take no other kind of id. */
function idOf(...parts: (string | number)[]): string {
  const hex = createHash('sha256').update(parts.join('\0')).digest('hex');
  return [hex.slice(0, 8), hex.slice(8, 12), `8${hex.slice(12, 15)}`, `a${hex.slice(15, 18)}`, hex.slice(18, 30)].join('-');
}

export function chunksOf(page: StoredPage, view: PageView, choice: ContentChoice, size: number): Row[] {
  const title = page.title ?? view.title();
  const sections = sectionsOf(view.outlinedMarkdown(choice));
  const timesSeen = new Map<string, number>();
  let blocks: Block[] = [];
  return sections.flatMap((section, i) => {
    blocks = blocks.concat(section.blocks);
    // A heading with nothing under it begins the next section's first chunk.
    if (section.heading && section.blocks.length === 1 && i < sections.length - 1) return [];
    return steadyPassages(blocks.splice(0), size).map((markdown) => {
      const repeats = timesSeen.get(markdown) ?? 0;
      timesSeen.set(markdown, repeats + 1);
      return {
        id: idOf(identityOf(page), repeats, markdown),
        url: urlOfSection(page.url, section),
        title,
        headings: section.path,
        markdown,
      };
    });
  });
}
