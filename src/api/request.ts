// What `page.follow()` takes, checked and made into a request.
import { UsageError } from '../base/errors.ts';
import type { WholeRequest } from '../crawl/policy/requests.ts';
import { isClientsHeader, isSafeHeader } from '../net/request.ts';
import type { FollowOptions } from './page.ts';

export interface Wanted extends WholeRequest {
  url: string;
  hasSecretBody: boolean;
}

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];
const BODIES = ['json', 'form', 'body'] as const;
const FORM_TYPE = 'application/x-www-form-urlencoded';
/** Not any "token" or "key": those also name the cursors and filters of an API. */
const SECRET_FIELD =
  /(?:pass(?:word|wd|phrase)|(?:^|[^a-z])(?:pass|pwd)|secret|(?:api|private|secret)[_-]?key|(?:access|refresh|auth|api)[_-]?token)\d?\]?$/i;

export const isSecretField = (name: string): boolean => SECRET_FIELD.test(name);

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

export function checkKeys(caller: string, options: unknown, known: string[]): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new UsageError(`${caller}() takes its options as an object: { ${known.join(', ')} }.`);
  }
  const unknown = Object.entries(options).find(([name, value]) => value !== undefined && !known.includes(name));
  if (unknown) throw new UsageError(`${caller}() has no option "${unknown[0]}". It takes ${known.join(', ')}.`);
}

/** A form's value as a list. Null leaves the field out. */
export function valuesOf(caller: string, name: string, value: unknown): (string | boolean)[] {
  return [value ?? []].flat().map((one) => {
    if (typeof one === 'boolean' || typeof one === 'string') return one;
    if (Number.isFinite(one) || typeof one === 'bigint') return String(one);
    throw new UsageError(`${caller}(): the field "${name}" takes text, a number, true or false, or a list of them.`);
  });
}

export function jsonOf(value: unknown, what: string): string {
  let text: string | undefined;
  try {
    text = JSON.stringify(value);
  } catch {
    // A circle or a BigInt. The message is the same as for a function.
  }
  if (text === undefined) throw new UsageError(`${what} must be a value that JSON can hold.`);
  return text;
}

function formText(form: unknown): string {
  if (form instanceof URLSearchParams) return form.toString();
  if (!isTable(form)) throw new UsageError('follow() takes "form" as an object of fields, or as URLSearchParams.');
  const pairs = Object.entries(form).flatMap(([name, value]) =>
    valuesOf('follow', name, value).map((one): [string, string] => [name, String(one)]),
  );
  return new URLSearchParams(pairs).toString();
}

function contentOf({ json, form, body }: FollowOptions): { bytes: Buffer; headers: Record<string, string> } {
  if (json !== undefined) {
    // Many APIs answer a browser's Accept with a page for people.
    return {
      bytes: Buffer.from(jsonOf(json, '"json"')),
      headers: { 'content-type': 'application/json', accept: 'application/json, */*;q=0.5' },
    };
  }
  if (form !== undefined) return { bytes: Buffer.from(formText(form)), headers: { 'content-type': FORM_TYPE } };
  if (typeof body === 'string') return { bytes: Buffer.from(body), headers: { 'content-type': 'text/plain;charset=UTF-8' } };
  if (body instanceof Uint8Array) return { bytes: Buffer.from(body), headers: {} };
  throw new UsageError('follow() takes "body" as text or as bytes. For an object, use "json" or "form".');
}

function headersOf(given: unknown = {}): Record<string, string> {
  const table = isTable(given) || !(given instanceof Headers) ? given : Object.fromEntries(given);
  if (!isTable(table)) throw new UsageError('follow() takes "headers" as an object of names and values.');
  const entries = Object.entries(table).filter(([, value]) => value !== undefined);
  for (const [name, value] of entries) {
    const isText = typeof value === 'string' || typeof value === 'number';
    if (!isText || !isSafeHeader(name, String(value))) throw new UsageError('follow() takes each header as a name and one line of text.');
    if (isClientsHeader(name)) throw new UsageError(`follow() cannot set the header ${name}, which the crawler writes by itself.`);
  }
  return Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), String(value)]));
}

/** By the names in a form or in JSON, however the body was given. */
function holdsSecret(body: Buffer): boolean {
  const fields = body.toString('latin1').matchAll(/"([^"\\]{1,100})"\s*:\s*(?:"[^"]|\d)|(?:^|&)([^&=]{1,100})=[^&]/g);
  return [...fields].some(([, key, name]) => isSecretField(key ?? name.replace(/%5D$/i, ']').replace(/%5B/gi, '[')));
}

export function wantedByFollow(url: string, options: FollowOptions): Wanted {
  checkKeys('follow', options, ['method', ...BODIES, 'headers', 'data']);
  const bodies = BODIES.filter((name) => options[name] !== undefined);
  if (bodies.length > 1) throw new UsageError(`follow() takes one body, not ${bodies.map((name) => `"${name}"`).join(' and ')}.`);
  const method = String(options.method ?? (bodies.length > 0 ? 'POST' : 'GET')).toUpperCase();
  if (!METHODS.includes(method)) throw new UsageError(`follow() takes the methods ${METHODS.join(', ')}, not "${options.method}".`);
  if (method === 'GET' && bodies.length > 0)
    throw new UsageError(`A GET has no body, so follow() cannot send "${bodies[0]}". Put it in the URL.`);
  const content = bodies.length > 0 ? contentOf(options) : undefined;
  const headers = { ...content?.headers, ...headersOf(options.headers) };
  return { url, method, headers, body: content?.bytes, hasSecretBody: content !== undefined && holdsSecret(content.bytes) };
}
