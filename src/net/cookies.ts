import net from 'node:net';
import type * as ToughCookie from 'tough-cookie';
import { requireLazily } from '../base/built.ts';
import { RecentMap } from '../base/recent-map.ts';
import { type Cookie, parseCookieFile } from './cookie-file.ts';
import type { Endpoint } from './endpoint.ts';
import { isLoopbackName } from './guard.ts';

const MAX_DOMAINS = 8192;
const MAX_COOKIE_BYTES = 4096;
const MAX_DOMAIN_BYTES = 16 * 1024;
const MAX_DOMAIN_COOKIES = 100;

let tough: typeof ToughCookie | undefined;

/** A copy that does not keep the whole head of its response alive. */
const detached = (text: string): string => Buffer.from(text, 'latin1').toString('latin1');

function coversPath(cookiePath: string, path: string): boolean {
  return path.startsWith(cookiePath) && (cookiePath.endsWith('/') || /^(?:$|[/?])/.test(path.slice(cookiePath.length)));
}

/** Null for a cookie that a browser would refuse from this site. */
function parseSetCookie(header: string, site: Endpoint, path: string): Cookie | null {
  if (header.length > 2 * MAX_COOKIE_BYTES || /[\0-\x08\x0a-\x1f\x7f]/.test(header)) return null;
  tough ??= requireLazily('tough-cookie') as typeof ToughCookie;
  const text = detached(header);
  const parsed = tough.Cookie.parse(text, { loose: true });
  if (!parsed) return null;
  // The parser trims 0xA0 too, which would cut a UTF-8 character in half.
  const pair = text.split(';', 1)[0].replace(/[ \t]*=[ \t]*/, '=');
  const domain = parsed.domain ?? site.hostname;
  if (domain !== site.hostname) {
    if (net.isIP(site.hostname) || !site.hostname.endsWith(`.${domain}`) || !domain.includes('.')) return null;
    if (!tough.getPublicSuffix(domain, { allowSpecialUseDomain: true, ignoreError: true })) return null;
  }
  if (pair.length > MAX_COOKIE_BYTES) return null;
  return {
    pair,
    name: parsed.key,
    domain,
    subdomains: parsed.domain !== null,
    path: parsed.path ?? detached(tough.defaultPath(path.split('?', 1)[0])),
    secure: parsed.secure,
    expires: parsed.expiryTime(new Date()) ?? Number.POSITIVE_INFINITY,
  };
}

/** tough-cookie parses; the store is ours because its jar has no bound and parses the URL again for every request. */
export class CookieJar {
  private readonly fromSites = new RecentMap<string, Cookie[]>(MAX_DOMAINS);
  /** Never evicted, and sent only to hosts that the user named: a browser's export holds the keys to many other sites. */
  private readonly fromUser = new Map<string, Cookie[]>();
  private empty = true;

  constructor(cookieFile = '') {
    for (const cookie of parseCookieFile(cookieFile)) {
      this.fromUser.set(cookie.domain, [...without(this.fromUser.get(cookie.domain), cookie), cookie]);
      this.empty = false;
    }
  }

  /** The value of the `Cookie` header, or an empty string. */
  headerFor(site: Endpoint, path: string, named: boolean): string {
    if (this.empty) return '';
    const now = Date.now();
    const matches: Cookie[] = [];
    for (let domain = site.hostname; domain !== ''; domain = domain.slice(domain.indexOf('.') + 1 || domain.length)) {
      for (const cookies of [named ? this.fromUser.get(domain) : undefined, this.fromSites.get(domain)]) {
        for (const cookie of cookies ?? []) {
          if (cookie.expires <= now || !(cookie.subdomains || domain === site.hostname) || !coversPath(cookie.path, path)) continue;
          if (site.secure || !cookie.secure || isLoopbackName(site.hostname)) matches.push(cookie);
        }
      }
    }
    return matches
      .sort((a, b) => b.path.length - a.path.length)
      .map((cookie) => cookie.pair)
      .join('; ');
  }

  /** Takes the `Set-Cookie` values of a response. */
  accept(headers: string[], site: Endpoint, path: string): void {
    for (const header of headers.slice(-MAX_DOMAIN_COOKIES)) {
      const cookie = parseSetCookie(header, site, path);
      if (!cookie) continue;
      const given = this.fromUser.get(cookie.domain);
      if (given) this.fromUser.set(cookie.domain, without(given, cookie));
      const cookies = without(this.fromSites.get(cookie.domain), cookie);
      if (cookie.expires > Date.now()) cookies.push(cookie);
      while (cookies.length > MAX_DOMAIN_COOKIES || bytesOf(cookies) > MAX_DOMAIN_BYTES) cookies.shift();
      this.fromSites.set(cookie.domain, cookies);
      this.empty = false;
    }
  }
}

function without(cookies: Cookie[] | undefined, { name, path }: Cookie): Cookie[] {
  return cookies?.filter((cookie) => cookie.name !== name || cookie.path !== path) ?? [];
}

function bytesOf(cookies: Cookie[]): number {
  return cookies.reduce((sum, cookie) => sum + cookie.pair.length + cookie.path.length, 0);
}
