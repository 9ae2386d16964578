// Reads a postal address outward from its postcode: the street before it, and the town before or after.
import { longSource } from '../../base/long-pattern.ts';
import { matchesOf } from '../values/matches.ts';

const US_STATES = longSource`
  A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|P[AR]|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]`;

/**
 * Postcodes, from their first digit, so that the search can skip to digits. The letters before it are looked at afterwards.
 * Plain numbers of four to six digits are left to `readAddress`, but for years.
 */
export const POSTCODE = new RegExp(
  longSource`
    \d(?<![\d.:/#$€£]\d)(?:(?<=\b[A-Z]{1,2}\d)[A-Z\d]?[ \xa0]?\d[A-Z]{2}|(?<=\b[A-Z]\d)[A-Z][ \xa0-]?\d[A-Z]\d|(?<=\b[A-Z]\d)[\dW] [A-Z][A-Z\d]{3}|
    \d{4}-\d{3,4}|\d{3}-\d{3}|\d\d-\d{4}|\d-\d{3}|\d\d \d\d(?= +[^\0-@a-z])|\d{3} ?[A-Z]{2}(?= )|\d{4,5}|\d{3}(?<!(?:19|20)\d\d)|
    \d{3}(?<=(?:[A-Z]{2,3} |[A-Z]-|\d[a-z]?,? |\d[a-z]?,?\n)\d{4}))(?![\d%]|[.,:/-]\d|[a-z])`,
  'g',
);

const WORD = String.raw`\p{Lu}[\p{L}'’.-]*`;
const NAME = String.raw`[\p{L}'’.-]+`;
const HOUSE = String.raw`\d{1,5}(?: ?[a-zA-Z](?!\p{L}))?(?: ?[-–/] ?(?:\d{1,4}[a-z]?|[a-zA-Z](?!\p{L})))*`;
const ENGLISH_TYPES = longSource`
  Street|St|Road|Rd|Lane|Ln|Avenue|Ave|Drive|Dr|Way|Close|Court|Ct|Place|Pl|Square|Sq|Terrace|Crescent|Boulevard|Blvd|Highway|Hwy|Parkway|Pkwy|
  Circle|Trail|Pike|Row|Hill|Gardens|Grove|Mews|Parade|Walk|Quay|Wharf|Green|Yard|Plaza|Broadway|Estate|Park|Marg|Nagar`;
const GERMAN_TYPES = String.raw`Stra(?:ß|ss)e|Str\.|Weg|Platz|Allee|Gasse|Ring|Damm|Ufer|Markt`;
const FRENCH_TYPES = longSource`
  [Rr]ue|[Aa]v(?:enue|\.)?|[Bb]oul(?:evard|\.)|[Bb]d|[Pp]lace|[Qq]uai|[Cc]hemin|[Rr]oute|[Aa]llée|[Ii]mpasse|[Cc]ours|[Cc]haussée|[Pp]assage`;
const LEADING_TYPES = longSource`
  [Cc]alle|C/|Avda\.?|Av\.|Avenida|Plaza|Paseo|Carrer|Camino|Carretera|Ctra\.|Ronda|[Vv]ia|Viale|[Cc]orso|[Pp]iazza|P\.zza|Piazzale|Largo|Vicolo|Strada|
  Rua|Praça|Travessa|Estrada|Alameda|Rue|Avenue|Chemin|Route|Boulevard|Place|Quai|[Uu]l\.|[Aa]l\.|[Pp]l\.|Aleja|Str\.|Bd\.|Jl\.|Jalan|
  ул\.|улица|пр-?т?\.|проспект|вул\.`;
const STREET_ENDINGS = longSource`
  stra(?:ße|sse|at)|str\.?|weg|platz|allee|gasse|ring|damm|ufer|markt|chaussee|graben|laan|plein|gracht|kade|singel|dijk|
  gatan|vägen|torget|gade|vej|gata|gate|veien|vegen|katu|tie|utca`;
const ADJECTIVES = 'Alte[rs]?|Neue[rs]?|Obere[rs]?|Untere[rs]?|Gro(?:ß|ss)e[rs]?|Kleine[rs]?|Van(?: de[rn]?)?|Sint|Oude|Nieuwe|Norra|Södra';

