// The lines of a page that the model's chances alone speak for.
import { ASIDES } from './furniture.ts';
import type { Kind } from './kind.ts';
import type { Box, Line } from './layout.ts';
import { closest } from './measures.ts';
import type { Survey } from './survey.ts';

/** For each line, whether it is content. */
export type Choice = boolean[];

/** The chance that a line needs. An article is wanted clean; other pages are wanted whole. */
const BAR: Record<Kind, number> = { article: 0.6, forum: 0.5, product: 0.42, manual: 0.42, other: 0.42 };
/** What lies outside an article's body is seldom part of it, though its lead often stands before. */
const BAR_BEFORE_BODY = 0.72;
const BAR_AFTER_BODY = 0.78;
const SHORT_PAGE_LINES = 30;
const BAR_ON_SHORT_PAGE = 0.2;
const STEPS = 20;

export const isSetApart = (box: Box): boolean => box.isFurniture || (box.hints & ASIDES) !== 0;

/** The F1 score to be expected from the best cut through the lines, if the model's chances are right. */
function confidence(lines: Line[], chances: number[]): number {
  const [lengths, right] = [new Float64Array(STEPS + 1), new Float64Array(STEPS + 1)];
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

/** A page with only a few lines outside its furniture leaves little to choose between. */
function keepShortPage({ lines, main }: Survey, chances: number[], kept: Choice): void {
  const own = lines.slice(main.start, main.end).filter((line) => line.length > 0 && !line.box.isFurniture);
  if (own.length > SHORT_PAGE_LINES) return;
  const bar = kept.includes(true) ? BAR_ON_SHORT_PAGE : 0;
  const isAside = (box: Box): boolean => box.length < main.length / 2 && isSetApart(box);
  for (const line of own) kept[line.index] ||= chances[line.index] > bar && !closest(line.box, isAside);
}

/** Where the model is sure of no line, as on a page of links, the bar is lowered. */
export function likelyLines(page: Survey, chances: number[]): Choice {
  const { lines, kind, core } = page;
  const bar = BAR[kind] * confidence(lines, chances);
  const isBodyClear = kind === 'article' && chances.slice(core.start, core.end).some((chance) => chance > BAR_AFTER_BODY);
  const [before, after] = isBodyClear ? [BAR_BEFORE_BODY, BAR_AFTER_BODY] : [bar, bar];
  const kept = chances.map((chance, index) => chance > (index < core.start ? before : index < core.end ? bar : after));
  if (kind !== 'article') keepShortPage(page, chances, kept);
  return kept;
}
