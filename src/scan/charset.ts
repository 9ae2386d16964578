// The HTML standard's order for finding an encoding. It is written out here because html-encoding-sniffer stops at byte 1,024,
// where browsers go on, and because most pages are UTF-8, for which no encoding table need be loaded.
import { isAscii, isUtf8 } from 'node:buffer';
import { builtFile, requireLazily } from '../base/built.ts';
import { asBuffer, isXmlType, opening, parseContentType } from './media-type.ts';

type EncodingDetector = import('chardetng-wasm/dist/chardetng_wasm.js').EncodingDetector;
type Encodings = typeof import('@exodus/bytes/encoding.js');

/** How far into a page a `<meta>` tag may declare its encoding. Most do so at once, so a short look comes first. */
const FIRST_LOOK = 512;
const LAST_LOOK = 65_536;
const SAMPLE = 32_768;
const LEAD_IN = 16;
const COMMON_LABELS = new Map([
  ['utf-8', 'utf-8'],
  ['utf8', 'utf-8'],
  ['iso-8859-1', 'windows-1252'],
  ['us-ascii', 'windows-1252'],
  ['windows-1252', 'windows-1252'],
]);

// Passes over text, comments and other tags, and takes the attributes of a meta tag if one comes.
// Each branch runs to the end of the text rather than fail, so no byte is read twice.
const IN_TAG = `(?:[^>=]+|=\\s*(?:"[^"]*"?|'[^']*'?)?)*`;
const NOT_META = `[^<]+|<!--(?:-?>|.*?(?:-->|$))|<(?!meta[\\s/])(?:/?[a-z][^\\s/>]*${IN_TAG}|[!/?][^>]*|)`;
const NEXT_META = new RegExp(`(?:${NOT_META})*(?:<meta(${IN_TAG}))?`, 'isy');
const ATTRIBUTE = /([^\s/][^\s/=]*)(?:\s*=\s*(?:"([^"]*)"?|'([^']*)'?|(\S*)))?/g;
const CONTENT_CHARSET = /charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*))/i;
const XML_DECLARATION = /^<\?xml[^>]*?encoding\s*=\s*["']([^"'>]*)["']/;
const CSS_DECLARATION = /^@charset "([^"]*)";/;

/** The encoding's standard name, in lower case. With no content type the body is taken for HTML. */
export function detectEncoding(body: Uint8Array, contentType?: string, guess = guessEncoding): string {
  const { mediaType, charset } = parseContentType(contentType);
  return markedEncoding(body) ?? encodingNamed(charset) ?? declaredEncoding(body, mediaType) ?? guess(body, mediaType);
}

/** The encoding for what is typed into a page. One that names none and is all ASCII gives no sign of a legacy server. */
export function typingEncoding(body: Uint8Array, contentType?: string): string {
  return detectEncoding(body, contentType, (bytes, mediaType) => (isAscii(bytes) ? 'utf-8' : guessEncoding(bytes, mediaType)));
}

export function decodeText(body: Uint8Array, contentType?: string): string {
  return decodeAs(body, detectEncoding(body, contentType));
}

/** Drops a byte order mark, and turns bad bytes into U+FFFD. */
export function decodeAs(body: Uint8Array, encoding: string): string {
  if (encoding === 'utf-8') return asBuffer(body).toString('utf8', markedEncoding(body) === 'utf-8' ? 3 : 0);
  if (readsAsUtf8(body, encoding)) return asBuffer(body).toString('latin1');
  return (requireLazily('@exodus/bytes/encoding.js') as Encodings).legacyHookDecode(body, encoding);
}

/** Whether these bytes mean the same in UTF-8 as in their own encoding. */
export function readsAsUtf8(body: Uint8Array, encoding: string): boolean {
  return encoding === 'utf-8' || (!/^(?:utf-16|iso-2022-jp|replacement)/.test(encoding) && isAscii(body));
}

function markedEncoding(body: Uint8Array): string | null {
  if (body[0] === 0xef && body[1] === 0xbb && body[2] === 0xbf) return 'utf-8';
  if (body[0] === 0xff && body[1] === 0xfe) return 'utf-16le';
  return body[0] === 0xfe && body[1] === 0xff ? 'utf-16be' : null;
}

