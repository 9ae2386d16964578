// A crawl that is logged in must not follow the link that would log it out.
import type { Seed } from '../../corpus/seed-list.ts';
import type { Settings } from '../options/table.ts';

const LOGOUT_WORDS =
  '(?:log|sign)[_-]?(?:out|off)|abmelden|ausloggen|uitloggen|d(?:e|%C3%A9)connexion|cerrar[_-]?sesi(?:o|%C3%B3)n|end_?session';
/** A whole path segment, parameter name or value: `/blog/how-to-log-out-safely` and `/catalog-outlet` are pages like any other. */
const LOGOUT_LINK = new RegExp(
  `[/?&=;:.](?:(?:wp|do|user|account|customer|member|auth|session|sso|saml)s?[_-]?)?(?:${LOGOUT_WORDS})(?:[_-]?(?:user|all|now))?(?:[/?&=;.]|$)`,
  'i',
);

export function isLogoutLink(url: string): boolean {
  return LOGOUT_LINK.test(url.slice(url.indexOf('/', 'https://'.length)));
}

/** `accounts` are the seeds that came with a password. */
export function isLoggedIn({ login, cookies, header }: Settings, accounts: Seed[]): boolean {
  return login !== null || cookies !== null || accounts.length > 0 || header.some(([name]) => /cookie|auth|token|key/i.test(name));
}

/** Any header may be a secret, whatever its name. */
export function hasSecrets({ login, cookies, header }: Settings): boolean {
  return login !== null || cookies !== null || header.length > 0;
}
