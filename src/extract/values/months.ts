// The names of months. The runtime knows them in any language, but takes some 10 ms to load each, so the commonest are listed.
import { languagesFor, namesOf } from './locale.ts';

const LISTED_LANGUAGES = /^(en|de|fr|es|it|pt|nl|pl)\b/i;
/** Folded, in those languages. */
const LISTED_NAMES = [
  'jan january januar janner jaenner janvier janv enero ene gennaio gen janeiro januari styczen stycznia sty',
  'feb february februar febr feber fevrier fevr fev febrero febbraio fevereiro februari luty lutego lut',
  'mar march marz maerz mrz mars marzo marco maart mrt marzec marca',
  'apr april avril avr abril abr aprile kwiecien kwietnia kwi',
  'may mai mayo maggio mag maio mei maj maja',
  'jun june juni juin junio giugno giu junho czerwiec czerwca cze',
  'jul july juli juillet juil juill julio luglio lug julho lipiec lipca lip',
  'aug august aout agosto ago augustus sierpien sierpnia sie',
  'sep sept september septembre septiembre setiembre settembre set setembro wrzesien wrzesnia wrz',
  'oct october oktober okt octobre octubre ottobre ott outubro out pazdziernik pazdziernika paz',
  'nov november novembre noviembre novembro listopad listopada lis',
  'dec december dezember dez decembre diciembre dic dicembre dezembro grudzien grudnia gru',
];
const LISTED = new Map(LISTED_NAMES.flatMap((names, i) => names.split(' ').map((name) => [name, i + 1] as const)));

/** Where one language has several sets of names. */
const VARIANTS: Record<string, string[]> = { ar: ['ar', 'ar-SY', 'ar-MA', 'ar-DZ'], sr: ['sr', 'sr-Latn'], uz: ['uz', 'uz-Cyrl'] };

/** Arabic puts a hamza above an alif, below it or nowhere. Bengali ends a name in a long vowel or a short one. Hebrew joins "in" to it. */
function spellingsOf(name: string): string[] {
  if (/^[اإ]|ن ال/.test(name)) return [name, name.replace(/^[اإ]/, 'أ').replace('الاول', 'الأول')];
  if (/[\u09bf\u09c0]$/.test(name)) return ['\u09bf', '\u09c0'].map((vowel) => name.slice(0, -1) + vowel);
  return [name.replace(/^ב/, '')];
}

function monthIn(languages: string[], name: string): number | undefined {
  const spellings = spellingsOf(name);
  for (const language of languages.flatMap((one) => VARIANTS[one] ?? one)) {
    const month = spellings.map((spelling) => namesOf('month', language).get(spelling)).find((found) => found !== undefined);
    if (month !== undefined) return month + 1;
  }
  return undefined;
}

/**
 * From 1 to 12, or NaN. `name` is folded. A word that `mayBeAnyWord` is seldom a month, so other languages are loaded for it only if
 * it is in another alphabet.
 */
export function monthNamed(name: string, language: string | null | undefined, mayBeAnyWord: boolean): number {
  const own = !language || LISTED_LANGUAGES.test(language) ? undefined : monthIn(languagesFor(language).slice(0, 1), name);
  const triesAll = !mayBeAnyWord || name >= 'Ͱ';
  return own ?? LISTED.get(name) ?? (triesAll ? monthIn(languagesFor(language), name) : undefined) ?? Number.NaN;
}
