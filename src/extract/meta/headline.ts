// The page's own title: the heading that its stated titles agree with, or else a stated title without the site's name.
import { type FlatDocument, NO_NODE, type Node } from '../flat/document.ts';
import { titleOf } from '../flat/head.ts';
import { Hint } from '../flat/hints.ts';
import { Flag, headingLevel, Tag, tagSet } from '../flat/names.ts';
import { isNotice } from '../flat/notice.ts';
import { runAt } from '../values/nodes.ts';
import { headingText } from './heading-text.ts';
import { keyOf, type Statements } from './statements.ts';
import { lineAt, weigh } from './surroundings.ts';

export interface Headline {
  text: string | null;
  /** The element that shows it, if one does. */
  element: Node;
}

interface Title {
  /** Without the site's name. */
  text: string;
  key: string;
  /** The keys of the parts between its separators. */
  parts: string[];
  /** The key of all that was written. */
  whole: string;
  /** The key of the text before any brackets at its end. */
  unbracketed: string;
}

const TITLE_TAGS = ['citation_title', 'og:title', 'twitter:title', 'dc.title', 'dcterms.title', 'parsely-title', 'title'];
const SEPARATOR = /(\s+(?:[-–—|·•»«›‹>/~*]{1,2}|::|:(?= ))(?: »)?\s+|\s*[|｜]\s*|(?<=[\u3400-\u9fff])[_-](?=[\u3400-\u9fff]))/;
const NAME_OF_MANUAL = /^\S+(?: \S+){0,3} (?:documentation|docs|(?<=\d |^\S+ )manual)$/i;
const HOME = /^(?:(?:https?:)?\/\/[^/]+)?\/?(?:index\.\w+)?$/;
const APART_TAGS = tagSet('nav aside footer dialog');
const APART_HINTS =
  Hint.navigation | Hint.trail | Hint.sidebar | Hint.related | Hint.footer | Hint.comments | Hint.consent | Hint.overlay | Hint.signup;
const LONGEST_HEADLINE = 300;
const MOST_HEADINGS = 80;
/** The scores at which the search ends: of an `h1`, of a lesser heading, and of the best so far. Below the least, a heading is no headline. */
const SURE = 6;
const SURE_OF_LESSER = 4.8;
const LIKELY = 3.8;
const LEAST = 2;

function readTitle(written: string, { isSiteName }: Statements): Title {
  const pieces = written.slice(0, 2 * LONGEST_HEADLINE).split(SEPARATOR);
  const startsSiteName = (i: number): boolean =>
    isSiteName(pieces[i]) || NAME_OF_MANUAL.test(pieces[i]) || isSiteName(pieces.slice(i).join(''));
  const firstOfSite = pieces.findIndex((_, i) => i > 0 && i % 2 === 0 && startsSiteName(i));
  if (firstOfSite > 0) pieces.length = firstOfSite - 1;
  else if (pieces.length > 1 && (isSiteName(pieces[0]) || NAME_OF_MANUAL.test(pieces[0]))) pieces.splice(0, 2);
  const text = pieces.join('');
  return {
    text,
    key: keyOf(text),
    parts: pieces.filter((_, i) => i % 2 === 0).map(keyOf),
    whole: keyOf(written),
    unbracketed: keyOf(text.replace(/ \(.*\)$/, '')),
  };
}

/** From 0 to 1: how well a heading agrees with a stated title. */
function agreement(key: string, title: Title): number {
  if (key === title.key) return 1;
  if (title.parts.includes(key)) {
    if (title.parts.every((part) => part.length <= key.length)) return 0.9;
    return key === title.parts[0] ? 0.75 : 0.5;
  }
  // A manual numbers the heading, and may put its own name in brackets after the title.
  if (key.replace(/^\d+/, '') === title.unbracketed) return 0.9;
  if (title.key.includes(key)) return 0.9 * Math.min(1, (1.3 * key.length) / title.key.length);
  return title.key.length > 8 && key.includes(title.key) ? 0.4 + (0.5 * title.key.length) / key.length : 0;
}

/** Whether a heading says what was taken for the site's name at the end of a title. */
const isCutFromTitle = (key: string, titles: Title[]): boolean => titles.some((title) => title.whole === title.key + key);

function leadsHome(document: FlatDocument, heading: Node): boolean {
  const isLink = (node: Node): boolean => (document.flags[node] & Flag.href) !== 0;
  const link = document.linkLength[heading] > 0 ? document.find(heading, isLink) : document.closest(heading, isLink);
  const href = link === NO_NODE ? '' : (document.attribute(link, 'href') ?? '');
  return href !== '' && (HOME.test(href) || document.attribute(link, 'rel') === 'home');
}

