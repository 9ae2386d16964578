import type { Phrase } from './query.ts';
import { fold, tokensOf } from './terms.ts';

const PASSAGE = 200;
/** How many passages are read word by word, of those that look promising. */
const PASSAGES_READ = 12;
const LEAD = 40;

export interface Snippet {
  /** Plain text, never markup. */
  snippet: string;
  /** The start and end of each match in `snippet`, as for `slice`, in order and apart. */
  highlights: [start: number, end: number][];
}

/** Where to cut `text` near `position`: after a space if there is one within `reach` before it, and never inside a character. */
function cutNear(text: string, position: number, reach: number): number {
  if (position <= 0 || position >= text.length) return Math.max(0, Math.min(position, text.length));
  for (let at = position; at > Math.max(0, position - reach); at--) if (text[at - 1] === ' ') return at;
  return /[\udc00-\udfff]/.test(text[position]) ? position - 1 : position;
}

function matchesIn(text: string, phrases: Phrase[]): { highlights: Snippet['highlights']; distinct: number } {
  const tokens = tokensOf(text);
  const highlights: Snippet['highlights'] = [];
  const found = new Set<Phrase>();
  tokens.forEach(({ start }, first) => {
    for (const phrase of phrases) {
      if (!phrase.every((term, i) => tokens[first + i]?.term === term)) continue;
      found.add(phrase);
      const { end } = tokens[first + phrase.length - 1];
      const last = highlights.at(-1);
      if (last && start <= last[1] + 1) last[1] = Math.max(last[1], end);
      else highlights.push([start, end]);
    }
  });
  return { highlights, distinct: found.size };
}

/** Overlapping passages, so that no short phrase is lost at a seam. */
function* passagesOf(text: string): Generator<{ start: number; text: string }> {
  for (let start = 0; start < text.length; start = cutNear(text, start + PASSAGE - LEAD, LEAD)) {
    yield { start, text: text.slice(start, cutNear(text, start + PASSAGE, LEAD / 2)) };
  }
}

/**
 * Where the passage with the most of the query has its first match. Dividing a long page into words would take milliseconds, so
 * passages are first sifted by substrings: stemming changes only a word's end, so all but a term's last letter begin the word.
 */
function bestPlace(text: string, phrases: Phrase[]): number {
  const beginnings = phrases.flat().map((term) => (/^[a-z]{4,}$/.test(term) ? term.slice(0, -1) : term));
  const anyOf = (passage: string): number => beginnings.reduce((count, beginning) => count + Number(passage.includes(beginning)), 0);
  const promising = Array.from(passagesOf(text), (passage) => ({ ...passage, promise: anyOf(fold(passage.text)) }))
    .filter((passage) => passage.promise > 0)
    .sort((a, b) => b.promise - a.promise);
  let best = { place: 0, distinct: 0 };
  for (const [i, passage] of promising.entries()) {
    if (best.distinct === phrases.length || (best.distinct > 0 && i >= PASSAGES_READ)) break;
    const { highlights, distinct } = matchesIn(passage.text, phrases);
    if (distinct > best.distinct) best = { place: passage.start + highlights[0][0], distinct };
  }
  return best.place;
}

/** The part of a page that best shows why it matched, or its beginning. */
export function snippetOf(text: string, phrases: Phrase[]): Snippet {
  const start = cutNear(text, bestPlace(text, phrases) - LEAD, LEAD / 2);
  const end = cutNear(text, start + LEAD + PASSAGE, LEAD / 2);
  const snippet = `${start > 0 ? '…' : ''}${text.slice(start, end).trim()}${end < text.length ? '…' : ''}`;
  return { snippet, highlights: matchesIn(snippet, phrases).highlights };
}
