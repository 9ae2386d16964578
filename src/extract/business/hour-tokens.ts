// The words of a timetable. Days are read in one language at a time: "do" is Thursday in German and "until" in Polish.

import { longSource } from '../../base/long-pattern.ts';
import { languagesFor, namesOf } from '../values/locale.ts';
import { matchesOf } from '../values/matches.ts';
import { DAY_PHRASES } from './day-phrases.ts';
import { foldHours } from './hour-spellings.ts';

export type Token =
  | { kind: 'days'; days: number[] }
  | { kind: 'time'; hour: number; minute: number; half: 'a' | 'p' | null; isClock: boolean; isPadded: boolean }
  | {
      kind: 'to' | 'closed' | 'always' | 'heading' | 'except' | 'pause' | 'morning' | 'afternoon' | 'date' | 'line' | 'word';
      word?: string;
    };

/** Not a language, but schema.org's `Mo Tu We`, which on an English page would take "we" for a day. */
const TWO_LETTERS = 'schema.org';

// All words are folded: lower case, without accents.
const PHRASES: Record<string, string> = {
  daily: longSource`
    daily|every ?day|7 days(?: a week)?|taglich|tous les jours|7 ?j ?/ ?7|todos los dias|todos os dias|tutti i giorni|dagelijks|
    elke dag|alla dagar|alle dage|codziennie|denne|ежедневно|щодня|毎日|每天|每日|매일|καθε μερα|يوميا|ทุกวัน|hang ngay`,
  weekdays:
    'weekdays?|m ?- ?f|l ?- ?v|werktags|wochentags|en semaine|laborables|dias uteis|werkdagen|vardagar|hverdage|будни|平日|工作日|평일',
  weekend: 'week-?ends?|wochenende|fines? de semana|fi(?:m|ns) de semana|fine settimana|helger|выходные|週末|周末|주말',
  holiday: longSource`
    good friday|easter (?:sun|mon|satur)day|(?:bank |public )?holidays?(?:(?<=bank holiday) mondays?)?|feiertag(?:s|en?)?|ferie(?:e?s)|festivos?|
    festivi|feriados?|feestdagen|祝祭?日?|[节節]假日|공휴일`,
  except: 'except|excluding|au(?:ss|ß)er|sauf|excepto|exceto|salvo|tranne|eccetto|escluso|behalve|oprocz|кроме',
  pause: 'lunch ?(?:break|pauze)|(?:mittags)?pause|pausa|przerwa|перерыв|昼休み|午休|점심시간',
  mornings: 'mornings?|vormittags?|matins?|mattin[ao]|(?:por la )?mananas?|ochtend',
  afternoons: 'afternoons?|nachmittags?|apres-midis?|pomeriggio|(?:por la )?tardes?|middag',
  closed: longSource`
    closed|geschlossen|ruhetag|fermee?s?|cerrados?|chius[oa]|fechado|encerrado|gesloten|stangt|lukket|stengt|suljettu|zamkniete|
    nieczynne|zavreno|zatvorene|zarva|inchis|kapal[ıi]|выходнои|закрыто|вихіднии|κλειστα|定休日?\n?|休業日?|休み|休息|公休|휴무|
    почивен|סגור|مغلق|تعطیل|(?<!เ)ปิด|đong cua|nghi|tutup|बंद`,
  always: '24 ?(?:hours|hrs|stunden|heures|horas|ore|uur|часа|時間|小时|시간)|24 ?h? ?/ ?24h?|all day|rund um die uhr|круглосуточно',
  heading: longSource`
    hours|opening times|open|(?:off|oeff)nungszeiten|geoffnet|(?:sprech|geschafts)(?:zeiten|stunden)|horaires?|ouverture|ouvert|
    horarios?|abierto|orari[oi]?|aperto|opening(?:stijden|suren)|oppettider|abningstider|apningstider|aukioloajat|godziny|oteviraci|
    otvaracie|nyitvatartas|saatleri|работы|роботи|営業時間|营业时间|營業時間|영업시간|ωραριο|работно време|שעות (?:ה?פתיחה|ה?פעילות)|
    (?:ساعات|[أا]وقات|مواعيد) العمل|ساعا?ت کاری?|เวลา(?:ทำการ|เปิด)|gio (?:mo cua|lam viec)`,
  to: 'to|through|thru|till?|until|bis|a las|a|al|alle|au|ate|as|hasta|tot(?: en met)?|t/m|do|az|до|по|から|至|到|εως|עד|[إا]لى|حتى|تا|الی|ถึง|đen|से',
};
const SINGLE_DAYS = DAY_PHRASES.map((source, day) => ({ name: `day${day}`, source, day }));
const SPANS: Record<string, number[]> = {
  ...{ daily: [0, 1, 2, 3, 4, 5, 6], weekdays: [0, 1, 2, 3, 4], weekend: [5, 6], holiday: [] },
  ...Object.fromEntries(SINGLE_DAYS.map(({ name, day }) => [name, [day]])),
};
const SPACED = '[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{sc=Arabic}\\p{sc=Hebrew}\\u0900-\\u09ff]';
const TIME =
  '(?:(?:(?<morning>上午|早上|[清早凌]晨|晚上(?=12)|中午(?=11)|午前|오전)|(?<afternoon>下午|中午|晚[上間间]|傍晚|午後|오후)) ?)?' +
  String.raw`(?<![\d.]|\d[:/])(?<hour>[012]?\d)(?:(?:[:.h]| h |[時时点시] ?)(?<minute>[0-5]\d)(?::\d\d)?[分분]?)?(?![\d]|[./]\d)` +
  String.raw`(?: ?(?<half>[ap])(?:\. ?)?m\b\.?|(?<letter>[ap])\b|(?<unit> ?(?:uhr|uur|hrs|hs|h|u)\b\.?|[時时点시]))?`;

