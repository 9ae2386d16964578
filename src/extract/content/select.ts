// Chooses the lines that are the page's main content. A model judges each line; the rules here then make a whole of its choices.
import { ASIDES } from './hints.ts';
import { interruptionTest } from './interruptions.ts';
import { type Box, closest, isBox, isHeading, type Line } from './layout.ts';
import { groupOf, linkShare, rangeSums, widen } from './measures.ts';
import type { Kind, Survey } from './survey.ts';
import { isDataTable } from './table.ts';

/** The chance that a line needs. An article is wanted clean; other pages are wanted whole. */
const BAR: Record<Kind, number> = { article: 0.62, forum: 0.55, product: 0.45, other: 0.45 };
/** What lies outside an article's body is seldom part of it. */
const BAR_OUTSIDE_BODY = 0.8;
const SHORT_PAGE_LINES = 30;
const MOSTLY = 0.85;

/** For each line, whether it is content. */
type Choice = boolean[];

const isSetApart = (page: Survey, box: Box): boolean => page.furniture.has(box) || box.hints.some((hint) => ASIDES.includes(hint));
const isList = (box: Box): boolean => /^[uod]l$/.test(box.element.name);

function keptShares({ lines }: Survey, kept: Choice): (box: Box) => number {
  const keptLength = rangeSums(lines.map((line) => (kept[line.index] ? line.length : 0)));
  return (box) => keptLength(box.start, box.end) / (box.length || 1);
}

/** The F1 score to be expected from the best cut through the lines, if the model's chances are right. */
function confidence(lines: Line[], chances: number[]): number {
  const expected = lines.reduce((sum, line) => sum + chances[line.index] * line.length, 0);
  let [right, taken, best] = [0, 0, 0];
  for (const { index, length } of lines.toSorted((a, b) => chances[b.index] - chances[a.index])) {
    right += chances[index] * length;
    taken += length;
    best = Math.max(best, (2 * right) / (taken + expected || 1));
  }
  return best;
}

/** Where the model is sure of no line, as on a page of links, the bar is lowered. */
function likelyLines(page: Survey, chances: number[]): Choice {
  const bar = BAR[page.kind] * confidence(page.lines, chances) ** 1.25;
  const { start, end } = page.core;
  const isBodyClear = page.kind === 'article' && page.lines.slice(start, end).some(({ index }) => chances[index] > BAR_OUTSIDE_BODY);
  const barAt = (index: number): number => (isBodyClear && (index < start || index >= end) ? BAR_OUTSIDE_BODY : bar);
  return page.lines.map(({ index, length }) => length > 0 && chances[index] > barAt(index));
}

/** A page with only a few lines outside its furniture leaves nothing to choose between. */
function keepShortPage(page: Survey, kept: Choice): void {
  const own = page.lines.slice(page.main.start, page.main.end).filter((line) => line.length > 0 && !page.furniture.has(line.box));
  if (own.length > SHORT_PAGE_LINES) return;
  for (const line of own) kept[line.index] ||= !closest(line.box, (box) => box.length < page.main.length / 2 && isSetApart(page, box));
}

/** In a box that is mostly content, no cell, item or code goes missing from among its fellows. Outside articles, nothing does. */
function fillGaps(page: Survey, kept: Choice): void {
  const share = keptShares(page, kept);
  const visit = (box: Box, amidContent: boolean, inUnit: boolean): void => {
    const isTable = isDataTable(box);
    const isUnit = isTable || box.element.name === 'pre' || isList(box);
    const isAmid = (amidContent && !isSetApart(page, box)) || (box !== page.root && share(box) > MOSTLY);
    const isWhole = (inUnit && !isSetApart(page, box)) || (isUnit && (share(box) > 0.5 || (isAmid && linkShare(box) < 0.5)));
    for (const part of isWhole && isTable ? page.lines.slice(box.start, box.end) : box.parts) {
      if (isBox(part)) visit(part, isAmid, isWhole);
      else if (part.length > 0 && (isWhole || (isAmid && page.kind !== 'article'))) kept[part.index] = true;
    }
  };
  visit(page.root, false, false);
}

/** A heading or a term goes with the text below it. */
function keepHeadings({ lines, furniture, headline }: Survey, kept: Choice): void {
  let below: Line | undefined;
  for (const line of lines.slice(headline?.index).toReversed()) {
    if (line.length === 0) continue;
    const introduces = below && kept[below.index] && (!furniture.has(line.box) || furniture.has(below.box));
    if (introduces && closest(line.box, (box) => isHeading(box) || box.element.name === 'dt')) kept[line.index] = true;
    below = line;
  }
}

function dropInterruptions(page: Survey, kept: Choice): void {
  const chosen = page.lines.filter((line) => kept[line.index]);
  const unwanted = chosen.filter(interruptionTest(page));
  if (unwanted.length < chosen.length) for (const line of unwanted) kept[line.index] = false;
}

/** A picture on a line of its own goes with the text around it. */
function keepPictures(page: Survey, kept: Choice): void {
  const share = keptShares(page, kept);
  const isDecoration = (box: Box): boolean => isSetApart(page, box) && share(box) < 0.5 && !box.hints.includes('caption');
  for (const line of page.lines.slice(page.headline?.index)) {
    if (line.length > 0 || closest(line.box, isDecoration)) continue;
    const group = closest(groupOf(line), (box) => box.length > 0) ?? page.root;
    const isFigure = group.end - group.start < 5;
    kept[line.index] = page.root.length === 0 || share(group) > 0.5 || (isFigure && share(widen(group)) > 0.5);
  }
}

/** `chances` holds the model's judgement of each line. A page with any text keeps some. */
export function selectLines(page: Survey, chances: number[]): Line[] {
  const kept = likelyLines(page, chances);
  if (page.kind !== 'article') keepShortPage(page, kept);
  fillGaps(page, kept);
  keepHeadings(page, kept);
  dropInterruptions(page, kept);
  if (page.headline && !page.furniture.has(page.headline.box)) kept[page.headline.index] = true;
  keepPictures(page, kept);
  return page.lines.filter((line) => kept[line.index]);
}
