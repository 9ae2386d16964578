// The phone numbers on a page, each with how much speaks for its being the business's own.
import { unescape as unescapeUrl } from 'node:querystring';
import { requireLazily } from '../../base/built.ts';
import { longPattern } from '../../base/long-pattern.ts';
import type { FlatDocument, Node } from '../flat/document.ts';
import { plainDigits } from '../values/locale.ts';
import { NEAR, type Placed } from './candidate.ts';
import { countriesOf } from './countries.ts';
import { labelAt } from './phone-labels.ts';
import { Setting } from './setting.ts';
import { matchesInProse } from './signs.ts';

/** Seven digits or more, with what may stand between those of one number, or of two in a row. */
const DIGITS = /[\d０-９٠-٩۰-۹](?:[ \xa0\u2009\u202f().\-‐‑–/（）－]{0,3}[\d０-９٠-٩۰-۹]){6,32}/g;
const OPENING = /[(（]?[+＋]? ?[(（]?$/;
/** The digits are part of a price, a share or a longer code. */
const CONTINUED_BEFORE = /[€$£#=_/]/;
const CONTINUED_AFTER = /^(?: ?[€%]|\$|[,:]\d|-[A-Z]{2})/;
/** The last digits begin a remark: "9am to 5pm", "7 days a week". */
const COUNTED = /^(?:[ap]\.?m\b|:\d\d| (?:days|hours|hrs|Uhr|Stunden|Tage|heures|horas)\b)/;
/** Dates, spans of years or hours, network addresses, amounts and placeholders. */
const NO_PHONE = longPattern()`
  ^\d{1,2}([./-]) ?\d{1,2}\1 ?(?:19|20)?\d\d(?!\d|\1)|^(?:19|20)\d\d([./-])[01]?\d\2[0-3]?\d(?!\d|\2)|^[12]\d{3} ?[-–/] ?[12]\d{3}$|
  ^\d{1,3}(?:\.\d{1,3}){3}$|^(?!0\d)\d+\.\d+$|^\d\d?\.\d\d ?[-–] ?\d\d?\.\d\d|^[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000$|^000|^123\D*(?:456|555)`;

const GROUPED = /\d\D+\d/;
/** With a trunk prefix, or grouped as in North America. */
const NATIONAL = /^[0(]|^(?:1\D)?\d{3}\D\d{3}\D\d{4}$/;
const BETWEEN_NUMBERS = /(?<=(?:\d\D?){9}) ?[/–] ?(?=[\d(+])/;
const MARKED = /(?:^|[\s_-])(?:tel|phone|telephone|telefon)(?:$|[\s_-])/i;
const PREPOSITION = /\b(?:on|at|unter|au|al|op) $/;
const AFTER_RIGHT_TO_LEFT = /[\u05d0-\u064a][ :.]*$/;
/** Three groups or more, of which the first is no prefix. */
const MAY_BE_REVERSED = /^(?!1?[6-9]00 |920 )[1-9]\d*(?: \d+){2,}$/;
const LONGEST_NATIONAL = 10;

const Score = {
  link: 3,
  label: 3,
  invitation: 2.5,
  international: 2,
  /** It may be that of the site's makers, with no credit to tell so. Any number in the text goes before it. */
  bareLinkInFooter: 1.5,
  form: 1,
  besideAddress: 1,
  footer: -1,
  secondary: -3,
};
const MOST_LINKS = 40;
/** With more, two numbers may stand side by side. */
const DIGITS_OF_ONE = 12;

type Library = typeof import('libphonenumber-js/max');
let library: Library | undefined;

const digitsIn = (text: string): number => text.replace(/\D/g, '').length;
const hasLengthOfNumber = (text: string): boolean => digitsIn(text) >= 7 && digitsIn(text) <= 15;
const withPairedBrackets = (text: string): string => (text.includes(')') ? text.replace(/^[^(]*\)/, '($&') : text.replace(/^\(/, ''));

/** The first number in the text that is in use in one of the countries, as it is written. */
function validNumberIn(text: string, countries: string[]): string | null {
  library ??= requireLazily('libphonenumber-js/max') as Library;
  const { findPhoneNumbersInText, isPossiblePhoneNumber, isSupportedCountry, isValidPhoneNumber } = library;
  const known = text.includes('+') ? [undefined] : countries.filter((code) => isSupportedCountry(code));
  // Little else begins with a country's prefix, so there the right length is enough.
  if (known.some((country) => (country ? isValidPhoneNumber(text, country) : isPossiblePhoneNumber(text)))) return text;
  // Only what is too long to be one number is searched, since some part of any number is valid somewhere.
  for (const country of digitsIn(text) > DIGITS_OF_ONE ? known : []) {
    const [found] = findPhoneNumbersInText(text, country);
    if (found?.startsAt <= 1) return text.slice(0, found.endsAt);
  }
  return null;
}

interface Page {
  document: FlatDocument;
  url: string;
  /** Where its addresses stand. */
  addresses: number[];
}

/** What the words around a number make of it: a score, or null if it is some other number. */
function scoreOfLabel(document: FlatDocument, at: number, end: number): number | null {
  return { phone: Score.label, invitation: Score.invitation, none: 0, other: null }[labelAt(document, at, end)];
}

function placed({ document, addresses }: Page, at: number, value: string, evidence: number): Placed[] {
  const setting = new Setting(document, at);
  if (setting.isSomeoneElses) return [];
  const isBeside = addresses.some((address) => Math.abs(address - at) < NEAR);
  const score =
    evidence + (isBeside ? Score.besideAddress : 0) + (setting.isInFooter ? Score.footer : 0) + (setting.isSecondary ? Score.secondary : 0);
  return [{ value: withPairedBrackets(value), score, at }];
}

function fromLink(page: Page, link: Node): Placed[] {
  const { document } = page;
  const at = document.textStart[link];
  const href = document.attribute(link, 'href') ?? '';
  const dialled = unescapeUrl(href.replace(/^\s*tel:\/*/i, '').split(/[;,]/)[0]).trim();
  const shown = /[+(]?[+(]?\d[\d ().\-‐‑–/]*\d/.exec(plainDigits(document.textOf(link)))?.[0] ?? '';
  const endsInLetters = /\d[-.][A-Z]{3}/.test(document.textOf(link));
  const value = hasLengthOfNumber(shown) && !endsInLetters ? shown : dialled;
  const label = scoreOfLabel(document, at, document.textEnd[link]);
  if (label === null || !hasLengthOfNumber(value) || /\bfax/i.test(document.textOf(link))) return [];
  const isBareInFooter = label === 0 && new Setting(document, at).isInFooter;
  return placed(page, at, value, isBareInFooter ? Score.bareLinkInFooter : Score.link + label / 4);
}

/** What speaks for a number that has no label. */
function scoreOfForm({ document, addresses }: Page, at: number, end: number, written: string): number {
  const { text } = document;
  if (/^\(?\+/.test(written)) return Score.international;
  const isZipCode = /^\d{5}-\d{4}$/.test(written) && /\p{L},? $/u.test(text.slice(at - 3, at));
  if (!GROUPED.test(written) || isZipCode) return 0;
  if (new Setting(document, at).isMarked(MARKED)) return Score.label;
  const standsAlone =
    NATIONAL.test(written) &&
    /(?:^|[\n|·•:])\s*$/.test(text.slice(Math.max(0, at - 3), at)) &&
    /^ ?(?:$|[\n|·•])/.test(text.slice(end, end + 2));
  const isOffered = NATIONAL.test(written) && PREPOSITION.test(text.slice(Math.max(0, at - 7), at));
  return standsAlone || isOffered || addresses.some((address) => Math.abs(address - at) < NEAR) ? Score.form : 0;
}

function withoutRemark(digits: string, after: string): string {
  const number = digits.replace(COUNTED.test(after) ? /[\s(–-]+\d\d?(?:\.\d\d)?$/ : /\s?\([^)]*$/, '');
  return hasLengthOfNumber(number) ? number : digits;
}

/** After words from right to left, groups are shown in that order too, so a careful writer types "71 238 222" as "222 238 71". */
function inReadingOrder(written: string, before: string): string {
  if (!AFTER_RIGHT_TO_LEFT.test(before) || !MAY_BE_REVERSED.test(written) || digitsIn(written) > LONGEST_NATIONAL) return written;
  const groups = written.split(' ').reverse();
  const endsInPrefix = groups[0].startsWith('0') || groups[0].length < groups[groups.length - 1].length;
  return endsInPrefix ? groups.join(' ') : written;
}

function fromText(page: Page, { 0: found, index }: RegExpExecArray): Placed[] {
  const { document, url } = page;
  const { text } = document;
  const digits = withoutRemark(found, text.slice(index + found.length, index + found.length + 12));
  const opening = OPENING.exec(text.slice(Math.max(0, index - 4), index))?.[0].trimStart() ?? '';
  const [at, end] = [index - opening.length, index + digits.length];
  if (CONTINUED_BEFORE.test(text[at - 1] ?? '') || CONTINUED_AFTER.test(text.slice(end, end + 3))) return [];
  const written = inReadingOrder(plainDigits((opening + digits).normalize('NFKC')), text.slice(Math.max(0, at - 8), at));
  if (NO_PHONE.test(written.replace(/^\(/, ''))) return [];
  const label = scoreOfLabel(document, at, end);
  if (label === null) return [];
  const hasPrefix = /^[0+(]/.test(written);
  const mayBeInvited = hasPrefix || GROUPED.test(written);
  const evidence = Math.max(label === Score.invitation && !mayBeInvited ? 0 : label, scoreOfForm(page, at, end, written));
  if (evidence === 0) return [];

  // A label is trusted over the library, whose list of numbers in use lags behind the world.
  const isTrusted = evidence === Score.label || (evidence === Score.invitation && hasPrefix);
  if (isTrusted && digitsIn(written) <= DIGITS_OF_ONE) return placed(page, at, written, evidence);
  const [first] = written.split(BETWEEN_NUMBERS);
  const number = validNumberIn(written, countriesOf(document, url)) ?? (isTrusted && hasLengthOfNumber(first) ? first : null);
  return number === null ? [] : placed(page, at, number, evidence);
}

export function phonesOn(document: FlatDocument, url: string, addresses: Placed[]): Placed[] {
  const page = { document, url, addresses: addresses.map(({ at, value }) => at + value.length / 2) };
  const links = document.linksWithScheme('tel').slice(0, MOST_LINKS);
  const isLinked = ({ index }: RegExpExecArray): boolean =>
    links.some((link) => index >= document.textStart[link] && index < document.textEnd[link]);
  const written = matchesInProse(document, DIGITS).filter((match) => !isLinked(match));
  const found = [...links.flatMap((link) => fromLink(page, link)), ...written.flatMap((match) => fromText(page, match))];
  return found.sort((a, b) => a.at - b.at);
}
