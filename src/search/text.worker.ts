import { storable } from '../corpus/indexes/database.ts';
import { type PageSource, PageView } from '../extract/page-view.ts';
import { indexedForm } from './terms.ts';

const LONGEST_TEXT = 1_000_000;

export interface PageText {
  /** The main text, on one line. */
  body: string;
  terms: string;
}

/** The site's template is not used: choosing its sample reads every page's row, and an update should cost only what is new. */
export default function pageText(source: PageSource): PageText {
  // Between threads, a Buffer becomes a plain array of bytes.
  const bytes = Buffer.from(source.body.buffer, source.body.byteOffset, source.body.byteLength);
  const body = storable(new PageView({ ...source, body: bytes }).text().slice(0, LONGEST_TEXT));
  return { body, terms: indexedForm(body) };
}
