// A capture's line in the package's index. wabac.js looks it up by `url` and `requestBody`, and pywb by the key before them.
import { unescape as percentDecode } from 'node:querystring';
import { postToGetUrl } from 'warcio/utils';
import type { Capture } from './capture.ts';

const SESSION_PARAMETER = /^(?:(?:jsessionid|phpsessid|sid)=[\da-z]{32}|aspsessionid[a-z]{8}=[a-z]{24})$/;

/** Escapes are undone, and made again for only what cannot stand in a key. */
function evenlyEscaped(text: string): string {
  let plain = text;
  for (let before = ''; before !== plain; ) [before, plain] = [plain, percentDecode(plain)];
  return plain.replace(/[^!-~]+|[#%]/g, encodeURIComponent).toLowerCase();
}

/** By name, and then by value. */
const sortable = (parameter: string): string => parameter.replace('=', '\0');

/** The SURT form, as the Internet Archive's `surt` writes it: `org,example)/path?a=1&b=2`. A folder has no last slash. */
export function sortKey(url: string): string {
  const { hostname, port, pathname, search } = new URL(url);
  const host = hostname.replace(/^www\d*\.|\.$/g, '').split('.');
  const path = evenlyEscaped(pathname)
    .replace(/\/{2,}/g, '/')
    .replace(/(?<=.)\/$/, '');
  const parameters = evenlyEscaped(search.slice(1))
    .split('&')
    .filter((parameter) => !SESSION_PARAMETER.test(parameter));
  const query = parameters.sort((a, b) => (sortable(a) < sortable(b) ? -1 : 1)).join('&');
  return `${host.reverse().join(',')}${port && `:${port}`})${path}${query && `?${query}`}`;
}

/** Replay tools tell the requests to one URL apart by their bodies, which they write as a query. */
export function lookupOf({ url, request }: Pick<Capture, 'url' | 'request'>): { url: string; method?: string; requestBody?: string } {
  const { method, contentType, body } = request;
  if (method === 'GET') return { url };
  const asked = { url, method, headers: new Map([['content-type', contentType]]), postData: body, requestBody: '' };
  postToGetUrl(asked);
  return { url: asked.url, method, requestBody: asked.requestBody };
}

/** Numbers are written as strings, which is how pywb reads them. */
export function indexLine(capture: Capture, filename: string, offset: number): string {
  const { url, date, mime, status, digest, members } = capture;
  const { url: asked, ...request } = lookupOf(capture);
  const fields = { url, mime, status: `${status}`, digest, length: `${members[0].length}`, offset: `${offset}`, filename, ...request };
  return `${sortKey(asked)} ${date.replace(/\D/g, '').slice(0, 14)} ${JSON.stringify(fields)}`;
}
