// The signs by which a response shows that the crawl is not logged in.
import type { Download } from '../frontier/task.ts';
import { isLoginUrl, LOGIN_WORDS, RETURN_PARAMETER } from '../parse/block-pages.ts';
import type { ParseResult } from '../parse/parse.ts';
import { isLogoutLink } from '../policy/logout.ts';
import { redirectTarget } from '../policy/redirects.ts';

export interface Sign {
  /** A sign that is not sure may be how the page always is. Only a new login can tell. */
  isSure: boolean;
  detail: string;
}

/** The last segment of the path, or a parameter's value. `/login/help` and `/docs/auth/` are pages like any other. */
const LOGIN_PAGE = new RegExp(
  `^[^?]*/(?:wp-|user_?|account_?|service|special:user)?(?:${LOGIN_WORDS}|sessions?/new)(?:/index)?(?:\\.\\w+|/)?(?:[?;]|$)|=(?:special(?::|%3A)user)?(?:${LOGIN_WORDS})(?:&|$)`,
  'i',
);

const REDIRECT = 'the page redirects to a login page';

/** Whatever the query adds, such as the way back. */
function isAt(target: URL, loginUrl: string): boolean {
  const login = new URL(loginUrl);
  const samePath = target.hostname === login.hostname && target.pathname.replace(/\/$/, '') === login.pathname.replace(/\/$/, '');
  return samePath && [...login.searchParams].every(([name, value]) => target.searchParams.get(name) === value);
}

function signOfRedirect(from: URL, to: URL, loginUrl: string | null): Sign | null {
  const path = to.pathname + to.search;
  const returns = RETURN_PARAMETER.test(path);
  if (LOGIN_PAGE.test(path) || (returns && isLoginUrl(to.href))) return { isSure: true, detail: REDIRECT };
  // The form may be on the home page, to which other pages redirect too.
  if (loginUrl !== null && isAt(to, loginUrl)) return { isSure: returns || to.pathname !== '/', detail: REDIRECT };
  const leadsBack = to.pathname !== from.pathname && [...to.searchParams.values()].some((value) => value.includes(from.pathname));
  return leadsBack || isLoginUrl(to.href) ? { isSure: false, detail: REDIRECT } : null;
}

/** `loginUrl` is that of `--login`. */
export function signOf({ entry, exchange }: Download, { blockPage, facts }: ParseResult, loginUrl: string | null): Sign | null {
  if (blockPage) return blockPage.reason === 'login' ? { isSure: true, detail: blockPage.detail } : null;
  const target = redirectTarget(entry.url, exchange);
  if (target === null && !facts.passwordField) return null;
  const asked = new URL(entry.url);
  const isLoginItself =
    LOGIN_PAGE.test(asked.pathname + asked.search) || (loginUrl !== null && asked.pathname !== '/' && isAt(asked, loginUrl));
  if (isLoginItself || isLogoutLink(entry.url)) return null;
  if (target !== null) return signOfRedirect(asked, new URL(target), loginUrl);
  // Many sites show a visitor less of the page, and a box to log in.
  return facts.links.some(({ url }) => isLogoutLink(url)) ? null : { isSure: false, detail: 'the page asks for a password' };
}
