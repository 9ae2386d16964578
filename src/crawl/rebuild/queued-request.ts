// The archive marks the exchanges of requests that a program queued, so that a rebuilt store can tell them apart again.
import { MASK } from '../../net/head.ts';
import type { QueuedRequest } from '../../store/rows.ts';
import { type Link, toLink } from '../../url/parse.ts';
import { tagIn } from '../../url/request-tag.ts';
import type { ArchivedFetch } from './captures.ts';

/** The client writes these by itself. */
const OWN_HEADERS = ['host', 'content-length', 'user-agent', 'accept-encoding'];

export function linkOf({ url, response }: ArchivedFetch): Link {
  const link = toLink(url);
  const label = response.headers['dragline-request'];
  return label === undefined ? link : { ...link, key: link.key + tagIn(`#${label}`) };
}

/** Undefined for any other exchange. */
export function queuedRequestOf({ response, request = '' }: ArchivedFetch): QueuedRequest | undefined {
  const label = response.headers['dragline-request'];
  if (label === undefined) return undefined;
  const [method] = label.split(':');
  const end = request.indexOf('\r\n\r\n');
  const fields = [...request.slice(0, Math.max(end, 0)).matchAll(/\n([^:]+): ([^\r]*)/g)];
  const named = fields.map(([, name, value]) => [name.toLowerCase(), Buffer.from(value, 'latin1').toString()]);
  const headers = Object.fromEntries(named.filter(([name, value]) => value !== MASK && !OWN_HEADERS.includes(name)));
  const body = end < 0 ? MASK : request.slice(end + 4);
  const isLost = method !== 'GET' && body === MASK;
  if (isLost) return { method, headers, withheld: { id: '', headers: [], body: true } };
  return { method, headers, body: method === 'GET' ? undefined : body };
}
