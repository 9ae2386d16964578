import type { PackedExchange } from '../../archive/records.ts';
import { RecentMap } from '../../base/recent-map.ts';
import type { Facts } from '../../scan/document.ts';
import { type Link, toLink } from '../../url/parse.ts';
import type { ParseResult } from './parse.ts';

const RECENT_LINKS = 20_000;

/** A result between threads. Its links are bare URLs, since strings are cloned several times faster than objects. */
export interface Parcel extends Omit<ParseResult, 'facts' | 'records'> {
  records: PackedExchange;
  facts: Omit<Facts, 'links' | 'assets'> & { links: string[]; assets: string[] };
}

export function toParcel({ facts, records, ...rest }: Omit<ParseResult, 'records'> & { records: PackedExchange }): Parcel {
  return {
    ...rest,
    facts: { ...facts, links: facts.links.map(({ url }) => url), assets: facts.assets.map(({ url }) => url) },
    records: { response: records.response.map(standalone), request: records.request.map(standalone) },
  };
}

/** Makes results of parcels. A link that comes on page after page is made once. */
export class Unwrapper {
  private readonly recent = new RecentMap<string, Link>(RECENT_LINKS);

  unwrap(parcel: Parcel): ParseResult {
    const { facts } = parcel;
    return { ...parcel, facts: { ...facts, links: facts.links.map(this.linkOf), assets: facts.assets.map(this.linkOf) } };
  }

  private readonly linkOf = (url: string): Link => this.recent.obtain(url, toLink);
}

/** The memory behind these views that can move to another thread: not what they share with others, such as Node's pool. */
export function movable(views: Uint8Array[]): ArrayBuffer[] {
  const owned = views.filter((view) => view.byteLength > Buffer.poolSize && view.byteLength === view.buffer.byteLength);
  return [...new Set(owned.map((view) => view.buffer as ArrayBuffer))];
}

/** A view of a larger buffer would have all of that buffer cloned with it. */
export function standalone(view: Uint8Array): Uint8Array {
  return view.byteLength === view.buffer.byteLength ? view : new Uint8Array(view);
}

/** Cloning turns a Buffer into a plain array of bytes. */
export function asBuffer(view: Uint8Array): Buffer {
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}
