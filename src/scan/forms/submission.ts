// The request with which a browser submits a form.
import { createHash } from 'node:crypto';
import type { Element } from 'domhandler';
import { requireLazily } from '../../base/built.ts';
import { resolveUrl } from '../../url/parse.ts';
import { type Field, fieldsOf, type Values } from './fields.ts';
import { baseOf, type Form } from './form.ts';

export interface Submission {
  url: string;
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  body?: Buffer;
}

/** Beside controls and bytes beyond ASCII, all but letters, digits and `*-._` are escaped in a form. */
const FORM_ESCAPES = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~';

const withCrlf = (text: string): string => text.replace(/\r\n?|\n/g, '\r\n');

function encodingOf({ element, page }: Form): string {
  // Loading it also supplies the multi-byte encoders.
  const { normalizeEncoding }: typeof import('@exodus/bytes/encoding.js') = requireLazily('@exodus/bytes/encoding.js');
  const accepted = (element.attribs['accept-charset'] ?? '').split(/[\s,]+/).map((label) => normalizeEncoding(label));
  const encoding = accepted.find(Boolean) ?? page.encoding;
  return /^(?:utf|replacement)/i.test(encoding) ? 'utf-8' : encoding;
}

function percentEncoded(text: string, encoding: string): string {
  const { percentEncodeAfterEncoding }: typeof import('@exodus/bytes/whatwg.js') = requireLazily('@exodus/bytes/whatwg.js');
  return percentEncodeAfterEncoding(encoding, text, FORM_ESCAPES, true);
}

/** One character for each byte. What the encoding lacks becomes a character reference. */
function encoded(text: string, encoding: string): string {
  const byteOf = (match: string): string => (match === '+' ? ' ' : String.fromCharCode(Number.parseInt(match.slice(1), 16)));
  return percentEncoded(text, encoding).replace(/\+|%../g, byteOf);
}

function urlEncoded(fields: Field[], encoding: string): string {
  return fields.map(({ name, value }) => `${percentEncoded(name, encoding)}=${percentEncoded(value, encoding)}`).join('&');
}

/** Written here because `FormData` draws a new boundary each time, and the same fields must make the same request. */
function multipart(fields: Field[], encoding: string): { type: string; text: string } {
  const parts = fields.map(({ name, value, isFile }) => {
    const file = isFile ? '; filename=""\r\nContent-Type: application/octet-stream' : '';
    return `Content-Disposition: form-data; name="${name.replace(/["\r\n]/g, encodeURIComponent)}"${file}\r\n\r\n${value}\r\n`;
  });
  const names = fields.map(({ name }) => name).join();
  // The type is stored even where the body is secret, so the boundary is made of the names alone.
  let boundary = names;
  do boundary = `----dragline${createHash('sha1').update(boundary).digest('hex')}`;
  while (parts.some((part) => part.includes(boundary)));
  const text = `${parts.map((part) => `--${boundary}\r\n${part}`).join('')}--${boundary}--\r\n`;
  return { type: `multipart/form-data; boundary=${boundary}`, text: encoded(text, encoding) };
}

function bodyOf(fields: Field[], type: string | undefined, encoding: string): { type: string; text: string } {
  if (type === 'multipart/form-data') return multipart(fields, encoding);
  if (type === 'text/plain') return { type, text: encoded(fields.map(({ name, value }) => `${name}=${value}\r\n`).join(''), encoding) };
  return { type: 'application/x-www-form-urlencoded', text: urlEncoded(fields, encoding) };
}

/** A browser's default: the whole URL at home, the origin elsewhere, and nothing from https to http. */
function referrerOf(from: string, to: string): Record<string, string> {
  if (from.startsWith('https:') && to.startsWith('http:')) return {};
  const { origin } = new URL(from);
  return { referer: new URL(to).origin === origin ? from.split('#')[0] : `${origin}/` };
}

/** Null for a form that goes to no web address, as with `javascript:`. */
export function submissionOf(form: Form, values: Values, button: Element | undefined): Submission | null {
  const { element, page } = form;
  const setting = (name: string): string | undefined => button?.attribs[`form${name}`] ?? element.attribs[name];
  const method = setting('method')?.toUpperCase();
  const action = setting('action')?.trim();
  const url = action ? resolveUrl(action, baseOf(page), page.encoding) : resolveUrl(page.url);
  if (url === null || method === 'DIALOG') return null;

  const encoding = encodingOf(form);
  const fields = fieldsOf(form, values, button).map((field) => {
    const namesCharset = field.name.toLowerCase() === '_charset_' && !values.has(field.name);
    return { ...field, name: withCrlf(field.name), value: namesCharset ? encoding.toUpperCase() : withCrlf(field.value) };
  });
  const referrer = referrerOf(page.url, url);
  if (method !== 'POST') return { url: `${url.split('?')[0]}?${urlEncoded(fields, encoding)}`, method: 'GET', headers: referrer };
  const { type, text } = bodyOf(fields, setting('enctype')?.toLowerCase(), encoding);
  const headers = { 'content-type': type, origin: referrer.referer ? new URL(page.url).origin : 'null', ...referrer };
  return { url, method, headers, body: Buffer.from(text, 'latin1') };
}
