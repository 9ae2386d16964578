// What a page says about itself: its headline, author, date, language and description.
import { engineOf } from '../content/choose/engines.ts';
import type { FlatDocument } from '../flat/document.ts';
import { findAuthor } from './author.ts';
import { findDate } from './date.ts';
import { findHeadline, headlineOfManual } from './headline.ts';
import { readStatements } from './statements.ts';
import { Surroundings } from './surroundings.ts';

export interface PageMeta {
  /** The page's own title, without the site's name. */
  headline: string | null;
  /** Several are parted by commas, or by the page's own "and". */
  author: string | null;
  /** The day of publication, as `2024-05-31`. */
  date: string | null;
  language: string | null;
  description: string | null;
}

/** `servedLanguage` is the response's `Content-Language`. */
export function pageMeta(document: FlatDocument, url: string, servedLanguage?: string): PageMeta {
  const stated = readStatements(document, url, servedLanguage);
  const isManual = engineOf(document) !== undefined && !/wiki/i.test(stated.tags('generator').join());
  const headline = (isManual && headlineOfManual(document)) || findHeadline(document, stated);
  // The dates and names in a manual's text are those of releases, examples and further reading.
  const around = isManual ? null : new Surroundings(document, headline.element);
  return {
    headline: headline.text,
    author: findAuthor(document, stated, around),
    date: findDate(stated, around),
    language: stated.language,
    description: stated.tags('description', 'og:description', 'twitter:description')[0] ?? stated.works[0]?.text('description') ?? null,
  };
}
