// The cheap questions that are asked of every page. Most have no business, and nothing else of them is read.
import type { FlatDocument } from '../flat/document.ts';
import { Flag, Tag } from '../flat/names.ts';
import { atEitherEnd, matchesOf } from '../values/matches.ts';
import { flagged, isInCode, runAt } from '../values/nodes.ts';

const IN_JSON = /(?:address|telephone|contactPoint|openingHours\w*)\\?["'&]/i;
const IN_PROPERTY = /address|phone|contactPoint|openingHours/i;
/** Of a page that is a table of numbers, only its first and its last are looked at: a footer comes last. */
const MOST_FROM_EACH_END = 60;

export function hasContactMarkup(document: FlatDocument): boolean {
  const nameOf = (element: number): string =>
    document.attribute(element, 'itemprop') ?? document.attribute(element, 'property') ?? document.attribute(element, 'name') ?? '';
  const isJsonLd = (script: number): boolean => /ld\+json/i.test(document.attribute(script, 'type') ?? '');
  const hasProperty = (element: number): boolean => IN_PROPERTY.test(nameOf(element));
  return (
    document.all(Tag.script).some((script) => isJsonLd(script) && IN_JSON.test(document.sourceOf(script))) ||
    document.all(Tag.meta).some(hasProperty) ||
    flagged(document, Flag.annotated).some(hasProperty)
  );
}

/** The matches of a global pattern in the page's text, but for those in code. */
export function matchesInProse(document: FlatDocument, pattern: RegExp): RegExpExecArray[] {
  const matches = matchesOf(pattern, document.text).filter(({ index }) => !isInCode(document, runAt(document, index)));
  return atEitherEnd(matches, MOST_FROM_EACH_END);
}
