// Makes a whole of the model's judgements of a page's lines.
import { Hint } from '../../flat/hints.ts';
import { Tag, tagSet } from '../../flat/names.ts';
import { Mark, Marks } from '../read/marks.ts';
import { tableKind } from '../read/tables.ts';
import { labelsByPanel } from '../read/tabs.ts';
import { containerOf, wholeContainer } from './containers.ts';
import { ASIDES, FURNITURE } from './furniture.ts';
import { interruptionTest } from './interruptions.ts';
import type { Box, Line } from './layout.ts';
import { closest, groupOf, holds, holdsLine, linkShare, PROSE_LENGTH, Sums, widen } from './measures.ts';
import type { Survey } from './survey.ts';
import type { SiteTemplate } from './template.ts';
import { Word } from './wording.ts';

/** The chance that a line needs. An article is wanted clean; other pages are wanted whole. */
export const TUNE = { article: 0.5, forum: 0.5, product: 0.42, other: 0.42, manual: 0.4, outside: 0.7, mostly: 0.85, power: 1, short: 30 };
const LISTS = tagSet('ul ol dl');
const TRAPPINGS = tagSet('aside button dialog footer form iframe img input ins nav script');
const MOST_LINKS_IN_MISNAMED = 0.15;
const BOXES_IN_TABS = 2000;
const STRUCTURE = Mark.tabList | Mark.tabPanel | Mark.alertFamily | Mark.formula | Mark.codeBlock | Mark.footnote;

/** For each line, whether it is content. */
type Choice = boolean[];

const isSetApart = (box: Box): boolean => box.isFurniture || (box.hints & ASIDES) !== 0;

function keptShares({ lines }: Survey, kept: Choice): (box: Box) => number {
  const keptLength = new Sums(lines, (line) => (kept[line.index] ? line.length : 0));
  return (box) => keptLength.in(box) / (box.length || 1);
}

/** The F1 score to be expected from the best cut through the lines, if the model's chances are right. */
function confidence(lines: Line[], chances: number[]): number {
  const STEPS = 20;
  const [lengths, right] = [new Array<number>(STEPS + 1).fill(0), new Array<number>(STEPS + 1).fill(0)];
  let expected = 0;
  for (const { index, length } of lines) {
    const step = Math.floor(chances[index] * STEPS);
    lengths[step] += length;
    right[step] += chances[index] * length;
    expected += chances[index] * length;
  }
  let [taken, found, best] = [0, 0, 0];
  for (let step = STEPS; step >= 0; step--) {
    taken += lengths[step];
    found += right[step];
    best = Math.max(best, (2 * found) / (taken + expected || 1));
  }
  return best;
}

/** Where the model is sure of no line, as on a page of links, the bar is lowered. */
function likelyLines({ lines, kind, core }: Survey, chances: number[]): Choice {
  const bar = TUNE[kind] * confidence(lines, chances) ** TUNE.power;
  const isBodyClear = kind === 'article' && lines.slice(core.start, core.end).some(({ index }) => chances[index] > TUNE.outside);
  return lines.map((line) => line.length > 0 && chances[line.index] > (isBodyClear && !holdsLine(core, line) ? TUNE.outside : bar));
}

/** A page with only a few lines outside its furniture leaves nothing to choose between. */
function keepShortPage({ lines, main }: Survey, kept: Choice): void {
  const own = lines.slice(main.start, main.end).filter((line) => line.length > 0 && !line.box.isFurniture);
  if (own.length > TUNE.short) return;
  for (const line of own) kept[line.index] ||= !closest(line.box, (box) => box.length < main.length / 2 && isSetApart(box));
}

/** Amid the content, no cell, item or code goes missing from among its fellows. Outside articles, nothing does. */
function fillGaps(page: Survey, kept: Choice): void {
  const { document, boxes, lines, kind } = page;
  const share = keptShares(page, kept);
  const marks = new Marks(document);
  const [first, last] = [kept.indexOf(true), kept.lastIndexOf(true)];
  const amid: boolean[] = [];
  const whole: boolean[] = [];
  for (const box of boxes) {
    const outer = box.parent?.index ?? -1;
    const isNear = box.end >= first && box.start <= last + 1;
    const isStructure = isNear && (box.tag === Tag.pre || marks.has(box.node, STRUCTURE));
    const isApart = isSetApart(box) && !isStructure;
    const isAmid = (outer >= 0 && amid[outer] && !isApart) || (box.parent !== null && share(box) > TUNE.mostly);
    const isBetween = box.start > first && box.end <= last && share(widen(box)) > 0.5 && !isApart;
    const isWanted = isNear && (share(box) > 0.5 || ((isAmid || isBetween) && (linkShare(box) < 0.5 || isStructure)));
    const isTable = isWanted && box.tag === Tag.table && tableKind(document, box.node) !== 'layout';
    if (isTable || (isWanted && isStructure)) kept.fill(true, box.start, box.end);
    amid.push(isAmid);
    whole.push((outer >= 0 && whole[outer] && !isApart) || (isWanted && LISTS[box.tag] === 1));
  }
  for (const { index, box, length } of lines) kept[index] ||= length > 0 && (whole[box.index] || (amid[box.index] && kind !== 'article'));
}