/** The start of a street's line, in each of the usual orders of number, name and kind. */
const STREET = new RegExp(
  `(?<![\\p{L}\\d])(?:${[
    String.raw`${HOUSE},? (?:(?:${WORD}|\d+(?:st|nd|rd|th)|of|the) ){0,4}(?:${ENGLISH_TYPES}|${ENGLISH_TYPES.toUpperCase()})(?!\p{L})`,
    String.raw`${HOUSE}(?: ?(?:bis|ter))?,? (?:${FRENCH_TYPES}) \p{L}`,
    String.raw`(?:${LEADING_TYPES}) ?(?<=\P{L})(?:\d+ )?(?:${NAME},? ){1,6}(?:n\.?[º°o]?\.? ?|д\. ?)?(?:\d|s/n)`,
    String.raw`(?<=^|\n|[:,|·•–] )${WORD} (?:(?:${WORD}|van|de[rn]?) ){0,3}${WORD}(?:straat|laan|plein|gracht|kade|singel|dijk) \d`,
    String.raw`(?:(?:${ADJECTIVES}) |\p{Lu}[\p{L}-]+er )?(?:\p{Lu}[\p{L}.-]*(?:${STREET_ENDINGS})|(?:${WORD}[ -])(?:${GERMAN_TYPES})) ?\d`,
    String.raw`(?:Am|An de[rmn]|Auf de[rm]|Im|In de[rn]|Zu[mr]|Unter den|Platz de[rs]) (?:${WORD} ){1,3}\d{1,3}(?![\d.])`,
    String.raw`(?:P\.? ?O\.? Box|Postfach|Postbus|B\.?P\.?|Apartado) \d`,
  ].join('|')})`,
  'gu',
);
const UNNUMBERED_STREET = new RegExp(String.raw`(?<![\p{L}\d])(?:${WORD} ){1,3}(?:${ENGLISH_TYPES})(?=,|\n)`, 'gu');
/** A part that is only a name and a number, either way round. */
const BARE_STREET = new RegExp(
  String.raw`(?<=^|\n|[:,|·•–] )(?:${WORD}(?: ${NAME}){0,3} ${HOUSE}|${HOUSE},? ${WORD}(?: ${WORD}){0,3})(?=\n|,| [|·•–-] | $)`,
  'gu',
);
const UNITS = 'Unit|Suite|Ste|Level|Floor|Flat|Shop|Studio|Office|Building|Block|Plot';
/** "Unit 4, ", perhaps with a building's name. Or only "Unit ", where the street seemed to start at its number. */
const UNIT = new RegExp(
  String.raw`\b(?:${UNITS})s? (?:No\.? ?)?(?:[A-Z]?\d[\w-]{0,4}(?:, ?|\n+)(?:${WORD}(?: ${WORD}){0,3}(?:, ?|\n+))?)?$`,
  'u',
);
/** As in "Frankfurt am Main". */
const TOWN_JOINTS = String.raw`am|an der|a\.|im|in der|bei|ob der|sur|sous|en|le|la|de|del|di|do|da|aan de[n]?|nad`;
const TOWN = new RegExp(
  String.raw`^,? ?(?:(?:['’]s-)?${WORD})(?:[ /](?:(?:${TOWN_JOINTS}) )?${WORD}){0,3}(?: \d\d?(?![\d\p{L}.:]| \d))?(?: \([\p{L} .]{2,20}\))?`,
  'u',
);
const CONTACT_LABELS = 'Tel|Tél|Tlf|Fon|Fax|Phone|Mobil|E-?[Mm]ail|Mail|Web|Email|Öffnungs|T[:.]? ?$|Telefon';
const COUNTRY_WORDS = 'Deutschland|Germany|Österreich|Schweiz|France';
const AFTER_TOWN = new RegExp(String.raw`[ /](?:${CONTACT_LABELS}|${COUNTRY_WORDS}).*|(?<=\p{L}{3})\. .*|\.$`, 'u');
const ENDS_IN_REGION = new RegExp(String.raw`(?:\b(?:${US_STATES}|NSW|VIC|QLD|TAS|ACT|NT|SA)|CEP:?|[-/] ?[A-Z]{2},?)[ ,]+$`);
const COUNTRY_PREFIX = /(?<!\d\/)\b[A-Z]{1,3} ?- ?$/;
const JAPANESE = /^\s*(?:\p{sc=Han}{2,3}[都道府県]|\p{sc=Han}+[市区])[^\n]{2,50}?(?= ?(?:\n|$|TEL|Tel|電話|FAX))/u;
const RUSSIAN =
  /^,? [^\n]{0,50}?(?:ул\.|улица|пр-?т?\.|проспект|пер\.|наб\.|шоссе)[^\n\d]{0,40}\d+[а-я]?(?:, ?(?:корп|стр|оф|офис|к)\.? ?\d+)*/u;

const SEPARATORS = / *,? *(?:\n\s*| [|·•–~] +|[|·•] *)|, *,/g;
const NOT_IN_ADDRESS = /@|https?:|www\.|[!?€$£©]|\p{Ll}{4}\. \p{Lu}|\d(?:[ ./-]{0,3}\d){7}|\b(?:[Tt][eé]l|[Ff]ax|[Pp]hone)\b/u;
const MOST_BETWEEN = { characters: 110, parts: 6, smallWords: 5 };

