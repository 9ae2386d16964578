// Rules that make wholes of the lines that the model chose: no table, list, code, heading or picture is torn from its text.

import type { FlatDocument } from '../../flat/document.ts';
import { Hint } from '../../flat/hints.ts';
import { Flag, Tag, tagSet } from '../../flat/names.ts';
import { alertOf } from '../read/alerts.ts';
import { Mark, Marks } from '../read/marks.ts';
import { tableKind } from '../read/tables.ts';
import { labelsByPanel } from '../read/tabs.ts';
import { FURNITURE } from './furniture.ts';
import type { Box, Line } from './layout.ts';
import { type Choice, isSetApart } from './likely.ts';
import { closest, groupOf, holds, linkShare, PROSE_LENGTH, Sums, widen } from './measures.ts';
import type { Survey } from './survey.ts';
import { Word } from './wording.ts';

const LISTS = tagSet('ul ol dl');
const CAPTIONS = tagSet('caption figcaption');
const TRAPPINGS = tagSet('aside button dialog footer form iframe img input ins nav script');
const STRUCTURE = Mark.tabSet | Mark.tabList | Mark.tabPanel | Mark.formula | Mark.codeBlock | Mark.footnote;
const MOSTLY = 0.85;
/** The chance that a line needs to fill a gap, and that a heading such as "More on this" needs. */
const BAR_IN_GAP = 0.15;
const BAR_FOR_EXTRAS = 0.3;
const MOST_LINKS_IN_MISNAMED = 0.15;
const MOST_LINKS_IN_QUOTATION = 0.8;
const LEAST_OF_QUOTATION = 0.3;
const LINES_IN_FIGURE = 5;
const BOXES_IN_TABS = 2000;

const keptLengths = ({ lines }: Survey, kept: Choice): Sums => new Sums(lines, (line) => (kept[line.index] ? line.length : 0));

function keptShares(page: Survey, kept: Choice): (box: Box) => number {
  const keptLength = keptLengths(page, kept);
  return (box) => keptLength.in(box) / (box.length || 1);
}

function hasStructure(document: FlatDocument, { tag, node }: Box, marks: number): boolean {
  if (tag === Tag.pre || document.flags[node] & Flag.keepsSpaces || marks & STRUCTURE) return true;
  return (marks & (Mark.alertFamily | Mark.alertKind)) !== 0 && alertOf(document, node, marks) !== null;
}

/** Amid the content, no cell, item or code goes missing from among its fellows. Outside articles, hardly anything does. */
export function fillGaps(page: Survey, chances: number[], kept: Choice): void {
  const { document, boxes, lines, kind, core } = page;
  const keptLength = keptLengths(page, kept);
  const marks = new Marks(document);
  const [first, last] = [kept.indexOf(true), kept.lastIndexOf(true)];
  const isAmongContent = (box: Box): boolean => {
    // All that a figure has beside its table or code is a caption, which the model rejects.
    const inner = widen(box).tag === Tag.figure ? widen(box) : box;
    const outer = widen(inner);
    return keptLength.in(outer) - keptLength.in(inner) > (outer.length - inner.length) / 2;
  };
  const amid: boolean[] = [];
  const whole: boolean[] = [];
  for (const box of boxes) {
    const outer = box.parent?.index ?? -1;
    const share = keptLength.in(box) / (box.length || 1);
    const isNear = (box.end >= first && box.start <= last + 1) || (holds(core, box) && keptLength.in(core) > 0);
    const isStructure = isNear && hasStructure(document, box, marks.of(box.node));
    const isApart = isSetApart(box) && !isStructure;
    const isAmid = (outer >= 0 && amid[outer] && !isApart) || (outer >= 0 && share > MOSTLY);
    const isTable = isNear && box.tag === Tag.table && tableKind(document, box.node) !== 'layout';
    const isList = isNear && LISTS[box.tag] === 1;
    // A list of links may be a menu. A table with a header, or code, is none.
    const isTelling = isStructure || (isTable && document.all(Tag.th, box.node).length > 0);
    const isBetween = box.start > first && box.end <= last;
    const isCodeBetween = box.tag === Tag.pre && isBetween && !box.isFurniture && !(box.hintsAround & Hint.hidden);
    const fitsIn = (): boolean =>
      isAmid || isCodeBetween || ((isBetween || isTelling) && !box.isFurniture && !isApart && isAmongContent(box));
    const isWanted = (isStructure || isTable || isList) && (share > 0.5 || ((isTelling || linkShare(box) < 0.5) && fitsIn()));
    // A quotation's source and its short lines, such as an embedded post's, say little alone.
    const isInBody = (): boolean => isBetween && holds(core, box) && linkShare(box) < MOST_LINKS_IN_QUOTATION && !box.isFurniture;
    const isQuotation = box.tag === Tag.blockquote && kind === 'article' && (share > LEAST_OF_QUOTATION || isInBody());
    if ((isWanted && !isList) || isQuotation) kept.fill(true, box.start, box.end);
    amid.push(isAmid);
    whole.push((outer >= 0 && whole[outer] && !isApart) || (isWanted && isList));
  }
  for (const { index, box, length } of lines) {
    const fillsGap = amid[box.index] && kind !== 'article' && chances[index] > BAR_IN_GAP;
    kept[index] ||= length > 0 && (whole[box.index] || fillsGap);
  }
}

