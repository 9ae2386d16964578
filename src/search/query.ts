// What the user typed is only ever a source of terms: none of it reaches SQLite as syntax.
import { fold, hasUnspacedScript, termsOf } from './terms.ts';

const LONGEST_QUERY = 1000;
const MOST_TERMS = 64;
const QUOTED_OR_BARE = /["“”„«»「」]([^"“”„«»「」]*)["“”„«»「」]|[^\s,;"“”„«»「」、。，]+/g;

/** English words that say how a question is put, not what it is about. */
const STOP_WORDS = new Set(
  'a an and are as at be by can do does for from how i in is it my of on or that the this to what when where which why with'.split(' '),
);

/** Terms that must follow one another. A word is a phrase of one term; `os.path` and `東京` have two. */
export type Phrase = string[];

export interface Query {
  /** A page should hold all of these. */
  phrases: Phrase[];
  /** True if a page that holds only some will do when none holds all. */
  lenient: boolean;
}

let segmenter: Intl.Segmenter | undefined;

/** Divides a run of Chinese, Japanese or Thai by ICU's dictionaries. */
function dictionaryWords(text: string): string[] {
  segmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
  return Array.from(segmenter.segment(text), (word) => word.segment);
}

function phrasesOf(texts: string[]): Phrase[] {
  const distinct = new Map(texts.map(termsOf).map((terms) => [terms.join(' '), terms]));
  let room = MOST_TERMS;
  return [...distinct.values()].flatMap((terms) => {
    const kept = terms.slice(0, room);
    room -= kept.length;
    return kept.length > 0 ? [kept] : [];
  });
}

/** The readings of a query, the strictest first. The first that finds a page is the one that counts. */
export function readQuery(typed: string): Query[] {
  const parts = [...typed.slice(0, LONGEST_QUERY).matchAll(QUOTED_OR_BARE)];
  const quoted = parts.flatMap((part) => part[1] ?? []);
  const bare = parts.flatMap((part) => (part[1] === undefined ? part[0] : []));
  const telling = bare.filter((word) => !STOP_WORDS.has(fold(word)));
  const words = phrasesOf([...quoted, ...telling]).length > 0 ? telling : bare;

  const strict = phrasesOf([...quoted, ...words]);
  if (strict.length === 0) return [];
  const divided = phrasesOf([...quoted, ...words.flatMap((word) => (hasUnspacedScript(word) ? dictionaryWords(word) : word))]);
  const readings = [{ phrases: strict, lenient: false }];
  // A name that the dictionary lacks falls into single characters, which nearly every page has.
  if (divided.length > strict.length && divided.some((terms) => terms.length > 1)) readings.push({ phrases: divided, lenient: false });
  // Someone who types one or two words, or a quotation, means just that. A longer question may well have a word too many.
  if (quoted.length === 0 && strict.length >= 3) readings.push({ phrases: divided, lenient: true });
  return readings;
}

/** In FTS5's syntax. Terms hold no quotation marks. */
export function toMatch({ phrases, lenient }: Query): string {
  return phrases.map((terms) => `"${terms.join(' ')}"`).join(lenient ? ' OR ' : ' AND ');
}
