import { requireLazily } from '../base/built.ts';
import { dedupeKey } from './key.ts';

/** A URL with the parts that the crawl looks up. Links are shared between pages, so they are never changed. */
export interface Link {
  readonly url: string;
  readonly origin: string;
  /** The same for all spellings of one path and query. */
  readonly key: string;
}

/** What DNS allows, with a final dot. The store has host names in an index, whose entries PostgreSQL limits. */
export const LONGEST_HOST = 254;
const NON_ASCII = /[^\0-\x7f]/;
const QUERY_ESCAPES = ' "#\'<>';
const QUERIES_IN_UTF8 = /^(utf-|replacement)/i;

/**
 * The http(s) URL that a browser would ask for, without fragment or credentials; null if there is none.
 * `encoding` is that of the page that holds the link, since a browser sends the query in it.
 */
export function resolveUrl(input: string, base?: string, encoding = 'utf-8'): string | null {
  const legacy = NON_ASCII.test(input) && !QUERIES_IN_UTF8.test(encoding);
  const url = URL.parse(legacy ? encodeQuery(input, encoding) : input, base);
  if (url === null) return null;
  if (url.protocol !== 'http:' && url.protocol !== 'https:') return null;
  if (url.username !== '' || url.password !== '') url.username = url.password = '';
  const { href } = url;
  if (href.length > LONGEST_HOST && url.hostname.length > LONGEST_HOST) return null;
  // Node 24 turns some names, such as `ßxn--`, into Punycode that it refuses when the URL is parsed again.
  if (href.includes('xn--') && !URL.canParse(href)) return null;
  const fragment = href.indexOf('#');
  return fragment < 0 ? href : href.slice(0, fragment);
}

function encodeQuery(input: string, encoding: string): string {
  const [, path, query] = /^([^?#]*\?)([^#]*)/.exec(input) ?? [];
  if (query === undefined || !NON_ASCII.test(query)) return input;
  const { percentEncodeAfterEncoding }: typeof import('@exodus/bytes/whatwg.js') = requireLazily('@exodus/bytes/whatwg.js');
  requireLazily('@exodus/bytes/encoding.js'); // Loading it supplies the multi-byte encoders.
  // Only runs of non-ASCII text are encoded, so that the URL parser still trims the white space around them.
  const encoded = query.replace(/[^\0-\x7f]+/g, (run) => percentEncodeAfterEncoding(encoding, run, QUERY_ESCAPES));
  return path + encoded + input.slice(path.length + query.length);
}

/** Where the path starts in a resolved URL. */
export function pathStart(href: string): number {
  return href.indexOf('/', 'https://'.length);
}

// Links mostly come in runs of one origin. Sharing its string saves memory, and hashing it again at each lookup.
let lastOrigin = '';

/** `href` comes from `resolveUrl`. */
export function toLink(href: string): Link {
  const start = pathStart(href);
  if (start !== lastOrigin.length || !href.startsWith(lastOrigin)) lastOrigin = href.slice(0, start);
  return { url: href, origin: lastOrigin, key: dedupeKey(href.slice(start)) };
}