/** A heading or a term goes with the text below it. */
export function keepHeadings({ lines, headline }: Survey, chances: number[], kept: Choice): void {
  let below: Line | undefined;
  for (let i = lines.length - 1; i >= (headline?.index ?? 0); i--) {
    const { box, length, wording } = lines[i];
    if (length === 0) continue;
    const isHeading = box.headingLevel > 0 || box.tag === Tag.dt || box.tag === Tag.summary;
    const introduces = below && kept[below.index] && (!box.isFurniture || below.box.isFurniture);
    if (isHeading && introduces && (chances[i] > BAR_FOR_EXTRAS || !(wording.kinds & Word.extras))) kept[i] = true;
    below = lines[i];
  }
}

/** A section that is one plain line, such as "None.", is not emptied. */
export function keepShortSections({ lines }: Survey, kept: Choice): void {
  const isKeptHeading = (index: number): boolean => kept[index] && lines[index].box.headingLevel > 0;
  for (const { index, box, linkLength } of lines.slice(1, -1)) {
    kept[index] ||= isKeptHeading(index - 1) && isKeptHeading(index + 1) && linkLength === 0 && !isSetApart(box);
  }
}

/** Amid the content, a box is not dropped for its name alone: it needs links, controls or words that bear the name out. */
export function keepMisnamed(page: Survey, kept: Choice): void {
  const { document, boxes, lines } = page;
  const keptLength = keptLengths(page, kept);
  const isBorneOut = (box: Box): boolean =>
    linkShare(box) > MOST_LINKS_IN_MISNAMED ||
    document.tag.subarray(box.node, document.end[box.node]).some((tag) => TRAPPINGS[tag]) ||
    lines.slice(box.start, box.end).some((line) => line.wording.kinds & (Word.appeal | Word.credit) || line.box.hintsAround & Hint.hidden);
  const isWritten = (box: Box): boolean => box.length >= PROSE_LENGTH || lines[box.start].box.headingLevel > 0;
  const isInFlow = (box: Box, outer: Box): boolean =>
    !outer.isFurniture && keptLength.between(outer.start, box.start) > 0 && keptLength.between(box.end, outer.end) > 0;
  for (const box of boxes) {
    const isNamed = (box.hints & (FURNITURE | Hint.comments)) !== 0;
    if (isNamed && isInFlow(box, widen(box)) && isWritten(box) && !isBorneOut(box)) kept.fill(true, box.start, box.end);
  }
}

/** A picture or a formula on a line of its own goes with the text around it. */
export function keepPictures(page: Survey, kept: Choice): void {
  const share = keptShares(page, kept);
  const isDecoration = (box: Box): boolean => isSetApart(box) && share(box) < 0.5 && !(box.hints & Hint.caption) && !holds(box, page.core);
  for (const line of page.lines.slice(page.headline?.index)) {
    if (line.length > 0 || closest(line.box, isDecoration)) continue;
    const group = closest(groupOf(line), (box) => box.length > 0) ?? page.root;
    const isFigure = group.end - group.start < LINES_IN_FIGURE;
    kept[line.index] ||= page.root.length === 0 || share(group) > 0.5 || (isFigure && share(widen(group)) > 0.5);
  }
}

/** A `figcaption` or a `caption` goes with the picture, table or code that it is for. */
export function keepTaggedCaptions({ boxes }: Survey, kept: Choice): void {
  for (const { tag, parent, start, end } of boxes) {
    if (!CAPTIONS[tag] || parent === null) continue;
    const isForKept = (start > parent.start && kept[start - 1]) || (end < parent.end && kept[end]);
    if (isForKept) kept.fill(true, start, end);
  }
}

/** The lines that are not kept, and are the captions of pictures that are. */
export function captionsOf({ lines }: Survey, kept: Choice): Line[] {
  const showsPicture = (figure: Box): boolean =>
    lines.slice(figure.start, figure.end).some((line) => line.length === 0 && kept[line.index]);
  return lines.filter((line) => {
    const caption =
      line.box.hintsAround & Hint.caption && !kept[line.index] ? closest(line.box, (box) => (box.hints & Hint.caption) !== 0) : null;
    return (
      caption && line.length > 0 && [caption, widen(caption)].some((box) => box.end - box.start < LINES_IN_FIGURE && showsPicture(box))
    );
  });
}

/** Tabs are one thing: if a panel is content, so are the hidden ones and their labels. */
export function keepTabs({ document, boxes }: Survey, kept: Choice): void {
  const marks = new Marks(document);
  for (const list of boxes) {
    const labels = marks.has(list.node, Mark.tabList) ? labelsByPanel(document, marks, list.node) : null;
    const panels = labels ? boxes.slice(list.index, list.index + BOXES_IN_TABS).filter((box) => labels.has(box.node)) : [];
    const isContent = (panel: Box): boolean => !kept.slice(panel.start, panel.end).includes(false);
    if (panels.some(isContent)) for (const box of [list, ...panels]) kept.fill(true, box.start, box.end);
  }
}
