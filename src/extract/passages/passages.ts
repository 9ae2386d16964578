// Blocks of Markdown as passages of a bounded size.
import { hashText } from '../../base/hash.ts';
import type { Block } from './blocks.ts';
import { Bond, type Piece, piecesOf } from './pieces.ts';

/** A cut that leaves less than this share of the size on one side is a last resort. */
const LEAST_SHARE = 0.3;

interface Cut {
  /** The index of the piece that begins the next passage. */
  at: number;
  /** The lowest wins, by the first number that differs. */
  cost: number[];
}

function isCheaper(a: Cut, b: Cut): boolean {
  const first = a.cost.findIndex((value, i) => value !== b.cost[i]);
  return first >= 0 && a.cost[first] < b.cost[first];
}

/** `preference` chooses among the cuts that do equal harm. `filled` is the length of the passage that a cut ends. */
function passages(blocks: Block[], size: number, preference: (next: Piece, filled: number) => number): string[] {
  const pieces = piecesOf(blocks, size);
  let remaining = pieces.reduce((sum, { gap, text }) => sum + gap.length + text.length, 0);
  const found: string[] = [];
  for (let start = 0; start < pieces.length; ) {
    remaining -= pieces[start].gap.length;
    let best: Cut = { at: pieces.length, cost: [Infinity] };
    for (let at = start + 1, filled = pieces[start].text.length; remaining > size && filled <= size && at < pieces.length; at++) {
      const next = pieces[at];
      const isLopsided = Math.min(filled, remaining - filled) < LEAST_SHARE * size;
      const cut = { at, cost: [Number(next.bond >= Bond.word), Number(isLopsided), next.bond, preference(next, filled), -filled] };
      if (isCheaper(cut, best)) best = cut;
      filled += next.gap.length + next.text.length;
    }
    const text = pieces
      .slice(start, best.at)
      .map(({ gap, text }, i) => (i === 0 ? text : gap + text))
      .join('');
    found.push(text.trimEnd());
    remaining -= text.length;
    start = best.at;
  }
  return found.filter((text) => text !== '');
}

/** As few as can be. */
export function fullPassages(blocks: Block[], size: number): string[] {
  return passages(blocks, size, (_, filled) => -filled);
}

/**
 * The text that follows a cut chooses it, by its hash. Filling each passage would move every later cut when a sentence is added;
 * these cuts fall into their old places again soon after the edit.
 */
export function steadyPassages(blocks: Block[], size: number): string[] {
  return passages(blocks, size, ({ text }) => hashText(text.slice(0, 64)));
}
