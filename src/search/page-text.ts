import type { ContentSource } from '../corpus/corpus.ts';
import { storable } from '../corpus/indexes/database.ts';
import type { Step } from '../corpus/work/runner.ts';
import type { DocumentFault } from '../extract/documents/conversion.ts';
import type { PageView } from '../extract/page-view.ts';
import type { StoredPage } from '../store/reader.ts';
import { indexedForm } from './indexed-form.ts';

const LONGEST_TEXT = 1_000_000;
/** A PDF may hold a whole manual. */
const LONGEST_BOOK = 10_000_000;

export interface PageText {
  /** The main text, on one line. */
  body: string;
  terms: string;
  /** Only for a converted document, whose title the store lacks. */
  title?: string | null;
  fault?: DocumentFault | null;
}

function textOf(view: PageView): PageText | null {
  if (!view.kind) return null;
  const body = storable(view.text().slice(0, view.kind.isConverted ? LONGEST_BOOK : LONGEST_TEXT));
  const terms = indexedForm(body);
  return view.kind.isConverted ? { body, terms, title: view.title(), fault: view.fault } : { body, terms };
}

/**
 * Gives null for a response that is no document.
 * The site's template is not used: choosing its sample reads every page's row, and an update should cost only what is new.
 */
export async function textStep(source: ContentSource): Promise<Step<StoredPage, PageText | null>> {
  const { viewOf } = await import('../extract/view-step.ts');
  return { prepare: (page) => viewOf(source, page, textOf) };
}
