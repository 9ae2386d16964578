// What a page shows amid its content to be operated, and not to be read: "¶", "[edit]", "source", "Copy".
import { type FlatDocument, NO_NODE, type Node } from '../../flat/document.ts';
import { Flag, headingLevel, Tag, tagSet } from '../../flat/names.ts';
import { Mark } from './marks.ts';

const LONGEST_CONTROL = 40;
const LONGEST_BRACKETED = 14;
/** A longer `noscript` is the content, as forums serve it to crawlers. */
const LONGEST_NOTICE = 400;
const ANCHOR_SIGN = /^(?:[¶#§⚓◆∞]|🔗)$/u;
const BRACKETED_COMMAND = /^\[ ?(?:edit|source|src|docs|top|[-−+]|bearbeiten|modifier|editar|編集|编辑) ?\]$/i;
/** Whatever its class, an element is a control only if it says no more than this. */
const COMMAND = new RegExp(
  `^[^\\p{L}\\p{N}]*(?:(?:${[
    'edit|source|src|view source|docs|copy|copied|perma(?:nent ?)?link|link|anchor|skip to|jump to',
    'bearbeiten|quelltext|kopieren|zum inhalt|zur navigation|modifier|copier|editar|copiar|edytuj|kopiuj|編集|编辑|コピー|复制',
  ].join('|')})(?![\\p{L}\\p{N}]).*)?$`,
  'iu',
);
const JUMP = /^(?:skip|jump) to (?:the )?(?:main |primary )?(?:content|navigation|search|sidebar|footer)/i;
const LABEL_HOLDERS = tagSet('dt summary th');

/** A button's words count when it is the title of what it unfolds, or stands within a sentence. */
function isLabel(document: FlatDocument, button: Node): boolean {
  const { tag, parent } = document;
  const holder = parent[button];
  const isTitle =
    (headingLevel(tag[holder]) > 0 || LABEL_HOLDERS[tag[holder]] === 1) && 2 * document.lengthOf(button) > document.lengthOf(holder);
  const unfolds = document.attribute(button, 'aria-expanded') !== undefined && document.lengthOf(button) > LONGEST_CONTROL / 2;
  const holdsHeading = document.find(button, (element) => headingLevel(tag[element]) > 0) !== NO_NODE;
  return isTitle || unfolds || isInSentence(document, button) || holdsHeading || document.lengthOf(button) > 2 * LONGEST_CONTROL;
}

function isInSentence(document: FlatDocument, element: Node): boolean {
  return [element - 1, document.end[element]].every((node) => isWords(document, node, document.parent[element]));
}

/** "See the source for more" needs its link. */
function isPartOfSentence(document: FlatDocument, link: Node): boolean {
  const isInProse = document.tag[link] === Tag.a && document.tag[document.parent[link]] === Tag.p;
  return isInProse && isInSentence(document, link) && /^[\p{L}§]/u.test(document.textOf(link));
}

function isWords(document: FlatDocument, node: Node, parent: Node): boolean {
  return document.parent[node] === parent && document.tag[node] === Tag.text && document.lengthOf(node) > 1;
}

function isCommandLink(document: FlatDocument, link: Node): boolean {
  const length = document.lengthOf(link);
  if (length === 0 || length > LONGEST_CONTROL) return false;
  const first = document.text[document.textStart[link]];
  const mayBe = length <= 3 || (first === '[' && length <= LONGEST_BRACKETED) || (length > 12 && (first === 'S' || first === 'J'));
  if (!mayBe) return false;
  const text = document.textOf(link);
  if (BRACKETED_COMMAND.test(text)) return true;
  return (
    (JUMP.test(text) || (ANCHOR_SIGN.test(text) && isAtEdge(document, link))) && Boolean(document.attribute(link, 'href')?.includes('#'))
  );
}

/** "#" is a permalink at either end of a line that says more, and an entry of an index where it stands alone. */
function isAtEdge(document: FlatDocument, link: Node): boolean {
  const block = document.closest(link, (outer) => (document.flags[outer] & Flag.block) !== 0);
  const isAlone = document.lengthOf(block) <= document.lengthOf(link) + 1;
  const [before, after] = [document.textStart[link] - document.textStart[block], document.textEnd[block] - document.textEnd[link]];
  return document.textOf(link) !== '#' || (!isAlone && Math.min(before, after) <= 2 && document.tag[block] !== Tag.li);
}

function isGutter(document: FlatDocument, element: Node): boolean {
  const isBox = document.flags[element] & Flag.block && document.tag[element] === Tag.div;
  const numbers = document.flags[element] & Flag.ariaHidden ? /^\d+(?: \d+)*$/ : /^1(?: \d+)*$/;
  return Boolean(isBox) && /gutter|line-?num/i.test(classOf(document, element)) && numbers.test(document.textOf(element));
}

export function isControl(document: FlatDocument, element: Node, marks: number): boolean {
  const tag = document.tag[element];
  if (marks & Mark.unseen) return true;
  if (marks & Mark.control) {
    const length = document.lengthOf(element);
    if (length > 0 && length <= 2 * LONGEST_CONTROL && isWorded(document, element)) return !isPartOfSentence(document, element);
  }
  // Beside a block of code stand the numbers of its lines and the name of its language.
  if (marks & Mark.lineNumber && isGutter(document, element)) return true;
  if (marks & Mark.codeLabel && document.tag[document.end[element]] === Tag.pre) return true;
  if (tag === Tag.a) return isCommandLink(document, element) && !isPartOfSentence(document, element);
  if (tag === Tag.button) return !(marks & Mark.tabLabel) && !isLabel(document, element);
  return tag === Tag.noscript && document.lengthOf(element) <= LONGEST_NOTICE && /javascript/i.test(document.textOf(element));
}

/** A `mark` or an `anchor` may well wrap a heading's own words, or an operator in an index. */
function isWorded(document: FlatDocument, element: Node): boolean {
  const text = document.textOf(element);
  if (!COMMAND.test(text)) return false;
  if (!/[\p{L}\p{N}]/u.test(text))
    return ANCHOR_SIGN.test(text) || !/(?:^|\s)(?:mark|anchor|source|src)(?:\s|$)/.test(classOf(document, element));
  const isWrapper = /(?:^|\s)(?:mark|anchor|headerlink|header-anchor|permalink)(?:\s|$)/.test(classOf(document, element));
  if (isWrapper) return /^\W*(?:perma(?:nent ?)?link|anchor link|link to)/i.test(text);
  const isOperated = document.tag[element] === Tag.button || document.linkLength[element] > 0;
  return text.split(' ').length <= 5 && (isOperated || /^(?:copy|copied)(?: code| to clipboard)?\W*$/i.test(text));
}

const classOf = (document: FlatDocument, element: Node): string => document.attribute(element, 'class') ?? '';
