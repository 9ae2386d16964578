import type { FlatDocument } from '../flat/document.ts';
import { titleOf } from '../flat/head.ts';
import { Tag } from '../flat/names.ts';
import { type Markup, markupOf, type Thing } from '../structured/markup.ts';
import { languageOf } from '../values/page.ts';
import { addressOnPage, phoneOnPage } from './contact.ts';
import { type OpeningHours, readHours } from './hours.ts';
import { linesNearHours } from './lines.ts';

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

/** A title is often "Contact | The name", and a heading just "Contact". */
function nameOnPage(document: FlatDocument): string | null {
  const title = titleOf(document) ?? '';
  const [heading = ''] = document.all(Tag.h1).map((element) => document.textOf(element));
  const isPageName = (text: string): boolean =>
    /^(home|welcome|start|[ck]onta[ckt]|about|find us|visit|opening|hours|öffnungs|horai|impressum|accueil)/i.test(text);
  const parts = title.split(/ [|·–—-] /).filter((part) => part && !isPageName(part));
  return parts.find((part) => part === heading) ?? parts[0] ?? (heading || null);
}

/** The business that a page describes, from its markup and else from its text. Null without an address, a phone or hours. */
export function findBusiness(document: FlatDocument, url: string): Business | null {
  const markup = markupOf(document, url);
  const thing = businessIn(markup);
  const language = languageOf(document);
  const contact = (name: string): string | null => markup.openGraph(`business:contact_data:${name}`, `og:${name}`);
  const openGraphAddress =
    contact('street_address') && ['street_address', 'locality', 'region', 'postal_code'].flatMap((name) => contact(name) ?? []).join(', ');

  const address = (thing && addressIn(thing)) ?? openGraphAddress ?? addressOnPage(document);
  const phone =
    thing?.text('telephone') ?? thing?.things('contactPoint')[0]?.text('telephone') ?? contact('phone_number') ?? phoneOnPage(document);
  const openingHours = (thing && hoursIn(thing, language)) ?? readHours(linesNearHours(document), language);
  if (!address && !phone && !openingHours) return null;
  return {
    name: thing?.text('name', 'legalName') ?? markup.openGraph('og:site_name') ?? nameOnPage(document),
    address,
    phone,
    openingHours,
  };
}
