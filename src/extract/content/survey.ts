// What is worked out once for a page, before its lines are judged: where its headline is, where its prose lies, what kind of page it is.
import { type Document, findElements, textOf } from '../dom.ts';
import { pageTitle } from '../meta.ts';
import { findFurniture } from './furniture.ts';
import { type Box, closest, isHeading, type Layout, type Line } from './layout.ts';
import { groupOf, isMain, PROSE_LENGTH, proseIn, rangeSums, widen, wordsOf } from './measures.ts';

/** How much of a line's prose counts for each box around it, from the innermost out. */
const CREDIT = [1, 0.6, 0.35, 0.2];

const FORUM_WORDS = /\b(forums?|threads?|joined|posts:|members?|quote|answered|asked)\b/i;
const POSTING_TIME = /\b20\d\d\b|\d:\d\d|\bago\b/;
const LEAST_FORUM_LABELS = 6;

export type Kind = 'article' | 'forum' | 'product' | 'other';

export interface Survey extends Layout {
  /** The title and the description in the page's head, in lower case. */
  title: string;
  description: string;
  kind: Kind;
  /** The `main` element, or else the body. */
  main: Box;
  headline: Line | null;
  /** The box that holds most prose most directly. In an article it is the body. */
  core: Box;
  /** The boxes that are, or are inside, a menu, a footer or the like. */
  furniture: ReadonlySet<Box>;
  /** For each line, the length of the stretch around it that the page has already said, or 0. */
  repeated: number[];
  /** The share of the page's prose, outside furniture, that is in the lines from `start` up to `end`. */
  proseShare(start: number, end: number): number;
}

function findHeadline(lines: Line[], title: string, furniture: Set<Box>): Line | null {
  const titleWords = new Set(wordsOf(title));
  let [best, bestScore]: [Line | null, number] = [null, 0.7];
  for (const line of lines) {
    if (line.length === 0 || line.length > 250) continue;
    const heading = closest(line.box, isHeading);
    if (!heading && !line.box.hints.includes('title')) continue;
    const words = wordsOf(line.text);
    const likeness = (2 * words.filter((word) => titleWords.has(word)).length) / (words.length + titleWords.size + 1);
    const rank = heading?.element.name === 'h1' ? 0.8 : heading ? 0.3 : 0;
    const score = likeness + rank - (furniture.has(line.box) ? 0.3 : 0) - (line.linkLength > 0 ? 0.05 : 0);
    if (score > bestScore) [best, bestScore] = [line, score];
  }
  return best;
}

function findCore({ root, lines }: Layout, weights: number[], headline: Line | null): Box {
  const scores = new Map<Box, number>();
  for (const line of lines) {
    if (weights[line.index] < PROSE_LENGTH) continue;
    const isAside = closest(line.box, (box) => box.hints.includes('comments') || box.hints.includes('hidden'));
    const weight = weights[line.index] * (isAside ? 0.3 : 1) * (headline && line.index < headline.index ? 0.5 : 1);
    let box = groupOf(line);
    for (const credit of CREDIT) {
      scores.set(box, (scores.get(box) ?? 0) + credit * weight);
      if (widen(box) === box) break;
      box = widen(box);
    }
  }
  let [core, best] = [root, 0];
  for (const [box, prose] of scores) {
    const score = prose * (1 - box.linkLength / box.length);
    if (score > best) [core, best] = [box, score];
  }
  return core;
}

function findRepeats(lines: Line[], furniture: Set<Box>): number[] {
  const firstWith = new Map<string, number>();
  for (const { text, index, box } of lines) if (!firstWith.has(text) && !furniture.has(box)) firstWith.set(text, index);
  const isRepeat = ({ text, index, length }: Line): boolean => length === 0 || (firstWith.get(text) ?? index) < index;
  const repeated = lines.map(() => 0);
  for (let start = 0, end = 0; start < lines.length; start = ++end) {
    let length = 0;
    for (; end < lines.length && isRepeat(lines[end]); end++) length += lines[end].length;
    repeated.fill(length, start, end);
  }
  return repeated;
}

function readHead(document: Document): { title: string; description: string; types: string } {
  const head = { title: pageTitle(document) ?? '', description: '', types: '' };
  for (const element of findElements(document, ({ name, attribs }) => name === 'meta' || name === 'script' || 'itemtype' in attribs)) {
    const { name, property = name, content = '', type, itemtype = '' } = element.attribs;
    if (property === 'og:title' && content) head.title = content;
    else if (property === 'og:description' || property === 'description') head.description = content;
    else if (property === 'og:type') head.types += ` og:${content}`;
    else if (type === 'application/ld+json') head.types += textOf(element).match(/"@type" ?: ?\[? ?"\w+/g) ?? '';
    else head.types += ` ${itemtype}`;
  }
  const [title, description] = [head.title, head.description].map((text) => text.slice(0, 500).toLowerCase());
  return { title, description, types: head.types.toLowerCase() };
}

/** By the Open Graph and schema.org types that the page declares. Forums and lists often call themselves articles, but their text tells. */
function kindOf(types: string, lines: Line[]): Kind {
  if (/discussionforum|qapage/.test(types)) return 'forum';
  if (/product/.test(types) && !/newsarticle|blogposting/.test(types)) return 'product';
  const labels = lines.filter((line) => line.length < 2 * PROSE_LENGTH && !line.runs.some((run) => run.style.code));
  const named = labels.filter((line) => line.length < PROSE_LENGTH && FORUM_WORDS.test(line.text));
  const dated = labels.filter((line) => POSTING_TIME.test(line.text));
  if (!/newsarticle|blogposting/.test(types) && named.length >= LEAST_FORUM_LABELS && dated.length > 1) return 'forum';
  const isParagraph = lines.filter((line) => line.length > 0).map((line) => proseIn(line) >= 2 * PROSE_LENGTH);
  return /article|blogposting/.test(types) && isParagraph.some((is, i) => is && isParagraph[i + 1]) ? 'article' : 'other';
}

export function survey(document: Document, layout: Layout): Survey {
  const { title, description, types } = readHead(document);
  const main = layout.boxes.find(isMain) ?? layout.root;
  const menus = findFurniture(layout, main, null);
  const headline = findHeadline(layout.lines, title, menus);
  const kind = kindOf(
    types,
    layout.lines.filter((line) => !menus.has(line.box)),
  );
  const furniture = kind === 'article' ? findFurniture(layout, main, headline) : menus;
  const weights = layout.lines.map((line) => {
    const isOutside = line.index < main.start || line.index >= main.end;
    return proseIn(line) * (furniture.has(line.box) ? 0.05 : isOutside ? 0.3 : 1);
  });
  const prose = rangeSums(weights);
  const proseShare = (start: number, end: number): number => prose(start, end) / (prose(0, weights.length) || 1);
  const [core, repeated] = [findCore(layout, weights, headline), findRepeats(layout.lines, furniture)];
  return { ...layout, title, description, kind, main, furniture, headline, core, repeated, proseShare };
}
