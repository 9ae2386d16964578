// The content of a plain document: the one box that holds it, whole, less the frame that reaches into that box.
import { Hint } from '../../flat/hints.ts';
import { Tag } from '../../flat/names.ts';
import type { Box, Line } from './layout.ts';
import { closest, groupOf, holdsLine, linkShare, PROSE_LENGTH, Sums } from './measures.ts';
import type { Survey } from './survey.ts';
import type { SiteTemplate } from './template.ts';
import { Word } from './wording.ts';

const LIKELY = 0.5;
/** What the first and last lines need, in a container of their own and in one that holds the page's frame too. */
const BAR_AT_EDGE = 0.04;
const BAR_AT_OPEN_EDGE = 0.25;
/** Amid a plain document, a list of sponsors is as likely its subject as an advertisement. */
const BAR_FOR_SPONSORS = 0.25;
const LEAST_SHARE_IN_MAIN = 0.25;
const MOSTLY_LINKS = 0.4;
const FOOTER_WORDS = Word.legal | Word.credit | Word.appeal;
const FOOTER_HINTS = Hint.footer | Hint.byline | Hint.navigation | Hint.form | Hint.hidden;

/** The innermost box that holds these lines. */
export function containerOf(page: Survey, lines: Line[]): Box {
  const last = lines[lines.length - 1];
  return closest(lines[0].box, (box) => holdsLine(box, last)) ?? page.root;
}

/** The lines that the container is found by: those that are likely, or else all that are the page's own. */
function anchorLines({ lines, headline }: Survey, main: Box, chances: number[], template?: SiteTemplate): Line[] {
  const texts = lines.slice(main.start, main.end).filter((line) => line.length > 0);
  const unrepeated = texts.filter((line) => !template?.repeats(line));
  // Pages that differ only in their headings are copies, and what they repeat is their content.
  const own = unrepeated.some((line) => line.box.headingLevel === 0 && !line.box.isFurniture) ? unrepeated : texts;
  const likely = own.filter((line) => chances[line.index] > LIKELY || (line === headline && !line.box.isFurniture));
  const hasBody = likely.some((line) => line.box.headingLevel === 0);
  const unframed = own.filter((line) => !line.box.isFurniture);
  const unlisted = unframed.filter((line) => !(line.box.hintsAround & Hint.contents));
  const choices = [
    hasBody ? likely : [],
    unlisted.length > 1 ? unlisted : [],
    unframed,
    texts.filter((line) => !line.box.isFurniture),
    texts,
  ];
  return choices.find((choice) => choice.length > 0) ?? [];
}

/** The model doubts a page's last example or result too. A footer has links, a date or the words of one. */
function readsLikeFooter({ document }: Survey, line: Line): boolean {
  const { box, first, length, linkLength, wording } = line;
  if (box.tag === Tag.pre) return false;
  const followsRule = document.tag[first - 1] === Tag.hr || document.tag[box.node - 1] === Tag.hr;
  const points = length < 2 * PROSE_LENGTH ? linkLength > 0 || (wording.kinds & Word.pointer) !== 0 : linkShare(line) > MOSTLY_LINKS;
  return points || followsRule || wording.hasYear || (wording.kinds & FOOTER_WORDS) !== 0 || (box.hintsAround & FOOTER_HINTS) !== 0;
}

/** The line is the text below a heading, or one more of a kind in a box of their own. */
function continues(before: Line, line: Line, container: Box): boolean {
  if (before.box.headingLevel > 0 && line.box.headingLevel === 0 && linkShare(line) <= MOSTLY_LINKS) return true;
  const group = groupOf(line);
  const isAlike = line.length > 0 && line.box.kind === before.box.kind && !line.wording.hasYear;
  return isAlike && group.depth > container.depth && holdsLine(group, before);
}

