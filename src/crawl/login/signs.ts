// The signs by which a response shows that the crawl is not logged in.
import { RecentMap } from '../../base/recent-map.ts';
import type { Link } from '../../url/parse.ts';
import type { Download } from '../frontier/task.ts';
import { isLoginUrl, LOGIN_WORDS, RETURN_PARAMETER } from '../parse/block-pages.ts';
import type { ParseResult } from '../parse/parse.ts';
import { isLogoutLink } from '../policy/logout.ts';
import { redirectTarget } from '../policy/redirects.ts';

export interface Sign {
  /** A sign that is not sure may be how the page always is. Only a new login can tell. */
  isSure: boolean;
  /** The page shows what a visitor gets, where others of its site did not. */
  isChange?: boolean;
  detail: string;
}

/** The last segment of the path. `/login/help` and `/docs/auth/` are pages like any other. */
const LOGIN_PATH = `^[^?]*/(?:wp-|user_?|account_?|service|special:user)?(?:${LOGIN_WORDS}|sessions?/new)(?:/index)?(?:\\.\\w+|/)?(?:[?;]|$)`;
const LOGIN_PARAMETER = `=(?:special(?::|%3A)user)?(?:${LOGIN_WORDS})(?:&|$)`;
const LOGIN_PAGE = new RegExp(`${LOGIN_PATH}|${LOGIN_PARAMETER}`, 'i');

const ABOUT_PASSWORDS = /passw|regist|sign[_-]?up/i;
const MOST_ORIGINS = 10_000;
const MOST_LINKS = 4096;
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

function isLoginPage(url: string, loginUrl: string | null): boolean {
  const parsed = new URL(url);
  return LOGIN_PAGE.test(parsed.pathname + parsed.search) || (loginUrl !== null && parsed.pathname !== '/' && isAt(parsed, loginUrl));
}

/** Reads the responses of a crawl that is logged in. */
export class Signs {
  /** The origins that have shown a link to log out. A page of theirs without one may be what a visitor gets. */
  private readonly offersLogout = new RecentMap<string, true>(MOST_ORIGINS);
  /** The origins that have shown a page with no link to log in. Where a form or a script logs out, there is no other mark of a session. */
  private readonly omitsLogin = new RecentMap<string, true>(MOST_ORIGINS);
  /** Telling takes a parse of the URL, and a site's pages share most of their links. */
  private readonly leadsToLogin = new RecentMap<string, boolean>(MOST_LINKS);

  /** `loginUrl` is that of `--login`. */
  constructor(private readonly loginUrl: string | null) {}

  /** Null for a response that shows nothing of the kind. */
  of({ entry, exchange }: Download, { blockPage, facts }: ParseResult): Sign | null {
    const { loginUrl } = this;
    if (blockPage) return blockPage.reason === 'login' ? { isSure: true, detail: blockPage.detail } : null;
    if (isLoginPage(entry.url, loginUrl) || isLogoutLink(entry.url)) return null;
    const target = redirectTarget(entry.url, exchange);
    if (target !== null) return signOfRedirect(new URL(entry.url), new URL(target), loginUrl);

    if (facts.links.some(({ url }) => isLogoutLink(url))) {
      this.offersLogout.set(entry.origin, true);
      return null;
    }
    const hasLostLink = this.offersLogout.get(entry.origin) === true;
    if (facts.passwordField) {
      return { isSure: hasLostLink && !ABOUT_PASSWORDS.test(entry.key), isChange: hasLostLink, detail: 'the page asks for a password' };
    }
    // Any page may link to the login of another site.
    const links = hasLostLink ? facts.links : this.ownLinks(entry.url, facts.links);
    const offersLogin = links.some(({ url }) => this.leadsToLogin.obtain(url, () => isLoginPage(url, loginUrl)));
    const hasGainedLink = offersLogin && (hasLostLink || this.omitsLogin.get(entry.origin) === true);
    if (hasGainedLink) return { isSure: false, isChange: true, detail: 'the page offers to log in' };
    if (!offersLogin && exchange.status === 200 && facts.links.length > 0) this.omitsLogin.set(entry.origin, true);
    return exchange.status === 403 ? { isSure: false, detail: 'the page answers 403' } : null;
  }

  /** Those to the page's own origin, or to that of `--login`. */
  private ownLinks(pageUrl: string, links: Link[]): Link[] {
    const roots = [pageUrl, this.loginUrl ?? pageUrl].map((url) => new URL('/', url).href);
    return links.filter(({ url }) => roots.some((root) => url.startsWith(root)));
  }
}
