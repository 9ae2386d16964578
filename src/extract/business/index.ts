import type { FlatDocument } from '../flat/document.ts';
import { languageOf } from '../values/page.ts';
import { addressesOn, markedAddressesOn } from './addresses.ts';
import { bestOf, type Candidate, NEAR, type Placed, phoneKey, STATED, textKey } from './candidate.ts';
import { type OpeningHours, readHours } from './hours.ts';
import { linesNearHours } from './lines.ts';
import { namesOn } from './name.ts';
import { phonesOn } from './phones.ts';
import { isContactPage, isPolicyPage } from './setting.ts';
import { hasContactMarkup } from './signs.ts';
import { statedOn } from './stated.ts';

export type { OpeningHours } from './hours.ts';
export type { TimeRange } from './time-ranges.ts';

export interface Business {
  name: string | null;
  /** On one line. */
  address: string | null;
  /** As the page writes it. */
  phone: string | null;
  openingHours: OpeningHours | null;
}

/** For each part of a business, what a page offers, the best first. */
export type Evidence = { [Part in keyof Business]: Candidate<NonNullable<Business[Part]>>[] };

const FOR_CONTACT_PAGE = 1;
const FOR_POLICY_PAGE = -4;
const FOR_PHONE_BESIDE = 1;
/** In characters of text. On a longer page, an address with nothing to support it is that of some place that the page tells of. */
const SHORT_PAGE = 1500;
const LEAST_ON_LONG_PAGE = 3;

const stated = <Value>(value: Value | null | undefined, score = STATED): Candidate<Value>[] => (value ? [{ value, score }] : []);

function supported(document: FlatDocument, addresses: Placed[], phones: Placed[], bonus: number): Placed[] {
  const hasPhone = ({ at, value }: Placed): boolean => phones.some((phone) => phone.at > at - NEAR && phone.at < at + value.length + NEAR);
  return addresses
    .map((address) => ({ ...address, score: address.score + bonus + (hasPhone(address) ? FOR_PHONE_BESIDE : 0) }))
    .filter(({ score }) => score >= LEAST_ON_LONG_PAGE || document.text.length < SHORT_PAGE || bonus > 0);
}

/** Null without an address, a phone or hours. */
export function evidenceOn(document: FlatDocument, url: string): Evidence | null {
  const bonus = isContactPage(document, url) ? FOR_CONTACT_PAGE : 0;
  const written = addressesOn(document);
  let phones = phonesOn(document, url, written);
  const mayBeBusiness = written.length > 0 || phones.length > 0 || bonus > 0 || document.text.length < SHORT_PAGE;
  const hours = readHours(linesNearHours(document, mayBeBusiness), languageOf(document));
  const marked = mayBeBusiness || hours ? markedAddressesOn(document, written) : [];
  written.push(...marked);
  // A number with no label counts beside an address.
  if (marked.length > 0) phones = phonesOn(document, url, written);
  const addresses = supported(document, written, phones, bonus);
  if (addresses.length === 0 && phones.length === 0 && !hours && !hasContactMarkup(document)) return null;

  const markup = statedOn(document, url);
  // Markup may give no more than the town or the country.
  const statedAddress = stated(markup.address, /\d/.test(markup.address ?? '') ? STATED : 0);
  const penalty = bonus === 0 && isPolicyPage(document, url) ? FOR_POLICY_PAGE : 0;
  const raised = (found: Placed[], by: number): Candidate[] => found.map(({ value, score }) => ({ value, score: score + by }));
  const evidence = {
    name: [...stated(markup.name), ...namesOn(document, url)],
    address: bestOf([...statedAddress, ...raised(addresses, penalty)], textKey),
    phone: bestOf([...stated(markup.phone), ...raised(phones, bonus + penalty)], phoneKey),
    openingHours: [...stated(markup.openingHours), ...stated(hours, Object.keys(hours ?? {}).length / 2 + bonus)],
  };
  return evidence.address.length + evidence.phone.length + evidence.openingHours.length > 0 ? evidence : null;
}

/** For a page that has none of those. */
export function namesAlone(document: FlatDocument, url: string): Evidence {
  return { name: [...stated(statedOn(document, url).name), ...namesOn(document, url)], address: [], phone: [], openingHours: [] };
}

/** The business that a page describes, from its markup and else from its text. Null without an address, a phone or hours. */
export function findBusiness(document: FlatDocument, url: string): Business | null {
  const evidence = evidenceOn(document, url);
  if (evidence === null) return null;
  const best = <Value>([first]: Candidate<Value>[]): Value | null => first?.value ?? null;
  return {
    name: best(evidence.name),
    address: best(evidence.address),
    phone: best(evidence.phone),
    openingHours: best(evidence.openingHours),
  };
}
