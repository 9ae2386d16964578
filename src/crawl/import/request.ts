// The request of another tool's capture: what tells it from others to its URL, and what of it may be kept.
import type { ForeignCapture } from '../../archive/foreign/captures.ts';
import { MASK } from '../../net/head.ts';
import { isSecretHeader } from '../../net/request.ts';
import type { QueuedRequest } from '../../store/rows.ts';
import { makeTag, tagIn } from '../../url/request-tag.ts';

export interface ImportedRequest {
  method: string;
  /** As it is archived, in latin1, with its secrets masked. */
  text: string;
  /** Empty for a plain GET. */
  tag: string;
}

const SECRET_FIELD = /pass(?:word|wd)|\bpwd\b|\bpass["=]|secret/i;

export function requestOf({ url, date, record, request }: ForeignCapture): ImportedRequest {
  const { host, pathname, search } = new URL(url);
  const whole = request?.block.toString('latin1') ?? '';
  const [, head = whole, body = ''] = /^(.*?)\r?\n\r?\n(.*)$/s.exec(whole) ?? [];
  const [start, ...lines] = head.trim().split(/\r?\n/);
  const method = /^([A-Z]+) /.exec(start)?.[1] ?? 'GET';
  const fields = lines.flatMap((line) => {
    const name = /^([\w-]+):/.exec(line)?.[1];
    if (name === undefined || /^(?:content-length|transfer-encoding)$/i.test(name)) return [];
    return isSecretHeader(name) ? `${name}: ${MASK}` : line;
  });
  if (!fields.some((line) => /^host:/i.test(line))) fields.unshift(`Host: ${host}`);
  // Of a body that is not kept, not even a hash is: it would let a guess be tested.
  const isWithheld = request?.file !== undefined || SECRET_FIELD.test(body);
  const kept = method === 'GET' ? '' : isWithheld ? MASK : body;
  if (method !== 'GET') fields.push(`Content-Length: ${kept.length}`);
  const ownTag = tagIn(`#${record.headers['dragline-request']}`);
  const tag = ownTag || (method === 'GET' ? '' : makeTag(method, isWithheld ? String(date) : Buffer.from(body, 'latin1')));
  return { method, tag, text: `${[`${method} ${pathname}${search} HTTP/1.1`, ...fields].join('\r\n')}\r\n\r\n${kept}` };
}

/** A request that someone else sent is never sent again, so the store holds it as one whose body is lost. */
export function unsendable(method: string): QueuedRequest {
  return { method, headers: {}, withheld: { id: '', headers: [], body: true } };
}
