// What a page's markup states of its business.
import type { FlatDocument } from '../flat/document.ts';
import { isReference, type Markup, markupOf, type Thing } from '../structured/markup.ts';
import { languageOf } from '../values/page.ts';
import { type OpeningHours, readHours } from './hours.ts';

const isName = (name: string | null | undefined): boolean => /\p{L}/u.test(name ?? '') && !isReference(name ?? '');

export interface Stated {
  name: string | null;
  address: string | null;
  phone: string | null;
  openingHours: OpeningHours | null;
}

const NOT_A_BUSINESS = /^(person|postaladdress|contactpoint|.*event|jobposting|offer|product|webpage|website)$/;
const SOMEONE_ELSE =
  /^(author|brand|manufacturer|creator|sponsor|itemlistelement|parentorganization|joblocation|areaserved|performer|memberof)$/;

function businessIn(markup: Markup): Thing | undefined {
  const detail = (thing: Thing): number =>
    ['address', 'telephone', 'contactPoint'].filter((name) => thing.values(name).length > 0).length +
    (thing.values('openingHours').length + thing.values('openingHoursSpecification').length > 0 ? 3 : 0);
  const rank = (thing: Thing): number => detail(thing) + (thing.is(/^(organization|corporation)$/) ? 0 : 1.5);
  const hasEvent = markup.things.some((thing) => thing.is(/event$|festival/));
  const leadsElsewhere = (name: string): boolean => SOMEONE_ELSE.test(name) || (hasEvent && name === 'location');
  return markup.things
    .filter((thing) => !thing.is(NOT_A_BUSINESS) && !thing.path.some(leadsElsewhere))
    .filter((thing) => detail(thing) > 0 || thing.is(/business|store|restaurant/))
    .sort((a, b) => rank(b) - rank(a))[0];
}

function addressIn(thing: Thing): string | null {
  const [address] = [...thing.things('address'), ...thing.things('location').flatMap((place) => place.things('address'))];
  const parts = ['streetAddress', 'addressLocality', 'addressRegion', 'postalCode', 'addressCountry'].flatMap(
    (name) => address?.texts(name) ?? [],
  );
  const line = thing.texts('address').find((text) => !isReference(text));
  return parts.map((part) => part.replace(/,$/, '')).join(', ') || (line?.replace(/(, ?){2,}/g, ', ') ?? null);
}

/** A specification as a line that `readHours` understands. schema.org writes a closed day as 00:00 to 00:00. */
function specificationLine(specification: Thing): string {
  const days = specification.texts('dayOfWeek').map((day) => day.replace(/^.*[/#]/, ''));
  const [opens, closes] = ['opens', 'closes'].map((name) => specification.text(name)?.replace(/^T?(\d\d?:\d\d):\d\d.*/, '$1'));
  const isClosed = !opens || !closes || (/^0?0:00$/.test(opens) && opens === closes);
  return `${days.join(', ')} ${isClosed ? 'closed' : `${opens}-${closes}`}`;
}

/** The lines of `openingHours`. Beside days with hours, generators leave a closed day bare or give it a dash or zeros. */
function writtenLines(lines: string[]): string[] {
  const hasUsualHours = lines.some((line) => /[1-9]\d?:\d\d/.test(line));
  return lines.flatMap((line) => {
    if (hasUsualHours && /^\w+(?: 00:00 ?- ?00:00)?$/.test(line)) return [];
    // schema.org writes "open at all hours" as days with no times.
    if (/^(\W*(Mo|Tu|We|Th|Fr|Sa|Su))+$/.test(line)) return `${line} 00:00-24:00`;
    // OpenStreetMap's syntax is used there too.
    return line
      .replace(/ off\b|(?<=^\w+) ?-$/g, ' closed')
      .replace(/\bPH\b/g, 'holidays')
      .split(';');
  });
}

function hoursIn(thing: Thing, language: string | null): OpeningHours | null {
  const specifications = thing
    .things('openingHoursSpecification')
    .filter((entry) => entry.texts('dayOfWeek').some((day) => !day.includes('Holiday')));
  const lasting = specifications.filter((entry) => !entry.text('validThrough'));
  const lines = (lasting.length > 0 ? lasting : specifications).map(specificationLine);
  return readHours(lines, 'en', true) ?? readHours(writtenLines(thing.texts('openingHours')), language, true);
}

export function statedOn(document: FlatDocument, url: string): Stated {
  const markup = markupOf(document, url);
  const thing = businessIn(markup);
  const contact = (name: string): string | null => markup.openGraph(`business:contact_data:${name}`, `og:${name}`);
  const openGraphAddress =
    contact('street_address') && ['street_address', 'locality', 'region', 'postal_code'].flatMap((name) => contact(name) ?? []).join(', ');
  const phone = thing?.text('telephone') ?? thing?.things('contactPoint')[0]?.text('telephone') ?? contact('phone_number');
  return {
    name: [thing?.text('name', 'legalName'), markup.openGraph('og:site_name')].find(isName) ?? null,
    address: (thing && addressIn(thing)) ?? openGraphAddress,
    // Themes ship with a placeholder there.
    phone: phone && /(?:\d\D*){5}/.test(phone) ? phone.replace(/^tel:/i, '') : null,
    openingHours: (thing && hoursIn(thing, languageOf(document))) ?? null,
  };
}
