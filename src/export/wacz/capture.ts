// One page's records as they go into a package, and what its indexes say of them.
import { deflatedMember, isGzip } from '../../archive/gzip.ts';
import type { Archive } from '../../archive/open.ts';
import { readRecords } from '../../archive/reader.ts';
import type { StoredPage } from '../../store/reader.ts';

export interface Capture {
  /** The response and its request, each one gzip member. */
  members: Uint8Array[];
  date: string;
  digest: string | undefined;
}

/** The form of a URL by which replay tools sort and look up: `org,example)/path?a=1&b=2`. */
export function sortKey(url: string): string {
  const { hostname, port, pathname, search } = new URL(url.toLowerCase());
  const host = hostname.replace(/^www\d*\./, '').split('.');
  const query = search && `?${search.slice(1).split('&').sort().join('&')}`;
  return `${host.reverse().join(',')}${port && `:${port}`})${pathname}${query}`;
}

/** A page that was unchanged at its last visit is packed as the response that holds its body, which every tool can replay. */
export async function captureOf(archive: Archive, page: StoredPage): Promise<Capture> {
  const place = page.original ?? page.record;
  if (!place) throw new Error('it has no response');
  const stored = await archive.readExchange(place);
  const [{ headers }] = readRecords(stored[0], place.file, place.offset);
  const members = stored.map((record) => (isGzip(record) ? record : Buffer.concat(deflatedMember([record]))));
  return { members, date: headers['warc-date'], digest: headers['warc-payload-digest'] };
}
