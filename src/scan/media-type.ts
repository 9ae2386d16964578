export interface ContentType {
  /** In lower case, without parameters; null if the header names none. */
  mediaType: string | null;
  charset: string | undefined;
}

const VALUES = /(?:[^",]|"[^"]*"?)+/g;
const MEDIA_TYPE = /^\s*([\w!#$%&'*+.^`|~-]+\/[\w!#$%&'*+.^`|~-]+)(?:[\s;]|$)/;
const CHARSET = /;\s*charset=(?:"([^"]*)|([^;]+))/i;
const NO_TYPE = new Set(['*/*', 'unknown/unknown', 'application/unknown']);

let lastHeader = '';
let lastParsed: ContentType = { mediaType: null, charset: undefined };

/** Reads Content-Type as the Fetch standard does: of several values the last valid one counts, and may inherit a charset. */
export function parseContentType(header = ''): ContentType {
  if (header === lastHeader) return lastParsed;
  let parsed: ContentType = { mediaType: null, charset: undefined };
  for (const value of header.match(VALUES) ?? []) {
    const mediaType = MEDIA_TYPE.exec(value)?.[1].toLowerCase();
    if (mediaType === undefined || NO_TYPE.has(mediaType)) continue;
    const [, quoted, bare] = CHARSET.exec(value) ?? [];
    parsed = { mediaType, charset: quoted ?? bare ?? (mediaType === parsed.mediaType ? parsed.charset : undefined) };
  }
  lastHeader = header;
  lastParsed = parsed;
  return parsed;
}

export function isHtmlType(mediaType: string | null): boolean {
  return mediaType === 'text/html' || mediaType === 'application/xhtml+xml';
}

export function isXmlType(mediaType: string | null): boolean {
  return mediaType !== null && /[/+]xml$/.test(mediaType);
}

/** The first bytes of a body, one character each. */
export function opening(body: Uint8Array, length: number): string {
  return asBuffer(body).toString('latin1', 0, length);
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** The MIME Sniffing standard's test: text has none of these control bytes. */
export function looksBinary(body: Uint8Array): boolean {
  return /[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]/.test(opening(body, 512));
}

// The standard's list of opening tags, with a few that no plain text starts with either.
const HTML_TAGS = '!doctype\\s+html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p|meta|link|base|frameset';
const SIGNATURES: [RegExp, string][] = [
  [new RegExp(`^\\s*(?:<!--|<(?:${HTML_TAGS})[\\s>])`, 'i'), 'text/html'],
  [/^\s*<\?xml[^>]*>\s*<(?:!doctype\s+html|html)[\s>]/i, 'application/xhtml+xml'],
  [/^\s*<\?xml/, 'text/xml'],
  [/^%PDF-/, 'application/pdf'],
  [/^GIF8[79]a/, 'image/gif'],
  [/^\x89PNG\r\n/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
  [/^\x1f\x8b\x08/, 'application/gzip'],
  [/^PK\x03\x04/, 'application/zip'],
];

/** The type that a browser gives a body. It guesses only where the server named none: text/plain never becomes HTML. */
export function sniffMediaType(body: Uint8Array, contentType: string | undefined): string | null {
  const { mediaType } = parseContentType(contentType);
  if (mediaType !== null || body.length === 0) return mediaType;
  const start = opening(body, 1445);
  const utf16 = /^(?:\xff\xfe|\xfe\xff)/.test(start);
  const text = utf16 ? start.slice(2).replaceAll('\0', '') : start.replace(/^\xef\xbb\xbf/, '');
  const signature = SIGNATURES.find(([pattern]) => pattern.test(text));
  return signature?.[1] ?? (!utf16 && looksBinary(body) ? 'application/octet-stream' : 'text/plain');
}
