// The sets give each page's content as plain text. Training needs to know which of the page's lines that text came from.

import { findPeers } from '../../src/extract/content/features.ts';
import type { Line } from '../../src/extract/content/layout.ts';
import type { Survey } from '../../src/extract/content/survey.ts';
import { tally, words } from './sets.ts';

const GRAM = 3;

/** Where a line's words are among the page's. */
interface Span {
  index: number;
  start: number;
  end: number;
}

const tokens = (text: string): string[] => words(text.toLowerCase());
const gramsOf = (all: string[]): string[] => all.slice(GRAM - 1).map((_, i) => all.slice(i, i + GRAM).join(' '));

/** Takes one from the count, if any is left: text that the page has twice and the label once is content once. */
function take(counts: Map<string, number>, key: string): boolean {
  const left = counts.get(key) ?? 0;
  counts.set(key, left - 1);
  return left > 0;
}

/** For each line, the share of its words that are in `content`. */
export function labelLines({ lines, furniture }: Survey, content: string): number[] {
  const own = lines.map((line) => tokens(line.text));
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
  const rank = ({ index, start, end }: Span): number =>
    end - start > 8 ? (furniture.has(lines[index].box) ? 1000 : 2000) : support[index];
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
export function doubtfulLines(page: Survey, labels: number[], repeated: ArrayLike<number>): Set<Line> {
  const labelled = (lines: Line[]): number => lines.reduce((sum, line) => sum + labels[line.index] * line.length, 0);
  const content = labelled(page.lines);
  const isPartlyLabelled = (peers: Line[]): boolean =>
    labelled(peers) >
    0.2 *
      Math.min(
        content,
        peers.reduce((sum, line) => sum + line.length, 0),
      );
  const candidates = findPeers(page).filter(isPartlyLabelled).flat();
  return new Set(candidates.filter(({ index, length }) => labels[index] < 0.5 && !repeated[index] && length > 30));
}