export interface PostalAddress {
  text: string;
  /** How many characters before the postcode it starts. */
  reach: number;
  /** Both its street and its postcode have a form that little else has. */
  isPlain: boolean;
}

const onOneLine = (text: string): string => text.replace(SEPARATORS, ', ').replace(/\s+/g, ' ').replace(/ ,/g, ',').trim();

/** Whether this could be all that stands from the start of a street's line to its postcode. */
function mayBeAddress(text: string): boolean {
  const smallWords = text.match(/(?<=^| )\p{Ll}{2,}/gu)?.length ?? 0;
  const fits = text.length <= MOST_BETWEEN.characters && onOneLine(text).split(', ').length <= MOST_BETWEEN.parts + 1;
  return fits && smallWords <= MOST_BETWEEN.smallWords && !NOT_IN_ADDRESS.test(text);
}

/** Where the street starts, with any unit before it. Of two on one line the first is taken: "5 Mill Court, Park Road". */
function streetStart(before: string, pattern: RegExp): number | null {
  const starts = matchesOf(pattern, before).flatMap(({ index }) => (mayBeAddress(before.slice(index)) ? index : []));
  if (starts.length === 0) return null;
  return starts[0] - (UNIT.exec(before.slice(0, starts[0]))?.[0].length ?? 0);
}

function withTownAfter(before: string, code: string, after: string): PostalAddress | null {
  const town = TOWN.exec(after)?.[0].replace(AFTER_TOWN, '');
  if (!town || town.trim().length < 3) return null;
  // "4520 Main Street" starts with a house's number.
  if (matchesOf(STREET, code + after)[0]?.index === 0) return null;
  const prefix = COUNTRY_PREFIX.exec(before)?.[0] ?? '';
  const lead = before.slice(0, before.length - prefix.length);
  const named = streetStart(lead, STREET);
  // "Chapter 7, 2019 Edition" has this form too.
  const isYear = /^(?:19|20)\d\d$/.test(code) && !prefix;
  const bare = isYear ? undefined : matchesOf(BARE_STREET, lead).findLast(([street]) => mayBeAddress(street));
  const start = named ?? (bare && /^[\s,|·•–-]*$/.test(lead.slice(bare.index + bare[0].length)) ? bare.index : null);
  if (start === null) return null;
  const street = lead.slice(start).replace(/(?:[\s,|·•–-]| (?:in|à|en|a|te|i) )+$/, '');
  return { text: onOneLine(`${street}, ${prefix}${code}${town}`), reach: before.length - start, isPlain: named !== null };
}

function withTownBefore(before: string, code: string): PostalAddress | null {
  const isPlain = /\p{Lu}/u.test(code) || ENDS_IN_REGION.test(before);
  if (!isPlain && !/\p{Lu}\p{L}+(?: \d\d?)?(?:,? |,? ?\n+| [-–] )$/u.test(before)) return null;
  const looser = isPlain ? (streetStart(before, UNNUMBERED_STREET) ?? streetStart(before, BARE_STREET)) : null;
  const start = streetStart(before, STREET) ?? looser;
  // Without a town, it is a street and some number.
  if (start === null || (!isPlain && !/[,\n].*\p{L}/su.test(before.slice(start)))) return null;
  return { text: onOneLine(before.slice(start) + code), reach: before.length - start, isPlain };
}

/** `digits` is a match of `POSTCODE`. The text around it has a line break between blocks. */
export function readAddress(textBefore: string, digits: string, after: string): PostalAddress | null {
  const letters = /[A-Z]/.test(digits) && !/^\d{4}/.test(digits) ? (/[A-Z]{1,2}$/.exec(textBefore)?.[0] ?? '') : '';
  const [before, code] = [textBefore.slice(0, textBefore.length - letters.length), letters + digits];
  if (/^\d{3}-\d{4}$/.test(code)) {
    const [mark, place] = [/〒 ?$/.exec(before)?.[0] ?? '', JAPANESE.exec(after)?.[0]];
    return place ? { text: `${mark}${code} ${place.trim()}`, reach: mark.length, isPlain: true } : null;
  }
  const russian = code.length === 6 ? RUSSIAN.exec(after)?.[0] : undefined;
  if (russian) return { text: code + russian, reach: 0, isPlain: true };
  // Nearly every street has a number.
  if (!letters && !/\d/.test(before) && !ENDS_IN_REGION.test(before)) return null;
  const endsAddress = letters !== '' || ENDS_IN_REGION.test(before);
  return (endsAddress ? null : withTownAfter(before, code, after)) ?? withTownBefore(before, code);
}
