import { escapeUTF8 } from 'entities/escape';

/** XML 1.0 has no way to write most of these, and the rest would turn the text around them backwards. */
const UNWRITABLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]|\p{Cs}/gu;

/** Crawled text as XML or HTML, for an element or a quoted attribute. */
export function asMarkup(text: string): string {
  return escapeUTF8(text.replace(UNWRITABLE, '\ufffd'));
}
