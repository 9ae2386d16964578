// The words of a timetable.

import { longSource } from '../../base/long-pattern.ts';
import { matchesOf } from '../values/matches.ts';
import { DAY_PHRASES } from './day-phrases.ts';

export type Token =
  | { kind: 'days'; days: number[] }
  | { kind: 'time'; hour: number; minute: number; half: 'a' | 'p' | null; isClock: boolean; isPadded: boolean }
  | {
      kind: 'to' | 'closed' | 'always' | 'heading' | 'except' | 'pause' | 'morning' | 'afternoon' | 'date' | 'occasional' | 'line' | 'word';
      word?: string;
    };

export const isLineEnd = (token: Token | undefined): boolean => token === undefined || token.kind === 'line';

// All words are folded: lower case, without accents.
const PHRASES: Record<string, string> = {
  daily: longSource`
    daily|every ?day|7 days(?: a week)?|taglich|tous les jours|7 ?j ?/ ?7|todos los dias|todos os dias|tutti i giorni|dagelijks|
    elke dag|alla dagar|alle dage|codziennie|her ?gun|denne|ежедневно|щодня|毎日|每天|每日|매일|καθε μερα|يوميا|ทุกวัน|hang ngay`,
  weekdays:
    'weekdays?|m ?- ?f|l ?- ?v|werktags|wochentags|en semaine|laborables|dias uteis|werkdagen|vardagar|hverdage|hafta ?ici|будни|平日|工作日|평일',
  weekend: 'week-?ends?|wochenende|fines? de semana|fi(?:m|ns) de semana|fine settimana|helger|hafta ?sonu|выходные|週末|周末|주말',
  holiday: longSource`
    good friday|easter (?:sun|mon|satur)day|(?:bank |public )?holidays?(?:(?<=bank holiday) mondays?)?|feiertag(?:s|en?)?|ferie(?:e?s)|festivos?|
    festivi|feriados?|feestdagen|祝祭?日?|[节節]假日|공휴일`,
  except: 'except|excluding|au(?:ss|ß)er|sauf|excepto|exceto|salvo|tranne|eccetto|escluso|behalve|oprocz|кроме',
  occasional: longSource`
    alternate|every (?:other|second)|(?:of|in) (?:the|each|every) month|(?:im|des|eines) monats?|du mois|de chaque mois|del? (?:cada )?mes|
    del mese|do mes|van de maand|miesiaca|第[一二三四]|
    \b(?:[1-4](?:st|nd|rd|th)(?:,| and| &) ){0,3}(?:[1-5](?:st|nd|rd|th)|first|second|third|fourth|last)
    (?= (?:mon|tues|wednes|thurs|fri|satur|sun)day)`,
  pause: 'lunch ?(?:break|pauze)|(?:mittags)?pause|pausa|przerwa|перерыв|昼休み|午休|점심시간',
  mornings: 'mornings?|vormittags?|matins?|mattin[ao]|(?:por la )?mananas?|ochtend',
  afternoons: 'afternoons?|nachmittags?|apres-midis?|pomeriggio|(?:por la )?tardes?|middag|soirs?|evenings?|abends?',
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
  to: 'to|through|thru|till?|until|bis|a las|a|al|alle|au|ate|as|hasta|tot(?: en met)?|t/m|do|az|до|по|から|至|到|εως|עד|[إا]لى|حتى|تا|الی|ถึง|đen|toi|से',
};
const SINGLE_DAYS = DAY_PHRASES.map((source, day) => ({ name: `day${day}`, source, day }));
const SPANS: Record<string, number[]> = {
  ...{ daily: [0, 1, 2, 3, 4, 5, 6], weekdays: [0, 1, 2, 3, 4], weekend: [5, 6], holiday: [] },
  ...Object.fromEntries(SINGLE_DAYS.map(({ name, day }) => [name, [day]])),
};
const SPACED = '[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{sc=Arabic}\\p{sc=Hebrew}\\u0900-\\u09ff]';
const TIME =
  '(?:(?:(?<morning>上午|早上|[清早凌]晨|翌朝?|晚上(?=12)|中午(?=11)|午前|오전)|(?<afternoon>下午|中午|晚[上間间]|傍晚|午後|오후)) ?)?' +
  String.raw`(?<![\d.]|\d[:/])(?<hour>[012]?\d)(?:(?:[:.h]| h |[時时点시] ?)(?<minute>[0-5]\d)(?::\d\d)?[分분]?)?(?![\d]|[./]\d)` +
  String.raw`(?: ?(?<half>[ap])(?:\. ?)?m\b\.?|(?<letter>[ap])\b|(?<unit> ?(?:uhr|uur|hrs|hs|h|u)\b\.?|[時时点시]))?`;

const MONTH = '(?:jan|feb|fev|march|marz|mars|apr|avr|abr|ma[iy]\\b|ju[nli]|aug|aou|agos|sep|o[ck]t|ott|nov|de[cz]|dic|ener|genn)[a-z]*';
/** After the name of a day: "25 December", "Dec 25", "25.12.". The end of a range of hours is none. */
const DATE =
  String.raw`(?<=[a-z]{2}[.,]{0,2} )(?<!\b(?:to|bis|till?|until|al|alle|au) )` +
  String.raw`(?:\d\d?(?:st|nd|rd|th|\.)? (?:de )?${MONTH}|${MONTH}\.? \d\d?(?![\d:-])|\d\d?\.(?:0[1-9]|1[0-2])\.(?:\d{4})?)`;

const UNSPACED_DAY = '(?<![\\d毎])(?:[月火水木金土日](?:曜日?)?|[월화수목금토일](?:요일)?)';
const { to: TO, ...LEADING_PHRASES } = PHRASES;
const CLOCK = String.raw`(?:[:.h]| h )[0-5]\d(?![\d]|[./]\d)| ?(?:[ap]\.?m?|uhr|uur|hrs|hs|h|u)\b|[時时点시]| ?(?:ص|π\.?μ|утра)`;
/** Matches, in text that is not yet folded, wherever `tokenize` may find two times that make a range, or "24 hours". */
export const TIME_RANGE = new RegExp(
  String.raw`\d(?<![\d.]\d\d|[.:/]\d|\d[:/]\d\d)(?:(?:${CLOCK})[^\d]{0,16}(?:\d|noon|mi[dn])| ?[-‐‑–—~～〜] ?[012]?\d(?![\d]|[.,/-]\d{3}|[/-]\d)|` +
    String.raw`[⁰¹³⁴°]{2}|[0134][05] ?[-–] ?[12]?\d[0134][05](?!\d)| (?:to|bis|alle|tot) [12]?\d\b|` +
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
/** Finds days that are no plain words, and headings. */
export const DAYS_IN_A_PHRASE: RegExp = new RegExp(
  `24 ?/ ?7|${UNSPACED_DAY}|(?<![a-z])(?:${DAY_PHRASES.join('|')}|${PHRASES.daily}|${PHRASES.weekdays}|${PHRASES.weekend}|${PHRASES.heading})(?![a-z])`,
);

const PLAIN_KINDS = ['closed', 'always', 'heading', 'except', 'pause', 'date', 'occasional', 'line'] as const;

type Groups = Record<string, string | undefined>;

function timeOf({ named, hour, minute, half, letter, morning, afternoon, unit }: Groups): Token {
  if (named) return { kind: 'time', hour: 12, minute: 0, half: /noon|midi$/.test(named) ? 'p' : 'a', isClock: true, isPadded: false };
  if (Number(hour) > 24 && minute === undefined) return { kind: 'word' };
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
