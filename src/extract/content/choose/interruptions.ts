// What stands amid the content of each kind of page and is not part of it, however much it reads like content.
import { Hint } from '../../flat/hints.ts';
import { Tag } from '../../flat/names.ts';
import type { Line } from './layout.ts';
import { closest, holdsLine, PROSE_LENGTH } from './measures.ts';
import type { Survey } from './survey.ts';
import { Word } from './wording.ts';

const LONGEST_INNOCENT_REPEAT = 100;
/** A box with more of the page's text is not taken at its word. */
const LARGEST_ASIDE = 0.15;
/** The model's word that a line is content outweighs any name. */
const SURE = 0.9;

export function interruptionTest(page: Survey, chances: number[]): (line: Line) => boolean {
  const { document, kind, lines, root, main, core, repeated } = page;
  const isIn = ({ box }: Line, hint: number): boolean =>
    (box.hintsAround & hint) !== 0 &&
    closest(box, (outer) => (outer.hints & hint) !== 0 && outer.length < LARGEST_ASIDE * root.length) !== null;
  const isInFurniture = ({ box }: Line, hint: number): boolean =>
    box.isFurniture && closest(box, (outer) => outer.isFurniture && (outer.hints & hint) !== 0) !== null;
  const isCaption = ({ box, first, limit }: Line): boolean =>
    (document.end[first] === limit && (document.hints[first] & Hint.caption) !== 0) ||
    closest(box, (outer) => (outer.hints & Hint.caption) !== 0 && outer.end - outer.start < 5) !== null;
  const lastOwn = lines.findLastIndex((line) => line.index < main.end && line.length > 0 && !line.box.isFurniture);
  // On a page with little prose, that of its frame can pass for content.
  const isFrame = (line: Line): boolean =>
    (line.length < 2 * PROSE_LENGTH && isInFurniture(line, Hint.navigation)) ||
    (line.index > lastOwn && isInFurniture(line, Hint.footer)) ||
    ((line.wording.kinds & Word.legal) !== 0 && isInFurniture(line, Hint.consent));
  const isBesideBody = (line: Line): boolean => (line.box.isFurniture && !holdsLine(core, line)) || isInFurniture(line, Hint.comments);
  // Forums quote earlier posts, and shops carry one copy for phones and one for desks.
  const isRepeat = (line: Line): boolean => repeated[line.index] > LONGEST_INNOCENT_REPEAT && line.box.tag !== Tag.pre;

  const isDoubtful = (line: Line): boolean => {
    if (kind === 'article') return isBesideBody(line) || isCaption(line);
    if (kind === 'forum') return isFrame(line) || isIn(line, Hint.hidden | Hint.form);
    return isFrame(line) || (kind === 'product' && isIn(line, Hint.review | Hint.media));
  };
  return (line) => ((kind === 'forum' || kind === 'product') && isRepeat(line)) || (chances[line.index] < SURE && isDoubtful(line));
}