/** A heading or a term goes with the text below it. */
function keepHeadings({ lines, headline }: Survey, kept: Choice): void {
  let below: Line | undefined;
  for (let i = lines.length - 1; i >= (headline?.index ?? 0); i--) {
    const { box, length } = lines[i];
    if (length === 0) continue;
    const introduces = below && kept[below.index] && (!box.isFurniture || below.box.isFurniture);
    if (introduces && (box.headingLevel > 0 || box.tag === Tag.dt || box.tag === Tag.summary)) kept[i] = true;
    below = lines[i];
  }
}

function dropInterruptions(page: Survey, chances: number[], kept: Choice): void {
  const chosen = page.lines.filter((line) => kept[line.index]);
  const unwanted = chosen.filter(interruptionTest(page, chances));
  if (unwanted.length < chosen.length) for (const line of unwanted) kept[line.index] = false;
}

/** Amid the content, a box is not dropped for its name alone: it needs links, controls or words that bear the name out. */
function keepMisnamed(page: Survey, kept: Choice): void {
  const { document, boxes, lines } = page;
  const [first, last] = [kept.indexOf(true), kept.lastIndexOf(true)];
  const isBorneOut = (box: Box): boolean =>
    linkShare(box) > MOST_LINKS_IN_MISNAMED ||
    document.tag.subarray(box.node, document.end[box.node]).some((tag) => TRAPPINGS[tag]) ||
    lines.slice(box.start, box.end).some((line) => line.wording.kinds & (Word.appeal | Word.credit) || line.box.hintsAround & Hint.hidden);
  const isWritten = (box: Box): boolean => box.length >= PROSE_LENGTH || lines[box.start].box.headingLevel > 0;
  for (const box of boxes) {
    const isAmid = box.start > first && box.end <= last && kept[box.start - 1] && !kept[box.start];
    const isCandidate = isAmid && box.hints & (FURNITURE | Hint.comments) && box.parent && holdsLine(box.parent, lines[box.start - 1]);
    const isInFlow = isCandidate && kept.indexOf(true, box.end) < (box.parent?.end ?? 0);
    if (isInFlow && isWritten(box) && !isBorneOut(box)) kept.fill(true, box.start, box.end);
  }
}

/** What the site repeats goes if it lies outside the box of the page's own text. Within that, it is content that pages share. */
function dropTemplate(page: Survey, template: SiteTemplate, kept: Choice): void {
  const isOwn = (line: Line): boolean => line.length > 0 && !template.repeats(line);
  let own = page.lines.filter((line) => kept[line.index] && isOwn(line));
  // Beside a long notice that every page has, the model may pass over the little that is the page's own.
  if (own.every((line) => line.box.headingLevel > 0)) own = page.lines.filter((line) => isOwn(line) && !line.box.isFurniture);
  if (own.every((line) => line.box.headingLevel > 0)) return;
  for (const line of own) kept[line.index] = true;
  const container = containerOf(page, own);
  const [start, end] = container === page.root ? [own[0].index, own[own.length - 1].index + 1] : [container.start, container.end];
  for (const line of page.lines)
    if (line.index < start || line.index >= end || (line.box.isFurniture && !isOwn(line))) kept[line.index] = false;
}

/** A picture or a formula on a line of its own goes with the text around it. */
function keepPictures(page: Survey, kept: Choice): void {
  const share = keptShares(page, kept);
  const isDecoration = (box: Box): boolean => isSetApart(box) && share(box) < 0.5 && !(box.hints & Hint.caption) && !holds(box, page.core);
  for (const line of page.lines.slice(page.headline?.index)) {
    if (line.length > 0 || closest(line.box, isDecoration)) continue;
    const group = closest(groupOf(line), (box) => box.length > 0) ?? page.root;
    const isFigure = group.end - group.start < 5;
    kept[line.index] ||= page.root.length === 0 || share(group) > 0.5 || (isFigure && share(widen(group)) > 0.5);
  }
}

/** Tabs are one thing: if a panel is content, so are the hidden ones and their labels. */
function keepTabs({ document, boxes }: Survey, kept: Choice): void {
  const marks = new Marks(document);
  for (const list of boxes) {
    const labels = marks.has(list.node, Mark.tabList) ? labelsByPanel(document, marks, list.node) : null;
    const panels = labels ? boxes.slice(list.index, list.index + BOXES_IN_TABS).filter((box) => labels.has(box.node)) : [];
    const isContent = (panel: Box): boolean => !kept.slice(panel.start, panel.end).includes(false);
    if (panels.some(isContent)) for (const box of [list, ...panels]) kept.fill(true, box.start, box.end);
  }
}

/** `chances` holds the model's judgement of each line. A page with any text keeps some. */
export function selectLines(page: Survey, chances: number[], template?: SiteTemplate): Choice {
  if (page.kind === 'manual') return wholeContainer(page, chances, template);
  const kept = likelyLines(page, chances);
  if (page.kind !== 'article') keepShortPage(page, kept);
  fillGaps(page, kept);
  keepHeadings(page, kept);
  dropInterruptions(page, chances, kept);
  keepMisnamed(page, kept);
  if (template) dropTemplate(page, template, kept);
  if (page.headline && !page.headline.box.isFurniture) kept[page.headline.index] = true;
  keepPictures(page, kept);
  keepTabs(page, kept);
  return kept;
}
