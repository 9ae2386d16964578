// The sets give each page's content as plain text. Training needs to know which of the page's lines that text came from.

import { containerOf } from '../../src/extract/content/choose/containers.ts';
import type { Line } from '../../src/extract/content/choose/layout.ts';
import { holdsLine, linkShare, PROSE_LENGTH, widen } from '../../src/extract/content/choose/measures.ts';
import { findPeers, type Peers } from '../../src/extract/content/choose/structure.ts';
import type { Survey } from '../../src/extract/content/choose/survey.ts';
import { collapse, type LabelledPage, tally, words } from './sets.ts';

const GRAM = 3;

/** Where a line's words are among the page's. */
interface Span {
  index: number;
  start: number;
  end: number;
}

const tokens = (text: string): string[] => words(text.toLowerCase());
export const textOf = ({ document }: Survey, line: Line): string => document.text.slice(line.textStart, line.textEnd);
const gramsOf = (all: string[]): string[] => all.slice(GRAM - 1).map((_, i) => all.slice(i, i + GRAM).join(' '));

/** Takes one from the count, if any is left: text that the page has twice and the label once is content once. */
function take(counts: Map<string, number>, key: string): boolean {
  const left = counts.get(key) ?? 0;
  counts.set(key, left - 1);
  return left > 0;
}

/** For each line, the share of its words that are in `content`. */
export function labelLines(page: Survey, content: string): number[] {
  const { lines } = page;
  const own = lines.map((line) => tokens(textOf(page, line)));
  const wanted = tally(gramsOf(tokens(content)));
  const wantedLines = tally(content.split('\n').map((line) => tokens(line).join(' ')));
  const stream = own.flat();
  const matched = gramsOf(stream).map((gram) => wanted.has(gram));
  let end = 0;
  const spans = own.map((line, index) => {
    end += line.length;
    return { index, start: end - line.length, end };
  });
  const support = spans.map(({ start, end }) => matched.slice(Math.max(0, start - 25), end + 25).filter(Boolean).length);

  const labels = lines.map(() => 0);
  // Of two copies of a long line, the first one outside the furniture gets the label; of a short one, the copy amid labelled text.
  const rank = ({ index, start, end }: Span): number => (end - start > 8 ? (lines[index].box.isFurniture ? 1000 : 2000) : support[index]);
  for (const { index, start, end } of spans.sort((a, b) => rank(b) - rank(a))) {
    if (end - start > GRAM) {
      const grams = gramsOf(own[index]);
      labels[index] = Math.min(1, Math.max(0, (1.3 * grams.filter((gram) => take(wanted, gram)).length) / grams.length - 0.15));
    } else if (end > start) {
      const fitsNeighbour = matched[start - 1] || matched[end - GRAM + 1] ? matched[start - 2] || matched[end - 1] : false;
      labels[index] = Number(take(wantedLines, own[index].join(' ')) || Boolean(fitsNeighbour));
    }
  }
  return labels;
}

/** Many labels stop after the first few posts or products. The rest, which look just like those, teach nothing either way. */
export function doubtfulLines(page: Survey, labels: number[]): Line[] {
  const peers = findPeers(page);
  const labelled = new Map<Peers, number>();
  for (const { index, length } of page.lines) labelled.set(peers[index], (labelled.get(peers[index]) ?? 0) + labels[index] * length);
  const content = [...labelled.values()].reduce((sum, length) => sum + length, 0);
  const isPartlyLabelled = (group: Peers): boolean => (labelled.get(group) ?? 0) > 0.2 * Math.min(content, group.length);
  return page.lines.filter(
    ({ index, length }) => isPartlyLabelled(peers[index]) && labels[index] < 0.5 && !page.repeated[index] && length > 30,
  );
}

/** The lines of each place where a passage stands. */
function placesOf(page: Survey, passages: string[]): Line[][][] {
  const texts = page.lines.map((line) => `${collapse(textOf(page, line))} `);
  const all = texts.join('');
  let end = 0;
  const ends = texts.map(({ length }) => {
    end += length;
    return end;
  });
  return passages.map(collapse).map((passage) => {
    const places: Line[][] = [];
    for (let at = all.indexOf(passage); at >= 0 && passage !== ''; at = all.indexOf(passage, at + passage.length)) {
      places.push(page.lines.filter(({ index }) => ends[index] - 1 > at && ends[index] - texts[index].length < at + passage.length));
    }
    return places;
  });
}

/**
 * Where only some passages are labelled, their lines get their full weight. The lines between and like those that are content,
 * and those far outside them, very likely have the same label, and get some.
 */
export function labelPassages(page: Survey, labelled: LabelledPage): { labels: number[]; weights: number[] } {
  const { lines } = page;
  const [labels, weights] = [lines.map(() => 0), lines.map(() => 0)];
  const copies = placesOf(page, labelled.with).filter((places) => places.length > 0);
  const rank = ([line]: Line[]): number =>
    Number(holdsLine(page.core, line)) - Number(line.box.isFurniture) - linkShare(line) + Number(line === page.headline);
  const wanted = copies.flatMap((places) => places.reduce((best, place) => (rank(place) > rank(best) ? place : best)));
  const unwanted = placesOf(page, labelled.without).flatMap((places) => places.map((place) => ({ place, share: 1 / places.length })));
  if (wanted.length === 0) return { labels, weights };
  wanted.sort((a, b) => a.index - b.index);

  const peers = findPeers(page);
  const [good, bad] = [wanted, unwanted.flatMap(({ place }) => place)].map((some) => new Set(some.map(({ index }) => peers[index])));
  const isBetween = ({ index }: Line): boolean => index > wanted[0].index && index < wanted[wanted.length - 1].index;
  const inside = lines.filter(
    (line) => isBetween(line) && (good.has(peers[line.index]) || line.box.headingLevel > 1) && !bad.has(peers[line.index]),
  );
  const container = containerOf(page, wanted);
  const surroundings = container.length < 20 * PROSE_LENGTH || copies.length < 2 ? widen(widen(container)) : container;
  const isFar = (line: Line): boolean =>
    line.box.isFurniture || linkShare(line) > 0.5 || line.index >= widen(surroundings).end || bad.has(peers[line.index]);
  const outside = lines.filter((line) => !holdsLine(surroundings, line) && line !== page.headline && isFar(line));
  for (const { index } of inside) [labels[index], weights[index]] = [1, Math.min(0.3, 2 / inside.length)];
  for (const { index } of outside) weights[index] = Math.min(0.1, 3 / outside.length);
  for (const { place, share } of unwanted)
    for (const { index } of place) [labels[index], weights[index]] = [0, share / Math.sqrt(place.length)];
  for (const { index } of wanted) [labels[index], weights[index]] = [1, 1];
  return { labels, weights: weights.map((weight, index) => (lines[index].length > 0 ? weight : 0)) };
}
