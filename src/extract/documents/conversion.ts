// What a PDF or a Word file is turned into, so that it can be read like a page.
import { type DocumentKind, LARGEST_CONVERTED } from '../../scan/kinds.ts';
import type { PageMeta } from '../meta/index.ts';

export const MOST_SECONDS = 120;
export const MOST_MEMORY_MB = 1024;

/** Why a document's text is missing, or a part of it. Each follows "Text is missing from …:". */
export const DOCUMENT_FAULTS = {
  scan: 'no text to read, as in a scan, which needs OCR',
  partScan: 'many pages with no text, as in a scan, which needs OCR',
  encrypted: 'encrypted with a password',
  damaged: 'damaged, or not of the type that it is served as',
  cut: 'damaged or cut short, as by --max-size',
  partial: 'pages or formulas that could not be read',
  fonts: 'fonts that do not say which letters they draw, so it needs OCR',
  large: `over the limit of ${LARGEST_CONVERTED / 2 ** 20} MiB`,
  slow: `over the limit of ${MOST_SECONDS} seconds to read`,
  memory: `over the limit of ${MOST_MEMORY_MB} MiB of memory to read`,
} as const;

export type DocumentFault = keyof typeof DOCUMENT_FAULTS;

export const faultMessage = (name: string, fault: DocumentFault): string => `Text is missing from ${name}: ${DOCUMENT_FAULTS[fault]}.`;

export interface Conversion {
  /** Null if no text could be read. */
  html: string | null;
  /** Its `headline` is the document's title. */
  meta: PageMeta;
  fault: DocumentFault | null;
}

export interface ConversionTask {
  format: DocumentKind['name'];
  body: Uint8Array;
  /** Only `meta` is wanted, for which a PDF's first page is enough. */
  metaOnly: boolean;
}

const NO_META: PageMeta = { headline: null, author: null, date: null, language: null, description: null };

export const unread = (fault: DocumentFault | null, meta = NO_META): Conversion => ({ html: null, meta, fault });

const LONGEST_PROPERTY = 500;
/** What programs put where the author gave no value, and no title. */
const NO_VALUE = /^ ?\(?(?:anonymous|unspecified|unknown|none)?\)? ?$/i;
const NO_TITLE =
  /^(?:untitled\b.*|(?:word )?document ?\d*|title|microsoft \w+ - .*|.*\.(?:docx?|dvi|indd|odt|pdf|pptx?|ps|qxd|rtf|tex|xlsx?))$/i;

/** A value from a document's properties, as one line. */
export function property(value: unknown): string | null {
  if (typeof value !== 'string') return null;
  const line = value.slice(0, LONGEST_PROPERTY).replace(/[\s\p{Cc}]+/gu, ' ');
  return NO_VALUE.test(line) ? null : line.trim();
}

export function statedTitle(value: unknown): string | null {
  const title = property(value);
  return title === null || NO_TITLE.test(title) ? null : title;
}
