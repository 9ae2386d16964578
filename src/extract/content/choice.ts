// The user's say in what a page's content is.

import { requireLazily } from '../../base/built.ts';
import { messageOf, UsageError } from '../../base/errors.ts';

export interface ContentChoice {
  /** A CSS selector. The content is exactly these elements, whole. */
  content?: string;
  /** A CSS selector. These elements are left out. */
  omit?: string;
}

/** Throws a UsageError if either selector is none, so that a command can refuse it before it reads any page. */
export function checkChoice(choice: ContentChoice): void {
  for (const name of ['content', 'omit'] as const) {
    const css = choice[name];
    if (css === undefined) continue;
    try {
      if (css.trim() === '') throw new Error('it is empty');
      (requireLazily('css-select') as typeof import('css-select')).compile(css);
    } catch (error) {
      throw new UsageError(`--${name} takes a CSS selector, not "${css}": ${messageOf(error)}`);
    }
  }
}
