// Text to index terms. Pages, queries and snippets all go through this, so they always agree on what a word is.
// SQLite's own tokenizers fold only Latin accents, and take a whole Chinese sentence for one word.
import { stem } from 'porter2';
import { RecentMap } from '../base/recent-map.ts';

/** Scripts that put no spaces between words or, like Korean, join particles to them. Each character is a term, and a word a phrase. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\u30fc\uff70`;
const SPACED = String.raw`[[\p{L}\p{N}]--[${UNSPACED}]]`;
/** Hangul may be spelled in separate letters, and half-width kana have separate voicing marks. */
const TRAILING = String.raw`[\p{M}\u1160-\u11ff\uff9e\uff9f]`;
const SOFT_HYPHEN = '\u00ad';

/** An ending such as that of "C++", "C#" or "Python's" belongs to its word. */
const WORD = new RegExp(
  String.raw`${SPACED}[${SPACED}\p{M}${SOFT_HYPHEN}]*(?:(?:\+\+|#|['’][sS])(?![\p{L}\p{N}]))?|[${UNSPACED}]${TRAILING}*`,
  'gv',
);
const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, 'v');
/** Accents in Latin, Greek and Cyrillic, vowel points in Hebrew and Arabic, and what is not seen. */
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|[\ufe00-\ufe0f]|[\u00ad\u0640]/g;
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
const LONGEST_TERM = 64;
const PLAIN_WORD = new RegExp(`^[a-zA-Z]{1,${LONGEST_TERM}}$`);
const WORD_WITH_DIGITS = new RegExp(`^[a-zA-Z\\d]{1,${LONGEST_TERM}}$`);

const terms = new RecentMap<string, string>(100_000);

export const hasUnspacedScript = (text: string): boolean => UNSPACED_CHARACTER.test(text);

/** Without case, accents or differences of width. */
export function fold(text: string): string {
  if (/^[\0-\x7f]*$/.test(text)) return text.toLowerCase();
  const bare = text.normalize('NFKD').toLowerCase().replace(IGNORED, '');
  return bare.replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter]).normalize('NFC');
}

function termOf(word: string): string {
  let term = terms.get(word);
  if (term !== undefined) return term;
  // A copy, since a slice would keep its whole page alive in the cache.
  const own = Buffer.from(word.slice(0, LONGEST_TERM)).toString();
  const folded = fold(own).replace(/['’]s$|[^\p{L}\p{N}\p{M}+#]/gu, '');
  term = /^[a-z]+$/.test(folded) ? stem(folded) : folded;
  terms.set(own, term);
  return term;
}

export function termsOf(text: string): string[] {
  if (PLAIN_WORD.test(text)) return [stem(text.toLowerCase())];
  if (WORD_WITH_DIGITS.test(text)) return [text.toLowerCase()];
  return (text.match(WORD) ?? []).map(termOf).filter(Boolean);
}

export interface Token {
  term: string;
  start: number;
  end: number;
}

export function tokensOf(text: string): Token[] {
  const tokens = Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({ term: termOf(word), start: index, end: index + word.length }));
  return tokens.filter((token) => token.term !== '');
}
