import { MAX_SPANS, type UrlSpan } from './span.ts';

const URL_TEXT = /[^\t\n\f\r ,][^\t\n\f\r ]*/g;
const DESCRIPTOR_END = /\([^)]*\)?|,/g;

/** The URLs of a `srcset` attribute. A URL may hold commas: only white space ends it. */
export function findSrcsetUrls(text: string): UrlSpan[] {
  const spans: UrlSpan[] = [];
  URL_TEXT.lastIndex = 0;
  for (let found = URL_TEXT.exec(text); found !== null && spans.length < MAX_SPANS; found = URL_TEXT.exec(text)) {
    const start = found.index;
    let end = URL_TEXT.lastIndex;
    if (text[end - 1] !== ',') URL_TEXT.lastIndex = skipDescriptors(text, end);
    while (text[end - 1] === ',') end--;
    spans.push({ url: text.slice(start, end), start, end });
  }
  return spans;
}

function skipDescriptors(text: string, from: number): number {
  DESCRIPTOR_END.lastIndex = from;
  let found = DESCRIPTOR_END.exec(text);
  while (found !== null && found[0] !== ',') found = DESCRIPTOR_END.exec(text);
  return found?.index ?? text.length;
}
