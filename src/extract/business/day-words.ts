// Which words are days. They are read in one language at a time: "do" is Thursday in German and "until" in Polish.
import { languagesFor, namesOf } from '../values/locale.ts';
import { foldHours } from './hour-spellings.ts';
import { DAYS_IN_A_PHRASE, type Token } from './hour-tokens.ts';

/** Not a language, but schema.org's `Mo Tu We`, which on an English page would take "we" for a day. */
const TWO_LETTERS = 'schema.org';

/** Languages in which "from Monday" changes the name's ending. */
const INFLECTED = /^(pl|cs|sk|sl|hr|ru|uk|fi|lt|lv)$/;

/** Those in use beside the runtime's own, from Monday on. */
const ABBREVIATIONS: Record<string, string[]> = {
  [TWO_LETTERS]: ['m', 'tu', 'w', 'th', 'f'],
  hr: ['ponedeljak', '', 'sreda sre', '', '', '', 'nedelja'],
  lt: ['', '', '', '', '', 'sht'],
  sk: ['', '', 'st', 'sht'],
  pl: ['pn', 'wt', 'sr', 'cz', 'pt', 'sb so', 'nd ndz'],
};

const ALL_LANGUAGES = [...languagesFor(null), TWO_LETTERS];
const MOST_WORDS_KEPT = 20_000;
const TOKENS_AROUND = 16;
const NO_DAYS: ReadonlyMap<string, number> = new Map();

type DayReader = (word: string) => number | undefined;
const dayReaders = new Map<string, DayReader>();

function createDayReader(language: string): DayReader {
  const names = [...namesOf('weekday', language === TWO_LETTERS ? 'en' : language)].map(
    ([name, day]) => [name.replace(/-feira|ʼ/, ''), day] as const,
  );
  const exact = new Map(language === TWO_LETTERS ? names.map(([name, day]) => [name.slice(0, 2), day]) : names);
  for (const [day, spellings] of (ABBREVIATIONS[language] ?? []).entries())
    for (const short of spellings.match(/\S+/g) ?? []) exact.set(short, day);
  const isInflected = INFLECTED.test(language);
  const isFormOf = (word: string, name: string): boolean =>
    (name.startsWith(word) && word.length >= (word.endsWith('曜') ? 2 : 3)) ||
    (name.length > 4 && (word === `${name}s` || (isInflected && word.startsWith(name.slice(0, Math.max(4, name.length - 2))))));
  return (word) => exact.get(word) ?? names.find(([name]) => name[0] === word[0] && isFormOf(word, name))?.[1];
}

function dayReaderOf(language: string): DayReader {
  const reader = dayReaders.get(language) ?? createDayReader(language);
  dayReaders.set(language, reader);
  return reader;
}

/** The day that a word names in each language that has it. */
const meanings = new Map<string, Map<string, number>>();

function daysNamedBy(word: string, languages: string[]): Map<string, number> {
  const key = `${languages.length > ALL_LANGUAGES.length ? languages[0] : ''} ${word}`;
  const known = meanings.get(key);
  if (known) return known;
  const days = new Map<string, number>();
  for (const language of languages) {
    const day = dayReaderOf(language)(word);
    if (day !== undefined) days.set(language, day);
  }
  if (meanings.size >= MOST_WORDS_KEPT) meanings.clear();
  meanings.set(key, days);
  return days;
}

/** Two letters are a day's name in some language or other, so they count only as a timetable writes them: "Mo-Fr", "ma t/m vr", "Sa 9". */
const MAYBE_DAY = /[a-zа-я\xdf-\u024f\u0370-\u06ff\u0900-\u09ff]{3,}|(?<![a-z\d])[a-zа-я]{2}(?=\.?:? ?(?:[-–,/]|t\/m|\n|\d\d?[ .:h–-]))/g;

/**
 * A quick test of a few words, which spares most ranges of numbers a reading. Short words are days in some language or other,
 * so only the page's `language` and English count, unless `triesAll`.
 */
export function mentionsDays(text: string, language: string, triesAll: boolean): boolean {
  const folded = foldHours(text);
  if (DAYS_IN_A_PHRASE.test(folded)) return true;
  const isDay = (word: string): boolean =>
    [language, 'en', TWO_LETTERS].some((one) => dayReaderOf(one)(word) !== undefined) ||
    (triesAll && daysNamedBy(word, ALL_LANGUAGES).size > 0);
  return (folded.match(MAYBE_DAY) ?? []).some(isDay);
}

/** Whether a cell says no more than a day or a span of days, in any language. A Latin letter alone, such as "T", may be either of two. */
export function namesDays(tokens: Token[]): boolean {
  const isName = (word = ''): boolean => !/^[a-z]?$/.test(word) && daysNamedBy(word, ALL_LANGUAGES).size > 0;
  const isDay = (token: Token): boolean => token.kind === 'days' || ('word' in token && isName(token.word));
  return tokens.some(isDay) && tokens.filter((token) => !isDay(token) && token.kind !== 'to').length <= (tokens.length > 2 ? 1 : 0);
}

/** German finds a day in the "Mon" of an English week too, and would give it all the hours. `words` has each word's days by language. */
function isByChance(language: string, words: ReadonlyMap<string, number>[]): boolean {
  const own = words.filter((days) => days.has(language));
  const readsFarMore = (other: string): boolean =>
    own.every((days) => days.get(other) === days.get(language)) && words.filter((days) => days.has(other)).length >= 2 * own.length;
  return own.length > 0 && [...own[0].keys()].some(readsFarMore);
}

/** The same tokens with one language's days picked out: first for the page's own language, then for each that finds a day. */
export function* readingsOf(tokens: Token[], own: string | null): Generator<[language: string, tokens: Token[]]> {
  const languages = [...languagesFor(own), TWO_LETTERS];
  const named = tokens.map((token, i) =>
    'word' in token && token.word && isNearTime(tokens, i) && !isStrayLetter(tokens, i) ? daysNamedBy(token.word, languages) : NO_DAYS,
  );
  const found = new Set([languages[0], ...named.flatMap((days) => (days.size > 0 ? [...days.keys()] : []))]);
  const dayWords = named.filter((days) => days.size > 0);
  for (const language of languages.filter((candidate) => found.has(candidate) && !isByChance(candidate, dayWords))) {
    const withDay = (token: Token, i: number): Token => {
      const day = named[i].get(language);
      return day === undefined ? token : { kind: 'days', days: [day] };
    };
    yield [language, tokens.map(withDay)];
  }
}

/** "M" and "F" are days in "M-F" and at the start of a row, and not in "200 m" or "W Main St". */
function isStrayLetter(tokens: Token[], at: number): boolean {
  const [before, token, after] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (!('word' in token) || !/^[a-z]$/.test(token.word ?? '')) return false;
  const startsRow = before === undefined || before.kind === 'line' || before.kind === 'time';
  return !(before?.kind === 'to' || (after?.kind === 'to' && !after.word) || (startsRow && after?.kind === 'time'));
}

/** A day counts only beside its hours, or in a row of days above them. */
function isNearTime(tokens: Token[], at: number): boolean {
  const last = Math.min(tokens.length - 1, at + TOKENS_AROUND);
  for (let i = Math.max(0, at - TOKENS_AROUND); i <= last; i++) {
    if (tokens[i].kind === 'time' || tokens[i].kind === 'closed' || tokens[i].kind === 'always') return true;
  }
  return false;
}
