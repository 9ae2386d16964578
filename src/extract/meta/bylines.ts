// The names that a page shows as its author's: in elements that are named so, after words such as "by", and standing alone.

import { longPattern } from '../../base/long-pattern.ts';
import { type FlatDocument, NO_NODE, type Node } from '../flat/document.ts';
import { Hint } from '../flat/hints.ts';
import { Flag, headingLevel, Tag, tagSet } from '../flat/names.ts';
import { matchesOf } from '../values/matches.ts';
import { isInCode, runAt } from '../values/nodes.ts';
import { startsWithGivenName } from './given-names.ts';
import { AUTHOR_LABEL, BY_WORD, isSurelyPersonal, looksPersonal, namesIn } from './names.ts';
import { lineAt, type Surroundings, weigh } from './surroundings.ts';

export interface Vote {
  names: string[];
  weight: number;
}

const NAMED_AUTHOR = /author|autor|auteur|byline|writer|verfasser|creator/i;
const AUTHOR_PAGE = /\/(?:authors?|autor(?:en|in|es|innen)?|auteurs?|contributors?|staff|journalistes?)\/[^/?#]|[?&]author=\d/i;
const MAY_BE_AUTHOR_LINK = /auth?or|auteur|contributor|staff|journaliste/i;
const CREDIT = new RegExp(`(?<![^\\s|·•(])(?:${BY_WORD}|(${AUTHOR_LABEL}))`, 'gi');
const CREDIT_LINE = new RegExp(`\\n\\(?(?:${BY_WORD}|(${AUTHOR_LABEL}))`, 'gi');
const OTHER_WORK = longPattern('i')`
  (?:photo|foto|bild|image|illustrat|powered|design|theme|hosted|sponsored|translat|übersetz|reviewed|edited|checked|präsentiert|music)
  [^|·•]{0,20}$`;
const STARTS_CLAUSE = /^\W*$|(?:\d|[|·•–—,/-]|Uhr|[ap]\.?m\.?)[\s,]*$/;
const IS_PROSE = /(?: [a-zäöüé]+){4}/;
const BETWEEN_NAMES = /^\s*(?:,|&|and|und|et|y|i|\/)?\s*$/;
/** Capitalised words that start a line or a part of one. */
const MAY_BE_NAME = /[A-ZÀ-Ž](?<=(?:^|[|·•∙/,\d\n–-]) ?.)[^\s\d]+ [A-ZÀ-Žv][^|·•∙/,\d\n]{2,30}/g;
const COPYRIGHT =
  /(?:©|\(c\)|copyright)[\d\s,©–-]*(?:by |von )?([^\d\n|·•,©–]{7,40}?)(?:\.? All|\.? Alle|\. |\.?\s*(?:[\d\n|·•,–]|- |$))/gi;
const AGENCY = /\n[^\n(]{0,40}\(((?:dpa|AFP|AP|Reuters|APA|epd|KNA|sda|SID|ots|EFE|PAP|ANSA)(?:[/-]\w+)*)\) ?[-–—.:]/;
const SIGNATURE = /\n(?<=[.…!?“”"»]\s{1,3})([A-ZÀ-Ž][^\n\d .]{2,15} [A-ZÀ-Žvd][^\n\d,:]{1,25}[a-zà-ž])(?= ?\n)/g;
/** Enough where nothing else names an author. */
const WEAK = 2.5;
/** The characters at the end of a page that may hold its notice of copyright. */
const FOOT = 600;
const LIST_ITEMS = tagSet('li dd dt');
const MOST_ELEMENTS = 30;
const LONGEST_LINE = 200;
const LONGEST_BOX = 1500;
/** The characters around the headline in which a byline needs no marking. */
const [ABOVE, BELOW] = [250, 1200];

function placeWeight(around: Surroundings, node: Node): number {
  return 2 * around.nearness(around.document.textStart[node]) - 5 * around.strangeness(node) - (around.isInPageFooter(node) ? 2 : 0);
}

/** A stretch of text, with a line break where style sheets part two runs, and where a link ends that no other name follows. */
function partedText(document: FlatDocument, start: number, end: number): string {
  const { text, tag, textStart, textEnd, size, flags, parent } = document;
  let [parted, at] = ['', start];
  for (let node = runAt(document, start); node < size && textStart[node] < end; node++) {
    if (tag[node] !== Tag.text || textEnd[node] >= end || textEnd[node] <= start) continue;
    const seam = text.slice(textEnd[node] - 1, textEnd[node] + 6);
    const endsLink = flags[parent[node]] & Flag.href && !/^. ?(?:,|&|and |und |et |y |i )/.test(seam);
    if (!endsLink && !/^[^\s(-][A-ZÄÖÜ\d]/.test(seam)) continue;
    parted += `${text.slice(at, textEnd[node])}\n`;
    at = textEnd[node];
  }
  return parted + text.slice(at, end);
}

function formWeight([name]: string[]): number {
  if (looksPersonal(name)) return isSurelyPersonal(name) ? 1.3 : 0.8;
  return name.includes(' ') ? -1.5 : 0;
}

function namesOfElement(document: FlatDocument, element: Node): string[] {
  const start = document.textStart[element];
  const lines = partedText(document, start, Math.min(document.textEnd[element], start + 2 * LONGEST_LINE)).split('\n');
  const firstLines = lines.filter((line) => line.trim()).slice(0, 3);
  const found = firstLines.filter((line) => line.length < LONGEST_LINE).map(namesIn);
  return found.find(([name]) => name && isSurelyPersonal(name)) ?? found.find((names) => names.length > 0) ?? [];
}

/** The names in neighbouring elements of one kind belong together. */
function withCoauthors(document: FlatDocument, [first, ...later]: { element: Node; names: string[] }[]): string[] {
  const names = new Set(first.names);
  let last = first.element;
  for (const { element, names: more } of later) {
    if (document.tag[element] !== document.tag[last] || document.classKey[element] !== document.classKey[last]) continue;
    if (!BETWEEN_NAMES.test(document.text.slice(document.textEnd[last], document.textStart[element]))) break;
    for (const name of more.filter(looksPersonal)) names.add(name);
    last = element;
  }
  return [...names];
}

/** Elements that are named for an author, the names in those, and links to an author's page. */
export function markedNames(around: Surroundings): Vote[] {
  const { document } = around;
  const read = (element: Node, name: string): string => document.attribute(element, name) ?? '';
  const isNamed = (element: Node): boolean => ['class', 'itemprop', 'id'].some((name) => NAMED_AUTHOR.test(read(element, name)));
  const isAuthorLink = (link: Node): boolean => read(link, 'rel').includes('author') || AUTHOR_PAGE.test(read(link, 'href'));
  const isName = (element: Node): boolean =>
    (document.hints[element] & Hint.title) !== 0 && /name/i.test(read(element, 'class') + read(element, 'itemprop'));

  const nearLinks = around.linksNearHeadline(MAY_BE_AUTHOR_LINK);
  if (nearLinks.length === 0 && around.bylines.length === 0) return [];
  const boxes = around.bylines
    .filter((box) => document.lengthOf(box) > 1 && document.lengthOf(box) < LONGEST_BOX)
    .slice(0, 3 * MOST_ELEMENTS);
  const marked = boxes.filter(isNamed).slice(0, MOST_ELEMENTS);
  const links = new Set([...boxes.flatMap((box) => document.all(Tag.a, box)), ...nearLinks]);
  const inner = marked.map((box) => document.find(box, isName)).filter((name) => name !== NO_NODE);
  const precise = new Set([...[...links].slice(0, 5 * MOST_ELEMENTS).filter(isAuthorLink), ...inner]);
  const named = [...new Set([...marked, ...precise])]
    .sort((a, b) => a - b)
    .map((element) => ({ element, names: namesOfElement(document, element) }))
    .filter(({ names }) => names.length > 0);
  return named.map(({ element, names }, i) => {
    const holdsOther = i + 1 < named.length && document.holds(element, named[i + 1].element);
    const weight = weigh(
      [true, 2.2],
      [precise.has(element), 0.6],
      [holdsOther, -0.5],
      [around.nearness(document.textStart[element]) > 0.8, 0.5],
    );
    return { names: withCoauthors(document, named.slice(i)), weight: weight + formWeight(names) + placeWeight(around, element) };
  });
}

/** `place` is that of a word such as "by" or "Author:", and `after` that of what follows it. */
function creditAt(around: Surroundings, place: number, after: number, isLabel: boolean): Vote | null {
  const { document } = around;
  const { text } = document;
  const [[start], [, end]] = [lineAt(document, place), lineAt(document, after)];
  const before = text.slice(start, place);
  if (end - start > LONGEST_LINE || after >= end || OTHER_WORK.test(before)) return null;
  const names = namesIn(partedText(document, after, end));
  const run = runAt(document, after);
  if (names.length === 0 || isInCode(document, run)) return null;
  const isInByline = around.isInByline(run);
  const isMarked = isInByline || (document.flags[document.parent[run]] & Flag.href) !== 0;
  // As in a list of further reading.
  const isInList = around.nearness(place) < 0.8 && around.ownAncestors(run).some((outer) => LIST_ITEMS[document.tag[outer]]);
  const isPlain = /^(?:posted|written|verfasst|geschrieben|veröffentlicht|publi|écrit|escrito)|:/i.test(text.slice(place, after));
  const fillsLine = before.length < 2 && end - after < names.join(' and ').length + 8;
  const weight = weigh(
    [true, STARTS_CLAUSE.test(before) ? 1.3 : -1.5],
    [isInByline, 1.3],
    [!looksPersonal(names[0]) && !isMarked && !isPlain, -2],
    [!looksPersonal(names[0]) && isLabel && !isMarked, -1],
    [isLabel && isSurelyPersonal(names[0]), 1.5],
    [!isLabel && !isInByline && (isInList || IS_PROSE.test(before)), -1.5],
    [!isLabel && !isInByline && !fillsLine && around.nearness(place) < 0.2, -1],
    [fillsLine && looksPersonal(names[0]), 0.5],
  );
  return { names, weight: weight + formWeight(names) + placeWeight(around, run) };
}

/** Names after words such as "by": at the start of any short line, and anywhere in those of bylines and near the headline. */
export function creditedNames(around: Surroundings): Vote[] {
  const { document, headline } = around;
  const { text, textStart, textEnd } = document;
  const bylines = around.bylines.filter((element) => document.lengthOf(element) < LONGEST_LINE).slice(0, MOST_ELEMENTS);
  const stretches = bylines.map((element) => [textStart[element], textEnd[element]]);
  if (headline !== NO_NODE) {
    stretches.push([Math.max(0, textStart[headline] - ABOVE), textStart[headline]], [textEnd[headline], textEnd[headline] + BELOW]);
  }
  const credits = new Map<number, [place: number, isLabel: boolean]>();
  for (const [from, to] of stretches) {
    for (const { 0: words, 1: label, index } of matchesOf(CREDIT, text.slice(from, to))) {
      credits.set(from + index + words.length, [from + index, label !== undefined]);
    }
  }
  for (const { 0: words, 1: label, index } of matchesOf(CREDIT_LINE, text)) {
    if (credits.size < 2 * MOST_ELEMENTS) credits.set(index + words.length, [index + 1, label !== undefined]);
  }
  return [...credits].flatMap(([after, [place, isLabel]]) => creditAt(around, place, after, isLabel) ?? []);
}

const isInHeading = (document: FlatDocument, node: Node): boolean =>
  document.closest(node, (outer) => headingLevel(document.tag[outer]) > 0) !== NO_NODE;

/** A person who holds the copyright of a whole page runs its site. */
function copyrightHolder({ document }: Surroundings): Vote[] {
  const from = Math.max(0, document.text.length - FOOT);
  const notice = matchesOf(COPYRIGHT, document.text.slice(from)).at(-1);
  if (!notice || !isSurelyPersonal(notice[1])) return [];
  const [start] = lineAt(document, from + notice.index);
  const isOfPage = /\d{4}/.test(notice[0]) || notice[0].startsWith('(');
  const isOfOtherWork = OTHER_WORK.test(document.text.slice(start, from + notice.index)) || isInCode(document, runAt(document, start));
  return isOfPage && !isOfOtherWork ? [{ names: [notice[1]], weight: WEAK }] : [];
}

/** A name on a line of its own after a paragraph. Several are the speakers of an interview, or a team. */
function signature(around: Surroundings): Vote[] {
  const { document } = around;
  const signed = matchesOf(SIGNATURE, document.text).filter(({ 1: name }) => isSurelyPersonal(name));
  if (signed.length !== 1) return [];
  const [{ 0: all, 1: name, index }] = signed;
  const run = runAt(document, index + all.length - 1);
  const followsParagraph = index - lineAt(document, index - 3)[0] > LONGEST_LINE / 2;
  const isOwn = around.distanceTo(index) > 0 && around.strangeness(run) === 0 && !isInHeading(document, run);
  return followsParagraph && isOwn ? [{ names: [name], weight: WEAK }] : [];
}

function newsAgency({ document, headline }: Surroundings): Vote[] {
  const agency = AGENCY.exec(document.text.slice(document.textEnd[headline], document.textEnd[headline] + BELOW))?.[1];
  return agency ? [{ names: [agency], weight: WEAK }] : [];
}

function namesBesideHeadline(around: Surroundings): Vote[] {
  const { document, headline } = around;
  const { text } = document;
  const votes: Vote[] = [];
  const from = Math.max(0, document.textStart[headline] - ABOVE / 2);
  for (const { 0: part, index } of matchesOf(MAY_BE_NAME, text.slice(from, document.textEnd[headline] + BELOW / 2))) {
    if (!startsWithGivenName(part)) continue;
    const [start, end] = lineAt(document, from + index);
    if (end - start > LONGEST_LINE / 2) continue;
    const names = namesIn(partedText(document, from + index, from + index + part.length));
    const run = runAt(document, from + index + 1);
    if (names.length === 0 || !isSurelyPersonal(names[0]) || document.textOf(headline).includes(names[0])) continue;
    const isBesideDate = /\d[.:/]\d|\d\.? \S+ 20\d\d|\d, 20\d\d/.test(text.slice(Math.max(0, start - 25), end + 25));
    const isOfPicture = /©|foto|photo|bild|image/i.test(text.slice(start, end));
    const weight = weigh(
      [true, 0.3],
      [isBesideDate, 1.2],
      [around.isInByline(run), 1.2],
      [isInHeading(document, run), -1],
      [isOfPicture, -3],
    );
    votes.push({ names, weight: weight + placeWeight(around, run) });
  }
  return votes;
}

/** Names with no word or class to announce them. */
export function unmarkedNames(around: Surroundings): Vote[] {
  const inArticle = around.headline === NO_NODE ? [] : [...namesBesideHeadline(around), ...signature(around), ...newsAgency(around)];
  return [...inArticle, ...copyrightHolder(around)];
}