const MONTH = '(?:jan|feb|fev|march|marz|mars|apr|avr|abr|ma[iy]\\b|ju[nli]|aug|aou|agos|sep|o[ck]t|ott|nov|de[cz]|dic|ener|genn)[a-z]*';
/** After the name of a day: "25 December", "Dec 25", "25.12.". The end of a range of hours is none. */
const DATE =
  String.raw`(?<=[a-z]{2}[.,]{0,2} )(?<!\b(?:to|bis|till?|until|al|alle|au) )` +
  String.raw`(?:\d\d?(?:st|nd|rd|th|\.)? (?:de )?${MONTH}|${MONTH}\.? \d\d?(?![\d:-])|\d\d?\.(?:0[1-9]|1[0-2])\.(?:\d{4})?)`;

const UNSPACED_DAY = '(?<!\\d)(?:[月火水木金土日](?:曜日?)?|[월화수목금토일](?:요일)?)';
const { to: TO, ...LEADING_PHRASES } = PHRASES;
const CLOCK = String.raw`(?:[:.h]| h )[0-5]\d(?![\d]|[./]\d)| ?(?:[ap]\.?m?|uhr|uur|hrs|hs|h|u)\b|[時时点시]`;
/** Matches, in text that is not yet folded, wherever `tokenize` may find two times that make a range, or "24 hours". */
export const TIME_RANGE = new RegExp(
  String.raw`\d(?<![\d.]\d\d|[.:/]\d|\d[:/]\d\d)(?:(?:${CLOCK})[^\d]{0,16}(?:\d|noon|mi[dn])| ?[-‐‑–—~～〜] ?[012]?\d(?![\d]|[.,/-]\d{3}|[/-]\d)|` +
    String.raw` \S{1,7} [012]?\d(?:${CLOCK})|(?<=(?:noon|midi)\D{1,8}\d)|(?<=24) ?(?:h|\/ ?(?:7|24)|stunden|ore|uur|часа|時間|小时|시간))`,
  'gi',
);
const IS_TO = new RegExp(`^(?:${TO})$`);
/** One pattern serves every language, since compiling one for each took most of a second. */
const TOKEN = new RegExp(
  [
    '(?<allWeek>24 ?/ ?7)',
    `(?:${[...Object.entries(LEADING_PHRASES), ...SINGLE_DAYS.map(({ name, source }) => [name, source])]
      .map(([name, source]) => `(?<${name}>${source})`)
      .join('|')}|(?:12(?::00)? ?)?(?<named>noon|midi|midnight|minuit))(?!${SPACED})`,
    `(?<date>${DATE})`,
    TIME,
    '(?<dash>[-‐‑–—~～〜])|(?<line>\\n)',
    `(?<word>(?:a las|tot en met|t/m)\\b|から|[至到]|ถึง|${UNSPACED_DAY}|${SPACED}+)(?:-feira)?|\\d+|\\p{L}`,
  ].join('|'),
  'gu',
);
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