function encodingNamed(label: string | undefined): string | null {
  if (label === undefined) return null;
  const common = COMMON_LABELS.get(label.toLowerCase());
  return common ?? (requireLazily('@exodus/bytes/encoding-lite.js') as Encodings).normalizeEncoding(label);
}

function declaredEncoding(body: Uint8Array, mediaType: string | null): string | null {
  const start = opening(body, FIRST_LOOK);
  if (start.startsWith('<\0?\0x\0')) return 'utf-16le';
  if (start.startsWith('\0<\0?\0x')) return 'utf-16be';
  let declared: string | null = null;
  if (mediaType === 'text/css') declared = encodingNamed(CSS_DECLARATION.exec(start)?.[1]);
  else if (isXmlType(mediaType)) declared = encodingNamed(XML_DECLARATION.exec(start)?.[1]);
  else if (mediaType === null || mediaType === 'text/html') {
    declared = metaEncoding(start) ?? metaEncoding(opening(body, LAST_LOOK)) ?? encodingNamed(XML_DECLARATION.exec(start)?.[1]);
  }
  // The declaration was just read as ASCII, so it cannot be right about UTF-16.
  if (declared?.startsWith('utf-16')) return 'utf-8';
  return declared === 'x-user-defined' ? 'windows-1252' : declared;
}

// The pages of a site repeat one tag.
let lastMeta = '';
let lastMetaEncoding: string | null = null;

function metaEncoding(html: string): string | null {
  if (!/charset/i.test(html)) return null;
  NEXT_META.lastIndex = 0;
  for (let meta = NEXT_META.exec(html)?.[1]; meta && NEXT_META.lastIndex < html.length; meta = NEXT_META.exec(html)?.[1]) {
    if (meta !== lastMeta) [lastMeta, lastMetaEncoding] = [meta, encodingNamed(metaLabel(meta))];
    if (lastMetaEncoding !== null) return lastMetaEncoding;
  }
  return null;
}

function metaLabel(attributeText: string): string | undefined {
  const attributes = new Map<string, string>();
  ATTRIBUTE.lastIndex = 0;
  for (let found = ATTRIBUTE.exec(attributeText); found !== null; found = ATTRIBUTE.exec(attributeText)) {
    const name = found[1].toLowerCase();
    if (!attributes.has(name)) attributes.set(name, found[2] ?? found[3] ?? found[4] ?? '');
  }
  if (attributes.has('charset') || attributes.get('http-equiv')?.toLowerCase() !== 'content-type') return attributes.get('charset');
  const content = CONTENT_CHARSET.exec(attributes.get('content') ?? '');
  return content?.[1] ?? content?.[2] ?? content?.[3];
}

function guessEncoding(body: Uint8Array, mediaType: string | null): string {
  if (isXmlType(mediaType) || mediaType?.endsWith('json')) return 'utf-8';
  if (isAscii(body)) return mediaType === 'text/css' ? 'utf-8' : 'windows-1252';
  if (isUtf8(body)) return 'utf-8';
  // A body cut at the size limit may end inside a character.
  const cutShort = [1, 2, 3].some((lost) => {
    const whole = body.subarray(0, -lost);
    return body[whole.length] >= 0xc2 && isUtf8(whole) && !isAscii(whole);
  });
  return cutShort ? 'utf-8' : legacyEncoding(body);
}

/** As Firefox guesses it. Its detector reads only a few megabytes a second, so it gets a sample from where ASCII first ends. */
function legacyEncoding(body: Uint8Array): string {
  const start = Math.max(0, body.findIndex((byte) => byte > 0x7f) - LEAD_IN);
  const detector: EncodingDetector = requireLazily(builtFile('chardetng.cjs')).EncodingDetector.new();
  detector.feed(body.subarray(start, start + SAMPLE), false);
  const name = detector.guess(undefined, false);
  detector.free();
  return name.toLowerCase();
}
