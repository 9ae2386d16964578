// The addresses on a page, each with how much speaks for its being the business's own.

import { longPattern } from '../../base/long-pattern.ts';
import type { FlatDocument, Node } from '../flat/document.ts';
import { Tag } from '../flat/names.ts';
import { labelSearch } from '../values/labelled.ts';
import { fold } from '../values/locale.ts';
import { isInCode } from '../values/nodes.ts';
import { NEAR, type Placed, textKey } from './candidate.ts';
import { linesOf, spacedBetween } from './lines.ts';
import { POSTCODE, readAddress } from './postal.ts';
import { Setting } from './setting.ts';
import { matchesInProse } from './signs.ts';

const LABELS = 'address adresse anschrift dirección indirizzo endereço morada adres adress адрес 住所 所在地 地址 주소'.split(' ');
/** Folded, and just before the address. */
const ANNOUNCEMENT = longPattern()`
  (?:ad+res+e?|anschrift|direccion|indirizzo|endereco|morada|адрес|住所|所在地|visit us|find us|see us|located|we are|we're|our \w+ is|drop by|
  finden uns|besuchen sie|retrouvez.nous|nous trouver|estamos|ci trovi|siamo|bezoek|besok)[^.\d]{0,30}$`;
const MARKED = /(?:^|[\s_-])(?:add?ress?e?|adr)(?:$|\s)/i;
const IS_CONTACT = /[@©]|https?:|www\.|^(?:t[eé]l|fax|phone|call|e-?mail|mob|тел|電話|电话|전화)|^[+(\d][\d ().\-/]{9,}$/i;
/** An address in a network or in memory. */
const IS_TECHNICAL = /\d\.\d+\.\d|0x[\da-f]|[\da-f]:[\da-f]{2}|[<>{}=_]/i;

const Score = { plain: 2, loose: 1, withoutPostcode: 3, announced: 2, footer: 1, secondary: -2.5, amongMany: -2 };
/** A page with more is a list of other places, or of branches. */
const MOST_OWN = 4;
const MOST_MARKED = 20;
const LONGEST_MARKED = 1000;
const AROUND = { before: 170, after: 90 };

/** A quick test of the text around a postcode, which NUL stands for: a word with a capital or in another script adjoins it. */
const BESIDE_TOWN = /\0[\s,]*[^\0-@[-~\xa0]|[A-Z\xc0-\uffff][^\s\0]*(?: \d\d?)?[\s,:–-]*\0/;
const TOWN_WITHIN = 24;

const findLabelled = labelSearch(LABELS);

function scored(document: FlatDocument, at: number, value: string, evidence: (setting: Setting) => number): Placed[] {
  const setting = new Setting(document, at);
  return setting.isSomeoneElses ? [] : [{ value, at, score: evidence(setting) + (setting.isSecondary ? Score.secondary : 0) }];
}

function byPostcode(document: FlatDocument, { 0: digits, index }: RegExpExecArray): Placed[] {
  const end = index + digits.length;
  if (!BESIDE_TOWN.test(document.text.slice(Math.max(0, index - TOWN_WITHIN), end + 3).replace(digits, '\0'))) return [];
  const before = spacedBetween(document, index - AROUND.before, index);
  const address = readAddress(before, digits.replace('\xa0', ' '), spacedBetween(document, end, end + AROUND.after));
  if (address === null) return [];
  const isAnnounced = ANNOUNCEMENT.test(fold(before.slice(0, before.length - address.reach).slice(-60)));
  return scored(document, Math.max(0, index - address.reach), address.text, (setting) => {
    const isMarked = setting.isMarked(MARKED) || setting.ancestors.some((element) => document.tag[element] === Tag.address);
    const support = isAnnounced || isMarked ? Score.announced : setting.isInFooter ? Score.footer : 0;
    return (address.isPlain ? Score.plain : Score.loose) + support;
  });
}

/** An address that the page marks or labels needs no postcode. */
function byLines(document: FlatDocument, first: Node, lines: string[]): Placed[] {
  const text = lines
    .map((line) => line.replace(/^[:：] ?|,$/g, ''))
    .filter((line) => /[^\s|=–—-]/.test(line) && !IS_CONTACT.test(line) && !line.endsWith(':'))
    .join(', ');
  const hasParts = text.length < 200 && /\d/.test(text) && /\p{L}{2}/u.test(text) && /[\s,]|\p{Lo}/u.test(text);
  if (!hasParts || IS_TECHNICAL.test(text) || isInCode(document, first)) return [];
  return scored(document, document.textStart[first], text, () => Score.withoutPostcode);
}

const byElements = (document: FlatDocument, elements: Node[]): Placed[] =>
  elements
    .filter((element) => document.lengthOf(element) < LONGEST_MARKED)
    .slice(0, MOST_MARKED)
    .flatMap((element) => byLines(document, element, linesOf(document, [element])));

const unlessKnown = (found: Placed[], known: Placed[]): Placed[] =>
  found.filter(({ at, value }) => !known.some((other) => other.at >= at - 1 && other.at < at + value.length + NEAR / 4));

/** Those with a postcode, and those in an `address` element. */
export function addressesOn(document: FlatDocument): Placed[] {
  const read = matchesInProse(document, POSTCODE).flatMap((match) => byPostcode(document, match));
  const found = [...read, ...unlessKnown(byElements(document, document.all(Tag.address)), read)].sort((a, b) => a.at - b.at);
  const isList = new Set(found.map(({ value }) => textKey(value))).size > MOST_OWN;
  return isList ? found.map((address) => ({ ...address, score: address.score + Score.amongMany })) : found;
}

/** Those that only a label or a class marks. That reads the whole page again, so it is for pages with some other sign of a business. */
export function markedAddressesOn(document: FlatDocument, known: Placed[]): Placed[] {
  const isField = (element: Node): boolean => document.all(Tag.input, element).length > 0;
  const marked = known.length > 0 ? [] : document.withAttribute(/class\b|id\b/iy, MARKED).filter((element) => !isField(element));
  const labelled = findLabelled(document).flatMap(({ label, rest, nodes }) =>
    byLines(document, label, rest ? [rest] : linesOf(document, nodes)),
  );
  return unlessKnown([...byElements(document, marked), ...labelled], known);
}
