import type { ContentSource } from '../corpus/corpus.ts';
import { storable } from '../corpus/indexes/database.ts';
import { contentStep } from '../corpus/work/pages.ts';
import type { Step } from '../corpus/work/runner.ts';
import type { StoredPage } from '../store/reader.ts';
import { indexedForm } from './indexed-form.ts';

const LONGEST_TEXT = 1_000_000;

export interface PageText {
  /** The main text, on one line. */
  body: string;
  terms: string;
}

/**
 * Gives null for a response that is no document.
 * The site's template is not used: choosing its sample reads every page's row, and an update should cost only what is new.
 */
export async function textStep(source: ContentSource): Promise<Step<StoredPage, PageText | null>> {
  const { PageView } = await import('../extract/page-view.ts');
  return contentStep(source, ({ url }, { headers, body: bytes }) => {
    const view = new PageView({ url, headers, body: bytes });
    if (!view.kind) return null;
    const body = storable(view.text().slice(0, LONGEST_TEXT));
    return { body, terms: indexedForm(body) };
  });
}
