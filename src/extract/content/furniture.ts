// The parts of a page that its own markup calls menus, footers, banners and the like.
import { FURNITURE } from './hints.ts';
import { type Box, isHeading, type Layout, type Line } from './layout.ts';
import { linkShare, proseIn, rangeSums } from './measures.ts';

/** An article has at least this much prose between its headline and its comments. */
const SHORTEST_ARTICLE = 200;
/** On a nearly empty page a banner has most of the prose, and is a banner still. */
const LONGEST_BANNER = 300;

/** The marked boxes and all inside them. Given an article's headline, its readers' comments count too. */
export function findFurniture({ root, boxes, lines }: Layout, main: Box, articleHeadline: Line | null): Set<Box> {
  const within = (measure: (line: Line) => number | boolean): ((range: { start: number; end: number }) => number) => {
    const sum = rangeSums(lines.map((line) => Number(measure(line))));
    return ({ start, end }) => sum(start, end);
  };
  const prose = within(proseIn);
  const cookies = within((line) => /cookie/i.test(line.text));
  const headlines = within((line) => line.box.element.name === 'h1');
  const headings = within((line) => isHeading(line.box));
  const quoted = within((line) => [line.box, line.box.parent].some((box) => box?.element.name === 'blockquote') && line.length);

  const isPageFooter = (box: Box): boolean => box.hints.includes('footer') && (box.start >= main.end || box.start > lines.length / 2);
  // A wrapper of the whole page may well be called "sidebar-layout".
  const isWrapper = (box: Box): boolean =>
    (box.start <= main.start && box.end >= main.end) ||
    (box.length > LONGEST_BANNER && !isPageFooter(box) && prose(box) > (box.length > root.length / 2 ? 0.2 : 0.6) * prose(root));
  const isMasthead = (box: Box): boolean => box.element.name === 'header' && linkShare(box) > 0.5 && headings(box) === 0;
  const isMarked = (box: Box): boolean =>
    isMasthead(box) || (box.hints.some((hint) => FURNITURE.includes(hint)) && quoted(box) <= box.length / 2);
  // These two can be far longer than the content.
  const isConsentForm = (box: Box): boolean =>
    (box.hints.includes('consent') || box.hints.includes('overlay')) && box.start > 0 && cookies(box) > 1 && headlines(box) === 0;
  const isComments = (box: Box): boolean =>
    articleHeadline !== null &&
    box.hints.includes('comments') &&
    !box.hints.includes('body') &&
    prose({ start: articleHeadline.index + 1, end: box.start }) > SHORTEST_ARTICLE;

  const furniture = new Set<Box>();
  for (const box of boxes) {
    const isInside = box.parent !== null && furniture.has(box.parent);
    if (isInside || box.element.name === 'nav' || (isMarked(box) && !isWrapper(box)) || isConsentForm(box) || isComments(box))
      furniture.add(box);
  }
  return furniture;
}
