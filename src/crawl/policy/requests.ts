// Requests that a program queues with a method, headers or a body: what they become in a redirect, and what of them is never stored.
import { createHmac, randomBytes } from 'node:crypto';
import { RecentMap } from '../../base/recent-map.ts';
import { isSecretHeader } from '../../net/request.ts';
import type { Entry } from '../../store/batch.ts';
import type { QueuedRequest } from '../../store/rows.ts';
import type { Link } from '../../url/parse.ts';
import { makeTag, tagIn } from '../../url/request-tag.ts';

export interface WholeRequest {
  method: string;
  /** By lower-case name. */
  headers: Record<string, string>;
  body?: Buffer;
}

/** A queued request's credentials were in the memory of another process. */
export class CredentialsLost extends Error {}

const MOST_HELD = 10_000;
const BODY_HEADER = /^(?:content-(?:type|encoding|language|location)|origin)$/;

/** Credentials by their id, which is keyed so that a stored id gives no way to test a guess. */
const held = new RecentMap<string, Omit<WholeRequest, 'method'>>(MOST_HELD);
let processKey: Buffer | undefined;

function sealOf(content: string | Buffer): string {
  processKey ??= randomBytes(32);
  return createHmac('sha256', processKey).update(content).digest('base64url');
}

function pick(headers: Record<string, string>, wanted: (name: string) => boolean): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => wanted(name)));
}

/** What the store may keep of a request, and its tag. The rest is held in memory. */
export function toQueue({ method, headers, body }: WholeRequest, hasSecretBody: boolean): { request: QueuedRequest; tag: string } {
  const secretBody = hasSecretBody ? body : undefined;
  const tag = method === 'GET' ? '' : makeTag(method, secretBody ? sealOf(secretBody) : (body ?? ''));
  const open = { method, headers: pick(headers, (name) => !isSecretHeader(name)), body: secretBody ? undefined : body?.toString('latin1') };
  const secrets = { headers: pick(headers, isSecretHeader), body: secretBody };
  const names = Object.keys(secrets.headers);
  if (names.length === 0 && !secretBody) return { request: open, tag };
  const id = sealOf(JSON.stringify([secrets.headers, secretBody && tag]));
  held.set(id, secrets);
  return { request: { ...open, withheld: { id, headers: names, body: hasSecretBody } }, tag };
}

/** `fromUser` has the names of the headers that the crawl adds by itself, and that can stand in for lost ones. */
export function fromQueue({ method, headers, body, withheld }: QueuedRequest, fromUser: string[]): WholeRequest {
  const open = { method, headers, body: body === undefined ? undefined : Buffer.from(body, 'latin1') };
  if (!withheld) return open;
  const secrets = held.get(withheld.id);
  if (secrets) return { method, headers: { ...headers, ...secrets.headers }, body: withheld.body ? secrets.body : open.body };
  if (withheld.body) throw new CredentialsLost('its body holds a secret, which is never stored: queue the request again');
  const lost = withheld.headers.filter((name) => !fromUser.includes(name));
  if (lost.length === 0) return open;
  throw new CredentialsLost(`its header ${lost.join(', ')} is never stored: give it with --header and --retry-failed`);
}

/** It may change something at the server, so it is not sent again unless the server says that it did nothing. */
export function isSentOnce({ notes }: Entry): boolean {
  return notes.request !== undefined && notes.request.method !== 'GET';
}

/**
 * The request that follows a redirect, as a browser makes it. The GET that follows a POST answers that POST, so it has a tag of
 * its own: two searches may both be sent on to `/results`.
 */
export function redirected(
  entry: Entry,
  request: QueuedRequest,
  status: number,
  to: Link,
): { link: Link; request: QueuedRequest } | { error: string } {
  const { method, headers, withheld } = request;
  const staysHome = to.origin === entry.origin;
  const becomesGet = method !== 'GET' && status !== 307 && status !== 308 && (status === 303 || method === 'POST');
  if (becomesGet) {
    const link = { ...to, key: to.key + makeTag('GET', entry.origin + entry.key) };
    const stillWithheld = staysHome && withheld?.headers.length ? { ...withheld, body: false } : undefined;
    return { link, request: { method: 'GET', headers: pick(headers, (name) => !BODY_HEADER.test(name)), withheld: stillWithheld } };
  }
  if (withheld?.body && !staysHome) return { error: `its body holds a secret, which is not sent on to ${to.origin}` };
  return { link: { ...to, key: to.key + tagIn(entry.key) }, request: staysHome ? request : { ...request, withheld: undefined } };
}
