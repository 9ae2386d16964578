// The status line and headers of a response, read as forgivingly as a browser reads them.
import { FetchError } from './errors.ts';

export interface Head {
  status: number;
  /** Lower-case names. Repeats are joined with commas, except where a browser picks one. */
  headers: Record<string, string>;
  /** The values of `Set-Cookie`, which are masked everywhere else. */
  cookies: string[];
  /** As it came if it was well formed, and otherwise mended so that strict readers take it. */
  text: string;
  chunked: boolean;
  length: number | null;
  keepAlive: boolean;
}

export const MASK = '[masked]';

const STATUS_LINE = /HTTP\/1\.[01] [1-9]\d\d(?: [^\r\n]*)?\r\n/y;
const HEADER_LINE = /([\w!#$%&'*+.^`|~-]+):[ \t]*((?:[^ \t\r\n][^\r\n]*)?)\r\n/y;
export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const SECRET_LINES = /^(set-cookie2?|(?:proxy-)?authorization):.*/gim;

/** `text` is latin1 and ends with the blank line. */
export function parseHead(text: string): Head {
  STATUS_LINE.lastIndex = 0;
  if (!STATUS_LINE.test(text)) return parseHead(mend(text));
  const headers: Record<string, string> = {};
  const cookies: string[] = [];
  let secret = false;

  HEADER_LINE.lastIndex = STATUS_LINE.lastIndex;
  while (HEADER_LINE.lastIndex !== text.length - 2 || !text.endsWith('\r\n')) {
    const line = HEADER_LINE.exec(text);
    if (line === null) return parseHead(mend(text));
    const name = line[1].toLowerCase();
    const value = trimEnd(line[2]);
    if (name === 'set-cookie') cookies.push(value);
    if (name === 'set-cookie' || name === 'set-cookie2' || name === 'authorization' || name === 'proxy-authorization') {
      secret = true;
      headers[name] = MASK;
    } else if (typeof headers[name] !== 'string') headers[name] = value;
    else if (name !== 'location') headers[name] += `, ${value}`;
  }

  const { location, connection, 'content-type': type, 'content-length': length, 'transfer-encoding': coding } = headers;
  if (location !== undefined) headers.location = location.replace(/[\x80-\xff]/g, escapeByte);
  if (type?.includes(',')) headers['content-type'] = pickContentType(type);
  const chunked = coding !== undefined && /chunked/i.test(coding);
  let kept = secret ? text.replace(SECRET_LINES, `$1: ${MASK}`) : text;
  if (chunked && coding !== 'chunked') kept = kept.replace(/^(transfer-encoding):.*/gim, '$1: chunked');
  return {
    status: Number(text.slice(9, 12)),
    headers,
    cookies,
    text: kept,
    chunked,
    length: length === undefined || chunked ? null : pickLength(length),
    keepAlive: connection === 'keep-alive' || (text[7] === '1' ? !/close/i.test(connection ?? '') : /keep-alive/i.test(connection ?? '')),
  };
}

/** `String.trimEnd` would also take 0xA0, which is the last byte of "à" in UTF-8. */
function trimEnd(value: string): string {
  let end = value.length;
  while (end > 0 && (value[end - 1] === ' ' || value[end - 1] === '\t')) end--;
  return end === value.length ? value : value.slice(0, end);
}

/** Browsers keep a redirect's bytes whatever their encoding, by escaping each. */
function escapeByte(char: string): string {
  return `%${char.charCodeAt(0).toString(16).toUpperCase()}`;
}

/** Rewrites a sloppy head as a well-formed one: lines end in CRLF, folded lines are joined, and what is no header is dropped. */
function mend(text: string): string {
  const [statusLine, ...lines] = text.split(/[\r\n]+/);
  const [, version = '', code = '200', phrase = ''] = /^[a-z]*(?:\/([\d.]*))?[ \t]*(\d+)?[ \t]*(.*)/i.exec(statusLine) ?? [];
  if (!/^[1-9]\d\d$/.test(code)) throw malformed(`the status ${code.slice(0, 20)} is not a number from 100 to 999`);
  let mended = `HTTP/${Number(version) >= 1.1 ? '1.1' : '1.0'} ${code} ${phrase}`;
  let inHeader = false;
  for (const line of lines) {
    if (inHeader && /^[ \t]/.test(line)) {
      mended += line.replace(/^[ \t]+/, ' ');
      continue;
    }
    const colon = line.indexOf(':');
    const name = line.slice(0, Math.max(0, colon)).trim();
    inHeader = HEADER_NAME.test(name);
    if (inHeader) mended += `\r\n${name}${line.slice(colon)}`;
  }
  return `${mended}\r\n\r\n`;
}

/** The Fetch standard's rule: the last real type wins, and keeps the charset of an earlier mention of the same type. */
function pickContentType(joined: string): string {
  let picked = joined;
  let essence = '';
  let charset = '';
  for (const [value] of joined.slice(-4096).matchAll(/(?:[^,"]|"[^"]*"?)+/g)) {
    const type = /^\s*([\w.+-]+\/[\w.+-]+)\s*(?:;|$)/.exec(value)?.[1].toLowerCase();
    if (!type) continue;
    const own = /;\s*charset=[^;]+/i.exec(value)?.[0];
    if (type !== essence) [essence, charset] = [type, own ?? ''];
    picked = value.trim() + (own ? '' : charset);
  }
  return picked;
}

/** Null for a length that is no number: the body then runs until the connection closes. */
function pickLength(joined: string): number | null {
  if (/^\d{1,15}$/.test(joined)) return Number(joined);
  const lengths = new Set(joined.split(',').flatMap((value) => (/^\s*\+?\d{1,15}\s*$/.test(value) ? [Number(value)] : [])));
  if (lengths.size > 1) throw malformed('the response has Content-Length headers that disagree');
  return [...lengths][0] ?? null;
}

export function malformed(why: string): FetchError {
  return new FetchError('protocol', why, { retryable: false, connected: true });
}
