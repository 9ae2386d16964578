// Writes a request twice over: as it is sent, and as it is archived, with its secrets masked.
import { UsageError } from '../base/errors.ts';
import type { Spool } from './body-file.ts';
import { FetchError } from './errors.ts';
import { HEADER_NAME, MASK } from './head.ts';

export interface HttpRequest {
  url: string;
  /** The address to dial. Null when a proxy carries the request. */
  address: string | null;
  /** Whether the user named this host, so that it gets their headers and cookies. */
  named: boolean;
  /** Sent with no cookies, credentials or user's headers, whatever the host. */
  anonymous?: boolean;
  allowPrivate: boolean;
  maxSize: number;
  /** Makes it a download: a large body goes to a file, and the timeout waits for one that keeps a fair pace. */
  spool?: Spool;
  method?: string;
  headers?: Record<string, string>;
  body?: Buffer;
  /** The body is no secret, and is archived as it was sent. */
  archivesBody?: boolean;
  /** It must not reach the server twice. */
  once?: boolean;
}

/** What a request carries because of where it goes. */
export interface Addressing {
  /** The path, or the whole URL for a proxy. */
  target: string;
  host: string;
  named: boolean;
  cookie: string;
  authorization: string | undefined;
  proxyAuthorization: string | null;
}

export interface WrittenRequest {
  bytes: string | Buffer;
  masked: string;
}

interface Field {
  name: string;
  value: string;
  secret: boolean;
}

/** By lower-case name. */
type Fields = Map<string, Field>;

interface Lines {
  sent: string;
  masked: string;
}

/** These describe the connection and the framing, which only the client can know. */
const RESERVED = /^(?:content-length|transfer-encoding|connection|keep-alive|upgrade|te|trailer|expect|proxy-connection)$/i;
/** These return what a response gave, one character for each byte. All other values are text, and are sent in UTF-8. */
const VALIDATOR = /^if-(?:none-match|match|modified-since|range)$/i;
const SECRET_NAME = /cookie|auth|token|secret|key|session|[cx]srf|password|signature/i;

export const isSecretHeader = (name: string): boolean => SECRET_NAME.test(name);
export const isClientsHeader = (name: string): boolean => RESERVED.test(name) || /^host$/i.test(name);
export const isSafeHeader = (name: string, value: string): boolean => HEADER_NAME.test(name) && !/[\0\r\n]/.test(value);

function field(name: string, value: string, secret: boolean): [string, Field] {
  const isBytes = !/[^\0-\x7f]/.test(value) || (VALIDATOR.test(name) && !/[^\0-\xff]/.test(value));
  return [name.toLowerCase(), { name, value: isBytes ? value : Buffer.from(value).toString('latin1'), secret }];
}

function add(fields: Fields, name: string, value: string): void {
  const earlier = fields.get(name.toLowerCase())?.value;
  const separator = /^cookie$/i.test(name) ? '; ' : ', ';
  fields.set(name.toLowerCase(), { name, value: earlier ? earlier + separator + value : value, secret: true });
}

function linesOf(fields: Fields): Lines {
  const lines = { sent: '', masked: '' };
  for (const { name, value, secret } of fields.values()) {
    lines.sent += `${name}: ${value}\r\n`;
    lines.masked += `${name}: ${secret ? MASK : value}\r\n`;
  }
  return lines;
}

export class RequestWriter {
  private readonly defaults: Fields;
  private readonly defaultLines: string;
  private readonly fromUser: Fields = new Map();

  constructor(userAgent: string, headers: [string, string][]) {
    if (!isSafeHeader('User-Agent', userAgent)) throw new UsageError('--user-agent must be a single line of text.');
    this.defaults = new Map([
      field('User-Agent', userAgent, false),
      field('Accept', 'text/html,application/xhtml+xml,*/*;q=0.8', false),
      field('Accept-Encoding', 'gzip, deflate, br', false),
    ]);
    this.defaultLines = linesOf(this.defaults).sent;
    for (const [name, value] of headers) {
      if (!isSafeHeader(name, value)) throw new UsageError("--header takes 'Name: value' on one line, with no spaces in the name.");
      if (!RESERVED.test(name)) add(this.fromUser, name, field(name, value, true)[1].value);
    }
  }

  write(request: HttpRequest, addressing: Addressing): WrittenRequest {
    const { method = 'GET', headers, body } = request;
    const { target, host, named, cookie, authorization, proxyAuthorization } = addressing;
    if (method === 'GET' && !headers && !body && !cookie && !authorization && !proxyAuthorization && !(named && this.fromUser.size > 0)) {
      const text = `GET ${target} HTTP/1.1\r\nHost: ${host}\r\n${this.defaultLines}\r\n`;
      return { bytes: text, masked: text };
    }
    if (!HEADER_NAME.test(method) || /^connect$/i.test(method)) throw unsendable('its method is not allowed');
    const start = `${method} ${target} HTTP/1.1\r\n`;
    const { sent, masked } = linesOf(this.fieldsOf(request, addressing));
    if (!body?.length) {
      const end = /^(?:POST|PUT|PATCH)$/.test(method) ? 'Content-Length: 0\r\n\r\n' : '\r\n';
      return { bytes: start + sent + end, masked: start + masked + end };
    }
    const archived = request.archivesBody ? body.toString('latin1') : MASK;
    return {
      bytes: Buffer.concat([Buffer.from(`${start}${sent}Content-Length: ${body.length}\r\n\r\n`, 'latin1'), body]),
      masked: `${start}${masked}Content-Length: ${archived.length}\r\n\r\n${archived}`,
    };
  }

  /** Later sources win: the defaults, the request's own headers, the seed's credentials, the user's headers. Cookies add up. */
  private fieldsOf({ headers = {} }: HttpRequest, { host, named, cookie, authorization, proxyAuthorization }: Addressing): Fields {
    const fields: Fields = new Map([field('Host', host, false), ...this.defaults]);
    for (const [name, value] of Object.entries(headers)) {
      if (!isSafeHeader(name, value)) throw unsendable('a header has a line break, or a name that is not allowed');
      if (!isClientsHeader(name)) fields.set(...field(name, value, isSecretHeader(name)));
    }
    if (authorization) fields.set(...field('Authorization', authorization, true));
    for (const [key, own] of named ? this.fromUser : []) {
      if (key === 'cookie') add(fields, own.name, own.value);
      else fields.set(key, own);
    }
    if (cookie) add(fields, 'Cookie', cookie);
    if (proxyAuthorization) fields.set(...field('Proxy-Authorization', proxyAuthorization, true));
    return fields;
  }
}

export function unsendable(why: string): FetchError {
  return new FetchError('protocol', `the request was not sent: ${why}`, { retryable: false });
}