const PLAIN_KINDS = ['closed', 'always', 'heading', 'except', 'pause', 'date', 'line'] as const;

type Groups = Record<string, string | undefined>;

function timeOf({ named, hour, minute, half, letter, morning, afternoon, unit }: Groups): Token {
  if (named) return { kind: 'time', hour: 12, minute: 0, half: /noon|midi$/.test(named) ? 'p' : 'a', isClock: true, isPadded: false };
  if (Number(hour) > 24) return { kind: 'word' };
  return {
    kind: 'time',
    hour: Number(hour),
    minute: Number(minute ?? 0),
    half: (half ?? letter ?? (morning && 'a') ?? (afternoon && 'p') ?? null) as 'a' | 'p' | null,
    isClock: Boolean(half ?? letter ?? minute ?? unit),
    isPadded: hour?.startsWith('0') ?? false,
  };
}

function tokensOf(found: Groups): Token[] {
  if (found.word) return [{ kind: IS_TO.test(found.word) ? 'to' : 'word', word: found.word }];
  if (found.allWeek) return [{ kind: 'days', days: SPANS.daily }, { kind: 'always' }];
  if (found.named ?? found.hour) return [timeOf(found)];
  if (found.mornings ?? found.afternoons) return [{ kind: found.mornings ? 'morning' : 'afternoon' }];
  const span = Object.keys(SPANS).find((name) => found[name]);
  if (span) return [{ kind: 'days', days: SPANS[span] }];
  return [{ kind: found.dash ? 'to' : (PLAIN_KINDS.find((kind) => found[kind]) ?? 'word') }];
}

/** `text` is from `foldHours`, with a line break between blocks and cells. The names of days are still plain words. */
export function tokenize(text: string): Token[] {
  return matchesOf(TOKEN, text).flatMap((match) => tokensOf(match.groups ?? {}));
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

const DAYS_IN_A_PHRASE = new RegExp(
  `24 ?/ ?7|${UNSPACED_DAY}|(?<![a-z])(?:${DAY_PHRASES.join('|')}|${PHRASES.daily}|${PHRASES.weekdays}|${PHRASES.weekend}|${PHRASES.heading})(?![a-z])`,
);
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

/** The same tokens with one language's days picked out: first for the page's own language, then for each that finds a day. */
export function* readingsOf(tokens: Token[], own: string | null): Generator<[language: string, tokens: Token[]]> {
  const languages = [...languagesFor(own), TWO_LETTERS];
  const named = tokens.map((token, i) =>
    'word' in token && token.word && isNearTime(tokens, i) && !isStrayLetter(tokens, i) ? daysNamedBy(token.word, languages) : NO_DAYS,
  );
  const found = new Set([languages[0], ...named.flatMap((days) => (days.size > 0 ? [...days.keys()] : []))]);
  for (const language of languages.filter((candidate) => found.has(candidate))) {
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
