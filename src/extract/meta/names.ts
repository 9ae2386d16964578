// People's names, out of the words that bylines put around them.
import { longPattern, longSource } from '../../base/long-pattern.ts';
import { startsWithGivenName } from './given-names.ts';

const WRITTEN = longSource`
  written|posted|published|submitted|reported|story|words|text|article|geschrieben|verfasst|veröffentlicht|gepostet|erstellt|eingestellt|
  (?:eine? )?(?:gast)?(?:beitrag|artikel|kommentar|bericht|interview|kolumne|rezension|analyse|reportage|essay)|publié|écrit|posté|rédigé|
  propos recueillis|escrito|publicado|scritto|geschreven|napisan[ye]|opublikowan[yeo]|dodan[yeo]`;
const BY = `(?:(?:${WRITTEN}) )?(?:by|von|par|por|door|przez)`;
const AUTHOR = longSource`
  author(?:s|\(s\))?|autor(?:in|en|innen|a|es|e|ka|zy|\(en\)|[*:/_]in(?:nen)?)?|auteure?(?:s|\(s\))?|autrice|verfasser(?:in)?|автор`;
const TEXT = 'texte?|tekst|texto|text (?:und|&) (?:fotos?|bild(?:er)?)|interview|redakteur(?:in)?|作者|記者|记者|文';
/** The sources of patterns for what announces a name: a word such as "by", and a label such as "Author:". */
export const BY_WORD: string = `${BY}(?: ?:\\s*|\\s+)`;
export const AUTHOR_LABEL: string = `(?:${AUTHOR})(?: ?[:：]\\s*|\\s+)|(?:${TEXT}) ?[:：]\\s*`;

const ABOUT = longSource`
  about(?: the author)?|über(?: den autor| die autorin)?|(?:view |see )?(?:all|more)(?: posts| articles| stories)? (?:by|from)|
  (?:alles?|mehr|weitere)(?: beiträge| artikel)? von|di|de`;
const LEADING = new RegExp(`^(?:${BY_WORD}|${AUTHOR_LABEL}|(?:${ABOUT}):? )+`, 'i');
const AFTER_NAME = longPattern()`
  \s[-–—/]\s|\s?[|·•∙(\[»©@<\n]|[\s,]\d|\s(?:on|am|in|at|le|el|en|um|vom|für|for|from|aus|unter|under|is|ist|est|es|hat|has)(?:\s|$)|
  (?:^|,?\s)(?:[Pp]ubli(?:shed|é|cado)|[Pp]osted|(?:Last )?[Uu]pdated|[Vv]eröffentlicht|(?:Zuletzt )?[Aa]ktualisiert|Stand|Fotos?|Photos?|
  Bilder|Datum|Kategorie|Lesezeit|Follow)(?![a-z])`;
const DAY_OR_MONTH = longPattern('i')`
  [ ,]+(?:jan(?:uary?)|feb(?:ruary?)?|märz|march|april|may|june|july|august|sept?(?:ember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?|
  jan|mar|apr|jun|jul|aug|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch)\.?$`;
const NO_NAME = longPattern('i')`
  ^(?:https?:|www\.|@|copyright)|[{}<>=?!¶]|\bauthor|\.(?:com|org|net|de|at|ch)$|
  ^(?:admin(?:istrator)?|webmaster|super user|unknown|anonym(?:ous)?|user|root|none|name|home|share|teilen|folgen|e-?mail|publisher|bild|video|quelle|
  kontakt|contact|profile?|bio|website|twitter|facebook|the author|auth?or(?:s|in|en)?|auteur|by|von|par|por)$`;
const ORGANISATION = longPattern()`
  \b(?:GmbH|AG|SE|KG|e\. ?V|Inc|Ltd|LLC|S\.?A\.?S?|Verlag|Stiftung|Foundation|Group|Media|Institute?|Universit\S+|Company)\b`;
const JOINT = /\s?[,;&]\s?|\s(?:and|und|et|y|e|i)\s/;
const PARTICLE = /^(?:von|van|v\.|de[rnl]?|da|di|du|dos?|das|la|le|los|zu[rm]?|ten|ter|el|al|bin|ben)$/;
const TITLES = /^(?:(?:Dr|Prof|Mag|Dipl\.-\w+|med)\.? )+/;
const ROLES = longPattern('i')`
  editor|writer|reporter|correspondent|journalist|contributor|director|manager|founder|analyst|staff|senior|\bnews\b|redakt|korrespondent|leiter|
  posts|articles|beiträge|artikel|
  \bceo\b|\bph\.?d\b`;
const LETTER = /[a-zA-ZÀ-\u1fff\u3040-\ud7af]/;
const LONGEST_NAME = 60;
const LONGEST_BYLINE = 1000;

export const isOrganisation = (name: string): boolean => ORGANISATION.test(name);

/** Two to four capitalised words, or a few characters of a script that has no capitals. */
export function looksPersonal(name: string): boolean {
  if (/^[\u3400-\u9fff\uac00-\ud7af]{2,4}$/.test(name)) return true;
  const words = name.split(' ').filter((word) => !PARTICLE.test(word));
  const isCapitalised = (word: string): boolean => word.charAt(0) !== word.charAt(0).toLowerCase() && !/[\d:"„“]/.test(word);
  return words.length >= 2 && words.length <= 4 && isCapitalised(name) && words.every(isCapitalised) && !isOrganisation(name);
}

export const isSurelyPersonal = (name: string): boolean => startsWithGivenName(name) && looksPersonal(name);

/** The names that a byline starts with. */
export function namesIn(byline: string): string[] {
  const bare = byline
    .slice(0, LONGEST_BYLINE)
    .replace(/^[-–—|·•,:/\s]+/, '')
    .replace(LEADING, '');
  const [start] = bare.split(AFTER_NAME, 1);
  const undated = /\d/.test(bare) ? start.trimEnd().replace(DAY_OR_MONTH, '') : start;
  const written = undated.replace(/[\s,:;–—/-]+$|(?<=[a-zß-ÿ]{3})\.\s*$/, '');
  const [first, ...others] = written.split(JOINT).map((name) => name.replace(TITLES, ''));
  const isName = first.length >= 2 && first.length <= LONGEST_NAME && first.split(' ').length <= 7 && LETTER.test(first);
  if (!isName || NO_NAME.test(first)) return [];
  // "Lee, Ann" is one name, and so is "Smith & Sons".
  if (!first.includes(' ') && others.length === 1 && !ROLES.test(others[0])) return [written];
  const end = others.findIndex((name) => !looksPersonal(name) || ROLES.test(name));
  return [first, ...others.slice(0, end < 0 ? undefined : end)];
}
