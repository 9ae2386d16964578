/** A value that may be the business's. Scores can be compared between the pages of a site. */
export interface Candidate<Value = string> {
  value: Value;
  score: number;
}

/** One that was found in the page's text. */
export interface Placed extends Candidate {
  at: number;
}

/** What the site states in its markup outweighs any reading of its text. */
export const STATED = 10;
/** In characters of text: the parts of one block of contact details lie this close. */
export const NEAR = 160;

const MOST_KEPT = 3;
const FOR_REPEATING = 0.5;

/** The best few, one for each value. Of equals, the first on the page wins. */
export function bestOf(candidates: Candidate[], keyOf: (value: string) => string): Candidate[] {
  const byKey = new Map<string, Candidate>();
  for (const { value, score } of candidates.toSorted((a, b) => b.score - a.score)) {
    const best = byKey.get(keyOf(value));
    if (!best) byKey.set(keyOf(value), { value, score });
    else best.score = Math.max(best.score, score + FOR_REPEATING);
  }
  return [...byKey.values()].sort((a, b) => b.score - a.score).slice(0, MOST_KEPT);
}

/** The same for a number with and without its country's prefix. */
export const phoneKey = (phone: string): string => phone.replace(/\D/g, '').slice(-8);

export const textKey = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
