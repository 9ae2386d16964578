// The parts of a page that its own markup calls menus, footers, banners and the like. That is evidence for the model, no more.
import { Hint } from '../../flat/hints.ts';
import { Tag } from '../../flat/names.ts';
import type { Box, Layout, Line } from './layout.ts';
import { groupOf, holds, linkShare, PROSE_LENGTH, proseIn, Sums } from './measures.ts';
import { Word } from './wording.ts';

/** What surrounds the content. */
export const FURNITURE: number =
  Hint.navigation |
  Hint.trail |
  Hint.footer |
  Hint.sidebar |
  Hint.advert |
  Hint.sharing |
  Hint.related |
  Hint.signup |
  Hint.overlay |
  Hint.consent |
  Hint.filter;
/** What stands amid the content and may not be part of it. */
export const ASIDES: number =
  Hint.byline |
  Hint.tags |
  Hint.caption |
  Hint.control |
  Hint.profile |
  Hint.hidden |
  Hint.form |
  Hint.widget |
  Hint.comments |
  Hint.review;

/** An article has at least this much prose between its headline and its comments. */
const SHORTEST_ARTICLE = 200;
/** On a nearly empty page a banner has most of the prose, and is a banner still. */
const LONGEST_BANNER = 300;
const SHORTEST_MISNAMED_BODY = 600;
const NEVER_BODY = Hint.footer | Hint.consent | Hint.comments;

/** Marks those boxes and all inside them. */
export function markFurniture({ root, boxes, lines }: Layout, main: Box): void {
  const prose = new Sums(lines, proseIn);
  const legal = new Sums(lines, (line) => (line.wording.kinds & Word.legal ? 1 : 0));
  const headlines = new Sums(lines, (line) => (line.box.headingLevel === 1 ? 1 : 0));
  const quoted = new Sums(lines, ({ box, length }) => (box.tag === Tag.blockquote || box.parent?.tag === Tag.blockquote ? length : 0));

  const isPageFooter = (box: Box): boolean => (box.hints & Hint.footer) !== 0 && (box.start >= main.end || box.start > lines.length / 2);
  // A wrapper of the whole page may well be called "sidebar-layout".
  const isWrapper = (box: Box): boolean =>
    holds(box, main) ||
    (box.length > LONGEST_BANNER && !isPageFooter(box) && prose.in(box) > (box.length > root.length / 2 ? 0.2 : 0.6) * prose.total);
  const isMasthead = (box: Box): boolean => box.tag === Tag.header && linkShare(box) > 0.5 && headlines.in(box) === 0;
  const isMarked = (box: Box): boolean => isMasthead(box) || ((box.hints & FURNITURE) !== 0 && quoted.in(box) <= box.length / 2);
  // This can be far longer than the content.
  const isConsentForm = (box: Box): boolean =>
    (box.hints & (Hint.consent | Hint.overlay)) !== 0 && box.start > 0 && legal.in(box) > 1 && headlines.in(box) === 0;

  const mark = (body: Box): void => {
    const isNamed = (box: Box): boolean => isMarked(box) && !isWrapper(box) && !holds(box, body);
    for (const box of boxes) {
      box.isFurniture = box.parent !== null && (box.parent.isFurniture || box.tag === Tag.nav || isNamed(box) || isConsentForm(box));
    }
  };
  mark(main);
  const body = misnamedBody(lines);
  if (body) mark(body);
}

/** Where names leave the page next to no paragraphs, the largest run of them is its body, whatever the boxes around it are called. */
function misnamedBody(lines: Line[]): Box | null {
  const runs = new Map<Box, number>();
  let unmarked = 0;
  for (const line of lines) {
    if (proseIn(line) < 2 * PROSE_LENGTH) continue;
    if (!line.box.isFurniture) unmarked += proseIn(line);
    else if (!(line.box.hintsAround & NEVER_BODY) && !(line.wording.kinds & Word.legal))
      runs.set(groupOf(line), (runs.get(groupOf(line)) ?? 0) + proseIn(line));
  }
  let [body, most]: [Box | null, number] = [null, Math.max(SHORTEST_MISNAMED_BODY, 3 * unmarked)];
  for (const [box, prose] of runs) if (prose > most) [body, most] = [box, prose];
  return body;
}

/** Below an article, its readers' comments count too. */
export function markComments({ boxes, lines }: Layout, headline: Line): void {
  const prose = new Sums(lines, proseIn);
  for (const box of boxes) {
    const isCalledSo = (box.hints & (Hint.comments | Hint.body)) === Hint.comments;
    box.isFurniture ||=
      (box.parent?.isFurniture ?? false) || (isCalledSo && prose.between(headline.index + 1, box.start) > SHORTEST_ARTICLE);
  }
}
