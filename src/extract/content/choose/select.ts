// From the model's judgements of a page's lines to the lines that are kept.
import { containerOf, wholeContainer } from './containers.ts';
import { interruptionTest } from './interruptions.ts';
import type { Line } from './layout.ts';
import { type Choice, likelyLines } from './likely.ts';
import { promotionsAmong } from './promotions.ts';
import { keepManualEnding } from './references.ts';
import type { Survey } from './survey.ts';
import type { SiteTemplate } from './template.ts';
import { fillGaps, keepHeadings, keepMisnamed, keepPictures, keepShortSections, keepTabs } from './wholes.ts';

function dropInterruptions(page: Survey, chances: number[], kept: Choice): void {
  const chosen = page.lines.filter((line) => kept[line.index]);
  const isInterruption = interruptionTest(page, chances);
  const body = chosen.filter((line) => !isInterruption(line));
  const promotions = page.kind === 'article' ? promotionsAmong(page, body) : undefined;
  const wanted = new Set(body.filter((line) => !promotions?.has(line)));
  if (wanted.size > 0) for (const line of chosen) kept[line.index] = wanted.has(line);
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

function judgedLines(page: Survey, chances: number[], template?: SiteTemplate): Choice {
  const kept = likelyLines(page, chances);
  fillGaps(page, chances, kept);
  keepHeadings(page, chances, kept);
  if (page.kind !== 'article') keepShortSections(page, kept);
  dropInterruptions(page, chances, kept);
  keepMisnamed(page, kept);
  if (template) dropTemplate(page, template, kept);
  if (page.headline && !page.headline.box.isFurniture) kept[page.headline.index] = true;
  keepPictures(page, kept);
  return kept;
}

/** `chances` holds the model's judgement of each line. A page with any text keeps some. */
export function selectLines(page: Survey, chances: number[], template?: SiteTemplate): Choice {
  const kept = page.kind === 'manual' ? wholeContainer(page, chances, template) : judgedLines(page, chances, template);
  keepTabs(page, kept);
  if (page.kind === 'manual') keepManualEnding(page, kept, template);
  return kept;
}
