// What stands amid the content of each kind of page and is not part of it, however much it reads like content.
import { PHRASES } from './features.ts';
import type { Hint } from './hints.ts';
import { closest, isHeading, type Line } from './layout.ts';
import { linkShare, PROSE_LENGTH } from './measures.ts';
import type { Kind, Survey } from './survey.ts';

const LONGEST_INNOCENT_REPEAT = 100;
/** A box with more of the page's text is not taken at its word. */
const LARGEST_ASIDE = 0.15;

export function interruptionTest({ kind, lines, root, main, core, furniture, repeated }: Survey): (line: Line) => boolean {
  const isIn = (line: Line, hint: Hint): boolean =>
    closest(line.box, (box) => box.hints.includes(hint) && box.length < LARGEST_ASIDE * root.length) !== null;
  const isCaption = ({ box, runs }: Line): boolean =>
    closest(box, (outer) => outer.hints.includes('caption') && outer.end - outer.start < 5) !== null ||
    runs.every((run) => run.style.hints.includes('caption'));
  const isTeaser = (line: Line): boolean =>
    PHRASES.teaser.test(line.text) && (linkShare(line) > 0.5 || line.length < 20) && !isHeading(line.box);
  const isInFurniture = (line: Line, hint: Hint): boolean =>
    closest(line.box, (box) => furniture.has(box) && box.hints.includes(hint)) !== null;
  const lastOwn = lines.findLastIndex((line) => line.index < main.end && line.length > 0 && !furniture.has(line.box));
  // On a page with little prose, that of its frame can pass for content.
  const isFrame = (line: Line): boolean =>
    (line.length < 2 * PROSE_LENGTH && isInFurniture(line, 'navigation')) ||
    (line.index > lastOwn && isInFurniture(line, 'footer')) ||
    (isInFurniture(line, 'consent') && /cookie/i.test(line.text));
  const isBesideBody = (line: Line): boolean =>
    (furniture.has(line.box) && (line.index < core.start || line.index >= core.end)) || isInFurniture(line, 'comments');
  // Forums quote earlier posts, and shops carry one copy for phones and one for desks.
  const isRepeat = (line: Line): boolean => repeated[line.index] > LONGEST_INNOCENT_REPEAT && line.box.element.name !== 'pre';

  const tests: Record<Kind, (line: Line) => boolean> = {
    article: (line) => isBesideBody(line) || isCaption(line) || isTeaser(line),
    forum: (line) => isFrame(line) || isRepeat(line) || isIn(line, 'hidden') || isIn(line, 'form'),
    product: (line) => isFrame(line) || isRepeat(line) || isIn(line, 'review') || isIn(line, 'media'),
    other: isFrame,
  };
  return tests[kind];
}