function weightOf(document: FlatDocument, heading: Node, text: string, stated: Statements): number {
  const { tag, hints } = document;
  const level = headingLevel(tag[heading]);
  const isApart = (node: Node): boolean =>
    (APART_TAGS[tag[node]] === 1 || (hints[node] & APART_HINTS) !== 0) && document.lengthOf(node) < document.text.length / 3;
  const names = document.attribute(heading, 'class') ?? '';
  const isOfSite = stated.isSiteName(text) || leadsHome(document, heading) || /logo|site-?(title|name)|blog-?title/i.test(names);
  return weigh(
    [level === 1, 3],
    [level === 2, 0.8],
    [(hints[heading] & Hint.title) !== 0 && (hints[heading] & Hint.post) !== 0, 1.3],
    [document.attribute(heading, 'itemprop')?.includes('headline') === true, 1],
    [document.linkLength[heading] > 0, document.sourceOf(heading).includes('bookmark') ? 0.5 : -0.4],
    [/hidden|sr-only|screen-reader|invisible/.test(names), -1.5],
    [isOfSite, -7],
    [isNotice(document, heading), -7],
    [document.closest(heading, isApart) !== NO_NODE, -2],
    [text.length < 13, -0.5],
  );
}

/** Those with this tag or, without one, the other elements that are named as titles. */
function headingsOf(document: FlatDocument, tag?: number): Node[] {
  const fits = (node: Node): boolean => document.lengthOf(node) > 0 && document.lengthOf(node) <= LONGEST_HEADLINE;
  if (tag !== undefined) return document.all(tag).filter(fits).slice(0, MOST_HEADINGS);
  const named: Node[] = [];
  for (let node = document.body + 1; node < document.size && named.length < MOST_HEADINGS; node++) {
    if (document.hints[node] & Hint.title && fits(node) && document.linkLength[node] === 0) named.push(node);
  }
  return named;
}

function bestHeading(document: FlatDocument, titles: Title[], stated: Statements): Headline | null {
  let [best, most]: [Headline | null, number] = [null, LEAST];
  const isStated = (text: string): boolean => titles.some((title) => title.key === keyOf(text));
  for (const tag of [Tag.h1, Tag.h2, Tag.h3, Tag.h4, undefined]) {
    const needsAgreement = tag !== Tag.h1 && tag !== Tag.h2;
    for (const element of headingsOf(document, tag)) {
      const text = headingText(document, element, isStated);
      const key = keyOf(text);
      const agreed = Math.max(0, ...titles.map((title) => agreement(key, title)));
      if (!key || (needsAgreement && agreed < 0.3)) continue;
      const score = 4 * agreed + weightOf(document, element, text, stated) - (isCutFromTitle(key, titles) ? 3 : 0);
      if (score > most) [best, most] = [{ text, element }, score];
      if (most >= (tag === Tag.h1 ? SURE + 1 : SURE_OF_LESSER)) return best;
    }
    if (most >= (tag === Tag.h1 ? SURE : LIKELY)) break;
  }
  return best;
}

/** The element of the first line that says just this, on a page that is laid out without headings. */
function lineSaying(document: FlatDocument, text: string): Node {
  for (let at = document.text.indexOf(text); at >= 0; at = document.text.indexOf(text, lineAt(document, at)[1])) {
    const [start, end] = lineAt(document, at);
    const element = document.parent[runAt(document, at)];
    if (end - start <= text.length + 2 && document.linkLength[element] === 0 && document.lengthOf(element) < LONGEST_HEADLINE)
      return element;
  }
  return NO_NODE;
}

export function findHeadline(document: FlatDocument, stated: Statements): Headline {
  const written = [stated.works[0]?.text('headline'), ...stated.tags(...TITLE_TAGS), titleOf(document)];
  const all = [...new Set(written)].flatMap((title) => (title ? [readTitle(title, stated)] : []));
  const titles = all.filter((title) => title.key && !stated.isSiteName(title.text));
  const heading = bestHeading(document, titles, stated);
  if (heading)
    return {
      ...heading,
      text: titles.find((title) => title.whole === keyOf(heading.text ?? '') && title.key !== title.whole)?.text ?? heading.text,
    };
  const [title] = titles;
  if (!title) return { text: all[0]?.text || null, element: NO_NODE };
  // Where nothing says which part of the `title` element names the site, it is the last, unless that is much the longest.
  const isBare = title.key !== title.whole || title !== all.at(-1);
  const text = isBare ? title.text : title.text.split(SEPARATOR).reduce((kept, part) => (part.length > 2 * kept.length ? part : kept));
  const isCutInBrackets = text.lastIndexOf('(') > text.lastIndexOf(')');
  return { text: isCutInBrackets ? title.text : text, element: lineSaying(document, text) };
}

/** Nearly every manual's title is its first heading, perhaps with the manual's name after it. That needs no weighing. */
export function headlineOfManual(document: FlatDocument): Headline | null {
  const title = titleOf(document) ?? '';
  for (const tag of [Tag.h1, Tag.h2]) {
    const element = document.tag.indexOf(tag);
    const text = element < 0 ? '' : headingText(document, element, () => false);
    if (text && title.startsWith(text) && /^(?: [—–|·-] |$)/.test(title.slice(text.length))) return { text, element };
  }
  return null;
}
