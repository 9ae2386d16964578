// A business's phone number and address, where only the page's links, names and text give them.

import type { FlatDocument, Node } from '../flat/document.ts';
import { Tag } from '../flat/names.ts';
import { labelSearch } from '../values/labelled.ts';
import { longPattern } from '../values/long-pattern.ts';
import { matchesOf } from '../values/matches.ts';
import { elementsMentioning } from '../values/nodes.ts';
import { linesOf, spacedText } from './lines.ts';

const PHONE = /\+?\(?\d[\d ().\-–/]{5,22}\d/;
const PHONE_LABEL = longPattern('iu')`
  (?<!\p{L})(?:t[eé]l[eé](?:phone|fono?|fone|foon)|t[eé]l|phone|call(?: us)?(?: on| at)?|телефон|тел|電話|电话|
  전화)(?!\p{LC})[^\d+(\n]{0,10}\n?`;
const PHONES = new RegExp(PHONE, 'g');
const ENDS_IN_LABEL = new RegExp(`${PHONE_LABEL.source}\\s*$`, 'iu');
const ADDRESS_LABELS = 'address adresse anschrift dirección indirizzo endereço morada adres adress адрес 住所 地址 주소'.split(' ');
const MOST_MARKED = 20;

const findAddresses = labelSearch(ADDRESS_LABELS);

function phoneIn(text: string): string | null {
  const phone = PHONE.exec(text)?.[0] ?? '';
  return phone.replace(/\D/g, '').length >= 7 ? phone : null;
}

function labelledPhone(text: string): string | null {
  for (const { 0: number, index } of matchesOf(PHONES, text)) {
    if (phoneIn(number) && ENDS_IN_LABEL.test(text.slice(Math.max(0, index - 40), index))) return number;
  }
  return null;
}

export function phoneOnPage(document: FlatDocument): string | null {
  const mentions = elementsMentioning(document, /tel(?:[:\s"'>]|&#)|phone/gi);
  const hrefOf = (element: Node): string => (document.tag[element] === Tag.a && document.attribute(element, 'href')) || '';
  const link = mentions.find((element) => /^tel:.*\d{3}/i.test(hrefOf(element)));
  if (link !== undefined) {
    const dialled = hrefOf(link).replace(/^tel:\/*/i, '');
    return phoneIn(document.textOf(link)) ?? dialled.replaceAll('%20', ' ').replace(/%2B/i, '+');
  }
  if (!PHONE.test(document.text)) return null;
  const isMarked = (element: Node): boolean => /(^|[\s_-])(tel|phone|telephone)($|\s)/i.test(document.attribute(element, 'class') ?? '');
  const marked = mentions.filter(isMarked).slice(0, MOST_MARKED);
  return marked.map((element) => phoneIn(document.textOf(element))).find(Boolean) ?? labelledPhone(spacedText(document, 0));
}

const isContact = (line: string): boolean => /@|https?:|www\.|^fax\b|^[+(\d][\d ().\-/]{9,}$/i.test(line) || line.search(PHONE_LABEL) === 0;

const isAddress = (text: string): boolean => text.length < 200 && /\d/.test(text) && /\p{L}{2}/u.test(text) && /[\s,]|\p{Lo}/u.test(text);

export function addressOnPage(document: FlatDocument): string | null {
  const isMarked = (element: Node): boolean =>
    document.tag[element] === Tag.address ||
    /(^|[\s_-])(add?ress?e?|adr)($|\s)/i.test(`${document.attribute(element, 'class')} ${document.attribute(element, 'id')}`);
  const isField = (element: Node): boolean => document.all(Tag.label, element).length > 0 && document.all(Tag.input, element).length > 0;
  const marked = elementsMentioning(document, /add?r(?:ess?e?)?[\s"'>]/gi).filter((element) => isMarked(element) && !isField(element));
  const places = [
    ...marked.slice(0, MOST_MARKED).map((element) => linesOf(document, [element])),
    ...findAddresses(document).map(({ rest, nodes }) => (rest ? [rest] : linesOf(document, nodes))),
  ];
  const addresses = places.map((lines) =>
    lines
      .map((line) => line.replace(/^[:：] ?|,$/g, ''))
      .filter((line) => /[^\s|=–—-]/.test(line) && !isContact(line) && !line.endsWith(':'))
      .join(', '),
  );
  return addresses.find(isAddress) ?? null;
}
