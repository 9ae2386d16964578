// Recognises block pages: checks for bots and logins that stand in front of a page. They are reported as such, never evaded.

import { decompressBody } from '../../scan/decompress.ts';
import type { Facts } from '../../scan/document.ts';
import { PhraseFinder } from '../../scan/phrases.ts';

export interface BlockPage {
  reason: 'challenge' | 'login';
  detail: string;
}

export interface Inspected {
  url: string;
  status: number;
  headers: Record<string, string>;
  /** Unchunked, and maybe still content-encoded. */
  body: Buffer;
  facts: Facts | null;
  /** The URLs that redirected here, in order. */
  redirectedFrom: string[];
}

/** A block page has little to say and nowhere to go, so the body of any fuller page is never searched. */
const MAX_WORDS = 200;
const MAX_LINKS = 12;
const SEARCHED_BYTES = 128 * 1024;
const REFUSALS = new Set([202, 401, 403, 405, 406, 412, 429, 498, 503]);

const attribute = (name: string, start: string): string[] => [`${name}="${start}`, `${name}='${start}`];

/** Marks of the challenge page itself. Vendors also put scripts on the pages that they let through, and those prove nothing. */
const CHALLENGE_MARKS = new PhraseFinder({
  Cloudflare: ['window._cf_chl_opt', 'cf-browser-verification', '<title>Attention Required! | Cloudflare'],
  DataDome: ['geo.captcha-delivery.com', 'ct.captcha-delivery.com'],
  HUMAN: [...attribute('id', 'px-captcha'), 'captcha.px-cdn.net'],
  Imperva: ['Incapsula incident ID', '<title>Pardon Our Interruption', '_Incapsula_Resource?CWUDNSAI', '_Incapsula_Resource?SWUDNSAI'],
  Akamai: [
    'errors.edgesuite.net',
    'errors&#46;edgesuite&#46;net',
    ...attribute('id', 'sec-cpt-'),
    ...attribute('id', 'sec-if-cpt-'),
    '/_sec/verify?provider=interstitial',
  ],
  'AWS WAF': ['window.gokuProps'],
  Amazon: attribute('action', '/errors/validateCaptcha'),
  Anubis: attribute('id', 'anubis_challenge'),
  'DDoS-Guard': ['/.well-known/ddos-guard/js-challenge', '<title>DDoS-Guard</title>', '<title>DDOS-GUARD</title>'],
  F5: ['The requested URL was rejected. Please consult with your administrator', 'window["bobcmn"]'],
  Fastly: ['<title>Client Challenge</title>'],
  SiteGround: ['/.well-known/sgcaptcha/'],
  Sucuri: ['sucuri_cloudproxy_js', '<title>Sucuri WebSite Firewall'],
  Vercel: ['<title>Vercel Security Checkpoint'],
});
const CAPTCHA = /class=["'][^"'>]{0,100}\b(?:g-recaptcha|h-captcha|cf-turnstile)\b/;
const CHALLENGE_TITLE =
  /^(?:just a moment|checking your browser|are you a (?:ro)?bot|(?:human|bot) verification|verify(?:ing)? (?:that )?you are (?:a )?human)\W*$/i;

export const LOGIN_WORDS = 'log[ _-]?[io]n|sign[ _-]?[io]n|anmeld(?:en|ung)|connexion|inloggen|iniciar[ _-]sesi[oó]n|accedi';
const LOGIN_TITLE = new RegExp(`\\b(?:${LOGIN_WORDS})\\b|ログイン|登录|로그인|вход|войти`, 'i');
const LOGIN_PATH = new RegExp(
  `[/=](?:wp-|user_?|account_?|service|special:user)?(?:${LOGIN_WORDS}|auth(?:orize)?|sso|sessions?/new)(?:[/.?&;]|$)`,
  'i',
);
export const RETURN_PARAMETER = /[?&](?:next|continue|dest\w*|return\w*|redir\w*|callback\w*|service|came_from|SAMLRequest)=/i;
const LOGIN_DEMANDS = [
  '(?:must|need to|have to) (?:be (?:logged|signed)|log|sign)[ -]?in to (?:view|see|access|read|continue)',
  '(?:log|sign)[ -]?in (?:is )?(?:required|to (?:continue|view|see|access))',
  'is password[ -]protected',
];
const LOGIN_DEMAND = new RegExp(LOGIN_DEMANDS.join('|'), 'i');

const pathOf = (url: string): string => url.slice(url.indexOf('/', 8));

export const isLoginUrl = (url: string): boolean => LOGIN_PATH.test(pathOf(url));

export function blockPageOf(response: Inspected): BlockPage | null {
  const vendor = challenger(response);
  if (vendor) return { reason: 'challenge', detail: `${vendor} turned the crawler away with a check for bots` };
  const detail = loginDemand(response);
  return detail ? { reason: 'login', detail } : null;
}

function openingOf({ body, headers }: Inspected): Buffer {
  return decompressBody(body, headers['content-encoding'], SEARCHED_BYTES, headers['content-type']).body.subarray(0, SEARCHED_BYTES);
}

const isBrief = (facts: Facts | null): boolean => (facts?.text?.words ?? 0) < MAX_WORDS;

function challenger(response: Inspected): string | null {
  const { status, headers, facts } = response;
  if (headers['cf-mitigated'] === 'challenge') return 'Cloudflare';
  if (headers['x-vercel-mitigated'] === 'challenge') return 'Vercel';
  if (headers['x-amzn-waf-action']) return 'AWS WAF';
  const refused = REFUSALS.has(status);
  if (refused && status === 429 && headers['x-kpsdk-ct']) return 'Kasada';
  if (!refused && !(status === 200 && facts?.format === 'html' && facts.links.length <= MAX_LINKS && isBrief(facts))) return null;
  // With neither a refusal nor a script, only a page that is all but empty can be a challenge.
  if (!refused && facts?.scripts === 0 && (facts.text?.words ?? 0) > 30) return null;

  const opening = openingOf(response);
  const vendor = CHALLENGE_MARKS.find(opening);
  if (vendor) return vendor;
  const titled = CHALLENGE_TITLE.test(facts?.title ?? '');
  const hasCaptcha = (): boolean => !facts?.passwordField && CAPTCHA.test(opening.toString('latin1'));
  const unbranded = refused ? isBrief(facts) && (titled || hasCaptcha()) : titled && hasCaptcha();
  return unbranded ? 'The site' : null;
}

function loginDemand(response: Inspected): string | null {
  const { url, status, facts, redirectedFrom } = response;
  if (status === 401) return 'the site asks for a user name and password';
  if (status === 511) return 'the network asks for a login';
  if (!facts?.passwordField && redirectedFrom.length === 0) return null;
  if (status !== 200 && status !== 403) return null;

  const path = pathOf(url);
  const [asked = url] = redirectedFrom;
  if (LOGIN_PATH.test(pathOf(asked))) return null;
  const loginUrl = LOGIN_PATH.test(path);
  const moved = pathOf(asked).replace(/\/?(?:\?.*)?$/, '') !== path.replace(/\/?(?:\?.*)?$/, '');
  const redirected = 'the page redirects to a login page';
  // A form that scripts render, or that asks for the name first, has no password field.
  if (!facts?.passwordField) return loginUrl && RETURN_PARAMETER.test(path) && isBrief(facts) ? redirected : null;
  if (loginUrl || (moved && (RETURN_PARAMETER.test(path) || (isBrief(facts) && LOGIN_TITLE.test(facts.title ?? ''))))) return redirected;
  const demandsLogin = (): boolean => status === 403 || LOGIN_DEMAND.test(openingOf(response).toString('latin1'));
  return isBrief(facts) && demandsLogin() ? 'a login form is shown in place of the page' : null;
}
