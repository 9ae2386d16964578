// The user's say in what a page's content is.
import { messageOf, UsageError } from '../../base/errors.ts';
import type { FlatDocument, Node } from '../flat/document.ts';
import { parseMarkup } from '../flat/parse.ts';
import { selectElements } from '../flat/select.ts';

export interface ContentChoice {
  /** A CSS selector. The content is exactly these elements, whole. */
  content?: string;
  /** A CSS selector. These elements are left out. */
  omit?: string;
}

/** The outermost elements that one of the choice's selectors matches. */
export function chosenElements(document: FlatDocument, name: keyof ContentChoice, css: string): Node[] {
  try {
    if (css.trim() === '') throw new Error('it is empty');
    const outermost: Node[] = [];
    for (const element of selectElements(document, css))
      if (element >= (document.end[outermost.at(-1) ?? -1] ?? 0)) outermost.push(element);
    return outermost;
  } catch (error) {
    throw new UsageError(`--${name} takes a CSS selector, not "${css}": ${messageOf(error)}`);
  }
}

/** Throws a UsageError if either selector is none, so that a command can refuse it before it reads any page. */
export function checkChoice(choice: ContentChoice): void {
  for (const name of ['content', 'omit'] as const) {
    const css = choice[name];
    if (css !== undefined) chosenElements(parseMarkup(''), name, css);
  }
}
