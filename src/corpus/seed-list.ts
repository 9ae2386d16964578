// Seeds as people type them.
import { unescape as percentDecode } from 'node:querystring';
import { UsageError } from '../base/errors.ts';
import { resolveUrl } from '../url/parse.ts';
import { plainUrl } from '../url/plain.ts';

export interface Seed {
  /** As it was typed, but without credentials. */
  typed: string;
  url: string;
  /** True when `https` is only a guess. */
  httpFallback: boolean;
  credentials?: { user: string; password: string };
}

const LONGEST_SEED = 8192;
const CREDENTIALS = /^([a-z]+:\/\/)?([^/?#:]*)(?::([^/?#]*))?@/i;
/** `localhost:8080` and `user:password@host` also begin with a word and a colon. */
const SCHEME = /^(?:[a-z][a-z\d+.-]*:\/|(?:https?|mailto|javascript|data|tel|about|urn):)/i;

export const withoutCredentials = (text: string): string => (text.includes('@') ? text.replace(CREDENTIALS, '$1') : text);

export function parseSeed(input: string): Seed {
  const url = plainUrl(input);
  return url === null ? parseFreely(input) : { typed: input, url, httpFallback: !input.includes(':') };
}

function parseFreely(input: string): Seed {
  const text = input.replace(/[\u200b\u200e\u200f\u2060\ufeff]/g, '').trim();
  const refuse = (why: string): never => {
    throw new UsageError(`"${withoutCredentials(text).slice(0, 200)}" ${why}`);
  };
  if (text.length > LONGEST_SEED) refuse(`is longer than ${LONGEST_SEED} characters.`);
  const hasScheme = SCHEME.test(text);
  if (hasScheme && !/^https?:/i.test(text)) refuse('cannot be crawled: only http and https URLs can.');
  const [, , user, password] = (text.includes('@') && CREDENTIALS.exec(text)) || [];
  if (!hasScheme && user !== undefined && password === undefined) throw new UsageError(`"${text}" is an e-mail address, not a URL.`);

  const typed = withoutCredentials(text);
  const bare = typed.replace(/^\/\//, '');
  const port = /^[^/?#]*:(\d+)(?:[/?#]|$)/.exec(bare)?.[1];
  const isPath = /^([./\\~]|https?\/\/|[a-z]:\\)/i.test(bare);
  const url = hasScheme ? resolveUrl(typed) : !isPath && resolveUrl(`${port && Number(port) !== 443 ? 'http' : 'https'}://${bare}`);
  if (!url || /^[^/]*\/\/[^/]*[,;"'*()!&=]/.test(url)) return refuse('is not a URL. Write it as https://example.org/path.');
  const seed: Seed = { typed, url, httpFallback: !hasScheme && !port };
  if (user || password) seed.credentials = { user: percentDecode(user), password: percentDecode(password ?? '') };
  return seed;
}
