import { DraglineError } from '../base/errors.ts';
import type { Facts } from '../scan/document.ts';

/** The browser does not start. No page is to blame, and none would fare better. */
export class NoBrowser extends DraglineError {}

/** An empty shell has a few words all the same: a spinner's label, a cookie notice, a plea to turn on JavaScript. */
const FEW_WORDS = 50;

export function needsBrowser(facts: Facts): boolean {
  return facts.format === 'html' && facts.scripts > 0 && (facts.text?.words ?? 0) < FEW_WORDS;
}