/** Content that starts without a heading takes the one just above it, which may stand outside its box. */
function keepTitle({ document, lines }: Survey, kept: boolean[], template?: SiteTemplate): void {
  const first = kept.indexOf(true);
  if (first < 1 || lines[first].box.headingLevel > 0) return;
  const above = lines[first - 1];
  const leadsToContents = (link: number): boolean => document.attribute(link, 'href')?.includes('#') ?? true;
  const isOwnWords = linkShare(above) <= MOSTLY_LINKS || document.all(Tag.a, above.box.node).every(leadsToContents);
  kept[above.index] = above.box.headingLevel > 0 && !above.box.isFurniture && isOwnWords && !template?.repeats(above);
}

export function wholeContainer(page: Survey, chances: number[], template?: SiteTemplate): boolean[] {
  const { lines, boxes, root, headline } = page;
  const expected = new Sums(lines, (line) => chances[line.index] * line.length);
  const code = new Sums(lines, (line) => Number(line.box.tag === Tag.pre));
  // Some pages call only their opening `main`.
  const main = expected.in(page.main) >= LEAST_SHARE_IN_MAIN * expected.total ? page.main : root;
  const anchors = anchorLines(page, main, chances, template);
  if (anchors.length === 0) return lines.map((line) => holdsLine(main, line));
  const container = main === root ? containerOf(page, anchors) : main;
  const [first, last] = [anchors[0].index, anchors[anchors.length - 1].index];
  const below = anchors.filter((line) => line !== headline);
  const body = below.length > 0 ? containerOf(page, below) : container;
  const kept = lines.map((line) => holdsLine(container, line));

  // A name alone makes no frame: the box must also be mostly links or lie at an edge, and the model must agree.
  const isFrame = (box: Box): boolean => {
    const isAtEdge = box.end <= first || box.start > last;
    const isNamed =
      box.isFurniture || (box.hints & (Hint.header | Hint.contents) && box.end <= Math.max(body.start, headline?.index ?? first));
    const isAtOpenEdge = isAtEdge && main === root && code.in(box) === 0;
    const looksSo =
      linkShare(box) > MOSTLY_LINKS || box.tag === Tag.nav || isAtOpenEdge || (isAtEdge && box.hints & (Hint.footer | Hint.overlay));
    const mayInterrupt = isAtEdge || box.start < body.start || box.hints & (Hint.navigation | Hint.trail | Hint.advert | Hint.sharing);
    const isAmidBody = !isAtEdge && box.start >= body.start;
    const isRejected = expected.in(box) <= (isAmidBody && box.hints & Hint.advert ? BAR_FOR_SPONSORS : LIKELY) * box.length;
    return Boolean(isNamed && looksSo && mayInterrupt) && isRejected && !(box.start <= first && box.end > last);
  };
  let framedUntil = 0;
  let holdsFrame = container === root;
  for (const box of boxes) {
    if (box.start < framedUntil || box.depth <= container.depth || !kept[box.start] || !isFrame(box)) continue;
    kept.fill(false, box.start, box.end);
    framedUntil = box.end;
    holdsFrame ||= container !== main && box.parent === container;
  }

  if (headline && headline.index === first) kept[first] = true;

  const isStray = (line: Line): boolean => {
    if (template?.repeats(line) && (holdsFrame || linkShare(line) > MOSTLY_LINKS) && line.box.headingLevel === 0) return true;
    const isSuspect = holdsFrame || (line.index < first && linkShare(line) > MOSTLY_LINKS);
    const isOpen = holdsFrame && (line.index < first || readsLikeFooter(page, line));
    return isSuspect && chances[line.index] < (isOpen ? BAR_AT_OPEN_EDGE : BAR_AT_EDGE);
  };
  for (let i = container.start; i < first && (!kept[i] || lines[i].length === 0 || isStray(lines[i])); i++) kept[i] = false;
  let end = container.end;
  while (end - 1 > last && (!kept[end - 1] || lines[end - 1].length === 0 || isStray(lines[end - 1]))) end--;
  while (end < container.end && kept[end] && continues(lines[end - 1], lines[end], container)) end++;
  // A picture just after the last line goes with it.
  while (end < container.end && lines[end].length === 0 && lines[end].linkLength === 0 && (!holdsFrame || end === last + 1)) end++;
  kept.fill(false, end, container.end);
  keepTitle(page, kept, template);
  return kept;
}
