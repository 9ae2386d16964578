import { type Document, type Element, findElement, findElements, textOf } from '../dom.ts';
import { findLabelled } from '../schema/label.ts';
import { type Markup, readMarkup, type Thing } from '../structured/markup.ts';
import { longPattern } from '../values/long-pattern.ts';
import { languageOf, linesOf } from '../values/page.ts';
import { type OpeningHours, readHours } from './hours.ts';

export type { OpeningHours, TimeRange } from './hours.ts';

export interface Business {
  name: string | null;
  /** On one line. */
  address: string | null;
  /** As the page writes it. */
  phone: string | null;
  openingHours: OpeningHours | null;
}

const NOT_A_BUSINESS = /^(person|postaladdress|contactpoint|.*event|jobposting|offer|product|webpage|website)$/;
const SOMEONE_ELSE = /^(author|brand|manufacturer|creator|sponsor|itemlistelement|parentorganization)$/;
const PHONE = /\+?\(?\d[\d ().\-–/]{5,22}\d/;
const PHONE_LABEL = longPattern('giu')`
  (?<!\p{L})(?:t[eé]l[eé](?:phone|fono?|fone|foon)|t[eé]l|phone|call(?: us)?(?: on| at)?|телефон|тел|電話|电话|
  전화)(?!\p{LC})[^\d+(\n]{0,10}\n?`;
const ADDRESS_LABELS = [
  'address',
  'adresse',
  'anschrift',
  'dirección',
  'indirizzo',
  'endereço',
  'morada',
  'adres',
  'adress',
  'адрес',
  '住所',
  '地址',
  '주소',
];

function businessIn(markup: Markup): Thing | undefined {
  const detail = (thing: Thing): number =>
    ['address', 'telephone', 'contactPoint'].filter((name) => thing.values(name).length > 0).length +
    (thing.values('openingHours').length + thing.values('openingHoursSpecification').length > 0 ? 3 : 0);
  const rank = (thing: Thing): number => detail(thing) + (thing.is(/^(organization|corporation)$/) ? 0 : 1.5);
  return markup.things
    .filter((thing) => !thing.is(NOT_A_BUSINESS) && !thing.path.some((name) => SOMEONE_ELSE.test(name)))
    .filter((thing) => detail(thing) > 0 || thing.is(/business|store|restaurant/))
    .sort((a, b) => rank(b) - rank(a))[0];
}

function addressIn(thing: Thing): string | null {
  const [address] = [...thing.things('address'), ...thing.things('location').flatMap((place) => place.things('address'))];
  const parts = ['streetAddress', 'addressLocality', 'addressRegion', 'postalCode', 'addressCountry'].flatMap(
    (name) => address?.texts(name) ?? [],
  );
  return parts.map((part) => part.replace(/,$/, '')).join(', ') || (thing.text('address')?.replace(/(, ?){2,}/g, ', ') ?? null);
}

/** A specification as a line that `readHours` understands. schema.org writes a closed day as 00:00 to 00:00. */
function specificationLine(specification: Thing): string {
  const days = specification.texts('dayOfWeek').map((day) => day.replace(/^.*[/#]/, ''));
  const [opens, closes] = ['opens', 'closes'].map((name) => specification.text(name)?.replace(/^T?(\d\d?:\d\d):\d\d.*/, '$1'));
  const isClosed = !opens || !closes || (/^0?0:00$/.test(opens) && opens === closes);
  return `${days.join(', ')} ${isClosed ? 'closed' : `${opens}-${closes}`}`;
}

function hoursIn(thing: Thing, language: string | null): OpeningHours | null {
  const specifications = thing
    .things('openingHoursSpecification')
    .filter((entry) => entry.text('dayOfWeek') && !entry.text('dayOfWeek')?.includes('Holiday'));
  const lasting = specifications.filter((entry) => !entry.text('validThrough'));
  const lines = (lasting.length > 0 ? lasting : specifications).map(specificationLine);
  // schema.org writes "open at all hours" as days with no times.
  const written = thing.texts('openingHours').map((line) => (/^(\W*(Mo|Tu|We|Th|Fr|Sa|Su))+$/.test(line) ? `${line} 00:00-24:00` : line));
  return readHours(lines, 'en', true) ?? readHours(written, language, true);
}

function phoneIn(text: string): string | null {
  const phone = PHONE.exec(text)?.[0] ?? '';
  return phone.replace(/\D/g, '').length >= 7 ? phone : null;
}

function phoneOnPage(document: Document, lines: string[]): string | null {
  const link = findElement(document, ({ name, attribs }) => name === 'a' && /^tel:.*\d{3}/i.test(attribs.href ?? ''));
  if (link)
    return (
      phoneIn(textOf(link)) ??
      link.attribs.href
        .replace(/^tel:\/*/i, '')
        .replaceAll('%20', ' ')
        .replace(/%2B/i, '+')
    );
  const marked = findElements(document, ({ attribs }) => /(^|[\s_-])(tel|phone|telephone)($|\s)/i.test(attribs.class ?? '')).slice(0, 20);
  const inMarked = marked.map((element) => phoneIn(textOf(element))).find(Boolean);
  if (inMarked) return inMarked;
  const text = lines.join('\n');
  for (const label of text.matchAll(PHONE_LABEL)) {
    const after = text.slice(label.index + label[0].length).slice(0, 30);
    const phone = phoneIn(after);
    if (phone && after.startsWith(phone)) return phone;
  }
  return null;
}

function addressOnPage(document: Document): string | null {
  const isMarked = ({ name, attribs }: Element): boolean =>
    name === 'address' || /(^|[\s_-])(add?ress?e?|adr)($|\s)/i.test(`${attribs.class} ${attribs.id}`);
  const places = [
    ...findElements(document, isMarked)
      .slice(0, 20)
      .map((element) => [element]),
    ...ADDRESS_LABELS.map((label) => findLabelled(document, label)),
  ];
  const isContact = (line: string): boolean =>
    /@|https?:|www\.|^fax\b|^[+(\d][\d ().\-/]{9,}$/i.test(line) || line.search(PHONE_LABEL) === 0;
  const addresses = places.map((nodes) =>
    linesOf(nodes)
      .filter((line) => !isContact(line) && !line.endsWith(':'))
      .map((line) => line.replace(/,$/, ''))
      .join(', '),
  );
  return (
    addresses.find((address) => address.length < 200 && /\d/.test(address) && /\p{L}{2}/u.test(address) && /[\s,]|\p{Lo}/u.test(address)) ??
    null
  );
}

/** A title is often "Contact | The name", and a heading just "Contact". */
function nameOnPage(document: Document): string | null {
  const [title, heading] = ['title', 'h1']
    .map((tag) => findElement(document, ({ name }) => name === tag))
    .map((element) => (element ? textOf(element) : ''));
  const isPageName = (text: string): boolean =>
    /^(home|welcome|start|[ck]onta[ckt]|about|find us|visit|opening|hours|öffnungs|horai|impressum|accueil)/i.test(text);
  const parts = title.split(/ [|·–—-] /).filter((part) => part && !isPageName(part));
  return parts.find((part) => part === heading) ?? parts[0] ?? (heading || null);
}

/** The business that a page describes, from its markup and else from its text. Null without an address, a phone or hours. */
export function findBusiness(document: Document, url: string): Business | null {
  const markup = readMarkup(document, url);
  const thing = businessIn(markup);
  const language = languageOf(document);
  const lines = linesOf([document]);
  const contact = (name: string): string | null => markup.openGraph(`business:contact_data:${name}`, `og:${name}`);
  const openGraphAddress =
    contact('street_address') && ['street_address', 'locality', 'region', 'postal_code'].flatMap((name) => contact(name) ?? []).join(', ');

  const address = (thing && addressIn(thing)) ?? openGraphAddress ?? addressOnPage(document);
  const phone =
    thing?.text('telephone') ??
    thing?.things('contactPoint')[0]?.text('telephone') ??
    contact('phone_number') ??
    phoneOnPage(document, lines);
  const openingHours = (thing && hoursIn(thing, language)) ?? readHours(lines, language);
  if (!address && !phone && !openingHours) return null;
  return {
    name: thing?.text('name', 'legalName') ?? markup.openGraph('og:site_name') ?? nameOnPage(document),
    address,
    phone,
    openingHours,
  };
}
