// The name that a URL's file would like to have: readable, and legal on Linux, macOS and Windows.
import { createHash } from 'node:crypto';
import { unescape as percentDecode } from 'node:querystring';
import { routeIn } from '../../url/route.ts';

/** The file is `folders.join('/')/stem.extension`. */
export interface WantedName {
  folders: string[];
  stem: string;
  extension: string;
}

/** In bytes. With a tag and an extension, a name stays within the 143 that the strictest file systems allow. */
const LONGEST_PART = 100;
/** In characters. It leaves the export's own folder some room within Windows' 260. */
const LONGEST_FOLDERS = 100;
const RESERVED = /^(con|prn|aux|nul|(com|lpt)[\d¹²³])(?=\.|$)/i;

/** Short text that tells apart the things which would otherwise share a name. */
export const tagOf = (text: string, length = 8): string => createHash('sha256').update(text).digest('hex').slice(0, length);

/** Equal for names that some file system takes for the same. */
export const folded = (name: string): string => name.normalize('NFKD').toLowerCase().toUpperCase().normalize('NFKD');

function safePart(text: string): string {
  const safe = text
    .normalize('NFC')
    .replace(/[^\p{L}\p{N}\p{M}._@=+,-]|\p{Default_Ignorable_Code_Point}|^\.|\.$/gu, '_')
    .replace(RESERVED, '$1_');
  if (Buffer.byteLength(safe) <= LONGEST_PART) return safe || '_';
  const start = Buffer.from(safe).toString('utf8', 0, LONGEST_PART - 9);
  return `${start.replace(/\ufffd+$/, '')}-${tagOf(text)}`;
}

/** The view `/docs/index.html#/guide/install` is named as `/docs/guide/install` would be. */
function withRouteAsPath(url: string): string {
  const route = routeIn(url).replace(/^#!?\/?/, '');
  if (route === '') return url;
  const { origin, pathname } = new URL(url);
  return `${origin}${pathname.replace(/(?:\/index\.\w+|\/)?$/, '/')}${route}`;
}

/** `rename` is given the extension that the URL has, and returns the one to put in its place. */
export function wantedName(url: string, rename: (extension: string) => string): WantedName {
  const { host, pathname, search } = new URL(withRouteAsPath(url));
  const parts = [host, ...pathname.split('/').slice(1)].map((part) => percentDecode(part));
  const last = parts.pop() || 'index';
  const own = /(?<=.)\.[a-z\d]{1,8}$/i.exec(last)?.[0] ?? '';
  const stem = safePart(last.slice(0, last.length - own.length) + (search ? `@${percentDecode(search.slice(1))}` : ''));

  const folders = parts.map(safePart);
  if (folders.join('/').length > LONGEST_FOLDERS) {
    while (folders.length > 1 && folders.join('/').length > LONGEST_FOLDERS - 9) folders.pop();
    folders.push(tagOf(parts.join('/')));
  }
  return { folders, stem, extension: rename(own) };
}

/** The link from one file to another, both named from the export's folder. It needs no escaping in HTML, CSS or Markdown. */
export function relativeLink(from: string, to: string): string {
  let shared = 0;
  for (let at = 0; at < from.length && from[at] === to[at]; at++) if (from[at] === '/') shared = at + 1;
  let upward = '';
  for (let at = from.indexOf('/', shared); at >= 0; at = from.indexOf('/', at + 1)) upward += '../';
  return upward + to.slice(shared).replace(/[^\w.@=+/-]+/g, encodeURIComponent);
}
