// A page's Markdown file, but for its links to other pages.
import type { ContentChoice } from '../../extract/content/choice.ts';
import { DOCUMENT_FAULTS } from '../../extract/documents/conversion.ts';
import type { PageView } from '../../extract/page-view.ts';
import type { StoredPage } from '../../store/reader.ts';
import { escapeControls } from '../output.ts';
import { type Shortfall, shortfallOfPage } from '../shortfalls.ts';
import { packSections } from './sections.ts';

export interface Draft {
  /** To be written one after another. Joining them would copy the page once more. */
  texts: string[];
  /** As `packSections` gives them. */
  sections: string;
  shortfall: Shortfall | null;
}

/** The time of the fetch is left out of the front matter, so that a file changes only when its page does. */
export function draftOf(page: StoredPage, view: PageView, choice: ContentChoice): Draft {
  const { url, title: stored, truncated } = page;
  const title = view.kind?.isConverted ? view.title() : stored;
  const missing = view.fault && DOCUMENT_FAULTS[view.fault];
  // A JSON string is also a YAML string, whatever it holds.
  const { headline, ...meta } = view.meta();
  const frontMatter = Object.entries({ url, title, headline: headline === title ? null : headline, ...meta, missing, truncated }).flatMap(
    ([name, value]) => (value ? `${name}: ${escapeControls(JSON.stringify(value))}\n` : []),
  );
  const { draft, sections } = view.markdownDraft(choice);
  return {
    texts: [`---\n${frontMatter.join('')}---\n\n`, draft.trimEnd(), '\n'],
    sections: packSections(sections),
    shortfall: shortfallOfPage(page, view, choice),
  };
}
