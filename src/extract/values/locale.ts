// What the runtime's own locale data knows about numbers, months and weekdays.
import { RecentMap } from '../../base/recent-map.ts';

const LANGUAGES = 'en de fr es it pt nl sv da nb fi pl cs sk sl hr hu ro bg ru uk el tr lt lv et ca id vi ar he hi th ja zh ko'.split(' ');
/** The code point of zero in Arabic, Persian, the scripts of South and Southeast Asia, and full width. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xe50, 0xed0, 0xf20, 0x1040, 0x17e0, 0xff10];
/** For a character class: those of them that a whole page is searched for. */
export const NATIVE_DIGITS = '٠-٩۰-۹०-९০-৯๐-๙０-９';
const LOCALES_KEPT = 100;
/** The runtime takes seconds over a language tag of some hundred kilobytes. */
const LONGEST_TAG = 64;
const PUNCTUATION: Record<string, string> = { '٫': '.', '٬': ',', '．': '.', '，': ',', '：': ':', '−': '-', '’': "'" };

/** The same text with ASCII digits, separators and spaces, and without the marks that set the direction of writing. */
export function plainDigits(text: string): string {
  return text
    .replace(/[\u200b-\u200f\u202a-\u202e\u2066-\u2069\u061c]/g, '')
    .replace(/\s+/g, ' ')
    .replace(/[٫٬．，：−’]|(?![0-9])\p{Nd}/gu, (char) => {
      const code = char.charCodeAt(0);
      const zero = ZEROS.find((first) => code >= first && code < first + 10);
      return zero ? String(code - zero) : (PUNCTUATION[char] ?? char);
    });
}

/** Lower case without accents, for comparing words. */
export function fold(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text.toLowerCase();
  return text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
}

export const withoutArabicVowels = (text: string): string => text.replace(/[\u064b-\u0652]/g, '');

/** A page's `lang` as a locale that `Intl` accepts, or null. */
export function localeOf(language: string | null | undefined): string | null {
  try {
    return Intl.DateTimeFormat.supportedLocalesOf((language ?? '').slice(0, LONGEST_TAG).trim().replace('_', '-'))[0] ?? null;
  } catch {
    return null;
  }
}

/** Asking the runtime is slow, and a page asks many times. The answer is null for a language that the runtime does not know. */
export function perLocale<Answer>(ask: (locale: string) => Answer): (language: string | null | undefined) => Answer | null {
  const answers = new RecentMap<string, Answer | null>(LOCALES_KEPT);
  const answerFor = (language: string): Answer | null => {
    const locale = localeOf(language);
    return locale === null ? null : ask(locale);
  };
  return (language) => (language ? answers.obtain(language.slice(0, LONGEST_TAG), answerFor) : null);
}

export const usesDecimalComma = perLocale((locale) => (1.5).toLocaleString(locale).includes(','));

export type DayOrder = 'day' | 'month' | 'year';

const dayOrderIn = perLocale((locale): DayOrder => {
  const parts = new Intl.DateTimeFormat(locale, { dateStyle: 'short' }).formatToParts(0);
  return parts.map(({ type }) => type).find((type) => type === 'day' || type === 'month' || type === 'year') ?? 'month';
});

/** What comes first in a date of digits. With no language, it is as in the United States. */
export const dayOrderOf = (language: string | null | undefined): DayOrder => dayOrderIn(language) ?? 'month';

const calendarNames = new Map<string, Map<string, number>>();

/** Folded names in one language, long and short. Months count from 0, and weekdays from Monday as 0. */
export function namesOf(unit: 'month' | 'weekday', language: string): Map<string, number> {
  const key = `${unit} ${language}`;
  const names = calendarNames.get(key) ?? new Map<string, number>();
  if (calendarNames.has(key)) return names;
  // Many languages inflect a name that stands in a date, so both forms are needed.
  for (const day of [undefined, 'numeric'] as const) {
    for (const width of ['long', 'short']) {
      const format = new Intl.DateTimeFormat(language, { [unit]: width, day, timeZone: 'UTC', calendar: 'gregory' });
      for (let i = 0; i < (unit === 'month' ? 12 : 7); i++) {
        const date = unit === 'month' ? Date.UTC(2024, i, 1) : Date.UTC(2024, 0, 1 + i);
        const name = format.formatToParts(date).find((part) => part.type === unit)?.value ?? '';
        if (/^\D+$/.test(name)) names.set(fold(name).replace(/^d(e |’)|\.$|[\u200c\u200d]/g, ''), i);
      }
    }
  }
  calendarNames.set(key, names);
  return names;
}

/** The languages whose names are known, with the page's own first. */
export function languagesFor(language: string | null | undefined): string[] {
  // The first question to `Intl` takes 20 ms, and this is asked as modules load.
  const own = language && localeOf(language)?.split('-')[0];
  return own ? [own, ...LANGUAGES.filter((other) => other !== own)] : LANGUAGES;
}
