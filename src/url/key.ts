import { createHash } from 'node:crypto';
import { normalizeEscapes } from './escapes.ts';
import { tagIn } from './request-tag.ts';

/** Keys are stored in an index, and PostgreSQL refuses long entries. */
const READABLE_LENGTH = 400;
const ALREADY_A_KEY = /^[\w./~!$&*+,=:@-]*$/;

const TRACKING =
  'utm_\\w+|gclid|gclsrc|gad_source|gbraid|wbraid|dclid|srsltid|_ga|_gl|fbclid|igshid|msclkid|yclid|twclid|ttclid|' +
  'mc_cid|mc_eid|_hsenc|_hsmi|__hstc|__hssc|__hsfp|mkt_tok|[mp]tm_(?:campaign|source|medium)|pk_(?:campaign|kwd|source|medium)';
const SESSION = 'jsessionid|phpsessid|aspsessionid[a-z]*|cfid|cftoken|oscsid|zenid';
// These names also number stories and conference talks, so the value must look like a token too.
const MAYBE_SESSION = '(?:session_?id|sess_?id)=[\\w.%-]{16,}|sid=(?:[\\da-f]{32}|[\\da-z]{26})';
const NOISE = new RegExp(`^(?:(?:${TRACKING}|${SESSION})(?:=.*)?|${MAYBE_SESSION})$`, 'i');
const SESSION_IN_PATH = /;(?:jsessionid|phpsessid)=[^/;]*|\/\(S\([\da-z]{24}\)\)(?=\/)/gi;

/** The text that all spellings of one path and query share. Stored crawls depend on it, so it must not change. */
export function dedupeKey(pathAndQuery: string): string {
  const isPlain = ALREADY_A_KEY.test(pathAndQuery);
  const tag = isPlain ? '' : tagIn(pathAndQuery);
  if (tag) return dedupeKey(pathAndQuery.slice(0, -tag.length)) + tag;
  const key = isPlain ? pathAndQuery : normalize(pathAndQuery);
  if (key.length <= READABLE_LENGTH) return key;
  return `${key.slice(0, READABLE_LENGTH)}#${createHash('sha1').update(key).digest('hex')}`;
}

function normalize(pathAndQuery: string): string {
  const route = pathAndQuery.search(/#[/!]/);
  if (route >= 0) return `${normalize(pathAndQuery.slice(0, route))}#${normalize(pathAndQuery.slice(route + 1).replaceAll('#', '%23'))}`;
  const text = normalizeEscapes(pathAndQuery);
  const mark = text.indexOf('?');
  const path = (mark < 0 ? text : text.slice(0, mark)).replace(SESSION_IN_PATH, '');
  if (mark < 0) return path;
  const parameters = text
    .slice(mark + 1)
    .split('&')
    .filter((parameter) => parameter !== '' && !NOISE.test(parameter));
  return parameters.length === 0 ? path : `${path}?${parameters.sort(byName).join('&')}`;
}

/** Values of one name keep their order, which may carry meaning. */
function byName(one: string, other: string): number {
  const a = nameOf(one);
  const b = nameOf(other);
  return a < b ? -1 : Number(a > b);
}

function nameOf(parameter: string): string {
  const equals = parameter.indexOf('=');
  return equals < 0 ? parameter : parameter.slice(0, equals);
}
