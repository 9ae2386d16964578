// What is worked out once for a page, before its lines are judged: where its headline is, where its prose lies, what kind of page it is.
import type { FlatDocument, Node } from '../../flat/document.ts';
import { Hint } from '../../flat/hints.ts';
import { Flag, Tag } from '../../flat/names.ts';
import { isNotice } from '../../flat/notice.ts';
import { markComments, markFurniture } from './furniture.ts';
import { type Kind, kindOf } from './kind.ts';
import type { Box, Layout, Line } from './layout.ts';
import { groupOf, holdsLine, PROSE_LENGTH, proseIn, Sums, widen } from './measures.ts';

/** How much of a line's prose counts for each box around it, from the innermost out. */
const CREDIT = [1, 0.6, 0.35, 0.2];
const LONGEST_HEADLINE = 250;

export interface Survey extends Layout {
  kind: Kind;
  /** The `main` element, or else the body. */
  main: Box;
  headline: Line | null;
  /** The box that holds most prose most directly. In an article it is the body. */
  core: Box;
  /** For each line, the length of the stretch around it that the page has already said, or 0. */
  repeated: number[];
  /** The lines' prose, of which that in furniture counts little. */
  prose: Sums;
}

export function isMain(document: FlatDocument, element: Node): boolean {
  return (
    document.tag[element] === Tag.main || ((document.flags[element] & Flag.role) !== 0 && document.attribute(element, 'role') === 'main')
  );
}

function findMain({ document, boxes, root }: Layout): Box {
  const [outer, ...others] = boxes.filter((box) => box.length > 0 && isMain(document, box.node));
  if (!outer) return root;
  // Some themes mark both a wrapper and the content in it.
  return others.findLast((box) => document.holds(outer.node, box.node) && 2 * box.length > outer.length) ?? outer;
}

function findHeadline({ document, lines, titleWords }: Layout): Line | null {
  let [best, bestScore]: [Line | null, number] = [null, 0.7];
  for (const line of lines) {
    const { box, wording } = line;
    if (line.length === 0 || line.length > LONGEST_HEADLINE || (box.headingLevel === 0 && !(box.hints & Hint.title))) continue;
    const likeness = (2 * Math.min(wording.titleWords, titleWords)) / (wording.longWords + titleWords + 1);
    const rank = box.headingLevel === 1 ? 0.8 : box.headingLevel > 0 ? 0.3 : 0;
    const score = likeness + rank - (box.isFurniture ? 0.3 : 0) - (line.linkLength > 0 ? 0.05 : 0);
    if (score > bestScore && !isNotice(document, box.node)) [best, bestScore] = [line, score];
  }
  return best;
}

function findCore({ root, boxes, lines }: Layout, prose: Sums, headline: Line | null): Box {
  const scores = new Float32Array(boxes.length);
  for (const line of lines) {
    const own = prose.between(line.index, line.index + 1);
    if (own < PROSE_LENGTH) continue;
    const isAside = line.box.hintsAround & (Hint.comments | Hint.hidden);
    const weight = own * (isAside ? 0.3 : 1) * (headline && line.index < headline.index ? 0.5 : 1);
    let box = groupOf(line);
    for (const credit of CREDIT) {
      scores[box.index] += credit * weight;
      const wider = widen(box);
      if (wider === box) break;
      box = wider;
    }
  }
  let [core, best] = [root, 0];
  for (const box of boxes) {
    const score = scores[box.index] * (1 - box.linkLength / box.length);
    if (score > best) [core, best] = [box, score];
  }
  return core;
}

function findRepeats(lines: Line[]): number[] {
  const firstWith = new Map<number, number>();
  for (const { wording, index, box } of lines) if (!box.isFurniture && !firstWith.has(wording.key)) firstWith.set(wording.key, index);
  const isRepeat = ({ wording, index, length }: Line): boolean => length === 0 || (firstWith.get(wording.key) ?? index) < index;
  const repeated = lines.map(() => 0);
  for (let start = 0, end = 0; start < lines.length; start = ++end) {
    let length = 0;
    for (; end < lines.length && isRepeat(lines[end]); end++) length += lines[end].length;
    if (length > 0) repeated.fill(length, start, end);
  }
  return repeated;
}

/** `isFromEngine` says that an engine for manuals made the page. */
export function survey(layout: Layout, isFromEngine: boolean): Survey {
  const { document, root, boxes, lines, titleWords } = layout;
  const main = findMain(layout);
  markFurniture(layout, main);
  const headline = findHeadline(layout);
  const kind = kindOf(layout, headline, isFromEngine);
  if (kind === 'article' && headline) markComments(layout, headline);
  const prose = new Sums(lines, (line) => proseIn(line) * (line.box.isFurniture ? 0.05 : holdsLine(main, line) ? 1 : 0.3));
  const core = findCore(layout, prose, headline);
  return { document, root, boxes, lines, titleWords, kind, main, headline, core, repeated: findRepeats(lines), prose };
}
